//! Private rooms, from the sharing of a code to the start of the match.

use super::Core;
use super::players::Activity;
use super::protocol::{Event, Kind, PlayerId, Refusal, SeatView};
use super::reply::{Handled, OK, Reply};
use super::rules::Length;
use super::table::Lineup;
use crate::builtin::cuatrola::Seat;

pub struct Room {
    length: Length,
    host: PlayerId,
    places: [Place; 4],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Empty,
    Bot,
    Person { player: PlayerId, ready: bool },
}

impl Room {
    fn lineup(&self) -> Lineup {
        self.places.map(|place| match place {
            Place::Person { player, .. } => Some(player),
            Place::Empty | Place::Bot => None,
        })
    }

    fn replace(&mut self, player: PlayerId, place: Place) {
        let seat = self.lineup().iter().position(|&one| one == Some(player));
        self.places[seat.expect("a player in the room")] = place;
    }
}

impl Core {
    fn room(&mut self, code: &str) -> &mut Room {
        self.rooms.get_mut(code).expect("an open room")
    }

    fn code_of(&self, me: PlayerId) -> Result<String, Refusal> {
        match &self.players[me].activity {
            Activity::InRoom(code) => Ok(code.clone()),
            _ => Err(Refusal::NotInRoom),
        }
    }

    fn code_hosted_by(&self, me: PlayerId) -> Result<String, Refusal> {
        let code = self.code_of(me)?;
        (self.rooms[&code].host == me)
            .then_some(code)
            .ok_or(Refusal::NotHost)
    }

    fn room_view(&self, code: &str) -> Event {
        let room = &self.rooms[code];
        let seats = room.places.map(|place| match place {
            Place::Empty => SeatView::Empty,
            Place::Bot => SeatView::Bot,
            Place::Person { player, ready } => self.person_view(player, None, Some(ready)),
        });
        Event::Room {
            code: code.to_owned(),
            target: room.length.target,
            host: room.host,
            seats: seats.into(),
        }
    }

    pub(super) fn show_room(&mut self, code: &str) {
        self.tell_all(
            self.rooms[code].lineup().into_iter().flatten(),
            &self.room_view(code),
        );
    }

    pub(super) fn create_room(&mut self, me: PlayerId, target: u32) -> Handled {
        let length = self.rules.length(target)?;
        self.players[me].ensure_free()?;
        let mut code = self.entropy.room_code();
        while self.rooms.contains_key(&code) {
            code = self.entropy.room_code();
        }
        let mut places = [Place::Empty; 4];
        places[0] = Place::Person {
            player: me,
            ready: false,
        };
        self.rooms.insert(
            code.clone(),
            Room {
                length,
                host: me,
                places,
            },
        );
        self.engage(&[me], Activity::InRoom(code.clone()));
        Ok(Reply::Now(self.room_view(&code)))
    }

    pub(super) fn join_room(&mut self, me: PlayerId, code: &str, wanted: Option<Seat>) -> Handled {
        self.players[me].ensure_free()?;
        let code = code.trim().to_uppercase();
        let room = self.rooms.get_mut(&code).ok_or(Refusal::NoSuchRoom)?;
        let empty = |seat: &Seat| room.places[*seat] == Place::Empty;
        let seat = match wanted {
            Some(_) => wanted.filter(empty).ok_or(Refusal::SeatTaken)?,
            None => Seat::ALL.into_iter().find(empty).ok_or(Refusal::RoomFull)?,
        };
        room.places[seat] = Place::Person {
            player: me,
            ready: false,
        };
        self.engage(&[me], Activity::InRoom(code.clone()));
        self.show_room(&code);
        OK
    }

    pub(super) fn place_bot(&mut self, me: PlayerId, seat: Seat, present: bool) -> Handled {
        let code = self.code_hosted_by(me)?;
        let place = &mut self.room(&code).places[seat];
        if let Place::Person { .. } = place {
            return Err(Refusal::SeatTaken);
        }
        *place = if present { Place::Bot } else { Place::Empty };
        self.show_room(&code);
        OK
    }

    pub(super) fn set_ready(&mut self, me: PlayerId, ready: bool) -> Handled {
        self.mark_ready(me, &self.code_of(me)?, ready);
        OK
    }

    pub(super) fn mark_ready(&mut self, player: PlayerId, code: &str, ready: bool) {
        self.room(code)
            .replace(player, Place::Person { player, ready });
        self.show_room(code);
    }

    pub(super) fn start_room(&mut self, me: PlayerId) -> Handled {
        let code = self.code_hosted_by(me)?;
        let room = &self.rooms[&code];
        if room.places.contains(&Place::Empty) {
            return Err(Refusal::EmptySeat);
        }
        if room
            .places
            .iter()
            .any(|place| matches!(place, Place::Person { ready: false, .. }))
        {
            return Err(Refusal::NotReady);
        }
        let (length, lineup) = (room.length, room.lineup());
        self.rooms.remove(&code);
        self.start_match(Kind::Private, length, lineup);
        OK
    }

    pub(super) fn leave_room(&mut self, me: PlayerId) -> Handled {
        self.quit_room(me, &self.code_of(me)?);
        OK
    }

    pub(super) fn quit_room(&mut self, player: PlayerId, code: &str) {
        self.release(player);
        let room = self.room(code);
        room.replace(player, Place::Empty);
        let Some(heir) = room.lineup().into_iter().flatten().next() else {
            self.rooms.remove(code);
            return;
        };
        if room.host == player {
            room.host = heir;
        }
        self.show_room(code);
    }
}
