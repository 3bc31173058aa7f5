//! The flags that `check`, `fuzz`, `replay` and `prove` share.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{Context, output};
use crate::base::Seed;
use crate::base::error::Error;
use crate::finding::Finding;
use crate::finding::known::Known;
use crate::project::{Harness, Rerun, fixtures};

/// More threads and children than this help nobody.
pub const MOST_JOBS: i64 = 1024;
const LONGEST_TIMEOUT_SECONDS: f64 = 86_400.0;

#[derive(clap::Args, Default)]
pub struct EngineArgs {
    /// Test this engine, which speaks the adapter protocol
    #[arg(long, value_name = "CMD")]
    pub engine: Option<String>,
    /// Hold the engine to this second adapter: another library, or the last release
    #[arg(long, value_name = "CMD")]
    pub reference: Option<String>,
    /// How long an engine or a bot may take over one reply [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = timeout)]
    pub timeout: Option<Duration>,
    /// Give only the built-in engine and server another value or a named fault; may be repeated
    #[arg(long, value_name = "ID=VALUE")]
    pub plant: Vec<String>,
}

#[derive(clap::Args, Default)]
pub struct BotArgs {
    /// Test this bot, in place of the built-in ones
    #[arg(long, value_name = "CMD")]
    bot: Option<String>,
}

#[derive(clap::Args, Default)]
pub struct JobArgs {
    /// How many threads, each with its own copy of an engine or bot [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_JOBS))]
    jobs: Option<u16>,
}

#[derive(clap::Args)]
pub struct SampleArgs {
    /// Make the costly checks in every game, and not only in a sample
    #[arg(long)]
    thorough: bool,
}

impl SampleArgs {
    pub fn apply(&self, harness: &mut Harness<'_>) {
        harness.thorough = self.thorough;
    }
}

#[derive(clap::Args)]
pub struct FailureArgs {
    /// The known failures [default: ./renuncio-known.txt]
    #[arg(long, value_name = "FILE")]
    known: Option<PathBuf>,
    /// Add what fails to the known failures, and take off what passes
    #[arg(long)]
    pub write_known: bool,
    /// Write each failure's smallest case into this folder, for `check` to run
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
}

impl BotArgs {
    pub fn command<'a>(&'a self, context: &'a Context) -> Option<&'a str> {
        self.bot.as_deref().or(context.config.bot.as_deref())
    }
}

impl EngineArgs {
    pub fn command<'a>(&'a self, context: &'a Context) -> Option<&'a str> {
        self.engine.as_deref().or(context.config.engine.as_deref())
    }

    pub fn harness<'a>(
        &self,
        context: &'a Context,
        bot: Option<&str>,
        jobs: &JobArgs,
    ) -> Result<Harness<'a>, Error> {
        let engine = self.command(context);
        let reference = self
            .reference
            .as_deref()
            .or(context.config.reference.as_deref());
        if engine.is_some() && !self.plant.is_empty() {
            return Err(Error::new(
                "--plant changes only the built-in engine and server, so it cannot go with an outside engine",
            ));
        }
        let plain = context.harness();
        let program =
            |command: Option<&str>| command.map(|line| context.program(line, self.timeout));
        Ok(Harness {
            planted: context.project.plant(&context.values, &self.plant)?,
            engine: program(engine),
            bot: program(bot),
            reference: program(reference),
            notify: Some(Arc::new(|words: &str| output::note(words))),
            jobs: jobs.jobs.map_or(plain.jobs, usize::from),
            rerun: Rerun {
                engine: engine.map(str::to_owned),
                bot: bot.map(str::to_owned),
                reference: reference.map(str::to_owned),
                timeout: self.timeout,
                plants: self.plant.clone(),
                rules: context.rule_flags(),
            },
            ..plain
        })
    }
}

impl FailureArgs {
    pub fn known(&self, context: &Context, harness: &Harness<'_>) -> Result<Known, Error> {
        let given = self.known.as_deref().or(context.config.known.as_deref());
        Ok(Known::load(harness, given, self.write_known)?)
    }

    /// Writes the known failures, if that was asked for.
    pub fn update(
        &self,
        known: &mut Known,
        command: &str,
        failing: &[String],
        passes: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        if self.write_known {
            known.rewrite(command, failing, passes)?;
            output::note(format!("wrote {}", known.file()));
        }
        Ok(())
    }

    pub fn save(&self, context: &Context, findings: &[Finding]) -> Result<(), Error> {
        let Some(folder) = &self.save else {
            return Ok(());
        };
        for finding in findings {
            match crate::finding::save(context.project.built_ins, folder, finding)? {
                Some(path) => output::note(format!("saved {}", path.display())),
                None => context.warn(format!(
                    "{} was not saved, as no one request shows it",
                    finding.decision
                )),
            }
        }
        if folder.is_dir() && !fixtures::is_searched(&context.project.spec, folder) {
            let run = crate::base::command_line::command([
                "check",
                "--fixtures",
                &folder.display().to_string(),
            ]);
            output::note(format!(
                "`check` finds cases under `{}/` by itself. For these, run: {run}",
                fixtures::FOLDER
            ));
        }
        Ok(())
    }
}

/// The decisions of these findings that a known-failures file could excuse.
pub fn broken_decisions(findings: &[Finding]) -> Vec<String> {
    let excusable = findings.iter().filter(|finding| finding.trouble.is_none());
    excusable.map(Finding::known_as).collect()
}

/// A seed, or `random`. Every report prints the seed that it used.
pub fn seed(text: &str) -> Result<Seed, String> {
    if text.trim().eq_ignore_ascii_case("random") {
        return getrandom::u64()
            .map(Seed)
            .map_err(|error| error.to_string());
    }
    text.parse()
}

/// A count, which may be written `10_000` or `10,000`.
pub fn number(text: &str) -> Result<u64, String> {
    text.trim()
        .replace(['_', ','], "")
        .parse()
        .map_err(|_| "write a whole number".to_owned())
}

pub fn positive_number(text: &str) -> Result<u64, String> {
    let positive = number(text).ok().filter(|&number| number > 0);
    positive.ok_or_else(|| "write a whole number above 0".to_owned())
}

pub fn timeout(text: &str) -> Result<Duration, String> {
    let text = text.trim();
    let (digits, unit) = match text.strip_suffix("ms") {
        Some(digits) => (digits, 0.001),
        None => (text.strip_suffix('s').unwrap_or(text), 1.0),
    };
    let seconds = digits
        .trim()
        .parse::<f64>()
        .ok()
        .map(|number| number * unit);
    let seconds = seconds.filter(|seconds| (0.001..=LONGEST_TIMEOUT_SECONDS).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "write a time from 1ms to a day, such as 5, 0.5 or 500ms".to_owned())
}
