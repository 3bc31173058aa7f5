//! A hand in words and pictures. The messages are in `locales/`.

use serde_json::Value;

use super::RefereedHand;
use crate::adapter::to_reply;
use crate::builtin::cuatrola::protocol::Ask;
use crate::builtin::cuatrola::reference::Reference;
use crate::builtin::cuatrola::{
    Bid, Card, Cards, Move, Phase, Reason, Seat, Stakes, Suit, Team, Turn,
};
use crate::builtin::{parts, spanish};
use crate::play::{Face, Narration, Phrase, Picture, Reasoning, Row};

fn say(id: &str) -> Phrase {
    Phrase::new(format!("cuatrola-{id}"))
}

fn suit_name(suit: Suit) -> Phrase {
    say("suit").with("suit", suit.name())
}

fn card_name(card: Card) -> Phrase {
    say("card")
        .with("number", card.number())
        .with("suit", suit_name(card.suit()))
}

fn row(label: Phrase, cards: &[Card], legal: Cards, marked: Option<Card>) -> Row {
    let face = |&card: &Card| Face {
        dimmed: !legal.contains(card),
        marked: marked == Some(card),
        ..spanish::face(card.number(), card.suit())
    };
    Row {
        label,
        cards: cards.iter().map(face).collect(),
    }
}

fn trick_row(rules: &Reference, label: Phrase, trump: Suit, trick: &[Card]) -> Row {
    row(
        label,
        trick,
        Cards::DECK,
        trick.get(rules.winner(trump, trick)).copied(),
    )
}

fn table_row(rules: &Reference, trump: Suit, trick: &[Card]) -> Row {
    trick_row(
        rules,
        say("row-table").with("trump", suit_name(trump)),
        trump,
        trick,
    )
}

fn seat_label(seat: Seat) -> Phrase {
    Phrase::new("seat").with("seat", seat.index())
}

/// The position in a request, with the cards that the reference forbids dimmed.
pub fn draw(rules: &Reference, ask: &Ask) -> Option<Picture> {
    let position = |trump, trick: &[Card], hand: &[Card], players| {
        let legal = rules.legal(trump, trick, hand.into(), players).0;
        vec![
            table_row(rules, trump, trick),
            row(say("row-hand"), hand, legal, None),
        ]
    };
    let rows = match ask {
        Ask::Legal(at) => position(at.trump, &at.trick, &at.hand, at.players),
        Ask::Allows(ask) => position(
            ask.position.trump,
            &ask.position.trick,
            &ask.position.hand,
            ask.position.players,
        ),
        Ask::Move(ask) => position(
            ask.view.trump,
            &ask.view.trick,
            &ask.view.hand,
            ask.view.contract().players(),
        ),
        Ask::Winner(ask) => vec![table_row(rules, ask.trump, &ask.trick)],
        Ask::Infer(ask) => vec![table_row(
            rules,
            ask.trump,
            &[&ask.trick[..], &[ask.card]].concat(),
        )],
        Ask::Cantes(ask) => Seat::ALL
            .map(|seat| row(seat_label(seat), &ask.hands[seat], Cards::DECK, None))
            .into(),
        _ => return None,
    };
    Some(Picture { rows, board: None })
}

impl Narration for RefereedHand<'_> {
    fn reasoning(&self) -> Option<Reasoning> {
        let turn = self.reference.round.turn?;
        Some(Reasoning {
            moves: turn.legal.iter().map(|legal| to_reply(&legal)).collect(),
            code: turn.reason.map(Reason::code),
            why: self.why(),
        })
    }

    fn picture(&self, viewer: Option<usize>) -> Picture {
        self.table_as_seen(viewer.map(Seat::new))
    }

    fn commentary(&self) -> Vec<Phrase> {
        self.remarks()
    }

    fn section(&self) -> Option<Phrase> {
        let round = &self.reference.round;
        match round.turn?.phase {
            Phase::Bid if round.bids.is_empty() => Some(say("section-bidding")),
            Phase::Play if round.trick.is_empty() => {
                Some(say("section-trick").with("number", round.tricks.len() + 1))
            }
            _ => None,
        }
    }

    /// To let a cante go shows nothing: the others never learn that the seat was asked.
    fn is_secret(&self, made: &Value) -> bool {
        let turn = self.reference.round.turn;
        turn.is_some_and(|turn| turn.phase == Phase::Cante)
            && parts::parsed(made) == Some(Move::PASS)
    }
}

impl RefereedHand<'_> {
    fn why(&self) -> Phrase {
        match self.reference.round.turn {
            Some(Turn {
                reason: Some(reason),
                seat,
                ..
            }) => self.why_these_cards(seat, reason),
            Some(turn) if turn.phase == Phase::Bid => self.why_these_bids(turn),
            Some(turn) if turn.legal.contains(Move::Cante(self.reference.round.trump)) => {
                say("why-forty")
            }
            _ => say("why-cante"),
        }
    }

    fn why_these_bids(&self, turn: Turn) -> Phrase {
        let highest = self.reference.round.contract.bid;
        if highest != Bid::Quintola && !turn.legal.contains(Move::Bid(Bid::Quintola)) {
            say("why-cap").with("target", self.reference.round.stakes.target)
        } else if highest == Bid::Pass {
            say("why-bid")
        } else {
            say("why-overcall").with("bid", highest.name())
        }
    }

    fn why_these_cards(&self, seat: Seat, reason: Reason) -> Phrase {
        let (rules, round) = (&self.context.table.reference, &self.reference.round);
        let Some(lead) = round.trick.first() else {
            return say("why-lead");
        };
        let best = round.trick[rules.winner(round.trump, &round.trick)];
        let trumps = round.hands[seat] & Cards::of_suit(round.trump);
        let with_suit = |id| say(id).with("suit", suit_name(lead.suit()));
        match reason {
            Reason::MustBeat => {
                say("why-beat").with("card", card_name(rules.best_follower(&round.trick)))
            }
            Reason::MustFollow => with_suit("why-follow"),
            Reason::MustTrump => with_suit("why-trump"),
            Reason::MustOvertrump => say("why-overtrump").with("card", card_name(best)),
            Reason::Free if trumps.is_empty() => with_suit("why-void"),
            Reason::Free if best.suit() == round.trump && rules.higher(trumps, best).is_empty() => {
                say("why-cannot-overtrump").with("card", card_name(best))
            }
            Reason::Free => say("why-partner"),
        }
    }

    fn table_as_seen(&self, viewer: Option<Seat>) -> Picture {
        let (rules, round) = (&self.context.table.reference, &self.reference.round);
        let hand = |seat: Seat| {
            let legal = match round.turn {
                Some(turn) if turn.seat == seat && turn.phase == Phase::Play => turn.legal.cards(),
                _ => Cards::DECK,
            };
            row(seat_label(seat), &self.held(seat), legal, None)
        };
        let mut rows = vec![table_row(rules, round.trump, &round.trick)];
        match viewer {
            None => rows.extend(Seat::ALL.map(hand)),
            Some(viewer) => {
                rows.push(hand(viewer));
                rows.extend((1u32..).zip(&round.tricks).map(|(number, trick)| {
                    let label = say("row-trick")
                        .with("number", number)
                        .with("seat", trick.winner.index());
                    trick_row(rules, label, round.trump, &trick.cards)
                }));
                let others = Seat::ALL.into_iter().filter(|&seat| seat != viewer);
                let unseen = others.fold(Cards::NONE, |unseen, seat| unseen | round.hands[seat]);
                rows.push(row(say("row-unseen"), &unseen.to_vec(), Cards::DECK, None));
            }
        }
        Picture { rows, board: None }
    }

    fn remarks(&self) -> Vec<Phrase> {
        let (rules, round) = (&self.context.table.reference, &self.reference.round);
        let Some((Turn { seat, phase, .. }, chosen)) = self.reference.last else {
            return self.opening_remarks();
        };
        let bidding_ended =
            phase == Phase::Bid && round.turn.is_some_and(|next| next.phase != Phase::Bid);
        let remark = match (chosen, round.tricks.last()) {
            (Move::Cante(suit), _) => Some(
                say("sings")
                    .with("seat", seat.index())
                    .with("points", rules.cante_value(suit, round.trump))
                    .with("suit", suit_name(suit)),
            ),
            (Move::Card(_), Some(trick)) if round.trick.is_empty() => Some(
                say("takes")
                    .with("seat", trick.winner.index())
                    .with("points", rules.points(trick.cards[..].into())),
            ),
            _ if bidding_ended => Some(match round.contract.declarer {
                Some(seat) => say("contract")
                    .with("seat", seat.index())
                    .with("bid", round.contract.bid.name())
                    .with("partner", seat.partner().index()),
                None => say("no-contract"),
            }),
            _ => None,
        };
        let closing = round.turn.is_none().then(|| self.closing_remarks());
        remark
            .into_iter()
            .chain(closing.into_iter().flatten())
            .collect()
    }

    fn opening_remarks(&self) -> Vec<Phrase> {
        let Stakes { score, target } = self.reference.round.stakes;
        let deals = match self.context.deal.trump_card {
            Some(card) => say("deals-and-shows").with("card", card_name(card)),
            None => say("deals"),
        };
        let mut remarks = vec![
            say("stakes")
                .with("target", target)
                .with("first", score[0])
                .with("second", score[1]),
            deals
                .with("seat", self.context.deal.dealer.index())
                .with("trump", suit_name(self.context.deal.trump)),
        ];
        remarks.extend(self.reference.round.thrown_in.then(|| say("thrown-in")));
        remarks
    }

    fn closing_remarks(&self) -> Vec<Phrase> {
        let (rules, round) = (&self.context.table.reference, &self.reference.round);
        let outcome = round.outcome(rules);
        let bonus = rules.points_in_play(Cards::NONE);
        let mut remarks = vec![
            say("last-trick")
                .with("team", round.leader.team().index())
                .with("points", bonus),
        ];
        remarks.extend(Team::ALL.map(|team| {
            say("count")
                .with("team", team.index())
                .with("tricks", outcome.tricks[team])
                .with("cards", outcome.card_points[team])
                .with("cantes", outcome.cante_points[team])
        }));
        remarks.extend(round.contract.declarer.map(|seat| {
            let made = outcome.match_points[seat.team()] > 0;
            say(if made { "made" } else { "failed" })
                .with("seat", seat.index())
                .with("bid", round.contract.bid.name())
        }));
        let Some(scorer) = Team::ALL
            .into_iter()
            .find(|&team| outcome.match_points[team] > 0)
        else {
            remarks.push(say("nobody-scores"));
            return remarks;
        };
        remarks.push(
            say("scores")
                .with("team", scorer.index())
                .with("points", outcome.match_points[scorer]),
        );
        let mut stakes = round.stakes;
        stakes.score[scorer] += outcome.match_points[scorer];
        remarks.extend(
            rules
                .match_winner(stakes)
                .map(|team| say("wins-match").with("team", team.index())),
        );
        remarks
    }
}
