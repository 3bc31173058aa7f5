//! A table: who sits at it, who watches, and how its match begins.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};

use super::Core;
use super::elo::{self, Stakes};
use super::game::Match;
use super::players::Activity;
use super::protocol::{Kind, PlayerId, Refusal, TableId};
use super::rules::Length;
use super::storage::Change;
use super::timers::TurnClock;
use crate::base::Seed;
use crate::builtin::cuatrola::{Seat, Team};

pub struct Table {
    pub kind: Kind,
    pub game: Match,
    pub chairs: [Chair; 4],
    pub spectators: BTreeSet<PlayerId>,
    /// Whoever has lost a seat here. Their results are already settled.
    pub leavers: Vec<Sitter>,
    pub clock: TurnClock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chair {
    Person(Sitter),
    Bot,
    /// The bot in a seat that a person has lost.
    Substitute,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sitter {
    pub player: PlayerId,
    pub seat: Seat,
    /// Turns missed in a row.
    pub misses: u32,
    /// Fixed on sitting down, so that a quote holds. None if the match is not rated for this person.
    pub stakes: Option<Stakes>,
}

/// The people of a table, by seat.
pub type Lineup = [Option<PlayerId>; 4];

impl Table {
    pub fn sitter(&self, seat: Seat) -> Option<Sitter> {
        match self.chairs[seat] {
            Chair::Person(sitter) => Some(sitter),
            Chair::Bot | Chair::Substitute => None,
        }
    }

    pub fn sitters(&self) -> impl Iterator<Item = Sitter> {
        Seat::ALL.into_iter().filter_map(|seat| self.sitter(seat))
    }

    pub fn lineup(&self) -> Lineup {
        Seat::ALL.map(|seat| self.sitter(seat).map(|sitter| sitter.player))
    }

    pub fn sitter_of(&self, player: PlayerId) -> Sitter {
        self.sitters()
            .find(|sitter| sitter.player == player)
            .expect("a seated player")
    }

    pub fn people_in(&self, team: Team) -> usize {
        self.sitters()
            .filter(|sitter| sitter.seat.team() == team)
            .count()
    }

    pub fn seat_left_by(&self, player: PlayerId) -> Option<Seat> {
        self.leavers
            .iter()
            .find(|leaver| leaver.player == player)
            .map(|leaver| leaver.seat)
    }
}

#[derive(Default)]
pub struct Tables {
    by_id: BTreeMap<TableId, Table>,
    last_id: u32,
}

impl Tables {
    pub fn numbered_after(last_id: u32) -> Self {
        Self {
            last_id,
            ..Self::default()
        }
    }

    fn add(&mut self, table: Table) -> TableId {
        self.last_id += 1;
        self.by_id.insert(TableId(self.last_id), table);
        TableId(self.last_id)
    }

    pub fn remove(&mut self, id: TableId) -> Table {
        self.by_id.remove(&id).expect("a table in play")
    }

    /// For a number that came from a client.
    pub fn get(&self, id: TableId) -> Result<&Table, Refusal> {
        self.by_id.get(&id).ok_or(Refusal::NoSuchTable)
    }

    /// The ranked tables, oldest first.
    pub fn public(&self) -> impl DoubleEndedIterator<Item = (TableId, &Table)> {
        let all = self.by_id.iter().map(|(&id, table)| (id, table));
        all.filter(|(_, table)| table.kind == Kind::Ranked)
    }
}

impl Index<TableId> for Tables {
    type Output = Table;

    fn index(&self, id: TableId) -> &Table {
        &self.by_id[&id]
    }
}

impl IndexMut<TableId> for Tables {
    fn index_mut(&mut self, id: TableId) -> &mut Table {
        self.by_id.get_mut(&id).expect("a table in play")
    }
}

impl Core {
    /// Starts a match, with bots in the seats that the line-up leaves empty.
    pub(super) fn start_match(&mut self, kind: Kind, length: Length, lineup: Lineup) {
        let rated = kind == Kind::Ranked || self.rules.planted.rated_rooms;
        let seed = Seed(self.entropy.seed());
        let first_deal = self.control.as_ref().and_then(|control| control.first_deal);
        let chairs = Seat::ALL.map(|seat| match lineup[seat] {
            Some(player) => Chair::Person(self.new_sitter(player, seat, lineup, rated)),
            None => Chair::Bot,
        });
        let table = self.tables.add(Table {
            kind,
            game: Match::new(&self.rules, length, seed, first_deal),
            chairs,
            spectators: BTreeSet::new(),
            leavers: Vec::new(),
            clock: TurnClock::default(),
        });
        self.store(Change::MatchStarted {
            table,
            kind,
            target: length.target,
            at: self.now,
        });
        for sitter in self.tables[table].sitters().collect::<Vec<_>>() {
            self.stop_watching(sitter.player);
            self.players[sitter.player].activity = Activity::Playing(table);
        }
        self.show_to_all(table, Self::table_view);
        self.proceed(table);
    }

    /// `lineup` includes the player. A bot counts as a new account.
    pub(super) fn new_sitter(
        &self,
        player: PlayerId,
        seat: Seat,
        lineup: Lineup,
        rated: bool,
    ) -> Sitter {
        let rating = |seat: Seat| match lineup[seat] {
            Some(player) => self.players[player].account().rating,
            None => self.rules.start_rating,
        };
        let pair = |seat: Seat| [rating(seat), rating(seat.partner())];
        let stakes = rated.then(|| elo::stakes(&self.rules, pair(seat), pair(seat.next())));
        Sitter {
            player,
            seat,
            misses: 0,
            stakes,
        }
    }

    /// For a simulation, which checks each deal against the seed.
    pub fn match_seed(&self, table: TableId) -> Option<Seed> {
        self.tables.get(table).ok().map(|table| table.game.seed)
    }
}
