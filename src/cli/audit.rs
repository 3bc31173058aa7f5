//! `renuncio audit`.

use std::time::Duration;

use super::flags::RuleFlags;
use super::{Context, Verdict, testing};
use crate::base::Seed;
use crate::base::error::Error;
use crate::commands::audit::{Audit, Base, Programs, Rules, Sample, survey};
use crate::project::{Owner, Project};
use crate::spec::{Profile, Values};

/// Weigh the rules or a change against the sources, and measure what it alters
#[derive(clap::Args)]
#[command(after_help = "\
The change is whatever --base and --set make it. --profile holds on both sides.

Examples:
  renuncio audit
  renuncio audit --set play.cannot-overtrump=must-trump
  renuncio audit --base origin/main --format markdown
  renuncio audit --engine 'node adapter.js'")]
pub struct Args {
    /// Compare with the documents where this branch left that commit, branch or tag
    #[arg(long, value_name = "GIT_REF")]
    base: Option<String>,
    /// Find out which option of each decision this engine plays
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,
    /// How long the engine may take over one reply [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = testing::timeout)]
    timeout: Option<Duration>,
    /// The game to measure, or GAME:VARIANT [default: yours, else each that the change touches]
    #[arg(long)]
    game: Option<String>,
    /// Deals to play under each set of rules [default: 10000, fewer for a slow game or your own]
    #[arg(long, value_name = "N", value_parser = testing::positive_number)]
    hands: Option<u64>,
    /// The first seed, or `random`
    #[arg(long, default_value = "0", value_parser = testing::seed)]
    seed: Seed,
    /// How many threads play games [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=testing::MOST_JOBS))]
    jobs: Option<u16>,
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    let (project, spec) = (&context.project, &context.project.spec);
    project.validate()?;
    let program = |command: &String| context.program(command, args.timeout);
    let is_change = args.base.is_some() || !context.rules.sets.is_empty();
    let engine = args.engine.as_ref().map(program);
    let configured = context.config.engine.as_ref().filter(|_| is_change);
    let mut harness = context.harness();
    harness.jobs = args.jobs.map_or(harness.jobs, usize::from);
    harness.engine = engine.clone().or_else(|| configured.map(program));
    let focus = harness.focus(args.game.as_deref())?;
    if focus.built_in.is_none() && project.game_owner() == Owner::Maker {
        refuse_built_in_values(context)?;
    }
    let plan = Sample {
        focus,
        seed: args.seed,
        hands: args.hands,
        jobs: harness.jobs,
        progress: context.progress(0),
    };
    let new = rules(project, &context.rules, true)?;
    let mut audit = Audit::of_sources(&new, &plan)?;

    let base = args
        .base
        .as_deref()
        .map(|revision| Base::load(spec, revision))
        .transpose()?;
    if let Some(warning) = base.as_ref().and_then(|base| base.warning.as_ref()) {
        context.warn(warning);
    }
    if is_change {
        let mut unchanged = context.rules.clone();
        unchanged.sets.clear();
        let base = base.map(|base| Project::new(base.spec, project.built_ins));
        let earlier = base.as_ref().unwrap_or(project);
        // A profile that the change itself adds has no earlier version.
        unchanged
            .profile
            .take_if(|name| Profile::find(&earlier.spec, name).is_err());
        let old = rules(earlier, &unchanged, base.is_none())?;
        audit.compare([&old, &new], &programs(context, args.timeout)?, &plan)?;
    } else {
        audit.measure(&new, &plan)?;
    }
    if let Some(engine) = engine {
        harness.rerun.engine = args.engine;
        let games = (args.seed, args.hands);
        audit.engine = Some(survey(&harness, &engine, &plan.focus, games)?);
    }
    plan.progress.finish_and_clear();
    context.emit(&audit)
}

/// In a maker's project, a `--set` of one of our decisions would measure a game that nobody asked for.
fn refuse_built_in_values(context: &Context) -> Result<(), Error> {
    let project = &context.project;
    let ids = context
        .rules
        .sets
        .iter()
        .filter_map(|set| set.split_once('='));
    let mut ids = ids.map(|(id, _)| id.trim());
    let is_ours = |id: &&str| {
        let mut games = project.built_ins.games.iter();
        project.value(&context.values, id).is_none()
            || (project.spec.decision(id).is_none()
                && games.any(|game| {
                    project
                        .rulebook(&**game)
                        .1
                        .iter()
                        .any(|ours| ours.eq_ignore_ascii_case(id))
                }))
    };
    match ids.find(is_ours) {
        Some(id) => Err(Error::new(format!(
            "these documents give `{id}` no value. For the built-in decision of that name, name its game with --game"
        ))),
        None => Ok(()),
    }
}

fn rules<'a>(
    project: &'a Project,
    flags: &RuleFlags,
    is_on_disk: bool,
) -> Result<Rules<'a>, Error> {
    let (spec, profile) = (&project.spec, flags.profile.as_deref());
    Ok(Rules {
        project,
        spec,
        values: Values::resolve(spec, profile, &flags.sets)?,
        profile: profile.map(|name| Profile::find(spec, name)).transpose()?,
        flags: is_on_disk.then(|| flags.words()),
    })
}

/// The built-in engines and server can play any value. A maker's own game has only its own engine,
/// which plays what is in the working folder.
fn programs(context: &Context, timeout: Option<Duration>) -> Result<Programs, Error> {
    let (project, config) = (&context.project, &context.config);
    let has = |owner| {
        project
            .spec
            .decisions
            .iter()
            .any(|one| project.owner(&one.id) == owner)
    };
    let own_engine = config
        .engine
        .as_deref()
        .filter(|_| !has(Owner::Game) && !has(Owner::Server));
    let needs_server = has(Owner::Server) && config.server.is_none() && config.server_cmd.is_none();
    Ok(Programs {
        engine: own_engine.map(|command| context.program(command, timeout)),
        server: needs_server
            .then(|| context.harness().server(&[]))
            .transpose()?,
    })
}
