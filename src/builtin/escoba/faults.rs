//! Faults that `--plant` can switch on in the engine and the bots.

use super::decisions as id;
use crate::builtin::parts::faults;

faults! {
    one_card_captures: "one-card-captures", id::SUM, "a capture takes only one card from the table";
    capture_keeps_turn: "capture-keeps-turn", id::TURN, "a player who captures plays again";
    deal_feeds_table: "deal-feeds-table", id::DEAL_AGAIN, "each later deal turns a card onto the table";
    sweep_leaves_one: "sweep-leaves-one", id::SWEEP, "a capture that leaves one card is an escoba";
    last_cards_to_dealer: "last-cards-to-dealer", id::LAST_CARDS, "the dealer takes the last cards";
    last_cards_sweep: "last-cards-sweep", id::LAST_CARDS, "taking the last cards is an escoba";
    copas_for_oros: "copas-for-oros", id::OROS, "the point for oros goes to the most copas";
    seven_of_copas: "seven-of-copas", id::SEVEN_OF_OROS, "the siete de copas scores, not that of oros";
    escobas_count_once: "escobas-count-once", id::ESCOBAS, "several escobas score one point";
    residue_from_one: "residue-from-one", id::RESIDUE, "a multiple of m scores m, not 0";
    dealer_stays: "dealer-stays", id::ROTATION, "the deal does not pass on, so the moduli stay";
    tie_to_first_seat: "tie-to-first-seat", id::MATCH_TIE, "the lowest seat wins a tied match";
    bot_takes_all: "bot-takes-all", id::BOTS, "a bot that captures takes the whole table";
}
