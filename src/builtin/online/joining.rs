//! Public tables: listing them, taking a bot's seat, and watching.

use super::Core;
use super::players::Activity;
use super::protocol::{Event, Kind, PAGE, PlayerId, Refusal, TableId};
use super::reply::{Handled, OK, Reply};
use super::table::{Chair, Table};
use crate::builtin::cuatrola::Seat;

/// Bounds the frames that one move sets off, and so how long it holds up other tables.
const MOST_SPECTATORS: usize = 200;

impl Core {
    pub(super) fn list_tables(&self, target: Option<u32>, offset: u32) -> Handled {
        let length = target.map(|target| self.rules.length(target)).transpose()?;
        let newest = self.tables.public().rev();
        let wanted =
            newest.filter(|(_, table)| length.is_none_or(|length| table.game.length == length));
        let page = wanted.skip(offset as usize).take(PAGE);
        let tables = page.map(|(id, _)| self.summary(id)).collect();
        Ok(Reply::Now(Event::Tables { tables }))
    }

    fn public_table(&self, id: TableId) -> Result<&Table, Refusal> {
        let table = self.tables.get(id)?;
        (table.kind == Kind::Ranked)
            .then_some(table)
            .ok_or(Refusal::PrivateTable)
    }

    fn table_to_join(&self, me: PlayerId, id: TableId, seat: Seat) -> Result<&Table, Refusal> {
        let table = self.public_table(id)?;
        let player = &self.players[me];
        match player.activity {
            Activity::Searching { .. } if player.group.is_some() => {
                return Err(Refusal::GroupSearching);
            }
            Activity::Searching { .. } => {}
            _ => player.ensure_free()?,
        }
        if table.seat_left_by(me).is_some() {
            return Err(Refusal::LeftTable);
        }
        table
            .sitter(seat)
            .map_or(Ok(table), |_| Err(Refusal::SeatTaken))
    }

    fn rates_newcomers(&self, table: &Table) -> bool {
        table.game.in_first_half() || self.rules.planted.always_rated
    }

    pub(super) fn quote_seat(&self, me: PlayerId, id: TableId, seat: Seat) -> Handled {
        let table = self.table_to_join(me, id, seat)?;
        let team = seat.team();
        Ok(Reply::Now(Event::SeatQuote {
            team: team.index(),
            partner: self.seat_view(table, seat.partner()),
            score: [team, team.other()].map(|team| table.game.score[team]),
            rated: self.rates_newcomers(table),
        }))
    }

    pub(super) fn join(
        &mut self,
        me: PlayerId,
        table: TableId,
        seat: Seat,
        confirmed: Option<bool>,
    ) -> Handled {
        let rated = self.rates_newcomers(self.table_to_join(me, table, seat)?);
        if confirmed.is_some_and(|confirmed| confirmed != rated) {
            return Err(Refusal::QuoteChanged { cost: None });
        }
        if let Activity::Searching { leader } = self.players[me].activity {
            self.take_search(leader);
        }
        self.sit_down(me, table, seat);
        OK
    }

    pub(super) fn sit_down(&mut self, player: PlayerId, table: TableId, seat: Seat) {
        self.stop_watching(player);
        self.engage(&[player], Activity::Playing(table));
        self.broadcast(
            table,
            &Event::SeatTaken {
                table,
                seat,
                player,
                name: self.name_of(player),
            },
        );
        let mut lineup = self.tables[table].lineup();
        lineup[seat] = Some(player);
        let sitter = self.new_sitter(
            player,
            seat,
            lineup,
            self.rates_newcomers(&self.tables[table]),
        );
        self.tables[table].chairs[seat] = Chair::Person(sitter);
        self.show_table(player, table, Some(seat));
    }

    pub(super) fn watch(&mut self, me: PlayerId, table: TableId) -> Handled {
        let crowd = &self.public_table(table)?.spectators;
        if self.players[me].table().is_ok() {
            return Err(Refusal::InMatch);
        }
        if crowd.len() >= MOST_SPECTATORS && !crowd.contains(&me) {
            return Err(Refusal::TooManySpectators);
        }
        self.stop_watching(me);
        self.players[me].watching = Some(table);
        self.tables[table].spectators.insert(me);
        self.show_table(me, table, None);
        self.count_spectators(table);
        OK
    }

    pub(super) fn unwatch(&mut self, me: PlayerId) -> Handled {
        self.players[me].watching.ok_or(Refusal::NotWatching)?;
        self.stop_watching(me);
        OK
    }

    pub(super) fn stop_watching(&mut self, player: PlayerId) {
        if let Some(table) = self.players[player].watching.take() {
            self.tables[table].spectators.remove(&player);
            self.count_spectators(table);
        }
    }

    /// Only the seats are told, or a crowd that gathers would cost frames by its square.
    fn count_spectators(&mut self, table: TableId) {
        let count = self.tables[table].spectators.len();
        let seated = self.tables[table].lineup().into_iter().flatten();
        self.tell_all(seated, &Event::Spectators { table, count });
    }
}
