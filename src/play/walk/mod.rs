//! One game from start to end, with the checks that look at more than one position or process.
//!
//! The referee makes its checks in every game. A [`Walk`] adds an outside bot's moves, an outside
//! engine's questions and illegal moves. In a sample of the games it also *inspects*: it searches
//! every view for secrets, and then plays the game again elsewhere.

mod attempts;
mod inspect;
pub mod leak;
mod outside;
mod runner;
mod transcript;

pub use runner::{GameRunner, offered_ops};
pub use transcript::{FailedGame, Frame, Transcript};

use serde_json::Value;

use self::outside::Outside;
use crate::adapter::refusal;
use crate::play::sample::moment;
use crate::play::{
    Breach, Counts, Dealer, Exchange, GeneralCheck, Noted, Origin, Party, Playout, Purpose,
    Sampling, Seating, Stop, moves, silent_bot,
};

/// One game to play.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub origin: Origin<'a>,
    /// A move of the script that is not legal when its turn comes is dropped.
    pub is_loose: bool,
    /// Moves to offer in every position that does not list them.
    pub suspects: &'a [Value],
    /// The seat for which a narrated game is shown.
    pub viewer: Option<usize>,
    /// Its transcript is to have each position.
    pub keeps_course: bool,
}

impl<'a> Case<'a> {
    pub fn of(origin: Origin<'a>) -> Self {
        Self {
            origin,
            is_loose: false,
            suspects: &[],
            viewer: None,
            keeps_course: false,
        }
    }
}

/// Where a game is played again, apart from the games that are counted.
trait Elsewhere {
    fn dealer(&self, seed: u64) -> Result<&dyn Dealer, Stop>;
}

pub struct Walk<'a> {
    outside: &'a Outside,
    sampling: Sampling,
    elsewhere: &'a dyn Elsewhere,
    case: Case<'a>,
    pub playout: Box<dyn Playout + 'a>,
    pub transcript: Transcript,
    /// What the outside bot has been asked about this position, and has yet to answer.
    asked: Option<Value>,
}

impl<'a> Walk<'a> {
    fn deal(
        outside: &'a Outside,
        sampling: Sampling,
        (dealer, elsewhere): (&'a dyn Dealer, &'a dyn Elsewhere),
        case: Case<'a>,
    ) -> Result<Self, Stop> {
        Ok(Self {
            outside,
            sampling,
            case,
            playout: dealer.deal(&case.origin)?,
            transcript: Transcript::default(),
            elsewhere,
            asked: None,
        })
    }

    fn is_inspected(&self) -> bool {
        let origin = &self.case.origin;
        origin.purpose != Purpose::Play
            && (origin.record.is_none() || self.sampling.inspects_records)
    }

    /// Checks the first position.
    pub fn begin(&mut self) -> Result<(), Stop> {
        self.playout.check()?;
        self.arrive()
    }

    fn arrive(&mut self) -> Result<(), Stop> {
        if self.case.keeps_course {
            self.transcript.course.push(moment(self.playout.as_ref()));
        }
        let offered = &self.outside.offered;
        if !offered.is_empty() && self.case.origin.purpose != Purpose::Repeat {
            let wanted = |op: &str| offered.iter().any(|offered| offered == op);
            self.transcript.probes.push(self.playout.probes(&wanted));
        }
        match self.is_inspected() {
            true => self.inspect(),
            false => Ok(()),
        }
    }

    /// Makes a move for the seat on turn. `party` answers for it if it is not legal.
    pub fn make(&mut self, written: &Value, party: Party, counts: &mut Counts) -> Result<(), Stop> {
        let is_narrated = self.case.origin.purpose == Purpose::Narrate;
        if is_narrated {
            let judged = self.playout.judge(written, party);
            let mut frame = self.frame(judged.as_ref().unwrap_or(written))?;
            frame.broken = judged.is_err();
            self.transcript.frames.push(frame);
        }
        if let Some(here) = self.transcript.course.last_mut() {
            here.played = Some(written.clone());
        }
        self.playout.play(written, party)?;
        if let Some(frame) = self.transcript.frames.last_mut().filter(|_| is_narrated) {
            frame.remarks = self.playout.commentary();
        }
        if !counts.reached.is_empty() {
            self.playout.count_last_move(&mut counts.reached);
        }
        self.arrive()
    }

    /// What a reader needs of a move that has yet to be played. It counts as broken until it is.
    pub fn frame(&self, made: &Value) -> Result<Frame, Stop> {
        let (playout, viewer) = (&self.playout, self.case.viewer);
        let (reasoning, position) = (playout.reasoning(), self.shown()?);
        let seat = moves::seat_of(made).or(playout.seat());
        let is_own = |other: &Value| moves::seat_of(other).is_none_or(|named| Some(named) == seat);
        let ruled_out = playout
            .ruled_out()?
            .into_iter()
            .filter(|(other, _)| is_own(other));
        Ok(Frame {
            section: playout.section(),
            seat: seat.unwrap_or(0),
            made: moves::bare(made).clone(),
            outcome: moves::outcome_of(made).and_then(Value::as_object).cloned(),
            legal: match &reasoning {
                Some(given) => given.moves.clone(),
                None => moves::of_seat(seat.unwrap_or(0), &playout.legal()),
            },
            code: reasoning.as_ref().and_then(|given| given.code),
            why: reasoning.map(|given| given.why),
            ruled_out: (ruled_out.map(|(other, rule)| (moves::bare(&other).clone(), rule)))
                .collect(),
            picture: playout.picture(viewer),
            view: match seat.filter(|_| viewer.is_none() && position.is_some()) {
                Some(seat) => playout.view(Some(seat))?.map(|view| view.shown),
                None => None,
            },
            position,
            advice: (self.transcript.seen.last())
                .and_then(|seen| seen.advice.as_ref().filter(|advice| is_own(advice)))
                .map(|advice| moves::bare(advice).clone()),
            remarks: Vec::new(),
            secret: playout.is_secret(made) || moves::seat_of(made).is_some(),
            broken: true,
        })
    }

    /// For a game that is known only as data: the position, or the viewer's view of it.
    pub fn shown(&self) -> Result<Option<Value>, Stop> {
        match (self.playout.position(), self.case.viewer) {
            (Some(_), Some(seat)) => Ok(self.playout.view(Some(seat))?.map(|view| view.shown)),
            (position, _) => Ok(position),
        }
    }

    /// Whether a bot has the seat on turn, and whether the outside bot is the one to ask there.
    fn bot_on_turn(&self) -> (bool, bool) {
        let Some(seat) = self.playout.seat() else {
            return (false, false);
        };
        let moves = self.case.origin.script.is_none() && self.playout.bot(seat).is_some();
        (
            moves,
            self.outside.bot_holds(seat, self.case.origin.seating),
        )
    }

    fn consults_bot(&self) -> bool {
        (self.is_inspected() || self.case.origin.is_reviewed)
            && self.sampling.consults_bot
            && self.playout.seat().is_some()
    }

    /// Sends the outside bot its request, if it is to have one here. The reply is read later, so
    /// that the bot can have a request from each of many games to work on.
    fn ask_outside_bot(&mut self) -> Result<bool, Stop> {
        let (moves, is_outside) = self.bot_on_turn();
        if self.asked.is_none() && is_outside && (moves || self.consults_bot()) {
            self.asked = self.playout.bot_request()?;
            self.asked
                .iter()
                .for_each(|request| self.outside.submit_to_bot(request));
        }
        Ok(self.asked.is_some())
    }

    /// The bot's move, if it is asked here. One that is not legal is a breach.
    fn advice(&mut self) -> Result<Option<Value>, Stop> {
        self.ask_outside_bot()?;
        let Some(request) = self.asked.take() else {
            // The engine's own bots are judged in its review.
            if self.consults_bot() && self.is_inspected() && !self.outside.has_bot() {
                let advice = self.playout.advise();
                let advice = advice.or_else(|stop| stop.unless_breach().map(|()| None))?;
                self.keep_advice(advice);
            }
            return Ok(None);
        };
        let reply = self.outside.collect_from_bot()?;
        if refusal(&reply).is_some() {
            return Err(silent_bot(request, reply).into());
        }
        let advice = reply["move"].clone();
        self.transcript.count(GeneralCheck::BotIsLegal, 1);
        let judged = self.playout.judge(&advice, Party::Bot);
        if self.consults_bot() {
            let seated = judged
                .as_ref()
                .ok()
                .filter(|made| moves::seat_of(made).is_some());
            self.keep_advice(Some(seated.cloned().unwrap_or(advice)));
        }
        match judged {
            Ok(legal) => Ok(Some(legal)),
            Err(breach) => Err(breach.with(Exchange::of(request, reply)).into()),
        }
    }

    fn keep_advice(&mut self, advice: Option<Value>) {
        if let Some(seen) = self.transcript.seen.last_mut() {
            seen.advice = advice;
        }
    }

    /// Asks the bot what it would play, though somebody else is to move.
    pub fn consult_bot(&mut self) -> Result<(), Stop> {
        match self.advice() {
            Err(Stop::Breach(breach)) => self.note(*breach),
            other => drop(other?),
        }
        Ok(())
    }

    /// Makes the next move, if there is one.
    fn step(&mut self, counts: &mut Counts) -> Result<bool, Stop> {
        if self.playout.seat().is_none() {
            return Ok(false);
        }
        let origin = &mut self.case.origin;
        origin
            .script
            .take_if(|left| origin.plays_on && left.is_empty());
        let (bot_moves, _) = self.bot_on_turn();
        let advice = match bot_moves {
            true => self.advice().or_else(|stop| self.show_illegal(stop))?,
            false => self.consult_bot().map(|()| None)?,
        };
        let chosen = match (advice, self.case.origin.script) {
            (Some(advice), _) => advice,
            (None, None) => {
                self.transcript
                    .count(GeneralCheck::BotIsLegal, u64::from(bot_moves));
                self.playout
                    .choose()
                    .or_else(|stop| self.show_illegal(stop))?
            }
            (None, Some(script)) => {
                let is_made = |next: &Value| {
                    !self.case.is_loose || self.playout.judge(next, Party::Record).is_ok()
                };
                let Some(place) = script.iter().position(is_made) else {
                    return Ok(false);
                };
                self.case.origin.script = Some(&script[place + 1..]);
                script[place].clone()
            }
        };
        self.make(&chosen, Party::Record, counts).map(|()| true)
    }

    /// Gives a narrated game the frame of a bot's illegal move, with which it ends.
    fn show_illegal<T>(&mut self, stop: Stop) -> Result<T, Stop> {
        if let Stop::Breach(breach) = &stop
            && breach.party == Party::Bot
            && self.case.origin.purpose == Purpose::Narrate
        {
            let made = match &breach.exchange.actual {
                Some(reply) => reply.get("move").cloned(),
                None => self.playout.advise()?,
            };
            let frame = made.map(|made| self.frame(&made)).transpose()?;
            self.transcript.frames.extend(frame);
        }
        Err(stop)
    }

    /// Plays on, until the outside bot has been asked for a move. False if the game ended first.
    fn play_until_asked(&mut self, counts: &mut Counts) -> Result<bool, Stop> {
        if self.asked.is_some() && !self.step(counts)? {
            return Ok(false);
        }
        while !self.ask_outside_bot()? {
            if !self.step(counts)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Plays from the first position, as far as [`Self::play_until_asked`] does.
    fn start_play(&mut self, counts: &mut Counts) -> Result<bool, Stop> {
        let origin = &self.case.origin;
        let is_plain = origin.purpose == Purpose::Play && origin.script.is_none();
        if is_plain && self.outside.offered.is_empty() && !self.outside.has_bot() {
            return self.playout.play_out(counts).map(|()| false);
        }
        let is_seated = !matches!(origin.seating, Seating::Usual);
        self.begin()?;
        if self.sampling.branches_cheaply || !is_seated {
            return self.play_until_asked(counts);
        }
        // The engine goes on cheaply only with its last game, so none is played beside this one.
        while self.step(counts)? {}
        Ok(false)
    }

    pub fn play_to_end(&mut self, counts: &mut Counts) -> Result<(), Stop> {
        let mut goes_on = self.start_play(counts)?;
        while goes_on {
            goes_on = self.play_until_asked(counts)?;
        }
        Ok(())
    }

    pub fn note(&mut self, breach: Breach) {
        if !self.transcript.has(&breach) {
            let failure = FailedGame::at(self.playout.as_ref(), breach);
            self.transcript.failures.push(failure);
        }
    }

    /// The breaches after which the game was judged on.
    pub fn noted(&self) -> Vec<Noted> {
        let reviewed = self.playout.reviewed();
        reviewed.map(|game| game.noted()).unwrap_or_default()
    }

    /// Notes a breach in an earlier position, with the illegal move that shows it.
    fn note_earlier(&mut self, noted: Noted, attempt: Option<Value>) {
        if !self.transcript.has(&noted.breach) {
            let mut failure = FailedGame::at(self.playout.as_ref(), noted.breach);
            failure.moves.truncate(noted.after);
            (failure.position, failure.attempt) = (noted.position, attempt);
            self.transcript.failures.push(failure);
        }
    }

    fn conclude(&mut self, ending: Result<(), Stop>) -> Result<(), Stop> {
        let noted = self.noted();
        let end = self.playout.moves_played() as usize;
        let is_blamed_here = noted.last().is_some_and(|last| last.after == end);
        noted
            .into_iter()
            .for_each(|one| self.note_earlier(one, None));
        match ending {
            // A decision says better than the general check why a game has not ended rightly.
            Err(Stop::Breach(breach))
                if is_blamed_here && breach.decision == GeneralCheck::Ends.id() => {}
            Err(Stop::Breach(breach)) => self.note(*breach),
            other => other?,
        }
        if self.case.origin.purpose == Purpose::Repeat || self.transcript.is_endless() {
            return Ok(());
        }
        if let Some(game) = self.playout.reviewed() {
            let review = game.review()?;
            for (check, times) in review.checked {
                self.transcript.count(check, times);
            }
            (self.transcript.bots, self.transcript.failed_load) = (review.bots, review.failed_load);
            (review.breaches.into_iter()).for_each(|one| self.note_earlier(one, None));
        }
        self.try_illegal_moves()
    }

    /// The transcript of a game that ended so. Only a breach is the game's own affair.
    pub fn finish(&mut self, ending: Result<(), Stop>) -> Result<Transcript, Stop> {
        let is_whole = ending.is_ok() && self.playout.seat().is_none();
        let was_playing = ending.is_err();
        let mut concluded = self.conclude(ending);
        if let Err(Stop::Trouble(_, trouble)) = &mut concluded
            && was_playing
            && trouble.moves.is_empty()
        {
            trouble.moves = self.playout.history().into();
        }
        concluded?;
        let is_inspected = self.is_inspected();
        let (playout, transcript) = (&self.playout, &mut self.transcript);
        transcript.moves_played = playout.moves_played();
        transcript.is_whole = is_whole;
        if is_inspected {
            transcript.moves = playout.history();
            transcript.result = if is_whole {
                playout.result()
            } else {
                Value::Null
            };
        }
        Ok(std::mem::take(transcript))
    }
}
