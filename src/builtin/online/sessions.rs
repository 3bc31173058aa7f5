//! Connections: whose they are, how fast they may talk, and what their loss sets off.

use super::Core;
use super::players::Activity;
use super::protocol::{CloseReason, ConnectionId, Departure, Event, Millis, PlayerId, Tag};
use super::reply::Pending;
use super::timers::Timer;

#[derive(Default)]
pub struct Session {
    pub player: Option<PlayerId>,
    /// The request whose job is under way.
    pub waiting: Option<(Tag, Pending)>,
    window_end: Millis,
    requests_in_window: u32,
}

impl Core {
    pub(super) fn open(&mut self, connection: ConnectionId) {
        self.sessions.insert(connection, Session::default());
    }

    pub(super) fn session(&mut self, connection: ConnectionId) -> &mut Session {
        self.sessions
            .get_mut(&connection)
            .expect("an open connection")
    }

    /// Counts a request, and says whether it is within the limit.
    pub(super) fn count_request(&mut self, connection: ConnectionId) -> bool {
        let (now, window_ms, limit) = (
            self.now,
            self.rules.request_window_ms,
            self.rules.request_limit,
        );
        let session = self.session(connection);
        if now >= session.window_end {
            session.window_end = now + window_ms;
            session.requests_in_window = 0;
        }
        session.requests_in_window += 1;
        session.requests_in_window <= limit
    }

    /// A move that is accepted does not count: a quick player is no flood.
    pub(super) fn refund_request(&mut self, player: PlayerId) {
        if let Some(connection) = self.players[player].connection {
            self.session(connection).requests_in_window -= 1;
        }
    }

    /// Makes this the player's one connection, and brings it up to date.
    pub(super) fn attach(&mut self, connection: ConnectionId, player: PlayerId) {
        self.session(connection).player = Some(player);
        let earlier = self.players[player].connection.replace(connection);
        match earlier {
            Some(earlier) if earlier == connection => return,
            Some(earlier) => {
                self.sessions.remove(&earlier);
                self.send_closed(earlier, CloseReason::Replaced);
            }
            None => self.announce_presence(player),
        }
        if !self.rules.planted.old_hold {
            self.timers.cancel(Timer::Hold(player));
        }
        self.stop_guest_expiry(player);
        self.stop_watching(player);
        self.tell_season_resets(player);
        if let Some(group) = self.players[player].group {
            self.tell(player, group.into());
        }
        match self.players[player].activity.clone() {
            Activity::Idle => {}
            Activity::Searching { leader } => self.show_search(leader),
            Activity::InRoom(code) => self.show_room(&code),
            Activity::Playing(table) => self.return_to_table(player, table),
            Activity::Offered(table) => self.show_offer(player, table),
        }
    }

    pub(super) fn close(&mut self, connection: ConnectionId, reason: CloseReason) {
        if self.sessions.contains_key(&connection) {
            self.send_closed(connection, reason);
            self.disconnect(connection);
        }
    }

    pub(super) fn send_closed(&mut self, connection: ConnectionId, reason: CloseReason) {
        self.effects
            .frames
            .push((connection, Event::Closed { reason }.into()));
    }

    pub(super) fn disconnect(&mut self, connection: ConnectionId) {
        let Some(player) = self
            .sessions
            .remove(&connection)
            .and_then(|session| session.player)
        else {
            return;
        };
        self.players[player].connection = None;
        self.players[player].invited = None;
        self.stop_watching(player);
        match self.players[player].activity.clone() {
            Activity::Idle => {}
            Activity::Searching { leader } => self.call_off_search(leader),
            Activity::Offered(_) => self.engage(&[player], Activity::Idle),
            Activity::InRoom(code) => {
                self.start_hold(player);
                self.mark_ready(player, &code, false);
            }
            Activity::Playing(table) => {
                self.start_hold(player);
                self.announce_connection(player, table);
            }
        }
        self.end_group_if_deserted(player);
        self.announce_presence(player);
        self.start_guest_expiry(player);
    }

    fn start_hold(&mut self, player: PlayerId) {
        self.timers
            .set(Timer::Hold(player), self.now + self.rules.seat_hold_ms);
    }

    pub(super) fn end_hold(&mut self, player: PlayerId) {
        self.unseat(player, Departure::Disconnected);
    }

    /// Takes away the player's seat, at a table or in a room, if there is one.
    pub(super) fn unseat(&mut self, player: PlayerId, reason: Departure) {
        match self.players[player].activity.clone() {
            Activity::Playing(table) => self.depart(player, table, reason),
            Activity::InRoom(code) => self.quit_room(player, &code),
            Activity::Idle | Activity::Searching { .. } | Activity::Offered(_) => {}
        }
    }
}
