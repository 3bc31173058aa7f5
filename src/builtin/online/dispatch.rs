//! From a request to the method that handles it, and back to exactly one reply.

use super::protocol::{
    CloseReason, ConnectionId, Event, Frame, Incoming, Message, PlayerId, Refusal, Request, Tag,
};
use super::reply::{Handled, OK, Reply, ask_database};
use super::storage::Query;
use super::{Core, Done};

impl Core {
    pub(super) fn receive(&mut self, connection: ConnectionId, incoming: Incoming) {
        if !self.sessions.contains_key(&connection) {
            return;
        }
        if !self.is_test_traffic(&incoming) && !self.count_request(connection) {
            return self.close(connection, CloseReason::TooManyRequests);
        }
        self.answer(connection, incoming.tag, |core| match incoming.message? {
            Message::Request(request) => core.handle(connection, request),
            Message::Control { token, control } => core.obey(connection, &token, control),
        });
    }

    pub(super) fn finish(&mut self, connection: ConnectionId, done: Done) {
        let waiting = self
            .sessions
            .get_mut(&connection)
            .and_then(|session| session.waiting.take());
        match (waiting, done) {
            (waiting, Done::Reloaded(saved)) => {
                self.forget(connection);
                self.restore(saved);
                if let Some((tag, _)) = waiting {
                    self.answer(connection, tag, |_| OK);
                }
            }
            (Some((tag, pending)), done) => {
                self.answer(connection, tag, |core| {
                    core.resume_after(connection, pending, done)
                });
            }
            (None, _) => {}
        }
    }

    /// Runs a handler, and puts its reply ahead of the events that it caused.
    fn answer(
        &mut self,
        connection: ConnectionId,
        tag: Tag,
        handler: impl FnOnce(&mut Self) -> Handled,
    ) {
        let place = self.effects.frames.len();
        match handler(self).unwrap_or_else(|refusal| Reply::Now(refusal.into())) {
            Reply::Now(event) => {
                let reply = (connection, Frame::reply(tag, event));
                self.effects.frames.insert(place, reply);
            }
            Reply::After(job, pending) => {
                self.session(connection).waiting = Some((tag, pending));
                self.effects.job = Some(job);
            }
        }
    }

    fn handle(&mut self, connection: ConnectionId, request: Request) -> Handled {
        use Request::*;
        match (request, self.sessions[&connection].player) {
            (Ping, _) => Ok(Reply::Now(Event::Pong)),
            (
                Register {
                    username,
                    email,
                    password,
                    name,
                },
                _,
            ) => self.register(connection, username, email, password, name),
            (Recover { login }, _) => self.recover(&login),
            (Guest { name }, None) => self.sign_in_guest(connection, name),
            (Login { login, password }, None) => self.log_in(&login, password),
            (Resume { token }, None) => self.resume(connection, token),
            (ResetPassword { code, password }, None) => self.reset_password(&code, password),
            (_, None) => Err(Refusal::NotSignedIn),
            (request, Some(player)) => self.handle_for(player, request),
        }
    }

    /// Whoever acts is the player of the connection: no request names its own sender.
    fn handle_for(&mut self, me: PlayerId, request: Request) -> Handled {
        use Request::*;
        match request {
            Ping
            | Register { .. }
            | Recover { .. }
            | Guest { .. }
            | Login { .. }
            | Resume { .. }
            | ResetPassword { .. } => Err(Refusal::AlreadySignedIn),
            Profile { player } => self.show_profile(me, player.unwrap_or(me)),
            EditProfile { name, avatar } => self.edit_profile(me, name, avatar),
            Search { target } => self.search(me, target),
            CancelSearch => self.cancel_search(me),
            PlayNow => self.play_now(me),
            Tables { target, offset } => self.list_tables(target, offset.unwrap_or(0)),
            SeatQuote { table, seat } => self.quote_seat(me, table, seat),
            Join { table, seat, rated } => self.join(me, table, seat, rated),
            Watch { table } => self.watch(me, table),
            Unwatch => self.unwatch(me),
            CreateRoom { target } => self.create_room(me, target),
            JoinRoom { code, seat } => self.join_room(me, &code, seat),
            RoomBot { seat, present } => self.place_bot(me, seat, present),
            Ready { ready } => self.set_ready(me, ready.unwrap_or(true)),
            Start => self.start_room(me),
            LeaveRoom => self.leave_room(me),
            Play { r#move, turn } => self.play(me, r#move, turn),
            LeaveQuote => self.quote_leaving(me),
            Leave { cost } => self.leave(me, cost),
            Rematch { accept } => self.answer_offer(me, accept),
            Chat { text } => self.chat(me, &text),
            FindPlayers { name } => self.find_players(&name),
            Befriend { player } => self.ask_friend(me, player),
            FriendAccept { player } => self.accept_friend(me, player),
            FriendRemove { player } => self.remove_friend(me, player),
            Friends => self.list_friends(me),
            GroupInvite { player } => self.invite(me, player),
            GroupAccept { player } => self.accept_invitation(me, player),
            GroupLeave => self.leave_group(me),
            Ranking { by, season, offset } => {
                self.ranking(by.unwrap_or_default(), season, offset.unwrap_or(0))
            }
            History { before } => ask_database(Query::History { player: me, before }),
            Match { table } => ask_database(Query::Match { player: me, table }),
            Mute {
                player,
                minutes,
                reason,
            } => self.mute(me, player, minutes, &reason),
            Suspend {
                player,
                minutes,
                reason,
            } => self.suspend(me, player, minutes, &reason),
            Pardon { player } => self.pardon(me, player),
            CloseSeason => self.close_season(me),
        }
    }
}
