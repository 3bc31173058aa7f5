//! Searching for a ranked match, and "play now".

use std::cmp::Reverse;

use super::Core;
use super::players::Activity;
use super::protocol::{Event, Kind, Millis, PlayerId, Rating, Refusal, TableId};
use super::reply::{Handled, OK};
use super::rules::Length;
use super::table::Lineup;
use super::timers::Timer;
use crate::builtin::cuatrola::Seat;

#[derive(Clone)]
pub struct Search {
    /// One player, or a group with its leader first.
    party: Vec<PlayerId>,
    length: Length,
    /// The mean of the party.
    rating: Rating,
    since: Millis,
}

impl Search {
    fn leader(&self) -> PlayerId {
        self.party[0]
    }
}

impl Core {
    pub(super) fn search(&mut self, me: PlayerId, target: u32) -> Handled {
        let length = self.rules.length(target)?;
        match self.players[me].ensure_free() {
            Err(Refusal::InMatch) if self.rules.planted.second_seat => {}
            other => other?,
        }
        let party = match self.players[me].group {
            None => vec![me],
            Some(group) if group.leader != me => return Err(Refusal::NotLeader),
            Some(group) => {
                self.ensure_available(group.member)?;
                group.both().into()
            }
        };
        self.engage(&party, Activity::Searching { leader: me });
        let total: Rating = party
            .iter()
            .map(|&player| self.players[player].account().rating)
            .sum();
        let rating = total / party.len() as Rating;
        self.searches.push(Search {
            party,
            length,
            rating,
            since: self.now,
        });
        self.timers
            .set(Timer::PlayNow(me), self.now + self.rules.play_now_ms);
        self.widen_search(me);
        OK
    }

    fn search_of(&self, leader: PlayerId) -> &Search {
        self.searches
            .iter()
            .find(|search| search.leader() == leader)
            .expect("a search")
    }

    /// How far from its own rating a search looks. None is any distance.
    fn window(&self, search: &Search) -> Option<u64> {
        let rules = &self.rules;
        let waited_ms = self.now - search.since;
        let widened = u64::from(rules.widening) * (waited_ms / rules.widen_every_ms);
        (waited_ms < rules.any_rating_ms).then_some(u64::from(rules.search_window) + widened)
    }

    fn may_play_now(&self, search: &Search) -> bool {
        self.now >= search.since + self.rules.play_now_ms
    }

    fn show_window(&mut self, leader: PlayerId) {
        let search = self.search_of(leader);
        let event = Event::Searching {
            target: search.length.target,
            window: self.window(search),
        };
        self.tell_all(search.party.clone(), &event);
    }

    pub(super) fn show_search(&mut self, leader: PlayerId) {
        self.show_window(leader);
        if self.may_play_now(self.search_of(leader)) {
            self.offer_play_now(leader);
        }
    }

    pub(super) fn offer_play_now(&mut self, leader: PlayerId) {
        self.tell(leader, Event::PlayNowReady);
    }

    pub(super) fn widen_search(&mut self, leader: PlayerId) {
        let widest_at = self.search_of(leader).since + self.rules.any_rating_ms;
        if self.now < widest_at {
            self.timers.set(
                Timer::Widen(leader),
                widest_at.min(self.now + self.rules.widen_every_ms),
            );
        }
        self.show_window(leader);
        while let Some(leaders) = self
            .searches
            .iter()
            .find_map(|search| self.four_around(search))
        {
            let parties: Vec<_> = leaders
                .into_iter()
                .map(|leader| self.take_search(leader))
                .collect();
            self.start_match(Kind::Ranked, parties[0].length, seat_parties(&parties));
        }
    }

    /// The leaders of the nearest searches that fill a table with `centre`, oldest first.
    fn four_around(&self, centre: &Search) -> Option<Vec<PlayerId>> {
        let window = self.window(centre).unwrap_or(u64::MAX);
        let distance = |other: &Search| u64::from(other.rating.abs_diff(centre.rating));
        let fits = |other: &&Search| {
            other.leader() != centre.leader()
                && (other.length == centre.length || self.rules.planted.mixed_lengths)
                && distance(other) <= window
        };
        let mut near: Vec<_> = self.searches.iter().filter(fits).collect();
        near.sort_by_key(|other| distance(other));
        let (alone, groups): (Vec<_>, Vec<_>) =
            near.into_iter().partition(|other| other.party.len() == 1);
        let with_groups = |count: usize| {
            let singles = 4 - centre.party.len() - 2 * count;
            Some([groups.get(..count)?, alone.get(..singles)?].concat())
        };
        let farthest = |chosen: &Vec<&Search>| chosen.iter().map(|other| distance(other)).max();
        let mut chosen = [1, 0]
            .into_iter()
            .filter_map(with_groups)
            .min_by_key(farthest)?;
        chosen.push(centre);
        let leaders = self.searches.iter().map(Search::leader);
        Some(
            leaders
                .filter(|&leader| chosen.iter().any(|search| search.leader() == leader))
                .collect(),
        )
    }

    /// Ends a search without a word to its party.
    pub(super) fn take_search(&mut self, leader: PlayerId) -> Search {
        let search = self.search_of(leader).clone();
        self.searches.retain(|other| other.leader() != leader);
        self.timers.cancel(Timer::PlayNow(leader));
        self.timers.cancel(Timer::Widen(leader));
        self.engage(&search.party, Activity::Idle);
        search
    }

    pub(super) fn call_off_search(&mut self, leader: PlayerId) {
        let search = self.take_search(leader);
        self.tell_all(search.party, &Event::SearchCancelled);
    }

    fn leader_of_search(&self, me: PlayerId) -> Result<PlayerId, Refusal> {
        match self.players[me].activity {
            Activity::Searching { leader } => Ok(leader),
            _ => Err(Refusal::NotSearching),
        }
    }

    pub(super) fn cancel_search(&mut self, me: PlayerId) -> Handled {
        self.call_off_search(self.leader_of_search(me)?);
        OK
    }

    pub(super) fn play_now(&mut self, me: PlayerId) -> Handled {
        if self.leader_of_search(me)? != me {
            return Err(Refusal::NotLeader);
        }
        if !self.may_play_now(self.search_of(me)) {
            return Err(Refusal::TooEarly);
        }
        let search = self.take_search(me);
        match self
            .fresh_seat(me, search.length)
            .filter(|_| search.party.len() == 1)
        {
            Some((table, seat)) => self.sit_down(me, table, seat),
            None => self.start_match(Kind::Ranked, search.length, seat_parties(&[search])),
        }
        OK
    }

    /// The fullest fresh table; there the pair with fewer people, or else the one that is behind.
    fn fresh_seat(&self, me: PlayerId, length: Length) -> Option<(TableId, Seat)> {
        let fresh = self.tables.public().filter(|(_, table)| {
            table.game.length == length
                && self.rules.is_fresh(length, table.game.score)
                && table.seat_left_by(me).is_none()
        });
        let seats = fresh.flat_map(|(id, table)| {
            let free = Seat::ALL
                .into_iter()
                .filter(|&seat| table.sitter(seat).is_none());
            free.map(move |seat| {
                let (people, team) = (table.sitters().count(), seat.team());
                (
                    Reverse(people),
                    id,
                    table.people_in(team),
                    table.game.score[team],
                    seat,
                )
            })
        });
        seats.min().map(|(_, id, _, _, seat)| (id, seat))
    }
}

/// A group takes the two seats of a pair. The others take what is left, in their order.
fn seat_parties(searches: &[Search]) -> Lineup {
    let mut parties: Vec<_> = searches.iter().map(|search| &search.party).collect();
    parties.sort_by_key(|party| Reverse(party.len()));
    let mut lineup = [None; 4];
    for party in parties {
        let first = Seat::ALL
            .into_iter()
            .find(|&seat| lineup[seat].is_none())
            .expect("a free seat");
        for (seat, &player) in [first, first.partner()].into_iter().zip(party) {
            lineup[seat] = Some(player);
        }
    }
    lineup
}
