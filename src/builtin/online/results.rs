//! The end of a match, and what it does to each person's rating.

use super::Core;
use super::protocol::{Ending, Event, Outcome, PlayerResult, TableId};
use super::storage::{Account, Change};
use super::table::Sitter;
use super::timers::Timer;
use crate::builtin::cuatrola::Team;

impl Core {
    pub(super) fn match_over(&self, table: TableId, ending: Ending, winner: Option<Team>) -> Event {
        let game = &self.tables[table].game;
        let winner = winner.map(Team::index);
        Event::MatchOver {
            table,
            ending,
            winner,
            score: game.score,
            seed: game.seed,
        }
    }

    pub(super) fn end_match(&mut self, id: TableId, ending: Ending, winner: Option<Team>) {
        self.broadcast(id, &self.match_over(id, ending, winner));
        self.timers.cancel(Timer::Turn(id));
        let table = self.tables.remove(id);
        let outcome_of = |sitter: Sitter| match winner {
            Some(team) if team == sitter.seat.team() => Outcome::Win,
            Some(_) => Outcome::Loss,
            None => Outcome::Void,
        };
        for sitter in table.sitters() {
            self.settle(id, sitter, outcome_of(sitter));
            self.release(sitter.player);
        }
        for &leaver in &table.leavers {
            self.plant_second_result(id, leaver, outcome_of(leaver));
        }
        for &spectator in &table.spectators {
            self.players[spectator].watching = None;
        }
        self.offer_rematch(id, &table);
        let (score, seed) = (table.game.score, table.game.seed);
        self.store(Change::MatchEnded {
            table: id,
            ending,
            score,
            seed,
            hands: table.game.into_hands(),
        });
    }

    /// Gives a person the one result of this match. The rating is stored in the same transaction.
    pub(super) fn settle(&mut self, table: TableId, sitter: Sitter, outcome: Outcome) {
        let result = self.rate(table, sitter, outcome);
        self.store(Change::Result {
            player: sitter.player,
            result,
            at: self.now,
        });
    }

    fn rate(&mut self, table: TableId, sitter: Sitter, outcome: Outcome) -> PlayerResult {
        let stakes = sitter.stakes.filter(|_| outcome != Outcome::Void);
        let won = outcome == Outcome::Win;
        let change = stakes.map_or(0, |stakes| if won { stakes.win } else { -stakes.loss });
        let apply = |account: &mut Account| {
            account.rating += change;
            account.wins += u32::from(won);
            account.losses += u32::from(!won);
        };
        match stakes {
            Some(_) if self.rules.planted.unsaved_rating => {
                self.players.edit_unstored(sitter.player, apply)
            }
            Some(_) => self.players.edit(sitter.player, apply),
            None => {}
        }
        let rating = self.players[sitter.player].account().rating;
        let result = PlayerResult {
            table,
            outcome,
            rated: stakes.is_some(),
            change,
            rating,
        };
        self.tell(sitter.player, Event::Result(result));
        result
    }

    fn plant_second_result(&mut self, table: TableId, leaver: Sitter, outcome: Outcome) {
        let planted = match outcome {
            Outcome::Win => self.rules.planted.leaver_wins,
            Outcome::Loss => self.rules.planted.charged_twice,
            Outcome::Void => false,
        };
        if planted && self.players.get(leaver.player).is_ok() {
            self.rate(table, leaver, outcome);
        }
    }
}
