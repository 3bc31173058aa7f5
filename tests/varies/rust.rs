//! A whole game through `renuncio::Game`, with one fault planted at a time.

#[path = "../../examples/lots/lots.rs"]
mod lots;

use std::error::Error;

use lots::{Lots, Move};
use renuncio::{Engine, Game, Report};
use serde::Serialize;
use serde_json::{Value, json};

const RULES: &str = "examples/lots/rules.md";

const NONE: u8 = 0;
const FIFTH_MAY_PASS: u8 = 1;
const BIDS_AGAIN: u8 = 2;
const BIDS_ONE_TOO_MANY: u8 = 3;
const REFUSAL_COSTS_A_COIN: u8 = 4;
const SHOWS_THE_BIDS: u8 = 5;
const PANICS_AT_ALL_IN: u8 = 6;
const BOT_ALWAYS_PASSES: u8 = 7;
const NO_BONUS_FOR_SECOND: u8 = 8;

struct Faulty<const FAULT: u8, const LISTS: bool>(Lots);

impl<const FAULT: u8, const LISTS: bool> Game for Faulty<FAULT, LISTS> {
    type Move = Move;

    const ANY_SEAT: bool = true;
    const BOTS: &[&str] = Lots::BOTS;

    fn new(seed: u64, values: &Value) -> Self {
        Self(Lots::new(seed, values))
    }

    fn load(position: &Value, seed: u64, values: &Value) -> Result<Self, Box<dyn Error>> {
        Lots::load(position, seed, values).map(Self)
    }

    fn seats(&self) -> usize {
        self.0.seats()
    }

    fn position(&self) -> impl Serialize {
        &self.0
    }

    fn legal(&self, seat: usize) -> impl Serialize {
        LISTS.then(|| self.0.legal(seat))
    }

    fn apply(&mut self, seat: usize, chosen: Move) -> Result<(), Box<dyn Error>> {
        let game = &mut self.0;
        let is_waiting = game.seat.contains(&seat);
        match (FAULT, chosen) {
            (FIFTH_MAY_PASS, Move::Pass) if seat == 4 && is_waiting && game.seat.len() > 1 => {
                game.seat.retain(|&other| other != seat);
                game.bids[seat] = Some(0);
                return Ok(());
            }
            (BIDS_AGAIN, _) if !is_waiting && game.lot.is_some() => game.seat.push(seat),
            (BIDS_ONE_TOO_MANY, Move::Bid(amount)) if amount == game.coins[seat] + 1 => {
                return game.apply(seat, Move::Bid(amount - 1));
            }
            (PANICS_AT_ALL_IN, Move::Bid(1_000_000)) => panic!("the purse is empty"),
            _ => {}
        }
        game.apply(seat, chosen).inspect_err(|_| match FAULT {
            REFUSAL_COSTS_A_COIN => game.coins[seat] = game.coins[seat].saturating_sub(1),
            BIDS_AGAIN if !is_waiting => game.seat.retain(|&other| other != seat),
            _ => {}
        })
    }

    fn result(&self) -> impl Serialize {
        let mut result = json!(self.0.result());
        if FAULT == NO_BONUS_FOR_SECOND && !result.is_null() {
            let is_wished = |card: &&String| card[..4] == self.0.wishes[1][..4];
            if self.0.won[1].iter().filter(is_wished).count() == 3 {
                result["scores"][1] = (self.0.score(1) - 10).into();
            }
        }
        result
    }

    fn view(&self, seat: usize) -> impl Serialize {
        let mut view = json!(self.0.view(seat));
        if FAULT == SHOWS_THE_BIDS {
            view["bids"] = json!(self.0.bids);
        }
        view
    }

    fn bot(&self, name: &str, seat: usize, seed: u64) -> Option<Move> {
        match FAULT {
            BOT_ALWAYS_PASSES => Some(Move::Pass),
            _ => self.0.bot(name, seat, seed),
        }
    }
}

fn engine<const FAULT: u8, const LISTS: bool>() -> Engine {
    let engine = Engine::new().game::<Faulty<FAULT, LISTS>>().seconds(0);
    // One setting is quicker than eight, and a later `set` wins.
    engine.set("table.players", 2).set("purse.coins", 10)
}

/// The text of a failing report.
#[track_caller]
fn blames(engine: &Engine, decision: &str) -> String {
    let report: Report = engine.check(RULES).unwrap();
    let text = report.to_string();
    assert!(
        !report.passed() && text.contains(&format!("FAIL  {decision}")),
        "{text}"
    );
    text
}

#[test]
fn a_right_game_passes_with_a_list_of_moves_or_without() {
    for engine in [engine::<NONE, true>(), engine::<NONE, false>()] {
        let report = engine.check(RULES).unwrap();
        report.assert_passed();
        assert!(!report.to_string().contains("skipped"), "{report}");
    }
}

#[test]
fn a_forbidden_move_that_is_accepted_blames_its_rule_and_names_its_setting() {
    for engine in [
        Engine::new()
            .game::<Faulty<FIFTH_MAY_PASS, true>>()
            .seconds(0),
        engine::<FIFTH_MAY_PASS, false>().set("table.players", 5),
    ] {
        let text = blames(&engine, "bid.last-lot");
        assert!(text.contains("table.players = 5"), "{text}");
    }
}

#[test]
fn a_pinned_value_reaches_the_game() {
    let report = engine::<FIFTH_MAY_PASS, true>()
        .set("table.players", 4)
        .check(RULES);
    report.unwrap().assert_passed();
    let error = engine::<NONE, true>()
        .set("table.players", 6)
        .check(RULES)
        .unwrap_err();
    assert!(
        error.to_string().contains("not among the options"),
        "{error}"
    );
}

#[test]
fn a_move_out_of_turn_and_one_just_outside_a_range_are_tried() {
    blames(&engine::<BIDS_AGAIN, true>(), "game.refuses-illegal");
    blames(&engine::<BIDS_ONE_TOO_MANY, true>(), "game.refuses-illegal");
}

#[test]
fn a_refusal_must_leave_the_game_as_it_was() {
    blames(
        &engine::<REFUSAL_COSTS_A_COIN, true>(),
        "game.refuses-illegal",
    );
}

#[test]
fn a_view_that_shows_a_sealed_bid_is_a_leak() {
    blames(&engine::<SHOWS_THE_BIDS, true>(), "view.secrets");
}

#[test]
fn a_panic_on_a_legal_move_is_shrunk_and_says_where_it_was() {
    let text = blames(
        &engine::<PANICS_AT_ALL_IN, true>().set("purse.coins", 1_000_000),
        "game.accepts-legal",
    );
    let words = Vec::from_iter(text.split_whitespace()).join(" ");
    for wanted in [
        "the purse is empty (tests/varies/rust.rs:",
        "After 1 move:",
        "purse.coins = 1000000;",
    ] {
        assert!(words.contains(wanted), "{text}");
    }
}

#[test]
fn a_bot_is_held_to_the_rules() {
    blames(&engine::<BOT_ALWAYS_PASSES, true>(), "game.bot-is-legal");
}

#[test]
fn the_search_finds_a_rare_fault_through_load() {
    // The first round reaches the bonus under about half of all seeds. The run ends at the find.
    let engine = engine::<NO_BONUS_FOR_SECOND, true>().seconds(600);
    let text = blames(&engine, "score.gems");
    assert!(text.contains("After     1 move"), "{text}");
}
