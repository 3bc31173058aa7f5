//! Reads a variant file, and reports everything that is wrong with it at once.

mod special;

use std::fmt::Write;
use std::ops::RangeInclusive;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::card::{Card, Cards, MAX_COPIES, MAX_JOKERS, Rank, Suit};
use super::variant::{Drawing, EmptyStock, MAX_SEATS, Variant};
use crate::base::text;
use crate::builtin::shedding::faults::Planted;
use crate::spec::{Node, SpecError, show};

const FORMAT: u32 = 1;
/// The most cards that one rule can deal or make a player draw.
const MOST_CARDS: u32 = 100;
const MOST_POINTS: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[schemars(rename = "SheddingErrorCode")]
pub enum Code {
    InvalidJokerConfig,
    DuplicateCardRule,
    UnknownCard,
    UnknownAction,
    UnreachableRule,
    DeckTooSmall,
    UnknownField,
    MissingField,
    InvalidValue,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub code: Code,
    pub line: usize,
    pub message: String,
}

impl Problem {
    pub fn describe(&self) -> String {
        let code = show(&crate::adapter::to_reply(&self.code));
        format!("{code}: {}", self.message)
    }
}

/// The variant in a YAML or JSON file, and its definition as requests carry it.
pub fn parse(file: &str, text: &str) -> Result<(Variant, Value), SpecError> {
    let root = Node::parse_with_repeats(text, file, 1)?;
    let variant = read(&root, &Planted::NONE).map_err(|problems| {
        let plural = if problems.len() == 1 { "" } else { "s" };
        let mut cause = format!("the variant has {} error{plural}", problems.len());
        for problem in problems {
            let _ = write!(cause, "\n  {file}:{}: {}", problem.line, problem.describe());
        }
        SpecError::new(file, 0, cause)
    })?;
    Ok((variant, root.to_json()))
}

/// The variant that a request defines.
pub fn from_json(definition: &Value, planted: &Planted) -> Result<Variant, Vec<Problem>> {
    read(&Node::of_json(definition, 0), planted)
}

fn read(root: &Node, planted: &Planted) -> Result<Variant, Vec<Problem>> {
    let mut reader = Reader {
        planted,
        problems: Vec::new(),
    };
    let variant = reader.variant(root);
    let mut problems = reader.problems;
    problems.sort_by_key(|problem| problem.line);
    if planted.first_error_only {
        problems.truncate(1);
    }
    match problems.is_empty() {
        true => Ok(variant),
        false => Err(problems),
    }
}

/// Whether two names differ only as `initialCards` and `initial_cards` do.
fn is_same_name(left: &str, right: &str) -> bool {
    let letters = |name: &str| name.replace(['_', '-', ' '], "").to_lowercase();
    letters(left) == letters(right)
}

fn written(node: &Node) -> String {
    show(&node.to_json())
}

/// A list's items. A lone value stands for a list of one.
fn items(node: &Node) -> &[Node] {
    node.as_list().unwrap_or(std::slice::from_ref(node))
}

/// Notes each problem and carries on. What it returns after a problem is only a stand-in.
struct Reader<'a> {
    planted: &'a Planted,
    problems: Vec<Problem>,
}

impl Reader<'_> {
    fn report(&mut self, code: Code, node: &Node, message: impl Into<String>) {
        self.problems.push(Problem {
            code,
            line: node.line,
            message: message.into(),
        });
    }

    /// What `read` gives, unless it met a problem. Checks that build on a stand-in would mislead.
    fn if_sound<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let before = self.problems.len();
        let value = read(self);
        (self.problems.len() == before).then_some(value)
    }

    fn entries<'n>(&mut self, node: &'n Node, what: &str) -> &'n [(String, Node)] {
        if node.as_map().is_none() && !node.is_null() {
            self.report(
                Code::InvalidValue,
                node,
                format!("{what} must be a mapping"),
            );
        }
        node.as_map().unwrap_or_default()
    }

    fn fields<'n, const N: usize>(
        &mut self,
        node: &'n Node,
        what: &str,
        keys: [&str; N],
    ) -> [Option<&'n Node>; N] {
        let mut found = [None; N];
        for (key, value) in self.entries(node, what) {
            match keys.iter().position(|known| is_same_name(known, key)) {
                Some(index) if found[index].is_none() => found[index] = Some(value),
                Some(_) => {
                    self.report(Code::InvalidValue, value, format!("`{key}` is given twice"))
                }
                None => {
                    let hint = text::suggestion(key, keys);
                    self.report(
                        Code::UnknownField,
                        value,
                        format!("{what} has no `{key}`{hint}"),
                    );
                }
            }
        }
        found.map(|value| value.filter(|value| !value.is_null()))
    }

    fn number(&mut self, node: &Node, key: &str, range: RangeInclusive<u32>) -> u32 {
        let (text, (low, high)) = (written(node), range.into_inner());
        let number = text.trim().parse().ok();
        number
            .filter(|number| (low..=high).contains(number))
            .unwrap_or_else(|| {
                let message =
                    format!("`{key}` takes a whole number from {low} to {high}, not `{text}`");
                self.report(Code::InvalidValue, node, message);
                low
            })
    }

    /// The first meaning is the default.
    fn choice<T: Copy>(&mut self, node: Option<&Node>, key: &str, meanings: &[(&str, T)]) -> T {
        let Some(node) = node else {
            return meanings[0].1;
        };
        let text = written(node);
        let found = meanings.iter().find(|(word, _)| is_same_name(word, &text));
        if found.is_none() {
            let words: Vec<&str> = meanings.iter().map(|(word, _)| *word).collect();
            let message = format!("`{key}` takes one of {}, not `{text}`", words.join(", "));
            self.report(Code::InvalidValue, node, message);
        }
        found.unwrap_or(&meanings[0]).1
    }

    fn flag(&mut self, node: Option<&Node>, key: &str) -> Option<bool> {
        let meanings = [
            ("true", true),
            ("false", false),
            ("yes", true),
            ("no", false),
        ];
        node.map(|_| self.choice(node, key, &meanings))
    }

    fn card_word<T: FromStr<Err = String>>(&mut self, word: &str, node: &Node) -> Option<T> {
        let parsed = word.parse();
        (parsed.map_err(|cause| self.report(Code::UnknownCard, node, cause))).ok()
    }

    fn card_words<T: FromStr<Err = String>>(&mut self, list: &Node) -> Vec<T> {
        let words = items(list).iter();
        (words.filter_map(|node| self.card_word(&written(node), node))).collect()
    }

    #[rustfmt::skip]
    fn variant(&mut self, root: &Node) -> Variant {
        let [
            format, _, _, _, players, deck, initial_cards, special_cards, draw, draw_by_choice,
            stack_draws, stack_skips, play_after_penalty, wild_on_wild, first_card, empty_stock,
            when_blocked, finish_penalty, points,
        ] = self.fields(root, "a variant", [
            "format", "id", "name", "description", "players", "deck", "initial_cards",
            "special_cards", "draw", "draw_by_choice", "stack_draws", "stack_skips",
            "play_after_penalty", "wild_on_wild", "first_card", "empty_stock", "when_blocked",
            "special_finish_penalty", "points",
        ]);
        self.choice(format, "format", &[(&FORMAT.to_string(), ())]);
        let players = self.if_sound(|reader| reader.players(players));
        let deck = self.if_sound(|reader| reader.deck(deck));
        Variant {
            initial_cards: self.initial_cards(initial_cards, root, players.as_deref(), deck),
            special_cards: self.special_cards(special_cards, deck),
            players: players.unwrap_or_default(),
            deck: deck.unwrap_or_default(),
            draw: self.choice(draw, "draw", &[
                ("one", Drawing::One),
                ("one_then_play", Drawing::OneThenPlay),
                ("until_playable", Drawing::UntilPlayable),
            ]),
            draw_by_choice: self.flag(draw_by_choice, "draw_by_choice").unwrap_or(false),
            stack_draws: self.flag(stack_draws, "stack_draws").unwrap_or(false),
            stack_skips: self.flag(stack_skips, "stack_skips").unwrap_or(false),
            play_after_penalty: self.flag(play_after_penalty, "play_after_penalty").unwrap_or(false),
            wild_on_wild: self.flag(wild_on_wild, "wild_on_wild").unwrap_or(true),
            first_card_is_plain: self.choice(first_card, "first_card", &[("any", false), ("plain", true)]),
            empty_stock: self.choice(empty_stock, "empty_stock", &[
                ("reshuffle", EmptyStock::Reshuffle),
                ("turn_over", EmptyStock::TurnOver),
                ("stay_empty", EmptyStock::StayEmpty),
            ]),
            fewest_cards_win_when_blocked: self.choice(when_blocked, "when_blocked", &[
                ("deadlock", false),
                ("fewest_cards", true),
            ]),
            special_finish_penalty: finish_penalty
                .map_or(0, |node| self.number(node, "special_finish_penalty", 0..=MOST_CARDS)),
            points: self.points(points),
        }
    }

    fn table_size(&mut self, node: &Node) -> usize {
        self.number(node, "players", 2..=MAX_SEATS as u32) as usize
    }

    fn players(&mut self, node: Option<&Node>) -> Vec<usize> {
        let Some(node) = node else {
            return vec![2, 3, 4];
        };
        if items(node).is_empty() {
            self.report(Code::InvalidValue, node, "`players` lists no table size");
        }
        let mut sizes: Vec<usize> =
            (items(node).iter().map(|size| self.table_size(size))).collect();
        sizes.sort_unstable();
        sizes.dedup();
        sizes
    }

    fn deck(&mut self, node: Option<&Node>) -> Cards {
        let keys = ["ranks", "suits", "copies", "jokers"];
        let [ranks, suits, copies, jokers] =
            node.map_or([None; 4], |node| self.fields(node, "`deck`", keys));
        let ranks: Vec<Rank> = ranks.map_or(Rank::all().collect(), |node| self.card_words(node));
        let suits: Vec<Suit> = suits.map_or(Suit::ALL.into(), |node| self.card_words(node));
        let copies = copies.map_or(1, |node| self.number(node, "copies", 1..=MAX_COPIES));
        let jokers = jokers.map_or(0, |node| self.number(node, "jokers", 0..=MAX_JOKERS));
        let mut deck = Cards::NONE;
        for card in Card::all() {
            let count = match card.rank().zip(card.suit()) {
                Some((rank, suit)) if ranks.contains(&rank) && suits.contains(&suit) => copies,
                Some(_) => 0,
                None => jokers,
            };
            (0..count).for_each(|_| deck.add(card));
        }
        if let Some(node) = node.filter(|_| deck.len() == jokers as usize) {
            self.report(Code::InvalidValue, node, "`deck` needs a rank and a suit");
        }
        deck
    }

    fn initial_cards(
        &mut self,
        node: Option<&Node>,
        root: &Node,
        players: Option<&[usize]>,
        deck: Option<Cards>,
    ) -> [usize; MAX_SEATS + 1] {
        let Some(node) = node else {
            self.report(Code::MissingField, root, "a variant needs `initial_cards`");
            return Default::default();
        };
        let Some(hands) = self.if_sound(|reader| reader.hand_sizes(node)) else {
            return Default::default();
        };
        let players = players.unwrap_or_default().iter().copied();
        if let Some(size) = players.clone().find(|&size| hands[size] == 0) {
            let message =
                format!("`initial_cards` gives no number for {size} players, nor `other`");
            self.report(Code::MissingField, node, message);
        }
        let turned = usize::from(!self.planted.no_card_to_turn);
        let needs = |size: usize| size * hands[size] + turned;
        if let Some((deck, size)) = deck.zip(players.max_by_key(|&size| needs(size)))
            && needs(size) > deck.len()
        {
            let message = format!(
                "{size} hands of {} and a card to turn up need {} cards, and the deck has {}",
                hands[size],
                needs(size),
                deck.len()
            );
            self.report(Code::DeckTooSmall, node, message);
        }
        hands
    }

    /// One number, or a mapping from table sizes and `other` to numbers. Zero where none is given.
    fn hand_sizes(&mut self, node: &Node) -> [usize; MAX_SEATS + 1] {
        let keys = ["other", "2", "3", "4", "5", "6", "7", "8"];
        let mut given = [None; MAX_SEATS];
        match node.as_map() {
            Some(_) => given = self.fields(node, "`initial_cards`", keys),
            None => given[0] = Some(node),
        }
        let mut number = |node| self.number(node, "initial_cards", 1..=MOST_CARDS) as usize;
        let given = given.map(|node| node.map(&mut number));
        std::array::from_fn(|size| given[size.saturating_sub(1)].or(given[0]).unwrap_or(0))
    }

    fn points(&mut self, node: Option<&Node>) -> [u32; Card::KINDS] {
        let mut given = Vec::new();
        for (key, value) in node.map_or(&[][..], |node| self.entries(node, "`points`")) {
            let worth = self.number(value, "points", 0..=MOST_POINTS);
            let Some(target) = self.target(key, value) else {
                continue;
            };
            if given.iter().any(|&(other, _)| other == target) {
                let message = format!("`points` for `{target}` are given twice");
                self.report(Code::DuplicateCardRule, value, message);
            } else {
                given.push((target, worth));
            }
        }
        let mut points = [1; Card::KINDS];
        for card in Card::all() {
            let covering = given.iter().filter(|(target, _)| target.covers(card));
            if let Some(&(_, worth)) = covering.max_by_key(|(target, _)| target.precedence()) {
                points[card.index()] = worth;
            }
        }
        points
    }
}
