//! Test control: the clock, deals, scores and ratings, for whoever holds the token.

use subtle::ConstantTimeEq;

use super::entropy::{SecretDigest, Seeded, digest};
use super::protocol::{
    ConnectionId, Control, Event, Incoming, Message, Millis, Refusal, Request, Score, TableId,
};
use super::reply::{Handled, OK, Pending, Reply, ask_database};
use super::storage::Query;
use super::{Core, Job};
use crate::builtin::cuatrola::{Card, Deal, Seat};

/// The most that one request advances the clock: ten years. It keeps the time far from overflow.
const LONGEST_ADVANCE_MS: Millis = 3650 * 24 * 3_600_000;

#[derive(Clone)]
pub struct TestControl {
    token: SecretDigest,
    /// Time moves only by `test.advance`.
    pub virtual_clock: bool,
    pub(super) first_deal: Option<Deal>,
}

impl TestControl {
    pub fn new(token: &str, virtual_clock: bool) -> Self {
        Self {
            token: digest(token),
            virtual_clock,
            first_deal: None,
        }
    }

    fn admits(&self, token: &str) -> bool {
        self.token.ct_eq(&digest(token)).into()
    }
}

impl Core {
    /// A test driver's barriers and control requests do not count against the request limit.
    pub(super) fn is_test_traffic(&self, incoming: &Incoming) -> bool {
        self.control
            .as_ref()
            .is_some_and(|control| match &incoming.message {
                Ok(Message::Control { token, .. }) => control.admits(token),
                message => matches!(message, Ok(Message::Request(Request::Ping))),
            })
    }

    pub(super) fn obey(
        &mut self,
        connection: ConnectionId,
        token: &str,
        order: Control,
    ) -> Handled {
        let control = self
            .control
            .as_mut()
            .filter(|control| control.admits(token));
        let control = control.ok_or(Refusal::Forbidden)?;
        match order {
            Control::Hello => {
                let mut offers = vec!["worlds", "deal"];
                offers.extend(control.virtual_clock.then_some("clock"));
                return Ok(Reply::Now(Event::Hello { offers }));
            }
            Control::Advance { ms } if control.virtual_clock => return self.advance(ms),
            Control::Advance { .. } => return Err(Refusal::RealClock),
            Control::Deal { hands, trump_card } => {
                control.first_deal = Some(first_deal(hands, trump_card)?)
            }
            Control::Score { table, score } => self.set_score(table, score)?,
            Control::Rating { player, rating } => {
                self.players.get(player)?;
                self.players
                    .edit(player, |account| account.rating = rating.into());
            }
            Control::Moderator { player } => {
                self.players.get(player)?;
                self.players[player].moderator = true;
            }
            Control::Outbox => return ask_database(Query::Outbox),
            Control::Reseed { seed } => {
                control.first_deal = None;
                self.entropy = Box::new(Seeded::new(seed.0));
            }
            Control::Restart => {
                self.store_accounts();
                self.forget(connection);
                return Ok(Reply::After(Job::Reload, Pending::Answer));
            }
        }
        OK
    }

    /// Stops at the next timer, so that the driver knows when each frame was sent.
    fn advance(&mut self, ms: Millis) -> Handled {
        let before = self.now;
        let wanted = before + ms.min(LONGEST_ADVANCE_MS);
        self.advance_to(wanted.min(self.next_deadline().unwrap_or(wanted)));
        Ok(Reply::Now(Event::Advanced {
            ms: self.now - before,
        }))
    }

    fn set_score(&mut self, table: TableId, score: Score) -> Result<(), Refusal> {
        let target = self.tables.get(table)?.game.length.target;
        if score.iter().any(|&points| points >= target) {
            return Err(Refusal::BadRequest {
                detail: format!("a score in play is under {target}"),
            });
        }
        self.tables[table].game.deal_again(&self.rules, score);
        self.show_to_all(table, Self::table_view);
        self.proceed(table);
        Ok(())
    }
}

fn first_deal(hands: [[Card; 5]; 4], trump_card: Card) -> Result<Deal, Refusal> {
    Deal::from_hands(
        &hands.map(Vec::from),
        Seat::new(3),
        trump_card.suit(),
        Some(trump_card),
    )
    .map_err(|detail| Refusal::BadRequest { detail })
}
