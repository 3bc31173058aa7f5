//! Friend requests, friendships and who is online.

use super::Core;
use super::protocol::{Event, Friend, Friendship, PlayerId, Refusal};
use super::reply::{Handled, OK, Reply};
use super::storage::{Change, FriendLink};

/// Friends and open requests together. Bounds the frames that one sign-in sets off.
const MOST_FRIENDS: usize = 200;

impl Core {
    pub(super) fn friendship(&self, me: PlayerId, other: PlayerId) -> Friendship {
        let known = self.players[me].friends.get(&other);
        known.copied().unwrap_or(Friendship::None)
    }

    pub(super) fn ask_friend(&mut self, me: PlayerId, other: PlayerId) -> Handled {
        let longest_list = self
            .players
            .get(other)?
            .friends
            .len()
            .max(self.players[me].friends.len());
        if other == me {
            return Err(Refusal::NoSuchPlayer);
        }
        if self.friendship(me, other) != Friendship::None {
            return Err(Refusal::AlreadyAsked);
        }
        if longest_list >= MOST_FRIENDS {
            return Err(Refusal::TooManyFriends);
        }
        self.befriend(FriendLink {
            asker: me,
            asked: other,
            accepted: false,
        })
    }

    pub(super) fn accept_friend(&mut self, me: PlayerId, other: PlayerId) -> Handled {
        if self.friendship(me, other) != Friendship::Received {
            return Err(Refusal::NotAsked);
        }
        self.befriend(FriendLink {
            asker: other,
            asked: me,
            accepted: true,
        })
    }

    pub(super) fn remove_friend(&mut self, me: PlayerId, other: PlayerId) -> Handled {
        if self.friendship(me, other) == Friendship::None {
            return Err(Refusal::NotFriends);
        }
        self.unlink(me, other);
        self.store(Change::FriendshipEnded(me, other));
        OK
    }

    pub(super) fn list_friends(&self, me: PlayerId) -> Handled {
        let others = self.players[me].friends.keys();
        let friends = others.map(|&other| self.friend_view(me, other)).collect();
        Ok(Reply::Now(Event::Friends { friends }))
    }

    fn befriend(&mut self, link: FriendLink) -> Handled {
        self.link(link);
        self.store(Change::Friendship(link));
        self.show_friendship(link.asker, link.asked);
        OK
    }

    pub(super) fn link(
        &mut self,
        FriendLink {
            asker,
            asked,
            accepted,
        }: FriendLink,
    ) {
        let state = |open| if accepted { Friendship::Friends } else { open };
        self.players[asker]
            .friends
            .insert(asked, state(Friendship::Sent));
        self.players[asked]
            .friends
            .insert(asker, state(Friendship::Received));
    }

    pub(super) fn unlink(&mut self, one: PlayerId, other: PlayerId) {
        self.players[one].friends.remove(&other);
        self.players[other].friends.remove(&one);
        self.show_friendship(one, other);
    }

    fn show_friendship(&mut self, one: PlayerId, other: PlayerId) {
        self.tell(one, Event::Friend(self.friend_view(one, other)));
        self.tell(other, Event::Friend(self.friend_view(other, one)));
    }

    /// Only a friend learns whether you are online; sending a request does not reveal it.
    fn friend_view(&self, me: PlayerId, other: PlayerId) -> Friend {
        let state = self.friendship(me, other);
        Friend {
            player: other,
            name: self.name_of(other),
            state,
            online: state == Friendship::Friends && self.players[other].is_online(),
        }
    }

    pub(super) fn announce_presence(&mut self, player: PlayerId) {
        let online = self.players[player].is_online();
        let mut friends = self.players[player].friends.clone();
        friends.retain(|_, state| *state == Friendship::Friends);
        self.tell_all(friends.into_keys(), &Event::Presence { player, online });
    }
}
