//! Groups of two friends who search together.

use super::Core;
use super::players::{Activity, Group};
use super::protocol::{Event, Friendship, PlayerId, Refusal};
use super::reply::{Handled, OK};

impl Core {
    pub(super) fn invite(&mut self, me: PlayerId, friend: PlayerId) -> Handled {
        self.ensure_may_group(me, friend)?;
        self.players[me].invited = Some(friend);
        self.tell(
            friend,
            Event::GroupInvite {
                player: me,
                name: self.name_of(me),
            },
        );
        OK
    }

    pub(super) fn accept_invitation(&mut self, me: PlayerId, leader: PlayerId) -> Handled {
        if self.players.get(leader)?.invited != Some(me) {
            return Err(Refusal::NotAsked);
        }
        self.ensure_may_group(me, leader)?;
        let group = Group { leader, member: me };
        for player in group.both() {
            self.players[player].group = Some(group);
            self.players[player].invited = None;
        }
        self.tell_all(group.both(), &group.into());
        OK
    }

    /// Both must be free: two people who grouped during a match could leave it at no cost.
    fn ensure_may_group(&self, me: PlayerId, friend: PlayerId) -> Result<(), Refusal> {
        if self.friendship(me, friend) != Friendship::Friends {
            return Err(Refusal::NotFriends);
        }
        if self.players[me].group.is_some() || self.players[friend].group.is_some() {
            return Err(Refusal::InGroup);
        }
        self.players[me].ensure_free()?;
        self.ensure_available(friend)
    }

    pub(super) fn ensure_available(&self, partner: PlayerId) -> Result<(), Refusal> {
        let partner = &self.players[partner];
        let available = partner.is_online() && partner.ensure_free().is_ok();
        available.then_some(()).ok_or(Refusal::PartnerUnavailable)
    }

    pub(super) fn leave_group(&mut self, me: PlayerId) -> Handled {
        self.players[me].group.ok_or(Refusal::NotInGroup)?;
        self.end_group(me);
        OK
    }

    pub(super) fn end_group_if_deserted(&mut self, player: PlayerId) {
        let deserted = |group: Group| {
            !group
                .both()
                .iter()
                .any(|&one| self.players[one].is_online())
        };
        if self.players[player].group.is_some_and(deserted) {
            self.end_group(player);
        }
    }

    pub(super) fn end_group(&mut self, player: PlayerId) {
        let Some(group) = self.players[player].group else {
            return;
        };
        if let Activity::Searching { leader } = self.players[player].activity {
            self.call_off_search(leader);
        }
        for player in group.both() {
            self.players[player].group = None;
            self.tell(
                player,
                Event::Group {
                    leader: None,
                    member: None,
                },
            );
        }
    }
}
