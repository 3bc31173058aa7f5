//! What `check` is going to run. All that can be refused is refused here, before any test has run.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::programs::Programs;
use crate::base::Seed;
use crate::base::error::Error;
use crate::base::selection::{Selection, only_words};
use crate::commands::inputs::Operations;
use crate::drive::{Clock, Server};
use crate::finding::known::Known;
use crate::play::own::UNNAMED;
use crate::project::fixtures::{Fixtures, Pinned};
use crate::project::{GameChoice, Harness, Owner, Role};
use crate::spec::Decision;

pub const USUAL_TIME: Duration = Duration::from_secs(10);

pub struct CheckOptions<'a> {
    /// Globs over ids. None selects everything.
    pub only: &'a [String],
    /// With none, scenarios are skipped.
    pub server: Option<Server>,
    pub clock: Clock,
    pub seed: Seed,
    /// For each game's fuzz, in place of its own number.
    pub hands: Option<u64>,
    /// With no number of hands, how long the fuzz of a maker's game goes on.
    pub time: Duration,
    pub known: &'a Known,
    /// What fails is about to be excused.
    pub writes_known: bool,
    /// Folders of fixtures besides the project's own.
    pub fixtures: &'a [PathBuf],
    /// An untested decision fails, and so does a test of the maker's own that is skipped.
    pub strict: bool,
    /// The words that give a rerun the same server, clock, fixtures and strictness.
    pub flags: Vec<String>,
    /// Those of them that name the server.
    pub server_flags: Vec<String>,
}

impl CheckOptions<'_> {
    /// Once an engine, a bot or a server is named, only what is named is tested.
    pub(super) fn tests_built_in(&self, harness: &Harness<'_>) -> bool {
        !harness.tests_outsiders()
            && !matches!(self.server, Some(Server::Url(_) | Server::Command(_)))
    }

    pub(super) fn rerun(&self, harness: &Harness<'_>, id: &str) -> String {
        self.command(harness, only_words(id))
    }

    /// The command that repeats this run with other words for what to select.
    pub(super) fn command(&self, harness: &Harness<'_>, selection: Vec<String>) -> String {
        let words = ["check".to_owned()].into_iter().chain(selection);
        harness.command(words.chain(self.flags.iter().cloned()))
    }
}

/// What `--only` selects, of all that the project has.
pub struct Plan<'a> {
    pub decisions: Vec<&'a Decision>,
    /// One for each decision that a built-in game's saved cases name and the documents lack.
    pub stand_ins: Vec<Decision>,
    pub fixtures: Fixtures,
    /// The maker's game, if something plays it.
    pub own: Option<GameChoice>,
    /// The tables to fuzz, each with its id.
    pub games: Vec<(String, GameChoice)>,
    pub operations: Option<Operations<'a>>,
    pub records: Vec<Pinned>,
}

/// The id of the fuzz of an operation's `rule.inputs`.
pub fn operation_id(op: &str) -> String {
    format!("fuzz.op.{op}")
}

impl<'a> Plan<'a> {
    pub fn new(
        harness: &'a Harness<'a>,
        options: &CheckOptions<'_>,
        programs: &Programs<'_>,
    ) -> Result<Self, Error> {
        let (project, spec) = (harness.project, harness.spec);
        let tests_built_in = options.tests_built_in(harness);
        project.validate_for(&|op| programs.may_answer(op), !tests_built_in)?;
        for game in project.games(Role::Asked) {
            harness.table(&GameChoice::new(game, None)?)?;
        }
        let fixtures = Fixtures::of(harness, options.fixtures)?;
        let own = harness.own_game(None, None).ok().flatten();
        let own = own.filter(|_| programs.trouble.is_none());
        let mut games = fuzzed_games(harness, own.as_ref())?;
        programs.require_usable_bot(&games)?;
        let server = options
            .server
            .as_ref()
            .filter(|server| harness.has_table(server));
        let name = spec.game.as_ref().map_or(UNNAMED, |game| &game.name);
        let table_id = server.map(|_| format!("fuzz.{name}.table"));
        if server.is_some() && !harness.tests_outsiders() {
            games.retain(|(_, choice)| choice.owner != Owner::Maker);
        }
        let own_records = fixtures.own.iter().filter(|_| own.is_some());
        let mut records = Vec::from_iter(own_records.chain(&fixtures.pinned).cloned());
        // A built-in game's own fuzz asks its operations.
        let has_answerer = tests_built_in || harness.engine.is_some();
        let is_asked = |op: &str| has_answerer && project.operation_owner(op) == Owner::Maker;
        let operations = Operations::of(harness, &[])?.and_then(|all| all.keeping(is_asked));

        let selection = Selection::new(options.only);
        let operation_ids = operations
            .iter()
            .flat_map(|all| &all.names)
            .map(|op| operation_id(op));
        let operation_ids = Vec::from_iter(operation_ids);
        selection.require_matches(
            (spec.decisions.iter().map(|decision| &decision.id))
                .chain(fixtures.cases.iter().map(|case| &case.decision))
                .chain(&operation_ids)
                .chain(&table_id)
                .chain(games.iter().map(|(id, _)| id))
                .chain(records.iter().map(|pinned| &pinned.id)),
        )?;
        let selects = |id: &str| selection.selects(id);
        let decisions = Vec::from_iter(
            spec.decisions
                .iter()
                .filter(|decision| selects(&decision.id)),
        );
        // An engine is held to rule code, and to the values that it reads, in games.
        let needs_fuzz = (decisions.iter())
            .any(|decision| decision.has_code || programs.is_read_by_code(&decision.id));
        games.retain(|(id, choice)| selects(id) || (needs_fuzz && choice.owner == Owner::Maker));
        if let Some((server, id)) = server
            .zip(table_id)
            .filter(|(_, id)| needs_fuzz || selects(id))
        {
            games.push((
                id,
                harness.table_game(server, options.clock, &options.server_flags)?,
            ));
        }
        records.retain(|pinned| selects(&pinned.id));
        let strays = fixtures.cases.iter().filter(|case| {
            spec.decision(&case.decision).is_none()
                && selects(&case.decision)
                && project.role(&case.game) >= Role::Asked
        });
        let strays = BTreeSet::from_iter(strays.map(|case| (&case.file, &case.decision)));
        let stand_ins = strays.into_iter().map(|(file, id)| Decision {
            id: id.clone(),
            file: file.clone(),
            line: 1,
            ..Decision::default()
        });
        Ok(Self {
            decisions,
            stand_ins: stand_ins.collect(),
            fixtures,
            own,
            games,
            operations: operations
                .and_then(|all| all.keeping(|op| needs_fuzz || selects(&operation_id(op)))),
            records,
        })
    }
}

/// The fuzz holds a game to its whole rulebook, so the documents must have most of that in them.
fn fuzzed_games(
    harness: &Harness<'_>,
    own: Option<&GameChoice>,
) -> Result<Vec<(String, GameChoice)>, Error> {
    let mut choices = Vec::new();
    for game in harness.project.games(Role::Ruled) {
        choices.extend(GameChoice::all_of(game, harness.spec)?);
    }
    choices.extend(own.cloned());
    let with_id =
        |choice: GameChoice| (format!("fuzz.{}", choice.label().replace(':', ".")), choice);
    Ok(choices.into_iter().map(with_id).collect())
}
