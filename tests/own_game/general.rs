//! The checks that hold any engine to its own word.

use serde_json::{Value, json};

use crate::support::{Folder, Run};
use crate::{column, countdown, moves_of, only_failure, pile, replay_record, with_engine};

fn fuzz(habits: &str) -> Run {
    with_engine("fuzz --hands 40 --format json", &pile(habits))
}

/// The report of a fuzz, and how many requests it made.
fn requests(flags: &str) -> (Value, usize) {
    let folder = Folder::new();
    let engine = pile(&format!("log={}", folder.path("log")));
    let run = folder.shell(&format!(
        "fuzz --hands 200 --format json {flags} --engine {engine}"
    ));
    (run.exits(0).json(), folder.read("log").lines().count())
}

crate::tests! {
    fn a_sound_game_passes_every_check() {
        let report = fuzz("").exits(0).json();
        assert_eq!(column(&report["checks"], "status"), json!(vec!["pass"; 7]));
    }

    fn three_operations_are_enough_and_the_other_checks_are_skipped() {
        let report = with_engine("fuzz --hands 5 --format json", &countdown("")).exits(0).json();
        assert_eq!(report["hands"], 5);
        let statuses = json!(["pass", "pass", "skip", "pass", "skip", "pass", "pass"]);
        assert_eq!(column(&report["checks"], "status"), statuses);
    }

    fn each_fault_fails_its_own_check_in_the_fewest_moves() {
        for (fault, check, moves) in [
            ("bot-repeats", "game.bot-is-legal", json!([2, 4])),
            ("accepts-repeat", "game.refuses-illegal", json!([3])),
            ("refuses-legal", "game.accepts-legal", json!([4, 2])),
            ("leak", "game.keeps-secrets", json!([3, 1, 4])),
            ("spectator", "game.keeps-secrets", json!([])),
            ("unseeded", "game.same-seed", json!([])),
            ("global-generator", "game.same-seed", json!([])),
        ] {
            let failure = only_failure(fuzz(fault));
            assert_eq!(failure["decision"], check, "{fault}");
            assert_eq!(moves_of(&failure), moves, "{fault}");
        }
    }

    fn a_game_must_end_and_have_a_result_then_and_no_sooner() {
        for (fault, cause) in [
            ("endless", "still going after 2000 moves"),
            ("stuck", "no result"),
            ("early-result", "still has legal moves"),
        ] {
            assert_eq!(only_failure(fuzz(fault).says(cause))["decision"], "game.ends");
        }
    }

    fn the_seat_on_turn_must_exist() {
        let failure = only_failure(fuzz("seat-9").says("seat 9 is on turn, and the game has 2 seats"));
        assert_eq!(failure["decision"], "game.seat-exists");
    }

    fn state_that_one_game_leaves_for_the_next_is_found_and_can_be_reproduced() {
        let run = with_engine("fuzz --hands 40 --jobs 1 --format json", &pile("leaves-state"));
        let failure = only_failure(run.says("an earlier one leaves something behind"));
        assert_eq!(failure["decision"], "game.same-seed");
    }

    fn a_difference_between_processes_is_named() {
        with_engine("replay 5", &pile("global-generator"))
            .exits(1)
            .says("seat 0's view.stones is 40 in one process and 41 in another");
    }

    fn an_accepted_illegal_move_is_shrunk_to_a_record_that_replays() {
        let failure = only_failure(with_engine("fuzz --hands 20 --format json", &countdown("lax")));
        assert_eq!(moves_of(&failure), json!([2, 2]));
        replay_record(&failure["record"], "", &countdown("lax")).exits(1).says("2 is accepted");
        replay_record(&failure["record"], "", &countdown("")).exits(0);
    }

    fn a_crash_names_the_seed_of_its_game() {
        assert_eq!(only_failure(fuzz("crash").says("exited with code 3"))["seed"], "7");
    }

    fn a_bot_may_be_another_program() {
        let words = format!("fuzz --hands 40 --format json --bot {}", pile("bot-repeats"));
        let failure = only_failure(with_engine(&words, &pile("")));
        assert_eq!(failure["decision"], "game.bot-is-legal");
    }

    fn a_bot_that_could_not_be_asked_is_an_error() {
        for (command, engine) in [("fuzz", pile("")), ("check", pile("")), ("fuzz", countdown(""))] {
            with_engine(&format!("{command} --bot {}", countdown("")), &engine).exits(2);
        }
    }

    fn the_report_is_the_same_for_any_number_of_jobs_or_shards() {
        let folder = Folder::new();
        let fuzz = |flags: &str| with_engine(&format!("fuzz --hands 150 --format json {flags}"), &pile(""));
        let whole = fuzz("--jobs 1").exits(0).json();
        assert_eq!(whole["hands"], 150);
        assert_eq!(whole, fuzz("--jobs 3").json());
        folder.write("1.json", fuzz("--shard 1/2").stdout);
        folder.write("2.json", fuzz("--shard 2/2").stdout);
        assert_eq!(folder.shell("merge 1.json 2.json --format json").exits(0).json(), whole);
        let failing = |jobs| with_engine(&format!("fuzz --hands 150 --jobs {jobs} --format json"), &pile("leak"));
        assert_eq!(failing(1).exits(1).json(), failing(3).json());
    }

    fn the_costly_checks_are_sampled_and_counted_and_change_no_game() {
        let ((sampled, few), (thorough, many)) = (requests(""), requests("--thorough"));
        assert_eq!(sampled["moves"], thorough["moves"]);
        assert_eq!(thorough["inspected"], 200);
        assert!((16..64).contains(&sampled["inspected"].as_u64().unwrap()), "{sampled}");
        assert_eq!(sampled["checks"][5]["count"], sampled["inspected"]);
        let moves = sampled["moves"].as_u64().unwrap() as usize;
        assert!(few < 9 * moves && many > 18 * moves, "{few} and {many} for {moves} moves");
    }

    fn the_order_of_the_listed_moves_does_not_change_a_seeds_game() {
        let game = |habit| with_engine("replay 3 --format json", &pile(habit)).exits(0).json()["moves"].take();
        assert_eq!(game(""), game("reversed"));
    }

    fn a_known_failure_covers_one_fault() {
        let folder = Folder::new();
        let fuzz = |flags, habits| folder.shell(&format!("fuzz --hands 40 {flags} --engine {}", pile(habits)));
        fuzz("--write-known", "leak").exits(0);
        assert!(folder.read("renuncio-known.txt").contains("game.keeps-secrets(leak:view.log) fuzz"));
        fuzz("", "leak").exits(0).says("1 known");
        fuzz("", "leak other-leak").exits(1).says("at view.names[0]");
    }
}
