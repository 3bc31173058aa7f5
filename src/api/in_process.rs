//! An [`Engine`] as the adapter that every check talks to.

use std::collections::VecDeque;

use serde_json::{Map, Value, json};

use super::Engine;
use super::panics::caught;
use crate::adapter::{Adapter, Operation, Trouble, TroubleKind, op_of, refusal};

pub struct InProcess {
    engine: Engine,
    /// What `hello` would have told it.
    values: Map<String, Value>,
    ops: Vec<String>,
    /// Those whose replies have a known shape.
    operations: Vec<Operation>,
    requests: VecDeque<Value>,
    trouble: Option<Trouble>,
}

impl InProcess {
    pub fn new(engine: Engine, values: Map<String, Value>, operations: Vec<Operation>) -> Self {
        Self {
            ops: engine.handlers.keys().cloned().collect(),
            operations,
            engine,
            values,
            requests: VecDeque::new(),
            trouble: None,
        }
    }

    fn answer(&self, request: &Value) -> Result<Value, Trouble> {
        let op = op_of(request);
        let Some(handler) = self.engine.handlers.get(op) else {
            return Ok(json!({ "error": format!("unknown operation `{op}`") }));
        };
        let trouble = |kind, cause: String| Trouble::new(kind, cause, request.clone());
        let reply = caught(|| handler(request, &self.values))
            .map_err(|cause| trouble(TroubleKind::Crash, cause))?
            .unwrap_or_else(|error| json!({ "error": error.to_string() }));
        let shape = match Operation::named(&self.operations, op) {
            _ if !reply.is_object() => Err(format!("{reply} is not a struct or a map")),
            Some(known) if refusal(&reply).is_none() => (known.check_reply)(&reply),
            _ => Ok(()),
        };
        shape.map_err(|cause| trouble(TroubleKind::BadReply, cause))?;
        Ok(reply)
    }
}

impl Adapter for InProcess {
    fn name(&self) -> &str {
        "in process"
    }

    fn ops(&self) -> &[String] {
        &self.ops
    }

    fn bots(&self) -> &[String] {
        self.engine.bots.as_deref().unwrap_or_default()
    }

    fn seats_players(&self) -> bool {
        self.engine.bots.is_some()
    }

    fn submit(&mut self, request: &Value) {
        self.requests.push_back(request.clone());
    }

    fn collect(&mut self) -> Result<Value, Trouble> {
        if let Some(trouble) = &self.trouble {
            return Err(trouble.clone());
        }
        let request = self
            .requests
            .pop_front()
            .expect("a request awaits its reply");
        self.answer(&request)
            .map_err(|trouble| self.trouble.insert(trouble).clone())
    }
}
