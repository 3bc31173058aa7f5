//! The Rust reference of Cuatrola, held to the code in `spec/cuatrola.md`.

use serde_json::Value;

use crate::base::Dice;
use crate::code::{Choices, Machine, Script};
use crate::play::Setting;
use crate::spec::Values;
use crate::spec::pattern::difference;

const REQUESTS: u64 = 600;

/// The option that is not in force, of each decision that bears on the legal cards.
const OTHER_OPTIONS: [&str; 4] = [
    "play.must-beat=optional",
    "play.after-ruff=must-beat",
    "play.cannot-overtrump=must-trump",
    "play.partner-winning=follow-only",
];
const OTHER_ORDER: &str = "deck.order=[1, 12, 11, 10, 3]";

fn values(sets: &[&str]) -> Values {
    let sets: Vec<String> = sets.iter().map(|&set| set.to_owned()).collect();
    Values::resolve(crate::builtin::documents(), None, &sets).unwrap()
}

/// The first drawn request that the code and the reference answer differently.
fn disagreement(op: &str, of_code: &Values, of_reference: &Values) -> Option<Value> {
    let spec = crate::builtin::documents();
    let machine = Machine::new(&Script::compile(spec).unwrap().unwrap(), of_code).unwrap();
    machine.set_strict(false);
    let game = crate::builtin::of_library().game("cuatrola").unwrap();
    let table = game.table(&Setting::plain(spec, of_reference)).unwrap();
    let draw = |seed| {
        machine
            .inputs(op, &mut Choices::random(Dice::for_play(seed, 0)))
            .unwrap()
    };
    (0..REQUESTS).map(draw).find(|request| {
        let ours = table.referee(request).unwrap().unwrap();
        difference(
            &machine.answer(op, request).unwrap(),
            &ours,
            &["cards".to_owned()],
        )
        .is_some()
    })
}

#[test]
fn the_reference_agrees_with_the_code_under_every_mix_of_options() {
    for mix in 0..1 << OTHER_OPTIONS.len() {
        let chosen = (0..)
            .zip(OTHER_OPTIONS)
            .filter(|(bit, _)| mix >> bit & 1 == 1);
        let sets: Vec<&str> = chosen.map(|(_, set)| set).collect();
        let values = values(&sets);
        assert_eq!(
            disagreement("cuatrola.legal", &values, &values),
            None,
            "{sets:?}"
        );
    }
    for values in [values(&[]), values(&[OTHER_ORDER])] {
        for op in ["cuatrola.legal", "cuatrola.winner"] {
            assert_eq!(disagreement(op, &values, &values), None);
        }
    }
}

#[test]
fn a_reference_that_plays_another_rule_would_be_caught() {
    let planted = OTHER_OPTIONS.map(|set| ("cuatrola.legal", set));
    for (op, set) in planted
        .into_iter()
        .chain([("cuatrola.winner", OTHER_ORDER)])
    {
        assert!(
            disagreement(op, &values(&[]), &values(&[set])).is_some(),
            "{set}"
        );
    }
}
