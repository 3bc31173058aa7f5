//! The model's own books: each rating, what leaving costs, and the results that are due.

use serde_json::json;

use super::super::action::ClientId;
use super::super::coverage::Topic;
use super::super::violation::{Check, Judged, Proof, Violation, pattern};
use super::Model;
use super::law::Law;
use super::table::Person;
use crate::builtin::cuatrola::Seat;
use crate::builtin::online::protocol::{
    Event, Millis, Outcome, PlayerId, PlayerResult, Rating, TableId,
};
use crate::builtin::online::storage::Change;

#[derive(Default)]
pub struct Account {
    pub client: Option<ClientId>,
    pub away_since: Option<Millis>,
    pub rating: Rating,
    pub seat: Option<(TableId, Seat)>,
    pub is_searching: bool,
    /// The leader, then the member.
    pub group: Option<[PlayerId; 2]>,
    early_leaves: Vec<Millis>,
}

impl Account {
    pub fn new(rating: Rating) -> Self {
        Self {
            rating,
            ..Self::default()
        }
    }

    pub fn is_busy(&self) -> bool {
        self.seat.is_some() || self.is_searching
    }

    pub fn has_expired(&self, law: &Law, now: Millis) -> bool {
        self.away_since
            .is_some_and(|since| since + law.guest_expiry_ms <= now)
    }
}

/// What giving up a seat means. It does not depend on why the seat is given up.
#[derive(Clone, Copy)]
pub struct Terms {
    /// The only other person at the table is the member of this leader's group.
    member: Option<PlayerId>,
    /// It counts against the free leaves.
    is_early: bool,
    is_free: bool,
}

/// A result that the server must tell and store in this step.
pub struct Due {
    player: PlayerId,
    result: PlayerResult,
    /// The check that another result would break.
    check: Check,
    is_told: bool,
    is_stored: bool,
}

impl Model<'_> {
    fn terms(&self, id: TableId, leaver: Person) -> Terms {
        let table = &self.tables[&id];
        let others: Vec<_> = table
            .seated()
            .map(|(_, one)| one.player)
            .filter(|&one| one != leaver.player)
            .collect();
        let is_led = |&other: &PlayerId| {
            let (mine, theirs) = (&self.accounts[&leaver.player], &self.accounts[&other]);
            let is_partner =
                mine.seat.map(|(_, seat)| seat.partner()) == theirs.seat.map(|(_, seat)| seat);
            others.len() == 1 && is_partner && mine.group == Some([leaver.player, other])
        };
        let member = others.first().copied().filter(is_led);
        let is_early = (others.is_empty() || member.is_some())
            && leaver.wager.is_some()
            && table.is_first_half();
        let has_free_leave = |player: PlayerId| {
            let times = self.accounts[&player].early_leaves.iter().rev();
            times
                .take_while(|&&at| self.now - at < self.law.free_leave_window_ms)
                .count()
                < self.law.free_leaves
        };
        let is_free = is_early
            && member
                .into_iter()
                .chain([leaver.player])
                .all(has_free_leave);
        Terms {
            member,
            is_early,
            is_free,
        }
    }

    pub(super) fn charge_departure(
        &mut self,
        id: TableId,
        seat: Seat,
        person: Person,
        has_asked: bool,
    ) {
        let taken_along = self
            .step
            .taken_along
            .take()
            .filter(|&(member, _)| member == person.player);
        let terms = taken_along.map_or_else(|| self.terms(id, person), |(_, terms)| terms);
        self.step.taken_along = terms
            .member
            .filter(|_| has_asked)
            .map(|member| (member, terms));
        if terms.is_early {
            let now = self.now;
            self.account(person.player).early_leaves.push(now);
            self.tally.note(if terms.is_free {
                Topic::FreeLeave
            } else {
                Topic::PaidEarlyLeave
            });
        }
        let table = self.table(id);
        (table.people[seat], table.deserted[seat]) = (None, true);
        table.leavers.push(person.player);
        if has_asked && table.score.iter().any(|points| points + 1 == table.target) {
            self.tally.note(Topic::LateLeave);
        }
        let pays = person.wager.is_some() && !terms.is_free;
        self.settle(id, person, pays.then_some(false), Check::LeavingCost);
    }

    /// Books a person's one result. `has_won` is `None` for a match that counts for nothing.
    pub(super) fn settle(
        &mut self,
        table: TableId,
        Person { player, wager, .. }: Person,
        has_won: Option<bool>,
        check: Check,
    ) {
        let change = wager
            .zip(has_won)
            .map(|(wager, has_won)| if has_won { wager.gain } else { -wager.cost });
        let account = self.account(player);
        account.seat = None;
        account.rating += change.unwrap_or(0);
        let result = PlayerResult {
            table,
            outcome: has_won.map_or(Outcome::Void, |has_won| {
                if has_won { Outcome::Win } else { Outcome::Loss }
            }),
            rated: change.is_some(),
            change: change.unwrap_or(0),
            rating: account.rating,
        };
        self.step.involved.push(player);
        self.step.due.push(Due {
            player,
            result,
            check,
            is_told: false,
            is_stored: false,
        });
    }

    pub(super) fn judge_quote(&self, client: ClientId, quoted: Rating) -> Judged {
        let seated = self
            .seat_of(client)
            .and_then(|(id, seat)| Some((id, self.tables[&id].people[seat]?)));
        let cost = seated
            .and_then(|(id, person)| person.wager.filter(|_| !self.terms(id, person).is_free));
        let cost = cost.map_or(0, |wager| wager.cost);
        if quoted == cost {
            return Ok(());
        }
        let violation =
            Check::LeavingCost.broken(format!("leaving was quoted at {quoted}, and costs {cost}"));
        Err(violation.seen_by(
            client,
            Proof::Gets(json!({"type": "leave_quote", "cost": cost})),
        ))
    }

    pub(super) fn judge_rating(&self, player: PlayerId, shown: Rating) -> Judged {
        let rating = self
            .accounts
            .get(&player)
            .map_or(self.law.start_rating, |account| account.rating);
        if shown == rating {
            return Ok(());
        }
        let detail = format!(
            "player {} is rated {shown}, and the start and the changes add up to {rating}",
            player.0
        );
        Err(self.shown_by_profile(Check::RatingSum, detail, player))
    }

    fn shown_by_profile(&self, check: Check, detail: String, player: PlayerId) -> Box<Violation> {
        let account = self.accounts.get(&player);
        let profile = json!({"type": "profile", "rating": account.map(|account| account.rating)});
        check.broken(detail).seen_by(
            account.and_then(|account| account.client),
            Proof::Profile(profile),
        )
    }

    /// Ticks off a result that the player's client was told, or else that was stored.
    pub(super) fn tick_off(
        &mut self,
        player: PlayerId,
        result: PlayerResult,
        told: Option<ClientId>,
    ) -> Judged {
        let words = |result: &PlayerResult| {
            format!("{:?} {:+}", result.outcome, result.change).to_lowercase()
        };
        let place = || {
            format!(
                "table {}: player {} got {}",
                result.table.0,
                player.0,
                words(&result)
            )
        };
        let due = self.step.due.iter_mut().find(|due| {
            (due.player, due.result.table) == (player, result.table)
                && !if told.is_some() {
                    due.is_told
                } else {
                    due.is_stored
                }
        });
        let as_frame = |result| {
            pattern(
                &Event::Result(result),
                &["table", "outcome", "change", "rating"],
            )
        };
        let (check, detail, proof) = match due {
            Some(due) if due.result == result => {
                *if told.is_some() {
                    &mut due.is_told
                } else {
                    &mut due.is_stored
                } = true;
                return Ok(());
            }
            Some(due) => {
                let gains = due.check == Check::LeavingCost && result.change > 0;
                let check = if gains {
                    Check::LeavingNeverGains
                } else {
                    due.check
                };
                let detail = format!(
                    "{} (to {}), and is due {} (to {})",
                    place(),
                    result.rating,
                    words(&due.result),
                    due.result.rating
                );
                (check, detail, Proof::Gets(as_frame(due.result)))
            }
            None if result.outcome == Outcome::Win => (
                Check::LeavingNeverGains,
                format!("{}, with no seat there", place()),
                Proof::GetsNo(as_frame(result)),
            ),
            None => (
                Check::SettledOnce,
                format!("{}, a second result", place()),
                Proof::GetsNo(as_frame(result)),
            ),
        };
        Err(match told {
            Some(client) => check.broken(detail).seen_by(client, proof),
            None => self.shown_by_profile(check, detail, player),
        })
    }

    pub(super) fn results_are_settled(&mut self, changes: &[Change]) -> Judged {
        for change in changes {
            if let Change::Result { player, result, .. } = change {
                self.tick_off(*player, *result, None)?;
            }
        }
        for due in &self.step.due {
            let listener = self.listener(due.player).filter(|_| !due.is_told);
            if listener.is_some() || !due.is_stored {
                let detail = format!(
                    "table {}: the result of player {} is missing",
                    due.result.table.0, due.player.0
                );
                let proof = Proof::Gets(json!({"type": "result", "table": due.result.table}));
                return Err(Check::SettledOnce.broken(detail).seen_by(listener, proof));
            }
        }
        Ok(())
    }
}
