//! One hand under the referee: its two sides, its players, and what is told of it.

mod blame;
mod coverage;
mod narration;
mod questions;
mod record;
mod sides;

pub use coverage::COVERAGE;
pub use narration::draw;

use self::sides::{EngineSide, ReferenceSide};
use super::bots::USUAL_MIX;
use super::reference::Round;
use super::{Bot, CuatrolaTable, Deal, Hand, Move, Stakes};
use crate::base::Dice;
use crate::play::{LineUp, Players, Referee, Seating, Stop};

pub type RefereedHand<'a> = Referee<Start<'a>, EngineSide<'a>, ReferenceSide<'a>>;

#[derive(Clone)]
pub struct Start<'a> {
    table: &'a CuatrolaTable,
    deal: Deal,
    origin: record::Origin,
}

impl<'a> RefereedHand<'a> {
    /// The line-up, the target and the match score all derive from the seed.
    #[inline]
    pub fn dealt(table: &'a CuatrolaTable, seed: u64, seating: Seating<'_>) -> Self {
        let mut dice = Dice::for_play(seed, 0);
        let bots = seating.bots(4, USUAL_MIX, &mut dice);
        let targets = &table.reference.targets;
        let target = targets[dice.below(targets.len())];
        let score = [(); 2].map(|()| dice.below(target as usize) as u32);
        let start = Start {
            table,
            deal: Deal::from_seed(seed, 0),
            origin: record::Origin::default(),
        };
        Self::at(start, Stakes { score, target }, LineUp::new(bots, dice))
    }

    #[inline]
    fn at(start: Start<'a>, stakes: Stakes, line_up: LineUp) -> Self {
        let CuatrolaTable {
            rules, reference, ..
        } = start.table;
        let subject = EngineSide {
            rules,
            hand: Hand::new(rules, &start.deal, stakes),
        };
        let reference = ReferenceSide::new(reference, Round::new(reference, &start.deal, stakes));
        Self::new(start, subject, reference, line_up)
    }

    #[inline]
    fn bot_seed(&self) -> u64 {
        Dice::new(self.line_up.seed(0) ^ self.history.len() as u64).roll()
    }
}

impl Players<Move> for RefereedHand<'_> {
    fn bot_name(&self, bot: usize) -> &str {
        Bot::ALL[bot].name()
    }

    #[inline(always)]
    fn bot_move(&self, bot: Option<usize>) -> Result<Option<Move>, Stop> {
        let (EngineSide { rules, hand }, bots) = (&self.subject, &self.context.table.bots);
        Ok(bot.zip(hand.turn()).map(|(bot, turn)| {
            let view = hand.view(rules, turn.seat);
            bots.choose_among(Bot::ALL[bot], &view, turn.legal, self.bot_seed())
        }))
    }
}
