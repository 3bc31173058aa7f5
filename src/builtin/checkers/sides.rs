//! The engine and the reference as state machines.

use std::borrow::Cow;

use super::board::Position;
use super::engine::{Arbiter, Move, Progress};
use super::notation::Written;
use super::operations::View;
use super::outcome::Outcome;
use super::reference::{Play, Reference};
use crate::builtin::listed::Listed;
use crate::play::{Rules, Stop};

/// The moves by route, and whether they are forced captures.
type Turn = Listed<Written, bool>;

fn turn(seat: usize, moves: impl Iterator<Item = Written>, forced: bool) -> Turn {
    let mut moves: Vec<Written> = moves.collect();
    moves.sort_unstable_by(|one, other| one.squares.cmp(&other.squares));
    Listed {
        seat,
        moves,
        reason: forced,
    }
}

#[derive(Clone)]
pub struct EngineSide<'a> {
    arbiter: &'a Arbiter,
    progress: Progress,
    moves: Vec<Move>,
    turn: Option<Turn>,
    outcome: Option<Outcome>,
}

impl<'a> EngineSide<'a> {
    pub fn start(arbiter: &'a Arbiter, position: Position, quiet: u32) -> Self {
        let mut side = Self {
            arbiter,
            progress: Progress::new(position, quiet),
            moves: Vec::new(),
            turn: None,
            outcome: None,
        };
        side.look();
        side
    }

    fn look(&mut self) {
        let position = &self.progress.position;
        self.moves.clear();
        self.outcome = self.arbiter.outcome(&self.progress);
        self.turn = self.outcome.is_none().then(|| {
            let forced = self.arbiter.engine.generate(position, &mut self.moves);
            turn(
                position.turn.seat(),
                self.moves.iter().map(Written::from),
                forced,
            )
        });
    }
}

impl Rules for EngineSide<'_> {
    type Move = Written;
    type Turn = Turn;
    type Position = (Position, u32);
    type Outcome = Outcome;

    fn turn(&self) -> Option<&Turn> {
        self.turn.as_ref()
    }

    fn apply(&mut self, chosen: &Written) -> Result<(), Stop> {
        let is_chosen =
            |each: &&Move| each.from == chosen.squares[0] && each.route() == chosen.squares;
        let played = self.moves.iter().find(is_chosen).ok_or(Stop::Refused)?;
        self.arbiter.play(&mut self.progress, played);
        self.look();
        Ok(())
    }

    fn position(&self) -> Cow<'_, (Position, u32)> {
        Cow::Owned((self.progress.position, self.progress.quiet))
    }

    fn result(&self) -> Option<Outcome> {
        self.outcome
    }
}

#[derive(Clone)]
pub struct ReferenceSide {
    pub game: Reference,
    pub now: View,
    pub legal: Vec<Play>,
    pub outcome: Option<Outcome>,
    /// Each move, after the position in which it was made.
    pub past: Vec<(View, Play)>,
    turn: Option<Turn>,
}

impl ReferenceSide {
    pub fn start(game: Reference) -> Self {
        let mut side = Self {
            now: view(&game),
            game,
            legal: Vec::new(),
            outcome: None,
            past: Vec::new(),
            turn: None,
        };
        side.look();
        side
    }

    fn look(&mut self) {
        self.legal = self.game.legal();
        self.outcome = self.game.outcome(&self.legal);
        self.turn = self.outcome.is_none().then(|| {
            let forced = self.game.is_forced(&self.legal);
            turn(
                self.game.turn.seat(),
                self.legal.iter().map(Play::written),
                forced,
            )
        });
    }
}

fn view(game: &Reference) -> View {
    View {
        fen: game.position(),
        quiet: game.quiet,
    }
}

impl Rules for ReferenceSide {
    type Move = Written;
    type Turn = Turn;
    type Position = (Position, u32);
    type Outcome = Outcome;

    fn turn(&self) -> Option<&Turn> {
        self.turn.as_ref()
    }

    fn apply(&mut self, chosen: &Written) -> Result<(), Stop> {
        let place = self
            .legal
            .iter()
            .position(|play| play.route == chosen.squares);
        let place = place.filter(|_| self.outcome.is_none());
        let play = self.legal.swap_remove(place.ok_or(Stop::Refused)?);
        self.game.play(&play);
        let before = std::mem::replace(&mut self.now, view(&self.game));
        self.past.push((before, play));
        self.look();
        Ok(())
    }

    fn position(&self) -> Cow<'_, (Position, u32)> {
        Cow::Owned((self.now.fen, self.now.quiet))
    }

    fn result(&self) -> Option<Outcome> {
        self.outcome
    }
}
