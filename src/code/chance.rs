//! What the code says of chance: the deals that can come, and the rules that draw.

use serde_json::Value;

use super::error::CodeError;
use super::follow::Disagreement;
use super::machine::{Machine, Told};
use super::runtime::Position;
use super::script::{Origin, Script};

impl Machine {
    /// Looks for draws with which `rule.start` gives the engine's first position. Finding them counts
    /// as coverage. Ruling them out takes much longer, so unless `thorough` they are left in doubt.
    pub fn follow_deal(
        &self,
        position: &Position,
        thorough: bool,
    ) -> Result<Option<Disagreement>, CodeError> {
        self.disagreement("followDeal", &thorough.to_string(), &[position])
    }

    /// Each `rule.start`, with the fields that it gives.
    pub fn dealers(&self) -> Result<Vec<(Origin, Vec<String>)>, CodeError> {
        self.rules_with_fields("dealers")
    }

    /// Each effect that may draw, with the fields that it names.
    pub fn drawers(&self) -> Result<Vec<(Origin, Vec<String>)>, CodeError> {
        self.rules_with_fields("drawers")
    }

    /// The places among [`Self::drawers`] of those that draw in one outcome of a move, in order.
    /// The first is the same for every `seed`.
    pub fn drawers_of_move(
        &self,
        position: &Position,
        played: &Value,
        seed: u16,
    ) -> Result<Vec<usize>, CodeError> {
        self.ask("drawersOfMove", &format!("[{played},{seed}]"), &[position])
    }

    fn rules_with_fields(&self, name: &str) -> Result<Vec<(Origin, Vec<String>)>, CodeError> {
        let rules: Vec<(Told, Vec<String>)> = self.ask(name, "", &[])?;
        let located = |(rule, fields)| (self.origin(&rule), fields);
        Ok(rules.into_iter().map(located).collect())
    }
}

impl Script {
    /// Whether the innermost lists under a field of this name have no order.
    pub fn has_no_order(&self, field: &str) -> bool {
        self.unordered.iter().any(|name| name == field)
    }

    /// Whether the code has this name or text anywhere.
    pub fn speaks_of(&self, field: &str) -> bool {
        self.mentioned.contains(field)
    }
}
