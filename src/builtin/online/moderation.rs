//! A moderator's powers: muting, suspending and pardoning.

use super::Core;
use super::chat::one_line;
use super::players::Key;
use super::protocol::{CloseReason, Departure, Event, Millis, PlayerId, Refusal};
use super::reply::{Handled, OK};
use super::rules::MINUTE;
use super::storage::Sanction;

impl Core {
    /// Gives an account the moderator's rights until the server stops. False if there is none.
    pub fn appoint_moderator(&mut self, login: &str) -> bool {
        let found = self.players.find(&Key::login(login));
        found
            .map(|player| self.players[player].moderator = true)
            .is_some()
    }

    pub(super) fn ensure_moderator(&self, me: PlayerId) -> Result<(), Refusal> {
        self.players[me]
            .moderator
            .then_some(())
            .ok_or(Refusal::Forbidden)
    }

    pub(super) fn mute(
        &mut self,
        me: PlayerId,
        player: PlayerId,
        minutes: u32,
        reason: &str,
    ) -> Handled {
        let mute = self.sanction(me, player, Some(minutes), reason)?;
        let until = self.minutes_from_now(minutes);
        if until < self.now + self.rules.shortest_mute_ms {
            return Err(Refusal::MuteTooShort {
                minutes: self.rules.shortest_mute_ms / MINUTE,
            });
        }
        self.tell(
            player,
            Event::Muted {
                until,
                reason: mute.reason.clone(),
            },
        );
        self.players
            .edit(player, |account| account.mute = Some(mute));
        OK
    }

    pub(super) fn suspend(
        &mut self,
        me: PlayerId,
        player: PlayerId,
        minutes: Option<u32>,
        reason: &str,
    ) -> Handled {
        let suspension = self.sanction(me, player, minutes, reason)?;
        self.players
            .edit(player, |account| account.suspension = Some(suspension));
        self.unseat(player, Departure::Suspended);
        if let Some(connection) = self.players[player].connection {
            self.close(connection, CloseReason::Suspended);
        }
        OK
    }

    pub(super) fn pardon(&mut self, me: PlayerId, player: PlayerId) -> Handled {
        self.ensure_moderator(me)?;
        self.players.get(player)?;
        self.players.edit(player, |account| {
            account.mute = None;
            account.suspension = None;
        });
        OK
    }

    fn sanction(
        &self,
        me: PlayerId,
        player: PlayerId,
        minutes: Option<u32>,
        reason: &str,
    ) -> Result<Sanction, Refusal> {
        self.ensure_moderator(me)?;
        self.players.get(player)?;
        Ok(Sanction {
            until: minutes.map(|minutes| self.minutes_from_now(minutes)),
            reason: one_line(reason, self.rules.longest_chat)?,
        })
    }

    fn minutes_from_now(&self, minutes: u32) -> Millis {
        self.now + Millis::from(minutes) * MINUTE
    }

    pub(super) fn ensure_not_muted(&self, player: PlayerId) -> Result<(), Refusal> {
        match self.players[player].account().mute.clone() {
            Some(Sanction {
                until: Some(until),
                reason,
            }) if self.now < until || self.rules.planted.endless_mute => {
                Err(Refusal::Muted { until, reason })
            }
            _ => Ok(()),
        }
    }

    pub(super) fn ensure_not_suspended(&self, player: PlayerId) -> Result<(), Refusal> {
        match self.players[player].account().suspension.clone() {
            Some(Sanction { until, reason }) if until.is_none_or(|until| self.now < until) => {
                Err(Refusal::Suspended { until, reason })
            }
            _ => Ok(()),
        }
    }
}
