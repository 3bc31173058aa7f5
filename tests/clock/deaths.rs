//! A server that dies after its last answer, on either clock and behind a wrapper that lives on.

use super::decisions_that;
use crate::support::{Folder, repo};

#[test]
#[ignore = "needs Node"]
fn a_death_fails_just_its_own_scenario_with_the_start_of_the_error() {
    let decision = |path: &str, then: &str| {
        format!(
            "## {path} [decision: {path}]\n\n```yaml\nscenarios: [{{steps: [ana requests: /{path}, {then}]}}]\n```\n\n"
        )
    };
    let folder = Folder::new();
    let document = [
        "```yaml\nserver: {clock: preload, tolerance: 2s}\n```\n\n".to_owned(),
        decision("throw", "mark"),
        decision("log", "wait 1s, ana requests: /again"),
    ];
    folder.write("spec/rules.md", document.concat());
    let node = shell_words::join(["node", &repo("tests/clock/servers/dies.mjs")]);
    let wrapped = shell_words::join(["sh", "-c", &format!("{node}; sleep 100")]);
    for server in [&node, &wrapped] {
        for clock in [&[][..], &["--realtime"]] {
            let words = ["check", "--format", "json", "--server-cmd", server];
            let run = folder.renuncio(&[&words, clock].concat()).exits(1);
            assert_eq!(decisions_that("fail", &run.json()), ["throw"], "{run}");
            run.says("Error: no such seat")
                .says("Error: caught")
                .never_says("0123456789");
        }
    }
}
