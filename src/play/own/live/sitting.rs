//! One game at a live table: each seat moves, cheats or waits, and all that it is told is followed.

use std::rc::Rc;

use serde_json::Value;

use super::ploy::{self, Cheats, Ploy};
use super::seats::{Customs, Cut, Seats};
use crate::base::error::Error;
use crate::base::text::brief;
use crate::code::table::{Cause, Cheat, Course, Followed, Sending, Sense, Turn};
use crate::code::{Answers, Machine};
use crate::play::own::weights::Weights;
use crate::play::timeline::Entry;
use crate::play::{LineUp, USUAL_MAX_MOVES, kind_of_move, moves};

/// After a script, its cheat is tried in so many forms.
const FORMS_OF_CHEAT: usize = 6;

/// How a game is to be played.
#[derive(Clone)]
pub struct Plan<'a> {
    pub seed: u64,
    pub line_up: &'a LineUp,
    pub cheats: Cheats,
    /// Moves to make by hand while they are legal, and what to do after them.
    pub script: Option<(&'a [Value], Ploy)>,
    /// On the wall clock the timer runs out only once.
    pub is_virtual: bool,
}

/// A frame, with the number of moves that had been made once it was explained.
pub struct Heard {
    pub after: usize,
    pub seat: usize,
    pub frame: Rc<Value>,
}

pub enum Wrong {
    /// What was told of the deal or of a move.
    Told(Sense),
    Refused(Value),
    Accepted(Cheat, Sending),
    /// The game went wrong after this cheat, and does not without it.
    Kept(Cheat, Sending),
    NoTimer,
    Return(usize, String),
    /// The server died, or stopped answering, when it had been sent this.
    Broke(Option<Sending>, String),
    Endless,
}

pub struct Fault {
    pub wrong: Wrong,
    pub ploy: Ploy,
    pub timeline: Vec<Entry>,
}

/// A game that is over, or has gone wrong.
pub struct Played {
    pub followed: Followed,
    pub course: Course,
    /// By the number of moves before them.
    pub answers: Vec<Answers>,
    pub cheats: Vec<(usize, Cheat, Sending)>,
    pub heard: Vec<Heard>,
    pub seats: usize,
    /// How many were tried, in this playing or one that it stands for.
    pub attempts: u64,
    pub timers: u64,
    pub returns: u64,
    pub is_seeded: bool,
    pub fault: Option<Fault>,
    /// What the game could not be followed by, which is no fault of the server's.
    pub unclear: Option<String>,
}

impl Played {
    /// The kind of thing that went wrong in honest play, if anything did.
    pub fn mishap(&self) -> Option<String> {
        Some(match &self.fault.as_ref()?.wrong {
            Wrong::Told(Sense::Differs { differences, .. }) => {
                let field = differences.first().map_or("", |one| &one.field);
                field.split(['.', '[']).next().unwrap_or_default().into()
            }
            Wrong::Told(_) => "a move".into(),
            Wrong::Refused(_) => "a refusal".into(),
            Wrong::NoTimer => "no timer".into(),
            _ => return None,
        })
    }
}

/// Why the turns come to an end.
enum End {
    Over,
    Wrong(Box<Wrong>),
    Cut(Cut),
}

impl Wrong {
    fn ends<T>(self) -> Result<T, End> {
        Err(End::Wrong(Box::new(self)))
    }
}

impl<T: Into<Cut>> From<T> for End {
    fn from(cut: T) -> Self {
        Self::Cut(cut.into())
    }
}

struct Sitting<'a> {
    machine: &'a Machine,
    seats: &'a mut dyn Seats,
    customs: Customs,
    plan: Plan<'a>,
    game: Played,
    turn: Turn,
    /// The frames from this one on have not been explained.
    unexplained: usize,
    /// What is being done, and the last thing that was sent.
    ploy: Ploy,
    sent: Option<Sending>,
    /// By seat, whether its last turn ran out. Many servers put a player out after two.
    missed: Vec<bool>,
}

pub fn play(
    machine: &Machine,
    seats: &mut dyn Seats,
    customs: Customs,
    plan: Plan<'_>,
) -> Result<Played, Cut> {
    let players = seats.players();
    machine.set_seed(Some(plan.seed));
    let mut sitting = Sitting {
        game: Played {
            followed: machine.sit(plan.seed, &players)?,
            course: Course::default(),
            answers: Vec::new(),
            cheats: Vec::new(),
            heard: Vec::new(),
            seats: players.len(),
            attempts: 0,
            timers: 0,
            returns: 0,
            is_seeded: seats.is_seeded(),
            fault: None,
            unclear: None,
        },
        machine,
        seats,
        customs,
        plan,
        turn: Turn::default(),
        unexplained: 0,
        ploy: Ploy::None,
        sent: None,
        missed: vec![false; players.len()],
    };
    let end = sitting.play().err().unwrap_or(End::Over);
    sitting.conclude(end)
}

impl Sitting<'_> {
    fn play(&mut self) -> Result<(), End> {
        self.seats.pause(self.customs.pause_ms)?;
        match self.await_sense(Cause::Deal)? {
            Sense::Still => {
                let cause = "`rule.sees` makes nothing of the frames that followed it";
                return Err(Cut::Unstarted(cause.to_owned()).into());
            }
            sense => self.go_on(sense)?,
        }
        while !self.turn.legal.is_empty() {
            if self.turn.made >= USUAL_MAX_MOVES {
                return Wrong::Endless.ends();
            }
            if self.plan.seed == 0
                && self.plan.script.is_none()
                && (self.turn.made + 1).is_power_of_two()
            {
                self.require_one_turn()?;
            }
            match self.plan.script.is_some() {
                true => self.follow_script()?,
                false => self.take_turn()?,
            }
        }
        let is_due = match &self.plan.script {
            Some((_, ploy)) => *ploy == Ploy::Cheat(Cheat::AfterEnd),
            None => self.plan.cheats.allow(Cheat::AfterEnd),
        };
        match is_due {
            true => self.cheat_after_end(),
            false => Ok(()),
        }
    }

    fn take_turn(&mut self) -> Result<(), End> {
        let has_waited_enough = self.turn.seats.iter().any(|&seat| self.missed[seat])
            || (!self.plan.is_virtual && self.game.timers > 0);
        match ploy::of_turn(self.plan.seed, &self.turn, self.customs, self.missed.len()) {
            Ploy::Timer if !has_waited_enough => return self.let_time_run_out(),
            Ploy::Cheat(kind) => self.cheat_from(kind)?,
            Ploy::Return(seat) => self.come_back(seat)?,
            _ => {}
        }
        let mut legal = self.turn.legal.clone();
        while !legal.is_empty() {
            let chosen = self.pick(&legal);
            if self.make(&chosen)? {
                return Ok(());
            }
            legal.retain(|other| *other != chosen);
        }
        if self.customs.timer_ms.is_some() {
            return self.let_time_run_out();
        }
        let legal = brief(&self.turn.legal.clone().into());
        Err(Error::new(format!(
            "`rule.sends` gives null for each of the legal moves {legal}"
        ))
        .into())
    }

    /// In half the games each kind of move is as likely as the next, or nobody would ever pass.
    fn pick(&self, legal: &[Value]) -> Value {
        let (Plan { seed, line_up, .. }, made) = (&self.plan, self.turn.made);
        let kind = |one| kind_of_move(moves::bare(one));
        let mut kinds = Vec::from_iter(legal.iter().map(kind));
        kinds.sort_unstable();
        kinds.dedup();
        let wanted = kinds[(line_up.seed(made) % kinds.len() as u64) as usize];
        let is_wanted = |one| seed % 2 == 1 || kind(one) == wanted;
        let some = Vec::from_iter(legal.iter().filter(|&one| is_wanted(one)).cloned());
        Weights::of_seed(*seed).pick(&some, line_up, made).clone()
    }

    fn follow_script(&mut self) -> Result<(), End> {
        let Some((script, last)) = self.plan.script.clone() else {
            return Ok(());
        };
        let before = self.turn.made;
        for (place, next) in script.iter().enumerate() {
            if self.make(&moves::without_outcome(next))? {
                // The script has the moves too that the server made by itself.
                let rest = script.get(place + self.turn.made - before..);
                self.plan.script = Some((rest.unwrap_or_default(), last));
                return Ok(());
            }
        }
        match last {
            Ploy::Cheat(Cheat::AfterEnd) | Ploy::None => {}
            Ploy::Cheat(kind) => {
                for salt in 0..FORMS_OF_CHEAT {
                    let sending = self.machine.cheat(&self.game.followed, kind, salt)?;
                    sending.map_or(Ok(()), |sending| self.cheat(kind, sending))?;
                }
            }
            Ploy::Timer => self.let_time_run_out()?,
            Ploy::Return(seat) => self.come_back(seat % self.missed.len())?,
            Ploy::Move(made) => drop(self.make(&made)?),
        }
        Err(End::Over)
    }

    fn begin(&mut self, ploy: Ploy, sent: Option<Sending>) {
        // A cheat may explain what goes wrong in the move after it.
        if !matches!((&self.ploy, &ploy), (Ploy::Cheat(_), Ploy::Move(_))) {
            self.seats.mark();
        }
        (self.ploy, self.sent) = (ploy, sent);
    }

    /// False if the move is not legal, or cannot be sent.
    fn make(&mut self, chosen: &Value) -> Result<bool, End> {
        let Some(sending) = self.machine.sending(&self.game.followed, chosen)? else {
            return Ok(false);
        };
        self.begin(Ploy::Move(chosen.clone()), Some(sending.clone()));
        if let Err(cause) = self.seats.send(sending.seat, &sending.wire)? {
            let cause = format!("the table's `move` cannot send {}: {cause}", sending.wire);
            return Err(Error::new(cause).into());
        }
        self.seats.pause(self.customs.pause_ms)?;
        self.missed[sending.seat] = false;
        let before = self.turn.made;
        let sense = self.await_sense(Cause::Move(chosen))?;
        if sense == Sense::Still {
            return Wrong::Refused(chosen.clone()).ends();
        }
        self.answers(before).taken.push(chosen.clone());
        self.go_on(sense).map(|()| true)
    }

    /// The first kind of cheat that this position has, from the one that is wanted.
    fn cheat_from(&mut self, wanted: Cheat) -> Result<(), End> {
        for kind in ploy::cheats_from(wanted).filter(|_| self.plan.cheats != Cheats::None) {
            if let Some(sending) = self.machine.cheat(&self.game.followed, kind, 0)? {
                return match self.plan.cheats.allow(kind) {
                    true => self.cheat(kind, sending),
                    false => Ok(()),
                };
            }
        }
        Ok(())
    }

    fn cheat(&mut self, kind: Cheat, sending: Sending) -> Result<(), End> {
        self.begin(Ploy::Cheat(kind), Some(sending.clone()));
        if self.seats.send(sending.seat, &sending.wire)?.is_err() {
            return Ok(());
        }
        self.seats.pause(self.customs.pause_ms)?;
        let made = self.turn.made;
        self.game.cheats.push((made, kind, sending.clone()));
        // A server may put a cheat out, and the game with him.
        let is_out = self.seats.dropped() == Some(sending.seat);
        if !is_out && self.sense(Cause::Cheat)? != Sense::Still {
            return Wrong::Accepted(kind, sending).ends();
        }
        if kind != Cheat::Malformed {
            self.answers(made).refused.push(sending.r#move);
        }
        match is_out {
            true => Err(End::Over),
            false => Ok(()),
        }
    }

    /// No time passes, since a server may deal again after a while.
    fn cheat_after_end(&mut self) -> Result<(), End> {
        let Some(sending) = self
            .machine
            .cheat(&self.game.followed, Cheat::AfterEnd, 0)?
        else {
            return Ok(());
        };
        if self.seats.dropped().is_some() {
            return Ok(());
        }
        let is_same_game = self.sense(Cause::End)? == Sense::Still;
        self.begin(Ploy::Cheat(Cheat::AfterEnd), Some(sending.clone()));
        if is_same_game && self.seats.send(sending.seat, &sending.wire)?.is_ok() {
            self.seats.pause(0)?;
            self.game
                .cheats
                .push((self.turn.made, Cheat::AfterEnd, sending.clone()));
            if self.sense(Cause::MoveAfterEnd)? != Sense::Still {
                return Wrong::Accepted(Cheat::AfterEnd, sending).ends();
            }
        }
        if self.seats.death().is_none() && self.seats.dropped().is_none() {
            self.sent = None;
            self.seats.send_garbage(sending.seat)?;
            self.seats.pause(0)?;
        }
        Ok(())
    }

    fn let_time_run_out(&mut self) -> Result<(), End> {
        let Customs {
            timer_ms,
            pause_ms,
            patience_ms,
            ..
        } = self.customs;
        self.begin(Ploy::Timer, None);
        let until_ms = self.seats.now_ms() + timer_ms.unwrap_or_default() + pause_ms + patience_ms;
        while self.sense(Cause::Wait)? == Sense::Still {
            if self.seats.now_ms() >= until_ms {
                return Wrong::NoTimer.ends();
            }
            self.seats.listen(until_ms)?;
        }
        self.seats.pause(pause_ms)?;
        self.turn
            .seats
            .iter()
            .for_each(|&seat| self.missed[seat] = true);
        let sense = self.await_sense(Cause::Timer)?;
        self.game.timers += u64::from(sense == Sense::Fits);
        self.go_on(sense)
    }

    fn come_back(&mut self, seat: usize) -> Result<(), End> {
        self.begin(Ploy::Return(seat), None);
        let wrong = |cause| Wrong::Return(seat, cause).ends();
        if let Err(cause) = self.seats.come_back(seat)? {
            return wrong(cause);
        }
        self.seats.pause(self.customs.pause_ms)?;
        match self.await_sense(Cause::Return(seat))? {
            Sense::Still => self.game.returns += 1,
            Sense::Differs { differences, .. } | Sense::Unclear { differences } => {
                return wrong(crate::code::show_differences(&differences));
            }
            _ => return wrong("it is told nothing of the game".to_owned()),
        }
        Ok(())
    }

    fn answers(&mut self, made: usize) -> &mut Answers {
        let answers = &mut self.game.answers;
        answers.resize_with(answers.len().max(made + 1), Answers::default);
        &mut answers[made]
    }

    /// What the frames so far mean.
    fn sense(&mut self, cause: Cause<'_>) -> Result<Sense, End> {
        let followed = &self.game.followed;
        for (seat, frame) in self.seats.take_frames() {
            let is_read = self
                .machine
                .hear(followed, seat, &frame)
                .map_err(|error| match self.game.cheats.last() {
                    Some((_, _, cheat)) => error.with("Last cheat", moves::show(&cheat.r#move)),
                    None => error,
                })?;
            let after = self.turn.made;
            self.game
                .heard
                .extend(is_read.then_some(Heard { after, seat, frame }));
        }
        let sense = self.machine.read_frames(followed, cause)?;
        if sense == Sense::Still {
            self.unexplained = self.game.heard.len();
        }
        Ok(sense)
    }

    /// The same, unless frames that come a little late mend it.
    fn await_sense(&mut self, cause: Cause<'_>) -> Result<Sense, End> {
        let is_right = |sense: &Sense| match cause {
            Cause::Return(_) => *sense == Sense::Still,
            _ => *sense == Sense::Fits,
        };
        let until_ms = self.seats.now_ms() + self.customs.patience_ms;
        let mut sense = self.sense(cause)?;
        while !is_right(&sense) && self.seats.now_ms() < until_ms && self.seats.dropped().is_none()
        {
            if self.seats.listen(until_ms)? {
                self.seats.pause(0)?;
                sense = self.sense(cause)?;
                if is_right(&sense) {
                    self.seats.pause(self.customs.pause_ms)?;
                }
            }
        }
        Ok(sense)
    }

    fn go_on(&mut self, sense: Sense) -> Result<(), End> {
        match sense {
            Sense::Fits => {}
            Sense::Ambiguous => return Err(End::Over),
            Sense::Unclear { differences } => {
                self.game.unclear = differences.first().map(|one| one.field.clone());
                return Err(End::Over);
            }
            other => return Wrong::Told(other).ends(),
        }
        self.turn = self
            .machine
            .turn_at(&self.game.followed)?
            .unwrap_or_default();
        for heard in &mut self.game.heard[self.unexplained..] {
            heard.after = self.turn.made;
        }
        self.unexplained = self.game.heard.len();
        Ok(())
    }

    /// A verdict on a move says nothing if the frames do not settle which moves are legal.
    fn require_one_turn(&self) -> Result<(), Cut> {
        let Some([one, other]) = self.machine.open_moves(&self.game.followed)? else {
            return Ok(());
        };
        Err(Error::new(format!(
            "`rule.sees` tells too little: with seed {}, after {} moves, the frames agree with a deal whose \
             seats and legal moves are {}, and with one that has {}. Let it tell whose turn it is, and each \
             seat's own cards",
            self.plan.seed,
            self.turn.made,
            brief(&one),
            brief(&other),
        ))
        .into())
    }

    fn conclude(mut self, end: End) -> Result<Played, Cut> {
        let is_cheating = matches!(self.ploy, Ploy::Cheat(_));
        let dropped =
            (self.seats.dropped()).map(|seat| format!("it closes the connection of seat {seat}"));
        let wrong = match (end, self.seats.death()) {
            (End::Cut(Cut::Interrupted), _) => return Err(Cut::Interrupted),
            // A server of one game may end with it.
            (End::Over, Some(_)) if self.turn.legal.is_empty() && !is_cheating => None,
            (_, Some(death)) => Some(Wrong::Broke(self.sent.take(), death)),
            (End::Cut(Cut::Broken(cause)), _) => {
                Some(Wrong::Broke(self.sent.take(), dropped.unwrap_or(cause)))
            }
            (End::Cut(Cut::Error(error)), _) => {
                return Err(Error::new(self.seats.hide(&error.to_string())).into());
            }
            (End::Cut(cut), _) => return Err(cut),
            (End::Wrong(wrong), _) => Some(*wrong),
            (End::Over, _) => None,
        };
        let is_told = matches!(wrong, Some(Wrong::Told(_)));
        self.game.course = self.machine.course(&self.game.followed, is_told)?;
        if wrong.is_some() && self.plan.script.is_none() && !self.turn.legal.is_empty() {
            self.require_one_turn()?;
        }
        self.game.attempts = self.game.cheats.len() as u64;
        self.game.heard.truncate(self.unexplained);
        let stations = self.game.course.stations.len();
        self.game.answers.resize_with(stations, Answers::default);
        // The move that was told wrongly is among the game's own.
        let is_made = matches!(self.ploy, Ploy::Move(_)) && stations > self.turn.made + 1;
        self.game.fault = wrong.map(|wrong| Fault {
            wrong,
            ploy: if is_made { Ploy::None } else { self.ploy },
            timeline: self.seats.timeline(),
        });
        Ok(self.game)
    }
}
