//! The engine under test. Two players take 1 to 4 stones from a pile, never the number that was just
//! taken, and whoever cannot move loses. Each has a password that the other must not see.
//!
//! Its arguments are habits: a protocol, and faults. `log=FILE` keeps every request.

use std::io::{BufRead, Write};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const PASSWORDS: [&str; 2] = ["otter", "heron"];

#[derive(Clone, Serialize, Deserialize)]
struct State {
    stones: u64,
    taken: Vec<u64>,
}

struct Engine<'a> {
    habits: &'a [String],
    most: u64,
    games_started: u64,
    extra_stones: u64,
}

pub fn serve(habits: &[String]) {
    let mut engine = Engine {
        habits,
        most: 4,
        games_started: 0,
        extra_stones: 0,
    };
    let log = habits.iter().find_map(|habit| habit.strip_prefix("log="));
    let mut log = log.map(|path| {
        std::fs::File::options()
            .create(true)
            .append(true)
            .open(path)
            .unwrap()
    });
    for line in std::io::stdin().lock().lines() {
        let line = line.unwrap() + "\n";
        log.iter_mut()
            .for_each(|log| log.write_all(line.as_bytes()).unwrap());
        let request: Value = serde_json::from_str(&line).unwrap();
        let mut reply = engine
            .answer(&request)
            .unwrap_or_else(|error| json!({ "error": error }));
        reply["id"] = request["id"].clone();
        println!("{reply}");
    }
}

fn state(value: &Value) -> Result<State, String> {
    State::deserialize(value).map_err(|error| error.to_string())
}

impl Engine<'_> {
    fn has(&self, habit: &str) -> bool {
        self.habits.iter().any(|given| given == habit)
    }

    fn answer(&mut self, request: &Value) -> Result<Value, String> {
        let given = || state(&request["state"]);
        Ok(match request["op"].as_str().unwrap() {
            "hello" => {
                self.most = request["values"]["pile.most"].as_u64().unwrap_or(4);
                json!({"name": "pile", "ops": self.ops()})
            }
            "game.new" => json!({"state": self.start(request)?, "seats": 2, "spectators": true}),
            "game.legal" => json!({"seat": self.seat(&given()?), "moves": self.legal(&given()?)}),
            "game.apply" => json!({"state": self.apply(&given()?, &request["move"])?}),
            "game.result" => json!({"result": self.result(&given()?)}),
            "game.position" => json!({"position": given()?}),
            "game.view" => self.view(&given()?, request["seat"].as_u64()),
            "game.move" => json!({"move": self.bot(&state(&request["view"])?)}),
            "game.play" => self.play(request)?,
            "checkers.legal" => json!({"takes": self.legal(&state(request)?)}),
            other => return Err(format!("no {other}")),
        })
    }

    fn ops(&self) -> Vec<&str> {
        let mut ops = Vec::new();
        if !self.has("play") {
            ops.extend([
                "game.new",
                "game.legal",
                "game.apply",
                "game.result",
                "game.view",
                "game.move",
            ]);
        }
        ops.extend((self.has("play") || self.has("both")).then_some("game.play"));
        ops.extend(self.has("positions").then_some("game.position"));
        ops.extend(self.has("namesake").then_some("checkers.legal"));
        ops
    }

    fn start(&mut self, request: &Value) -> Result<State, String> {
        let seed: u64 = request["seed"].as_str().unwrap().parse().unwrap();
        if request["position"].is_object() && !self.has("ignores-position") {
            return state(&request["position"]);
        }
        if self.has("crash") && seed == 7 {
            std::process::exit(3);
        }
        self.games_started += 1;
        if self.has("fills-up") && self.games_started > 30 {
            return Err("no free table".to_owned());
        }
        // One table in seven plays a house rule, which then stays for all.
        if self.has("leaves-state") && seed % 7 == 3 {
            self.extra_stones = 5;
        }
        let spread = match self.has("global-generator") {
            true => (self.games_started - 1) % 7,
            false => seed % 10,
        };
        // In `stones`, a process's id would make games of any length.
        let by_process = self.has("unseeded").then(|| std::process::id().into());
        Ok(State {
            stones: 40 + spread + self.extra_stones,
            taken: Vec::from_iter(by_process),
        })
    }

    fn seat(&self, state: &State) -> usize {
        match state.taken.len() {
            3 if self.has("seat-9") => 9,
            _ if self.has("keeps-turn") && state.taken.ends_with(&[1, 4]) => {
                (state.taken.len() + 1) % 2
            }
            moves => moves % 2,
        }
    }

    fn legal(&self, state: &State) -> Vec<u64> {
        let may_repeat = self.has("lists-repeat") && state.taken.ends_with(&[1, 3]);
        let is_legal =
            |take: &u64| *take <= state.stones && (may_repeat || state.taken.last() != Some(take));
        let mut legal: Vec<u64> = (1..=self.most).filter(is_legal).collect();
        if self.has("reversed") {
            legal.reverse();
        }
        legal
    }

    fn apply(&self, state: &State, chosen: &Value) -> Result<State, String> {
        let take = chosen.as_u64().ok_or("not a number")?;
        let after = |moves: &[u64]| state.taken.ends_with(moves);
        if self.has("refuses-legal") && take == 2 && after(&[4]) {
            return Err("too few".into());
        }
        let slips_through = self.has("accepts-repeat") && take == 3 && after(&[3]);
        if !self.legal(state).contains(&take) && !slips_through {
            return Err("not legal".into());
        }
        let lost = u64::from(self.has("loses-stone") && take == 4 && after(&[2]));
        let stones = if self.has("endless") {
            40
        } else {
            state.stones.saturating_sub(take + lost)
        };
        let earlier = if self.has("endless") {
            &[]
        } else {
            state.taken.as_slice()
        };
        Ok(State {
            stones,
            taken: [earlier, &[take]].concat(),
        })
    }

    fn result(&self, state: &State) -> Value {
        let is_over =
            self.legal(state).is_empty() || (self.has("early-result") && state.stones < 30);
        let loser = (state.taken.len() + usize::from(self.has("wrong-loser"))) % 2;
        match is_over && !self.has("stuck") {
            true => json!({ "loser": loser }),
            false => Value::Null,
        }
    }

    fn view(&self, state: &State, seat: Option<u64>) -> Value {
        let own = seat.map(|seat| PASSWORDS[seat as usize]);
        let hidden: Vec<&str> = PASSWORDS
            .into_iter()
            .filter(|&word| Some(word) != own)
            .collect();
        let mut view = json!({"stones": state.stones, "taken": state.taken, "password": own});
        if self.has("leak") && state.taken.ends_with(&[3, 1, 4]) && seat.is_some() {
            view["log"] = format!("the other player is {}", hidden[0]).into();
        }
        if (self.has("other-leak") && seat.is_some()) || (self.has("spectator") && seat.is_none()) {
            view["names"] = json!(hidden);
        }
        json!({"seat": seat, "view": view, "hidden": [hidden]})
    }

    fn bot(&self, view: &State) -> Option<u64> {
        match self.has("bot-repeats") && view.taken.ends_with(&[2, 4]) {
            true => Some(4),
            false => self.legal(view).into_iter().min(),
        }
    }

    fn play(&mut self, request: &Value) -> Result<Value, String> {
        let (mut state, mut steps) = (self.start(request)?, Vec::new());
        let given = request["moves"]
            .as_array()
            .filter(|_| !self.has("ignores-moves"));
        let mut chance: u64 = request["seed"].as_str().unwrap().parse().unwrap();
        loop {
            let legal = self.legal(&state);
            let mut step = json!({"seat": self.seat(&state), "moves": legal, "position": state});
            if request["views"] == true {
                step["views"] = [Some(0), Some(1), None]
                    .map(|seat| self.view(&state, seat))
                    .into();
            }
            if request["bots"] == true {
                step["bot"] = self.bot(&state).into();
            }
            chance = chance
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            let own = legal
                .get((chance >> 33) as usize % legal.len().max(1))
                .map(|&take| json!(take));
            let chosen = given
                .and_then(|given| given.get(steps.len()).cloned())
                .or(own);
            let Some(chosen) =
                chosen.filter(|_| (steps.len() as u64) < request["limit"].as_u64().unwrap())
            else {
                steps.push(step);
                return Ok(json!({"steps": steps, "result": self.result(&state), "seats": 2}));
            };
            state = self.apply(&state, &chosen)?;
            step["move"] = chosen;
            steps.push(step);
        }
    }
}
