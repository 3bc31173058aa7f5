//! Each fault is planted in engines that list their moves and that do not, over both protocols.

use super::{blames, engine, project, run};
use crate::support::{Folder, repo};

const WAYS: [&str; 4] = ["", "stepwise", "no-list", "no-list stepwise"];

#[test]
#[ignore = "needs Node"]
fn right_engines_pass_with_every_decision_tested() {
    for game in ["climb", "bids"] {
        project(game).shell("check --hands 30").exits(0);
        for way in WAYS {
            run("check --hands 30", &format!("{game} {way}")).exits(0);
        }
    }
}

#[test]
#[ignore = "needs Node"]
fn a_forbidden_move_that_is_taken_and_a_legal_one_that_is_refused_are_blamed_on_the_forbid() {
    for way in WAYS {
        blames(&format!("climb digs {way}"), &["ground"]);
        blames(&format!("climb shy {way}"), &["ground"]);
    }
}

#[test]
#[ignore = "needs Node"]
fn an_engine_with_no_list_is_held_to_effects_and_results() {
    blames("climb hasty no-list", &["turn"]);
    blames("climb low-top no-list", &["top"]);
}

#[test]
#[ignore = "needs Node"]
fn an_example_is_put_to_an_engine_with_no_list() {
    run("check --hands 1 --only ground", "climb digs no-list")
        .exits(1)
        .says(r#"{"type":"push"}"#);
}

#[test]
#[ignore = "needs Node"]
fn an_engine_with_no_list_needs_an_offer() {
    let folder = project("climb");
    folder.write(
        "spec/rules.md",
        "# Climb\n## Up [decision: up]\n```js rule\nrule.always((p) => p.die > 0);\n```\n",
    );
    for way in ["no-list", "no-list stepwise"] {
        let words = format!("check {}", engine(&format!("climb {way}")));
        folder.shell(&words).exits(2).complains("no `rule.offer`");
    }
}

#[test]
#[ignore = "needs Node"]
fn the_ends_of_a_range_and_what_lies_just_outside_are_tried() {
    for way in WAYS {
        blames(&format!("bids overdraft {way}"), &["game.refuses-illegal"]);
        blames(&format!("bids fraction {way}"), &["game.refuses-illegal"]);
    }
    for way in ["stepwise", "no-list"] {
        blames(&format!("bids cheap-leader {way}"), &["leader"]);
        blames(&format!("bids keeps-one {way}"), &["bid"]);
    }
}

#[test]
#[ignore = "needs Node"]
fn seats_move_in_any_order_and_try_out_of_turn() {
    for way in WAYS {
        blames(&format!("bids first-come {way}"), &["round"]);
        blames(&format!("bids bids-again {way}"), &["game.refuses-illegal"]);
    }
}

#[test]
#[ignore = "needs Node"]
fn a_sealed_choice_must_not_reach_another_seat() {
    for way in WAYS {
        blames(&format!("bids open-bids {way}"), &["sealed"]);
        blames(&format!("bids highest {way}"), &["sealed"]);
    }
}

#[test]
#[ignore = "needs Node"]
fn bots_are_held_to_ranges_with_a_list_and_without() {
    for way in ["", "no-list"] {
        blames(&format!("bids broke-bot {way}"), &["game.bot-is-legal"]);
        blames(&format!("bids mean-bot {way}"), &["game.bot-is-legal"]);
    }
}

#[test]
fn the_document_alone_plays_no_amount_that_a_rule_forbids() {
    let folder = project("bids");
    let round = "\n## Tens [decision: tens]\n```js rule\nrule.forbid((p, move) => move !== 'pass' && move.bid % 10 > 0);\n\
                 rule.always((p) => p.bids.every((bid) => bid % 10 === 0));\n```\n";
    folder.write("spec/rules.md", folder.read("spec/rules.md") + round);
    folder.shell("fuzz --hands 100").exits(0);
    let bid = |amount: u32| {
        format!(r#"replay '{{"seed": 0, "moves": [{{"seat": 1, "move": {{"bid": {amount}}}}}]}}'"#)
    };
    folder.shell(&bid(123_450)).exits(0);
    folder.shell(&bid(123_451)).exits(1).says("FAIL  tens");
}

#[test]
#[ignore = "needs Node"]
fn one_amount_that_a_rule_singles_out_of_a_wide_range_is_tried() {
    for (amount, way) in [("777777", ""), ("p.bids[(seat + 1) % 3]", "no-list")] {
        let folder = project("bids");
        let rule = format!(
            "\n## Taken [decision: taken]\n```js rule\nrule.forbid((p, move, seat) => move !== 'pass' && move.bid > 9 && move.bid < 9e5 && move.bid === {amount});\n```\n"
        );
        folder.write("spec/rules.md", folder.read("spec/rules.md") + &rule);
        let words = format!("fuzz --hands 20 {}", engine(&format!("bids {way}")));
        folder.shell(&words).exits(1).says("FAIL  taken");
    }
}

#[test]
#[ignore = "needs Node"]
fn an_example_with_a_wrong_range_fails() {
    for (old, new) in [
        ("$min: 5000", "$min: 4999"),
        ("$max: 1000000}", "$max: 1000001}"),
        (", {bid: 5001}", ""),
        ("77777", "4000"),
        ("{bid: 5000}, {bid: 5001}", "{bid: {$min: 1, $max: 9999}}"),
        ("{bid: 1}]}", "{bid: {$min: 1, $max: 9999}}]}"),
    ] {
        let folder = project("bids");
        folder.edit("spec/rules.md", old, new);
        folder
            .shell("check --hands 1 --only leader")
            .exits(1)
            .says("FAIL  leader");
    }
}

#[test]
#[ignore = "needs Node"]
fn a_move_may_be_an_object_that_the_position_holds() {
    let folder = Folder::new();
    let rules = "## Taking [decision: take]\n```js rule\nrule.offer((p) => p.hand);\n\
                 rule.result((p) => (p.hand.length > 0 ? null : { winner: 0 }));\n```\n";
    let adapter = "import { serve } from 'LIBRARY';
        const apply = (game, card) => {
          const place = game.hand.findIndex((held) => JSON.stringify(held) === JSON.stringify(card));
          return place >= 0 && void game.hand.splice(place, 1);
        };
        const [position, result] = [(game) => game, (game) => (game.hand[0] ? null : { winner: 0 })];
        const start = () => ({ seat: 0, hand: [{ rank: 1 }, { rank: 2 }] });
        serve({ name: 'hand', game: { seats: 1, new: start, apply, position, result } });";
    let library = repo("packages/javascript/renuncio.mjs");
    folder.write("spec/rules.md", rules);
    folder.write("adapter.mjs", adapter.replace("LIBRARY", &library));
    folder
        .shell("check --hands 8 --engine 'node adapter.mjs'")
        .exits(0);
}
