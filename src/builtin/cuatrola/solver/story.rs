//! What one seat met in a finished hand.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::builtin::cuatrola::play::RefereedHand;
use crate::builtin::cuatrola::{
    Bid, Cante, Card, Cards, CuatrolaTable, Hand, Reason, Rules, Seat, Suit, Trick,
};
use crate::play::{Counts, Playout, Seating};

/// Something that a first hand can teach. `tutorial.moments` says what each one is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "CuatrolaMoment")]
pub enum Moment {
    Lead,
    MustFollow,
    MustBeat,
    MustTrump,
    MustOvertrump,
    ThreeOverRey,
    PartnersTrick,
    Cante,
    LastTrick,
}

impl Moment {
    pub const ALL: [Self; 9] = [
        Self::Lead,
        Self::MustFollow,
        Self::MustBeat,
        Self::MustTrump,
        Self::MustOvertrump,
        Self::ThreeOverRey,
        Self::PartnersTrick,
        Self::Cante,
        Self::LastTrick,
    ];
}

#[derive(Clone, Copy, Debug)]
pub struct Story {
    pub contract: Bid,
    pub sang_trumps: bool,
    pub sang_plain_suit: bool,
    reasons: [bool; Reason::ALL.len()],
    moments: [bool; Moment::ALL.len()],
}

impl Story {
    pub fn of(rules: &Rules, finished: &Hand, seat: Seat) -> Self {
        let public = finished.public();
        let own_plays = public.plays().iter().filter(|play| play.0 == seat);
        let dealt = finished.cards_of(seat) | own_plays.map(|play| play.1).collect();
        let mut story = Self {
            contract: public.bidding.contract,
            sang_trumps: public.sung[seat].contains_all(Cante::pair(public.trump)),
            sang_plain_suit: !(public.sung[seat] - Cards::of_suit(public.trump)).is_empty(),
            reasons: Default::default(),
            moments: Default::default(),
        };
        let mut held = dealt;
        for (plays, winner) in public.finished_tricks() {
            let mut trick = Trick::new(public.trump, plays.len());
            for &(player, card) in plays {
                if player == seat {
                    story.reasons[trick.legal(held).1 as usize] = true;
                    held -= Cards::only(card);
                }
                trick.add(rules, card);
            }
            story.note(Moment::Lead, plays[0].0 == seat);
            story.note(Moment::PartnersTrick, winner == seat.partner());
            story.note(Moment::ThreeOverRey, three_took_a_rey(&trick));
        }
        story.note(Moment::MustFollow, story.saw(Reason::MustFollow));
        story.note(Moment::MustBeat, story.saw(Reason::MustBeat));
        story.note(Moment::MustTrump, story.saw(Reason::MustTrump));
        story.note(Moment::MustOvertrump, story.saw(Reason::MustOvertrump));
        story.note(Moment::Cante, story.sang_trumps || story.sang_plain_suit);
        let last_winner = public.winners().last().map(|winner| winner.team());
        story.note(Moment::LastTrick, last_winner == Some(seat.team()));
        story
    }

    fn note(&mut self, moment: Moment, happened: bool) {
        self.moments[moment as usize] |= happened;
    }

    pub fn saw(&self, reason: Reason) -> bool {
        self.reasons[reason as usize]
    }

    pub fn had(&self, moment: Moment) -> bool {
        self.moments[moment as usize]
    }
}

impl CuatrolaTable {
    /// The story of a seed's fuzz case. `None` if it breaks a rule.
    pub fn story(&self, seed: u64, seating: Seating<'_>, seat: Seat) -> Option<Story> {
        let mut playout = RefereedHand::dealt(self, seed, seating);
        playout.play_out(&mut Counts::default()).ok()?;
        Some(Story::of(&self.rules, &playout.subject.hand, seat))
    }
}

fn three_took_a_rey(trick: &Trick) -> bool {
    let holds_rey =
        |suit: Suit| Card::new(12, suit).is_some_and(|rey| trick.cards().contains(&rey));
    trick
        .best()
        .is_some_and(|best| best.number() == 3 && holds_rey(best.suit()))
}
