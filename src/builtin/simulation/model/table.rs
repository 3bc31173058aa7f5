//! A table as the model follows it: who sits where, the cards, and how long it may wait.

use super::hand::Hand;
use super::law::{Law, Wager};
use crate::builtin::cuatrola::{Move, Phase, Seat, Stakes, Turn};
use crate::builtin::online::protocol::{Ending, Millis, PlayerId, Score};

pub struct Table<'a> {
    law: &'a Law,
    pub seed: u64,
    pub target: u32,
    pub is_ranked: bool,
    pub score: Score,
    pub hand: Hand<'a>,
    hands_over: u64,
    pub people: [Option<Person>; 4],
    /// The seats that a person has lost, and nobody has taken since.
    pub deserted: [bool; 4],
    pub leavers: Vec<PlayerId>,
    /// When the last move was made, and the number that the server gave to the turn after it.
    pub moved_at: Millis,
    pub turn_number: u32,
}

#[derive(Clone, Copy)]
pub struct Person {
    pub player: PlayerId,
    pub wager: Option<Wager>,
    pub misses: u32,
    /// How long the table has waited through those missed turns.
    pub kept_waiting_ms: Millis,
    pub away_since: Option<Millis>,
}

impl<'a> Table<'a> {
    pub fn new(law: &'a Law, seed: u64, target: u32, is_ranked: bool, now: Millis) -> Self {
        Self {
            law,
            seed,
            target,
            is_ranked,
            score: [0, 0],
            hand: Hand::new(&law.reference, seed, 0, Stakes::opening(target)),
            hands_over: 0,
            people: [None; 4],
            deserted: [false; 4],
            leavers: Vec::new(),
            moved_at: now,
            turn_number: 0,
        }
    }

    pub fn seated(&self) -> impl Iterator<Item = (Seat, Person)> {
        Seat::ALL
            .into_iter()
            .filter_map(|seat| Some((seat, self.people[seat]?)))
    }

    pub fn is_first_half(&self) -> bool {
        self.law.is_first_half(self.target, self.score)
    }

    pub fn play(&mut self, turn: Turn, chosen: Move, now: Millis) {
        self.hand.play(turn, chosen);
        self.moved_at = now;
    }

    /// A bot declines a cante in silence. `singer` is a seat that is about to declare one.
    pub fn pass_silent_bots(&mut self, singer: Option<Seat>, now: Millis) {
        while let Some(turn) = self.hand.turn()
            && turn.phase == Phase::Cante
            && self.people[turn.seat].is_none()
            && singer != Some(turn.seat)
        {
            self.play(turn, Move::PASS, now);
        }
    }

    pub fn deal_next(&mut self, points: Score) {
        self.score = [self.score[0] + points[0], self.score[1] + points[1]];
        self.hands_over += 1;
        let stakes = Stakes {
            score: self.score,
            target: self.target,
        };
        self.hand = Hand::new(&self.law.reference, self.seed, self.hands_over, stakes);
    }

    /// The person on turn, and when that turn runs out.
    pub fn clock(&self) -> Option<(Seat, Person, Millis)> {
        let seat = self.hand.turn()?.seat;
        let person = self.people[seat]?;
        Some((
            seat,
            person,
            self.moved_at + self.law.turn_ms(person.misses),
        ))
    }

    /// The first held seat to be given up, and when.
    pub fn hold(&self) -> Option<(Millis, Seat)> {
        let holds = self
            .seated()
            .filter_map(|(seat, person)| Some((person.away_since? + self.law.hold_ms, seat)));
        holds.min()
    }

    pub fn deadline(&self) -> Option<Millis> {
        let turn = self.clock().map(|(_, _, deadline)| deadline);
        turn.into_iter()
            .chain(self.hold().map(|(deadline, _)| deadline))
            .min()
    }

    /// How the match must end now, and for which team, if it must.
    pub fn due_ending(&self) -> Option<(Ending, Option<usize>)> {
        let has_won = (0..2).find(|&team| self.score[team] >= self.target);
        let has_gone = (0..2).find(|&team| self.deserted[team] && self.deserted[team + 2]);
        match (has_won, has_gone) {
            (Some(team), _) => Some((Ending::Played, Some(team))),
            _ if self.seated().next().is_none() => Some((Ending::Cancelled, None)),
            (None, Some(team)) => Some((Ending::Forfeit, Some(1 - team))),
            (None, None) => None,
        }
    }
}
