//! Holds a game that a server has played to the code, as an engine's is held, and says who is to blame.

use serde_json::{Map, Value, json};

use super::ploy::Ploy;
use super::sitting::{Fault, Played, Wrong};
use crate::base::text::brief;
use crate::code::table::{Cheat, Sending, Sense};
use crate::code::{
    Answers, Choices, Difference, Disagreement, Mismatch, Moment, Position, show_differences,
};
use crate::play::own::follower::{Judge, blame, breach};
use crate::play::{
    Breach, Dealer, ENDLESS, GUESSED, GeneralCheck, Party, Stop, USUAL_MAX_MOVES, moves,
};

/// The game as the witness takes it. The last moment has what the server did wrong.
pub fn moments(game: &Played) -> Vec<Moment> {
    let stations = &game.course.stations;
    let moment = |(at, answers): (usize, &Answers)| {
        let station = &stations[at];
        Moment {
            position: station.position.clone(),
            seat: None,
            moves: (station.listed.as_ref()).unwrap_or(&station.legal).clone(),
            answers: station.listed.is_none().then(|| answers.clone()),
            result: Some(station.result.clone()),
            played: stations.get(at + 1).map(|next| next.r#move.clone()),
        }
    };
    let mut moments = Vec::from_iter(game.answers.iter().enumerate().map(moment));
    let wrong = game.fault.as_ref().map(|fault| &fault.wrong);
    let answers = match wrong {
        Some(Wrong::Accepted(Cheat::Malformed, _) | Wrong::Kept(Cheat::Malformed, _)) => None,
        Some(
            Wrong::Accepted(_, Sending { r#move, .. }) | Wrong::Kept(_, Sending { r#move, .. }),
        )
        | Some(Wrong::Told(Sense::Illegal { r#move })) => Some(Answers {
            taken: vec![r#move.clone()],
            refused: Vec::new(),
        }),
        Some(Wrong::Refused(made)) => Some(refusal_of(made)),
        _ => None,
    };
    if let Some(last) = moments.last_mut().filter(|_| answers.is_some()) {
        last.answers = answers;
    }
    moments
}

fn refusal_of(made: &Value) -> Answers {
    Answers {
        taken: Vec::new(),
        refused: vec![made.clone()],
    }
}

/// The positions that the server had right, and the first breach of a `rule.always` among them.
type Held = (Vec<Position>, Option<(usize, Breach)>);

pub struct Trial<'a> {
    pub judge: &'a Judge,
    pub dealer: &'a dyn Dealer,
    pub game: &'a Played,
    /// Every mutant is tried now, as this game will not be played again.
    pub explains: bool,
}

impl Trial<'_> {
    /// Gives the judge its evidence.
    pub fn hold(&self, moments: &[Moment]) -> Result<Held, Stop> {
        let machine = &self.judge.machine;
        let (stations, mut positions) = (&self.game.course.stations, Vec::<Position>::new());
        let is_told_wrongly = matches!(
            self.game.fault,
            Some(Fault {
                wrong: Wrong::Told(_),
                ..
            })
        );
        for (at, station) in stations
            .iter()
            .enumerate()
            .take(stations.len() - usize::from(is_told_wrongly))
        {
            let position = machine.position(&station.position)?;
            // These only count what the code did. An effect is held by what the server told of it.
            match positions.last() {
                None => drop(machine.start(&mut Choices::default())?),
                Some(before) if station.drew => {
                    drop(machine.apply(before, &station.r#move, &mut Choices::default())?)
                }
                Some(before) => {
                    drop(machine.judge_move(before, &station.r#move, &position, true)?)
                }
            }
            let found = machine.judge_position(&position, moments[at].step().claims, None)?;
            if station.listed.is_some() {
                machine.hold_answers(&position, &self.game.answers[at])?;
            }
            if let Some(broken) = found.iter().find(|one| one.mismatch == Mismatch::Always) {
                let breach = breach(broken.blamed.as_ref(), &broken.mismatch);
                return Ok((positions, Some((at, breach.by(Party::Server)))));
            }
            positions.push(position);
        }
        Ok((positions, None))
    }

    /// The breach with which the game ended.
    pub fn blame(&self, fault: &Fault, moments: &[Moment]) -> Result<Breach, Stop> {
        let by_timer = if fault.ploy == Ploy::Timer {
            "when the time runs out, "
        } else {
            ""
        };
        let mut breach = match &fault.wrong {
            Wrong::Told(sense) => self.blame_told(sense, fault, moments, by_timer)?,
            Wrong::Refused(made) => {
                let words = format!("the server refuses {}, which is legal", moves::show(made));
                self.blame_answer(moments, &words)?
            }
            Wrong::Accepted(kind, cheat) => self.blame_cheat(*kind, cheat, moments, "accepts")?,
            Wrong::Kept(kind, cheat) => self.blame_cheat(
                *kind,
                cheat,
                moments,
                "goes wrong after it seemed to refuse",
            )?,
            Wrong::NoTimer => {
                let cause = "the table's `timer` has run out, and the server makes no move";
                Breach::general(GeneralCheck::TimerMoves, "no-move", cause)
            }
            Wrong::Return(seat, cause) => {
                let cause = format!("when seat {seat} drops and returns, {cause}");
                Breach::general(GeneralCheck::Resumes, "other-game", cause)
            }
            Wrong::Broke(sent, cause) => breakdown(&fault.ploy, sent.as_ref(), cause),
            Wrong::Endless => {
                let cause = format!("the game is still going after {USUAL_MAX_MOVES} moves");
                Breach::general(GeneralCheck::Ends, ENDLESS, cause)
            }
        };
        breach.frames = fault.timeline.as_slice().into();
        Ok(breach.by(Party::Server))
    }

    fn blame_told(
        &self,
        sense: &Sense,
        fault: &Fault,
        moments: &[Moment],
        when: &str,
    ) -> Result<Breach, Stop> {
        match sense {
            Sense::Illegal { r#move } => {
                let words = format!(
                    "{when}the server plays {}, which is not legal",
                    moves::show(r#move)
                );
                self.blame_answer(moments, &words)
            }
            Sense::Unasked { r#move } => {
                let made = moves::show(r#move);
                self.blame_offer(
                    moments,
                    r#move,
                    format!("the server plays {made} unasked, though there is a choice"),
                )
            }
            Sense::Other { r#move } => {
                let (asked, sent) = match &fault.ploy {
                    Ploy::Move(asked) => (
                        Some(asked),
                        format!(" after {} was sent", moves::show(asked)),
                    ),
                    _ => (None, String::new()),
                };
                let asked = asked.or(moments[moments.len() - 1].moves.first());
                let cause = format!("{when}the server tells of the move {}{sent}", brief(r#move));
                self.blame_offer(moments, &moves::least(asked.unwrap_or(&Value::Null)), cause)
            }
            Sense::Differs {
                differences,
                is_guess,
            } => {
                let mut breach = self.blame_difference(differences, moments, when)?;
                if *is_guess {
                    breach.fault = Some(GUESSED.to_owned());
                }
                Ok(breach)
            }
            _ => self.blame_answer(moments, "the game is over, and the server tells no result"),
        }
    }

    fn blame_cheat(
        &self,
        kind: Cheat,
        cheat: &Sending,
        moments: &[Moment],
        verb: &str,
    ) -> Result<Breach, Stop> {
        let words = format!("the server {verb} {}", describe(kind, cheat));
        match kind {
            Cheat::Malformed => Ok(Breach::general(
                GeneralCheck::RefusesIllegal,
                "accepts:malformed",
                words,
            )),
            _ => self.blame_answer(moments, &words),
        }
    }

    /// For the last moment's answer, list or result, in these words.
    fn blame_answer(&self, moments: &[Moment], words: &str) -> Result<Breach, Stop> {
        let (machine, last) = (self.judge.spare()?, &moments[moments.len() - 1]);
        let found =
            machine.judge_position(&machine.position(&last.position)?, last.step().claims, None)?;
        match found.first() {
            Some(found) => self.explained(found, moments, moments.len() - 1, words),
            None => Ok(Breach::general(GeneralCheck::Reference, "answer", words)),
        }
    }

    /// The rule that offers a legal move answers for what the server does with it.
    fn blame_offer(&self, moments: &[Moment], made: &Value, cause: String) -> Result<Breach, Stop> {
        let machine = self.judge.spare()?;
        let last = Moment {
            answers: Some(refusal_of(made)),
            ..moments[moments.len() - 1].clone()
        };
        let found =
            machine.judge_position(&machine.position(&last.position)?, last.step().claims, None)?;
        Ok(
            match found.into_iter().find_map(|one| one.blamed?.decision) {
                Some(decision) => Breach::new(decision, cause),
                None => Breach::general(GeneralCheck::Reference, "move", cause),
            },
        )
    }

    fn blame_difference(
        &self,
        differences: &[Difference],
        moments: &[Moment],
        when: &str,
    ) -> Result<Breach, Stop> {
        let (machine, last) = (self.judge.spare()?, moments.len() - 1);
        let listed = show_differences(differences);
        if !self.game.course.stations[last].is_wrong {
            return self.blame_answer(moments, &format!("{when}the server tells that {listed}"));
        }
        let field = differences
            .first()
            .and_then(|one| one.field.split(['.', '[']).next());
        let (words, drawers) = match last.checked_sub(1).map(|before| &moments[before]) {
            None => (
                format!("no deal fits what the server tells: {listed}"),
                machine.dealers()?,
            ),
            Some(before) => {
                let made = before.played.clone().unwrap_or_default();
                let words = format!(
                    "{when}after {}, the server tells that {listed}",
                    moves::show(&made)
                );
                let [from, to] =
                    [before, &moments[last]].map(|one| machine.position(&one.position));
                if let Some(found) = machine.judge_move(&from?, &made, &to?, false)?.first() {
                    return self.explained(found, moments, last - 1, &words);
                }
                (words, machine.drawers()?)
            }
        };
        // Each seat's word may fit some draw, and no draw all of them.
        let gives =
            |(_, fields): &&(_, Vec<String>)| fields.iter().any(|one| Some(one.as_str()) == field);
        let rule = drawers.iter().find(gives).or(drawers.first());
        let mut breach = match rule.and_then(|(rule, _)| rule.decision.as_ref()) {
            Some(decision) => Breach::new(decision, words),
            None => Breach::general(GeneralCheck::Reference, "position", words),
        };
        let side = |value: fn(&Difference) -> &Value| {
            let fields = differences
                .iter()
                .map(|one| (one.field.clone(), value(one).clone()));
            Some(json!(Map::from_iter(fields)))
        };
        (breach.exchange.expected, breach.exchange.actual) =
            (side(|one| &one.expected), side(|one| &one.actual));
        Ok(breach)
    }

    fn explained(
        &self,
        found: &Disagreement,
        moments: &[Moment],
        index: usize,
        words: &str,
    ) -> Result<Breach, Stop> {
        let witness = self.judge.witness(self.dealer)?;
        let steps = Vec::from_iter(moments.iter().map(Moment::step));
        let habit = witness.recognise(&steps[index..], found);
        let mut breach = blame(witness, found, (&steps, index), habit, self.explains);
        let of_engine = found.mismatch.to_string();
        let explained = breach.explanation.iter_mut().map(|one| &mut one.cause);
        for cause in explained.chain([&mut breach.cause]) {
            *cause = cause.replacen(&of_engine, words, 1);
        }
        // A server takes no request, and its answers are no list to set beside the legal moves.
        breach.exchange.request = None;
        if steps[index].claims.refused.is_some()
            && breach
                .exchange
                .actual
                .as_ref()
                .is_some_and(|it| it.get("result").is_none())
            && index + 1 == steps.len()
        {
            breach.exchange.actual = None;
        }
        Ok(breach)
    }
}

fn describe(kind: Cheat, Sending { seat, r#move, wire }: &Sending) -> String {
    let made = moves::bare(r#move);
    let shown = match made == wire {
        true => format!("{} from seat {seat}", brief(made)),
        false => format!("{} (sent as {}) from seat {seat}", brief(made), brief(wire)),
    };
    match kind {
        Cheat::Forbidden => format!("{shown}, which is forbidden"),
        Cheat::NotOffered => format!("{shown}, which no rule offers"),
        Cheat::OutOfTurn => format!("{shown}, who is not on turn"),
        Cheat::Repeated => format!("{shown} a second time"),
        Cheat::Malformed => format!("{wire} from seat {seat}, which is no move"),
        Cheat::AfterEnd => format!("{shown} after the end"),
    }
}

fn breakdown(ploy: &Ploy, sent: Option<&Sending>, cause: &str) -> Breach {
    let (check, when) = match (ploy, sent) {
        (Ploy::Cheat(kind), Some(sent)) => (
            GeneralCheck::RefusesIllegal,
            format!("on {}", describe(*kind, sent)),
        ),
        (Ploy::Cheat(_), None) => (
            GeneralCheck::RefusesIllegal,
            "on a message that is no frame".to_owned(),
        ),
        (Ploy::Timer, _) => (
            GeneralCheck::TimerMoves,
            "when the time runs out".to_owned(),
        ),
        (Ploy::Return(seat), _) => (
            GeneralCheck::Resumes,
            format!("when seat {seat} drops and returns"),
        ),
        (_, Some(sent)) => (
            GeneralCheck::AcceptsLegal,
            format!("on the legal move {}", moves::show(&sent.r#move)),
        ),
        (_, None) => (GeneralCheck::AcceptsLegal, "at the deal".to_owned()),
    };
    Breach::general(
        check,
        "breaks-down",
        format!("the server breaks down {when}: {cause}"),
    )
}
