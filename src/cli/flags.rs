//! The flags that every command takes, before its name or after it.

use std::path::PathBuf;

use clap::builder::EnumValueParser;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use crate::play::language::Locale;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
    Csv,
}

/// The flags that choose the rules.
#[derive(Clone, Debug, Default)]
pub struct RuleFlags {
    pub spec: Option<PathBuf>,
    pub profile: Option<String>,
    pub sets: Vec<String>,
}

impl RuleFlags {
    /// The words that give another run, or a child server, the same rules.
    pub fn words(&self) -> Vec<String> {
        let Self {
            spec,
            profile,
            sets,
        } = self;
        let spec = spec
            .iter()
            .map(|path| ("--spec", path.display().to_string()));
        spec.chain(profile.iter().map(|name| ("--profile", name.clone())))
            .chain(sets.iter().map(|set| ("--set", set.clone())))
            .flat_map(|(flag, value)| [flag.to_owned(), value])
            .collect()
    }
}

pub struct Flags {
    pub rules: RuleFlags,
    pub config: Option<PathBuf>,
    pub directory: Option<PathBuf>,
    pub format: Format,
    pub locale: Locale,
    pub html: Option<PathBuf>,
    pub junit: Option<PathBuf>,
}

impl Flags {
    /// Each command gets a copy of its own. With clap's global flags, a `--set` after the command's
    /// name would drop one before it, and `init` could not give `--lang` its own meaning.
    pub fn add_to(root: Command) -> Command {
        root.args(arguments()).mut_subcommands(|command| {
            if matches!(command.get_name(), "completions" | "man") {
                return command;
            }
            let taken = |flag: &Arg| {
                command
                    .get_arguments()
                    .any(|own| own.get_long() == flag.get_long())
            };
            let free: Vec<Arg> = arguments()
                .into_iter()
                .filter(|flag| !taken(flag))
                .collect();
            command.args(free)
        })
    }

    pub fn read(root: &ArgMatches) -> Self {
        Self {
            rules: RuleFlags {
                spec: values(root, "spec").pop(),
                profile: values(root, "profile").pop(),
                sets: values(root, "set"),
            },
            config: values(root, "config").pop(),
            directory: values(root, "directory").pop(),
            format: values(root, "format").pop().unwrap_or_default(),
            locale: values(root, "lang").pop().unwrap_or_default(),
            html: values(root, "html").pop(),
            junit: values(root, "junit").pop(),
        }
    }
}

/// Every value of a flag, in the order given.
fn values<T: Clone + Send + Sync + 'static>(root: &ArgMatches, name: &str) -> Vec<T> {
    let command = root.subcommand().map(|(_, matches)| matches);
    std::iter::once(root)
        .chain(command)
        .filter_map(|matches| matches.try_get_many::<T>(&id(name)).ok().flatten())
        .flatten()
        .cloned()
        .collect()
}

/// An id that no command's own field can have.
fn id(name: &str) -> String {
    format!("common-{name}")
}

fn arguments() -> [Arg; 9] {
    let flag = |heading, name: &'static str, value: &'static str, help: &'static str| {
        let flag = Arg::new(id(name)).long(name).value_name(value);
        flag.help(help).help_heading(heading)
    };
    let path = |heading, name, value, help| {
        flag(heading, name, value, help).value_parser(value_parser!(PathBuf))
    };
    [
        path(
            "Rules",
            "spec",
            "PATH",
            "A rules document or a folder of them [default: ./spec, else the built-in rules]",
        ),
        flag(
            "Rules",
            "profile",
            "NAME|FILE",
            "Play by a named set of values",
        ),
        flag(
            "Rules",
            "set",
            "ID=VALUE",
            "Give a decision another value; may be repeated",
        )
        .action(ArgAction::Append),
        path(
            "Rules",
            "config",
            "FILE",
            "The project's settings [default: the nearest renuncio.toml, here or above]",
        ),
        path(
            "Rules",
            "directory",
            "DIR",
            "Run as if started in this folder",
        )
        .short('C'),
        flag(
            "Output",
            "format",
            "FORMAT",
            "How results are printed [default: text]",
        )
        .value_parser(EnumValueParser::<Format>::new())
        .ignore_case(true),
        flag(
            "Output",
            "lang",
            "LANG",
            "The language of replays and reasons [default: en]",
        )
        .value_parser(EnumValueParser::<Locale>::new())
        .ignore_case(true),
        path(
            "Output",
            "html",
            "FILE",
            "Also write the report as one self-contained page",
        ),
        path(
            "Output",
            "junit",
            "FILE",
            "Also write the report as JUnit XML",
        ),
    ]
}
