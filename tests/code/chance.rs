//! Engines whose deals and draws are wrong in one way each, and right ones that look odd.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use renuncio::{Engine, Report};
use serde_json::{Value, json};

use super::{decision, project};

struct Chance(ChaCha8Rng);

impl Chance {
    fn of(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    /// `reach` is how many places the card at a place may be swapped with.
    fn swapped<T>(&mut self, mut cards: Vec<T>, reach: impl Fn(usize) -> usize) -> Vec<T> {
        for place in (0..cards.len()).rev() {
            let other = self.below(reach(place));
            cards.swap(place, other);
        }
        cards
    }

    fn shuffled<T>(&mut self, cards: Vec<T>) -> Vec<T> {
        self.swapped(cards, |place| place + 1)
    }

    fn dice(&mut self, count: usize, faces: usize) -> Vec<usize> {
        (0..count).map(|_| 1 + self.below(faces)).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Load {
    None,
    Seeded,
    Unseeded,
}

/// A game of so many `turns`, whose only move is `go`.
fn engine(
    turns: u64,
    load: Load,
    deal: impl Fn(&mut Chance) -> Value + Send + Sync + 'static,
    go: impl Fn(&mut Value, &mut Chance) + Send + Sync + 'static,
) -> Engine {
    Engine::new()
        .seconds(0)
        .on("game.play", move |request: Value| {
            let seed = request["seed"].as_str().unwrap().parse().unwrap();
            let mut chance = Chance::of(seed);
            let mut position = match (&request["position"], load) {
                (Value::Null, _) => deal(&mut chance),
                (_, Load::None) => return json!({"error": "there is no load"}),
                (given, Load::Seeded) => given.clone(),
                (given, Load::Unseeded) => {
                    chance = Chance::of(0);
                    given.clone()
                }
            };
            let mut steps = Vec::new();
            loop {
                let turn = position["turn"].as_u64().unwrap();
                let moves = Vec::from_iter((turn < turns).then_some("go"));
                let given = request["moves"].get(steps.len());
                if given.is_some_and(|given| given != "go" || moves.is_empty()) {
                    return json!({"error": "not legal"});
                }
                let mut step =
                    json!({"seat": position["seat"], "moves": moves, "position": position});
                if moves.is_empty() || request["limit"] == steps.len() {
                    steps.push(step);
                    let result = moves.is_empty().then(|| json!({"scores": [0, 0]}));
                    return json!({"steps": steps, "result": result});
                }
                step["move"] = "go".into();
                steps.push(step);
                position["turn"] = (turn + 1).into();
                go(&mut position, &mut chance);
            }
        })
}

fn rules(turns: u64, decisions: &[(&str, &str)]) -> String {
    let play = format!(
        "rule.offer(() => ['go']);
        rule.effect((p) => {{ p.turn += 1; }});
        rule.result((p) => (p.turn >= {turns} ? {{ scores: [0, 0] }} : null));"
    );
    let game = "```yaml\ngame: {name: chance, seats: 2, unordered: [hands, bag]}\n```\n";
    let all = [&[("play", play.as_str())], decisions].concat();
    (all.iter()).fold(game.to_owned(), |text, (id, code)| {
        text + &decision(id, code)
    })
}

fn check(rules: &str, engine: Engine) -> Report {
    engine.check(project(rules).path("spec/rules.md")).unwrap()
}

#[track_caller]
fn assert_passes(rules: &str, engine: Engine) {
    let report = check(rules, engine);
    let text = report.to_string();
    assert!(report.passed() && !text.contains("doubt"), "{text}");
}

/// Only that decision fails, and with all these words.
#[track_caller]
fn assert_fails(rules: &str, engine: Engine, blamed: &str, words: &[&str]) {
    let report = check(rules, engine).to_string();
    let failed = (report.lines())
        .filter_map(|line| line.strip_prefix("FAIL")?.split_whitespace().next())
        .filter(|name| !name.starts_with("fuzz."));
    assert_eq!(Vec::from_iter(failed), [blamed], "{report}");
    let text = Vec::from_iter(report.split_whitespace()).join(" ");
    assert!(words.iter().all(|words| text.contains(words)), "{report}");
}

fn pack(size: usize) -> Vec<String> {
    (10..10 + size).map(|number| format!("c{number}")).collect()
}

/// Two hands of three, and a stock. Whoever holds the lowest card of the two hands begins.
fn cards(size: usize) -> String {
    let deal = format!(
        "rule.start((draw) => {{
          const stock = draw.shuffle({});
          const hands = [stock.splice(0, 3), stock.splice(0, 3)];
          return {{ seat: hands[0].includes(hands.flat().sort()[0]) ? 0 : 1, turn: 0, hands, stock }};
        }});",
        json!(pack(size))
    );
    rules(1, &[("deal", &deal)])
}

fn dealt(cards: &[String]) -> Value {
    let seat = usize::from(cards[..3].iter().min() > cards[3..6].iter().min());
    json!({"seat": seat, "turn": 0, "hands": [cards[..3], cards[3..6]], "stock": cards[6..]})
}

fn dealing(deal: impl Fn(&mut Chance) -> Value + Send + Sync + 'static) -> Engine {
    engine(1, Load::Seeded, deal, |_, _| {})
}

#[test]
fn a_fair_deal_passes_with_sorted_hands_and_fields_of_the_engines_own() {
    let deal = |chance: &mut Chance| {
        let mut cards = chance.shuffled(pack(12));
        cards[..3].sort();
        let mut deal = dealt(&cards);
        deal["table_name"] = "always the same".into();
        deal["pack_as_bought"] = pack(12).into();
        deal
    };
    assert_passes(&cards(12), dealing(deal));
}

#[test]
fn a_deal_that_cannot_come_fails() {
    type Fault = fn(&mut Value, &mut Chance);
    let faults: [(Fault, &str); 4] = [
        (
            |deal, _| deal["seat"] = 0.into(),
            "`seat` is 0, and should be 1",
        ),
        (
            |deal, _| deal["stock"][0] = deal["hands"][0][0].clone(),
            "Compared with the nearest deal",
        ),
        (
            |deal, _| _ = deal["hands"][1].as_array_mut().unwrap().pop(),
            "`hands[1]` is",
        ),
        // Too rare for the ordinary games.
        (
            |deal, chance| {
                if chance.below(1000) == 0 {
                    deal["stock"][0] = deal["stock"][1].clone();
                }
            },
            "with seed",
        ),
    ];
    for (fault, words) in faults {
        let deal = move |chance: &mut Chance| {
            let mut deal = dealt(&chance.shuffled(pack(12)));
            fault(&mut deal, chance);
            deal
        };
        let words = ["`rule.start` cannot give", words];
        assert_fails(&cards(12), dealing(deal), "deal", &words);
    }
}

#[test]
fn swapping_with_any_place_fails_for_a_small_pack_and_a_large_one() {
    for size in [12, 52] {
        let deal = move |chance: &mut Chance| dealt(&chance.swapped(pack(size), |_| size));
        assert_fails(&cards(size), dealing(deal), "deal", &["deals are not fair"]);
    }
}

#[test]
fn a_shuffle_that_never_leaves_a_card_in_place_fails() {
    let deal = |chance: &mut Chance| dealt(&chance.swapped(pack(12), |place| place.max(1)));
    assert_fails(
        &cards(12),
        dealing(deal),
        "deal",
        &["in 0.0 % of 5000 deals"],
    );
}

#[test]
fn a_seed_of_16_bits_gives_too_few_deals() {
    let deal =
        |chance: &mut Chance| dealt(&Chance::of(chance.below(1 << 16) as u64).shuffled(pack(12)));
    assert_fails(
        &cards(12),
        dealing(deal),
        "deal",
        &["an earlier outcome comes again"],
    );
}

#[test]
fn a_short_pack_and_an_unfair_first_player_are_each_blamed_on_their_own_start() {
    let hands = format!(
        "rule.start((draw) => ({{ turn: 0, hands: [draw.some({}, 3)] }}));",
        json!(pack(12))
    );
    let first = "rule.start((draw) => ({ seat: draw.int(0, 1) }));";
    let rules = rules(1, &[("deal", &hands), ("first", first)]);
    let deal = |size, percent| {
        dealing(move |chance| {
            let seat = usize::from(chance.below(100) < percent);
            json!({"seat": seat, "turn": 0, "hands": [chance.shuffled(pack(size))[..3]]})
        })
    };
    assert_fails(
        &rules,
        deal(11, 50),
        "deal",
        &["`hands[0]` holds c21 in 0.0 %"],
    );
    assert_fails(&rules, deal(12, 60), "first", &["`seat` is"]);
}

const START: &str = "rule.start(() => ({ seat: 0, turn: 0, dice: [], points: 0 }));";
const ROLL: &str =
    "rule.effect((p, move, draw) => { p.dice = [1, 2, 3, 4, 5].map(() => draw.int(1, 6)); });";
const SCORE: &str = "rule.effect((p) => { p.points += p.dice.reduce((a, b) => a + b); });";

fn dice() -> String {
    rules(2, &[("start", START), ("roll", ROLL), ("score", SCORE)])
}

fn rolling(roll: fn(&mut Chance) -> Vec<usize>, score: fn(&[usize]) -> usize) -> Engine {
    let start = |_: &mut Chance| json!({"seat": 0, "turn": 0, "dice": [], "points": 0});
    engine(2, Load::None, start, move |position, chance| {
        let dice = roll(chance);
        position["points"] = (position["points"].as_u64().unwrap() + score(&dice) as u64).into();
        position["dice"] = dice.into();
    })
}

fn sum(dice: &[usize]) -> usize {
    dice.iter().sum()
}

#[test]
fn five_fair_dice_pass_in_a_whole_game_and_in_a_part_of_one() {
    let fair = || rolling(|chance| chance.dice(5, 6), sum);
    assert_passes(&dice(), fair());
    assert_passes(&decision("roll", ROLL), fair());
}

#[test]
fn dice_that_are_unfair_or_have_a_seven_fail() {
    type Roll = fn(&mut Chance) -> Vec<usize>;
    let rolls: [(Roll, &str); 4] = [
        (|chance| chance.dice(5, 7), "no draw explains"),
        (|chance| chance.dice(5, 5), "`dice` holds 6 in 0.0 %"),
        (
            |chance| [chance.dice(4, 6), vec![3]].concat(),
            "`dice[4]` is 3 in 100.0 %",
        ),
        (
            |chance| chance.dice(1, 6).repeat(5),
            "`dice` has 1 different items in 100.0 %",
        ),
    ];
    for (roll, words) in rolls {
        assert_fails(&dice(), rolling(roll, sum), "roll", &[words]);
    }
    let no_six = rolling(|chance| chance.dice(5, 5), sum);
    assert_fails(&decision("roll", ROLL), no_six, "roll", &["not fair"]);
}

#[test]
fn a_wrong_score_of_fair_dice_is_not_taken_for_unfairness() {
    let highest = |dice: &[usize]| dice.iter().copied().max().unwrap();
    for score in [highest, |_: &[usize]| 1000] {
        let engine = rolling(|chance| chance.dice(5, 6), score);
        assert_fails(&dice(), engine, "score", &["`points` is"]);
    }
}

/// One game in 400 has a reshuffle.
fn refills() -> String {
    let deal = format!(
        "rule.start((draw) => ({{ seat: 0, turn: 0, wait: draw.int(0, 399), pile: draw.some({}, 8), stock: [] }}));",
        json!(pack(12))
    );
    let refill = "rule.effect((p, move, draw) => { if (p.wait === 0) p.stock = draw.shuffle(p.pile.splice(0)); });";
    rules(1, &[("deal", &deal), ("refill", refill)])
}

fn refilling(load: Load, shuffle: fn(&mut Chance, Vec<Value>) -> Vec<Value>) -> Engine {
    let deal = |chance: &mut Chance| {
        let (wait, pile) = (chance.below(400), chance.shuffled(pack(12)));
        json!({"seat": 0, "turn": 0, "wait": wait, "pile": pile[..8], "stock": []})
    };
    engine(1, load, deal, move |position, chance| {
        if position["wait"] == 0 {
            let pile = std::mem::take(position["pile"].as_array_mut().unwrap());
            position["stock"] = shuffle(chance, pile).into();
        }
    })
}

#[test]
fn a_rare_reshuffle_is_weighed_through_load() {
    assert_passes(&refills(), refilling(Load::Seeded, Chance::shuffled));
    let moving = refilling(Load::Seeded, |chance, pile| {
        chance.swapped(pile, |place| place.max(1))
    });
    assert_fails(
        &refills(),
        moving,
        "refill",
        &["draws are not fair", "in 0.0 %"],
    );
}

#[test]
fn a_card_that_is_lost_in_a_rare_reshuffle_fails() {
    let losing = refilling(Load::Seeded, |chance, pile| {
        chance.shuffled(pile).split_off(1)
    });
    let report = check(&refills(), losing).to_string();
    assert!(
        report.contains("FAIL  refill") && report.contains("no draw explains"),
        "{report}"
    );
}

#[test]
fn a_pile_that_is_only_turned_over_fails() {
    let turning = refilling(Load::Seeded, |_, pile| pile.into_iter().rev().collect());
    assert_fails(&refills(), turning, "refill", &["in 100.0 %"]);
}

#[test]
fn a_rare_reshuffle_that_cannot_be_loaded_is_untested_and_not_called_unfair() {
    for (load, words) in [
        (Load::None, "give the adapter a `load`"),
        (Load::Unseeded, "same outcome for every seed"),
    ] {
        let report = check(&refills(), refilling(load, Chance::shuffled));
        let text = Vec::from_iter(report.to_string().split_whitespace()).join(" ");
        assert!(!text.contains("not fair"), "{report}");
        assert!(!report.passed() && text.contains(words), "{report}");
    }
}

/// Loaded, the engine would always draw the same card, while its die varies with the seed.
#[test]
fn an_engine_may_draw_from_the_top_of_what_it_shuffled_beforehand() {
    let pack = json!(pack(6));
    let sources = [
        (
            "bag",
            pack.clone(),
            "p.bag.splice(draw.int(0, 5), 1)[0]".to_owned(),
        ),
        ("own_stock", Value::Null, format!("draw.one({pack})")),
    ];
    for (field, bag, card) in sources {
        let start = format!("rule.start(() => ({{ seat: 0, turn: 0, bag: {bag} }}));");
        let take = format!(
            "rule.effect((p, move, draw) => {{ if (p.turn === 4) p.last = [{card}, draw.int(1, 6)]; }});"
        );
        let deal = move |chance: &mut Chance| json!({"seat": 0, "turn": 0, field: chance.shuffled(self::pack(6))});
        let engine = engine(4, Load::Seeded, deal, move |position, chance| {
            if position["turn"] == 4 {
                let card = position[field].as_array_mut().unwrap().remove(0);
                position["last"] = json!([card, 1 + chance.below(6)]);
            }
        });
        assert_passes(&rules(4, &[("start", &start), ("take", &take)]), engine);
    }
}
