//! `renuncio replay`.

use std::io::{BufRead, BufReader, Seek, Write};
use std::path::Path;

use tempfile::SpooledTempFile;

use super::flags::Format;
use super::servers::ServerArgs;
use super::testing::{BotArgs, EngineArgs, JobArgs};
use super::{Context, Verdict};
use crate::base::Seed;
use crate::base::error::Error;
use crate::base::text::{self, MIB};
use crate::commands::fuzz::FuzzPlan;
use crate::commands::replay::{Replay, ReplayOptions, Replays, replay_file, replay_seed};
use crate::play::Record;
use crate::report::replay::JsonStream;
use crate::report::{Report, plural};
use crate::spec::SpecError;

/// Show a game move by move, with the legal moves and the reason for them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  renuncio replay 918273
  renuncio replay 918273 --seat 2 --lang es
  renuncio replay 918273 --format json > fixtures/918273.json
  renuncio replay report.json --engine 'node adapter.js'
  renuncio replay '{\"seed\": 7, \"moves\": [\"draw\"]}'
  renuncio replay 7 --server-cmd 'node server.js'
  renuncio replay game.pdn")]
pub struct Args {
    /// A seed, to see what `fuzz` played, a file of records, or one record as JSON
    #[arg(value_name = "SEED|FILE|JSON")]
    source: String,
    /// The game, or GAME:VARIANT [default: the record's, else yours, else cuatrola]
    #[arg(long)]
    game: Option<String>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    bot: BotArgs,
    #[command(flatten)]
    server: ServerArgs,
    /// The game's own bots that `fuzz` was given
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    bots: Vec<String>,
    /// Show only what this seat could know
    #[arg(long, value_name = "N")]
    seat: Option<usize>,
    /// Print the game in its own notation, such as PDN
    #[arg(long, conflicts_with = "seat")]
    export: bool,
    #[command(flatten)]
    jobs: JobArgs,
}

enum Source {
    Seed(Seed),
    /// What a file holds, or the argument itself.
    Text(String),
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    let harness = args
        .engine
        .harness(context, args.bot.command(context), &args.jobs)?;
    let options = ReplayOptions {
        file: &args.source,
        viewer: args.seat,
        strict: false,
    };
    let source = match args.source.parse::<Seed>() {
        Ok(seed) => Source::Seed(seed),
        Err(_) if options.is_record_itself() => Source::Text(args.source.clone()),
        Err(cause) if !Path::new(&args.source).exists() => {
            let is_own = || {
                harness
                    .game(args.game.as_deref())
                    .is_ok_and(|choice| !choice.game.has_notation())
            };
            let takes_text = harness.engine.is_some() && !is_like_path(&args.source) && is_own();
            let seed = Seed::of_any(&args.source).ok().filter(|_| takes_text);
            Source::Seed(
                seed.ok_or_else(|| Error::new(format!("there is no such file, and {cause}")))?,
            )
        }
        Err(_) => Source::Text(text::read(Path::new(&args.source))?),
    };
    // A server that only renuncio.toml names replays a seed, if no engine does.
    let is_for_table = args.server.is_flagged()
        || (matches!(source, Source::Seed(_)) && args.game.is_none() && !harness.tests_outsiders());
    let table = is_for_table.then(|| args.server.table(context, &harness));
    let table = table.transpose()?.flatten();
    let harness = match table {
        Some(_) => harness.at_table(),
        None => harness,
    };
    let mut output = Output::new(context, args.export);
    let replays = match source {
        Source::Seed(seed) => {
            let choice = table.map_or_else(|| harness.game(args.game.as_deref()), Ok)?;
            let plan = FuzzPlan {
                bots: choice.bots(&args.bots)?,
                ..FuzzPlan::new(choice, seed, 1)
            };
            let replay = replay_seed(&harness, &plan, args.seat)?;
            output.add(Ok(&replay))?;
            let mut replays = Replays::default();
            replays.add(0, replay);
            replays
        }
        Source::Text(text) => {
            let named = args
                .game
                .as_deref()
                .map(|name| harness.game(Some(name)))
                .transpose()?;
            replay_file(
                &harness,
                &text,
                table.or(named).as_ref(),
                options,
                |verdict| output.add(verdict),
            )?
        }
    };
    for warning in replays.warnings.lines(options.name()) {
        context.warn(warning);
    }
    let verdict = output.finish(&replays)?;
    match (replays.unreadable.first(), replays.counts.unreadable) {
        (None, _) => Ok(verdict),
        (Some(only), 1) => Err(only.clone().into()),
        (Some(first), all) => Err(Error::new(format!(
            "{first} (and {} could not be read)",
            plural(all - 1, "later record")
        ))),
    }
}

/// A mistyped file's name must not be played as a seed of the game's own, and pass.
fn is_like_path(source: &str) -> bool {
    let extension = Path::new(source).extension().and_then(|it| it.to_str());
    source.contains('/') || extension.is_some_and(|it| it.starts_with(char::is_alphabetic))
}

/// What goes to stdout, taken a record at a time so that no file is too long for memory.
struct Output<'a> {
    context: &'a Context,
    json: Option<JsonStream>,
    /// The JSON while `--export` may yet be printed in its place.
    held_json: SpooledTempFile,
    /// The games for `--export`, which are printed only if every one holds.
    exported: Option<SpooledTempFile>,
}

impl<'a> Output<'a> {
    fn new(context: &'a Context, export: bool) -> Self {
        Self {
            context,
            json: (context.format == Format::Json).then(JsonStream::default),
            held_json: SpooledTempFile::new(MIB),
            exported: export.then(|| SpooledTempFile::new(16 * MIB)),
        }
    }

    fn add(&mut self, verdict: Result<&Replay, &SpecError>) -> Result<(), Error> {
        let json = self.json.as_mut().map(|json| json.push(verdict));
        let Some(exported) = &mut self.exported else {
            return json.map_or(Ok(()), |json| self.context.print(&json));
        };
        self.held_json
            .write_all(json.unwrap_or_default().as_bytes())?;
        if let Some(replay) = verdict.ok().filter(|replay| replay.failures.is_empty()) {
            let gap = if exported.stream_position()? == 0 {
                ""
            } else {
                "\n"
            };
            exported
                .write_all(format!("{gap}{}", export(self.context, &replay.record)?).as_bytes())?;
        }
        Ok(())
    }

    fn finish(self, replays: &Replays) -> Result<Verdict, Error> {
        let context = self.context;
        match (self.exported.filter(|_| replays.passed()), self.json) {
            (Some(games), _) => context.emit_with(replays, |_| print_all(context, games)),
            (None, Some(json)) => context.emit_with(replays, |sheet| {
                print_all(context, self.held_json)?;
                context.print(&json.finish(sheet.json()))
            }),
            (None, None) => context.emit(replays),
        }
    }
}

fn export(context: &Context, record: &Record) -> Result<String, Error> {
    let text = context
        .project
        .built_ins
        .game(&record.game)
        .and_then(|game| game.export(record));
    text.ok_or_else(|| {
        let game = &record.game;
        Error::new(format!(
            "{game} has no notation of its own: use --format json"
        ))
    })
}

fn print_all(context: &Context, mut held: SpooledTempFile) -> Result<(), Error> {
    held.rewind()?;
    let (mut held, mut lines) = (BufReader::new(held), String::new());
    while held.read_line(&mut lines)? > 0 {
        if lines.len() > MIB {
            context.print(&std::mem::take(&mut lines))?;
        }
    }
    context.print(&lines)
}
