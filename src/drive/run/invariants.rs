//! `rule.frames`: rule code that must hold of all that the clients sent and got.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::super::outcome::{Kind, ScenarioFailure};
use super::timeline::Event;
use super::topics::Topics;
use crate::base::error::Error;
use crate::code::{Machine, Origin, RuleKind, Script};
use crate::spec::{CodeBlock, Spec, SpecError, Values};

/// A document's code, if it has any `rule.frames`.
pub struct Invariants {
    script: Arc<Script>,
    values: Values,
    pub rules: Vec<Invariant>,
}

pub struct Invariant {
    /// It has a decision.
    pub origin: Origin,
    pub topics: Topics,
}

impl Invariants {
    /// `None` if the document's code is not about frames.
    pub fn compile(spec: &Spec) -> Result<Option<Arc<Script>>, SpecError> {
        let is_about_frames = spec.code.iter().any(|block| block.text.contains("frames"));
        if is_about_frames {
            Script::compile(spec)
        } else {
            Ok(None)
        }
    }

    pub fn new(
        script: &Arc<Script>,
        blocks: &[CodeBlock],
        values: &Values,
    ) -> Result<Option<Self>, Error> {
        let rules = Machine::new(script, values)?.rules().into_iter();
        let rules = rules.filter(|rule| rule.kind == RuleKind::Frames);
        let rules: Vec<_> = rules.map(|rule| rule.origin).collect();
        if let Some(stray) = rules.iter().find(|rule| rule.decision.is_none()) {
            let cause = "`rule.frames` must stand under a decision, which fails when it is broken";
            return Err(SpecError::new(&stray.file, stray.line, cause).into());
        }
        let read = |origin: Origin| {
            let own = blocks.iter().filter(|it| it.decision == origin.decision);
            let topics = Topics::of(&String::from_iter(own.map(|it| it.text.as_str())));
            Invariant { origin, topics }
        };
        let rules = Vec::from_iter(rules.into_iter().map(read));
        Ok((!rules.is_empty()).then(|| Self {
            script: Arc::clone(script),
            values: values.clone(),
            rules,
        }))
    }

    pub fn machine(&self) -> Result<Machine, Error> {
        Ok(Machine::new(&self.script, &self.values)?)
    }

    /// The numbers of the rules that had something to judge in `log`.
    pub fn judged(&self, log: &Log, machine: &Machine) -> impl Iterator<Item = usize> {
        let has_frames = log.events.iter().any(|event| event.kind == Kind::Got);
        let (clients, events) = log.as_json();
        let has_judged = move |&number: &usize| {
            let rule = &self.rules[number];
            has_frames
                && (rule.topics.come_up_in(&events)
                    || rule.forbids_a_topic(&clients, &events, machine))
        };
        (0..self.rules.len()).filter(has_judged)
    }
}

impl Invariant {
    fn forbids_a_topic(&self, clients: &str, events: &str, machine: &Machine) -> bool {
        let read = |json| serde_json::from_str::<Value>(json).unwrap_or_default();
        let (clients, events) = (read(clients), read(events));
        // Code that throws on a made-up frame has not judged it.
        let breaks = |clients: &Value, events: &Value| {
            let broken = machine.broken_frames(&clients.to_string(), &events.to_string());
            broken.is_ok_and(|broken| broken.contains(&self.origin))
        };
        self.topics.planted_in(&clients).any(|(alone, changed)| {
            let (mut clients, mut longer) = (clients.clone(), events.clone());
            for (name, frames) in clients.as_object_mut().into_iter().flatten() {
                let event = json!({"at": 0, "client": name, "got": alone});
                (longer.as_array_mut().into_iter()).for_each(|list| list.push(event.clone()));
                (frames.as_array_mut().into_iter()).for_each(|list| list.push(alone.clone()));
            }
            breaks(&clients, &longer) || breaks(&changed, &events)
        })
    }
}

/// Every event of a session. Frames are kept as JSON text, which takes a tenth of the memory.
#[derive(Default)]
pub struct Log {
    clients: Vec<String>,
    events: Vec<Logged>,
}

struct Logged {
    at_ms: u64,
    client: usize,
    kind: Kind,
    json: Box<str>,
}

impl Log {
    pub fn add(&mut self, event: &Event) {
        let known = self.clients.iter().position(|name| *name == event.client);
        let client = known.unwrap_or_else(|| {
            self.clients.push(event.client.clone());
            self.clients.len() - 1
        });
        let json = match &event.frame {
            Some(frame) => frame.to_string(),
            None if event.kind == Kind::Sent => Value::from(event.words.as_str()).to_string(),
            None => "{}".to_owned(),
        };
        self.events.push(Logged {
            at_ms: event.at_ms,
            client,
            kind: event.kind,
            json: json.into(),
        });
    }

    /// The two arguments of a rule.
    fn as_json(&self) -> (String, String) {
        let name = |event: &Logged| Value::from(self.clients[event.client].as_str()).to_string();
        let mut got = BTreeMap::<_, Vec<&str>>::new();
        for event in self
            .events
            .iter()
            .filter(|event| event.kind != Kind::Restarted)
        {
            let frames = got.entry(name(event)).or_default();
            frames.extend((event.kind == Kind::Got).then_some(&*event.json));
        }
        let clients = got
            .iter()
            .map(|(name, frames)| format!("{name}:[{}]", frames.join(",")));
        let log = self.events.iter().map(|event| {
            let (at, client, kind) = (event.at_ms, name(event), json!(event.kind));
            format!(r#"{{"at":{at},"client":{client},{kind}:{}}}"#, event.json)
        });
        let clients = format!("{{{}}}", Vec::from_iter(clients).join(","));
        let log = format!("[{}]", Vec::from_iter(log).join(","));
        (clients, log)
    }

    /// The rules that do not hold, with their decisions.
    pub fn breaks(&self, machine: &Machine) -> Result<Vec<(String, ScenarioFailure)>, Error> {
        let (clients, log) = self.as_json();
        let broken = machine
            .broken_frames(&clients, &log)?
            .into_iter()
            .map(|rule| {
                let failure = ScenarioFailure {
                    file: rule.file,
                    line: rule.line,
                    step: "rule.frames".into(),
                    expected: "the rule to hold of the frames so far".into(),
                    actual: "it returned false".into(),
                    timeline: Vec::new(),
                };
                (rule.decision.unwrap_or_default(), failure)
            });
        Ok(broken.collect())
    }
}
