//! Names and pictures: what others see of an account.

use super::Core;
use super::chat::one_line;
use super::protocol::{Event, PlayerId, Profile, Refusal, SeatView, Standing};
use super::reply::{Handled, Reply, ask_database};
use super::storage::Query;

impl Core {
    pub(super) fn profile(&self, viewer: PlayerId, player: PlayerId) -> Box<Profile> {
        let account = self.players[player].account();
        let private = |field: &Option<String>| field.clone().filter(|_| viewer == player);
        Box::new(Profile {
            standing: Standing {
                player,
                name: account.name.clone(),
                avatar: account.avatar.clone(),
                rating: account.rating,
                league: self.rules.league(account.rating),
                wins: account.wins,
                losses: account.losses,
            },
            guest: account.is_guest(),
            username: private(&account.username),
            email: private(&account.email),
        })
    }

    pub(super) fn show_profile(&self, me: PlayerId, player: PlayerId) -> Handled {
        self.players.get(player)?;
        Ok(Reply::Now(Event::Profile(self.profile(me, player))))
    }

    pub(super) fn edit_profile(
        &mut self,
        me: PlayerId,
        name: Option<String>,
        avatar: Option<String>,
    ) -> Handled {
        let name = self.valid_name(name)?;
        if avatar
            .as_ref()
            .is_some_and(|avatar| !self.rules.avatars.contains(avatar))
        {
            return Err(Refusal::BadAvatar {
                gallery: self.rules.avatars.clone(),
            });
        }
        self.players.edit(me, |account| {
            if let Some(name) = name {
                account.name = name;
            }
            if let Some(avatar) = avatar {
                account.avatar = avatar;
            }
        });
        self.show_profile(me, me)
    }

    pub(super) fn find_players(&self, name: &str) -> Handled {
        let name = one_line(name, self.rules.longest_name)?;
        ask_database(Query::Players { name })
    }

    pub(super) fn valid_name(&self, name: Option<String>) -> Result<Option<String>, Refusal> {
        name.map(|name| one_line(&name, self.rules.longest_name))
            .transpose()
    }

    pub(super) fn name_of(&self, player: PlayerId) -> String {
        self.players[player].account().name.clone()
    }

    pub(super) fn person_view(
        &self,
        player: PlayerId,
        misses: Option<u32>,
        ready: Option<bool>,
    ) -> SeatView {
        SeatView::Person {
            player,
            name: self.name_of(player),
            avatar: self.players[player].account().avatar.clone(),
            connected: self.players[player].is_online(),
            misses,
            ready,
        }
    }
}
