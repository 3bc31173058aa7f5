//! Holds an engine's deals and draws to the code's own.

use super::error::CodeError;
use super::follow::Disagreement;
use super::machine::Machine;
use super::runtime::Position;

impl Machine {
    /// Looks for draws with which `rule.start` gives the engine's first position. Finding them counts
    /// as coverage. Ruling them out takes much longer, and is tried only if `thorough`.
    pub fn follow_deal(
        &self,
        position: &Position,
        thorough: bool,
    ) -> Result<Option<Disagreement>, CodeError> {
        self.disagreement("followDeal", &thorough.to_string(), &[position])
    }
}
