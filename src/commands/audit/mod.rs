//! Weighs the rules, or a change to them: what the sources say, what breaks, and how play differs.

mod breakage;
mod change;
mod copies;
mod figures;
mod impact;
mod inference;
mod paired;
mod revision;
mod survey;
mod tokens;
mod trials;
mod witness;

pub use breakage::{Breakage, Programs};
pub use change::{Aspect, Change};
pub use copies::SourceProblem;
pub use figures::Figure;
pub use impact::Impact;
pub use inference::{InferenceChange, Soundness};
pub use paired::PairedPlay;
pub use revision::Base;
pub use survey::{Played, Survey, Verdict, survey};
pub use witness::{Backing, Standing, Witness};

use indicatif::ProgressBar;
use serde::Serialize;
use serde_json::{Map, Value};

use self::trials::Trials;
use self::witness::Hearing;
use crate::base::error::Error;
use crate::base::{Seed, interrupt};
use crate::play::Table;
use crate::project::{Focus, GameChoice, Harness, Project};
use crate::spec::{Decision, Profile, Spec, SpecError, Values, Variety, show};

/// One version of the rules.
pub struct Rules<'a> {
    pub project: &'a Project,
    /// The project's documents.
    pub spec: &'a Spec,
    pub values: Values,
    pub profile: Option<Profile>,
    /// The words that give another run these rules. None for documents that are not on disk.
    pub flags: Option<Vec<String>>,
}

impl Rules<'_> {
    fn value(&self, id: &str) -> Option<&Value> {
        self.project.value(&self.values, id)
    }

    fn hearing<'h>(&'h self, decision: &'h Decision) -> Hearing<'h> {
        Hearing {
            spec: self.spec,
            decision,
            earlier: None,
            profile: self.profile.as_ref(),
        }
    }

    /// The same with some decisions pinned.
    fn with(&self, setting: &Map<String, Value>) -> Self {
        let set =
            |(id, value): (&String, &Value)| ["--set".to_owned(), format!("{id}={}", show(value))];
        let flags = |flags: &Vec<String>| {
            flags
                .iter()
                .cloned()
                .chain(setting.iter().flat_map(set))
                .collect()
        };
        Self {
            values: self.values.with_all(setting),
            profile: self.profile.clone(),
            flags: self.flags.as_ref().map(flags),
            ..*self
        }
    }

    /// The same, in which only those decisions vary that `other` has just alike. One seed then
    /// gives both the same setting, but for the change.
    fn varying_with(&self, other: &Self) -> Self {
        let [ours, theirs] = [self, other].map(|rules| Variety::of(rules.spec, &rules.values));
        let is_alike = |open: (&str, &[Value])| {
            theirs.open().any(|same| same == open) && self.value(open.0) == other.value(open.0)
        };
        let mut pinned = ours.usual(&self.values);
        pinned.retain(|id, _| ours.open().any(|open| open.0 == id && !is_alike(open)));
        self.with(&pinned)
    }

    fn harness(&self) -> Harness<'_> {
        Harness::plain(self.project, &self.values)
    }

    fn table(&self, choice: &GameChoice) -> Result<Box<dyn Table>, SpecError> {
        choice.table(self.project, &self.values, &self.values)
    }

    /// The command that shows a seed's hand under these rules.
    fn replay(&self, choice: &GameChoice, seed: Seed) -> Option<String> {
        let words = ["replay".to_owned(), seed.to_string()].into_iter();
        let flags = choice
            .flags(self.project)
            .into_iter()
            .chain(self.flags.clone()?);
        Some(crate::base::command_line::command(words.chain(flags)))
    }
}

/// What is played to measure a game.
pub struct Sample {
    /// Unless it names a built-in game, each game that a change touches is measured.
    pub focus: Focus,
    pub seed: Seed,
    /// With none, as many as `check` plays.
    pub hands: Option<u64>,
    pub jobs: usize,
    pub progress: ProgressBar,
}

impl Sample {
    fn trials(&self, choice: &GameChoice) -> Trials {
        Trials {
            first_seed: self.seed.0,
            count: self.hands.unwrap_or(choice.game.check_hands()),
            jobs: self.jobs,
            progress: self.progress.clone(),
        }
    }
}

#[derive(Serialize)]
pub struct Audit {
    /// The maker's game, or the one that was named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<String>,
    pub seed: Seed,
    /// How every decision stands, after the change if there is one.
    pub decisions: Vec<Ruling>,
    pub sources: Vec<SourceProblem>,
    #[serde(flatten)]
    pub comparison: Option<Comparison>,
    /// The figures of the game that was named, when there is no change.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<Figure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine: Option<Survey>,
    pub interrupted: bool,
}

#[derive(Serialize)]
pub struct Ruling {
    pub id: String,
    pub file: String,
    pub line: usize,
    #[serde(flatten)]
    pub backing: Backing,
}

#[derive(Serialize)]
pub struct Comparison {
    pub changes: Vec<Change>,
    /// Rule code that stands under no decision changed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shared_code_changed: bool,
    #[serde(flatten)]
    pub breakage: Breakage,
    pub games: Vec<Impact>,
}

impl Audit {
    /// How the sources stand on each decision.
    pub fn of_sources(rules: &Rules<'_>, plan: &Sample) -> Result<Self, Error> {
        let ruling = |decision: &Decision| Ruling {
            id: decision.id.clone(),
            file: decision.file.clone(),
            line: decision.line,
            backing: rules.hearing(decision).on(rules.value(&decision.id)),
        };
        let mut sources = copies::check_copies(rules.spec);
        sources.extend(copies::uncited(rules.spec, &Profile::own(rules.spec)?));
        Ok(Self {
            game: plan.focus.name.clone(),
            seed: plan.seed,
            decisions: rules.spec.decisions.iter().map(ruling).collect(),
            sources,
            comparison: None,
            figures: Vec::new(),
            engine: None,
            interrupted: false,
        })
    }

    /// If `plan` names a built-in game, keeps to its decisions and adds its figures.
    pub fn measure(&mut self, rules: &Rules<'_>, plan: &Sample) -> Result<(), Error> {
        if let Some(choice) = &plan.focus.built_in {
            let ruled = rules.project.decisions_of(&*choice.game);
            self.decisions
                .retain(|ruling| ruled.iter().any(|one| one.id == ruling.id));
            self.figures = paired::measure(rules.table(choice)?.as_ref(), &plan.trials(choice));
        }
        self.interrupted = interrupt::requested();
        Ok(())
    }

    pub fn compare(
        &mut self,
        [old, new]: [&Rules<'_>; 2],
        programs: &Programs,
        plan: &Sample,
    ) -> Result<(), Error> {
        let changes = change::between(old, new);
        let tables = match &plan.focus.built_in {
            Some(choice) => vec![choice.clone()],
            None => impact::touched(old, new, &changes)?,
        };
        let is_own = plan.focus.built_in.is_none()
            && (plan.focus.name.is_some() || plan.focus.own.is_some());
        let own = is_own.then(|| impact::measure_own(old, new, plan));
        let own = own.transpose()?.flatten();
        let breakage = match changes.is_empty() && tables.is_empty() && own.is_none() {
            true => Breakage::default(),
            false => breakage::find([old, new], programs, plan.focus.own.as_ref())?,
        };
        let measure = |choice| impact::measure(old, new, choice, &plan.trials(choice));
        let mut games: Vec<_> = tables.iter().map(measure).collect::<Result<_, _>>()?;
        games.extend(own);
        self.comparison = Some(Comparison {
            changes,
            shared_code_changed: change::shared_code_differs(old, new),
            breakage,
            games,
        });
        self.interrupted = interrupt::requested();
        Ok(())
    }

    /// With a change or an engine to weigh, what was unsupported before is not held against it.
    pub fn judges_every_decision(&self) -> bool {
        self.comparison.is_none() && self.engine.is_none()
    }

    pub fn holds(&self) -> bool {
        let unsupported = |ruling: &Ruling| ruling.backing.standing == Standing::Unsupported;
        let mut changes = self.comparison.iter().flat_map(|found| &found.changes);
        let has_unsupported =
            self.judges_every_decision() && self.decisions.iter().any(unsupported);
        !self.interrupted
            && !has_unsupported
            && self.sources.iter().all(|problem| !problem.kind.fails())
            && changes.all(Change::is_allowed)
            && self.engine.as_ref().is_none_or(Survey::holds)
    }
}
