//! The starts that a project brings besides its deal: its pinned records and its examples.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::rc::Rc;

use serde_json::{Map, Value};

use super::Search;
use super::step::{GameStart, Step, Voucher};
use super::subject::GameToPlay;
use crate::adapter::op_of;
use crate::code::{Attention, Machine, Manner, TRY};
use crate::play::own::setting_of;
use crate::play::{Record, Stop};
use crate::project::fixtures::Fixtures;
use crate::project::{GameChoice, Harness};
use crate::spec::{Example, Values};

/// Of each sort, in all and in one round.
const MOST_READ: usize = 1000;
const MOST_PLAYED: usize = 16;
/// The games that must end rightly from an example's position.
const TRIAL_GAMES: usize = 3;

pub struct Starts {
    records: Vec<GameToPlay>,
    /// Each position with its file and line.
    examples: Vec<(Value, String)>,
}

impl Starts {
    /// What cannot be read is left to `check` to report.
    pub fn of(harness: &Harness<'_>, choice: &GameChoice, folders: &[PathBuf]) -> Self {
        let fixtures = Fixtures::of(harness, folders).map_or(Vec::new(), |fixtures| fixtures.own);
        let is_ours = |game: &str| game.is_empty() || game.eq_ignore_ascii_case(choice.game.name());
        // A record or an example is of the documents' own setting, unless it names another.
        let (spec, written) = (harness.spec, Values::of(harness.spec));
        let usual = choice.variety(harness).usual(&written);
        let is_in_force = |setting: &Map<String, Value>| {
            (setting.iter()).all(|(id, value)| harness.played().get(id) == Some(value))
        };
        let is_playable = |record: &Record| {
            !record.setup.contains_key("state")
                && setting_of(record, spec, &usual).is_ok_and(|setting| is_in_force(&setting))
        };
        let records = fixtures
            .iter()
            .filter(|pinned| is_ours(&pinned.game))
            .flat_map(|pinned| {
                let read = pinned
                    .entries()
                    .map(|entry| entry.record(&pinned.file, &*choice.game));
                read.flatten().filter(is_playable)
            });
        let script = |record: Record| GameToPlay {
            seed: record.seed.unwrap_or_default().0,
            moves: record.script(),
            position: record
                .setup
                .get("position")
                .filter(|it| !it.is_null())
                .cloned(),
            then: None,
        };
        let examples = harness.spec.decisions.iter().flat_map(|decision| {
            let is_for_engine = |ask: &Value| op_of(ask) == TRY && ask["engine"] != false;
            let is_for_now = |example: &Example| {
                let mut setting = usual.clone();
                setting.extend(decision.conditions(example));
                setting.len() == usual.len() && is_in_force(&setting)
            };
            let asked = (decision.examples.iter())
                .filter(move |it| is_for_now(it) && is_for_engine(&it.ask));
            asked.map(|it| {
                (
                    it.ask["position"].clone(),
                    format!("{}:{}", decision.file, it.line),
                )
            })
        });
        Self {
            records: records.take(MOST_READ).map(script).collect(),
            examples: examples.take(MOST_READ).collect(),
        }
    }

    pub(super) fn has_positions(&self) -> bool {
        !self.examples.is_empty() || self.records.iter().any(|script| script.position.is_some())
    }
}

impl Search<'_, '_> {
    fn some<T: Clone>(&mut self, all: &[T]) -> Vec<T> {
        let mut some = Vec::from_iter(all);
        self.explorer.dice.shuffle(&mut some);
        some.into_iter().take(MOST_PLAYED).cloned().collect()
    }

    /// `check` reports what is wrong in a record itself, so its faults are not noted here.
    pub(super) fn take_records(&mut self) -> Result<(), Stop> {
        for script in self.some(&self.round.starts.records) {
            let start = script.start(None);
            if script.position.is_none() || self.lack.is_none() {
                let game = self
                    .subject
                    .play(script)?
                    .filter(|game| game.failures.is_empty());
                game.and_then(|game| self.explorer.follow(&game.course, start, None));
            }
        }
        Ok(())
    }

    /// Most examples give only what their own moves need, and no game has such a position. One is
    /// a start if it is as whole as the positions of `games`, and the rules can finish it.
    pub(super) fn take_examples(&mut self, games: &[Rc<Step>]) -> Result<(), Stop> {
        let mut examples = self.round.starts.examples.clone();
        let Some(first) = games.first().filter(|_| !examples.is_empty()) else {
            return Ok(());
        };
        let guide = &self.explorer.guide;
        let deal = guide.position(&first.earlier(first.depth).node)?;
        let (mut fewest, mut most) = (usize::MAX, 0);
        for step in games.iter().flat_map(Step::backward) {
            let pieces = pieces(&guide.position(&step.node)?);
            (fewest, most) = (fewest.min(pieces), most.max(pieces));
        }
        examples.retain(|(position, _)| is_whole(position, &deal, fewest..=most, &guide.machine));
        for (position, place) in self.some(&examples) {
            let voucher = Some(Voucher::Example(place));
            if !self.explorer.plays_alone() {
                let script = GameToPlay {
                    position: Some(position),
                    ..self.new_game(Vec::new())
                };
                self.test_and_follow(script, voucher)?;
            } else if (0..TRIAL_GAMES).all(|_| self.ends_rightly(&position)) {
                self.explorer.play_from(
                    &position,
                    GameStart {
                        voucher,
                        ..GameStart::default()
                    },
                );
            }
        }
        Ok(())
    }

    fn ends_rightly(&mut self, position: &Value) -> bool {
        let guide = &self.explorer.guide;
        let (_, mut node) = (guide.ask_always(true), guide.start_at(position).ok());
        for _ in 0..crate::play::USUAL_MAX_MOVES {
            let (goes_on, is_amiss) = (guide.readings().legal_moves > 0, guide.readings().is_amiss);
            node = node.filter(|_| !is_amiss);
            let Some(here) = node.as_ref().filter(|_| goes_on) else {
                break;
            };
            self.explorer.moves += 1;
            node = guide
                .play(here, Manner::Any, Attention::Full)
                .ok()
                .flatten();
        }
        let _ = guide.ask_always(!self.round.has_engine);
        node.is_some()
    }
}

fn is_whole(
    position: &Value,
    deal: &Value,
    pieces_of_games: RangeInclusive<usize>,
    machine: &Machine,
) -> bool {
    let mut fields = deal.as_object().into_iter().flatten();
    position.is_object()
        && fields.all(|(name, field)| field.is_null() || position.get(name).is_some())
        && pieces_of_games.contains(&pieces(position))
        && matches!(
            machine
                .position(position)
                .and_then(|it| machine.broken_always(&it)),
            Ok(None)
        )
}

/// The items of all the lists in a value.
fn pieces(value: &Value) -> usize {
    match value {
        Value::Array(items) => items
            .iter()
            .map(|item| pieces(item).max(usize::from(!item.is_array())))
            .sum(),
        Value::Object(fields) => fields.values().map(pieces).sum(),
        _ => 0,
    }
}
