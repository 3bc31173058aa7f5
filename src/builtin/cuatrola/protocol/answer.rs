//! The engine's and the bots' replies.

use serde_json::Value;

use super::*;
use crate::adapter::to_reply;
use crate::builtin::cuatrola::engine::{CanteRound, Takings};
use crate::builtin::cuatrola::{
    Bid, Bidding, Bot, Bots, Cante, Cards, Deal, Public, Rules, Seat, Stakes, Trick, View,
};

pub fn answer(rules: &Rules, bots: &Bots, ask: &Ask) -> Result<Value, String> {
    let legal = |at: &Position| Trick::of(rules, at.trump, at.players, &at.trick).legal(at.cards());
    Ok(match ask {
        Ask::Legal(position) => to_reply(&LegalReply::from(legal(position))),
        Ask::Allows(ask) => to_reply(&AllowsReply {
            allowed: legal(&ask.position).0.contains(ask.card),
        }),
        Ask::Winner(ask) => to_reply(&WinnerReply {
            index: Trick::of(rules, ask.trump, 4, &ask.trick).winning_index(),
        }),
        Ask::Move(ask) => to_reply(&bot_move(rules, bots, ask)?),
        Ask::Bids(ask) => {
            let bidding = Bidding::of(ask.dealer, &ask.bids);
            let legal = |seat| (seat, bidding.legal(rules, stakes(ask.score, ask.target)));
            to_reply(&TurnReply::from(bidding.turn(rules).map(legal)))
        }
        Ask::Cantes(ask) => to_reply(&cantes(rules, ask)),
        Ask::Next(ask) => to_reply(&next(rules, ask)),
        Ask::Points(ask) => to_reply(&PointsReply {
            points: rules.points_of(ask.cards.as_slice().into()),
        }),
        Ask::Score(ask) => to_reply(&score(rules, ask)),
        Ask::Match(ask) => to_reply(&MatchReply {
            winner: rules.match_winner(stakes(ask.score, ask.target)),
        }),
        Ask::Constants(_) => to_reply(&ConstantsReply {
            cards: Cards::DECK.to_vec(),
            targets: rules.targets.clone(),
        }),
        Ask::Deal(ask) => to_reply(&DealReply::from(Deal::from_deck(&ask.deck, ask.dealer))),
        Ask::Shuffle(ask) => to_reply(&DealReply::from(Deal::from_seed(
            ask.seed.0,
            ask.hand.into(),
        ))),
        Ask::ThrowIn(ask) => to_reply(&ThrowInReply {
            thrown_in: rules.throws_in(ask.hand.as_slice().into()),
        }),
        Ask::Infer(ask) => {
            let trick = Trick::of(rules, ask.trump, ask.players, &ask.trick);
            to_reply(&InferReply::new(ask, trick.ruled_out_by(rules, ask.card)))
        }
    })
}

pub fn bot_move(rules: &Rules, bots: &Bots, ask: &MoveRequest) -> Result<MoveReply, String> {
    let bot = ask.bot.as_deref().map_or(Ok(Bot::Strong), str::parse)?;
    let view = View {
        rules,
        public: &ask.view.public(rules),
        seat: ask.view.seat,
        phase: ask.view.phase,
        hand: ask.view.cards(),
    };
    Ok(MoveReply {
        chosen: bots.choose(bot, &view, ask.seed.0),
    })
}

fn finished_bidding(contract: Bid, declarer: Option<Seat>) -> Bidding {
    let mut bidding = Bidding::new(Seat::new(0));
    (bidding.contract, bidding.declarer) = (contract, declarer);
    bidding
}

fn cantes(rules: &Rules, ask: &CantesRequest) -> TurnReply {
    let table = ask.singing();
    let round = CanteRound {
        winner: ask.winner,
        sung_now: ask.sung_this_trick,
        declined: table.declined,
    };
    let sung = ask
        .sung
        .iter()
        .fold(Cards::NONE, |sung, &suit| sung | Cante::pair(suit));
    let bidding = finished_bidding(ask.contract, ask.declarer);
    let singer = round.singer(rules, &bidding, ask.trump, &table.hands, sung);
    singer
        .map(|seat| (seat, rules.cante_moves(table.hands[seat], ask.trump, sung)))
        .into()
}

fn next(rules: &Rules, ask: &NextRequest) -> NextReply {
    let mut public = Public::new(ask.dealer, ask.trump, None, Stakes::opening(1));
    public.bidding = Bidding::of(ask.dealer, &ask.bids);
    let leader = ask.leader.unwrap_or(public.bidding.first_leader(rules));
    public.lead_from(rules, leader);
    for &card in &ask.trick {
        public.play_card(rules, card);
    }
    NextReply {
        seat: public.player,
        sitting_out: public.bidding.sitting_out(rules),
    }
}

fn score(rules: &Rules, ask: &ScoreRequest) -> ScoreReply {
    let count = ask.count();
    let mut taken = Takings {
        tricks: count.tricks,
        points: count.points,
        cante_points: [0; 2],
    };
    for cante in &ask.cantes {
        taken.cante_points[cante.seat.team()] += rules.cante_points(cante.suit, ask.trump);
    }
    rules
        .score(taken, ask.last_trick, ask.contract, ask.declarer)
        .into()
}
