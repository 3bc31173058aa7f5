//! `replay` of a game that is known only as data.

use serde_json::json;

use crate::support::{Folder, paste};
use crate::{countdown, pile, replay_record, with_engine};

crate::tests! {
    fn a_record_with_a_wrong_move_fails_at_that_move() {
        let replay = |moves: &[u8]| replay_record(&json!({"seed": 1, "moves": moves}), "", &countdown(""));
        replay(&[2, 2, 1]).exits(0);
        replay(&[2, 2, 2]).exits(1).says("the record plays 2, though the legal moves of seat 0 are [1]");
        replay(&[2, 2, 1, 1]).exits(1).says("after the game is over");
    }

    fn a_record_may_be_the_argument_itself() {
        let replay = |text: &str| with_engine(&format!("replay '{text}' --format json"), &pile("play"));
        let record = |take: u8| json!({"seed": "1", "position": {"stones": 9, "taken": [1]}, "moves": [{"move": take}]});
        assert_eq!(replay(&record(2).to_string()).exits(0).json()["moves"][0]["move"], 2);
        let failure = replay(&record(1).to_string()).exits(1).json()["failures"][0].take();
        paste(failure["reproduce"].as_str().unwrap(), Folder::new().root()).exits(1).says("the record plays 1");
        replay(r#"{"seed": 1, "moves": [}"#).exits(2).complains("argument:1");
    }

    fn the_engine_is_started_for_each_job_and_not_for_each_record() {
        let starts = |jobs: u8| {
            let folder = Folder::new();
            folder.write("games.jsonl", String::from_iter((0..200).map(|seed| format!("{}\n", json!({"seed": seed, "moves": [1, 2, 3]})))));
            let engine = pile(&format!("play log={}", folder.path("log")));
            folder.shell(&format!("replay games.jsonl --jobs {jobs} --engine {engine}")).exits(0).says("200 records, 600 moves");
            folder.read("log").matches(r#""hello""#).count()
        };
        // Each job has a second process, in which it plays each game again.
        assert_eq!(starts(1), 2);
        assert!((3..=6).contains(&starts(3)));
    }

    fn many_records_give_the_same_report_at_any_number_of_jobs() {
        let folder = Folder::new();
        let line = |seed: u64| match seed {
            5 => json!({"seed": seed, "moves": [1, 1]}),
            9 => json!({"moves": []}),
            _ => json!({"seed": seed, "moves": [1, 2]}),
        };
        folder.write("games.jsonl", String::from_iter((0..30).map(|seed| format!("{}\n", line(seed)))));
        // The engine dies on seed 7.
        let replay = |flags: &str| folder.shell(&format!("replay games.jsonl {flags} --engine {}", pile("play crash"))).exits(2);
        let alone = replay("--jobs 1 --format json");
        let records = alone.json()["records"].take();
        let failed = Vec::from_iter((0..30).filter(|&at| !records[at]["failures"].is_null()));
        assert_eq!(failed, [5, 7]);
        assert_eq!(records[9]["line"], 10);
        assert_eq!(replay("--jobs 4 --format json").stdout, alone.stdout);
    }

    fn a_record_is_not_blamed_for_what_an_earlier_one_left_in_the_engine() {
        let records = json!(vec![json!({"seed": 1, "moves": [1, 2]}); 40]);
        with_engine("fuzz --hands 40 --jobs 1", &pile("play fills-up")).exits(1).says("no free table");
        replay_record(&records, "--jobs 1", &pile("play fills-up")).exits(0).says("40 records, 80 moves");
    }

    fn a_file_that_is_no_record_is_an_error() {
        for (record, cause) in [
            (json!({"seed": -1, "moves": []}), "is not a seed"),
            (json!({"format": 2, "seed": 1, "moves": []}), "format 2"),
            (json!({"moves": []}), "needs a `seed`, a `state` or a `position`"),
        ] {
            replay_record(&record, "", &countdown("")).exits(2).complains("game.json:").complains(cause);
        }
    }

    fn a_replay_prints_a_record_whose_result_and_seats_are_checked() {
        let record = with_engine("replay 3 --format json", &pile("")).exits(0).json();
        replay_record(&record, "", &pile("")).exits(0);
        let (mut wrong_result, mut wrong_seat) = (record.clone(), record);
        wrong_result["result"]["loser"] = 9.into();
        replay_record(&wrong_result, "", &pile("")).exits(1).says(r#"the record's result is {"loser":9}"#);
        wrong_seat["moves"][1]["seat"] = 0.into();
        replay_record(&wrong_seat, "", &pile("")).exits(1).says("when seat 1 was on turn");
    }

    fn a_log_may_start_from_a_state_or_a_position() {
        let start = json!({"stones": 3, "taken": [1]});
        for (field, habits) in [("state", ""), ("position", ""), ("position", "positions"), ("position", "play")] {
            let log = |moves| json!({field: start, "moves": moves, "result": {"loser": 0}});
            replay_record(&log([3]), "", &pile(habits)).exits(0);
            replay_record(&log([1]), "", &pile(habits)).exits(1).says("are [2,3]");
        }
        for habits in ["positions ignores-position", "play ignores-position"] {
            let log = json!({"position": start, "moves": [3]});
            replay_record(&log, "", &pile(habits)).exits(2).complains("does not start from");
        }
    }

    fn what_a_record_gives_and_nothing_reads_is_warned_of() {
        let record = json!({"seed": 1, "hands": [], "moves": [{"move": 1, "legal": [1], "clock": 5}]});
        replay_record(&record, "", &pile(""))
            .exits(0)
            .complains("`hands` is unknown")
            .complains("`clock` is unknown")
            .complains("lists 1 as legal");
    }

    fn a_replay_shows_positions_views_and_the_bots_choice() {
        let record = json!({"seed": 0, "moves": [3, 1]});
        replay_record(&record, "", &pile(""))
            .exits(0)
            .says(r#"Position {"stones":37,"taken":[3]}"#)
            .says("heron")
            .says("The bot would play 1")
            .says("The bot would play the same");
        replay_record(&record, "--seat 0", &pile("")).exits(0).says("otter").never_says("heron");
        replay_record(&record, "--seat 2", &pile("")).exits(2).complains("there is no seat 2");
        with_engine("replay 1 --seat 0", &countdown("")).exits(2).complains("gives none");
    }

    fn each_record_of_a_file_gets_its_own_verdict() {
        let folder = Folder::new();
        folder.write("games.jsonl", "{\"seed\": 1, \"moves\": [2, 2, 1]}\n{\"seed\": 1, \"moves\": [3]}\n");
        let run = folder.shell(&format!("replay games.jsonl --engine {}", countdown("")));
        run.exits(1).says("2 records, 4 moves: 1 failure");
    }
}
