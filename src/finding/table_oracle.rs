//! A game's table as an oracle: its reference answers, and its hands give the inputs.

use std::sync::Arc;

use serde_json::Value;

use super::replies::{Blames, WrongReply};
use super::request::shrink_request;
use super::{Finding, Input, Oracle, Party, REFUSAL};
use crate::adapter::compare::agrees;
use crate::adapter::{op_of, refusal};
use crate::code::Change;
use crate::play::{Origin, Seating, Table};
use crate::project::{GameChoice, Harness};
use crate::spec::Values;

const SAMPLED_INPUTS: usize = 10_000;
const MOST_HANDS: u64 = 2_000;

#[derive(Clone)]
pub struct TableOracle<'a> {
    harness: &'a Harness<'a>,
    choice: &'a GameChoice,
    values: Values,
    table: &'a dyn Table,
    /// Takes the place of `table` once a value has been changed.
    changed: Option<Arc<dyn Table>>,
}

impl<'a> TableOracle<'a> {
    /// `table` is that of `choice` under the harness's values.
    pub fn new(harness: &'a Harness<'a>, choice: &'a GameChoice, table: &'a dyn Table) -> Self {
        Self {
            harness,
            choice,
            values: harness.values.clone(),
            table,
            changed: None,
        }
    }

    pub fn table(&self) -> &dyn Table {
        self.changed.as_deref().unwrap_or(self.table)
    }

    /// Lets the bots play a hand, and keeps the `wanted` requests of each position that they reach.
    pub fn inputs_of(&self, origin: &Origin<'_>, wanted: &dyn Fn(&str) -> bool) -> Vec<Input> {
        let mut probes = Vec::new();
        if let Ok(dealer) = self.table().dealer() {
            // A hand that breaks a rule has positions too.
            let _ = dealer.visit(origin, &mut |playout| probes.extend(playout.probes(wanted)));
        }
        probes.into_iter().map(Input::from).collect()
    }
}

impl Oracle for TableOracle<'_> {
    fn values(&self) -> &Values {
        &self.values
    }

    fn answer(&self, request: &Value) -> Option<Value> {
        self.table().referee(request).ok()?
    }

    fn agrees(&self, request: &Value, expected: &Value, actual: &Value) -> bool {
        agrees(
            &self.harness.project.built_ins.operations,
            request,
            expected,
            actual,
        )
    }

    fn changes(&self) -> Vec<Change> {
        let (spec, ids) = self.harness.project.rulebook(&*self.choice.game);
        Change::of_values(spec, &self.values, ids)
    }

    fn under(&self, change: &Change) -> Option<Self> {
        let values = change.applied_to(&self.values);
        let table = self.choice.table(self.harness.project, &values, &values);
        Some(Self {
            changed: Some(table.ok()?.into()),
            values,
            ..*self
        })
    }

    /// From hands played at random, or by the game's cheapest bot, which it lists first.
    fn inputs(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<Input> {
        let random = self
            .choice
            .game
            .bots()
            .iter()
            .position(|&bot| bot == "random");
        let bots = [random.unwrap_or(0)];
        let origin = |seed| Origin {
            seating: Seating::Fixed(&bots),
            ..Origin::of_seed(seed)
        };
        let hands = (0..MOST_HANDS).flat_map(|seed| self.inputs_of(&origin(seed), wanted));
        hands.take(SAMPLED_INPUTS).collect()
    }

    fn shrink(&self, input: &Input, still: &mut dyn FnMut(&Value) -> bool) -> Value {
        shrink_request(
            self.table(),
            &self.harness.project.built_ins.operations,
            &input.request,
            still,
        )
    }
}

impl Blames for TableOracle<'_> {
    fn blame(&self, request: &Value, actual: &Value) -> Option<String> {
        Some(match refusal(actual) {
            Some(_) => REFUSAL.to_owned(),
            None => self.table().blame(request, actual),
        })
    }

    fn is_special_case(&self, decision: &str) -> bool {
        self.table().is_special_case(decision)
    }

    fn finding(&self, harness: &Harness<'_>, wrong: WrongReply, _: Option<&Change>) -> Finding {
        let (request, decision) = (wrong.input.request, wrong.decision.unwrap_or_default());
        let op = op_of(&request);
        let cause = match (wrong.party, refusal(&wrong.actual)) {
            (party, Some(_)) => format!("the {} refuses a sound request", party.name()),
            (Party::Bot, None) => "the bot makes an illegal move".to_owned(),
            (_, None) => format!("the engine's reply to `{op}` breaks the rule"),
        };
        Finding {
            fault: (decision == REFUSAL).then(|| op.to_owned()),
            expected: self.answer(&request),
            picture: self.table().draw(&request),
            request: Some(request),
            actual: Some(wrong.actual),
            ..Finding::new(harness, &decision, wrong.party, cause)
        }
    }
}
