//! The `server` blocks of a document: where to connect, the barrier, test control and sequences.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::Value;
use url::Url;

use super::super::socket::http_base;
use super::super::transport::{Codec, Transport};
use super::crowd::Crowd;
use super::environment::{Variable, variables_in};
use super::phrase::{Grammar, assignments, check_frame};
use super::step::{Act, Body, Step, millis};
use super::table::TableSetting;
use super::watch::Watch;
use crate::spec::pattern::{Pattern, Template, Yaml, text_of};
use crate::spec::{Spec, SpecError};

/// The client that the driver connects by itself.
pub const CONTROL: &str = "control";
/// The value of each client that holds the id which Socket.IO gave it.
pub const SOCKET_ID: &str = "socket_id";

const SETTINGS: [&str; 11] = [
    "crowd",
    "table",
    "transport",
    "codec",
    "clock",
    "http",
    "path",
    "timeout",
    "tolerance",
    "barrier",
    "control",
];
const TRANSPORTS: [(&str, Transport); 4] = [
    ("websocket", Transport::WebSocket),
    ("socket.io", Transport::SocketIo),
    ("colyseus", Transport::Colyseus),
    ("bridge", Transport::Bridge(None)),
];
const CODECS: [(&str, Codec); 3] = [
    ("json", Codec::Json),
    ("msgpack", Codec::MessagePack),
    ("hex", Codec::Hex),
];
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);
const DEFAULT_TOLERANCE: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub struct Protocol {
    pub transport: Transport,
    pub codec: Codec,
    pub preloads_clock: bool,
    /// Where requests go, if not to the server's own address.
    pub http: Option<Url>,
    pub path: Option<Located<Template>>,
    pub timeout: Duration,
    pub tolerance: Duration,
    pub barrier: Option<Located<Barrier>>,
    pub control: Option<Located<Control>>,
    pub sequences: BTreeMap<String, Sequence>,
    pub watches: Vec<Watch>,
    pub crowd: Option<Crowd>,
    pub table: Option<TableSetting>,
    /// Some step reads `$seed`, to hand it to the server.
    pub is_handed_seed: bool,
    /// A `let` for each block's `values`.
    pub values: Vec<Step>,
    pub environment: Vec<Variable>,
}

/// A setting, with the place to blame if a dry run finds fault with it.
#[derive(Debug)]
pub struct Located<T> {
    pub file: String,
    pub line: usize,
    pub it: T,
}

#[derive(Debug)]
pub struct Barrier {
    pub send: Template,
    pub get: Pattern,
}

#[derive(Debug)]
pub struct Control {
    pub path: Option<Template>,
    pub client_path: Option<Template>,
    pub open: Vec<Step>,
    /// Empty if the server has no virtual clock.
    pub advance: Vec<Step>,
}

/// The steps of a scenario or sequence, and what they ask of the server.
#[derive(Debug)]
pub struct Script {
    pub steps: Vec<Step>,
    pub needs: Vec<String>,
    pub alone: bool,
    pub environment: Vec<Variable>,
}

#[derive(Debug)]
pub struct Sequence {
    pub script: Script,
    /// In order; the optional ones come last, with their defaults.
    pub parameters: Vec<(String, Option<Template>)>,
}

impl Protocol {
    pub fn read(spec: &Spec) -> Result<Self, SpecError> {
        let mut settings = BTreeMap::new();
        let mut sequences = Vec::new();
        let mut watches = Vec::new();
        let (mut values, mut environment) = (Vec::new(), Vec::new());
        for block in &spec.server_blocks {
            let block = Yaml::new(&block.file, &block.node).required("server")?;
            block.only(&[&SETTINGS[..], &["sequences", "watch", "values"]].concat())?;
            environment.extend(variables_in(block));
            for (key, value) in block.map()? {
                match key {
                    "sequences" => sequences.extend(value.map()?),
                    "watch" => watches.extend(value.each(|watch| Watch::read(watch, spec))?),
                    "values" => values.push(Step {
                        file: value.file.to_owned(),
                        line: value.line,
                        phrase: key.to_owned(),
                        body: assignments(value)?,
                    }),
                    _ => {
                        if let Some(Yaml { file, line, .. }) = settings.insert(key, value) {
                            let cause = format!("`{key}` is already given at {file}:{line}");
                            return Err(value.error(cause));
                        }
                    }
                }
            }
        }
        let setting = |key| settings.get(key).copied();
        let transport = choose(setting("transport"), &TRANSPORTS)?.unwrap_or_default();
        let mut grammar = Grammar {
            sequences: Vec::new(),
            transport: &transport,
        };
        for (name, yaml) in &sequences {
            if let Some(taken) = grammar.clash(name) {
                return Err(yaml.error(format!("there is already a step called `{taken}`")));
            }
            grammar.sequences.push(name);
        }
        let duration = |key, default| setting(key).map_or(Ok(default), read_duration);
        let read_base = |yaml: Yaml| http_base(yaml.text()?).map_err(|cause| yaml.error(cause));
        let protocol = Self {
            transport: transport.clone(),
            codec: choose(setting("codec"), &CODECS)?.unwrap_or_default(),
            preloads_clock: choose(setting("clock"), &[("preload", ())])?.is_some(),
            http: setting("http").map(read_base).transpose()?,
            path: locate(setting("path"), Template::read)?,
            timeout: duration("timeout", DEFAULT_TIMEOUT)?,
            tolerance: duration("tolerance", DEFAULT_TOLERANCE)?,
            barrier: locate(setting("barrier"), |yaml| Barrier::read(yaml, &transport))?,
            control: locate(setting("control"), |yaml| Control::read(yaml, &grammar))?,
            sequences: sequences
                .iter()
                .map(|&(name, yaml)| Ok((name.to_owned(), Sequence::read(yaml, &grammar)?)))
                .collect::<Result<_, SpecError>>()?,
            watches,
            crowd: setting("crowd")
                .map(|yaml| Crowd::read(yaml, &grammar))
                .transpose()?,
            table: setting("table")
                .map(|yaml| TableSetting::read(yaml, &grammar))
                .transpose()?,
            is_handed_seed: (spec.server_blocks.iter())
                .any(|block| hands_seed(&block.node.to_json())),
            values,
            environment,
        };
        match setting("control").and_then(|control| control.get("advance")) {
            Some(advance) if protocol.barrier.is_none() => {
                Err(advance.error("`advance` needs a `barrier` in the server block"))
            }
            _ => Ok(protocol),
        }
    }

    pub fn scenario(&self, yaml: Yaml) -> Result<Script, SpecError> {
        yaml.only(&["name", "when", "steps", "needs", "alone", "seed"])?;
        let grammar = Grammar {
            sequences: self.sequences.keys().map(String::as_str).collect(),
            transport: &self.transport,
        };
        Script::read(yaml, &grammar)
    }

    /// Whether the table's `move` takes something from a frame before it sends.
    pub fn move_begins_by_reading(&self) -> bool {
        let steps =
            (self.table.iter()).flat_map(|table| &self.sequences[&table.moves_by].script.steps);
        let mut acts = steps.filter(|step| matches!(step.body, Body::Act(..) | Body::Call { .. }));
        !acts
            .next()
            .is_some_and(|step| matches!(step.body, Body::Act(_, Act::Send(..) | Act::Request(_))))
    }

    pub fn control(&self) -> Option<&Control> {
        self.control.as_ref().map(|control| &control.it)
    }

    /// Where a client connects in place of `path`, on a server with test control.
    pub fn special_path(&self, client: &str) -> Option<&Template> {
        match client {
            CONTROL => self.control()?.path.as_ref(),
            _ => self.control()?.client_path.as_ref(),
        }
    }
}

fn hands_seed(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains("$seed") && !text.starts_with("as "),
        Value::Array(items) => items.iter().any(hands_seed),
        Value::Object(fields) => fields.values().any(hands_seed),
        _ => false,
    }
}

/// The option that a setting names, in any letter case.
fn choose<T: Clone>(yaml: Option<Yaml>, options: &[(&str, T)]) -> Result<Option<T>, SpecError> {
    let Some(yaml) = yaml else { return Ok(None) };
    let word = text_of(&yaml.json());
    match options
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(&word))
    {
        Some((_, option)) => Ok(Some(option.clone())),
        None => {
            let names: Vec<_> = options.iter().map(|(name, _)| *name).collect();
            Err(yaml.error(format!("`{word}` is not one of: {}", names.join(", "))))
        }
    }
}

fn locate<T>(
    yaml: Option<Yaml>,
    read: impl FnOnce(Yaml) -> Result<T, SpecError>,
) -> Result<Option<Located<T>>, SpecError> {
    let Some(yaml) = yaml else { return Ok(None) };
    Ok(Some(Located {
        file: yaml.file.to_owned(),
        line: yaml.line,
        it: read(yaml)?,
    }))
}

pub fn read_duration(yaml: Yaml) -> Result<Duration, SpecError> {
    // As text, so that a bare `5` is refused rather than read as 5 ms.
    let ms = millis(&text_of(&yaml.json()).into()).map_err(|cause| yaml.error(cause))?;
    Ok(Duration::from_millis(ms))
}

impl Barrier {
    fn read(yaml: Yaml, transport: &Transport) -> Result<Self, SpecError> {
        yaml.only(&["send", "get"])?;
        check_frame(yaml.required("send")?, transport)?;
        Ok(Self {
            send: Template::read(yaml.required("send")?)?,
            get: Pattern::read(yaml.required("get")?)?,
        })
    }
}

impl Control {
    fn read(yaml: Yaml, grammar: &Grammar) -> Result<Self, SpecError> {
        yaml.only(&["path", "client-path", "open", "advance"])?;
        let path = |key| yaml.get(key).map(Template::read).transpose();
        let steps = |key| {
            yaml.get(key)
                .map_or(Ok(Vec::new()), |list| grammar.steps(list))
        };
        Ok(Self {
            path: path("path")?,
            client_path: path("client-path")?,
            open: steps("open")?,
            advance: steps("advance")?,
        })
    }
}

impl Script {
    fn read(yaml: Yaml, grammar: &Grammar) -> Result<Self, SpecError> {
        let steps = match yaml.as_list() {
            Some(_) => yaml,
            None => yaml.required("steps")?,
        };
        Ok(Self {
            steps: grammar.steps(steps)?,
            needs: yaml.words_under("needs")?,
            alone: yaml.get("alone").map_or(Ok(false), Yaml::flag)?,
            environment: variables_in(steps),
        })
    }
}

impl Sequence {
    fn read(yaml: Yaml, grammar: &Grammar) -> Result<Self, SpecError> {
        if yaml.as_list().is_none() {
            yaml.only(&["steps", "takes", "defaults", "needs", "alone"])?;
        }
        let required = yaml.words_under("takes")?.into_iter();
        let mut parameters: Vec<_> = required.map(|name| (name, None)).collect();
        for (name, default) in yaml.get("defaults").map_or(Ok(Vec::new()), Yaml::map)? {
            parameters.push((name.to_owned(), Some(Template::read(default)?)));
        }
        let script = Script::read(yaml, grammar)?;
        Ok(Self { script, parameters })
    }
}
