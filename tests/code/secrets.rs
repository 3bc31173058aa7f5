//! An engine with a double deck, whose view is in other words than the document's, and its leaks.

mod evidence;
mod spellings;

use std::sync::atomic::{AtomicU64, Ordering};

use renuncio::Engine;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::project;

const RULES: &str = "
```yaml
game: {name: pairs, seats: 2, unordered: [hands]}
```

## Hands are secret [decision: view.hands]

```js rule
rule.view((p, seat) => ({ hand: p.hands[seat], pile: p.pile, left: p.stock.length }));
```

## Each player has a secret number [decision: view.number]

```js rule
rule.view((p, seat) => ({ numbers: p.numbers.map((number, at) => (at === seat ? number : null)) }));
```
";

static CLOCK: AtomicU64 = AtomicU64::new(0);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    /// Right too: all that it cannot see, sorted, is what a player could work out.
    ListsUnseen,
    /// Right too, though a card in its `hidden` may be the twin of one in sight.
    DeclaresHidden,
    /// Right too, though it counts from 0 again when it starts from a position.
    CountsMoves,
    /// Right too: its view has a time and an id, which differ at each request.
    TellsTime,
    ShowsNext,
    ShowsNumbers,
    Encodes,
    CountsAces,
    CountsAcesLate,
    SortsByStock,
    CountsAcesBesideTime,
    BotPeeks,
    /// Two leaks and a bot that peeks.
    Everything,
}

#[derive(Clone, Serialize, Deserialize)]
struct State {
    seat: usize,
    hands: [Vec<String>; 2],
    stock: Vec<String>,
    pile: Vec<String>,
    numbers: [u64; 2],
}

impl State {
    fn of(request: &Value, loads: bool) -> Self {
        if let Some(position) = request.get("position").filter(|_| loads) {
            let mut state = Self::deserialize(position).unwrap();
            state.hands.iter_mut().for_each(|hand| hand.sort());
            return state;
        }
        let mut seed: u64 = request["seed"].as_str().unwrap().parse().unwrap();
        let mut roll = |bound: u64| {
            seed = seed
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            (seed >> 33) % bound
        };
        let mut deck = ["Ah", "Kh", "Qh", "As", "Ks", "Qs"].repeat(2);
        let mut deal = |count: usize| -> Vec<String> {
            (0..count)
                .map(|_| deck.remove(roll(deck.len() as u64) as usize).to_owned())
                .collect()
        };
        Self {
            seat: 0,
            hands: [deal(3), deal(3)],
            stock: deal(6),
            pile: Vec::new(),
            numbers: [20 + roll(50), 20 + roll(50)],
        }
    }

    fn legal(&self) -> Vec<String> {
        let mut cards = self.hands[self.seat].clone();
        cards.sort();
        cards.dedup();
        cards
    }

    fn play(&mut self, card: &Value) -> Option<()> {
        let hand = &mut self.hands[self.seat];
        self.pile
            .push(hand.remove(hand.iter().position(|held| card == held)?));
        hand.extend(self.stock.pop());
        self.seat ^= 1;
        Some(())
    }

    fn view(&self, seat: usize, fault: Fault) -> Value {
        let (mut mine, theirs) = (self.hands[seat].clone(), &self.hands[seat ^ 1]);
        let mut unseen = [theirs.clone(), self.stock.clone()].concat();
        unseen.sort();
        if fault == Fault::SortsByStock && self.stock.last().is_some_and(|next| next.ends_with('h'))
        {
            mine.reverse();
        }
        let mut view = json!({
            "mine": mine,
            "theirs": vec!["??"; theirs.len()],
            "log": format!("played: {}", self.pile.join(", ")),
            "numbers": [0, 0],
            "myTurn": seat == self.seat,
        });
        view["numbers"][seat] = self.numbers[seat].into();
        match fault {
            Fault::ListsUnseen => view["unseen"] = json!(unseen),
            Fault::ShowsNext => view["debug"] = json!({"next": self.stock.last()}),
            Fault::TellsTime | Fault::CountsAcesBesideTime => {
                let tick = CLOCK.fetch_add(1, Ordering::Relaxed);
                let aces = theirs.iter().filter(|card| card.starts_with('A')).count();
                let risk = if fault == Fault::TellsTime { 0 } else { aces };
                view[format!("table-{tick:08x}")] = json!({"note": format!("{tick} risk {risk}")});
            }
            Fault::Everything => {
                view["next"] = json!(self.stock.last());
                view["numbers"] = json!(self.numbers);
            }
            Fault::ShowsNumbers => view["numbers"] = json!(self.numbers),
            Fault::Encodes => view["token"] = json!(theirs.concat().as_bytes()),
            Fault::CountsAcesLate if self.pile.len() < 4 => {}
            Fault::CountsAces | Fault::CountsAcesLate => {
                view["risk"] = json!(theirs.iter().filter(|card| card.starts_with('A')).count())
            }
            _ => {}
        }
        let hidden = if fault == Fault::DeclaresHidden {
            unseen
        } else {
            Vec::new()
        };
        json!({"seat": seat, "view": view, "hidden": hidden})
    }

    fn bot(&self, fault: Fault) -> Option<String> {
        let peeks = matches!(fault, Fault::BotPeeks | Fault::Everything)
            && self.hands[self.seat ^ 1].iter().any(|card| card == "As");
        let mut legal = self.legal().into_iter();
        if peeks {
            legal.next_back()
        } else {
            legal.next()
        }
    }
}

fn whole(fault: Fault, loads: bool) -> Engine {
    Engine::new().seconds(0).on("game.play", move |request: Value| {
        let (mut state, mut steps) = (State::of(&request, loads), Vec::new());
        loop {
            let (legal, played) = (state.legal(), steps.len());
            let mut views = [0, 1].map(|seat| state.view(seat, fault));
            if fault == Fault::CountsMoves {
                views.iter_mut().for_each(|shown| shown["view"]["moves"] = played.into());
            }
            steps.push(json!({"seat": state.seat, "moves": legal, "position": state, "views": views, "bot": state.bot(fault)}));
            let card = request["moves"].get(played).cloned().or(legal.last().map(|card| json!(card)));
            let Some(card) = card.filter(|_| request["limit"] != played) else {
                return json!({"steps": steps, "result": legal.is_empty().then_some([0, 0])});
            };
            if state.play(&card).is_none() {
                return json!({"error": "not legal"});
            }
            steps[played]["move"] = card;
        }
    })
}

fn stepwise(fault: Fault) -> Engine {
    let state = |request: &Value| State::deserialize(&request["state"]).unwrap();
    Engine::new().seconds(0)
        .on("game.new", |request: Value| json!({"state": State::of(&request, true)}))
        .on("game.position", |request: Value| json!({"position": request["state"]}))
        .on("game.legal", move |request: Value| json!({"seat": state(&request).seat, "moves": state(&request).legal()}))
        .on("game.view", move |request: Value| state(&request).view(request["seat"].as_u64().unwrap() as usize, fault))
        .on("game.apply", move |request: Value| {
            let mut state = state(&request);
            state.play(&request["move"]).map_or(json!({"error": "not legal"}), |()| json!({"state": state}))
        })
}

#[track_caller]
fn fails(rules: &str, engine: Engine, blamed: &[&str], words: &str) {
    let report = engine
        .check(project(rules).path("spec/rules.md"))
        .unwrap()
        .to_string();
    let names = report
        .lines()
        .filter_map(|line| line.strip_prefix("FAIL")?.split_whitespace().next());
    let names: Vec<_> = names.filter(|name| !name.starts_with("fuzz.")).collect();
    assert_eq!(names, blamed, "{report}");
    assert!(report.contains(words), "{report}");
}

#[test]
fn a_right_engine_passes_whatever_its_view_looks_like() {
    for fault in [
        Fault::None,
        Fault::ListsUnseen,
        Fault::DeclaresHidden,
        Fault::CountsMoves,
    ] {
        fails(RULES, whole(fault, true), &[], "2 passed");
    }
    fails(RULES, whole(Fault::None, false), &[], "2 passed");
    fails(RULES, stepwise(Fault::None), &[], "2 passed");
}

#[test]
fn the_report_says_when_an_encoded_leak_could_not_have_been_found() {
    for loads in [false, true] {
        let rules = project(RULES);
        let report = whole(Fault::None, loads).check(rules.path("spec/rules.md"));
        let report = report.unwrap().to_string();
        assert_eq!(report.contains("encoded leaks"), !loads, "{report}");
    }
}

#[test]
fn a_plain_leak_is_found_in_an_engine_that_cannot_start_from_a_position() {
    fails(
        RULES,
        whole(Fault::ShowsNext, false),
        &["view.hands"],
        "at view.debug.next",
    );
    fails(
        RULES,
        whole(Fault::ShowsNumbers, false),
        &["view.number"],
        "hides `numbers[",
    );
}

#[test]
fn an_encoded_or_derived_leak_is_found_by_a_redeal_over_either_protocol() {
    for (fault, place) in [
        (Fault::Encodes, "view.token"),
        (Fault::CountsAces, "view.risk"),
        (Fault::CountsAcesLate, "view.risk"),
        (Fault::SortsByStock, "view.mine"),
        (Fault::ShowsNext, "view.debug.next"),
    ] {
        for engine in [whole(fault, true), stepwise(fault)] {
            fails(RULES, engine, &["view.hands"], place);
        }
    }
}

#[test]
fn a_bot_that_looks_at_another_hand_is_found_with_the_card_that_swayed_it() {
    fails(
        RULES,
        whole(Fault::BotPeeks, true),
        &["game.keeps-secrets"],
        "As in `",
    );
}

#[test]
fn one_leak_hides_neither_another_nor_a_bot_that_peeks() {
    let report = whole(Fault::Everything, true).check(project(RULES).path("spec/rules.md"));
    let report = report.unwrap().to_string();
    for words in ["at view.next", "hides `numbers[", "the bot plays"] {
        assert!(report.contains(words), "{report}");
    }
}

#[test]
fn a_time_or_an_id_in_a_view_is_no_leak_and_hides_none() {
    for fault in [Fault::TellsTime, Fault::CountsAcesBesideTime] {
        let report = whole(fault, true).check(project(RULES).path("spec/rules.md"));
        let report = report.unwrap().to_string();
        let leaks = fault != Fault::TellsTime;
        assert_eq!(report.contains("FAIL  view.hands"), leaks, "{report}");
        assert_eq!(report.contains(".note changes when"), leaks, "{report}");
    }
}

#[test]
fn a_view_under_no_decision_is_the_general_check() {
    let rules = RULES.replace(" [decision: view.hands]", "");
    fails(
        &rules,
        whole(Fault::CountsAces, true),
        &["game.keeps-secrets"],
        "view.risk",
    );
}

#[test]
fn the_position_of_a_failure_is_drawn() {
    fails(RULES, whole(Fault::ShowsNext, true), &["view.hands"], "♥");
}

#[test]
fn an_engine_that_says_it_trusts_its_moves_is_offered_no_illegal_one() {
    let engine = |trusts: bool| {
        Engine::new().seconds(0)
            .on("game.new", move |_: Value| json!({"state": 0, "trusts_moves": trusts}))
            .on("game.legal", |request: Value| json!({"seat": 0, "moves": if request["state"] == 0 { vec![1] } else { vec![] }}))
            .on("game.apply", |_: Value| json!({"state": 1}))
    };
    let rules = super::decision("small", "rule.always((p) => p < 2);");
    fails(
        &rules,
        engine(false),
        &["game.refuses-illegal"],
        "is accepted",
    );
    fails(&rules, engine(true), &[], "1 passed");
}
