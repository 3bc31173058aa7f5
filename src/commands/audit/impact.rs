//! How much a change alters one game.

use serde::Serialize;
use serde_json::Value;

use super::change::{Aspect, Change};
use super::inference::{self, InferenceChange, Soundness};
use super::paired::{self, PairedPlay};
use super::trials::Trials;
use super::{Rules, Sample, tokens};
use crate::base::error::Error;
use crate::base::{Seed, interrupt};
use crate::code::{RuleCode, RuleKind};
use crate::finding::contrast::{Contrast, GAMES, Pair, Positions, Questions, Search};
use crate::finding::{Settings, TableOracle, Version};
use crate::play::own::UNNAMED;
use crate::play::study::Census;
use crate::play::{Origin, Picture};
use crate::project::{GameChoice, Owner};
use crate::spec::Variety;

/// The most requests of a built-in game that are searched for a difference.
const MOST_ASKED: usize = 50_000;

#[derive(Serialize)]
pub struct Difference {
    pub request: Value,
    pub old: Value,
    pub new: Value,
    /// Of the decisions that vary.
    #[serde(skip_serializing_if = "Settings::is_empty")]
    pub settings: Settings,
    #[serde(skip)]
    pub picture: Option<Picture>,
}

impl Difference {
    fn of(contrast: Contrast, picture: Option<Picture>) -> Self {
        Self {
            request: contrast.ask,
            old: contrast.first,
            new: contrast.second,
            settings: Settings::default(),
            picture,
        }
    }
}

#[derive(Serialize)]
pub struct Impact {
    pub game: String,
    /// The smallest position found in which the old and the new rules differ.
    pub position: Option<Difference>,
    /// In a maker's game, how many positions and requests were there to search.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub searched: Option<usize>,
    /// No position was found, but the same draws give another deal or another position.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub differs_by_chance: bool,
    /// None for a game whose positions are too many to count.
    pub legal_inputs: Option<Census>,
    /// None if a version of a maker's documents is not a whole game.
    pub play: Option<PairedPlay>,
    /// The commands that show the first changed hand, under the old rules and under the new.
    pub replay_old: Option<String>,
    pub replay_new: Option<String>,
    /// None for a game that lists no inferences.
    pub inferences: Option<Vec<InferenceChange>>,
}

/// The tables whose rules the change alters: by a value, or by an edit to a variant's file.
pub fn touched(old: &Rules, new: &Rules, changes: &[Change]) -> Result<Vec<GameChoice>, Error> {
    let moved = changes.iter().filter(|change| {
        change.changed.contains(&Aspect::Value)
            || old.values.get(&change.id) != new.values.get(&change.id)
    });
    let names: Vec<_> = moved
        .flat_map(|change| new.project.games_ruled_by(&change.id))
        .filter(|_| {
            [old, new]
                .iter()
                .any(|rules| rules.project.game_owner() != Owner::Maker)
        })
        .map(|game| game.name())
        .collect();
    let mut tables = Vec::new();
    for game in &new.project.built_ins.games {
        let earlier = game.variants(old.spec);
        for choice in GameChoice::all_of(game, new.spec)? {
            let variant = choice.variant.as_ref();
            let existed = variant.is_none_or(|name| earlier.contains(name));
            let edited =
                variant.is_some_and(|name| variant_text(old, name) != variant_text(new, name));
            if existed && (edited || names.contains(&game.name())) {
                tables.push(choice);
            }
        }
    }
    Ok(tables)
}

fn variant_text<'a>(rules: &Rules<'a>, name: &str) -> Option<&'a str> {
    let files = rules.spec.variant_files();
    files.get(name).map(|data| data.text.as_str())
}

pub fn measure(
    old: &Rules,
    new: &Rules,
    choice: &GameChoice,
    trials: &Trials,
) -> Result<Impact, Error> {
    let (before, after) = (old.table(choice)?, new.table(choice)?);
    let (before, after) = (before.as_ref(), after.as_ref());
    let census = before.study().and_then(|study| study.census(&new.values));
    let counted = census.as_ref().and_then(|census| census.smallest.clone());
    let play = paired::compare(before, after, false, trials);
    let seeds = play.first_changed_seed.map(|seed| seed.0).into_iter();
    let mut inferences = inference::compare(before, after, trials);
    for change in inferences.iter_mut().flatten() {
        let refuting = if change.becomes == Soundness::Unsound {
            new
        } else {
            old
        };
        change.reproduce = refuting.replay(choice, change.seed);
    }
    let harnesses = [old.harness(), new.harness()];
    let pair = Pair {
        first: TableOracle::new(&harnesses[0], choice, before),
        second: TableOracle::new(&harnesses[1], choice, after),
    };
    let seeds = seeds
        .chain(trials.seeds())
        .take_while(|_| !interrupt::requested());
    let hands = seeds.flat_map(|seed| {
        [&pair.first, &pair.second].map(|rules| rules.inputs_of(&Origin::of_seed(seed), &|_| true))
    });
    // What was counted is known to be the smallest.
    let found = match counted {
        Some(request) => pair.replies(&request),
        None => pair.search_inputs(hands.flatten().take(MOST_ASKED)),
    };
    let picture = found.as_ref().and_then(|found| after.draw(&found.ask));
    Ok(Impact {
        game: choice.label(),
        position: found.map(|found| Difference::of(found, picture)),
        searched: None,
        differs_by_chance: false,
        legal_inputs: census,
        replay_old: play
            .first_changed_seed
            .and_then(|seed| old.replay(choice, seed)),
        replay_new: play
            .first_changed_seed
            .and_then(|seed| new.replay(choice, seed)),
        play: Some(play),
        inferences,
    })
}

/// The same for a maker's game, by the code of both versions. None if one has no code, or the
/// change touches nothing that it runs.
pub fn measure_own(old: &Rules, new: &Rules, plan: &Sample) -> Result<Option<Impact>, Error> {
    let code = |rules: &Rules| RuleCode::of(rules.spec, &rules.values);
    let (Some(old_code), Some(new_code)) = (code(old)?, code(new)?) else {
        return Ok(None);
    };
    let all_code = |rules: &Rules| tokens::of_blocks(rules.spec, |_| true);
    let mut valued = new_code.script.valued().iter();
    if all_code(old) == all_code(new) && valued.all(|id| old.values.get(id) == new.values.get(id)) {
        return Ok(None);
    }
    let (old, new) = (&old.varying_with(new), &new.varying_with(old));
    let deals = |code: &RuleCode| code.machine().map(|machine| machine.has(RuleKind::Start));
    let are_whole = deals(&old_code)? && deals(&new_code)?;
    let (choice, mut play) = (plan.focus.own.as_ref(), None);
    if let Some(choice) = choice.filter(|_| are_whole) {
        let (before, after) = (old.table(choice)?, new.table(choice)?);
        play = Some(paired::compare(
            &*before,
            &*after,
            true,
            &plan.trials(choice),
        ));
    }
    let changed = play.as_ref().and_then(|play| play.first_changed_seed);
    let replay = |rules: &Rules| rules.replay(choice?, changed?);
    let mut impact = Impact {
        game: plan.focus.name.as_deref().unwrap_or(UNNAMED).to_owned(),
        differs_by_chance: false,
        position: None,
        searched: Some(0),
        legal_inputs: None,
        replay_old: replay(old),
        replay_new: replay(new),
        play,
        inferences: None,
    };
    let variety = Variety::of(new.spec, &new.values);
    let first = changed.map_or_else(
        || variety.usual(&new.values),
        |seed| variety.of_seed(seed.0),
    );
    let others = variety.cover(0).into_iter().filter(|other| *other != first);
    for mut setting in [first.clone()].into_iter().chain(others) {
        setting.retain(|id, _| variety.open().any(|(open, _)| open == id));
        let both = [old, new].map(|rules| rules.with(&setting));
        let (found, searched) = search_own(&both, are_whole, changed, plan)?;
        impact.searched = impact.searched.map(|sum| sum + searched);
        impact.differs_by_chance |= matches!(found, Search::OnlyByChance);
        if let Search::Found(mut all) = found {
            impact.differs_by_chance = false;
            impact.position = Some(Difference {
                settings: Settings::of(&setting),
                ..Difference::of(all.swap_remove(0), None)
            });
            break;
        }
    }
    Ok(Some(impact))
}

/// Looks for a position in which two versions differ, under one setting. It also gives how many
/// it searched. `changed` is the seed of a game that differs.
fn search_own(
    [old, new]: &[Rules; 2],
    are_whole: bool,
    changed: Option<Seed>,
    plan: &Sample,
) -> Result<(Search, usize), Error> {
    let code = |rules: &Rules| RuleCode::of(rules.spec, &rules.values);
    let (Some(old_code), Some(new_code)) = (code(old)?, code(new)?) else {
        return Ok((Search::Nothing, 0));
    };
    let pair = Pair {
        first: Version::new(old.project, &old_code)?,
        second: Version::new(new.project, &new_code)?,
    };
    let mut positions = match are_whole {
        true => Positions::default(),
        false => Positions::of_examples(new.spec),
    };
    let choice = plan.focus.own.as_ref();
    if let Some(choice) = choice.filter(|_| pair.second.machine.judges_games()) {
        let trials = plan.trials(choice);
        for rules in [new].into_iter().chain(are_whole.then_some(old)) {
            let table = rules.table(choice)?;
            // A game that changes is searched by itself, however rare the change is.
            if let Some(seed) = changed {
                positions.add_games(&*table, (seed.0, 1), GAMES, plan.jobs)?;
            }
            let games = trials.count.min(GAMES / 2);
            positions.add_games(&*table, (trials.first_seed, games), games, plan.jobs)?;
        }
    }
    let questions = Questions::new(&pair.first, new.spec, &positions, GAMES)?;
    Ok((pair.search(&questions), questions.count()))
}
