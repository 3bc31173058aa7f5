//! What each person at a table is shown. Every frame that holds a hidden card is made here.

use super::Core;
use super::protocol::{DealView, Event, OpenTable, PlayerId, SeatView, TableId, TableView};
use super::table::Table;
use super::timers::TurnClock;
use crate::builtin::cuatrola::{Seat, Turn};

/// A spectator has no seat, and the witness is no player either.
#[derive(Clone, Copy, Default)]
pub struct Viewer {
    player: Option<PlayerId>,
    pub seat: Option<Seat>,
}

impl Core {
    /// Tells the witness, the seats and the spectators, each what `view` gives for it.
    pub(super) fn show_to_all(
        &mut self,
        id: TableId,
        view: impl Fn(&Self, TableId, Viewer) -> Event,
    ) {
        let mut frames = std::mem::take(&mut self.effects.frames);
        let table = &self.tables[id];
        let seated = table
            .sitters()
            .map(|sitter| (sitter.player, Some(sitter.seat)));
        let people = seated.chain(table.spectators.iter().map(|&player| (player, None)));
        let connected = people.filter_map(|(player, seat)| {
            Some((
                self.players[player].connection?,
                Viewer {
                    player: Some(player),
                    seat,
                },
            ))
        });
        let witness = self
            .witness
            .map(|connection| (connection, Viewer::default()));
        for (connection, viewer) in witness.into_iter().chain(connected) {
            frames.push((connection, view(self, id, viewer).into()));
        }
        self.effects.frames = frames;
    }

    pub(super) fn broadcast(&mut self, table: TableId, event: &Event) {
        self.show_to_all(table, |_, _, _| event.clone());
    }

    /// Brings one person up to date with a match in progress.
    pub(super) fn show_table(&mut self, player: PlayerId, table: TableId, seat: Option<Seat>) {
        let viewer = Viewer {
            player: Some(player),
            seat,
        };
        self.tell(player, self.table_view(table, viewer));
        self.tell(player, self.turn_view(table, viewer));
    }

    pub(super) fn seat_view(&self, table: &Table, seat: Seat) -> SeatView {
        match table.sitter(seat) {
            Some(sitter) => self.person_view(sitter.player, Some(sitter.misses), None),
            None => SeatView::Bot,
        }
    }

    pub(super) fn summary(&self, id: TableId) -> OpenTable {
        let table = &self.tables[id];
        OpenTable {
            table: id,
            target: table.game.length.target,
            score: table.game.score,
            seats: Seat::ALL.map(|seat| self.seat_view(table, seat)),
            spectators: table.spectators.len(),
        }
    }

    pub(super) fn deal_view(&self, table: TableId, Viewer { player, seat }: Viewer) -> DealView {
        let table = &self.tables[table];
        match player.and_then(|player| table.seat_left_by(player)) {
            Some(old) if self.rules.planted.returning_spectator => DealView {
                seat,
                ..table.game.view(Some(old))
            },
            _ => table.game.view(seat),
        }
    }

    pub(super) fn table_view(&self, table: TableId, viewer: Viewer) -> Event {
        Event::Table(Box::new(TableView {
            summary: self.summary(table),
            kind: self.tables[table].kind,
            deal: self.deal_view(table, viewer),
            moves: self.tables[table].game.announced.clone(),
        }))
    }

    pub(super) fn turn_view(&self, table: TableId, viewer: Viewer) -> Event {
        let Turn {
            seat, phase, legal, ..
        } = self.turn_at(table);
        let TurnClock {
            number,
            short,
            limit_ms,
            deadline,
        } = self.tables[table].clock;
        let sees_moves = viewer.seat == Some(seat) || self.rules.planted.leaked_card;
        Event::Turn {
            table,
            seat,
            turn: number,
            phase,
            short,
            limit_ms,
            remaining_ms: deadline.saturating_sub(self.now),
            deadline,
            legal: sees_moves.then(|| legal.iter().collect()),
        }
    }
}
