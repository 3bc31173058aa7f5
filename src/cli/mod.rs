//! The command line: one file for each command, arguments in, exit code out.

mod actions;
mod adapter;
mod arena;
mod audit;
#[cfg_attr(not(feature = "builtin"), path = "no_builtin.rs")]
mod builtin;
mod check;
mod completions;
mod config;
mod context;
mod flags;
mod fuzz;
mod game;
mod help;
mod init;
mod list;
mod load;
mod man;
mod merge;
mod mutants;
mod output;
mod perft;
mod project;
mod prove;
mod replay;
mod servers;
mod simulate;
mod stats;
mod testing;
mod watch;

use std::process::ExitCode;

use clap::{ArgMatches, FromArgMatches, Subcommand};
use include_dir::Dir;

use crate::base::error::Error;
use crate::base::interrupt;
use crate::project::BuiltIns;
pub use context::Context;
use flags::Flags;

/// Whether everything that a command checked holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Holds,
    Fails,
}

#[derive(Subcommand)]
enum Command {
    Check {
        #[command(flatten)]
        args: check::Args,
        /// Run again whenever the rules or a file in this folder change
        #[arg(long)]
        watch: bool,
    },
    List(list::Args),
    Fuzz(fuzz::Args),
    Replay(replay::Args),
    Prove(prove::Args),
    Audit(audit::Args),
    Mutants(mutants::Args),
    Init(init::Args),
    Adapter(adapter::Args),
    Merge(merge::Args),
    Simulate(simulate::Args),
    Load(load::Args),
    Perft(perft::Args),
    Stats(stats::Args),
    Arena(arena::Args),
    Completions(completions::Args),
    Man(man::Args),
    #[command(flatten)]
    BuiltIn(builtin::Command),
}

fn definition() -> clap::Command {
    let root = Command::augment_subcommands(clap::Command::new("renuncio"))
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .long_about(None)
        .max_term_width(100)
        .subcommand_required(true)
        .arg_required_else_help(true);
    help::with_groups(Flags::add_to(root))
}

/// Runs the command in the process's arguments. `spec` and `pinned` are the built-in files.
pub fn run_command_line(spec: &'static Dir<'_>, pinned: &'static Dir<'_>) -> ExitCode {
    let built_ins = Box::leak(Box::new(builtin::built_ins(spec, pinned)));
    let matches = definition().get_matches();
    // The server stops in its own way, and the adapter has nothing to report.
    if !matches!(matches.subcommand_name(), Some("serve" | "adapter")) {
        interrupt::listen(crate::base::process::stop_all);
    }
    let result =
        from_project_root(matches).and_then(|matches| watch_or_execute(&matches, built_ins));
    if let Err(error) = &result {
        output::error(error);
    }
    ExitCode::from(match result {
        _ if interrupt::requested() => interrupt::EXIT_CODE,
        Ok(Verdict::Holds) => 0,
        Ok(Verdict::Fails) => 1,
        Err(_) => 2,
    })
}

/// Enters the project's root, and gives the arguments as they read from there.
fn from_project_root(matches: ArgMatches) -> Result<ArgMatches, Error> {
    let reads_project = !matches!(
        matches.subcommand_name(),
        Some("init" | "merge" | "completions" | "man")
    );
    Ok(
        match project::enter(&Flags::read(&matches), reads_project)? {
            Some(below) => project::typed_in(&below, definition()).get_matches(),
            None => matches,
        },
    )
}

fn watch_or_execute(matches: &ArgMatches, built_ins: &'static BuiltIns) -> Result<Verdict, Error> {
    let watching = matches
        .subcommand_matches("check")
        .is_some_and(|check| check.get_flag("watch"));
    match watching {
        true => watch::run(&Flags::read(matches), || execute(matches, built_ins)),
        false => execute(matches, built_ins),
    }
}

fn execute(matches: &ArgMatches, built_ins: &'static BuiltIns) -> Result<Verdict, Error> {
    let command = Command::from_arg_matches(matches).unwrap_or_else(|error| error.exit());
    let name = matches.subcommand_name().unwrap_or_default();
    let context = || Context::new(name, Flags::read(matches), built_ins);
    // These must work in a folder whose own rules are missing or broken.
    let without_rules = || Context::without_rules(name, Flags::read(matches), built_ins);
    match command {
        Command::Check { args, .. } => check::run(args, &context()?),
        Command::List(args) => list::run(args, &context()?),
        Command::Fuzz(args) => fuzz::run(args, &context()?),
        Command::Replay(args) => replay::run(args, &context()?),
        Command::Prove(args) => prove::run(args, &context()?),
        Command::Audit(args) => audit::run(args, &context()?),
        Command::Mutants(args) => mutants::run(args, &context()?),
        Command::Init(args) => init::run(args, &without_rules()?),
        Command::Adapter(args) => adapter::run(args, &context()?),
        Command::Merge(args) => merge::run(args, &without_rules()?),
        Command::Simulate(args) => simulate::run(args, &context()?),
        Command::Load(args) => load::run(args, &context()?),
        Command::Perft(args) => perft::run(args, &context()?),
        Command::Stats(args) => stats::run(args, &context()?),
        Command::Arena(args) => arena::run(args, &context()?),
        Command::Completions(args) => completions::run(args, definition()),
        Command::BuiltIn(command) => command.run(&context()?),
        Command::Man(args) => man::run(args, definition()),
    }
}

#[cfg(test)]
mod tests {
    use super::definition;

    #[test]
    fn no_two_flags_collide() {
        definition().debug_assert();
    }

    #[test]
    fn every_command_shows_examples_that_parse() {
        let root = definition();
        for command in root.get_subcommands().chain([&root]) {
            let help = command.get_after_help().map(ToString::to_string);
            let examples: Vec<&str> = (help.as_deref().unwrap_or_default().lines())
                .filter_map(|line| line.trim().split("  ").next())
                .flat_map(|line| line.split(['|', '>', '&']))
                .filter(|line| line.trim().starts_with("renuncio "))
                .collect();
            assert!(
                !examples.is_empty(),
                "{} has no example",
                command.get_name()
            );
            for example in examples {
                let words = shell_words::split(example).unwrap();
                if let Err(error) = definition().try_get_matches_from(words) {
                    panic!("{example}\n{error}");
                }
            }
        }
    }
}
