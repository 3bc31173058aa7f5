//! What one job plays its games with: a dealer, and the outside programs.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeSet, VecDeque};

use super::outside::Outside;
use super::{Case, Elsewhere, Transcript, Walk};
use crate::adapter::{Adapter, Program, op_of};
use crate::base::error::Error;
use crate::play::{
    Counts, Dealer, Game, GeneralCheck, Origin, Party, Purpose, Sampling, Seating, Stop, Table,
};

/// Enough hands to meet every operation that a game asks about.
const SURVEYED_HANDS: u64 = 4;

pub struct GameRunner<'a> {
    table: &'a dyn Table,
    pub dealer: Box<dyn Dealer + 'a>,
    /// Plays the inspected games again. For an adapter, it is another process.
    second: OnceCell<Box<dyn Dealer + 'a>>,
    pub outside: Outside,
    sampling: Sampling,
    /// A server may deal a seed otherwise each time.
    repeats: bool,
    /// The seed of the game that is being played, to be blamed if a program breaks down.
    pub seed: Cell<u64>,
    /// Of the games that have been played again.
    pub inspected_moves: Cell<u64>,
}

impl<'a> GameRunner<'a> {
    pub fn open(
        bot: Option<&Program>,
        game: &dyn Game,
        table: &'a dyn Table,
    ) -> Result<Self, Stop> {
        let dealer = table.dealer()?;
        let bot = bot.map(Program::start).transpose();
        let bot = bot.map_err(|error| Stop::of_start(Party::Bot, error))?;
        let op = game.move_op();
        if bot.as_ref().is_some_and(|bot| !bot.offers(&op)) {
            return Err(Error::new(format!(
                "nothing could be checked: the bot offers none of {op}"
            ))
            .into());
        }
        Ok(Self {
            table,
            dealer,
            second: OnceCell::new(),
            outside: Outside {
                bot: bot.map(RefCell::new),
                offered: Vec::new(),
            },
            sampling: game.sampling(),
            repeats: game.served().is_none(),
            seed: Cell::new(0),
            inspected_moves: Cell::new(0),
        })
    }

    /// A game in its first position, for a caller that makes the moves itself.
    pub fn deal<'w>(&'w self, case: Case<'w>) -> Result<Walk<'w>, Stop> {
        self.seed.set(case.origin.seed);
        Walk::deal(
            &self.outside,
            self.sampling,
            (self.dealer.as_ref(), self),
            case,
        )
    }

    /// Plays the games, and hands each to `done` with its place. With an outside bot they are played
    /// side by side. Play ends early once `done` returns false.
    pub fn play<'c>(
        &self,
        cases: impl Iterator<Item = Case<'c>>,
        counts: &mut Counts,
        done: &mut dyn FnMut(usize, Transcript) -> Result<bool, Stop>,
    ) -> Result<(), Stop> {
        let (mut open, mut goes_on) = (VecDeque::new(), true);
        for (place, case) in cases.enumerate() {
            let transcript = match self.deal(case) {
                Ok(mut walk) => match walk.start_play(counts) {
                    Ok(true) => {
                        open.push_back((place, walk));
                        continue;
                    }
                    ending => walk.finish(ending.map(drop))?,
                },
                Err(stop) => Transcript::of_failed_deal(stop)?,
            };
            goes_on = done(place, transcript)?;
            if !goes_on {
                break;
            }
        }
        // Turns go round in a fixed order, so the bot's replies are read in the order of its requests.
        while let Some((place, mut walk)) = open.pop_front().filter(|_| goes_on) {
            self.seed.set(walk.case.origin.seed);
            match walk.play_until_asked(counts) {
                Ok(true) => open.push_back((place, walk)),
                ending => goes_on = done(place, walk.finish(ending.map(drop))?)?,
            }
        }
        Ok(())
    }

    pub fn play_one(&self, case: Case<'_>) -> Result<Transcript, Stop> {
        let mut played = Transcript::default();
        self.play(
            [case].into_iter(),
            &mut Counts::default(),
            &mut |_, transcript| {
                played = transcript;
                Ok(true)
            },
        )?;
        Ok(played)
    }

    /// Plays an inspected game again elsewhere, and adds what that shows to its transcript.
    pub fn repeat(&self, case: Case<'_>, first: &mut Transcript) -> Result<(), Stop> {
        self.inspected_moves
            .update(|moves| moves + first.moves_played);
        if !self.repeats || first.seen.is_empty() || first.is_endless() {
            return Ok(());
        }
        let origin = Origin {
            purpose: Purpose::Repeat,
            script: Some(&first.moves),
            is_reviewed: false,
            ..case.origin
        };
        let case = Case {
            origin,
            is_loose: false,
            ..case
        };
        self.seed.set(origin.seed);
        let second = Elsewhere::dealer(self, origin.seed)?;
        let again = match Walk::deal(&self.outside, self.sampling, (second, self), case) {
            Ok(mut walk) => {
                let ending = walk.play_to_end(&mut Counts::default());
                walk.finish(ending)?
            }
            Err(stop) => Transcript::of_failed_deal(stop)?,
        };
        first.count(GeneralCheck::SameSeed, 1);
        first.absorb_repeat(&again, self.dealer.as_ref())
    }
}

impl Elsewhere for GameRunner<'_> {
    /// Two processes that were asked the same things in the same order would agree even if a
    /// global generator made the deal, and not the seed. So the second first starts another game.
    fn dealer(&self, seed: u64) -> Result<&dyn Dealer, Stop> {
        if let Some(second) = self.second.get() {
            return Ok(second.as_ref());
        }
        let second = self.table.dealer()?;
        let other = Origin {
            purpose: Purpose::Repeat,
            script: Some(&[]),
            ..Origin::of_seed(seed.wrapping_add(1))
        };
        second.deal(&other).map(drop).or_else(Stop::unless_breach)?;
        Ok(self.second.get_or_init(|| second).as_ref())
    }
}

/// The operations that a game asks about: those that `adapter` offers, and those that it lacks.
pub fn offered_ops(table: &dyn Table, adapter: &dyn Adapter) -> (Vec<String>, Vec<String>) {
    let mut asked = BTreeSet::new();
    let Ok(dealer) = table.dealer() else {
        return Default::default();
    };
    for seed in 0..SURVEYED_HANDS {
        let origin = Origin {
            seating: Seating::Fixed(&[0]),
            ..Origin::of_seed(seed)
        };
        // A planted fault may end a hand early, and what was met until then will do.
        let _ = dealer.visit(&origin, &mut |playout| {
            let probes = playout.probes(&|op| !asked.contains(op));
            asked.extend(probes.iter().map(|probe| op_of(&probe.request).to_owned()));
        });
    }
    asked.into_iter().partition(|op| adapter.offers(op))
}
