//! Follows the witness through a match: seats, moves, timers and the ending.

use serde_json::json;

use super::super::action::{ClientId, Meaning};
use super::super::coverage::Topic;
use super::super::violation::{Check, Judged, Proof, Violation, pattern};
use super::Model;
use super::table::{Person, Table};
use crate::builtin::cuatrola::{Move, Seat};
use crate::builtin::online::protocol::{
    Departure, Ending, Event, Kind, Mover, PlayerId, Score, SeatView, TableId, TableView,
};
use crate::builtin::online::{Core, Effects};

/// What is wrong with an event that the whole table was told of.
type Objection = (Check, String);

impl<'a> Model<'a> {
    pub(super) fn follow(&mut self, event: &Event, effects: &Effects, core: &Core) -> Judged {
        let Some(id) = table_of(event) else {
            return Ok(());
        };
        if !self.step.tables.contains(&id) {
            self.step.tables.push(id);
        }
        let followed = match *event {
            Event::Table(ref view) => self.start_match(view, seed_of(id, effects, core)),
            _ if !self.tables.contains_key(&id) => {
                Err((Check::TablesEnd, "it goes on after its end".into()))
            }
            Event::Played {
                seat, r#move, by, ..
            } => self.follow_move(id, seat, r#move, by),
            Event::Turn { turn, .. } => {
                let now = self.now;
                self.table(id).pass_silent_bots(None, now);
                self.table(id).turn_number = turn;
                Ok(())
            }
            Event::HandOver { points, score, .. } => self.end_hand(id, points, score),
            Event::SeatTaken { seat, player, .. } => self.join(id, seat, player),
            Event::SeatLost {
                seat,
                player,
                reason,
                ..
            } => self.follow_departure(id, seat, player, reason),
            Event::MatchOver {
                ending,
                winner,
                score,
                ..
            } => self.end_match(id, ending, winner, score),
            _ => Ok(()),
        };
        followed.map_err(|objection| self.object(id, event, objection))
    }

    fn object(&self, id: TableId, event: &Event, (check, detail): Objection) -> Box<Violation> {
        let fields = [
            "table", "seat", "move", "by", "reason", "points", "ending", "winner", "score",
        ];
        let violation = check.broken(format!("table {}: {detail}", id.0));
        violation.seen_by(self.onlooker(id), Proof::GetsNo(pattern(event, &fields)))
    }

    pub(super) fn table(&mut self, id: TableId) -> &mut Table<'a> {
        self.tables
            .get_mut(&id)
            .expect("a table that the model knows")
    }

    fn start_match(&mut self, view: &TableView, seed: Option<u64>) -> Result<(), Objection> {
        let (id, is_ranked) = (view.summary.table, view.kind == Kind::Ranked);
        let seed = seed.ok_or((Check::TablesEnd, "it vanished with no ending".to_owned()))?;
        self.tables.insert(
            id,
            Table::new(self.law, seed, view.summary.target, is_ranked, self.now),
        );
        if !is_ranked {
            self.tally.note(Topic::Private);
        }
        let lineup = view.summary.seats.each_ref().map(|seat| match seat {
            SeatView::Person { player, .. } => Some(*player),
            SeatView::Empty | SeatView::Bot => None,
        });
        Seat::ALL
            .into_iter()
            .try_for_each(|seat| self.sit(id, seat, lineup, is_ranked))
    }

    fn join(&mut self, id: TableId, seat: Seat, player: PlayerId) -> Result<(), Objection> {
        let table = self.table(id);
        if table.people[seat].is_some() || table.leavers.contains(&player) || !table.is_ranked {
            return Err((
                Check::OneSeat,
                format!("seat {seat} was not open to player {}", player.0),
            ));
        }
        let mut lineup = table
            .people
            .map(|person| person.map(|person| person.player));
        lineup[seat] = Some(player);
        let is_rated = table.is_first_half();
        self.tally.note(if is_rated {
            Topic::RatedJoin
        } else {
            Topic::UnratedJoin
        });
        self.sit(id, seat, lineup, is_rated)
    }

    fn sit(
        &mut self,
        id: TableId,
        seat: Seat,
        lineup: [Option<PlayerId>; 4],
        is_rated: bool,
    ) -> Result<(), Objection> {
        let Some(player) = lineup[seat] else {
            return Ok(());
        };
        let ratings =
            lineup.map(|one| one.map_or(self.law.start_rating, |one| self.account(one).rating));
        let pair = |seat: Seat| ratings[seat] + ratings[seat.partner()];
        let wager = is_rated.then(|| self.law.wager(pair(seat) - pair(seat.next())));
        let table = self.table(id);
        table.people[seat] = Some(Person {
            player,
            wager,
            misses: 0,
            kept_waiting_ms: 0,
            away_since: None,
        });
        table.deserted[seat] = false;
        let account = self.account(player);
        account.is_searching = false;
        match account.seat.replace((id, seat)) {
            Some((other, _)) => Err((
                Check::OneSeat,
                format!("player {} also sits at table {}", player.0, other.0),
            )),
            None => Ok(()),
        }
    }

    /// Whether the server must accept this move from this client.
    pub(super) fn may_play(&self, client: ClientId, chosen: Move, number: Option<u32>) -> bool {
        self.seat_of(client).is_some_and(|(id, seat)| {
            let table = &self.tables[&id];
            number.is_none_or(|number| number == table.turn_number)
                && table
                    .hand
                    .turn()
                    .is_some_and(|turn| turn.seat == seat && turn.legal.contains(chosen))
        })
    }

    fn follow_move(
        &mut self,
        id: TableId,
        seat: Seat,
        made: Move,
        by: Mover,
    ) -> Result<(), Objection> {
        let (now, is_cante) = (self.now, matches!(made, Move::Cante(_)));
        let was_sent = matches!(self.step.sent, Some((client, Meaning::Play { chosen, .. }))
            if chosen == made && self.seat_of(client) == Some((id, seat)));
        let illegal = |detail: &str| {
            Err((
                Check::LegalMoves,
                format!("seat {seat} played {made}, {detail}"),
            ))
        };
        let table = self.table(id);
        table.pass_silent_bots(is_cante.then_some(seat), now);
        let turn = match table.hand.turn().filter(|turn| turn.seat == seat) {
            None => return illegal("out of turn"),
            Some(turn) if !turn.legal.contains(made) => {
                let legal: Vec<_> = turn.legal.iter().map(|one| one.to_string()).collect();
                return illegal(&format!("and the rules allow {}", legal.join(", ")));
            }
            Some(turn) => turn,
        };
        match (by, table.people[seat]) {
            (Mover::Bot, None) if is_cante && table.deserted[seat] => {
                return illegal("in the place of a person");
            }
            (Mover::Bot, None) => {}
            (Mover::Player, Some(person)) if was_sent => {
                table.people[seat] = Some(Person {
                    misses: 0,
                    kept_waiting_ms: 0,
                    ..person
                });
            }
            (Mover::Timeout, Some(_)) => {
                self.miss_turn(id, seat, false)?;
                self.tally.note(Topic::Timeout);
            }
            _ => return illegal("which nobody in that seat chose"),
        }
        self.table(id).play(turn, made, now);
        self.tally.note(Topic::Move);
        if is_cante {
            self.tally.note(Topic::Cante);
        }
        Ok(())
    }

    /// Checks that the seat's turn has just run out, and that a kick follows only the last one.
    fn miss_turn(&mut self, id: TableId, seat: Seat, is_kick: bool) -> Result<(), Objection> {
        let (now, misses_to_kick) = (self.now, self.law.misses_to_kick);
        let table = self.table(id);
        let waited_ms = now - table.moved_at;
        let clock = table
            .clock()
            .filter(|&(on_turn, _, deadline)| (on_turn, deadline) == (seat, now));
        let Some((_, mut person, _)) = clock else {
            return Err((
                Check::Waiting,
                format!("seat {seat} ran out of time after {waited_ms} ms"),
            ));
        };
        person.misses += 1;
        person.kept_waiting_ms += waited_ms;
        table.people[seat] = Some(person);
        self.tally.longest_wait_ms = self.tally.longest_wait_ms.max(person.kept_waiting_ms);
        if is_kick != (person.misses >= misses_to_kick) {
            let fate = if is_kick { "lost" } else { "kept" };
            return Err((
                Check::Waiting,
                format!("seat {seat} was {fate} at missed turn {}", person.misses),
            ));
        }
        Ok(())
    }

    fn end_hand(&mut self, id: TableId, points: Score, score: Score) -> Result<(), Objection> {
        let table = self.table(id);
        let Some(due) = table.hand.points() else {
            return Err((Check::LegalMoves, "a hand was scored before its end".into()));
        };
        table.deal_next(due);
        if (points, score) != (due, table.score) {
            let detail = format!(
                "a hand gave {points:?} for {score:?}, not {due:?} for {:?}",
                table.score
            );
            return Err((Check::LegalMoves, detail));
        }
        Ok(())
    }

    fn follow_departure(
        &mut self,
        id: TableId,
        seat: Seat,
        player: PlayerId,
        reason: Departure,
    ) -> Result<(), Objection> {
        let Some(person) = self.table(id).people[seat].filter(|person| person.player == player)
        else {
            return Err((
                Check::OneSeat,
                format!("player {} lost seat {seat}, which was not theirs", player.0),
            ));
        };
        let has_asked = matches!(self.step.sent, Some((client, Meaning::Leave)) if self.players[client] == Some(player));
        let is_taken_along = self
            .step
            .taken_along
            .is_some_and(|(member, _)| member == player);
        let hold_is_over = person
            .away_since
            .is_some_and(|since| since + self.law.hold_ms == self.now);
        let topic = match reason {
            Departure::Left if has_asked => Topic::Left,
            Departure::Left if is_taken_along => Topic::GroupLeave,
            Departure::Inactive => self.miss_turn(id, seat, true).map(|()| Topic::Inactive)?,
            Departure::Disconnected if hold_is_over => Topic::Disconnected,
            _ => {
                return Err((
                    Check::Waiting,
                    format!(
                        "seat {seat} was taken away as {}, before its time",
                        json!(reason)
                    ),
                ));
            }
        };
        self.tally.note(topic);
        self.charge_departure(id, seat, person, has_asked);
        Ok(())
    }

    fn end_match(
        &mut self,
        id: TableId,
        ending: Ending,
        winner: Option<usize>,
        score: Score,
    ) -> Result<(), Objection> {
        let table = self.table(id);
        if (table.due_ending(), table.score) != (Some((ending, winner)), score) {
            return Err((
                Check::TablesEnd,
                format!("it ended as {} at {score:?}", json!(ending)),
            ));
        }
        self.tally.note(match ending {
            Ending::Played => Topic::Played,
            Ending::Forfeit => Topic::Forfeit,
            Ending::Cancelled | Ending::Interrupted => Topic::Cancelled,
        });
        if let Some(table) = self.tables.remove(&id) {
            self.step.involved.extend(&table.leavers);
            for (seat, person) in table.seated() {
                self.settle(
                    id,
                    person,
                    winner.map(|team| team == seat.team().index()),
                    Check::RatingSum,
                );
            }
        }
        Ok(())
    }

    /// Between steps, a table that has not ended has a person on turn, and so a deadline.
    pub(super) fn is_waiting_for_a_person(&self, id: TableId) -> Judged {
        let Some(table) = self.tables.get(&id) else {
            return Ok(());
        };
        match table.due_ending() {
            Some((ending, _)) => {
                let violation = Check::TablesEnd.broken(format!(
                    "table {} goes on, and should have ended as {}",
                    id.0,
                    json!(ending)
                ));
                Err(violation.seen_by(
                    self.onlooker(id),
                    Proof::Gets(json!({"type": "match_over", "ending": ending})),
                ))
            }
            None if table.clock().is_none() => {
                Err(Check::TablesEnd.broken(format!("table {} waits for nobody", id.0)))
            }
            None => Ok(()),
        }
    }
}

/// The table whose play an event tells of.
pub fn table_of(event: &Event) -> Option<TableId> {
    match *event {
        Event::Table(ref view) => Some(view.summary.table),
        Event::Dealt { table, .. }
        | Event::Turn { table, .. }
        | Event::Played { table, .. }
        | Event::HandOver { table, .. }
        | Event::SeatTaken { table, .. }
        | Event::SeatLost { table, .. }
        | Event::MatchOver { table, .. } => Some(table),
        _ => None,
    }
}

/// A match that bots bid away at once is over in the step that starts it.
fn seed_of(id: TableId, effects: &Effects, core: &Core) -> Option<u64> {
    let revealed = || {
        effects
            .frames
            .iter()
            .find_map(|(_, frame)| match frame.event {
                Event::MatchOver { table, seed, .. } if table == id => Some(seed),
                _ => None,
            })
    };
    core.match_seed(id).or_else(revealed).map(|seed| seed.0)
}
