//! `rule.memo`.

use super::{decision, high_card, project};

fn with_code(code: &str) -> crate::support::Folder {
    project(&format!("{}{}", high_card(), decision("memo", code)))
}

/// Without the memo this is past the limit of steps.
#[test]
fn a_memo_makes_a_search_quick_that_repeats_itself() {
    let ways = "(n) => (n < 2 ? 1 : ways(n - 1) + ways(n - 2))";
    let code =
        |ways: &str| format!("const ways = {ways};\nrule.always(() => ways(40) === 165580141);");
    with_code(&code(&format!("rule.memo({ways})")))
        .shell("fuzz --hands 100")
        .exits(0);
    with_code(&code(ways))
        .shell("fuzz --hands 1")
        .exits(2)
        .complains("million steps");
}

#[test]
fn a_caller_cannot_spoil_what_is_remembered() {
    let code = "const pair = rule.memo((n) => [n, n]);\nrule.always(() => pair(1).pop() === 1);";
    with_code(code).shell("fuzz --hands 5").exits(0);
}

/// The keys together are more than the memory that the code may have.
#[test]
fn what_is_remembered_is_bounded() {
    let code = "const size = rule.memo((text) => text.length);\nconst long = 'x'.repeat(1e6);\n\
                rule.answer('sizes', () => ({ all: Array.from({ length: 300 }, (_, n) => size(long + n)).length }));";
    let example = "```yaml\nexamples:\n  - {ask: {op: sizes}, expect: {all: 300}}\n```\n";
    project(&(decision("memo", code) + example))
        .shell("check")
        .exits(0);
}

#[test]
fn an_argument_that_json_cannot_tell_from_another_is_refused() {
    let code = "const size = rule.memo((set) => set.size);\nrule.always((p) => size(new Set(p.trick)) < 9);";
    let run = with_code(code).shell("fuzz --hands 1").exits(2);
    run.complains("an argument of a `rule.memo` must be plain JSON, but it is a Set");
}
