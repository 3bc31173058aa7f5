//! `perfect` wins from the first seat whoever it plays, and from the second against `slow`.

use serde_json::json;

use super::{PROTOCOLS, documented, failure, folder, report};
use crate::support::column;

#[test]
fn an_adapters_bots_are_ranked_down_to_the_random_player() {
    for protocol in PROTOCOLS {
        let words = format!("arena --deals 6 --engine 'sh t.sh {protocol}'");
        let pairings = report(&folder(), &words, 0)["pairings"].take();
        assert_eq!(column(&pairings, "first"), ["perfect", "slow"]);
        assert_eq!(column(&pairings, "second"), ["slow", "random"]);
        assert_eq!(pairings[0]["quarters"], json!([0, 0, 0, 0, 6]));
    }
}

/// With no name in its request, the program plays as `perfect`.
#[test]
fn a_program_plays_as_the_engines_own_bot_does() {
    let arena = "arena --deals 12 --bots random";
    let own = "arena --deals 12 --bots perfect,random --engine 'sh t.sh stepwise'";
    let quarters = report(&folder(), own, 0)["pairings"][0]["quarters"].take();
    assert!(quarters[2] != 0 && quarters[4] != 0, "{quarters}");
    for (folder, engine) in [
        (folder(), "--engine 'sh t.sh stepwise' --jobs 5000"),
        (folder(), "--engine 'sh t.sh whole' --timeout 60s"),
        (documented(), ""),
    ] {
        let words = format!("{arena} --bot 'sh t.sh whole' {engine}");
        assert_eq!(
            report(&folder, &words, 0)["pairings"][0]["quarters"],
            quarters
        );
    }
}

#[test]
fn an_illegal_move_fails_with_a_command_that_shows_it() {
    for entrants in [
        "--engine 'sh t.sh whole cheats' --bots slow,random",
        "--engine 'sh t.sh whole' --bot 'sh t.sh whole' --bot 'sh t.sh whole cheats'",
    ] {
        let found = failure(&folder(), &format!("arena --deals 4 {entrants}"));
        assert_eq!(found["decision"], "game.bot-is-legal");
        assert_eq!(
            found["reproduce"]
                .as_str()
                .unwrap()
                .matches("--bot ")
                .count(),
            entrants.matches("--bot ").count()
        );
    }
}

#[test]
fn an_engine_that_dies_on_a_legal_move_is_not_the_bots_fault() {
    let words = "arena --engine 'sh t.sh stepwise dies' --bot 'sh t.sh whole' --bots slow";
    let failure = report(&folder(), words, 1)["pairings"][0]["failure"].take();
    assert_eq!(failure["party"], "engine");
    assert_eq!(failure["bot"], json!(null));
}

#[test]
fn an_arena_that_cannot_be_held_says_why() {
    let scoreless = folder().shell("arena --engine 'sh t.sh whole scoreless'");
    scoreless.exits(2).complains("give it `scores`");
    let alone = documented().shell("arena");
    alone.exits(2).complains("`takeaway` has only `random`");
}
