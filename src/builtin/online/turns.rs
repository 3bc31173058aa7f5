//! The flow of play: moves, the turn clock, and what a missed turn sets off.
//!
//! Bots move at once, so between two steps every table is waiting for one person.

use super::Core;
use super::protocol::{Departure, Ending, Event, Mover, PlayerId, Refusal, SeatMove, TableId};
use super::reply::{Handled, OK};
use super::table::{Chair, Sitter};
use super::timers::{Timer, TurnClock};
use crate::builtin::cuatrola::{Cards, Move, Phase, Reason, Turn};

impl Core {
    pub(super) fn turn_at(&self, table: TableId) -> Turn {
        self.tables[table]
            .game
            .hand
            .turn()
            .expect("a table waits for a move")
    }

    fn sitter_on_turn(&self, table: TableId) -> Sitter {
        self.tables[table]
            .sitter(self.turn_at(table).seat)
            .expect("a table waits for a person")
    }

    pub(super) fn play(&mut self, me: PlayerId, chosen: Move, number: Option<u32>) -> Handled {
        let table = self.players[me].table()?;
        let (turn, sitter) = (self.turn_at(table), self.sitter_on_turn(table));
        if number.is_some_and(|number| number != self.tables[table].clock.number) {
            return Err(Refusal::StaleTurn);
        }
        if sitter.player != me && !self.rules.planted.any_seat {
            return Err(Refusal::NotYourTurn);
        }
        if !turn.legal.contains(chosen) {
            let held = self.tables[table].game.hand.cards_of(turn.seat);
            return Err(Refusal::IllegalMove {
                reason: objection(turn, held, chosen),
            });
        }
        self.refund_request(me);
        self.make_move(table, chosen, Mover::Player);
        if sitter.misses > 0 && !self.rules.planted.misses_stay {
            self.set_misses(table, sitter, 0);
        }
        self.proceed(table);
        OK
    }

    pub(super) fn miss_turn(&mut self, table: TableId) {
        let (turn, sitter) = (self.turn_at(table), self.sitter_on_turn(table));
        let misses = sitter.misses + 1;
        if misses >= self.rules.misses_to_kick {
            return self.depart(sitter.player, table, Departure::Inactive);
        }
        let chosen = match turn.phase {
            Phase::Bid => Move::PASS,
            Phase::Play | Phase::Cante => self.tables[table].game.bot_move(&self.rules, turn.seat),
        };
        self.make_move(table, chosen, Mover::Timeout);
        self.set_misses(table, sitter, misses);
        self.proceed(table);
    }

    fn set_misses(&mut self, table: TableId, sitter: Sitter, misses: u32) {
        let seat = sitter.seat;
        self.tables[table].chairs[seat] = Chair::Person(Sitter { misses, ..sitter });
        self.show_to_all(table, |_, table, viewer| Event::Warning {
            table,
            seat,
            misses,
            you: viewer.seat == Some(seat),
        });
    }

    /// Plays on until a person must move or the match is over.
    pub(super) fn proceed(&mut self, table: TableId) {
        loop {
            let Some(turn) = self.tables[table].game.hand.turn() else {
                let game = &mut self.tables[table].game;
                let (points, score) = (game.score_hand(&self.rules), game.score);
                self.broadcast(
                    table,
                    &Event::HandOver {
                        table,
                        points,
                        score,
                    },
                );
                if let Some(winner) = self.tables[table].game.winner(&self.rules) {
                    return self.end_match(table, Ending::Played, Some(winner));
                }
                self.tables[table].game.deal_next(&self.rules);
                self.show_to_all(table, |core, table, viewer| Event::Dealt {
                    table,
                    deal: core.deal_view(table, viewer),
                });
                continue;
            };
            let may_cante = self.rules.planted.substitute_cantes;
            let chosen = match self.tables[table].chairs[turn.seat] {
                Chair::Person(_) => return self.start_clock(table),
                Chair::Substitute if turn.phase == Phase::Cante && !may_cante => Move::PASS,
                Chair::Substitute | Chair::Bot => {
                    self.tables[table].game.bot_move(&self.rules, turn.seat)
                }
            };
            self.make_move(table, chosen, Mover::Bot);
        }
    }

    fn make_move(&mut self, table: TableId, chosen: Move, by: Mover) {
        let turn = self.turn_at(table);
        let game = &mut self.tables[table].game;
        let forbidden = game.hand.cards_of(turn.seat) - turn.legal.cards();
        let trick_winner = game.play(&self.rules, turn, chosen);
        // To announce that a bot has declined a cante would give away that it holds the pair.
        if by == Mover::Bot && turn.phase == Phase::Cante && chosen == Move::PASS {
            return;
        }
        let misreports =
            self.rules.planted.illegal_timeout && by == Mover::Timeout && turn.phase == Phase::Play;
        let told = forbidden
            .when(misreports)
            .iter()
            .next()
            .map_or(chosen, Move::Card);
        game.announced.push(SeatMove {
            seat: turn.seat,
            r#move: told,
        });
        self.broadcast(
            table,
            &Event::Played {
                table,
                seat: turn.seat,
                r#move: told,
                by,
            },
        );
        if let Some(winner) = trick_winner {
            self.broadcast(table, &Event::Trick { table, winner });
        }
    }

    pub(super) fn start_clock(&mut self, table: TableId) {
        let short = self.sitter_on_turn(table).misses > 0;
        let limit_ms = if short {
            self.rules.short_turn_ms
        } else {
            self.rules.turn_ms
        };
        let (number, deadline) = (self.tables[table].clock.number + 1, self.now + limit_ms);
        self.tables[table].clock = TurnClock {
            number,
            short,
            limit_ms,
            deadline,
        };
        self.timers.set(Timer::Turn(table), deadline);
        if self.rules.planted.untimed_bids && self.turn_at(table).phase == Phase::Bid {
            self.timers.cancel(Timer::Turn(table));
        }
        self.show_to_all(table, Self::turn_view);
    }

    /// The clock goes on from where it stands.
    pub(super) fn return_to_table(&mut self, player: PlayerId, table: TableId) {
        let seat = self.tables[table].sitter_of(player).seat;
        if self.rules.planted.clock_restarts && self.turn_at(table).seat == seat {
            self.start_clock(table);
        }
        self.show_table(player, table, Some(seat));
        self.announce_connection(player, table);
    }

    pub(super) fn announce_connection(&mut self, player: PlayerId, table: TableId) {
        let seat = self.tables[table].sitter_of(player).seat;
        let connected = self.players[player].is_online();
        self.broadcast(
            table,
            &Event::Connection {
                table,
                seat,
                connected,
            },
        );
    }
}

/// Why a move is not legal. It never depends on another seat's cards.
fn objection(turn: Turn, held: Cards, chosen: Move) -> &'static str {
    match (turn.phase, chosen) {
        (Phase::Play, Move::Card(card)) if !held.contains(card) => "NOT_IN_HAND",
        (Phase::Play, Move::Card(_)) => turn.reason.unwrap_or(Reason::Free).code(),
        (Phase::Bid, Move::Bid(_)) => "BID_NOT_ALLOWED",
        (Phase::Cante, Move::Cante(_)) => "CANTE_NOT_ALLOWED",
        _ => "WRONG_PHASE",
    }
}
