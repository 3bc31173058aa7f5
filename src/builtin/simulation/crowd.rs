//! Decides, by a seed's dice, what each client does and when.
//!
//! Times fall on a coarse grid, so that requests often share a millisecond with each other and
//! with the server's timers.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::action::{Act, Action, Belonging, ClientId, Line};
use super::client::{Client, OwnTurn, State};
use super::model::Law;
use crate::base::{Dice, Seed};
use crate::builtin::cuatrola::{Bid, Cards, Move, Suit};
use crate::builtin::online::protocol::Millis;

const GRID_MS: Millis = 250;
const SECOND: Millis = 1000;
const MINUTE: Millis = 60 * SECOND;

/// Each client draws how many times as often as the steadiest it stalls, drops and leaves.
const UNREST: [usize; 10] = [1, 1, 1, 1, 1, 1, 2, 4, 10, 60];

const GARBAGE: [&str; 12] = [
    "",
    "null",
    "[]",
    "{",
    "{\"type\":7}",
    "{\"type\":\"\u{1b}[2J\"}",
    r#"{"type":"play"}"#,
    r#"{"type":"play","move":"13z"}"#,
    r#"{"type":"join","table":-1,"seat":9}"#,
    r#"{"type":"search","target":5.5}"#,
    r#"{"type":"test.rating","player":1,"rating":3000}"#,
    r#"{"type":"ping","a":[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[0]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]}"#,
];

/// Requests that make sense at some other time, or for somebody else.
const STRAYS: [&str; 12] = [
    "guest",
    "play_now",
    "cancel_search",
    "start",
    "unwatch",
    "leave_quote",
    "close_season",
    "profile",
    "tables",
    "history",
    "friends",
    "ranking",
];

pub struct Crowd {
    dice: Dice,
    targets: [u32; 2],
    people: Vec<Person>,
    alarms: BTreeSet<(Millis, ClientId)>,
    restart_at: Millis,
    /// Who is deciding, when, and what has been decided.
    me: ClientId,
    now: Millis,
    plan: Vec<Action>,
}

struct Person {
    unrest: usize,
    wakes_at: Millis,
    /// Until then it ignores everything.
    away_until: Millis,
}

impl Crowd {
    pub fn new(seed: Seed, size: usize, law: &Law) -> Self {
        let mut crowd = Self {
            dice: Dice::for_play(seed.0, 0),
            targets: law.targets,
            people: Vec::new(),
            alarms: BTreeSet::new(),
            restart_at: 0,
            me: 0,
            now: 0,
            plan: Vec::new(),
        };
        for client in 0..size {
            let unrest = crowd.pick(&UNREST);
            crowd.people.push(Person {
                unrest,
                wakes_at: 0,
                away_until: 0,
            });
            let arrival = crowd.soon(0, MINUTE);
            crowd.set_alarm(client, arrival);
        }
        crowd.plan_restart();
        crowd
    }

    pub fn next_wake(&self) -> Millis {
        self.alarms
            .first()
            .map_or(self.restart_at, |&(at, _)| at.min(self.restart_at))
    }

    /// What the next client to wake does.
    pub fn wake(&mut self, clients: &[Client]) -> Vec<Action> {
        self.now = self.next_wake();
        match self.alarms.first() {
            Some(&(at, client)) if at < self.restart_at => {
                self.me = client;
                self.decide(clients);
                self.stir(client, &clients[client], self.now);
            }
            _ => {
                self.act(Act::Restart);
                self.plan_restart();
            }
        }
        std::mem::take(&mut self.plan)
    }

    /// Sets when a client next decides, after something has changed for it.
    pub fn stir(&mut self, id: ClientId, client: &Client, now: Millis) {
        self.now = now;
        let at = match (&client.turn, client.state) {
            // On the last millisecond of the turn, or on the first that is too late.
            (Some(turn), _) if self.chance(10) => turn.deadline - self.pick(&[0, 1]),
            (Some(_), _) => self.soon(0, 6 * SECOND),
            (None, State::Seated) => self.soon(GRID_MS, MINUTE),
            (None, State::Offline | State::Idle | State::Offered) => {
                self.soon(GRID_MS, 22 * SECOND)
            }
            (None, _) => self.soon(GRID_MS, 10 * SECOND),
        };
        self.set_alarm(id, at.max(now).max(self.people[id].away_until));
    }

    /// Everybody signs in and asks for their rating, and then for the tables in play.
    pub fn roll_call(&mut self, now: Millis) -> Vec<Action> {
        self.now = now;
        for client in 0..self.people.len() {
            self.me = client;
            self.say(Line::bare("profile"));
        }
        self.say(Line::bare("tables"));
        std::mem::take(&mut self.plan)
    }

    fn decide(&mut self, clients: &[Client]) {
        let client = &clients[self.me];
        if client.state == State::Offline {
            return self.act(Act::Arrive);
        }
        if self.is_restless(2) {
            let longest = self.pick(&[SECOND, 20 * SECOND, MINUTE, MINUTE, 10 * MINUTE]);
            self.go_away(longest);
            return self.act(Act::Drop);
        }
        if self.chance(15) {
            return self.misbehave(clients);
        }
        match client.state {
            State::Seated => self.at_table(client),
            State::Searching => self.while_searching(clients),
            State::Hosting => self.host(),
            State::Visiting if self.chance(100) => self.say(Line::bare("leave_room")),
            State::Visiting => self.say(Line::bare("ready")),
            State::Offered => self.on_offer(),
            State::Idle | State::Offline => self.in_lobby(clients),
        }
    }

    fn at_table(&mut self, client: &Client) {
        if self.is_restless(if client.is_near_end { 4 } else { 1 }) {
            self.leave();
            if self.chance(300) {
                self.say_about(json!({"type": "watch"}), Belonging::Table, self.me);
            }
        } else if self.is_restless(3) {
            self.go_away(MINUTE);
        } else if let Some(turn) = &client.turn {
            let place = self.choose_move(turn);
            self.say(Line::Legal(place));
        } else if self.chance(50) {
            self.say(Line::request(
                json!({"type": "chat", "text": "<b>¡olé!</b>"}),
            ));
        }
    }

    fn leave(&mut self) {
        self.say(Line::bare("leave_quote"));
        self.say(Line::bare("leave"));
    }

    /// Most bids are passes, or few matches would last.
    fn choose_move(&mut self, turn: &OwnTurn) -> usize {
        match turn.legal[..] {
            [Move::PASS, Move::Bid(_), ..] if self.chance(950) => 0,
            _ => self.dice.below(turn.legal.len()),
        }
    }

    fn while_searching(&mut self, clients: &[Client]) {
        match self.dice.below(20) {
            0 => self.say(Line::bare("cancel_search")),
            1 => self.join(clients),
            2..=5 => self.start(Line::bare("play_now")),
            // Opens table after table, in search of a good first hand.
            _ if self.is_restless(12) => {
                self.start(Line::bare("play_now"));
                self.leave();
                self.search();
            }
            _ => {}
        }
    }

    fn host(&mut self) {
        match self.dice.below(10) {
            0 => self.say(Line::bare("leave_room")),
            1..=3 => {
                for seat in 0..4 {
                    self.say(Line::request(
                        json!({"type": "room_bot", "seat": seat, "present": true}),
                    ));
                }
                self.say(Line::bare("ready"));
                self.start(Line::bare("start"));
            }
            _ => {}
        }
    }

    fn on_offer(&mut self) {
        match self.dice.below(10) {
            0 => self.say(Line::request(json!({"type": "rematch", "accept": false}))),
            1 => self.say(Line::bare("leave")),
            2 | 3 => self.search(),
            4 => self.go_away(MINUTE),
            _ => self.start(Line::request(json!({"type": "rematch", "accept": true}))),
        }
    }

    fn in_lobby(&mut self, clients: &[Client]) {
        match self.dice.below(20) {
            0 | 1 => self.join(clients),
            2 => {
                let seated = self.somebody(clients, State::Seated);
                self.say_about(json!({"type": "watch"}), Belonging::Table, seated);
                self.go_away(3 * MINUTE);
            }
            3 => {
                let target = self.pick(&self.targets.clone());
                self.say(Line::request(
                    json!({"type": "create_room", "target": target}),
                ));
            }
            4..=6 => {
                let host = self.somebody(clients, State::Hosting);
                self.say_about(json!({"type": "join_room"}), Belonging::RoomCode, host);
            }
            7 => self.form_group(clients),
            8 | 9 => self.say(Line::bare("group_leave")),
            10 => self.say_about(json!({"type": "match"}), Belonging::Table, self.me),
            _ => self.search(),
        }
    }

    fn form_group(&mut self, clients: &[Client]) {
        let (leader, member) = (self.me, self.somebody(clients, State::Idle));
        for (kind, from, to) in [
            ("friend_request", leader, member),
            ("friend_accept", member, leader),
            ("group_invite", leader, member),
            ("group_accept", member, leader),
        ] {
            self.me = from;
            self.say_about(json!({"type": kind}), Belonging::Player, to);
        }
        self.me = leader;
        self.search();
    }

    fn search(&mut self) {
        let target = self.pick(&self.targets.clone());
        self.start(Line::request(json!({"type": "search", "target": target})));
    }

    fn join(&mut self, clients: &[Client]) {
        let (seated, seat) = (self.somebody(clients, State::Seated), self.dice.below(4));
        self.say_about(
            json!({"type": "join", "seat": seat}),
            Belonging::Table,
            seated,
        );
    }

    /// A frame that fits no plan, whatever state the client is in.
    fn misbehave(&mut self, clients: &[Client]) {
        let line = match self.dice.below(12) {
            0 => Line::Binary,
            1 | 2 => Line::Garbage(self.pick(&GARBAGE)),
            3..=5 => Line::bare(self.pick(&STRAYS)),
            6 => Line::Blunder(Move::Card(self.pick(&Cards::DECK.to_vec()))),
            7 => Line::Blunder(Move::Bid(self.pick(&Bid::ALL))),
            8 => Line::Blunder(Move::Cante(self.pick(&Suit::ALL))),
            9 => return self.search(),
            10 => return self.join(clients),
            _ => {
                let (kind, seated) = (
                    self.pick(&["watch", "match"]),
                    self.somebody(clients, State::Seated),
                );
                return self.say_about(json!({"type": kind}), Belonging::Table, seated);
            }
        };
        self.say(line);
    }

    /// A client in that state, or any if there is none.
    fn somebody(&mut self, clients: &[Client], state: State) -> ClientId {
        let first = self.dice.below(clients.len());
        let mut around = (first..clients.len()).chain(0..first);
        around
            .find(|&other| other != self.me && clients[other].state == state)
            .unwrap_or(first)
    }

    fn act(&mut self, act: Act) {
        self.plan.push(Action {
            at_ms: self.now,
            client: self.me,
            act,
        });
    }

    fn say(&mut self, line: Line) {
        let act = if self.chance(10) {
            Act::SayTwice
        } else {
            Act::Say
        };
        self.act(act(line));
    }

    fn say_about(&mut self, request: Value, what: Belonging, owner: ClientId) {
        self.say(Line::About(Box::new(request), what, owner));
    }

    /// Says something that may start a match.
    fn start(&mut self, line: Line) {
        let seed = self.dice.roll();
        self.act(Act::Reseed(seed));
        self.say(line);
    }

    fn go_away(&mut self, longest_ms: Millis) {
        self.people[self.me].away_until = self.soon(0, longest_ms);
    }

    fn plan_restart(&mut self) {
        self.restart_at = self.soon(5 * MINUTE, 55 * MINUTE);
    }

    fn set_alarm(&mut self, client: ClientId, at: Millis) {
        let old = std::mem::replace(&mut self.people[client].wakes_at, at);
        self.alarms.remove(&(old, client));
        self.alarms.insert((at, client));
    }

    /// A time on the grid, about this far from now.
    fn soon(&mut self, least_ms: Millis, most_ms: Millis) -> Millis {
        let delay_ms = least_ms + self.dice.below((most_ms - least_ms) as usize) as Millis;
        (self.now + delay_ms) / GRID_MS * GRID_MS
    }

    fn chance(&mut self, per_thousand: usize) -> bool {
        self.dice.below(1000) < per_thousand
    }

    fn is_restless(&mut self, per_thousand: usize) -> bool {
        self.chance(per_thousand * self.people[self.me].unrest)
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.dice.below(items.len())]
    }
}
