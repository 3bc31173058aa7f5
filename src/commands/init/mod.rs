//! `init`: the files that a maker still lacks, written so that they pass as they are.

mod rules;
pub mod server;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;

use crate::base::error::Error;
use crate::base::text;
use crate::spec::Defaults;
pub use rules::is_document;
use rules::{Rules, STARTER};

/// What an adapter needs in one language.
pub struct Runtime {
    engine: &'static str,
    adapter: &'static str,
    starter: &'static str,
    blank: &'static str,
    library: &'static str,
    library_source: &'static str,
    /// An adapter with any of these words needs the library beside it.
    imports: &'static [&'static str],
}

impl Runtime {
    pub const NODE: Self = Self {
        engine: "node adapter.mjs",
        adapter: "adapter.mjs",
        starter: include_str!("templates/adapter.mjs"),
        blank: include_str!("templates/blank.mjs"),
        library: "renuncio.mjs",
        library_source: include_str!("../../../packages/javascript/renuncio.mjs"),
        imports: &["./renuncio.mjs"],
    };
    pub const PYTHON: Self = Self {
        engine: "python3 adapter.py",
        adapter: "adapter.py",
        starter: include_str!("templates/adapter.py"),
        blank: include_str!("templates/blank.py"),
        library: "renuncio.py",
        library_source: include_str!("../../../packages/python/renuncio/__init__.py"),
        imports: &["from renuncio import", "import renuncio"],
    };

    fn blank_with(&self, ops: &[&str]) -> String {
        let entry = |op: &&str| format!("{}: unwritten", json!(op));
        let entries: Vec<String> = ops.iter().map(entry).collect();
        (self.blank).replace("= {}", &format!("= {{{}}}", entries.join(", ")))
    }
}

#[derive(Serialize)]
pub struct Starter {
    pub folder: PathBuf,
    /// The command that runs the adapter.
    pub engine: &'static str,
    pub files: Vec<StarterFile>,
    /// What the maker has to do.
    pub advice: Option<String>,
    /// The commands to run next, in `folder`.
    pub next: String,
}

#[derive(Serialize)]
pub struct StarterFile {
    pub path: String,
    pub purpose: &'static str,
    /// False if the file was there already, and so was left alone.
    pub written: bool,
}

impl StarterFile {
    fn write(folder: &Path, path: &str, purpose: &'static str, text: &str) -> Result<Self, Error> {
        let file = folder.join(path);
        let written = create(&file, text)
            .map_err(|cause| Error::new(format!("cannot write {}: {cause}", file.display())))?;
        Ok(Self {
            path: path.to_owned(),
            purpose,
            written,
        })
    }
}

/// Writes each file that `folder` lacks. `from` is an example's name, or the maker's rulebook.
pub fn write(
    folder: &Path,
    runtime: &Runtime,
    from: Option<&Path>,
    defaults: &'static Defaults,
) -> Result<Starter, Error> {
    const RULES: &str = "the rules, with their code and examples";
    let rules = Rules::choose(folder, from, defaults)?;
    let has_adapter = folder.join(runtime.adapter).symlink_metadata().is_ok();
    let mut project = Project {
        folder,
        runtime,
        files: Vec::new(),
        spec: None,
        has_engine: has_adapter,
        plays_games: true,
        answers_examples: true,
    };
    let mut advice = None;
    let adapter = match &rules {
        Rules::Starter => {
            project.add("spec/rules.md", RULES, STARTER)?;
            project.has_engine = true;
            runtime.starter.to_owned()
        }
        Rules::Example(example) => {
            project.add("spec/rules.md", RULES, example.rules)?;
            if let Some(sources) = example.sources {
                project.add("spec/sources.yaml", "who says what", sources)?;
            }
            runtime.blank_with(&[])
        }
        // Prose gives nothing to check yet, so the starter stands beside it as a model.
        Rules::Own(own) if own.spec.is_none() && !has_adapter => {
            let setting = format!("add `spec = {}` to renuncio.toml", json!(own.path));
            let (model, switch) = match Path::new(&own.path).starts_with("spec") {
                true => ("spec/starter.md", "delete that file"),
                false => ("spec/rules.md", setting.as_str()),
            };
            project.keep(&own.path);
            project.add(model, "a small game that shows how to tag yours", STARTER)?;
            project.has_engine = true;
            advice = Some(format!(
                "No ruling in {} is tagged yet, so for now the commands check the game in {model}. \
                 Tag your rulings with `[decision: ID]` as it does, and then {switch}.",
                own.path
            ));
            runtime.starter.to_owned()
        }
        Rules::Own(own) => {
            project.keep(&own.path);
            project.spec = Some(own.path.as_str()).filter(|&path| path != "spec");
            project.plays_games = false;
            project.answers_examples = own.answers_examples();
            runtime.blank_with(&own.operations())
        }
    };
    project.add_adapter(&adapter)?;
    let has_settings = !project.add("renuncio.toml", "says what to check", &project.settings())?;
    project.add(
        ".github/workflows/renuncio.yml",
        "checks every push",
        &project.workflow(),
    )?;

    if !project.has_engine {
        advice = Some(format!(
            "Your engine is not tested until you fill in {}, and switch on `engine` in renuncio.toml.",
            runtime.adapter
        ));
    }
    Ok(Starter {
        folder: folder.to_owned(),
        engine: runtime.engine,
        advice,
        next: project.next(has_settings),
        files: project.files,
    })
}

struct Project<'a> {
    folder: &'a Path,
    runtime: &'a Runtime,
    files: Vec<StarterFile>,
    /// Where the rules are, unless in `spec/`.
    spec: Option<&'a str>,
    /// Whether the adapter has an engine behind it.
    has_engine: bool,
    /// Whether `fuzz` is sure to have a game. A maker's rules or adapter may only answer requests.
    plays_games: bool,
    /// Whether the rules' own code can answer their examples.
    answers_examples: bool,
}

impl Project<'_> {
    /// False if the file was there already.
    fn add(&mut self, path: &str, purpose: &'static str, text: &str) -> Result<bool, Error> {
        let file = StarterFile::write(self.folder, path, purpose, text)?;
        let written = file.written;
        self.files.push(file);
        Ok(written)
    }

    fn keep(&mut self, path: &str) {
        self.files.push(StarterFile {
            path: path.to_owned(),
            purpose: "your rules",
            written: false,
        });
    }

    /// The library is copied, since the binary may have come with neither package.
    fn add_adapter(&mut self, source: &str) -> Result<(), Error> {
        let runtime = self.runtime;
        let source = source.replace("'renuncio'", "'./renuncio.mjs'");
        self.add(runtime.adapter, "connects the engine", &source)?;
        let adapter = text::read(&self.folder.join(runtime.adapter)).unwrap_or_default();
        if runtime.imports.iter().any(|words| adapter.contains(words)) {
            self.add(
                runtime.library,
                "the adapter's library",
                runtime.library_source,
            )?;
            let types = include_str!("../../../packages/javascript/rule.d.ts");
            self.add("rule.d.ts", "the types of rule code, for an editor", types)?;
        }
        Ok(())
    }

    fn settings(&self) -> String {
        let switch = if self.has_engine { "" } else { "# " };
        let spec = (self.spec).map_or(String::new(), |path| format!("spec = {}\n", json!(path)));
        let engine = format!("{spec}{switch}engine = {}", json!(self.runtime.engine));
        include_str!("templates/renuncio.toml").replace(r#"engine = "{engine}""#, &engine)
    }

    /// Settings that were there before may name other rules, or another engine.
    fn next(&self, has_other_settings: bool) -> String {
        let mut flags = String::new();
        if let Some(spec) = self.spec.filter(|_| has_other_settings) {
            flags += &format!(" --spec {}", shell_words::quote(spec));
        }
        if !self.can_check() {
            return format!("renuncio list{flags}");
        }
        if has_other_settings && self.has_engine {
            flags += &format!(" --engine '{}'", self.runtime.engine);
        }
        self.commands(&flags).join(" && ")
    }

    fn can_check(&self) -> bool {
        self.has_engine || self.answers_examples
    }

    fn commands(&self, flags: &str) -> Vec<String> {
        let mut commands = vec![format!("renuncio check{flags}")];
        commands.extend((self.plays_games).then(|| format!("renuncio fuzz{flags} --hands 1000")));
        commands
    }

    fn workflow(&self) -> String {
        let step = |command: &String| format!("      - run: {command}\n");
        let steps = match self.can_check() {
            true => self.commands("").iter().map(step).collect(),
            false => include_str!("templates/until-engine.txt").to_owned(),
        };
        include_str!("templates/workflow.yml").replace("      - run: renuncio check\n", &steps)
    }
}

/// False if something is at `path` already, even a broken link.
fn create(path: &Path, text: &str) -> io::Result<bool> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    match File::create_new(path) {
        Ok(mut file) => (file.write_all(text.as_bytes()).map(|()| true))
            // The next `init` would keep a file that was cut short.
            .inspect_err(|_| drop(fs::remove_file(path))),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error),
    }
}
