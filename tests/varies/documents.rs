//! What a document may say of its settings, and the document as a whole game under them.

use serde_json::json;

use super::{RULES, project};

#[test]
fn each_mistake_in_varies_and_seats_is_named_with_its_line() {
    let varies = "varies: [table.players, purse.coins]";
    for (old, new, complaint) in [
        (
            varies,
            "varies: [table.player]",
            "rules.md:10: `varies`: unknown decision `table.player`; did you mean `table.players`?",
        ),
        (
            varies,
            "varies: deal.cards",
            "rules.md:10: `varies`: `deal.cards` has no `value`",
        ),
        (varies, "varies: [[a]]", "rules.md:10:"),
        (
            "options: [10, 1000000]",
            "",
            "rules.md:10: `varies`: `purse.coins` needs `options`",
        ),
        (
            "seats: table.players",
            "seats: players",
            "rules.md:9: `seats` must be a whole number",
        ),
        ("[2, 3, 4, 5]", "[0, 3]", "`table.players` may be `0`"),
    ] {
        assert!(RULES.contains(old));
        project(&RULES.replace(old, new))
            .shell("check")
            .exits(2)
            .complains(complaint);
    }
}

#[test]
fn the_document_alone_is_played_under_every_option() {
    let slip = "\n## Room [decision: room]\n```js rule\nrule.always((p) => p.coins.length < 5 || p.coins[0] < 11);\n```\n";
    let folder = project(&format!("{RULES}{slip}"));
    let report = folder
        .shell("fuzz --hands 64 --format json")
        .exits(1)
        .json();
    assert_eq!(
        report["settings"],
        json!({"table.players": [2, 3, 4, 5], "purse.coins": [10, 1_000_000]})
    );
    let failure = &report["failures"][0];
    assert_eq!(failure["decision"], "room");
    assert_eq!(
        failure["settings"],
        json!({"table.players": [5], "purse.coins": [1_000_000]})
    );
    folder
        .shell("fuzz --hands 64 --set purse.coins=10")
        .exits(0);
}

#[test]
fn a_rule_that_only_an_unusual_option_switches_on_is_played_if_that_varies() {
    let wild = "\n## Wild [decision: wild]\n```yaml\nvalue: false\noptions: [false, true]\n```\n\
                ```js rule\nrule.forbid((p, move) => rule.value('wild') && move.bid === 1);\n```\n";
    let check = |rules: &str| project(rules).shell("check --hands 20").exits(0);
    let fixed = format!("{RULES}{wild}");
    check(&fixed).says("pass wild spec/rules.md:125 switched off");
    check(&fixed.replace("varies: [", "varies: [wild, "))
        .says("pass wild spec/rules.md:125 decided");
}

#[test]
fn a_records_values_are_checked() {
    let replay = |values: &str| {
        project(RULES).shell(&format!(
            r#"replay '{{"seed": 1, "values": {values}, "moves": []}}'"#
        ))
    };
    replay(r#"{"table.players": 9}"#)
        .exits(2)
        .complains("`9` is not among the options of `table.players`");
    replay(r#"{"table.player": 2}"#)
        .exits(2)
        .complains("did you mean `table.players`?");
    replay("[2]")
        .exits(2)
        .complains("`values`: write an object");
}

#[test]
fn a_record_with_no_values_has_the_documents_own() {
    let folder = project(RULES);
    for seed in 0..4 {
        let replay = folder.shell(&format!(
            r#"replay '{{"seed": {seed}, "moves": []}}' --format json"#
        ));
        assert_eq!(
            replay.exits(0).json()["values"],
            json!({"table.players": 3, "purse.coins": 10})
        );
    }
}

#[test]
fn many_decisions_may_vary_at_once() {
    let ids = Vec::from_iter((0..12).map(|number| format!("switch.n{number}")));
    let switches = ids
        .iter()
        .map(|id| format!("\n## A switch [decision: {id}]\n```yaml\nvalue: false\n```\n"));
    let rare = "\n## Three [decision: three]\n```js rule\n\
                rule.always(() => !['switch.n1', 'switch.n7', 'switch.n11'].every((id) => rule.value(id)));\n```\n";
    let rules = RULES.replace("varies: [", &format!("varies: [{}, ", ids.join(", ")));
    let folder = project(&(rules + &String::from_iter(switches) + rare));
    let report = folder
        .shell("fuzz --hands 80 --format json")
        .exits(1)
        .json();
    let settings = &report["failures"][0]["settings"];
    assert_eq!(settings["switch.n7"], json!([true]));
    assert_eq!(settings["switch.n2"], json!([false, true]));
}
