//! What a failure at a table shows, and how it is reproduced.

use super::{project, run, server};
use crate::support::{paste, repo};

const ENGINE: &str = include_str!("servers/engine.mjs");

#[test]
#[ignore = "needs Node"]
fn a_failure_is_shrunk_and_drawn_as_cards_with_the_frames_that_matter() {
    let shown = run("fuzz --hands 20", "tricks ace-low").exits(1);
    assert!(shown.stdout.len() < 5000, "{shown}");
    shown
        .says("After 2 moves")
        .says("♠")
        .says("ana <- {\"type\":\"state\"");
}

#[test]
#[ignore = "needs Node"]
fn a_seed_gives_the_same_game_for_any_number_of_jobs() {
    let replay = |seed| run(&format!("replay {seed}"), "tricks").exits(0).stdout;
    assert_eq!(replay(5), replay(5));
    assert_ne!(replay(5).replace("seed 5", "seed 6"), replay(6));
    let fuzz = |jobs| {
        run(
            &format!("fuzz --hands 20 --jobs {jobs} --format json"),
            "tricks revoke",
        )
        .json()["failures"]
            .take()
    };
    assert_eq!(fuzz(1), fuzz(3));
}

#[test]
#[ignore = "needs Node"]
fn a_server_that_cannot_be_seeded_gives_a_record_for_the_document() {
    let folder = project("tricks");
    folder.edit("RULES.md", "    pause: 1s\n    timer: 20s\n", "");
    let words = format!(
        "fuzz --realtime --hands 8 --format json {}",
        server("tricks quick revoke")
    );
    let report = folder.shell(&words).exits(1).json();
    let command = report["failures"][0]["reproduce"].as_str().unwrap();
    assert!(!command.contains("--server"), "{command}");
    paste(command, folder.root())
        .exits(1)
        .says("FAIL play.follow");
}

#[test]
#[ignore = "needs Node"]
fn with_an_engine_too_both_are_held_to_the_rules() {
    let folder = project("tricks");
    folder.write(
        "engine.mjs",
        ENGINE.replace("LIBRARY", &repo("packages/javascript/renuncio.mjs")),
    );
    let check = |engine, habits| {
        folder.shell(&format!(
            "check --hands 64 --engine 'node engine.mjs {engine}' {}",
            server(habits)
        ))
    };
    check("", "tricks").exits(0);
    check("", "tricks revoke")
        .exits(1)
        .says("the server accepts");
    check("revoke", "tricks")
        .exits(1)
        .says("FAIL play.follow")
        .never_says("the server accepts");
}
