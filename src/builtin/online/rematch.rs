//! The offer of a rematch, from the end of a match until everybody has answered or gone.

use super::Core;
use super::players::Activity;
use super::protocol::{Event, Kind, Millis, PlayerId, Refusal, RematchEnd, TableId};
use super::reply::{Handled, OK};
use super::rules::Length;
use super::table::{Lineup, Table};
use super::timers::Timer;
use crate::builtin::cuatrola::Seat;

pub struct Offer {
    kind: Kind,
    length: Length,
    /// Those who are still at the table.
    asked: Lineup,
    accepted: [bool; 4],
    deadline: Millis,
}

impl Offer {
    fn people(&self) -> Vec<PlayerId> {
        self.asked.into_iter().flatten().collect()
    }

    fn seat_of(&self, player: PlayerId) -> Seat {
        let found = Seat::ALL
            .into_iter()
            .find(|&seat| self.asked[seat] == Some(player));
        found.expect("a player who was asked")
    }

    fn undecided(&self) -> Vec<PlayerId> {
        let silent = Seat::ALL.into_iter().filter(|&seat| !self.accepted[seat]);
        silent.filter_map(|seat| self.asked[seat]).collect()
    }
}

impl Core {
    pub(super) fn offer_rematch(&mut self, id: TableId, table: &Table) {
        let offer = Offer {
            kind: table.kind,
            length: table.game.length,
            asked: table
                .lineup()
                .map(|seat| seat.filter(|&player| self.players[player].is_online())),
            accepted: [false; 4],
            deadline: self.now + self.rules.rematch_ms,
        };
        let people = offer.people();
        if people.is_empty() {
            return;
        }
        self.timers.set(Timer::Rematch(id), offer.deadline);
        self.offers.insert(id, offer);
        for player in people {
            self.players[player].activity = Activity::Offered(id);
            self.show_offer(player, id);
        }
    }

    pub(super) fn show_offer(&mut self, player: PlayerId, table: TableId) {
        let remaining_ms = self.offers[&table].deadline - self.now;
        self.tell(
            player,
            Event::RematchOffer {
                table,
                remaining_ms,
            },
        );
    }

    fn offer(&mut self, table: TableId) -> &mut Offer {
        self.offers.get_mut(&table).expect("an open offer")
    }

    pub(super) fn answer_offer(&mut self, me: PlayerId, accept: bool) -> Handled {
        let Activity::Offered(table) = self.players[me].activity else {
            return Err(Refusal::NoRematch);
        };
        let offer = self.offer(table);
        let (seat, people) = (offer.seat_of(me), offer.people());
        if accept {
            offer.accepted[seat] = true;
            self.tell_all(people, &Event::RematchAccepted { table, seat });
            self.start_rematch_if_agreed(table);
        } else {
            self.tell_all(
                people.clone(),
                &Event::RematchOff {
                    table,
                    reason: RematchEnd::Declined,
                },
            );
            self.engage(&people, Activity::Idle);
        }
        OK
    }

    pub(super) fn expire_offer(&mut self, table: TableId) {
        if self.rules.planted.silence_accepts {
            self.offer(table).accepted = [true; 4];
            return self.start_rematch_if_agreed(table);
        }
        let silent = self.offers[&table].undecided();
        self.tell_all(
            silent.clone(),
            &Event::RematchOff {
                table,
                reason: RematchEnd::Expired,
            },
        );
        self.engage(&silent, Activity::Idle);
    }

    /// Gives players a new activity, which withdraws them from any rematch on offer. All of them
    /// withdraw before a rematch can start, so that it takes none of them along.
    pub(super) fn engage(&mut self, players: &[PlayerId], activity: Activity) {
        let mut left = Vec::new();
        for &player in players {
            let before = std::mem::replace(&mut self.players[player].activity, activity.clone());
            if let Activity::Offered(table) = before {
                let offer = self.offer(table);
                let seat = offer.seat_of(player);
                offer.asked[seat] = None;
                left.push(table);
            }
        }
        for table in left {
            self.start_rematch_if_agreed(table);
        }
    }

    fn start_rematch_if_agreed(&mut self, table: TableId) {
        let agreed = self
            .offers
            .get(&table)
            .is_some_and(|offer| offer.undecided().is_empty());
        if agreed && let Some(offer) = self.offers.remove(&table) {
            self.timers.cancel(Timer::Rematch(table));
            if !offer.people().is_empty() {
                self.start_match(offer.kind, offer.length, offer.asked);
            }
        }
    }
}
