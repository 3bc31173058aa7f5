//! One step towards the smallest request that still shows a fault.

use super::protocol::{
    AllowsRequest, Ask, BidsRequest, CantesRequest, InferRequest, MoveRequest, PointsRequest,
    Position, ScoreRequest, SeatView, WinnerRequest,
};
use super::{Bid, Phase};

/// Each candidate has less in it than `ask`. Some may not be sound requests.
pub fn simpler(ask: &Ask) -> Vec<Ask> {
    match ask {
        Ask::Legal(at) => positions(at).map(Ask::Legal).collect(),
        Ask::Allows(ask) => positions(&ask.position)
            .filter(|position| position.hand.contains(&ask.card))
            .map(|position| {
                Ask::Allows(AllowsRequest {
                    position,
                    card: ask.card,
                })
            })
            .collect(),
        Ask::Winner(ask) => without_one(&ask.trick)
            .map(|trick| {
                Ask::Winner(WinnerRequest {
                    trick,
                    trump: ask.trump,
                })
            })
            .collect(),
        Ask::Infer(ask) => without_one(&ask.trick)
            .map(|trick| {
                Ask::Infer(InferRequest {
                    trick,
                    ..ask.clone()
                })
            })
            .collect(),
        Ask::Points(ask) => without_one(&ask.cards)
            .map(|cards| Ask::Points(PointsRequest { cards }))
            .collect(),
        Ask::Score(ask) => without_one(&ask.cantes)
            .map(|cantes| {
                Ask::Score(ScoreRequest {
                    cantes,
                    ..ask.clone()
                })
            })
            .collect(),
        Ask::Bids(ask) => biddings(ask).map(Ask::Bids).collect(),
        Ask::Cantes(ask) => singings(ask).map(Ask::Cantes).collect(),
        Ask::Move(ask) => views(&ask.view)
            .map(|view| {
                Ask::Move(MoveRequest {
                    view,
                    ..ask.clone()
                })
            })
            .collect(),
        _ => Vec::new(),
    }
}

fn without_one<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..items.len())
        .rev()
        .map(|left_out| [&items[..left_out], &items[left_out + 1..]].concat())
}

fn positions(at: &Position) -> impl Iterator<Item = Position> {
    let tricks = without_one(&at.trick).map(|trick| Position {
        trick,
        ..at.clone()
    });
    let hands = without_one(&at.hand).map(|hand| Position { hand, ..at.clone() });
    let all_four = (at.players == 3).then(|| Position {
        players: 4,
        ..at.clone()
    });
    tricks.chain(hands).chain(all_four)
}

fn biddings(ask: &BidsRequest) -> impl Iterator<Item = BidsRequest> {
    // The dealer moves up, so that the same seat stays on turn.
    let shorter = without_one(&ask.bids).map(|bids| BidsRequest {
        bids,
        dealer: ask.dealer.next(),
        ..ask.clone()
    });
    let [first, second] = ask.score;
    let lower = [
        [0, second],
        [first, 0],
        [first.saturating_sub(1), second],
        [first, second.saturating_sub(1)],
    ];
    let lower = lower.into_iter().filter(|&score| score != ask.score);
    shorter.chain(lower.map(|score| BidsRequest {
        score,
        ..ask.clone()
    }))
}

fn singings(ask: &CantesRequest) -> impl Iterator<Item = CantesRequest> {
    let no_contract = ask.declarer.map(|_| CantesRequest {
        contract: Bid::Pass,
        declarer: None,
        ..ask.clone()
    });
    let fewer_cards = (0..4).flat_map(move |seat| {
        without_one(&ask.hands[seat]).map(move |hand| {
            let mut smaller = ask.clone();
            smaller.hands[seat] = hand;
            smaller
        })
    });
    no_contract.into_iter().chain(fewer_cards)
}

fn views(view: &SeatView) -> impl Iterator<Item = SeatView> {
    let has_history = view.phase == Phase::Play && !view.tricks.is_empty();
    let fresh = has_history.then(|| SeatView {
        tricks: Vec::new(),
        cantes: Vec::new(),
        ..view.clone()
    });
    let tricks = without_one(&view.trick).map(|trick| SeatView {
        trick,
        ..view.clone()
    });
    let hands = without_one(&view.hand).map(|hand| SeatView {
        hand,
        ..view.clone()
    });
    fresh
        .into_iter()
        .chain(tricks)
        .chain(hands.filter(|view| view.phase != Phase::Bid))
}
