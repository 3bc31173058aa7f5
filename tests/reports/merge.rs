use serde_json::{Value, json};

use crate::support::{Folder, Run, renuncio, repo};

const FUZZ: [&str; 3] = ["fuzz", "--hands", "301"];
const PLANT: [&str; 2] = ["--plant", "play.cannot-overtrump=must-trump"];

/// Writes `1.json`, `2.json` and `3.json`, and returns the report of the same run made whole.
fn shards(folder: &Folder, args: &[&str]) -> Value {
    let args = [args, &["--format", "json"]].concat();
    for index in 1..=3 {
        let run = folder.renuncio(&[&args[..], &["--shard", &format!("{index}/3")]].concat());
        folder.write(&format!("{index}.json"), run.stdout);
    }
    folder.renuncio(&args).json()
}

fn merge(folder: &Folder, flags: &[&str]) -> Run {
    folder.renuncio(&[&["merge", "3.json", "1.json", "2.json"], flags].concat())
}

#[test]
fn shards_join_into_the_report_of_the_whole_run() {
    for args in [&FUZZ[..], &["prove", "--quick"]] {
        let folder = Folder::new();
        let whole = shards(&folder, args);
        assert_eq!(merge(&folder, &["--format", "json"]).exits(0).json(), whole);
    }
}

#[test]
fn a_failure_is_counted_over_all_shards_and_drawn_again() {
    let folder = Folder::new();
    let whole = shards(&folder, &[&FUZZ[..], &PLANT].concat());
    let merged = merge(&folder, &["--format", "json"]).exits(1).json();
    assert_eq!(merged["failures"].as_array().unwrap().len(), 1);
    for field in ["decision", "count", "seed", "reproduce"] {
        assert_eq!(merged["failures"][0][field], whole["failures"][0][field]);
    }
    merge(&folder, &[]).exits(1).says("Table (trumps:");
}

#[test]
fn one_failing_shard_fails_the_run() {
    let folder = Folder::new();
    shards(&folder, &FUZZ);
    let last = [&FUZZ[..], &PLANT, &["--shard", "3/3", "--format", "json"]].concat();
    folder.write("3.json", folder.renuncio(&last).stdout);
    merge(&folder, &[]).exits(1).says("play.cannot-overtrump");
}

#[test]
fn a_missing_repeated_or_different_shard_is_refused() {
    let folder = Folder::new();
    shards(&folder, &FUZZ);
    folder
        .renuncio(&["merge", "1.json", "3.json"])
        .exits(2)
        .complains("shard 2/3 is missing");
    merge(&folder, &["./1.json"])
        .exits(2)
        .complains("shard 1/3 is repeated");

    let sound: Value = serde_json::from_str(&folder.read("2.json")).unwrap();
    for (field, value, complaint) in [
        (
            "seed",
            json!("5"),
            r#"1.json and 2.json are not of the same run: `seed` is "0" and "5""#,
        ),
        ("rules", json!("other"), "`rules`"),
        ("version", json!("0.0.1"), "`version`"),
        ("planned", json!(302), "`planned`"),
        ("engine", json!("theirs"), "`engine`"),
        ("shard", json!("2/4"), "they are shards 1/3 and 2/4"),
        (
            "interrupted",
            json!(true),
            "2.json: its run was interrupted",
        ),
        (
            "command",
            json!("check"),
            "2.json: not a report of `fuzz` or `prove`",
        ),
    ] {
        let mut report = sound.clone();
        report[field] = value;
        folder.write("2.json", report.to_string());
        merge(&folder, &[]).exits(2).complains(complaint);
    }
    for (text, complaint) in [
        ("", "2.json: it is empty"),
        ("{\n\"hands\":", "2.json:2:"),
        ("[]", "not a report"),
    ] {
        folder.write("2.json", text);
        merge(&folder, &[]).exits(2).complains(complaint);
    }
}

#[test]
fn a_report_saved_by_powershell_is_read() {
    let folder = Folder::new();
    shards(&folder, &FUZZ);
    let text = format!("\u{feff}{}", folder.read("2.json").replace('\n', "\r\n"));
    folder.write(
        "2.json",
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
    );
    merge(&folder, &[]).exits(0).says("301 hands");
}

/// Whether `new` has all that `old` has. A report may gain fields.
fn extends(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (_, Value::Object(fields)) => fields.iter().all(|(key, old)| extends(&new[key], old)),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| extends(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn shards_of_the_first_release_merge_as_they_did_then() {
    for (kind, code) in [("fuzz", 1), ("prove", 0), ("own-game", 0)] {
        let [one, two, merged] = ["1", "2", "merged"]
            .map(|part| repo(&format!("tests/reports/released/{kind}-{part}.json")));
        let then: Value = serde_json::from_slice(&std::fs::read(merged).unwrap()).unwrap();
        let now = renuncio(&["merge", &two, &one, "--format", "json"]).exits(code);
        assert!(extends(&now.json(), &then), "{now}");
    }
}

#[test]
fn an_engines_numbers_come_through_a_merge_exactly() {
    let folder = Folder::new();
    shards(&folder, &[&FUZZ[..], &PLANT].concat());
    let huge = u128::MAX.to_string();
    folder.edit(
        "1.json",
        r#""actual": {"#,
        &format!(r#""actual": {{"state": {huge},"#),
    );
    merge(&folder, &["--format", "json"]).exits(1).says(&huge);
}

#[test]
fn a_count_that_is_no_number_is_refused_at_its_line() {
    let folder = Folder::new();
    shards(&folder, &FUZZ);
    folder.edit("2.json", r#""moves": "#, r#""moves": -"#);
    let line = 1 + folder
        .read("2.json")
        .lines()
        .position(|line| line.contains(r#""moves""#))
        .unwrap();
    merge(&folder, &[])
        .exits(2)
        .complains(&format!("2.json:{line}:"));
}

#[test]
fn shards_of_different_rule_code_are_refused() {
    let folder = Folder::new();
    folder.write(
        "spec/rules.md",
        "```yaml\ngame: {name: heap, seats: 2}\n```\n# Taking [decision: take]\n```js rule\n\
         rule.start(() => ({seat: 0, heap: 5}));\n\
         rule.offer((p) => [1, 2].filter((n) => n <= p.heap));\n\
         rule.effect((p, n) => { p.heap -= n; p.seat = 1 - p.seat; });\n\
         rule.result((p) => (p.heap ? null : [p.seat, 1 - p.seat]));\n```\n",
    );
    shards(&folder, &["fuzz", "--hands", "30"]);
    for (old, new, code) in [("# Taking", "# Your turn", 0), ("[1, 2]", "[1, 3]", 2)] {
        folder.edit("spec/rules.md", old, new);
        let last = folder.shell("fuzz --hands 30 --shard 3/3 --format json");
        folder.write("3.json", last.stdout);
        merge(&folder, &[]).exits(code);
    }
    merge(&folder, &[]).complains("1.json and 3.json are not of the same run: `rule_code`");
}
