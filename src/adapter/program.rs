//! Somebody's engine or bot, of which each job starts a copy of its own.

use std::sync::{Arc, Mutex, OnceLock};

use super::{Adapter, StartError, protocol};

type Started = Result<Box<dyn Adapter>, StartError>;

#[derive(Clone)]
pub struct Program(Arc<Shared>);

struct Shared {
    start: Box<dyn Fn() -> Started + Send + Sync>,
    offers: OnceLock<Option<Offers>>,
    /// A program may be slow to start, so the copy that was asked what it offers is used again.
    spare: Mutex<Option<Started>>,
}

/// What a program's `hello` listed.
#[derive(Clone, Default)]
pub struct Offers {
    ops: Vec<String>,
    pub bots: Vec<String>,
    pub seats_players: bool,
}

impl Offers {
    fn of(adapter: &dyn Adapter) -> Self {
        Self {
            ops: adapter.ops().to_vec(),
            bots: adapter.bots().to_vec(),
            seats_players: adapter.seats_players() && adapter.offers(protocol::PLAY),
        }
    }

    pub fn has(&self, op: &str) -> bool {
        self.ops.iter().any(|listed| listed == op)
    }

    pub fn is_stepwise(&self) -> bool {
        protocol::is_stepwise(|op| self.has(op))
    }
}

impl Program {
    pub fn new(start: impl Fn() -> Started + Send + Sync + 'static) -> Self {
        Self(Arc::new(Shared {
            start: Box::new(start),
            offers: OnceLock::new(),
            spare: Mutex::new(None),
        }))
    }

    pub fn start(&self) -> Started {
        let spare = self.0.spare.lock().ok().and_then(|mut spare| spare.take());
        let started = spare.unwrap_or_else(&self.0.start);
        (self.0.offers).get_or_init(|| started.as_deref().ok().map(Offers::of));
        started
    }

    /// `None` if it does not start. The next [`Self::start`] then says why.
    pub fn offers(&self) -> Option<&Offers> {
        let ask = || {
            let started = (self.0.start)();
            let offers = started.as_deref().ok().map(Offers::of);
            if let Ok(mut spare) = self.0.spare.lock() {
                *spare = Some(started);
            }
            offers
        };
        self.0.offers.get_or_init(ask).as_ref()
    }
}
