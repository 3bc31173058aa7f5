//! Writes a run as a scenario of docs/scenarios.md, for the `server` block of spec/online.md.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::action::{ClientId, Meaning, Said};
use super::violation::{Proof, Violation};
use crate::builtin::online::protocol::{Event, Millis};

#[derive(Default)]
pub struct Script {
    steps: Vec<String>,
    /// In order of appearance, which gives each its name.
    cast: Vec<ClientId>,
    online: HashSet<ClientId>,
    /// The names under which tokens and room codes are saved, since they differ from run to run.
    secrets: HashMap<String, String>,
    waited_ms: Millis,
    /// Where the latest step that can bring frames stands.
    last_cause: usize,
}

impl Script {
    fn name(&mut self, client: ClientId) -> String {
        let place = self
            .cast
            .iter()
            .position(|&one| one == client)
            .unwrap_or_else(|| {
                self.cast.push(client);
                self.cast.len() - 1
            });
        format!("p{}", place + 1)
    }

    fn end_wait(&mut self) {
        let span = match std::mem::take(&mut self.waited_ms) {
            0 => return,
            ms if ms % 1000 == 0 => format!("{}s", ms / 1000),
            ms => format!("{ms}ms"),
        };
        self.last_cause = self.steps.len();
        self.steps.push(format!("wait {span}"));
    }

    fn cause(&mut self, step: String) {
        self.end_wait();
        self.last_cause = self.steps.len();
        self.steps.push(step);
    }

    fn act(&mut self, client: ClientId, rest: &str) {
        let name = self.name(client);
        self.cause(format!("{name} {rest}"));
    }

    pub fn wait(&mut self, ms: Millis) {
        self.waited_ms += ms;
    }

    pub fn connect(&mut self, client: ClientId) {
        self.online.insert(client);
        self.act(client, "connects");
    }

    pub fn hang_up(&mut self, client: ClientId) {
        self.online.remove(&client);
        self.act(client, "drops");
    }

    pub fn send(&mut self, client: ClientId, said: &Said) {
        let quoted = Value::from(said.text.as_str());
        let rest = match (said.meaning, serde_json::from_str(&said.text)) {
            (Meaning::Binary, _) => format!("sends bytes: {quoted}"),
            (Meaning::Garbage, _) | (_, Err(_)) => format!("sends text: {quoted}"),
            (_, Ok(request)) => format!("sends: {}", self.flow(&request)),
        };
        self.act(client, &rest);
    }

    pub fn autopilot(&mut self, client: ClientId) {
        self.act(
            client,
            "answers: {on: {type: turn, turn: as $turn, legal: as $legal}, with: {type: play, move: $legal.0, turn: $turn}}",
        );
    }

    pub fn control(&mut self, order: &Value) {
        // Of two seeds in a row, the first does nothing.
        let is_reseed = |step: &String| step.contains("test.reseed");
        if order["seed"].is_string()
            && self.waited_ms == 0
            && self.steps.get(self.last_cause).is_some_and(is_reseed)
        {
            self.steps.truncate(self.last_cause);
        }
        let mut order = order.clone();
        order["token"] = "$token".into();
        self.cause(format!("control sends: {}", self.flow(&order)));
        self.steps.push("control gets: {type: ok}".into());
    }

    pub fn hear(&mut self, client: ClientId, event: &Event) {
        let (kind, field, secret) = match event {
            Event::Welcome { token, .. } => ("welcome", "token", token),
            Event::Room { code, .. } => ("room", "code", code),
            Event::Closed { .. } => return self.online.retain(|&one| one != client),
            _ => return,
        };
        if !self.secrets.contains_key(secret) {
            let name = self.name(client);
            self.secrets
                .insert(secret.clone(), format!("${name}.{field}"));
            self.steps.push(format!(
                "{name} gets: {{type: {kind}, {field}: as ${name}.{field}}}"
            ));
        }
    }

    /// The scenario, with the steps that show the violation at its end.
    pub fn finish(mut self, violation: &Violation) -> String {
        self.end_wait();
        if let Some((client, proof)) = &violation.proof {
            self.prove(*client, proof);
        }
        self.drop_unused_captures();
        let steps: String = self
            .steps
            .iter()
            .map(|step| format!("      - {step}\n"))
            .collect();
        let name = violation.check.words().1;
        format!(
            "scenarios:\n  - name: {}\n    needs: [clock]\n    steps:\n{steps}",
            json!(name)
        )
    }

    fn prove(&mut self, client: ClientId, proof: &Proof) {
        let name = self.name(client);
        let (verb, pattern) = match proof {
            Proof::Gets(pattern) => ("gets", pattern),
            Proof::GetsNo(pattern) => ("gets no", pattern),
            Proof::Profile(pattern) => {
                if !self.online.contains(&client) {
                    self.connect(client);
                    self.act(
                        client,
                        &format!("sends: {{type: resume, token: ${name}.token}}"),
                    );
                }
                self.act(client, "sends: {type: profile}");
                ("gets", pattern)
            }
        };
        // An older frame must not decide the step. An autopilot needs its last unread turn.
        let cause = &self.steps[self.last_cause];
        if !cause.ends_with("connects") && !cause.starts_with(&format!("{name} answers")) {
            self.steps
                .insert(self.last_cause, format!("{name} catches up"));
        }
        self.steps
            .push(format!("{name} {verb}: {}", self.flow(pattern)));
    }

    fn drop_unused_captures(&mut self) {
        for saved in self.secrets.values() {
            let capture = format!("as {saved}}}");
            let mut others = self.steps.iter().filter(|step| !step.ends_with(&capture));
            if !others.any(|step| step.contains(saved)) {
                self.steps.retain(|step| !step.ends_with(&capture));
            }
        }
    }

    /// YAML on one line, quoted only where it must be.
    fn flow(&self, value: &Value) -> String {
        match value {
            Value::Array(items) => {
                let items: Vec<_> = items.iter().map(|item| self.flow(item)).collect();
                format!("[{}]", items.join(", "))
            }
            Value::Object(fields) => {
                let fields: Vec<_> = fields
                    .iter()
                    .map(|(key, field)| format!("{key}: {}", self.flow(field)))
                    .collect();
                format!("{{{}}}", fields.join(", "))
            }
            Value::String(text) if self.secrets.contains_key(text) => self.secrets[text].clone(),
            Value::String(text) if is_plain(text) => text.clone(),
            other => other.to_string(),
        }
    }
}

fn is_plain(text: &str) -> bool {
    text.chars().all(|letter| {
        letter.is_ascii_lowercase() || letter.is_ascii_digit() || "_.$".contains(letter)
    }) && serde_json::from_str::<Value>(text).is_err()
        && !text.is_empty()
}
