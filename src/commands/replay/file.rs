//! The records of a file, judged one at a time and kept only as far as a report can show them.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};

use super::{Replay, ReplayOptions, Replayer, Setups};
use crate::base::error::Error;
use crate::base::jobs::in_order;
use crate::finding::{Finding, Party};
use crate::play::Record;
use crate::play::records::{self, Entry, Warnings};
use crate::project::logs::{LogReader, holds_ours};
use crate::project::{GameChoice, Harness};
use crate::spec::SpecError;

/// Records are kept move by move until they have this many positions together.
const MAX_POSITIONS: usize = 15_000;
/// Of later failures, and of records that cannot be read, this many each are kept.
const MAX_LISTED: usize = 1000;
/// So many records wait for a job.
const READ_AHEAD: usize = 16;

/// Why a record was not replayed.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    /// The other records of its file can still be.
    #[error(transparent)]
    Unreadable(#[from] SpecError),
    #[error(transparent)]
    Fatal(#[from] Error),
}

/// What became of every record of a file.
#[derive(Default)]
pub struct Replays {
    /// The first records, move by move.
    pub shown: Vec<Replay>,
    /// The first failures of the other records.
    pub later_failures: Vec<Finding>,
    /// The first records that could not be read.
    pub unreadable: Vec<SpecError>,
    pub counts: Counts,
    pub warnings: Warnings,
    positions: usize,
}

#[derive(Default)]
pub struct Counts {
    pub replayed: u64,
    pub moves: u64,
    pub failures: u64,
    pub unreadable: u64,
}

impl Replays {
    pub fn add(&mut self, line: usize, mut replay: Replay) {
        self.warnings.add(line, replay.warnings.drain(..));
        self.counts.replayed += 1;
        self.counts.moves += replay.seen().count() as u64;
        self.counts.failures += replay.failures.len() as u64;
        // Its opening and its close have a picture too.
        self.positions += replay.frames.len() + 2;
        if self.shown.is_empty() || self.positions <= MAX_POSITIONS {
            self.shown.push(replay);
        } else {
            let room = MAX_LISTED - self.later_failures.len();
            self.later_failures
                .extend(replay.failures.into_iter().take(room));
        }
    }

    fn refuse(&mut self, error: SpecError) {
        self.counts.unreadable += 1;
        if self.unreadable.len() < MAX_LISTED {
            self.unreadable.push(error);
        }
    }
}

/// Replays every record of a file, on the harness's jobs. `each` sees every verdict in the file's
/// order, which the result may only count. A file whose only record cannot be read is an error.
pub fn replay_file(
    harness: &Harness<'_>,
    text: &str,
    named: Option<&GameChoice>,
    options: ReplayOptions<'_>,
    mut each: impl FnMut(Result<&Replay, &SpecError>) -> Result<(), Error> + Send,
) -> Result<Replays, Error> {
    let file = options.name();
    let games = match named.filter(|choice| choice.game.has_notation()) {
        Some(_) => harness.project.built_ins.games.clone(),
        None => harness.notations(),
    };
    let is_notated = games.iter().any(|game| game.import(file, text).is_some());
    let reader = LogReader::of(harness, named.map(|choice| choice.game.name()));
    let log = match reader
        .filter(|_| !is_notated && !options.is_record_itself() && !holds_ours(file, text))
    {
        Some(mut reader) => Some(
            reader
                .read(file, text)?
                .map_err(|cause| SpecError::new(file, 0, cause))?,
        ),
        None => None,
    };
    let entries = || -> Box<dyn Iterator<Item = Entry>> {
        match &log {
            Some(lines) => Box::new(records::entries_of_log(file, lines)),
            None => Box::new(records::entries(file, text, &games)),
        }
    };
    if games.is_empty() && log.is_none() && !text.trim().is_empty() && !text.contains('{') {
        let cause = "the file holds no record. If it is your game's own log, give the adapter a `read`, and name it with --engine";
        return Err(SpecError::new(file, 0, cause).into());
    }
    let is_collection = entries().nth(1).is_some();
    let (mut replays, mut ending) = (Replays::default(), Ok(()));
    let mut take = |(line, place): (usize, String),
                    verdict: Result<Replay, ReplayError>|
     -> Result<(), Error> {
        match verdict {
            Ok(mut replay) => {
                if is_collection {
                    locate(&mut replay.failures, file, &place);
                }
                each(Ok(&replay))?;
                replays.add(line, replay);
            }
            Err(ReplayError::Unreadable(error)) if is_collection => {
                each(Err(&error))?;
                replays.refuse(error);
            }
            Err(error) => return Err(Error::new(error.to_string())),
        }
        Ok(())
    };
    let (setups, has_failed) = (Setups::default(), AtomicBool::new(false));
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
        scope.spawn(move || entries().enumerate().all(|read| sender.send(read).is_ok()));
        let queue = Mutex::new((receiver, BTreeMap::new()));
        let numbered = |number: usize| {
            let (arriving, early) = &mut *queue.lock().ok()?;
            while !early.contains_key(&number) {
                early.extend([arriving.recv().ok()?]);
            }
            early.remove(&number)
        };
        in_order(
            u64::MAX,
            if is_collection { harness.jobs } else { 1 },
            || (Replayer::new(&setups), LastChoice::default()),
            |(replayer, last), number| {
                let judged = numbered(number as usize).map(|mut entry: Entry| {
                    let choice = last.of(harness, &entry, file, named);
                    let verdict = (choice.map_err(ReplayError::from)).and_then(|choice| {
                        replay_as(replayer, harness, &mut entry, &choice, options)
                    });
                    ((entry.line, entry.place(file)), verdict)
                });
                (judged.is_some() && !has_failed.load(Relaxed), judged)
            },
            |judged| {
                if let Some((line, verdict)) = judged.filter(|_| ending.is_ok()) {
                    ending = take(line, verdict);
                    has_failed.store(ending.is_err(), Relaxed);
                }
            },
        );
    });
    ending.map(|()| replays)
}

/// The game and the variant that a job's last record named, and what they meant. Finding that out
/// may take a run of the rule code.
#[derive(Default)]
struct LastChoice(Option<([Option<String>; 2], GameChoice)>);

impl LastChoice {
    fn of(
        &mut self,
        harness: &Harness<'_>,
        entry: &Entry,
        file: &str,
        named: Option<&GameChoice>,
    ) -> Result<GameChoice, SpecError> {
        let names = [entry.game(), entry.variant()].map(|name| name.map(str::to_owned));
        match &self.0 {
            Some((last, choice)) if *last == names && entry.content.is_ok() => Ok(choice.clone()),
            _ => choice_of(harness, entry, file, named)
                .inspect(|choice| self.0 = Some((names, choice.clone()))),
        }
    }
}

/// The game that a record is of. `named` is for one that does not say, or leaves out its variant.
/// For an engine that serves several games of its own, it picks one whatever the record says.
pub fn choice_of(
    harness: &Harness<'_>,
    entry: &Entry,
    file: &str,
    named: Option<&GameChoice>,
) -> Result<GameChoice, SpecError> {
    entry.content.as_ref().map_err(SpecError::clone)?;
    let game = entry.game();
    let is_named = |choice: &&GameChoice| {
        let is_variant =
            |game: &str| choice.variant.is_some() && choice.game.name().eq_ignore_ascii_case(game);
        !choice.game.has_notation() || game.is_none_or(is_variant)
    };
    if let Some(choice) = named.filter(is_named) {
        return Ok(choice.clone());
    }
    let find = |written: Option<&str>| {
        let choice = harness.game(written);
        choice.map_err(|error| SpecError::new(file, entry.line, error.to_string()))
    };
    let choice = find(game)?;
    match game.zip(entry.variant()) {
        Some((game, variant)) if choice.game.has_notation() => {
            find(Some(&format!("{game}:{variant}")))
        }
        _ => Ok(choice),
    }
}

/// `named` is the game of a record that does not say.
pub fn replay_entry(
    harness: &Harness<'_>,
    entry: &mut Entry,
    named: Option<&GameChoice>,
    options: ReplayOptions<'_>,
) -> Result<Replay, ReplayError> {
    let choice = choice_of(harness, entry, options.name(), named)?;
    let setups = Setups::default();
    replay_as(
        &mut Replayer::new(&setups),
        harness,
        entry,
        &choice,
        options,
    )
}

fn replay_as<'h>(
    replayer: &mut Replayer<'_, 'h>,
    harness: &Harness<'h>,
    entry: &mut Entry,
    choice: &GameChoice,
    options: ReplayOptions<'_>,
) -> Result<Replay, ReplayError> {
    let (file, line) = (options.name(), entry.line);
    let at_entry = |error: SpecError| match error.line {
        0 if error.file == file => SpecError { line, ..error },
        _ => error,
    };
    let record = entry.record(file, &*choice.game)?;
    entry.check_keys(&*choice.game);
    let replayed = match replayer.judge(harness, choice, &record, options) {
        Err(ReplayError::Unreadable(refusal)) => match without_engine(harness, choice, &record) {
            Some((alone, choice)) if !options.strict => replayer
                .judge(&alone, &choice, &record, options)
                .map(|mut replay| {
                    let warning = format!("the documents alone judged this, as {}", refusal.cause);
                    replay.warnings.push(warning);
                    replay
                }),
            _ => Err(refusal.into()),
        },
        other => other,
    };
    let mut replay = match replayed {
        Err(ReplayError::Unreadable(error)) => {
            // A mistyped key is often why.
            let mut error = at_entry(error);
            if let Some(number) = entry.number {
                error.cause = format!("game {number}: {}", error.cause);
            }
            error
                .cause
                .extend(entry.warnings.iter().map(|slip| format!("; {slip}")));
            return Err(error.into());
        }
        replay => replay?,
    };
    let mut failures = replay.failures.iter();
    if let Some(other) = &entry.resembles
        && let Some(breach) = failures.find(|found| found.party == Party::Record)
    {
        return Err(SpecError::new(file, line, format!("{}; {other}", breach.cause)).into());
    }
    replay.warnings.append(&mut entry.warnings);
    Ok(replay)
}

/// The same game with no engine, for a log whose position the engine cannot start from.
fn without_engine<'a>(
    harness: &Harness<'a>,
    choice: &GameChoice,
    record: &Record,
) -> Option<(Harness<'a>, GameChoice)> {
    if harness.engine.is_none()
        || choice.game.has_notation()
        || !record.setup.contains_key("position")
    {
        return None;
    }
    let alone = harness.without_engine();
    let choice = alone.own_game(Some(choice.game.name()), None).ok()??;
    Some((alone, choice))
}

/// Names the record in each finding that names no move's line.
pub fn locate(findings: &mut [Finding], file: &str, place: &str) {
    let of_move = format!("({file}:");
    for finding in findings
        .iter_mut()
        .filter(|found| !found.cause.contains(&of_move))
    {
        finding.cause = format!("{place}: {}", finding.cause);
    }
}
