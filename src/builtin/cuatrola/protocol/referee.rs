//! The reference's replies.

use serde_json::{Value, json};

use super::*;
use crate::adapter::to_reply;
use crate::builtin::cuatrola::reference::{Contract, Reference, first_leader, next_player};
use crate::builtin::cuatrola::{Card, Move, Moves, Phase, Seat, Suit};

/// `None` for the shuffle, which is no rule of the game: literal deals in the document test it.
pub fn referee(rules: &Reference, ask: &Ask) -> Option<Value> {
    let legal = |at: &Position| rules.legal(at.trump, &at.trick, at.cards(), at.players);
    Some(match ask {
        Ask::Legal(position) => to_reply(&LegalReply::from(legal(position))),
        Ask::Allows(ask) => to_reply(&AllowsReply {
            allowed: legal(&ask.position).0.contains(ask.card),
        }),
        Ask::Winner(ask) => to_reply(&WinnerReply {
            index: rules.winner(ask.trump, &ask.trick),
        }),
        Ask::Move(ask) => json!({ "legal": moves(rules, &ask.view).iter().collect::<Vec<_>>() }),
        Ask::Bids(ask) => to_reply(&TurnReply::from(rules.bidder(
            ask.dealer,
            &ask.bids,
            stakes(ask.score, ask.target),
        ))),
        // No hand gets here, so an engine may say what it likes.
        Ask::Cantes(ask) if ask.sung.is_empty() && ask.sung_this_trick > 0 => return None,
        Ask::Cantes(ask) => to_reply(&TurnReply::from(rules.singer(&ask.singing()))),
        Ask::Next(ask) => to_reply(&next(rules, ask)),
        Ask::Points(ask) => to_reply(&PointsReply {
            points: rules.points(ask.cards.as_slice().into()),
        }),
        Ask::Score(ask) => to_reply(&ScoreReply::from(rules.score(&ask.count()))),
        Ask::Match(ask) => to_reply(&MatchReply {
            winner: rules.match_winner(stakes(ask.score, ask.target)),
        }),
        Ask::Constants(_) => {
            let suit = |suit| {
                [1, 3, 10, 11, 12]
                    .into_iter()
                    .filter_map(move |number| Card::new(number, suit))
            };
            let cards = Suit::ALL.into_iter().flat_map(suit).collect();
            to_reply(&ConstantsReply {
                cards,
                targets: rules.targets.clone(),
            })
        }
        Ask::Deal(ask) => to_reply(&deal(ask)),
        Ask::Shuffle(_) => return None,
        Ask::ThrowIn(ask) => to_reply(&ThrowInReply {
            thrown_in: rules.throws_in(ask.hand.as_slice().into()),
        }),
        Ask::Infer(ask) => to_reply(&InferReply::new(
            ask,
            rules.ruled_out(ask.trump, &ask.trick, ask.card, ask.players),
        )),
    })
}

fn moves(rules: &Reference, view: &SeatView) -> Moves {
    let turn = match view.phase {
        Phase::Bid => rules.bidder(view.dealer(), &view.bids, stakes(view.score, view.target)),
        Phase::Cante => rules.singer(&view.singing()),
        Phase::Play => {
            let players = view.contract().players();
            return rules
                .legal(view.trump, &view.trick, view.cards(), players)
                .0
                .into();
        }
    };
    turn.map_or(Moves::NONE.with(Move::PASS), |(_, moves)| moves)
}

fn next(rules: &Reference, ask: &NextRequest) -> NextReply {
    let contract = Contract::after(ask.dealer, &ask.bids);
    let leader = ask.leader.unwrap_or(first_leader(contract, ask.dealer));
    let place = if ask.trick.len() == contract.players() {
        rules.winner(ask.trump, &ask.trick)
    } else {
        ask.trick.len()
    };
    NextReply {
        seat: (0..place).fold(leader, |seat, _| next_player(contract, seat)),
        sitting_out: contract.sitting_out(),
    }
}

fn deal(ask: &DealRequest) -> DealReply {
    let mut hands = Seat::ALL.map(|_| Vec::new());
    let mut seat = ask.dealer;
    for card in ask.deck {
        seat = seat.next();
        hands[seat].push(card);
    }
    let [.., shown] = ask.deck;
    DealReply {
        dealer: ask.dealer,
        hands,
        trump: shown.suit(),
        trump_card: Some(shown),
    }
}
