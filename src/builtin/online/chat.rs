//! Talk at the table, and the rule for any text that others will read.

use super::Core;
use super::protocol::{Event, PlayerId, Refusal};
use super::reply::{Handled, OK};

impl Core {
    pub(super) fn chat(&mut self, me: PlayerId, text: &str) -> Handled {
        let table = self.players[me].table()?;
        self.ensure_not_muted(me)?;
        let event = Event::Chat {
            table,
            seat: self.tables[table].sitter_of(me).seat,
            name: self.name_of(me),
            text: one_line(text, self.rules.longest_chat)?,
        };
        self.broadcast(table, &event);
        OK
    }
}

/// Trims a text, and refuses one that could drive a terminal, forge a log line or reorder its neighbours.
pub fn one_line(text: &str, longest: usize) -> Result<String, Refusal> {
    let text = text.trim();
    let steers = |symbol: char| {
        symbol.is_control() || matches!(symbol, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if text.is_empty() || text.chars().count() > longest || text.chars().any(steers) {
        return Err(Refusal::BadText { longest });
    }
    Ok(text.to_owned())
}
