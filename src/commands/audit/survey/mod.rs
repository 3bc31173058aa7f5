//! Finds out which value of each decision an outside engine plays by.

mod code;
mod examples;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::adapter::{Adapter, Program, Trouble, op_of};
use crate::base::error::Error;
use crate::base::{Seed, interrupt};
use crate::finding::example::request_of;
use crate::finding::{
    Finding, Fit, Input, Ledger, Mismatch, Oracle, Party, TableOracle, diagnose_replies,
};
use crate::play::Stop;
use crate::project::{Focus, GameChoice, Harness, Owner, Role};
use crate::spec::{Decision, Profile, Spec, Values};

#[derive(Default, Serialize)]
pub struct Survey {
    pub name: String,
    pub replies: u64,
    pub decisions: Vec<Played>,
    /// For each game that it plays and that has profiles.
    pub nearest_profiles: Vec<NearestProfile>,
    /// The engine broke down, or has a fault that is no decision's, such as refusing a request.
    pub failures: Vec<Finding>,
}

#[derive(Serialize)]
pub struct Played {
    pub id: String,
    pub file: String,
    pub line: usize,
    /// The value in force.
    pub value: Option<Value>,
    #[serde(flatten)]
    pub verdict: Verdict,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "kebab-case")]
pub enum Verdict {
    Plays {
        plays: Value,
    },
    /// No value gives this reply.
    NoOption {
        request: Value,
        expected: Box<Value>,
        /// The values behind `expected` that are not the documents' own.
        #[serde(skip_serializing_if = "Map::is_empty")]
        under: Map<String, Value>,
        actual: Box<Value>,
        /// The options that have no example, so that the engine may yet play one of them.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        untested: Vec<Value>,
        /// In a game with rule code: what is wrong, and the command that shows it.
        #[serde(skip_serializing_if = "Option::is_none")]
        cause: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        reproduce: Option<String>,
    },
    /// Nothing that the engine was asked tells the values apart.
    #[serde(rename = "untold")]
    NotTested,
}

#[derive(Serialize)]
pub struct NearestProfile {
    pub game: String,
    pub profile: String,
    pub title: Option<String>,
    /// The decisions that the engine plays otherwise.
    pub differs_in: Vec<String>,
}

impl Survey {
    pub fn holds(&self) -> bool {
        let is_lawless = |played: &Played| matches!(played.verdict, Verdict::NoOption { .. });
        self.failures.is_empty() && !self.decisions.iter().any(is_lawless)
    }

    fn note(&mut self, harness: &Harness<'_>, decision: &Decision, verdict: Verdict) {
        self.decisions.push(Played {
            id: decision.id.clone(),
            file: decision.file.clone(),
            line: decision.line,
            value: harness.project.value(harness.values, &decision.id).cloned(),
            verdict,
        });
    }

    fn question(
        &mut self,
        harness: &Harness<'_>,
        adapter: &mut dyn Adapter,
        focus: &Focus,
        games: (Seed, Option<u64>),
    ) -> Result<(), Stop> {
        self.name = adapter.name().to_owned();
        let project = harness.project;
        let named = focus.built_in.as_ref().map(|choice| choice.game.name());
        let is_about_ours = project.game_owner() != Owner::Maker;
        for game in &project.built_ins.games {
            let is_meant = named == Some(game.name())
                || (is_about_ours && project.role(game.name()) >= Role::Absent);
            if is_meant
                && game
                    .operations()
                    .iter()
                    .any(|known| adapter.offers(known.name))
            {
                let choice = GameChoice::new(game, None)?;
                self.question_built_in(harness, adapter, &choice)?;
            }
        }
        self.question_own(harness, adapter, focus, games)
    }

    /// A built-in game's decisions, by its reference.
    fn question_built_in(
        &mut self,
        harness: &Harness<'_>,
        adapter: &mut dyn Adapter,
        choice: &GameChoice,
    ) -> Result<(), Stop> {
        let (project, table) = (harness.project, harness.table(choice)?);
        let oracle = TableOracle::new(harness, choice, table.as_ref());
        let decisions = project.decisions_of(&*choice.game);
        let answers = interview(harness, &oracle, &decisions, adapter)?;
        self.replies += answers.len() as u64;
        if answers.is_empty() {
            return Ok(());
        }
        let accepts =
            |oracle: &TableOracle<'_>, (request, reply): &Answer| oracle.accepts(request, reply);
        let fit = Fit::best(oracle, &answers, accepts, |id| {
            decisions.iter().any(|one| one.id == id)
        });
        let mut ledger = Ledger::default();
        for (case, (request, reply)) in (0..).zip(fit.unexplained.iter().copied().cloned()) {
            ledger.note(Mismatch::of_reply(
                &fit.oracle,
                case,
                Input::of(request),
                reply,
            ));
        }
        let faults = diagnose_replies(harness, &fit.oracle, ledger, &mut |request| {
            adapter.ask(request).ok()
        });
        let mut faults = faults.into_iter().map(|(_, finding)| finding).collect();
        // With no other value to rule out, only its own examples speak for a decision.
        let is_exemplified = |decision: &Decision| {
            let examples = decision.examples_under(fit.oracle.values()).into_iter();
            let mut requests = examples.map(|example| request_of(project, example));
            requests.any(|request| fit.explained().any(|answer| answer.0 == request))
        };
        let first = self.decisions.len();
        for (decision, verdict) in
            verdicts(harness.spec, &fit, &decisions, &mut faults, is_exemplified)
        {
            self.note(harness, decision, verdict);
        }
        self.failures.append(&mut faults);
        let profiles = Profile::all(harness.spec)?;
        let nearest = nearest_profile(
            harness,
            choice.game.name(),
            profiles,
            &self.decisions[first..],
        )?;
        self.nearest_profiles.extend(nearest);
        Ok(())
    }

    /// The maker's own decisions, by their code and by their examples.
    fn question_own(
        &mut self,
        harness: &Harness<'_>,
        adapter: &mut dyn Adapter,
        focus: &Focus,
        games: (Seed, Option<u64>),
    ) -> Result<(), Stop> {
        let (mut values, mut by_code) = (harness.values.clone(), Vec::new());
        if let Some(reading) = code::read(harness, adapter, games)? {
            (values, by_code) = (reading.values, reading.verdicts);
            self.replies += reading.replies;
            self.failures.extend(reading.failures);
        }
        let fitted = Harness {
            values: &values,
            ..harness.clone()
        };
        let first = self.decisions.len();
        for (decision, by_examples) in examples::verdicts(&fitted, adapter, &mut self.replies)? {
            let place = by_code.iter().position(|(one, _)| one.id == decision.id);
            let verdict = match (place.map(|place| by_code.remove(place).1), by_examples) {
                (Some(Verdict::Plays { .. }), broken @ Verdict::NoOption { .. }) => broken,
                (by_code, by_examples) => by_code.unwrap_or(by_examples),
            };
            self.note(harness, decision, verdict);
        }
        let played = &self.decisions[first..];
        let is_told = |played: &Played| matches!(played.verdict, Verdict::Plays { .. });
        if let Some(game) = focus.name.as_ref().filter(|_| focus.built_in.is_none())
            && played.iter().any(is_told)
        {
            let profiles = Profile::own(harness.spec)?;
            let nearest = nearest_profile(harness, game, profiles, played)?;
            self.nearest_profiles.extend(nearest);
        }
        Ok(())
    }
}

/// `games` is the first seed and the number of games, for a game with rule code.
pub fn survey(
    harness: &Harness<'_>,
    engine: &Program,
    focus: &Focus,
    games: (Seed, Option<u64>),
) -> Result<Survey, Error> {
    let mut survey = Survey::default();
    let harness = &Harness {
        engine: Some(engine.clone()),
        ..harness.clone()
    };
    let questioned = match engine.start() {
        Ok(mut adapter) => survey.question(harness, adapter.as_mut(), focus, games),
        Err(error) => Err(Stop::of_start(Party::Engine, error)),
    };
    if interrupt::requested() {
        return Err(Error::new(
            "the run was interrupted before the engine had been questioned",
        ));
    }
    match questioned {
        Err(Stop::Trouble(_, trouble)) => {
            let finding = Finding::of_trouble(Party::Engine, *trouble, harness.command(["audit"]));
            survey.failures.push(finding);
        }
        Err(other) => return Err(other.into_error()),
        Ok(()) if survey.replies == 0 => {
            return Err(Error::new(
                "nothing could be checked: the engine offers no operation that these rules ask about",
            ));
        }
        Ok(()) => {}
    }
    Ok(survey)
}

/// What a fit says of each decision that has a value or is broken. The faults that it blames on
/// one are taken out of `faults`. `is_shown` speaks for a value that could not be otherwise.
fn verdicts<'a, O: Oracle, Evidence>(
    spec: &Spec,
    fit: &Fit<'_, O, Evidence>,
    decisions: &[&'a Decision],
    faults: &mut Vec<Finding>,
    is_shown: impl Fn(&Decision) -> bool,
) -> Vec<(&'a Decision, Verdict)> {
    let mut verdict = |decision: &Decision| {
        if let Some(place) = faults
            .iter()
            .position(|fault| fault.decision == decision.id)
        {
            let fault = faults.remove(place);
            let told = (!fault.reproduce.is_empty()).then_some((fault.cause, fault.reproduce));
            let (cause, reproduce) = told.unzip();
            return Some(Verdict::NoOption {
                request: fault.request.or(fault.position).unwrap_or_default(),
                expected: Box::new(fault.expected.unwrap_or_default()),
                under: changed_values(decisions.iter().copied(), spec, fit.oracle.values()),
                actual: Box::new(fault.actual.unwrap_or_default()),
                untested: Vec::new(),
                cause,
                reproduce,
            });
        }
        let plays = fit.value(&decision.id)?;
        Some(
            match fit
                .settles(&decision.id)
                .unwrap_or_else(|| is_shown(decision))
            {
                true => Verdict::Plays { plays },
                false => Verdict::NotTested,
            },
        )
    };
    decisions
        .iter()
        .filter_map(|&decision| Some((decision, verdict(decision)?)))
        .collect()
}

/// A request, and the engine's reply.
type Answer = (Value, Value);

fn interview(
    harness: &Harness<'_>,
    oracle: &impl Oracle,
    decisions: &[&Decision],
    adapter: &mut dyn Adapter,
) -> Result<Vec<Answer>, Trouble> {
    let offered = |op: &str| adapter.offers(op) && !op.ends_with(".move");
    let examples = decisions.iter().flat_map(|decision| &decision.examples);
    let mut requests: Vec<Value> = examples
        .map(|example| request_of(harness.project, example))
        .collect();
    requests.retain(|request| offered(op_of(request)) && oracle.answer(request).is_some());
    requests.extend(
        oracle
            .inputs(&offered)
            .into_iter()
            .map(|input| input.request),
    );
    requests.iter().for_each(|request| adapter.submit(request));
    let answer = |request| Ok((request, adapter.collect()?));
    requests.into_iter().map(answer).collect()
}

fn nearest_profile(
    harness: &Harness<'_>,
    game: &str,
    profiles: Vec<Profile>,
    played: &[Played],
) -> Result<Option<NearestProfile>, Error> {
    let plain = Values::of(harness.spec);
    let plain_fingerprint = plain.fingerprint();
    let mut nearest: Option<NearestProfile> = None;
    for profile in profiles {
        if profile
            .game
            .as_ref()
            .is_some_and(|name| !name.eq_ignore_ascii_case(game))
        {
            continue;
        }
        let values = plain.with_profile(harness.spec, &profile)?;
        let differs = |played: &&Played| match &played.verdict {
            Verdict::Plays { plays } => values.get(&played.id) != Some(plays),
            Verdict::NoOption { .. } => true,
            Verdict::NotTested => false,
        };
        let differs_in: Vec<_> = played
            .iter()
            .filter(differs)
            .map(|played| played.id.clone())
            .collect();
        // Of equals, the documents' own values claim least about what could not be told.
        let is_plain = values.fingerprint() == plain_fingerprint;
        if nearest
            .as_ref()
            .is_none_or(|best| differs_in.len() < best.differs_in.len() + usize::from(is_plain))
        {
            nearest = Some(NearestProfile {
                game: game.to_owned(),
                profile: profile.name,
                title: profile.title,
                differs_in,
            });
        }
    }
    Ok(nearest)
}

/// The values of these decisions that are not the documents' own.
fn changed_values<'a>(
    decisions: impl Iterator<Item = &'a Decision>,
    spec: &Spec,
    values: &Values,
) -> Map<String, Value> {
    let own = Values::of(spec);
    let changed = |decision: &Decision| {
        let value = values.get(&decision.id)?;
        (own.get(&decision.id) != Some(value)).then(|| (decision.id.clone(), value.clone()))
    };
    decisions.filter_map(changed).collect()
}
