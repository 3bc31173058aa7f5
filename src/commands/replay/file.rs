//! The records of a file, judged one at a time and kept only as far as a report can show them.

use super::{Replay, ReplayOptions, replay_record};
use crate::base::error::Error;
use crate::base::interrupt;
use crate::finding::{Finding, Party};
use crate::play::Record;
use crate::play::records::{self, Entry, Warnings};
use crate::project::{GameChoice, Harness};
use crate::spec::SpecError;

/// Records are kept move by move until they have this many positions together.
const MAX_POSITIONS: usize = 15_000;
/// Of later failures, and of records that cannot be read, this many each are kept.
const MAX_LISTED: usize = 1000;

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

/// Replays every record of a file. `each` sees every verdict, which the result may only count.
/// A file whose only record cannot be read is an error.
pub fn replay_file(
    harness: &Harness<'_>,
    text: &str,
    named: Option<&GameChoice>,
    options: ReplayOptions<'_>,
    mut each: impl FnMut(Result<&Replay, &SpecError>) -> Result<(), Error>,
) -> Result<Replays, Error> {
    let mut replays = Replays::default();
    let mut entries =
        records::entries(options.file, text, &harness.project.built_ins.games).peekable();
    let mut is_collection = false;
    while let Some(mut entry) = entries.next().filter(|_| !interrupt::requested()) {
        is_collection |= entries.peek().is_some();
        match replay_entry(harness, &mut entry, named, options) {
            Ok(mut replay) => {
                if is_collection {
                    locate(&mut replay.failures, options.file, entry.line);
                }
                each(Ok(&replay))?;
                replays.add(entry.line, replay);
            }
            Err(ReplayError::Unreadable(error)) if is_collection => {
                each(Err(&error))?;
                replays.refuse(error);
            }
            Err(error) => return Err(Error::new(error.to_string())),
        }
    }
    Ok(replays)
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
    let (file, line) = (options.file, entry.line);
    let at_entry = |error: SpecError| match error.line {
        0 if error.file == file => SpecError { line, ..error },
        _ => error,
    };
    let choice = choice_of(harness, entry, file, named)?;
    let record = entry.record(file, &*choice.game)?;
    entry.check_keys(&*choice.game);
    let replayed = match replay_record(harness, &choice, &record, options) {
        Err(ReplayError::Unreadable(refusal)) => match without_engine(harness, &choice, &record) {
            Some((alone, choice)) if !options.strict => {
                replay_record(&alone, &choice, &record, options).map(|mut replay| {
                    let warning = format!("the documents alone judged this, as {}", refusal.cause);
                    replay.warnings.push(warning);
                    replay
                })
            }
            _ => Err(refusal.into()),
        },
        other => other,
    };
    let mut replay = match replayed {
        Err(ReplayError::Unreadable(error)) => {
            // A mistyped key is often why.
            let mut error = at_entry(error);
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
pub fn locate(findings: &mut [Finding], file: &str, line: usize) {
    let place = format!("({file}:");
    for finding in findings
        .iter_mut()
        .filter(|found| !found.cause.contains(&place))
    {
        finding.cause = format!("{file}:{line}: {}", finding.cause);
    }
}
