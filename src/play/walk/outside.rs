//! What a game needs of the programs that are outside the referee.

use std::cell::RefCell;

use serde_json::Value;

use crate::adapter::Adapter;
use crate::play::{Party, Seating, Stop};

pub struct Outside {
    /// The bot that `--bot` names.
    pub(super) bot: Option<RefCell<Box<dyn Adapter>>>,
    /// The operations whose requests are kept, for an engine that answers single requests.
    pub offered: Vec<String>,
}

impl Outside {
    pub fn bot_name(&self) -> Option<String> {
        self.bot.as_ref().map(|bot| bot.borrow().name().to_owned())
    }

    pub(super) fn has_bot(&self) -> bool {
        self.bot.is_some()
    }

    /// An outside bot stands in for every bot. If the game's own are named too, they keep the odd seats.
    pub fn bot_holds(&self, seat: usize, seating: Seating<'_>) -> bool {
        self.bot.is_some() && (matches!(seating, Seating::Usual) || seat.is_multiple_of(2))
    }

    pub(super) fn submit_to_bot(&self, request: &Value) {
        self.bot
            .iter()
            .for_each(|bot| bot.borrow_mut().submit(request));
    }

    pub(super) fn collect_from_bot(&self) -> Result<Value, Stop> {
        let bot = self
            .bot
            .as_ref()
            .expect("only a bot that is there is asked");
        let reply = bot.borrow_mut().collect();
        reply.map_err(|trouble| Stop::Trouble(Party::Bot, Box::new(trouble)))
    }
}
