//! The ranking, and the close of a season.

use super::protocol::{Event, PlayerId, RankingOrder, Refusal, SeasonReset};
use super::reply::{Handled, OK, ask_database};
use super::storage::{Change, Query};
use super::{Core, elo};

impl Core {
    pub(super) fn ranking(&self, by: RankingOrder, season: Option<u32>, offset: u32) -> Handled {
        let season = season.unwrap_or(self.season);
        if !(1..=self.season).contains(&season) {
            return Err(Refusal::NoSuchSeason);
        }
        let closed = season < self.season;
        ask_database(Query::Ranking {
            by,
            season,
            closed,
            offset,
        })
    }

    pub(super) fn close_season(&mut self, me: PlayerId) -> Handled {
        self.ensure_moderator(me)?;
        let season = self.season;
        // The snapshot must hold what timers changed earlier in this step.
        self.store_accounts();
        self.store(Change::SeasonClosed {
            season,
            at: self.now,
        });
        self.season += 1;
        for player in self.players.ids() {
            self.players.edit(player, |account| {
                let before = account.rating;
                let after = elo::after_season(&self.rules, before);
                account.rating = after;
                account.season_resets.push(SeasonReset {
                    season,
                    before,
                    after,
                });
            });
            self.tell_season_resets(player);
        }
        OK
    }

    pub(super) fn tell_season_resets(&mut self, player: PlayerId) {
        let resets = self.players[player].account().season_resets.clone();
        if resets.is_empty() || !self.players[player].is_online() {
            return;
        }
        self.players
            .edit(player, |account| account.season_resets.clear());
        for reset in resets {
            self.tell(player, Event::SeasonReset(reset));
        }
    }
}
