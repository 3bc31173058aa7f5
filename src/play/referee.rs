//! Holds a subject to a reference, or to none, move by move. Every game is played here.

use serde_json::Value;

use super::general::{ENDLESS, GeneralCheck};
use super::line_up::LineUp;
use super::playout::{Counting, Counts, Narration, Playout, Probing, Recording};
use super::review::{Reviewed, Secrecy};
use super::rules::{Aspect, Reference, Rules, Turn, View};
use super::stop::{Breach, Exchange, Party, Stop};
use crate::adapter::to_reply;

/// A game still going after this many moves does not end, unless it gives a bound of its own.
pub const USUAL_MAX_MOVES: usize = 2_000;

/// `Context` is whatever the game keeps beside the two sides, such as its table and its deal.
#[derive(Clone)]
pub struct Referee<Context, S: Rules, R> {
    pub context: Context,
    pub subject: S,
    pub reference: R,
    pub line_up: LineUp,
    pub history: Vec<S::Move>,
}

/// Who plays. It is implemented on a game's [`Referee`], which lets it see both sides.
pub trait Players<Move> {
    /// The name of a bot, by its place in [`Game::bots`](super::Game::bots).
    fn bot_name(&self, bot: usize) -> &str;

    /// The move of this bot for the seat on turn, if the game has a bot.
    fn bot_move(&self, bot: Option<usize>) -> Result<Option<Move>, Stop>;

    /// The move of a seat with no bot. Without one, every legal move is as likely as the others.
    fn unguided_move(&self) -> Result<Option<Move>, Stop> {
        Ok(None)
    }

    /// Which seat moves next, if several are on turn.
    #[inline]
    fn mover(&self) -> Option<usize> {
        None
    }
}

/// Which rule was broken. It too is implemented on a game's [`Referee`].
pub trait Blame<Move> {
    fn read_move(&self, written: &Value) -> Result<Move, Breach>;

    /// The rule that keeps the seat on turn from making this move.
    fn blame_move(&self, chosen: &Move, party: Party) -> Breach;

    fn blame_difference(&self, aspect: Aspect) -> Breach;

    /// The subject has stopped at a legal move, which is not yet in the history.
    fn blame_refusal(&self, _chosen: &Move, stop: Stop) -> Stop {
        stop
    }

    /// What must hold in every position, besides that the two sides agree.
    fn invariants(&self) -> Result<(), Breach> {
        Ok(())
    }

    fn max_moves(&self) -> usize {
        USUAL_MAX_MOVES
    }

    /// How many seats play, if the game has said so.
    fn seat_count(&self) -> Option<usize>;

    /// Whether a game that is over must have a result.
    fn gives_result(&self) -> bool {
        true
    }

    /// Who judges the game once it has been played, if it is an outside engine's.
    fn reviewer(&self) -> Option<&dyn Reviewed> {
        None
    }

    /// Who judges its views, if the documents say what they may hold.
    fn judge_of_views(&self) -> Option<&dyn Secrecy> {
        None
    }
}

impl<Context, S: Rules, R> Referee<Context, S, R> {
    pub fn new(context: Context, subject: S, reference: R, line_up: LineUp) -> Self {
        Self {
            context,
            subject,
            reference,
            line_up,
            history: Vec::with_capacity(32),
        }
    }

    /// The only chance that whoever moves now may use.
    #[inline]
    pub fn move_seed(&self) -> u64 {
        self.line_up.seed(self.history.len())
    }
}

impl<Context, S: Rules, R: Reference<S>> Referee<Context, S, R>
where
    Self: Players<S::Move> + Blame<S::Move> + Probing,
{
    #[inline(always)]
    fn check_position(&self) -> Result<(), Stop> {
        if let Some(aspect) = self.reference.compare(&self.subject)? {
            return Err(self.blame_difference(aspect).into());
        }
        self.invariants()?;
        match (self.subject.turn(), self.subject.result()) {
            (Some(turn), _)
                if self
                    .seat_count()
                    .is_some_and(|seats| turn.last_seat() >= seats) =>
            {
                Err(no_such_seat(turn.last_seat(), self.seat_count()).into())
            }
            (Some(turn), Some(_)) => Err(early_result(turn.seat()).into()),
            (Some(_), None) if self.history.len() >= self.max_moves() => {
                Err(endless(self.max_moves()).into())
            }
            (None, None) if self.gives_result() => {
                let cause = "nobody has a legal move, and there is no result";
                Err(Breach::general(GeneralCheck::Ends, "no-result", cause).into())
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn seat_to_move(&self, turn: &S::Turn) -> usize {
        self.mover().unwrap_or_else(|| turn.seat())
    }

    fn legal_move(&self, written: &Value, party: Party) -> Result<S::Move, Breach> {
        let chosen = self.read_move(written).map_err(|breach| breach.by(party))?;
        match self.subject.allows(&chosen) {
            true => Ok(chosen),
            false => Err(self.blame_move(&chosen, party).by(party)),
        }
    }

    /// Plays a move that is listed as legal, on both sides.
    #[inline(always)]
    fn advance(&mut self, chosen: S::Move) -> Result<(), Stop> {
        let mut party = Party::Engine;
        let played = self.subject.apply(&chosen).and_then(|()| {
            party = Party::Reference;
            self.reference.follow(&chosen, &self.subject)
        });
        let played = played.map_err(|stop| match stop {
            Stop::Refused => refused(&to_reply(&chosen), party).into(),
            other if party == Party::Engine => self.blame_refusal(&chosen, other),
            other => other,
        });
        self.history.push(chosen);
        played?;
        self.check_position()
    }

    /// The legal move of whoever has the seat on turn, and whether a bot chose it.
    #[inline(always)]
    fn next_move(&self, turn: &S::Turn) -> Result<(S::Move, bool), Stop> {
        if let Some(bot) = self.line_up.bot(self.seat_to_move(turn))
            && let Some(chosen) = self.bot_move(Some(bot))?
        {
            return match self.subject.allows(&chosen) {
                true => Ok((chosen, true)),
                false => Err(self.illegal_bot_move(bot, &chosen)?.into()),
            };
        }
        let chosen = self.unguided_move()?.unwrap_or_else(|| {
            let mut moves = turn.moves();
            moves.swap_remove(self.line_up.pick(self.history.len(), moves.len()))
        });
        Ok((chosen, false))
    }

    #[cold]
    fn illegal_bot_move(&self, bot: usize, chosen: &S::Move) -> Result<Breach, Stop> {
        let mut breach = self.blame_move(chosen, Party::Bot).by(Party::Bot);
        if let Some(mut request) = self.bot_request()? {
            // Unless its reply is at hand, the bot will be asked again by name.
            if breach.exchange.actual.is_none() {
                request["bot"] = self.bot_name(bot).into();
            }
            breach = breach.shown_by(request);
        }
        Ok(breach)
    }
}

impl<Context: Clone, S: Rules, R: Reference<S>> Playout for Referee<Context, S, R>
where
    Self: Players<S::Move> + Blame<S::Move> + Recording + Narration + Probing + Counting,
{
    fn seats(&self) -> usize {
        self.seat_count().unwrap_or(0)
    }

    fn seat(&self) -> Option<usize> {
        self.subject.turn().map(|turn| self.seat_to_move(turn))
    }

    fn seats_on_turn(&self) -> Vec<usize> {
        self.subject.turn().map_or(Vec::new(), Turn::seats)
    }

    fn legal(&self) -> Vec<Value> {
        let moves = self.subject.turn().map(Turn::moves);
        moves.iter().flatten().map(to_reply).collect()
    }

    fn history(&self) -> Vec<Value> {
        self.history.iter().map(to_reply).collect()
    }

    fn moves_played(&self) -> u64 {
        self.history.len() as u64
    }

    fn check(&self) -> Result<(), Stop> {
        self.check_position()
    }

    fn bot(&self, seat: usize) -> Option<&str> {
        self.line_up.bot(seat).map(|bot| self.bot_name(bot))
    }

    fn advise(&self) -> Result<Option<Value>, Stop> {
        let Some(seat) = self.seat() else {
            return Ok(None);
        };
        let advice = self.bot_move(self.line_up.bot(seat))?;
        Ok(advice.as_ref().map(to_reply))
    }

    fn choose(&self) -> Result<Value, Stop> {
        let turn = self.subject.turn().ok_or(Stop::Refused)?;
        Ok(to_reply(&self.next_move(turn)?.0))
    }

    fn judge(&self, written: &Value, party: Party) -> Result<Value, Breach> {
        Ok(to_reply(&self.legal_move(written, party)?))
    }

    fn play(&mut self, written: &Value, party: Party) -> Result<(), Stop> {
        self.advance(self.legal_move(written, party)?)
    }

    fn play_out(&mut self, counts: &mut Counts) -> Result<(), Stop> {
        self.check_position()?;
        while let Some(turn) = self.subject.turn() {
            let (chosen, by_bot) = self.next_move(turn)?;
            counts.bot_moves += u64::from(by_bot);
            self.advance(chosen)?;
            if !counts.reached.is_empty() {
                self.count_last_move(&mut counts.reached);
            }
        }
        Ok(())
    }

    fn attempt(&self, written: &Value) -> Result<Option<Exchange>, Stop> {
        match self.read_move(written) {
            Ok(chosen) if !self.subject.allows(&chosen) => self.subject.attempt(&chosen),
            _ => Ok(None),
        }
    }

    fn trusts_moves(&self) -> bool {
        self.subject.trusts_moves()
    }

    fn view(&self, seat: Option<usize>) -> Result<Option<View>, Stop> {
        self.subject.view(seat)
    }

    fn reviewed(&self) -> Option<&dyn Reviewed> {
        self.reviewer()
    }

    fn secrecy(&self) -> Option<&dyn Secrecy> {
        self.judge_of_views()
    }

    fn fork(&self) -> Box<dyn Playout + '_> {
        Box::new(self.clone())
    }
}

#[cold]
fn no_such_seat(seat: usize, seats: Option<usize>) -> Breach {
    let seats = seats.unwrap_or_default();
    let cause = format!("seat {seat} is on turn, and the game has {seats} seats, counted from 0");
    Breach::general(GeneralCheck::SeatExists, "no-such-seat", cause)
}

#[cold]
fn early_result(seat: usize) -> Breach {
    let cause = format!("there is a result, though seat {seat} still has legal moves");
    Breach::general(GeneralCheck::Ends, "result-with-moves", cause)
}

#[cold]
fn endless(max_moves: usize) -> Breach {
    let cause = format!(
        "the game is still going after {max_moves} moves. \
         If it may last longer, let the adapter give `max_moves`"
    );
    Breach::general(GeneralCheck::Ends, ENDLESS, cause)
}

#[cold]
fn refused(chosen: &Value, party: Party) -> Breach {
    let cause = format!("the {} refuses the legal move {chosen}", party.name());
    Breach::general(GeneralCheck::AcceptsLegal, "legal-move", cause).by(party)
}
