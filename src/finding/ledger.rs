//! Counts mismatches by kind, and keeps the first few of each.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::replies::Blames;
use super::search::Find;
use super::{Input, Party, REFUSAL, Settings};
use crate::adapter::refusal;
use crate::play::walk::FailedGame;
use crate::play::{Exchange, GUESSED, GeneralCheck, Table};

/// Enough to tell a whole option from a slip, and to meet a second fault behind a common one.
const KEPT: usize = 24;
/// Enough to see that the shortest game of a kind is not typical of it.
const SAMPLED: usize = 7;

#[derive(Clone, Debug)]
pub struct Mismatch {
    /// The fuzz case or the slice of a proof. The lowest are kept, whichever job met them first.
    pub case: u64,
    pub party: Party,
    /// Empty if only a change to the rules can tell.
    pub decision: String,
    /// Empty if the request and the reply say it all.
    pub cause: String,
    pub input: Option<Input>,
    /// Absent if the built-in engine or bot can be asked again.
    pub actual: Option<Value>,
    /// The game that shows it, if no one request does.
    pub line: Option<Box<Line>>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub seed: Option<u64>,
    pub failure: FailedGame,
    pub is_alone: bool,
    /// It began as its `setup` says, and not as its seed alone would have it.
    pub is_loaded: bool,
}

impl Mismatch {
    /// An engine's wrong reply.
    pub fn of_reply(oracle: &impl Blames, case: u64, input: Input, actual: Value) -> Self {
        Self {
            case,
            party: Party::Engine,
            decision: oracle.blame(&input.request, &actual).unwrap_or_default(),
            cause: String::new(),
            input: Some(input),
            actual: Some(actual),
            line: None,
        }
    }

    /// What a game showed. `seed` is that of a game which can be dealt again.
    pub fn of_failure(
        table: &dyn Table,
        case: u64,
        seed: Option<u64>,
        failure: FailedGame,
    ) -> Self {
        let breach = &failure.breach;
        let Exchange {
            request, actual, ..
        } = &*breach.exchange;
        let stands_alone = |request: &&Value| matches!(table.referee(request), Ok(Some(_)));
        let mismatch = Self {
            case,
            party: breach.party,
            decision: breach.decision.clone(),
            cause: breach.cause.clone(),
            input: request
                .as_ref()
                .filter(stands_alone)
                .cloned()
                .map(Input::of),
            actual: actual.clone(),
            line: None,
        };
        match (&mismatch.input, actual.as_ref().and_then(refusal)) {
            (Some(_), Some(_)) => Self {
                decision: REFUSAL.to_owned(),
                ..mismatch
            },
            (Some(_), None) => mismatch,
            (None, _) => Self {
                line: Some(Box::new(Line {
                    seed,
                    failure,
                    is_alone: false,
                    is_loaded: false,
                })),
                ..mismatch
            },
        }
    }

    /// The same, from a game that no other came before.
    #[must_use]
    pub fn alone(mut self) -> Self {
        self.line.iter_mut().for_each(|line| line.is_alone = true);
        self
    }

    /// The same with the setting of its game, which one that could not be dealt does not tell.
    #[must_use]
    pub fn under(mut self, setting: impl FnOnce() -> Map<String, Value>) -> Self {
        let untold = (self.line.as_mut()).filter(|line| !line.failure.setup.contains_key("values"));
        if let Some(line) = untold
            && let setting = setting()
            && !setting.is_empty()
        {
            line.failure
                .setup
                .insert("values".to_owned(), setting.into());
        }
        self
    }

    pub fn of_find(table: &dyn Table, case: u64, find: Find, setting: &Map<String, Value>) -> Self {
        let mismatch = Self::of_failure(table, case, Some(find.seed), find.failure);
        let mut mismatch = mismatch.alone().under(|| setting.clone());
        if let Some(line) = &mut mismatch.line {
            line.is_loaded = !line.failure.setup.is_empty();
        }
        mismatch
    }

    fn fault(&self) -> Fault {
        let breach = self.line.as_ref().map(|line| &line.failure.breach);
        breach.map_or((None, None), |breach| {
            (breach.fault.clone(), breach.variety)
        })
    }

    /// The shortest line is the best one to shrink.
    fn rank(&self) -> (usize, u64) {
        (
            self.line
                .as_ref()
                .map_or(0, |line| line.failure.moves.len()),
            self.case,
        )
    }
}

#[derive(Default)]
pub(super) struct Kind {
    pub count: u64,
    pub settings: Settings,
    pub first: Vec<Mismatch>,
    /// The games with the lowest cases, whatever their length.
    pub sample: Vec<Mismatch>,
}

/// A breach's fault and variety.
type Fault = (Option<String>, Option<u32>);

#[derive(Default)]
pub struct Ledger(BTreeMap<(Party, String, Fault), Kind>);

impl Ledger {
    pub fn note(&mut self, mismatch: Mismatch) {
        let kind = self
            .0
            .entry((mismatch.party, mismatch.decision.clone(), mismatch.fault()))
            .or_default();
        kind.count += 1;
        if let Some(line) = &mismatch.line {
            if let Some(Value::Object(setting)) = line.failure.setup.get("values") {
                kind.settings.add(&Settings::of(setting));
            }
            kind.add_to_sample(&mismatch);
        }
        kind.keep(&mismatch);
    }

    pub fn absorb(&mut self, other: Self) {
        for (key, theirs) in other.0 {
            let kind = self.0.entry(key).or_default();
            kind.count += theirs.count;
            kind.settings.add(&theirs.settings);
            theirs
                .sample
                .iter()
                .for_each(|game| kind.add_to_sample(game));
            theirs.first.iter().for_each(|mismatch| kind.keep(mismatch));
        }
    }

    /// Drops the kinds that `other` has too.
    pub fn drop_those_of(&mut self, other: &Self) {
        self.0.retain(|kind, _| !other.0.contains_key(kind));
    }

    /// In the order of their first cases.
    pub(super) fn into_kinds(self) -> Vec<Kind> {
        let is_guess =
            |(_, _, (fault, _)): &(Party, String, Fault)| fault.as_deref() == Some(GUESSED);
        let has_sure =
            (self.0.keys()).any(|key| !is_guess(key) && GeneralCheck::named(&key.1).is_none());
        let kinds = self
            .0
            .into_iter()
            .filter(|(key, _)| !(has_sure && is_guess(key)));
        let mut kinds: Vec<Kind> = kinds.map(|(_, kind)| kind).collect();
        kinds.sort_by_key(|kind| kind.first[0].case);
        kinds
    }

    pub fn count(&self) -> u64 {
        self.0.values().map(|kind| kind.count).sum()
    }

    /// The decisions blamed so far, before any shrinking.
    pub fn decisions(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|(_, decision, _)| decision.as_str())
    }
}

impl Kind {
    fn add_to_sample(&mut self, game: &Mismatch) {
        keep_lowest(&mut self.sample, SAMPLED, game, |game| game.case);
    }

    fn keep(&mut self, mismatch: &Mismatch) {
        keep_lowest(&mut self.first, KEPT, mismatch, Mismatch::rank);
    }
}

/// One for each key, so that the few that are kept differ.
fn keep_lowest<Key: Ord>(
    kept: &mut Vec<Mismatch>,
    most: usize,
    mismatch: &Mismatch,
    key: impl Fn(&Mismatch) -> Key,
) {
    if let Err(place) = kept.binary_search_by_key(&key(mismatch), &key)
        && place < most
    {
        kept.insert(place, mismatch.clone());
        kept.truncate(most);
    }
}
