//! A watch whose patterns name the client, or a value that a step saves for it.

use super::puppet::{self, TOKEN, scenario};
use crate::support::Run;

fn check(patterns: &str, steps: &str) -> Run {
    let watch = format!("{{decision: puppet.hidden, secrets: [AH, QS], {patterns}}}");
    let block = format!("\n```yaml\nserver: {{watch: [{watch}]}}\n```\n");
    let document = block + &scenario("hidden", &format!("ana, ben connect\n{steps}"));
    puppet::check(&document, TOKEN, &[])
}

#[test]
fn a_client_may_see_only_what_stands_under_its_own_name() {
    let own = "own: [{hands: {$me: as $shown}}]";
    check(own, "ana, ben hear: {frame: {hands: {$me: [AH]}}}").exits(0);
    (check(own, "ana, ben hear: {frame: {hands: {ana: [AH]}}}").exits(1))
        .says("which ben may not see");
}

#[test]
fn a_frame_waits_for_a_value_that_is_saved_after_it_came() {
    let own = "own: [{hands: {$me.id: as $shown}}]";
    let steps = |owner| {
        format!(
            "ana hears: {{frame: {{id: p1, hands: {{{owner}: [AH]}}}}}}
            ana hears: {{frame: {{again: AH}}}}
            ana gets: {{id: as $me.id}}
            let: {{ana.id: p2}}"
        )
    };
    check(own, &steps("p1")).exits(0);
    check(own, &steps("p2"))
        .exits(1)
        .says("which ana may not see");
    // Ben is a spectator, who is never given an id.
    let spectator = steps("p1") + "\nben hears: QS";
    check(own, &spectator)
        .exits(1)
        .says("which ben may not see");
}

#[test]
fn a_value_that_is_saved_again_holds_from_its_frame_on() {
    let own = "reset: [{hands: $any}], own: [{hands: {$me.id: as $shown}}]";
    let steps = |before, after| {
        format!(
            "ana hears: {{frame: {{id: p1}}}}
            ana gets: {{id: as $me.id}}
            ana hears: {{frame: {{hands: {{{before}: [AH]}}}}}}
            ana hears: {{frame: {{id: p2}}}}
            ana hears: {{frame: {{hands: {{{after}: [AH]}}}}}}
            ana gets: {{id: as $me.id}}"
        )
    };
    check(own, &steps("p1", "p2")).exits(0);
    for wrong in [steps("p1", "p1"), steps("p2", "p2")] {
        check(own, &wrong).exits(1).says("which ana may not see");
    }
}

#[test]
fn a_value_that_is_never_saved_passes_nothing() {
    let (never, steps) = (
        "public: [as $shown], never: [{to: $me.sat}]",
        "ana hears: AH",
    );
    check(never, steps).exits(1).says("no step saved a value");
    check(never, &format!("{steps}\nlet: {{ana.sat: 1}}")).exits(0);
    (check("own: [{$seat: as $shown}]", steps).exits(2))
        .complains("rules.md:")
        .complains("$seat");
}
