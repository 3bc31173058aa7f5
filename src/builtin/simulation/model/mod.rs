//! An independent account of what the server must be doing, kept from its frames alone.
//!
//! The witness is told of all that happens at every table, ahead of the clients, and moves the
//! model on: see `play` and `ledger`. Each frame to a client is then held against it in `sight`.
//! The one thing that the model asks of the core is a match's seed, to know the true cards.

mod hand;
mod law;
mod ledger;
mod play;
mod sight;
mod table;

use std::collections::BTreeMap;

use serde_json::json;

pub use self::law::Law;
use self::ledger::{Account, Due, Terms};
use self::table::Table;
use super::action::{ClientId, Meaning, Said};
use super::coverage::{Coverage, Topic};
use super::violation::{Check, Judged, Proof, pattern};
use crate::builtin::cuatrola::Seat;
use crate::builtin::online::protocol::{ConnectionId, Event, Frame, Millis, PlayerId, TableId};
use crate::builtin::online::{Core, Effects};

pub const WITNESS: ConnectionId = ConnectionId(u64::MAX);

pub struct Model<'a> {
    law: &'a Law,
    pub now: Millis,
    pub tally: Coverage,
    tables: BTreeMap<TableId, Table<'a>>,
    accounts: BTreeMap<PlayerId, Account>,
    /// Whose account each client signs in to.
    players: Vec<Option<PlayerId>>,
    step: Step,
    /// The frame being searched for cards.
    text: Vec<u8>,
    /// No table has a deadline before this.
    quiet_until: Millis,
}

/// What holds for one step of the core alone.
#[derive(Default)]
struct Step {
    sent: Option<(ClientId, Meaning)>,
    /// The results that the rules call for.
    due: Vec<Due>,
    /// The member whom a leader has just taken along, on the leader's terms.
    taken_along: Option<(PlayerId, Terms)>,
    tables: Vec<TableId>,
    /// Everybody who has sat at a table that has ended, or been sent a frame.
    involved: Vec<PlayerId>,
    /// Long numbers in frames, any of which may be a seed.
    numbers: Vec<(ClientId, u64)>,
}

impl<'a> Model<'a> {
    pub fn new(law: &'a Law, clients: usize) -> Self {
        Self {
            law,
            now: 0,
            tally: Coverage::default(),
            tables: BTreeMap::new(),
            accounts: BTreeMap::new(),
            players: vec![None; clients],
            step: Step::default(),
            text: Vec::new(),
            quiet_until: 0,
        }
    }

    /// The first time at which a table must move on, if that is by `limit`.
    pub fn deadline_by(&mut self, limit: Millis) -> Option<Millis> {
        if limit < self.quiet_until {
            return None;
        }
        let first = self.tables.values().filter_map(Table::deadline).min();
        self.quiet_until = first.unwrap_or(Millis::MAX);
        first.filter(|&deadline| deadline <= limit)
    }

    /// A match that is cut short costs nobody anything.
    pub fn restart(&mut self) {
        self.tally.note(Topic::Restart);
        for _ in std::mem::take(&mut self.tables) {
            self.tally.note(Topic::Interrupted);
        }
        for account in self.accounts.values_mut() {
            (account.seat, account.group, account.is_searching) = (None, None, false);
            account.away_since.get_or_insert(self.now);
        }
    }

    pub fn disconnect(&mut self, client: ClientId) {
        let now = self.now;
        let Some(account) = self.account_of(client) else {
            return;
        };
        account.away_since.get_or_insert(now);
        account.is_searching = false;
        let (seat, group) = (account.seat, account.group);
        if let Some(person) =
            seat.and_then(|(table, seat)| self.tables.get_mut(&table)?.people[seat].as_mut())
        {
            person.away_since = Some(now);
            self.quiet_until = self.quiet_until.min(now + self.law.hold_ms);
        }
        if let Some(both) =
            group.filter(|both| both.iter().all(|&one| self.listener(one).is_none()))
        {
            both.into_iter()
                .for_each(|one| self.account(one).group = None);
        }
    }

    pub fn judge(
        &mut self,
        effects: &Effects,
        sent: Option<(ClientId, &Said)>,
        core: &Core,
    ) -> Judged {
        self.step.sent = sent.map(|(client, said)| (client, said.meaning));
        self.step.due.clear();
        self.step.tables.clear();
        self.step.involved.clear();
        self.step.numbers.clear();
        self.judge_step(effects, core).map_err(|mut violation| {
            violation.suspects = self.suspects();
            violation
        })
    }

    fn judge_step(&mut self, effects: &Effects, core: &Core) -> Judged {
        if let Some((client, meaning)) = self.step.sent {
            self.judge_reply(client, meaning, effects)?;
        }
        let mut searched = None;
        for (connection, frame) in &effects.frames {
            match connection.0 as usize {
                _ if *connection == WITNESS => self.follow(&frame.event, effects, core)?,
                client if client < self.players.len() => {
                    self.inspect(client, frame, &mut searched)?
                }
                _ => {}
            }
        }
        self.results_are_settled(&effects.changes)?;
        self.seeds_are_secret()?;
        let deadlines = self
            .step
            .tables
            .iter()
            .filter_map(|id| self.tables.get(id)?.deadline());
        self.quiet_until = deadlines.fold(self.quiet_until, Millis::min);
        self.step
            .tables
            .iter()
            .try_for_each(|&table| self.is_waiting_for_a_person(table))
    }

    fn judge_reply(&mut self, client: ClientId, meaning: Meaning, effects: &Effects) -> Judged {
        self.tally.note(Topic::Request);
        let own = effects
            .frames
            .iter()
            .filter(|(connection, _)| connection.0 == client as u64);
        let is_reply = |frame: &&Frame| {
            frame.re.is_some() || matches!(frame.event, Event::Error { .. } | Event::Closed { .. })
        };
        let mut replies = own.map(|(_, frame)| frame).filter(is_reply);
        let (Some(reply), None) = (replies.next(), replies.next()) else {
            return Err(Check::Replies.broken("a request got no reply, or several"));
        };
        let is_refused = matches!(reply.event, Event::Error { .. });
        let wrongly = |check: Check, detail: &str| {
            Err(check
                .broken(detail)
                .seen_by(client, Proof::GetsNo(pattern(reply, &["re", "code"]))))
        };
        if is_refused {
            self.tally.note(Topic::Refusal);
            if effects.frames.len() > 1 || !effects.changes.is_empty() {
                return Err(
                    Check::Replies.broken("a request was refused, and still changed something")
                );
            }
        }
        let account = self.players[client].map(|player| &self.accounts[&player]);
        match meaning {
            _ if matches!(reply.event, Event::Closed { .. }) => Ok(()),
            Meaning::Garbage | Meaning::Binary => {
                self.tally.note(Topic::Garbage);
                if is_refused {
                    Ok(())
                } else {
                    wrongly(Check::Replies, "garbage was accepted")
                }
            }
            Meaning::Play { chosen, turn } => {
                match (self.may_play(client, chosen, turn), is_refused) {
                    (true, true) => wrongly(
                        Check::LegalMoves,
                        &format!("the legal move {chosen} was refused"),
                    ),
                    (false, false) => wrongly(
                        Check::LegalMoves,
                        &format!("{chosen} was accepted, out of turn or against the rules"),
                    ),
                    _ => Ok(()),
                }
            }
            Meaning::Search if !is_refused && account.is_some_and(Account::is_busy) => wrongly(
                Check::OneSeat,
                "a player with a seat or a search started a search",
            ),
            Meaning::Resume
                if is_refused
                    && account.is_some_and(|account| !account.has_expired(self.law, self.now)) =>
            {
                wrongly(Check::RatingSum, "an account was lost")
            }
            _ => Ok(()),
        }
    }

    /// Called after the timers of this millisecond have fired.
    pub fn nothing_is_overdue(&mut self) -> Judged {
        if self.now < self.quiet_until {
            return Ok(());
        }
        let is_late = |deadline: Millis| deadline <= self.now;
        let Some((&id, table)) = self
            .tables
            .iter()
            .find(|(_, table)| table.deadline().is_some_and(is_late))
        else {
            return Ok(());
        };
        let (detail, due) = match (table.clock(), table.hold()) {
            (Some((seat, person, deadline)), _) if is_late(deadline) => (
                format!(
                    "table {} still waits for seat {seat} after {} ms",
                    id.0,
                    deadline - table.moved_at
                ),
                match person.misses + 1 < self.law.misses_to_kick {
                    true => json!({"type": "played", "seat": seat, "by": "timeout"}),
                    false => json!({"type": "seat_lost", "seat": seat}),
                },
            ),
            (_, hold) => (
                format!(
                    "table {} still holds a seat after {} ms",
                    id.0, self.law.hold_ms
                ),
                json!({"type": "seat_lost", "seat": hold.map(|(_, seat)| seat)}),
            ),
        };
        let mut violation = Check::Waiting
            .broken(detail)
            .seen_by(self.onlooker(id), Proof::Gets(due));
        self.step.tables = vec![id];
        violation.suspects = self.suspects();
        Err(violation)
    }

    fn account(&mut self, player: PlayerId) -> &mut Account {
        let rating = self.law.start_rating;
        self.accounts
            .entry(player)
            .or_insert_with(|| Account::new(rating))
    }

    fn account_of(&mut self, client: ClientId) -> Option<&mut Account> {
        self.accounts.get_mut(&self.players[client]?)
    }

    fn seat_of(&self, client: ClientId) -> Option<(TableId, Seat)> {
        self.accounts[&self.players[client]?].seat
    }

    /// The player's client, if it is connected.
    fn listener(&self, player: PlayerId) -> Option<ClientId> {
        self.accounts
            .get(&player)
            .filter(|account| account.away_since.is_none())?
            .client
    }

    /// A connected client with a seat at the table.
    fn onlooker(&self, table: TableId) -> Option<ClientId> {
        self.tables
            .get(&table)?
            .seated()
            .find_map(|(_, person)| self.listener(person.player))
    }

    fn suspects(&self) -> Vec<ClientId> {
        let sender = self.step.sent.map(|(client, _)| client);
        let tables = self
            .step
            .tables
            .iter()
            .copied()
            .chain(sender.and_then(|client| Some(self.seat_of(client)?.0)));
        let tables = tables.filter_map(|table| self.tables.get(&table));
        let people = tables.flat_map(|table| {
            table
                .seated()
                .map(|(_, person)| person.player)
                .chain(table.leavers.clone())
        });
        let people = people.chain(self.step.involved.iter().copied());
        people
            .filter_map(|player| self.accounts.get(&player)?.client)
            .chain(sender)
            .collect()
    }
}
