//! A sound server passes, whatever its manners, and only on evidence.

use super::{project, run, server};

#[test]
#[ignore = "needs Node"]
fn a_sound_server_is_held_to_every_decision() {
    run("check", "tricks").exits(0).says("8 passed");
    run("check", "bids").exits(0).says("5 passed");
}

#[test]
#[ignore = "needs Node"]
fn a_servers_manners_raise_no_alarm() {
    for manner in [
        "events",
        "forces",
        "forces events",
        "trump-only",
        "kicks",
        "deals-again",
        "one-table",
        "lists-pack",
    ] {
        run("check", &format!("tricks {manner}")).exits(0);
    }
}

#[test]
#[ignore = "needs Node"]
fn cards_that_come_twice_are_followed() {
    let folder = project("tricks");
    folder.edit("RULES.md", "'JQKA'", "'KKAA'");
    folder
        .shell(&format!("fuzz --hands 40 {}", server("tricks double")))
        .exits(0);
}

#[test]
#[ignore = "needs Node"]
fn a_game_that_we_left_unfinished_is_not_held_against_the_next() {
    let folder = project("tricks");
    folder.edit("RULES.md", "    timer: 20s\n", "");
    folder
        .shell(&format!(
            "fuzz --hands 16 --jobs 1 {}",
            server("tricks kicks one-count no-timer")
        ))
        .exits(0);
}

#[test]
#[ignore = "needs Node"]
fn an_effect_that_no_frame_tells_of_is_untested() {
    let folder = project("tricks");
    let count = "## A count [decision: count]\n```js rule\nrule.effect((p) => { p.count = (p.count ?? 0) + 1; });\n```\n## The server";
    folder.edit("RULES.md", "## The server", count);
    let run = folder
        .shell(&format!("check {}", server("tricks")))
        .exits(1);
    run.says("nothing that `rule.sees` tells would differ")
        .says("8 passed");
}

#[test]
#[ignore = "needs Node"]
fn frames_that_leave_the_moves_open_give_no_verdict() {
    let folder = project("tricks");
    folder.edit("RULES.md", "hands: { [seat]: hand }, ", "");
    let run = folder
        .shell(&format!("check {}", server("tricks")))
        .exits(2);
    run.complains("`rule.sees` tells too little");
}

#[test]
#[ignore = "needs Node"]
fn tables_run_side_by_side_on_the_wall_clock() {
    let folder = project("tricks");
    folder.edit("RULES.md", "    pause: 1s\n    timer: 20s\n", "");
    let words = |habits| format!("fuzz --realtime --hands 8 {}", server(habits));
    folder.shell(&words("tricks quick")).exits(0);
}
