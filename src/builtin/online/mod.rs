//! The game server's rules (spec/online.md), with no sockets, disk, clock or global chance.
//!
//! Learn two types first. [`Core`] holds all state; [`Core::step`] takes the time and one [`Input`]
//! and gives [`Effects`]: frames to send, changes to store and slow work to do. Whoever drives it
//! must step again at [`Core::next_deadline`]. Each other module adds one topic's methods to `Core`.

pub mod protocol;
pub mod storage;

mod accounts;
mod chat;
mod control;
mod dispatch;
mod elo;
mod entropy;
mod faults;
mod friends;
mod game;
mod groups;
mod joining;
mod leaving;
mod matchmaking;
mod moderation;
mod passwords;
mod players;
mod profiles;
mod rematch;
mod reply;
mod results;
mod rooms;
mod rules;
mod seasons;
mod sessions;
mod table;
mod timers;
mod turns;
mod views;

pub use control::TestControl;
pub use entropy::{Entropy, Seeded};
pub use faults::FAULTS;
pub use rules::Rules;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use self::matchmaking::Search;
use self::players::Players;
use self::protocol::{
    CloseReason, ConnectionId, Event, Frame, Incoming, Millis, PlayerId, TableId,
};
use self::rematch::Offer;
use self::rooms::Room;
use self::sessions::Session;
use self::storage::{Change, Query, Saved};
use self::table::Tables;
use self::timers::{Timer, Timers};
use crate::spec::{SpecError, Values};

/// Checks that the documents give the server values that it can run with.
pub fn validate(values: &Values) -> Result<(), SpecError> {
    Rules::read(values).map(drop)
}

pub enum Input<'a> {
    Opened(ConnectionId),
    Text(ConnectionId, &'a str),
    Binary(ConnectionId),
    /// A frame so large that the socket would not read it.
    Oversized(ConnectionId),
    Done(ConnectionId, Done),
    Closed(ConnectionId),
    /// Nothing but time has passed.
    Tick,
}

/// Slow work for the connection of the input. Read no more of its frames until the job is [`Done`].
pub enum Job {
    Hash { password: String },
    Verify { password: String, hash: String },
    Query(Query),
    Reload,
}

pub enum Done {
    Hashed(String),
    Verified(bool),
    Answered(Event),
    Reloaded(Saved),
}

#[derive(Default)]
#[must_use]
pub struct Effects {
    /// One transaction. Frames that [wait for the disk](Frame::waits_for_disk) go out after it.
    pub changes: Vec<Change>,
    pub frames: Vec<(ConnectionId, Frame)>,
    pub job: Option<Job>,
}

pub struct Core {
    /// For a simulation: is sent, first, what a spectator would see of every table.
    pub witness: Option<ConnectionId>,
    rules: Arc<Rules>,
    entropy: Box<dyn Entropy>,
    control: Option<TestControl>,
    now: Millis,
    timers: Timers,
    effects: Effects,
    sessions: BTreeMap<ConnectionId, Session>,
    players: Players,
    tables: Tables,
    /// Oldest first.
    searches: Vec<Search>,
    rooms: HashMap<String, Room>,
    offers: HashMap<TableId, Offer>,
    season: u32,
}

impl Core {
    pub fn new(
        rules: Arc<Rules>,
        saved: Saved,
        entropy: Box<dyn Entropy>,
        control: Option<TestControl>,
        now: Millis,
    ) -> Self {
        let mut core = Self {
            witness: None,
            rules,
            entropy,
            control,
            now,
            timers: Timers::default(),
            effects: Effects::default(),
            sessions: BTreeMap::new(),
            players: Players::default(),
            tables: Tables::default(),
            searches: Vec::new(),
            rooms: HashMap::new(),
            offers: HashMap::new(),
            season: saved.season,
        };
        core.restore(saved);
        core
    }

    /// Fires the timers due by `now`, each at its own time, and then takes the input.
    /// Time never runs backwards: an earlier `now` counts as the latest one seen.
    pub fn step(&mut self, now: Millis, input: Input) -> Effects {
        self.advance_to(now);
        match input {
            Input::Opened(connection) => self.open(connection),
            Input::Text(connection, text) if text.len() <= self.rules.frame_bytes => {
                self.receive(connection, Incoming::parse(text, self.rules.nesting));
            }
            Input::Text(connection, _) | Input::Oversized(connection) => {
                self.close(connection, CloseReason::FrameTooLarge);
            }
            Input::Binary(connection) => {
                self.receive(connection, Incoming::unreadable("send text frames"));
            }
            Input::Done(connection, done) => self.finish(connection, done),
            Input::Closed(connection) => self.disconnect(connection),
            Input::Tick => {}
        }
        self.store_accounts();
        std::mem::take(&mut self.effects)
    }

    pub fn next_deadline(&self) -> Option<Millis> {
        self.timers.next_deadline()
    }

    fn advance_to(&mut self, now: Millis) {
        while let Some((deadline, timer)) = self.timers.pop_due(now.max(self.now)) {
            self.now = self.now.max(deadline);
            match timer {
                Timer::Turn(table) => self.miss_turn(table),
                Timer::Hold(player) => self.end_hold(player),
                Timer::Rematch(table) => self.expire_offer(table),
                Timer::PlayNow(leader) => self.offer_play_now(leader),
                Timer::Widen(leader) => self.widen_search(leader),
                Timer::GuestExpiry(guest) => self.delete_guest(guest),
            }
        }
        self.now = self.now.max(now);
    }

    /// Forgets all that a crash would, but for one connection, which is signed out.
    fn forget(&mut self, kept: ConnectionId) {
        for (connection, mut session) in std::mem::take(&mut self.sessions) {
            if connection == kept {
                session.player = None;
                self.sessions.insert(kept, session);
            } else {
                self.send_closed(connection, CloseReason::Restart);
            }
        }
        self.timers = Timers::default();
        self.players = Players::default();
        self.tables = Tables::default();
        self.searches.clear();
        self.rooms.clear();
        self.offers.clear();
    }

    fn restore(&mut self, mut saved: Saved) {
        if self.rules.planted.forgotten_leaves {
            for account in &mut saved.accounts {
                account.early_leaves.clear();
            }
        }
        self.season = saved.season;
        self.tables = Tables::numbered_after(saved.last_table);
        self.players = Players::restore(saved.accounts, saved.last_player);
        for link in saved.friendships {
            self.link(link);
        }
        for player in self.players.ids() {
            self.start_guest_expiry(player);
        }
    }

    /// Sends an event to a player, if connected.
    fn tell(&mut self, player: PlayerId, event: Event) {
        if let Some(connection) = self.players[player].connection {
            self.effects.frames.push((connection, event.into()));
        }
    }

    fn tell_all(&mut self, players: impl IntoIterator<Item = PlayerId>, event: &Event) {
        for player in players {
            self.tell(player, event.clone());
        }
    }

    fn store(&mut self, change: Change) {
        self.effects.changes.push(change);
    }

    /// Stores the accounts that have changed since they were last stored.
    fn store_accounts(&mut self) {
        let accounts = self.players.take_unsaved();
        self.effects
            .changes
            .extend(accounts.map(Box::new).map(Change::Account));
    }
}
