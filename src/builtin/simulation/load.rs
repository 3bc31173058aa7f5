//! The load test of our own server is a document like any other: `load.md`.

use serde_json::json;

use crate::base::error::Error;
use crate::builtin::online::Rules;
use crate::drive::{Outside, Server};
use crate::spec::{DataFile, Spec, SpecError};

const FILE: &str = "src/simulation/load.md";

pub fn document(rules: &Rules) -> Result<Spec, SpecError> {
    let target = rules.express.target;
    let limits = json!({
        "target": target,
        "start": rules.start_rating,
        "win": [rules.win.start(), rules.win.end()],
        "loss": [-rules.loss.end(), -rules.loss.start()],
    });
    let text = format!(
        "{}\n# In force\n\n```yaml\nserver: {{values: {{target: {target}}}}}\n```\n\n```js rule\nconst RULES = {limits};\n```\n",
        include_str!("load.md")
    );
    Spec::from_files(
        vec![DataFile {
            path: FILE.into(),
            file: FILE.into(),
            text,
        }],
        crate::spec::Defaults::none(),
    )
}

/// This very program, under these rules, with a new database on disk.
pub fn server(rule_flags: &[String]) -> Result<Server, Error> {
    let program = std::env::current_exe()?;
    Ok(Server::Command(Outside {
        target: format!(
            "{} serve --listen 127.0.0.1:{{port}} --db {{data}}/load.db {}",
            shell_words::quote(&program.to_string_lossy()),
            shell_words::join(rule_flags)
        ),
        client: None,
        http: None,
    }))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::code::{Machine, Script};
    use crate::spec::Values;

    fn sound_table() -> Value {
        let seat = |seat: usize| {
            let (outcome, change) = [("win", 23), ("loss", -9)][seat % 2];
            let result = json!({"type": "result", "outcome": outcome, "change": change, "rating": 900 + change});
            let frames = json!([
                {"type": "table", "seat": seat},
                {"type": "played", "seat": 0, "move": "pass"},
                {"type": "match_over", "ending": "played", "winner": 0, "score": [5, 2]},
                result,
                {"type": "history", "matches": [result]},
            ]);
            (format!("p{seat}"), frames)
        };
        (0..4).map(seat).collect()
    }

    #[test]
    fn each_lost_or_wrong_result_is_found() {
        let spec =
            document(&Rules::read(&Values::of(crate::builtin::documents())).unwrap()).unwrap();
        let script = Script::compile(&spec).unwrap().unwrap();
        let machine = Machine::new(&script, &Values::of(&spec)).unwrap();
        let broken = |spoil: fn(&mut Value)| -> Vec<String> {
            let mut table = sound_table();
            spoil(&mut table);
            let broken = machine.broken_frames(&table.to_string(), "[]").unwrap();
            broken.into_iter().flat_map(|rule| rule.decision).collect()
        };
        assert_eq!(broken(|_| {}), [""; 0]);
        assert_eq!(
            broken(|table| table["p2"][1] = json!({})),
            ["load.same-match"]
        );
        let short = |table: &mut Value| {
            (0..4).for_each(|seat| table[format!("p{seat}")][2]["score"][0] = json!(4))
        };
        assert_eq!(broken(short), ["load.winner"]);
        let spoilers: [fn(&mut Value); 5] = [
            |table| table["p1"][3] = json!({}),
            |table| {
                let again = table["p1"][3].clone();
                table["p1"].as_array_mut().unwrap().push(again);
            },
            |table| table["p0"][4]["matches"] = json!([]),
            |table| table["p0"][0]["seat"] = json!(1),
            |table| table["p0"][3]["rating"] = json!(900),
        ];
        for spoil in spoilers {
            assert_eq!(broken(spoil), ["load.settled-once"]);
        }
    }
}
