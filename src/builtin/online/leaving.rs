//! Losing a seat, and its price. The quote, a leave and a kick all take their terms from one function.

use super::Core;
use super::players::{Activity, Group};
use super::protocol::{
    Departure, Ending, Event, LeaveWarning, Outcome, PlayerId, Rating, Refusal, TableId,
};
use super::reply::{Handled, OK, Reply};
use super::table::{Chair, Sitter};
use super::timers::Timer;

struct Terms {
    /// The leaver first, then the member of the group that a leader takes along.
    party: Vec<Sitter>,
    /// No other person is at the table.
    closes_table: bool,
    /// Counts against the free leaves.
    early: bool,
    free: bool,
    warning: Option<LeaveWarning>,
}

impl Terms {
    fn cost(&self) -> Rating {
        self.party[0]
            .stakes
            .filter(|_| !self.free)
            .map_or(0, |stakes| stakes.loss)
    }
}

impl Core {
    fn terms(&self, player: PlayerId, table: TableId) -> Terms {
        let table = &self.tables[table];
        let leaver = table.sitter_of(player);
        let people = table.sitters().count();
        let led = |partner: &Sitter| {
            let group = Group {
                leader: player,
                member: partner.player,
            };
            people == 2 && self.players[player].group == Some(group)
        };
        let member = table.sitter(leaver.seat.partner()).filter(led);
        let party: Vec<_> = [leaver].into_iter().chain(member).collect();
        let closes_table = party.len() == people;
        let early = closes_table && leaver.stakes.is_some() && table.game.in_first_half();
        let used = party
            .iter()
            .map(|sitter| self.recent_early_leaves(sitter.player))
            .max();
        let left = self.rules.free_leaves.saturating_sub(used.unwrap_or(0));
        Terms {
            party,
            closes_table,
            early,
            free: leaver.stakes.is_none() || (early && left > 0),
            warning: match left {
                0 if early => Some(LeaveWarning::NoFreeLeaves),
                1 if early => Some(LeaveWarning::LastFreeLeave),
                _ => None,
            },
        }
    }

    fn recent_early_leaves(&self, player: PlayerId) -> usize {
        let times = self.players[player].account().early_leaves.iter();
        times
            .filter(|&&at| self.now < at + self.rules.free_leave_window_ms)
            .count()
    }

    fn note_early_leave(&mut self, player: PlayerId) {
        self.players.edit(player, |account| {
            let times = &mut account.early_leaves;
            times.push(self.now);
            times.drain(..times.len().saturating_sub(self.rules.free_leaves));
        });
    }

    pub(super) fn quote_leaving(&self, me: PlayerId) -> Handled {
        let terms = self.terms(me, self.players[me].table()?);
        let discount = Rating::from(self.rules.planted.low_quote && !terms.free);
        Ok(Reply::Now(Event::LeaveQuote {
            cost: terms.cost() - discount,
            warning: terms.warning,
            closes_table: terms.closes_table,
        }))
    }

    pub(super) fn leave(&mut self, me: PlayerId, confirmed: Option<Rating>) -> Handled {
        if let Activity::Offered(_) = self.players[me].activity {
            self.engage(&[me], Activity::Idle);
            return OK;
        }
        let table = self.players[me].table()?;
        let cost = self.terms(me, table).cost();
        if confirmed.is_some_and(|confirmed| confirmed != cost) {
            return Err(Refusal::QuoteChanged { cost: Some(cost) });
        }
        self.depart(me, table, Departure::Left);
        OK
    }

    pub(super) fn depart(&mut self, player: PlayerId, table: TableId, reason: Departure) {
        let mut terms = self.terms(player, table);
        if reason != Departure::Left {
            terms.party.truncate(1);
            terms.free |= self.rules.planted.cheap_kick;
        }
        for &sitter in &terms.party {
            let Sitter { player, seat, .. } = sitter;
            self.broadcast(
                table,
                &Event::SeatLost {
                    table,
                    seat,
                    player,
                    reason,
                },
            );
            self.tables[table].chairs[seat] = Chair::Substitute;
            self.tables[table].leavers.push(sitter);
            if terms.early {
                self.note_early_leave(player);
            }
            self.settle(
                table,
                sitter,
                if terms.free {
                    Outcome::Void
                } else {
                    Outcome::Loss
                },
            );
            self.release(player);
        }
        let seat = terms.party[0].seat;
        let pair_gone = self.tables[table].chairs[seat.partner()] == Chair::Substitute;
        if self.tables[table].sitters().next().is_none() {
            let over = self.match_over(table, Ending::Cancelled, None);
            self.tell_all(terms.party.iter().map(|sitter| sitter.player), &over);
            self.end_match(table, Ending::Cancelled, None);
        } else if pair_gone && !self.rules.planted.no_forfeit {
            self.end_match(table, Ending::Forfeit, Some(seat.team().other()));
        } else if self.turn_at(table).seat == seat {
            self.proceed(table);
        }
    }

    /// Frees a player from a seat, held or not.
    pub(super) fn release(&mut self, player: PlayerId) {
        self.players[player].activity = Activity::Idle;
        self.timers.cancel(Timer::Hold(player));
    }
}
