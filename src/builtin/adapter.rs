//! Our own engines and bots, behind the same adapter as anybody else's.

use std::collections::VecDeque;
use std::sync::OnceLock;

use serde_json::{Value, json};

use super::translations;
use crate::adapter::protocol::{self, HelloReply};
use crate::adapter::{Adapter, Trouble, op_of, to_reply};
use crate::play::{self, Game, Setting, Table};
use crate::spec::{Spec, SpecError, Values};

type LazyTable = OnceLock<Result<Box<dyn Table>, SpecError>>;

pub struct BuiltIn<'a> {
    setting: Setting<'a>,
    tables: Vec<(&'static dyn Game, LazyTable)>,
    bots: Vec<String>,
    replies: VecDeque<Value>,
}

impl<'a> BuiltIn<'a> {
    /// `planted` is `values` with whatever `--plant` changed.
    pub fn new(spec: &'a Spec, values: &'a Values, planted: &'a Values) -> Self {
        let mut bots: Vec<String> = play::all()
            .flat_map(|game| game.bots())
            .map(str::to_owned)
            .collect();
        bots.sort();
        bots.dedup();
        Self {
            setting: Setting {
                planted,
                ..Setting::plain(spec, values)
            },
            tables: play::all().map(|game| (game, OnceLock::new())).collect(),
            bots,
            replies: VecDeque::new(),
        }
    }

    /// The table of the game that owns `op`, built on first use. `None` if no game does.
    pub fn table_for(&self, op: &str) -> Option<Result<&dyn Table, &SpecError>> {
        let (name, _) = op.split_once('.')?;
        let (game, table) = self.tables.iter().find(|(game, _)| game.name() == name)?;
        Some(table.get_or_init(|| game.table(&self.setting)).as_deref())
    }

    /// The reply to a request. Unlike [`Adapter::ask`], several threads may call it at once.
    pub fn answer(&self, request: &Value) -> Value {
        let op = op_of(request);
        let reply = match self.table_for(op) {
            Some(Ok(table)) => table.answer(request),
            Some(Err(error)) => Err(error.to_string()),
            None if op == protocol::HELLO => Ok(to_reply(&self.hello())),
            None if translations::offers(op) => translations::answer(op, request),
            None if op.is_empty() => Err("the request has no `op`".into()),
            None => Err(format!("unknown operation `{op}`")),
        };
        reply.unwrap_or_else(|reason| json!({ "error": reason }))
    }

    fn hello(&self) -> HelloReply {
        let operations = play::all().flat_map(|game| game.operations());
        HelloReply {
            name: self.name().to_owned(),
            ops: operations.map(|known| known.name.to_owned()).collect(),
            bots: Some(self.bots.clone()),
            seats_players: None,
        }
    }
}

impl Adapter for BuiltIn<'_> {
    fn name(&self) -> &str {
        "renuncio"
    }

    fn offers(&self, op: &str) -> bool {
        play::operation(op).is_some() || translations::offers(op)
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
