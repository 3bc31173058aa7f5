//! `renuncio audit`.

use std::time::Duration;

use super::flags::RuleFlags;
use super::{Context, Verdict, testing};
use crate::adapter::{DEFAULT_TIMEOUT, Program};
use crate::base::Seed;
use crate::base::error::Error;
use crate::builtin::online;
use crate::commands::audit::{Audit, Base, Programs, Rules, Sample, survey};
use crate::commands::check::validate_built_in;
use crate::drive::Server;
use crate::play;
use crate::project::harness::{Harness, greeting};
use crate::project::own_tests::{Meant, is_built_in, is_makers_project, is_served, value_of};
use crate::spec::{Profile, Spec, Values};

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
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    let spec = &context.spec;
    validate_built_in(spec)?;
    let timeout = args.timeout.unwrap_or(DEFAULT_TIMEOUT);
    let program =
        |command: &String| Program::command(command, timeout, greeting(spec, &context.values));
    let is_change = args.base.is_some() || !context.rules.sets.is_empty();
    let engine = args.engine.as_ref().map(program);
    let configured = context.config.engine.as_ref().filter(|_| is_change);
    let harness = Harness {
        engine: engine.clone().or_else(|| configured.map(program)),
        flags: context.rule_flags(),
        ..Harness::plain(spec, &context.values)
    };
    let meant = Meant::choose(&harness, args.game.as_deref())?;
    if meant.built_in.is_none() && is_makers_project(spec) {
        refuse_built_in_values(context)?;
    }
    let plan = Sample {
        meant,
        seed: args.seed,
        hands: args.hands,
        progress: context.progress(0),
    };
    let new = rules(spec, &context.rules, true)?;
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
        let earlier = base.as_ref().map_or(spec, |base| &base.spec);
        // A profile that the change itself adds has no earlier version.
        unchanged
            .profile
            .take_if(|name| Profile::find(earlier, name).is_err());
        let old = rules(earlier, &unchanged, base.is_none())?;
        audit.compare([&old, &new], &programs(context, timeout)?, &plan)?;
    } else {
        audit.measure(&new, &plan)?;
    }
    if let Some((command, engine)) = args.engine.zip(engine) {
        let harness = Harness {
            flags: [vec!["--engine".to_owned(), command], context.rule_flags()].concat(),
            ..harness
        };
        let games = (args.seed, args.hands);
        audit.engine = Some(survey(&harness, &engine, &plan.meant, games)?);
    }
    plan.progress.finish_and_clear();
    context.emit(&audit)
}

/// In a maker's project, a `--set` of one of our decisions would measure a game that nobody asked for.
fn refuse_built_in_values(context: &Context) -> Result<(), Error> {
    let spec = &context.spec;
    let ids = context
        .rules
        .sets
        .iter()
        .filter_map(|set| set.split_once('='));
    let mut ids = ids.map(|(id, _)| id.trim());
    let is_ours = |id: &&str| {
        let is_known = spec.decision(id).is_some();
        value_of(spec, &context.values, id).is_none()
            || (!is_known && play::ruled_by(spec.defaults(), id).next().is_some())
    };
    match ids.find(is_ours) {
        Some(id) => Err(Error::new(format!(
            "these documents give `{id}` no value. For the built-in decision of that name, name its game with --game"
        ))),
        None => Ok(()),
    }
}

fn rules<'a>(spec: &'a Spec, flags: &RuleFlags, is_on_disk: bool) -> Result<Rules<'a>, Error> {
    let profile = flags.profile.as_deref();
    Ok(Rules {
        spec,
        values: Values::resolve(spec, profile, &flags.sets)?,
        profile: profile.map(|name| Profile::find(spec, name)).transpose()?,
        flags: is_on_disk.then(|| flags.words()),
    })
}

/// The built-in engines and server can play any value. A maker's own game has only its own engine,
/// which plays what is in the working folder.
fn programs(context: &Context, timeout: Duration) -> Result<Programs, Error> {
    let (spec, config) = (&context.spec, &context.config);
    let mut decisions = spec.decisions.iter();
    let is_own_game = !decisions
        .clone()
        .any(|decision| is_built_in(spec, decision));
    let own_engine = config.engine.as_deref().filter(|_| is_own_game);
    let has_own_server = config.server.is_some() || config.server_cmd.is_some();
    let mut server = None;
    if !has_own_server && decisions.any(|decision| is_served(spec, decision)) {
        online::validate(&context.values)?;
        server = Some(Server::built_in(&context.rule_flags(), &[])?);
    }
    Ok(Programs {
        engine: own_engine
            .map(|command| Program::command(command, timeout, greeting(spec, &context.values))),
        server,
    })
}
