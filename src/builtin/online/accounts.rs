//! Guests and tokens: coming in without a password, and being forgotten.

use super::Core;
use super::entropy::digest;
use super::players::Key;
use super::protocol::{ConnectionId, Departure, Event, PlayerId, Refusal};
use super::reply::{Handled, Reply};
use super::storage::{Account, Change};
use super::timers::Timer;

impl Core {
    pub(super) fn sign_in_guest(
        &mut self,
        connection: ConnectionId,
        name: Option<String>,
    ) -> Handled {
        let name = self.valid_name(name)?;
        let player = self.create_account(name);
        self.welcome_with_new_token(connection, player)
    }

    pub(super) fn create_account(&mut self, name: Option<String>) -> PlayerId {
        self.players.create(|id| Account {
            id,
            name: name.unwrap_or_else(|| format!("Player {}", id.0)),
            avatar: self.rules.avatars[0].clone(),
            username: None,
            email: None,
            password_hash: None,
            token: None,
            recovery: None,
            rating: self.rules.start_rating,
            wins: 0,
            losses: 0,
            early_leaves: Vec::new(),
            idle_since: None,
            mute: None,
            suspension: None,
            season_resets: Vec::new(),
        })
    }

    pub(super) fn resume(&mut self, connection: ConnectionId, token: String) -> Handled {
        let player = self.players.find(&Key::Token(digest(&token)));
        let player = player.ok_or(Refusal::BadCredentials)?;
        if !self.rules.planted.suspended_resumes {
            self.ensure_not_suspended(player)?;
        }
        self.welcome(connection, player, token)
    }

    pub(super) fn welcome_with_new_token(
        &mut self,
        connection: ConnectionId,
        player: PlayerId,
    ) -> Handled {
        let token = self.entropy.secret();
        self.players
            .edit(player, |account| account.token = Some(digest(&token)));
        self.welcome(connection, player, token)
    }

    fn welcome(&mut self, connection: ConnectionId, player: PlayerId, token: String) -> Handled {
        self.attach(connection, player);
        let profile = self.profile(player, player);
        Ok(Reply::Now(Event::Welcome { profile, token }))
    }

    pub(super) fn start_guest_expiry(&mut self, player: PlayerId) {
        let account = self.players[player].account();
        if !account.is_guest() {
            return;
        }
        let since = account.idle_since.unwrap_or(self.now);
        if account.idle_since.is_none() {
            self.players
                .edit(player, |account| account.idle_since = Some(since));
        }
        self.timers.set(
            Timer::GuestExpiry(player),
            since + self.rules.guest_expiry_ms,
        );
    }

    pub(super) fn stop_guest_expiry(&mut self, player: PlayerId) {
        if self.players[player].account().idle_since.is_some() {
            self.players
                .edit(player, |account| account.idle_since = None);
            self.timers.cancel(Timer::GuestExpiry(player));
        }
    }

    pub(super) fn delete_guest(&mut self, guest: PlayerId) {
        self.timers.cancel(Timer::Hold(guest));
        self.unseat(guest, Departure::Disconnected);
        self.end_group(guest);
        for friend in self.players[guest].friends.clone().into_keys() {
            self.unlink(guest, friend);
        }
        self.players.remove(guest);
        self.store(Change::AccountDeleted(guest));
    }
}
