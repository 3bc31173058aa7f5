//! `together`, `goes silent` and `server restarts` do to a server what they say.

use super::puppet::{TOKEN, check, scenario, status};
use super::table::against;
use crate::support::{BINARY, Folder};

#[test]
fn only_together_makes_two_sends_race() {
    let ways = [
        ("apart", "ana, ben resign"),
        ("sends", "together: ['ana, ben send': {do: resign}]"),
        ("sequences", "together: [ana resigns, ben resigns]"),
        (
            "gets",
            "together: [ana sends: {do: resign}, ana gets: {ev: resigned}, ben resigns]",
        ),
    ];
    let once = "cai gets: {ev: over}\ncai gets no: {ev: over}";
    let document =
        ways.map(|(id, step)| scenario(id, &format!("a game\ncai sits\n{step}\n{once}")));
    let statuses = |fault| {
        let report = against(fault, &document.concat(), "check --format json").json();
        ways.map(|(id, _)| status(&report, id))
    };
    assert_eq!(statuses("none"), ["pass"; 4]);
    assert_eq!(statuses("race"), ["pass", "fail", "fail", "fail"]);
}

#[test]
fn a_silent_client_stays_connected_and_answers_no_ping() {
    let count = |id, step: &str, expected: &str| {
        let poll = "ana sends: {do: poll}\nana catches up\nana sends: {do: count}";
        scenario(id, &format!("a game\n{step}\n{poll}\nana gets: {expected}"))
    };
    let document = [
        count("alive", "mark", "{pongs: 2, open: 2}"),
        count("silent", "ben goes silent", "{pongs: 1, open: 2}"),
        count("dropped", "ben drops", "{pongs: 1, open: 1}"),
    ];
    against("none", &document.concat(), "check").exits(0);
    let deaf = scenario("deaf", "a game\nben goes silent\nben gets nothing");
    against("none", &deaf, "check")
        .exits(2)
        .complains("`ben` has gone silent");
}

#[test]
fn a_restart_loses_what_the_server_did_not_store() {
    let steps = "ana connects
        ana sends: {type: guest}
        ana gets: {type: welcome, token: as $ana.token}
        server restarts
        ana is dropped
        ana connects
        ana sends: {type: resume, token: $ana.token}
        ana gets next: {type: welcome}";
    let folder = Folder::new();
    folder.write("rules.md", scenario("kept", steps));
    let check_with = |flags: &str| {
        let server = format!(
            "{} serve --listen 127.0.0.1:{{port}} {flags}",
            shell_words::quote(BINARY)
        );
        folder.renuncio(&["check", "--spec", "rules.md", "--server-cmd", &server])
    };
    check_with("--db {data}/kept.db").exits(0);
    check_with("")
        .exits(1)
        .says("server .. restarts")
        .says("bad_credentials");

    let document = scenario("kept", "server restarts") + &scenario("other", "mark");
    check(&document, TOKEN, &[]).says("only `--server-cmd` allows");
}

#[test]
fn a_frame_that_comes_after_the_barrier_is_told_from_a_missing_one() {
    let document = scenario(
        "late",
        "ana sits\nana sends: {do: straggle}\nana gets: {ev: late}",
    );
    against("none", &document, "check")
        .exits(1)
        .says("only after the barrier's answer")
        .says(r#"ana <- (barrier) {"ev":"pong""#);
}
