//! An engine of the manual's game, written apart from its document, over each protocol.

use std::hash::{DefaultHasher, Hash, Hasher};

use renuncio::Engine;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{decision, high_card, project};

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    FreeToDiscard,
    MustAlwaysFollow,
    LowCardWins,
    DoublePoint,
    WrongResult,
}

#[derive(Clone, Serialize, Deserialize)]
struct State {
    seat: usize,
    hands: [Vec<String>; 2],
    trick: Vec<String>,
    won: [u32; 2],
}

impl State {
    fn dealt(request: &Value) -> Self {
        let mut hasher = DefaultHasher::new();
        request["seed"].as_str().hash(&mut hasher);
        let mut chance = hasher.finish() as usize;
        let mut deck = vec!["1a", "2b", "3a", "4b", "1b", "2a", "3b", "4a"];
        let mut card = |_| {
            let place = chance % deck.len();
            chance /= deck.len();
            deck.remove(place).to_owned()
        };
        Self {
            seat: 0,
            hands: [(); 2].map(|()| (0..3).map(&mut card).collect()),
            trick: Vec::new(),
            won: [0, 0],
        }
    }

    fn view(&self, seat: usize) -> Value {
        json!({"seat": seat, "view": {"hand": self.hands[seat], "trick": self.trick}})
    }

    fn legal(&self, fault: Fault) -> Vec<String> {
        let hand = self.hands[self.seat].clone();
        let Some(led) = self.trick.first().filter(|_| fault != Fault::FreeToDiscard) else {
            return hand;
        };
        let following: Vec<_> = hand
            .iter()
            .filter(|card| card[1..] == led[1..])
            .cloned()
            .collect();
        match following.is_empty() {
            true if fault == Fault::MustAlwaysFollow && hand.len() > 1 => following,
            true => hand,
            false => following,
        }
    }

    fn play(&mut self, card: &str, fault: Fault) {
        self.hands[self.seat].retain(|held| held != card);
        self.hands[self.seat].reverse();
        let Some(led) = self.trick.pop() else {
            self.trick.push(card.to_owned());
            self.seat ^= 1;
            return;
        };
        let is_higher = (*card > *led) != (fault == Fault::LowCardWins);
        self.seat ^= usize::from(card[1..] != led[1..] || !is_higher);
        self.won[self.seat] += 1 + u32::from(fault == Fault::DoublePoint && card == "4a");
    }

    fn result(&self, fault: Fault) -> Value {
        let scores = if fault == Fault::WrongResult {
            [self.won[1], self.won[0]]
        } else {
            self.won
        };
        self.hands
            .iter()
            .all(Vec::is_empty)
            .then(|| json!(scores))
            .into()
    }
}

fn stepwise(fault: Fault) -> Engine {
    let state = |request: &Value| State::deserialize(&request["state"]).unwrap();
    Engine::new().seconds(0)
        .on("game.new", move |request: Value| json!({"state": State::dealt(&request)}))
        .on("game.legal", move |request: Value| json!({"seat": state(&request).seat, "moves": state(&request).legal(fault)}))
        .on("game.result", move |request: Value| json!({"result": state(&request).result(fault)}))
        .on("game.view", move |request: Value| state(&request).view(usize::from(request["seat"] == 1)))
        .on("game.apply", move |request: Value| {
            let (mut state, card) = (state(&request), request["move"].as_str().unwrap_or_default());
            if !state.legal(fault).iter().any(|legal| legal == card) {
                return json!({"error": "not legal"});
            }
            state.play(card, fault);
            json!({"state": state})
        })
}

fn whole(fault: Fault) -> Engine {
    Engine::new()
        .seconds(0)
        .on("game.play", move |request: Value| {
            let (mut state, mut steps) = (State::dealt(&request), Vec::new());
            loop {
                let (legal, played) = (state.legal(fault), steps.len());
                let mut step = json!({"seat": state.seat, "moves": legal, "position": state});
                step["views"] = json!([state.view(0), state.view(1)]);
                let given = request["moves"]
                    .get(played)
                    .map(|given| given.as_str().unwrap_or_default());
                if given.is_some_and(|given| !legal.iter().any(|card| card == given)) {
                    return json!({"error": "not legal"});
                }
                let card = given.or(legal.last().map(String::as_str));
                let Some(card) = card.filter(|_| request["limit"] != played) else {
                    steps.push(step);
                    return json!({"steps": steps, "result": state.result(fault)});
                };
                step["move"] = card.into();
                steps.push(step);
                state.play(card, fault);
            }
        })
}

/// The names of what fails, and the whole report.
fn failures(rules: &str, engine: Engine) -> (Vec<String>, String) {
    let report = engine
        .check(project(rules).path("spec/rules.md"))
        .unwrap()
        .to_string();
    let names = report
        .lines()
        .filter_map(|line| line.strip_prefix("FAIL")?.split_whitespace().next());
    let names = names
        .filter(|name| !name.starts_with("fuzz."))
        .map(str::to_owned);
    (names.collect(), report)
}

#[test]
fn each_fault_is_blamed_on_its_decision_over_either_protocol() {
    for (fault, blamed, words) in [
        (Fault::None, &[][..], "4 decisions: 4 passed"),
        (
            Fault::FreeToDiscard,
            &["play.follow-suit"],
            "which is forbidden",
        ),
        (Fault::MustAlwaysFollow, &["play.follow-suit"], "legal"),
        (Fault::LowCardWins, &["trick.winner"], "`seat` is"),
        (Fault::DoublePoint, &["trick.winner"], "`won` is"),
        (Fault::WrongResult, &["trick.winner"], "the result is"),
    ] {
        for engine in [stepwise(fault), whole(fault)] {
            let (names, report) = failures(high_card(), engine);
            assert_eq!(names, blamed, "{report}");
            assert!(report.contains(words), "{report}");
        }
    }
}

#[test]
fn one_line_is_enough_to_find_a_fault() {
    let rules = decision("points", "rule.always((p) => p.won[0] + p.won[1] <= 3);");
    assert!(failures(&rules, whole(Fault::None)).0.is_empty());
    assert_eq!(failures(&rules, whole(Fault::DoublePoint)).0, ["points"]);
}

#[test]
fn a_field_under_another_name_is_an_error_that_names_it() {
    let project = project(&decision(
        "points",
        "rule.always((p) => p.wins !== null && p.wins >= 0);",
    ));
    let error = stepwise(Fault::None)
        .check(project.path("spec/rules.md"))
        .err()
        .unwrap();
    assert!(
        error
            .to_string()
            .contains("the field `wins`, which the position lacks"),
        "{error}"
    );
}

#[test]
fn a_rare_fault_with_a_short_game_does_not_hide_a_common_one_in_the_same_field() {
    let rules = decision("bonus", "const bonus = (move) => (move === 9 ? 5 : 0);")
        + &decision(
            "total",
            "rule.start(() => ({seat: 0, turns: 0, total: 0}));
             rule.offer((p) => (p.turns < 3 ? [1, 9] : []));
             rule.effect((p, move) => { p.turns += 1; p.total += move + bonus(move); });",
        );
    // It never pays the bonus, which one seed shows at once, and adds `slip` at the third move.
    let engine = |slip: u64| {
        Engine::new()
            .seconds(0)
            .on("game.play", move |request: Value| {
                let (mut steps, mut total) = (Vec::new(), 0);
                for turns in 0.. {
                    let moves = if turns < 3 { vec![1, 9] } else { vec![] };
                    let position = json!({"seat": 0, "turns": turns, "total": total});
                    steps.push(json!({"seat": 0, "moves": moves, "position": position}));
                    let given = request["moves"].get(turns);
                    if given.is_none() && (moves.is_empty() || request["limit"] == turns) {
                        break;
                    }
                    let own = if request["seed"] == "50" { 9 } else { 1 };
                    let made = given.map_or(Some(own), Value::as_u64);
                    let Some(made) = made.filter(|made| moves.contains(made)) else {
                        return json!({"error": "not legal"});
                    };
                    steps[turns]["move"] = made.into();
                    total += made + if turns == 2 { slip } else { 0 };
                }
                json!({"result": (steps.len() == 4).then_some([0]), "steps": steps})
            })
    };
    assert_eq!(failures(&rules, engine(0)).0, ["bonus"]);
    assert!(
        failures(&rules, engine(1000))
            .0
            .contains(&"total".to_owned())
    );
}

#[test]
fn code_that_holds_the_engine_to_nothing_is_never_green() {
    for (code, words) in [
        (
            "rule.forbid((p, card) => { card === '1a'; });",
            "returns nothing",
        ),
        (
            "rule.forbid((p, card) => p.mustFollow && card === '1a');",
            "reads `mustFollow`",
        ),
        (
            "rule.forbid((p, card) => card === '9z');",
            "untested: its `rule.forbid` never",
        ),
        (
            "rule.effect((p) => { if (p.won[0] > 9) p.seat = 0; });",
            "untested: its `rule.effect` never",
        ),
        (
            "const unused = 1;",
            "untested: no rule that the engine was held to",
        ),
    ] {
        let rules = decision("sound", "rule.always((p) => p.seat < 2);") + &decision("idle", code);
        let (names, report) = failures(&rules, whole(Fault::FreeToDiscard));
        assert_eq!(names, ["idle"], "{report}");
        assert!(report.contains(words), "{report}");
        let (names, _) = failures(&rules, whole(Fault::FreeToDiscard).no_strict());
        assert_eq!(names.is_empty(), words.starts_with("untested"), "{code}");
    }
}

#[test]
fn a_forbid_with_no_offer_is_held_to_the_moves_of_other_turns() {
    let code = "rule.forbid((p, card) => p.trick.some((led) => card[1] !== led[1] && p.hands[p.seat].some((held) => held[1] === led[1])));";
    let rules = decision("follow", code);
    assert!(failures(&rules, whole(Fault::None)).0.is_empty());
    assert_eq!(failures(&rules, whole(Fault::FreeToDiscard)).0, ["follow"]);
}

#[test]
fn an_option_switches_a_rule_off_and_a_limit_that_is_never_reached_does_not() {
    let with = |code: &str, value: &str| {
        let rules = decision("house", code) + &format!("```yaml\n{value}\n```\n");
        failures(&(high_card().to_owned() + &rules), whole(Fault::None)).0
    };
    let switch = "value: off\noptions: [off, on]";
    assert!(
        with(
            "rule.forbid((p) => rule.value('house') === 'on' && p.won[0] > 9);",
            switch
        )
        .is_empty()
    );
    assert!(
        with(
            "if (rule.value('house') === 'on') rule.forbid((p) => p.won[0] > 9);",
            switch
        )
        .is_empty()
    );
    let limit = "rule.forbid((p, card) => Number(card[0]) > rule.value('house') && p.seat === 0);";
    assert_eq!(with(limit, "value: 9\noptions: [3, 9]"), ["house"]);
}

#[test]
fn an_engine_that_stops_while_moves_are_on_offer_or_gives_no_result_is_not_green() {
    let offers = decision(
        "play",
        "rule.offer((p) => [...p.hands[p.seat], ...(p.hands.flat().length ? [] : ['bow'])]);",
    );
    let (names, report) = failures(&offers, whole(Fault::FreeToDiscard));
    assert!(
        names == ["play"] && report.contains("the engine has no move"),
        "{report}"
    );

    let silent = Engine::new().seconds(0)
        .on("game.new", |_: Value| json!({"state": {"seat": 0, "left": 1}}))
        .on("game.legal", |request: Value| json!({"seat": 0, "moves": if request["state"]["left"] == 1 { vec!["go"] } else { vec![] }}))
        .on("game.apply", |request: Value| match request["move"] == "go" && request["state"]["left"] == 1 {
            true => json!({"state": {"seat": 0, "left": 0}}),
            false => json!({"error": "not legal"}),
        });
    let (names, report) = failures(
        &decision("end", "rule.result((p) => (p.left ? null : [1]));"),
        silent,
    );
    assert!(
        names == ["end"] && report.contains("offer `game.result`"),
        "{report}"
    );
}

#[test]
fn a_reply_that_ends_before_the_given_moves_refuses_the_rest() {
    let engine = Engine::new().seconds(0).on("game.play", |request: Value| {
        let given = request["moves"].get(0).unwrap_or(&json!(1)).clone();
        let mut steps = vec![json!({"seat": 0, "moves": [1], "position": {"seat": 0}})];
        if given == 1 && request["limit"] != 0 {
            steps[0]["move"] = given;
            steps.push(json!({"moves": [], "position": {"seat": 0}}));
        }
        json!({"result": (steps.len() == 2).then_some([1]), "steps": steps})
    });
    let (names, report) = failures(
        &decision("seat", "rule.always((p) => p.seat === 0);"),
        engine,
    );
    assert!(
        names.is_empty() && !report.contains("game.refuses-illegal"),
        "{report}"
    );
}

#[test]
fn an_option_switches_off_a_rule_that_only_its_other_value_gives_work_to() {
    let code = "rule.effect((p) => { if (p.trick.length === 1 && rule.value('bow') === 'due') p.bows = true; });
        rule.offer((p) => (p.bows ?? false ? ['bow'] : []));";
    let rules = decision("bow", code) + "```yaml\nvalue: waived\noptions: [waived, due]\n```\n";
    let (names, report) = failures(&(high_card().to_owned() + &rules), whole(Fault::None));
    assert!(
        names.is_empty() && report.contains("switched off"),
        "{report}"
    );
}

#[test]
fn an_example_is_no_evidence_of_a_deal_or_a_view() {
    let code = "rule.start((draw) => ({seat: draw.int(0, 1)})); rule.view((p) => p.seat);";
    let example = "```yaml\nexamples: [{ask: {op: seats}, expect: {count: 2}}]\n```\n";
    let engine = Engine::new().on("seats", |_: Value| json!({"count": 2}));
    let (names, report) = failures(&(decision("deal", code) + example), engine);
    assert!(
        names == ["deal"] && report.contains("no engine played a game"),
        "{report}"
    );
}
