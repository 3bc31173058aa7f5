//! The engine's games from other seeds. They show which cards there are, and what is chance.

use std::collections::HashSet;
use std::rc::Rc;

use serde_json::Value;

use super::Moment;
use super::pieces::{self, Piece};
use super::trial::started;
use crate::base::{Dice, Seed};
use crate::play::own::engine::{Engine, unless_refused};
use crate::play::own::link::Start;
use crate::play::{Rules, Stop, moves};

/// So many other games are enough for most questions.
pub const FEW: usize = 3;

/// No more of another game is looked at.
const MOST_POSITIONS: usize = 200;

/// The other seeds lie so far apart, and so far from 0, that no count or score is one of them.
const SEED_STEP: u64 = 25_000_009;

/// One position of another game.
pub struct Glimpse {
    pub seed: Seed,
    pub position: Value,
    pub views: Vec<(Option<usize>, Value)>,
}

impl Glimpse {
    pub fn view(&self, viewer: Option<usize>) -> Option<&Value> {
        let mut views = self.views.iter();
        views.find_map(|(other, view)| (*other == viewer).then_some(view))
    }
}

/// Each is asked for when it is first needed.
#[derive(Default)]
pub struct Others {
    viewers: Vec<Option<usize>>,
    /// The pointers to where the position differs when one seed is dealt twice.
    unsteady: HashSet<String>,
    deals: Vec<Option<Rc<Glimpse>>>,
    games: Option<Vec<Rc<Glimpse>>>,
}

impl Others {
    /// `engine` is in its first position.
    pub fn begin(
        &mut self,
        engine: &Engine<'_>,
        start: &Start,
        viewers: &[Option<usize>],
    ) -> Result<(), Stop> {
        self.viewers = viewers.to_vec();
        // Cards are secret even in an engine that ignores its seed.
        let mut pieces = pieces::of(&engine.now().position);
        pieces.retain(Piece::may_be_id);
        let again = Start {
            seed: start.seed,
            positions: true,
            ..start.alike()
        };
        if !pieces.is_empty()
            && let Some(one) = started(engine.link, again.clone())?
            && let Some(other) = started(engine.link, again)?
        {
            let [one, other] = [&one, &other].map(|engine| &engine.now().position);
            pieces.retain(|piece| one.pointer(&piece.pointer) != other.pointer(&piece.pointer));
            self.unsteady = pieces.into_iter().map(|piece| piece.pointer).collect();
        }
        Ok(())
    }

    /// Whether it is a time, or an id that does not come from the seed.
    pub fn is_incidental(&self, piece: &Piece<'_>) -> bool {
        piece.is_time() || self.unsteady.contains(&piece.pointer)
    }

    /// The first position of the other game with this number.
    pub fn deal(&mut self, now: &Moment<'_>, number: usize) -> Result<Option<Rc<Glimpse>>, Stop> {
        while self.deals.len() <= number {
            self.deals.push(self.deal_anew(now, self.deals.len())?);
        }
        Ok(self.deals[number].clone())
    }

    pub fn deal_anew(&self, now: &Moment<'_>, number: usize) -> Result<Option<Rc<Glimpse>>, Stop> {
        let start = start_of(now, number);
        let engine = started(now.engine.link, start.clone())?;
        (engine.map(|engine| self.glimpse(&engine, start.seed))).transpose()
    }

    pub fn deals(&mut self, now: &Moment<'_>) -> Result<Vec<Rc<Glimpse>>, Stop> {
        let deals = (0..FEW).map(|number| self.deal(now, number));
        deals.filter_map(Result::transpose).collect()
    }

    /// Every position of a few games.
    pub fn games(&mut self, now: &Moment<'_>) -> Result<&[Rc<Glimpse>], Stop> {
        if self.games.is_none() {
            let mut glimpses = Vec::new();
            for number in 0..FEW {
                unless_refused(self.play(now, start_of(now, number), &mut glimpses))?;
            }
            self.games = Some(glimpses);
        }
        Ok(self.games.as_deref().unwrap_or_default())
    }

    fn play(
        &self,
        now: &Moment<'_>,
        start: Start,
        seen: &mut Vec<Rc<Glimpse>>,
    ) -> Result<(), Stop> {
        let (seed, mut dice) = (start.seed, Dice::new(start.seed.0));
        let start = Start {
            chooses: true,
            ..start
        };
        let mut engine = Engine::start(now.engine.link, start, None)?;
        for _ in 0..MOST_POSITIONS {
            seen.push(self.glimpse(&engine, seed)?);
            let Some(turn) = engine.turn() else {
                break;
            };
            let own = engine.told().and_then(|told| told.own_move());
            let next = own.unwrap_or_else(|| &turn.moves[dice.below(turn.moves.len())]);
            engine.apply(&moves::least(next))?;
        }
        Ok(())
    }

    fn glimpse(&self, engine: &Engine<'_>, seed: Seed) -> Result<Rc<Glimpse>, Stop> {
        let mut views = Vec::new();
        for &viewer in &self.viewers {
            let view = unless_refused(engine.view(viewer))?.flatten();
            views.extend(view.map(|view| (viewer, view.shown)));
        }
        Ok(Rc::new(Glimpse {
            seed,
            position: engine.now().position.clone(),
            views,
        }))
    }
}

pub fn dealt_in(deals: &[Rc<Glimpse>]) -> Vec<Piece<'_>> {
    (deals.iter().flat_map(|deal| pieces::of(&deal.position))).collect()
}

/// Its seed fits in 31 bits, as every engine can take.
fn start_of(now: &Moment<'_>, number: usize) -> Start {
    let later = now.start.seed.0 % SEED_STEP + (number as u64 + 1) * SEED_STEP;
    Start {
        seed: Seed(later),
        positions: true,
        views: true,
        ..now.start.alike()
    }
}
