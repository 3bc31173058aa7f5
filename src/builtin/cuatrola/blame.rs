//! Which decision a wrong reply or an illegal move breaks.

use serde_json::Value;

use super::protocol::{
    Ask, BidsRequest, InferRequest, NextRequest, Position, ScoreRequest, SeatView, TurnReply,
    WinnerRequest, stakes,
};
use super::reference::{Contract, Reference, Singing};
use super::{Bid, Card, Cards, Move, Moves, Phase, Seat, Stakes, Suit, Team};
use crate::adapter::parse_request;

/// Blamed when a duty is dropped while the partner is winning. It may be dropped everywhere.
pub const PARTNER_WINNING: &str = "play.partner-winning";

pub fn blame(rules: &Reference, ask: &Ask, actual: &Value) -> &'static str {
    let cards = || {
        parse_request::<Vec<Card>>(&actual["cards"])
            .ok()
            .map(|cards| Cards::from(&cards[..]))
    };
    match ask {
        Ask::Legal(position) => wrong_set(rules, position, cards()),
        Ask::Allows(ask) => {
            let at = &ask.position;
            let (legal, card) = (
                rules.legal(at.trump, &at.trick, at.cards(), at.players).0,
                Cards::only(ask.card),
            );
            wrong_set(
                rules,
                at,
                Some(if legal.contains(ask.card) {
                    legal - card
                } else {
                    legal | card
                }),
            )
        }
        Ask::Winner(ask) => wrong_winner(rules, ask, actual["index"].as_u64()),
        Ask::Move(ask) => illegal_move(rules, &ask.view, parse_request(&actual["move"]).ok()),
        Ask::Bids(ask) => wrong_bids(rules, ask, turn_in(actual)),
        Ask::Cantes(ask) => wrong_cantes(rules, &ask.singing(), turn_in(actual)),
        Ask::Next(ask) => wrong_player(ask, actual),
        Ask::Points(_) => "deck.points",
        Ask::Score(ask) => wrong_score(rules, ask, actual),
        Ask::Match(_) => "match.end",
        Ask::Constants(_) if cards() == Some(Cards::DECK) => "match.targets",
        Ask::Constants(_) => "deck.cards",
        Ask::Deal(ask) if actual["trump"] == ask.deck[19].suit().initial() => "deal.order",
        Ask::Deal(_) => "deal.trump",
        Ask::Shuffle(_) => "deal.shuffle",
        Ask::ThrowIn(_) => "deal.throw-in",
        Ask::Infer(ask) => wrong_inference(rules, ask),
    }
}

fn turn_in(reply: &Value) -> Option<(Seat, Moves)> {
    let reply: TurnReply = parse_request(reply).ok()?;
    Some((reply.seat?, reply.moves.into_iter().collect()))
}

fn wrong_set(rules: &Reference, at: &Position, offered: Option<Cards>) -> &'static str {
    let legal = rules.legal(at.trump, &at.trick, at.cards(), at.players).0;
    let offered = offered.unwrap_or(legal);
    let duty = broken_duty(rules, at.trump, &at.trick, at.cards(), offered);
    let could_be_excused = matches!(
        duty,
        "play.follow-suit" | "play.must-beat" | "play.must-trump" | "play.must-overtrump"
    );
    if partner_is_winning(rules, at)
        && could_be_excused
        && offered != legal
        && offered.contains_all(legal)
    {
        PARTNER_WINNING
    } else {
        duty
    }
}

pub fn partner_is_winning(rules: &Reference, at: &Position) -> bool {
    at.players == 4 && rules.winner(at.trump, &at.trick) + 2 == at.trick.len()
}

/// The decision that rules this position, given that `offered` was held to be legal in it.
pub fn broken_duty(
    rules: &Reference,
    trump: Suit,
    trick: &[Card],
    hand: Cards,
    offered: Cards,
) -> &'static str {
    if !hand.contains_all(offered) {
        return "play.from-hand";
    }
    let Some(lead) = trick.first() else {
        return "play.lead";
    };
    let best = trick[rules.winner(trump, trick)];
    let ruffed = best.suit() != lead.suit();
    let (followers, trumps) = (
        hand & Cards::of_suit(lead.suit()),
        hand & Cards::of_suit(trump),
    );
    match (followers.is_empty(), ruffed) {
        (false, _) if !followers.contains_all(offered) => "play.follow-suit",
        (false, true) => "play.after-ruff",
        (false, false) => "play.must-beat",
        (true, _) if trumps.is_empty() => "play.void",
        (true, false) => "play.must-trump",
        (true, true) if rules.higher(trumps, best).is_empty() => "play.cannot-overtrump",
        (true, true) => "play.must-overtrump",
    }
}

fn wrong_winner(rules: &Reference, ask: &WinnerRequest, index: Option<u64>) -> &'static str {
    let (led, best) = (
        ask.trick[0].suit(),
        ask.trick[rules.winner(ask.trump, &ask.trick)],
    );
    match index
        .and_then(|index| ask.trick.get(usize::try_from(index).ok()?))
        .map(|card| card.suit())
    {
        Some(suit) if suit != led && suit != ask.trump => "trick.discard",
        _ if best.suit() != led => "trick.trump",
        _ => "trick.highest-card",
    }
}

fn illegal_move(rules: &Reference, view: &SeatView, chosen: Option<Move>) -> &'static str {
    match (view.phase, chosen) {
        (Phase::Bid, Some(Move::Bid(bid))) => wrong_bid(view.contract(), bid),
        (Phase::Bid, _) => "bid.round",
        (Phase::Cante, Some(Move::Cante(suit))) => {
            illegal_cante(rules, &view.singing(), view.seat, suit)
        }
        (Phase::Cante, _) => "cante.optional",
        (Phase::Play, Some(Move::Card(card))) => broken_duty(
            rules,
            view.trump,
            &view.trick,
            view.cards(),
            Cards::only(card),
        ),
        (Phase::Play, Some(Move::Cante(_))) => "cante.when",
        (Phase::Play, _) => "play.from-hand",
    }
}

fn wrong_bid(contract: Contract, bid: Bid) -> &'static str {
    match bid {
        Bid::Pass => "bid.round",
        _ if bid <= contract.bid => "bid.overcall",
        _ => "bid.cap",
    }
}

fn wrong_bids(rules: &Reference, ask: &BidsRequest, actual: Option<(Seat, Moves)>) -> &'static str {
    wrong_bid_set(
        rules,
        ask.dealer,
        &ask.bids,
        stakes(ask.score, ask.target),
        actual,
    )
}

pub fn wrong_bid_set(
    rules: &Reference,
    dealer: Seat,
    bids: &[Bid],
    stakes: Stakes,
    actual: Option<(Seat, Moves)>,
) -> &'static str {
    match (rules.bidder(dealer, bids, stakes), actual) {
        (Some((seat, legal)), Some((claimed, offered))) if seat == claimed => {
            let differs =
                |&bid: &Bid| legal.contains(Move::Bid(bid)) != offered.contains(Move::Bid(bid));
            let bid = Bid::ALL.into_iter().find(differs).unwrap_or_default();
            wrong_bid(Contract::after(dealer, bids), bid)
        }
        _ => "bid.round",
    }
}

pub fn illegal_cante(rules: &Reference, table: &Singing, seat: Seat, suit: Suit) -> &'static str {
    if !rules.contract_allows_cantes(table.contract) {
        "cante.contracts"
    } else if seat.team() != table.winner.team() {
        "cante.when"
    } else if table.contract.sitting_out() == Some(seat) {
        "contract.partner-sits-out"
    } else if !table.holds_pair(seat, suit) {
        "cante.pair"
    } else if table.sung[suit.index()] {
        "cante.once"
    } else if !rules.trick_allows_another_cante(table) {
        "cante.per-trick"
    } else if table.declined[seat] {
        "cante.optional"
    } else if rules
        .singer(table)
        .is_some_and(|(_, moves)| moves.contains(Move::Cante(table.trump)))
    {
        "cante.forty-first"
    } else {
        "cante.either-partner"
    }
}

pub fn wrong_cantes(
    rules: &Reference,
    table: &Singing,
    actual: Option<(Seat, Moves)>,
) -> &'static str {
    let expected = rules.singer(table);
    let allowed = |seat, suit| {
        expected.is_some_and(|(asked, moves)| asked == seat && moves.contains(Move::Cante(suit)))
    };
    if let Some((seat, offered)) = actual {
        if let Some(suit) = offered.cantes().find(|&suit| !allowed(seat, suit)) {
            return illegal_cante(rules, table, seat, suit);
        }
        if !offered.contains(Move::PASS) {
            return "cante.optional";
        }
    }
    match expected {
        None => "cante.when",
        Some(_) if table.sung_this_trick > 0 => "cante.per-trick",
        Some((seat, _)) if seat != table.winner => "cante.either-partner",
        Some(_) if table.contract.declarer.is_some() => "cante.contracts",
        Some(_) => "cante.pair",
    }
}

fn wrong_player(ask: &NextRequest, actual: &Value) -> &'static str {
    let contract = Contract::after(ask.dealer, &ask.bids);
    if parse_request::<Seat>(&actual["sitting_out"]).ok() != contract.sitting_out() {
        "contract.partner-sits-out"
    } else if ask.trick.is_empty() {
        "play.first-lead"
    } else if ask.trick.len() == contract.players() {
        "play.next-lead"
    } else {
        "play.order"
    }
}

fn wrong_score(rules: &Reference, ask: &ScoreRequest, actual: &Value) -> &'static str {
    let expected = rules.score(&ask.count());
    let pair = |field: &str| parse_request::<[u32; 2]>(&actual[field]).unwrap_or_default();
    let scorers = |points: [u32; 2]| points.map(|points| points > 0);
    let failed = ask
        .declarer
        .is_some_and(|seat| expected.match_points[seat.team()] == 0);
    if pair("card_points") != expected.card_points {
        "score.last-trick"
    } else if pair("cante_points") != expected.cante_points {
        "cante.values"
    } else if failed
        && ask
            .declarer
            .is_some_and(|seat| pair("match_points")[seat.team()] == 0)
    {
        "contract.failed"
    } else if scorers(pair("match_points")) == scorers(expected.match_points) {
        "score.match-points"
    } else if ask.contract <= Bid::Solo
        && expected.total(Team::ALL[0]) == expected.total(Team::ALL[1])
    {
        "score.tie"
    } else {
        winning_rule(ask.contract)
    }
}

/// The decision that says who scores under a contract.
pub fn winning_rule(contract: Bid) -> &'static str {
    [
        "score.plain-hand",
        "contract.solo",
        "contract.cuatrola",
        "contract.quintola",
    ][contract.index()]
}

fn wrong_inference(rules: &Reference, ask: &InferRequest) -> &'static str {
    let ruffed = !ask.trick.is_empty()
        && rules.best_follower(&ask.trick) != ask.trick[rules.winner(ask.trump, &ask.trick)];
    if ruffed && ask.card.suit() != ask.trick[0].suit() {
        "play.cannot-overtrump"
    } else {
        "play.inference"
    }
}
