//! The built-in engines and bots, behind the same adapter as anybody else's.

use std::collections::VecDeque;
use std::sync::OnceLock;

use serde_json::{Value, json};

use super::{BuiltIns, Project};
use crate::adapter::protocol::{self, HelloReply};
use crate::adapter::{Adapter, Trouble, op_of, to_reply};
use crate::play::{Setting, Table};
use crate::spec::{SpecError, Values};

type LazyTable = OnceLock<Result<Box<dyn Table>, SpecError>>;

pub struct NativeAdapter<'a> {
    built_ins: &'static BuiltIns,
    setting: Setting<'a>,
    /// In the order of the games.
    tables: Vec<LazyTable>,
    ops: Vec<String>,
    bots: Vec<String>,
    replies: VecDeque<Value>,
}

impl<'a> NativeAdapter<'a> {
    /// `planted` is `values` with whatever `--plant` changed.
    pub fn new(project: &'a Project, values: &'a Values, planted: &'a Values) -> Self {
        let BuiltIns {
            games,
            operations,
            services,
            ..
        } = project.built_ins;
        let mut bots = Vec::from_iter(games.iter().flat_map(|game| game.bots()).map(str::to_owned));
        bots.sort();
        bots.dedup();
        let of_services = services
            .iter()
            .flat_map(|service| service.operations)
            .copied();
        let ops = operations.iter().map(|known| known.name).chain(of_services);
        Self {
            built_ins: project.built_ins,
            setting: Setting {
                planted,
                ..Setting::plain(&project.spec, values)
            },
            tables: games.iter().map(|_| OnceLock::new()).collect(),
            ops: ops.map(str::to_owned).collect(),
            bots,
            replies: VecDeque::new(),
        }
    }

    /// The table of the game that owns `op`, built on first use. `None` if no game does.
    pub fn table_for(&self, op: &str) -> Option<Result<&dyn Table, &SpecError>> {
        let (name, _) = op.split_once('.')?;
        let mut tables = self.built_ins.games.iter().zip(&self.tables);
        let (game, table) = tables.find(|(game, _)| game.name() == name)?;
        Some(table.get_or_init(|| game.table(&self.setting)).as_deref())
    }

    /// The reply to a request. Unlike [`Adapter::ask`], several threads may call it at once.
    pub fn answer(&self, request: &Value) -> Value {
        let op = op_of(request);
        let reply = match (self.table_for(op), self.built_ins.service(op)) {
            (Some(Ok(table)), _) => table.answer(request),
            (Some(Err(error)), _) => Err(error.to_string()),
            (None, Some(service)) => (service.answer)(request),
            _ if op == protocol::HELLO => Ok(to_reply(&self.hello())),
            _ if op.is_empty() => Err("the request has no `op`".into()),
            _ => Err(format!("unknown operation `{op}`")),
        };
        reply.unwrap_or_else(|reason| json!({ "error": reason }))
    }

    fn hello(&self) -> HelloReply {
        let operations = self.built_ins.operations.iter();
        HelloReply {
            name: self.name().to_owned(),
            ops: operations.map(|known| known.name.to_owned()).collect(),
            bots: Some(self.bots.clone()),
            seats_players: None,
        }
    }
}

impl Adapter for NativeAdapter<'_> {
    fn name(&self) -> &str {
        "renuncio"
    }

    fn ops(&self) -> &[String] {
        &self.ops
    }

    fn bots(&self) -> &[String] {
        &self.bots
    }

    fn submit(&mut self, request: &Value) {
        self.replies.push_back(self.answer(request));
    }

    fn collect(&mut self) -> Result<Value, Trouble> {
        Ok(self
            .replies
            .pop_front()
            .expect("a request awaits its reply"))
    }
}
