//! Rule code agrees with Node, or stops. Each expected value is what Node 20 gives.

use super::{decision, project};
use crate::support::Run;

/// Checks a document that runs `code` as it loads.
fn run(code: &str) -> Run {
    let example = "```yaml\nexamples: [{ask: {op: one}, expect: {n: 1}}]\n```\n";
    let code = format!("{code}\nrule.answer('one', () => ({{n: 1}}));");
    project(&(decision("one", &code) + example)).shell("check")
}

#[test]
fn built_in_functions_give_what_node_gives() {
    let cases = [
        (
            "['b', 'A', 'é', 'a', 'f'].sort((a, b) => a.localeCompare(b))",
            "[ 'a', 'A', 'b', 'é', 'f' ]",
        ),
        (
            "['10H', '9H'].toSorted((a, b) => a.localeCompare(b, 'en', {numeric: true}))",
            "[ '9H', '10H' ]",
        ),
        (
            "'a'.localeCompare('Á', undefined, {sensitivity: 'base'})",
            "0",
        ),
        (
            "['1a', '1b', '0c', '1d'].sort((a, b) => (a[0] > b[0] ? 1 : -1))",
            "[ '0c', '1d', '1b', '1a' ]",
        ),
        ("[3, 1, 2].toSorted((a, b) => a > b)", "[ 3, 1, 2 ]"),
        (
            "[2, undefined, 3].sort((a, b) => b - a)",
            "[ 3, 2, undefined ]",
        ),
        (
            "[...Array(70).keys()].sort((a, b) => (a % 7) - (b % 7)).slice(9, 11)",
            "[ 63, 1 ]",
        ),
        (
            "structuredClone({s: new Set([1]), m: new Map([['a', [NaN]]])})",
            "{ s: Set(1) { 1 }, m: Map(1) { 'a' => [ NaN ] } }",
        ),
        (
            "((rows) => rows[0] === rows[1])(structuredClone(Array(2).fill([])))",
            "true",
        ),
        ("'a'.toLocaleUpperCase()", "A"),
    ];
    let logs = cases.iter().enumerate();
    let logs =
        logs.map(|(place, (code, _))| format!("console.log('case %d:', {place}, {code});\n"));
    let mut logged = run(&String::from_iter(logs)).exits(0);
    for (place, (_, expected)) in cases.iter().enumerate() {
        logged = logged.complains(&format!("case {place}: {expected}\n"));
    }
}

#[test]
fn what_might_differ_stops_the_run_though_it_is_caught() {
    for (code, named) in [
        ("typeof Intl", "`Intl`"),
        ("[1234].toLocaleString()", "`toLocaleString`"),
        ("'I'.toLocaleLowerCase('tr')", "the language `tr`"),
        ("'ñ'.localeCompare('nz', 'es')", "the language `es`"),
        ("'я'.localeCompare('a')", r#"`localeCompare` on "я""#),
        (
            "'a'.localeCompare('b', 'en', {ignorePunctuation: true})",
            "`ignorePunctuation: true`",
        ),
        ("structuredClone({f() {}})", "on this function"),
        (
            "[...Array(70).keys()].sort((a, b) => (a % 7 > b % 7 ? 1 : -1))",
            "contradicts itself",
        ),
    ] {
        (run(&format!("try {{ {code}; }} catch {{}}")).exits(2))
            .complains("rules.md:5")
            .complains(named)
            .complains("might not agree with Node");
    }
}
