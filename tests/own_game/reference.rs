//! `--reference`: a second adapter as the referee.

use serde_json::json;

use crate::support::{Folder, Run};
use crate::{moves_of, only_failure, pile, with_engine};

fn against(reference: &str, engine: &str) -> Run {
    let words = format!(
        "fuzz --hands 30 --format json --reference {}",
        pile(reference)
    );
    with_engine(&words, &pile(engine))
}

crate::tests! {
    fn two_sound_adapters_agree_whatever_their_protocols() {
        for (reference, engine) in [("reversed", ""), ("play", "positions"), ("", "play"), ("play", "play")] {
            let report = against(reference, engine).exits(0).json();
            assert_eq!(report["checks"][7]["id"], "game.reference");
            assert_eq!(report["checks"][7]["status"], "pass");
        }
    }

    fn an_engine_that_keeps_its_own_word_is_found_out_in_the_fewest_moves() {
        for (habit, fault, moves) in [
            ("lists-repeat", "extra-move", json!([1, 3])),
            ("loses-stone", "position.stones", json!([2, 4])),
            ("keeps-turn", "seat", json!([1, 4])),
        ] {
            with_engine("fuzz --hands 30", &pile(habit)).exits(0);
            let failure = only_failure(against("", habit));
            assert_eq!((&failure["decision"], &failure["fault"]), (&json!("game.reference"), &json!(fault)));
            assert_eq!(moves_of(&failure), moves, "{habit}");
            assert_eq!(only_failure(against("play", &format!("play {habit}")))["fault"], fault);
        }
        assert_eq!(only_failure(against("lists-repeat", ""))["fault"], "missing-move");
        assert_eq!(only_failure(against("", "wrong-loser"))["fault"], "result");
    }

    fn a_reference_that_breaks_down_is_named_and_the_engine_is_not_blamed() {
        assert_eq!(only_failure(against("crash", ""))["party"], "reference");
    }

    fn a_reference_that_nothing_would_use_is_refused() {
        Folder::new().shell(&format!("fuzz --reference {}", pile(""))).exits(2).complains("--reference");
    }
}
