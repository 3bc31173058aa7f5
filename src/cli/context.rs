//! What every command is given: the rules, the project's settings and a way to report.

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::config::Config;
use super::flags::{Flags, Format, RuleFlags};
use super::{Verdict, actions, output};
use crate::adapter::{DEFAULT_TIMEOUT, Program};
use crate::base::error::Error;
use crate::commands::merge;
use crate::play::language::Language;
use crate::project::{BuiltIns, Harness, Project, Rerun};
use crate::report::{Report, Sheet, github};
use crate::spec::{Spec, Values};

pub struct Context {
    pub project: Project,
    pub values: Values,
    /// How the documents and `values` were chosen, by flag or by `renuncio.toml`.
    pub rules: RuleFlags,
    pub config: Config,
    pub format: Format,
    pub language: Language,
    command: String,
    html: Option<PathBuf>,
    junit: Option<PathBuf>,
}

impl Context {
    pub(super) fn new(
        command: &str,
        mut flags: Flags,
        built_ins: &'static BuiltIns,
    ) -> Result<Self, Error> {
        let config = Config::load(flags.config.as_deref())?;
        let rules = &mut flags.rules;
        rules.spec = rules.spec.take().or_else(|| config.spec.clone());
        rules.profile = rules.profile.take().or_else(|| config.profile.clone());
        let project = Project::load(rules.spec.as_deref(), built_ins)?;
        if command == "check" && project.spec.path.is_none() {
            Spec::require_none_here(&built_ins.documents)?;
        }
        Self::with(command, flags, config, project)
    }

    /// For a command that reads neither `./spec` nor `renuncio.toml`.
    pub(super) fn without_rules(
        command: &str,
        flags: Flags,
        built_ins: &'static BuiltIns,
    ) -> Result<Self, Error> {
        let project = match &flags.rules.spec {
            Some(path) => Project::load(Some(path), built_ins)?,
            None => Project::new(built_ins.documents.spec().clone(), built_ins),
        };
        Self::with(command, flags, Config::default(), project)
    }

    fn with(command: &str, flags: Flags, config: Config, project: Project) -> Result<Self, Error> {
        let spec = &project.spec;
        spec.warnings.iter().for_each(output::warning);
        match (command, &spec.unrun_code) {
            // It fails on what is not run, and says so in its report.
            ("check", _) => {}
            ("fuzz" | "prove", Some(unrun)) => return Err(unrun.clone().into()),
            _ => spec.unrun.iter().for_each(output::warning),
        }
        let values = Values::resolve(spec, flags.rules.profile.as_deref(), &flags.rules.sets)?;
        for file in flags.html.iter().chain(&flags.junit) {
            output::prepare(file)?;
        }
        Ok(Self {
            language: project.built_ins.messages.language(flags.locale),
            project,
            values,
            rules: flags.rules,
            config,
            format: flags.format,
            command: command.to_owned(),
            html: flags.html,
            junit: flags.junit,
        })
    }

    /// Prints a report in the chosen format, and writes it wherever else it was asked for.
    pub fn emit(&self, report: &impl Report) -> Result<Verdict, Error> {
        self.emit_with(report, |sheet| {
            self.print(&match self.format {
                Format::Text => sheet.text(output::wants_colour()),
                Format::Json => sheet.json(),
                Format::Markdown => sheet.markdown(),
                Format::Csv => sheet.csv()?,
            })
        })
    }

    /// As [`Self::emit`], but `print` decides what goes to stdout.
    pub fn emit_with(
        &self,
        report: &impl Report,
        print: impl FnOnce(&Sheet) -> Result<(), Error>,
    ) -> Result<Verdict, Error> {
        let rules = self.values.fingerprint();
        let mut sheet = Sheet::new(report, &self.command, &rules, self.language)?;
        if merge::COMMANDS.contains(&self.command.as_str()) {
            sheet.stamp_rule_code(self.project.spec.code_fingerprint());
        }
        // One output that cannot be written does not cost the others.
        let html = (self.html.as_ref())
            .map(|path| output::save(path, sheet.html(&self.project.spec, &self.values)));
        let junit = (self.junit.as_ref()).map(|path| output::save(path, sheet.junit()));
        print(&sheet)?;
        if output::is_on_github() {
            actions::publish(&sheet);
        }
        html.transpose()?;
        junit.transpose()?;
        Ok(if sheet.passed() {
            Verdict::Holds
        } else {
            Verdict::Fails
        })
    }

    /// Prints as it is, such as a schema or a game in its own notation.
    pub fn print(&self, text: &str) -> Result<(), Error> {
        match output::is_on_github() {
            true => output::print(github::disarm(text)),
            false => output::print(text),
        }
    }

    /// Prints `warning: message` on stderr.
    pub fn warn(&self, message: impl Display) {
        output::warning(message);
    }

    /// A bar on stderr, drawn only on a terminal and cleared when dropped.
    pub fn progress(&self, total: u64) -> ProgressBar {
        let template = "{wide_bar} {human_pos}/{human_len}, {eta} left {msg}";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        ProgressBar::new(total)
            .with_style(style)
            .with_finish(ProgressFinish::AndClear)
    }

    /// These rules, with no outside program.
    pub fn harness(&self) -> Harness<'_> {
        Harness {
            rerun: Rerun {
                rules: self.rule_flags(),
                ..Rerun::default()
            },
            ..Harness::plain(&self.project, &self.values)
        }
    }

    pub fn program(&self, command: &str, timeout: Option<Duration>) -> Program {
        self.project
            .program(command, timeout.unwrap_or(DEFAULT_TIMEOUT), &self.values)
    }

    pub fn rule_flags(&self) -> Vec<String> {
        self.rules.words()
    }
}
