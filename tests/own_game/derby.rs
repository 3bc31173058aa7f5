//! An engine for derby.md, whose faults random play meets in under one game of 10,000.
//!
//! Its arguments are habits: what it can do, and faults.

use std::io::BufRead;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Serialize, Deserialize)]
struct Position {
    seat: usize,
    hands: [Vec<String>; 2],
    stock: Vec<String>,
    scores: [u64; 2],
}

struct Game<'a> {
    habits: &'a [String],
    now: Position,
    chance: u64,
    /// What the position does not tell.
    moves_left: usize,
    best_in_a_row: usize,
}

pub fn serve(habits: &[String]) {
    for line in std::io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let has_bot = habits.iter().any(|habit| habit == "bot");
        let mut reply = match request["op"].as_str().unwrap() {
            "hello" if has_bot => {
                json!({"name": "derby", "ops": ["game.play"], "bots": ["greedy"], "seats_players": true})
            }
            "hello" => json!({"name": "derby", "ops": ["game.play"]}),
            _ => Game::start(habits, &request).map_or_else(
                |error| json!({"error": error, "steps": []}),
                |game| game.play(&request),
            ),
        };
        reply["id"] = request["id"].clone();
        println!("{reply}");
    }
}

fn below(chance: &mut u64, bound: usize) -> usize {
    *chance = chance.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*chance ^ (*chance >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93);
    let mixed = (mixed ^ (mixed >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93);
    (mixed >> 32) as usize % bound
}

fn rank(card: &str) -> u64 {
    card[..1].parse().unwrap()
}

impl<'a> Game<'a> {
    fn start(habits: &'a [String], request: &Value) -> Result<Self, &'static str> {
        let has = |habit: &str| habits.iter().any(|given| given == habit);
        let mut chance = request["seed"].as_str().unwrap().parse().unwrap();
        let now = match &request["position"] {
            Value::Null => {
                let card = |number: u8| format!("{}{}", number / 4, char::from(b'a' + number % 4));
                let mut pack = Vec::from_iter((0..40).map(card));
                let mut deal = |count| {
                    let mut one = |_| pack.swap_remove(below(&mut chance, pack.len()));
                    (0..count).map(&mut one).collect()
                };
                Position {
                    seat: 0,
                    hands: [deal(4), deal(4)],
                    stock: deal(16),
                    scores: [0, 0],
                }
            }
            _ if has("no-load") => return Err("it cannot load"),
            given if has("needs-table") && given["table"].is_null() => return Err("which table?"),
            given => Position::deserialize(given).map_err(|_| "no position")?,
        };
        Ok(Self {
            moves_left: if has("load-forgets") {
                16
            } else {
                now.stock.len()
            },
            habits,
            now,
            chance,
            best_in_a_row: 0,
        })
    }

    fn has(&self, habit: &str) -> bool {
        self.habits.iter().any(|given| given == habit)
    }

    fn result(&self) -> Option<[u64; 2]> {
        let is_lucky = |seat: usize| self.now.hands[seat].iter().all(|card| rank(card) == 9);
        if self.now.stock.len() == 16 && (is_lucky(0) || is_lucky(1)) && !self.has("nines") {
            return Some([0, 1].map(|seat| 200 * u64::from(is_lucky(seat))));
        }
        let least = 103 + u64::from(self.has("exact"));
        let doubled = |score: u64| score * (1 + u64::from(score >= least));
        (self.moves_left == 0).then(|| self.now.scores.map(doubled))
    }

    fn best(&self) -> &String {
        self.now.hands[self.now.seat].iter().max().unwrap()
    }

    fn apply(&mut self, card: &str) {
        self.best_in_a_row = if self.best() == card {
            self.best_in_a_row + 1
        } else {
            0
        };
        let (seat, die) = (self.now.seat, 1 + below(&mut self.chance, 6) as u64);
        let score = self.now.scores[seat] + rank(card) + die;
        assert!(!(self.has("crashes") && score > 104), "overflow");
        let is_wrong = (self.has("byte") && score > 104)
            || (self.has("six") && score > 100 && die == 6)
            || (self.has("beyond") && score > 120)
            || (self.has("streak") && self.best_in_a_row == 16);
        self.now.scores[seat] = if is_wrong { 0 } else { score };
        self.now.hands[seat].retain(|held| held != card);
        self.now.hands[seat].extend(self.now.stock.pop());
        (self.now.seat, self.moves_left) = (1 - seat, self.moves_left - 1);
    }

    fn play(mut self, request: &Value) -> Value {
        let (mut steps, mut picks) = (Vec::new(), !self.chance);
        let mut reply = json!({"seats": 2, "trusts_moves": true, "loads": !self.has("no-load")});
        reply["from_position"] = request["position"].is_object().into();
        loop {
            let (seat, result) = (self.now.seat, self.result());
            let legal = if result.is_some() {
                &[][..]
            } else {
                &self.now.hands[seat]
            };
            let mut step = json!({"seat": seat, "moves": legal, "position": self.now});
            if self.has("needs-table") {
                step["position"]["table"] = 7.into();
            }
            if request["bots"] == true && self.has("bot") && result.is_none() {
                step["bots"] = json!({"greedy": {"move": self.best()}});
            }
            let players = request["players"].as_array();
            let is_bot = players.is_some_and(|players| players[seat % players.len()] == "greedy");
            let chosen = match request["moves"][steps.len()].as_str() {
                _ if legal.is_empty() || request["limit"] == steps.len() => None,
                Some(given) => legal.iter().find(|card| *card == given),
                None if is_bot => Some(self.best()),
                None => Some(&legal[below(&mut picks, legal.len())]),
            };
            let Some(card) = chosen.cloned() else {
                steps.push(step);
                reply["result"] = json!(result.map(|scores| json!({ "scores": scores })));
                reply["steps"] = steps.into();
                return reply;
            };
            step["move"] = card.as_str().into();
            steps.push(step);
            self.apply(&card);
        }
    }
}
