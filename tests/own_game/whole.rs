//! `game.play`: a whole game in one request.

use serde_json::json;

use crate::support::{Folder, Run};
use crate::{column, moves_of, only_failure, pile, replay_record, with_engine};

fn fuzz(habits: &str) -> Run {
    with_engine("fuzz --hands 40 --format json", &pile(habits))
}

crate::tests! {
    fn one_operation_is_enough_for_every_check() {
        let folder = Folder::new();
        let engine = pile(&format!("play log={}", folder.path("log")));
        let report = folder.shell(&format!("fuzz --hands 200 --format json --engine {engine}")).exits(0).json();
        assert_eq!(column(&report["checks"], "status"), json!(vec!["pass"; 7]));
        assert!(folder.read("log").lines().count() < 3 * 200);
    }

    fn its_faults_are_found_as_those_of_the_other_protocol() {
        for (fault, check) in [
            ("bot-repeats", "game.bot-is-legal"),
            ("refuses-legal", "game.accepts-legal"),
            ("leak", "game.keeps-secrets"),
            ("spectator", "game.keeps-secrets"),
            ("global-generator", "game.same-seed"),
            ("endless", "game.ends"),
            ("stuck", "game.ends"),
            ("seat-9", "game.seat-exists"),
        ] {
            assert_eq!(only_failure(fuzz(&format!("play {fault}")))["decision"], check, "{fault}");
        }
        let lax = with_engine("fuzz --hands 40 --thorough --format json", &pile("play accepts-repeat"));
        assert_eq!(moves_of(&only_failure(lax)).as_array().unwrap().last(), Some(&json!(3)));
    }

    fn an_adapter_that_ignores_the_given_moves_is_not_believed() {
        let record = json!({"seed": 0, "moves": [1, 2, 1, 2, 1, 2]});
        replay_record(&record, "", &pile("play")).exits(0);
        replay_record(&record, "", &pile("play ignores-moves")).exits(1).says("is not that of its step");
    }

    fn a_record_fails_at_its_illegal_move_though_the_reply_is_only_an_error() {
        replay_record(&json!({"seed": 0, "moves": [1, 2, 3, 3, 1, 2]}), "", &pile("play"))
            .exits(1)
            .says("move 4")
            .says("the record plays 3, though the legal moves of seat 1 are [1,2,4]");
    }

    fn an_engine_with_both_protocols_plays_the_same_games_through_either() {
        let moves = |habit| with_engine("fuzz --hands 40 --format json", &pile(habit)).exits(0).json()["moves"].take();
        assert_eq!(moves("both"), moves("play"));
    }

    fn an_outside_bot_is_asked_from_its_views() {
        let words = format!("fuzz --hands 40 --format json --bot {}", pile("bot-repeats"));
        assert_eq!(only_failure(with_engine(&words, &pile("play")))["decision"], "game.bot-is-legal");
    }
}
