//! What `check` runs besides the documents: pinned records, and cases that `--save` wrote.

mod place;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::finding::Finding;
use super::records::{self, Entry, JsonRecord};
use crate::error::Error;
use crate::games::{self, RECORD_FORMAT, op_of};
use crate::spec::{Spec, SpecError};
use crate::text;
use place::{Place, place};

pub const FOLDER: &str = "fixtures";

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/fixtures/pinned");

/// Files of these kinds are run or named.
const RECORD_EXTENSIONS: [&str; 4] = ["json", "jsonl", "ndjson", "pdn"];
/// Files of these kinds are mostly something else, and are looked at for records all the same.
const TEXT_EXTENSIONS: [&str; 2] = ["txt", "log"];
/// JSON that nobody takes for a fixture.
const SETTINGS_FILES: [&str; 3] = ["package.json", "package-lock.json", "tsconfig.json"];
/// A folder with a file of this name is not searched.
const SKIP_MARK: &str = ".renuncio-skip";
/// The file is read again for each.
const MAX_GAMES: usize = 100;
/// A warning names this many files.
const MAX_NAMED: usize = 5;

/// The records of one game in one file. They are read again when they are run, one at a time.
pub struct Pinned {
    /// `pinned.GAME.NAME`, for `--only`.
    pub id: String,
    pub file: String,
    /// Empty for a maker's records that name none.
    pub game: String,
    /// The file holds more than one record.
    pub is_collection: bool,
    /// What cannot be read is reported with the file's first game.
    is_first: bool,
    text: Arc<str>,
}

impl Pinned {
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        records::entries(&self.file, &self.text).filter(|entry| match place(entry) {
            Place::Game(game) => game == self.game,
            Place::Unreadable => self.is_first,
            Place::Case | Place::Unrun(_) | Place::Nowhere => false,
        })
    }
}

/// One request and its right reply, which runs with the examples of its decision.
#[derive(Serialize, Deserialize)]
pub struct SavedCase {
    #[serde(default)]
    pub format: u32,
    pub game: String,
    pub decision: String,
    pub ask: Value,
    pub expect: Value,
    #[serde(skip)]
    pub file: String,
}

#[derive(Default)]
pub struct Fixtures {
    pub pinned: Vec<Pinned>,
    pub cases: Vec<SavedCase>,
    /// The records of games that are not built in.
    pub own: Vec<Pinned>,
    /// The files of built-in games that the documents do not ask about.
    foreign: Vec<String>,
    /// What looks like a test and cannot be run.
    unrun: Vec<SpecError>,
    /// The other files that are not run, by the reason.
    unplaced: BTreeMap<String, Vec<String>>,
}

impl Fixtures {
    /// Those of the project that `spec` belongs to, and those in `more`. The built-in documents
    /// bring their own pinned records. A record of a game that `spec` never asks about is not run.
    pub fn of_games_in(spec: &Spec, more: &[PathBuf]) -> Result<Self, SpecError> {
        let (mut fixtures, mut seen) = (Self::default(), HashSet::new());
        for folder in more.iter().cloned().chain(project_folder(spec)) {
            fixtures.visit(&folder, &mut seen)?;
        }
        let files = BUILT_IN
            .dirs()
            .flat_map(Dir::files)
            .filter(|_| spec.root.is_none());
        for file in files {
            let path = Path::new(FOLDER).join("pinned").join(file.path());
            if !path.exists() {
                fixtures.read(&path, text::decode(file.contents()))?;
            }
        }
        let is_stray = |case: &&SavedCase| {
            spec.decision(&case.decision).is_none() && !games::is_mentioned(spec, &case.game)
        };
        for case in fixtures.cases.iter().filter(is_stray) {
            if games::named(&case.game).is_some() && spec.game.is_none() {
                fixtures.foreign.push(case.file.clone());
                continue;
            }
            let ids = spec.decisions.iter().map(|decision| &decision.id);
            let cause = format!(
                "this case is not run, as the documents have no decision `{}`{}",
                case.decision,
                text::suggestion(&case.decision, ids)
            );
            fixtures.unrun.push(SpecError::new(&case.file, 0, cause));
        }
        let is_foreign = |pinned: &mut Pinned| !games::is_mentioned(spec, &pinned.game);
        // A maker's game may have the name of one of ours.
        let is_namesake = |pinned: &mut Pinned| {
            spec.game
                .as_ref()
                .is_some_and(|own| own.name.eq_ignore_ascii_case(&pinned.game))
        };
        fixtures
            .own
            .extend(fixtures.pinned.extract_if(.., is_namesake));
        for pinned in fixtures.pinned.extract_if(.., is_foreign) {
            // Documents that name no game may be about a maker's own checkers.
            if spec.game.is_none() && pinned.entries().any(|entry| is_makers(&pinned, &entry)) {
                let cause = format!(
                    "this record is not run: if `{0}` is your own game, add a block `game: {0}` to its documents",
                    pinned.game
                );
                fixtures.unrun.push(SpecError::new(&pinned.file, 0, cause));
            } else {
                fixtures.foreign.push(pinned.file);
            }
        }
        fixtures
            .pinned
            .sort_by(|left, right| left.id.cmp(&right.id));
        Ok(fixtures)
    }

    /// What looks like a test and is not run, which fails `check`. `runs_own` says whether a maker's
    /// game is played.
    pub fn unrun(&self, runs_own: bool) -> Vec<SpecError> {
        let unplayed = self.own.iter().filter(|_| !runs_own).map(|pinned| {
            let cause = "this record is not run, as it names no built-in game, and no engine or \
                         `rule.start` plays a game of your own";
            SpecError::new(&pinned.file, 0, cause)
        });
        self.unrun.iter().cloned().chain(unplayed).collect()
    }

    /// A line for each reason why other files, which test nothing of this game, are not run.
    pub fn passed_over(&self) -> Vec<String> {
        let mut unplaced = self.unplaced.clone();
        if !self.foreign.is_empty() {
            let reason = "the documents do not ask about the game".to_owned();
            unplaced.insert(reason, self.foreign.clone());
        }
        let line = |(reason, mut files): (String, Vec<String>)| {
            files.dedup();
            let more = files.split_off(files.len().min(MAX_NAMED)).len();
            let more = (more > 0).then(|| format!(" and {more} more"));
            format!(
                "Not run, as {reason}: {}{}",
                files.join(", "),
                more.unwrap_or_default()
            )
        };
        unplaced.into_iter().map(line).collect()
    }

    fn leave_out(&mut self, place: String, reason: &str) {
        self.unplaced
            .entry(reason.to_owned())
            .or_default()
            .push(place);
    }

    fn note_unread(&mut self, path: &Path, error: SpecError) {
        match has_extension(path, &RECORD_EXTENSIONS) {
            true => self.unrun.push(error),
            false => self.leave_out(error.to_string(), "the file cannot be read"),
        }
    }

    fn visit(&mut self, path: &Path, seen: &mut HashSet<PathBuf>) -> Result<(), SpecError> {
        let unreadable = |cause| {
            SpecError::new(
                path.display().to_string(),
                0,
                format!("cannot be read: {cause}"),
            )
        };
        if path.is_symlink() && !path.exists() {
            let error = SpecError::new(path.display().to_string(), 0, "the link leads nowhere");
            self.note_unread(path, error);
            return Ok(());
        }
        if !seen.insert(path.canonicalize().map_err(unreadable)?) {
            return Ok(());
        }
        if !path.is_dir() {
            return match text::read(path) {
                Ok(text) => self.read(path, text),
                Err(error) if has_extension(path, &["json", "pdn"]) => Err(error),
                Err(error) => {
                    self.note_unread(path, error);
                    Ok(())
                }
            };
        }
        let mut entries: Vec<_> = path
            .read_dir()
            .map_err(unreadable)?
            .flatten()
            .map(|entry| entry.path())
            .collect();
        entries.sort();
        for entry in entries {
            let name = entry
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase();
            let is_folder = entry.is_dir()
                && !name.starts_with('.')
                && name != "node_modules"
                && !entry.join(SKIP_MARK).exists();
            let may_hold_records = has_extension(&entry, &RECORD_EXTENSIONS)
                || has_extension(&entry, &TEXT_EXTENSIONS);
            // A link to a file that is gone would otherwise be passed over.
            let is_file = entry.is_file() || !entry.exists();
            if is_folder
                || (may_hold_records && is_file && !SETTINGS_FILES.contains(&name.as_str()))
            {
                self.visit(&entry, seen)?;
            }
        }
        Ok(())
    }

    fn read(&mut self, path: &Path, text: String) -> Result<(), SpecError> {
        let (file, text) = (path.display().to_string(), Arc::<str>::from(text));
        let mut games = Vec::from_iter(records::notation_of(&file, &text).map(str::to_owned));
        let (mut count, mut cases, mut first_error, mut unplaced) = (0, 0, None, None);
        let mut unrun = None;
        // Every game of a file in a game's own notation is of that game, so two are enough to look at.
        let most = if games.is_empty() { usize::MAX } else { 2 };
        for entry in records::entries(&file, &text).take(most) {
            count += 1;
            let place = place(&entry);
            let cause = match place {
                Place::Unrun(cause) => Some(cause.to_owned()),
                Place::Game(_) => entry.json().and_then(place::unread_result),
                _ => None,
            };
            unrun = unrun.or(cause.map(|cause| SpecError::new(&file, entry.line, cause)));
            match place {
                Place::Game(game) if games.contains(&game) => {}
                Place::Game(_) if games.len() == MAX_GAMES => {
                    let cause = format!("a file may hold records of at most {MAX_GAMES} games");
                    return Err(SpecError::new(&file, entry.line, cause));
                }
                Place::Game(game) => games.push(game),
                Place::Case => {
                    cases += 1;
                    self.cases.push(saved_case(&file, &entry)?);
                }
                Place::Unreadable => first_error = first_error.or(entry.content.err()),
                Place::Unrun(_) => {}
                Place::Nowhere => unplaced = unplaced.or(Some(entry.line)),
            }
        }
        if let Some(line) = unplaced {
            self.leave_out(format!("{file}:{line}"), "it does not look like a record");
        }
        self.unrun.extend(unrun);
        match first_error.filter(|_| games.is_empty()) {
            Some(error) if cases > 0 || (has_extension(path, &["json"]) && is_damaged(&text)) => {
                return Err(error);
            }
            Some(error) if place::hides_record(&text) => {
                let cause = format!("this looks like a record, and is not run: {}", error.cause);
                self.unrun.push(SpecError { cause, ..error });
            }
            Some(error) if error.line == 0 && has_extension(path, &TEXT_EXTENSIONS) => {}
            Some(_) if unplaced.is_none() => {
                self.leave_out(file.clone(), "`replay` finds no record in the file");
            }
            _ => {}
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        for (index, game) in games.into_iter().enumerate() {
            let label = if game.is_empty() { "own" } else { &game };
            let list = match games::named(&game) {
                Some(_) => &mut self.pinned,
                None => &mut self.own,
            };
            list.push(Pinned {
                id: text::fold(&format!("pinned.{label}.{name}")).into_owned(),
                file: file.clone(),
                game,
                is_collection: count > 1,
                is_first: index == 0,
                text: Arc::clone(&text),
            });
        }
        Ok(())
    }
}

/// Whether a record has a start or moves that the built-in game of its name never has.
fn is_makers(pinned: &Pinned, entry: &Entry) -> bool {
    let has_start = |json: &JsonRecord| {
        ["position", "state"]
            .iter()
            .any(|key| json.fields.contains_key(*key))
    };
    entry.json().is_some_and(has_start) || entry.built_in(&pinned.file).is_err()
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

fn saved_case(file: &str, entry: &Entry) -> Result<SavedCase, SpecError> {
    let fields = entry.json().map(|json| json.fields.clone());
    let case = SavedCase::deserialize(Value::from(fields))
        .map_err(|error| SpecError::new(file, entry.line, format!("bad case: {error}")))?;
    Ok(SavedCase {
        file: file.to_owned(),
        ..case
    })
}

/// Whether a file in which nothing can be read is ours all the same: cut short, or from a later version.
fn is_damaged(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
        #[serde(alias = "ask", alias = "records")]
        moves: Option<IgnoredAny>,
    }
    let is_later = |head: Versioned| head.format > RECORD_FORMAT && head.moves.is_some();
    let lowered = text.to_lowercase();
    lowered.contains("\"format\"")
        && lowered.contains("\"game\"")
        && (serde_json::from_str::<IgnoredAny>(text).is_err()
            || serde_json::from_str(text).is_ok_and(is_later))
}

/// The nearest `fixtures` folder above the documents, looking no higher than the working folder.
/// Documents outside that have one beside them, or beside their `spec` folder.
fn project_folder(spec: &Spec) -> Option<PathBuf> {
    let root = spec.root.as_deref().unwrap_or(Path::new(""));
    let is_inside = root.is_relative() && !root.starts_with("..");
    let levels = if is_inside {
        usize::MAX
    } else {
        1 + usize::from(root.ends_with("spec"))
    };
    root.ancestors()
        .take(levels)
        .map(|folder| folder.join(FOLDER))
        .find(|folder| folder.is_dir())
}

/// Whether `check` looks in this folder without being told to.
pub fn is_searched(spec: &Spec, folder: &Path) -> bool {
    let project = project_folder(spec).and_then(|project| project.canonicalize().ok());
    project
        .zip(folder.canonicalize().ok())
        .is_some_and(|(project, folder)| folder.starts_with(project))
}

/// A finding as a record or a case, if it has a record or one request that shows it.
fn fixture_of(finding: &Finding) -> Option<Value> {
    finding.record.clone().or_else(|| {
        let ask = finding.request.clone()?;
        let game = games::owner_of(op_of(&ask)).map_or("", |game| game.name());
        Some(games::to_reply(&SavedCase {
            format: RECORD_FORMAT,
            game: game.to_owned(),
            decision: finding.decision.clone(),
            ask,
            expect: finding.expected.clone()?,
            file: String::new(),
        }))
    })
}

/// Writes a finding as a fixture, named by its decision and its content. None if it makes none.
pub fn save(folder: &Path, finding: &Finding) -> Result<Option<PathBuf>, Error> {
    let Some(fixture) = fixture_of(finding) else {
        return Ok(None);
    };
    let text = format!("{fixture:#}\n");
    let hash = Sha256::digest(&text);
    let name = finding
        .decision
        .replace(|c: char| !c.is_alphanumeric() && c != '.', "-");
    let path = folder.join(format!(
        "{name}-{:02x}{:02x}{:02x}.json",
        hash[0], hash[1], hash[2]
    ));
    let written =
        std::fs::create_dir_all(folder).and_then(|()| text::write_atomically(&path, text));
    written.map_err(|error| Error::new(format!("cannot write {}: {error}", path.display())))?;
    Ok(Some(path))
}
