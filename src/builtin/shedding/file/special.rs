//! The `special_cards` of a variant file: which cards each rule speaks of, and what they do.

use super::{Code, MOST_CARDS, Reader, is_same_name, written};
use crate::base::text;
use crate::builtin::shedding::card::{Card, Cards};
use crate::builtin::shedding::variant::{Action, Target};
use crate::spec::Node;

/// `draw` takes its number from `count`.
const ACTIONS: [(&str, Action); 9] = [
    ("skip_turn", Action::SkipTurn),
    ("draw_two", Action::Draw(2)),
    ("draw", Action::Draw(0)),
    ("change_color", Action::ChangeColor),
    ("reverse", Action::Reverse),
    ("play_again", Action::PlayAgain),
    ("take_all", Action::TakeAll),
    ("clear_table", Action::ClearTable),
    ("none", Action::None),
];

const SYNONYMS: [(&str, Action); 3] = [
    ("skip", Action::SkipTurn),
    ("change_colour", Action::ChangeColor),
    ("change_suit", Action::ChangeColor),
];

/// A rule as it is written. A part that could not be read is `None`, and has been reported.
struct Rule<'n> {
    node: &'n Node,
    target: Option<Target>,
    action: Option<Action>,
}

impl Reader<'_> {
    /// A mapping from cards to actions, or a list of rules as the registry's editor saves them.
    pub(super) fn special_cards(
        &mut self,
        node: Option<&Node>,
        deck: Option<Cards>,
    ) -> Vec<(Target, Action)> {
        let Some(node) = node else { return Vec::new() };
        let rules: Vec<Rule> = match node.as_list() {
            Some(list) => list.iter().map(|item| self.listed_rule(item)).collect(),
            None => {
                let entries = self.entries(node, "`special_cards`").iter();
                entries
                    .map(|(key, value)| self.keyed_rule(key, value))
                    .collect()
            }
        };
        let distinct = self.distinct(&rules);
        if let Some(deck) = deck {
            self.check_reach(&distinct, deck);
        }
        let whole = |rule: &Rule| rule.target.zip(rule.action);
        rules.iter().filter_map(whole).collect()
    }

    fn keyed_rule<'n>(&mut self, key: &str, node: &'n Node) -> Rule<'n> {
        let target = self.target(key, node);
        let [action, count] = match node.as_map() {
            Some(_) => self.fields(node, "a rule", ["action", "count"]),
            None => [Some(node).filter(|node| !node.is_null()), None],
        };
        let action = self.action(action, count, node);
        Rule {
            node,
            target,
            action,
        }
    }

    fn listed_rule<'n>(&mut self, node: &'n Node) -> Rule<'n> {
        if node.as_map().is_none() {
            let message = "a rule in a list must be a mapping, such as {rank: 7, action: draw_two}";
            self.report(Code::InvalidValue, node, message);
            return Rule {
                node,
                target: None,
                action: None,
            };
        }
        let keys = ["card", "rank", "suit", "color", "action", "count"];
        let [parts @ .., action, count] = self.fields(node, "a rule", keys);
        let words: Vec<String> = parts.into_iter().flatten().map(written).collect();
        let target = if words.is_empty() {
            self.report(
                Code::MissingField,
                node,
                "a rule needs a `card`, `rank` or `suit`",
            );
            None
        } else {
            self.target(&words.join(" "), node)
        };
        let action = self.action(action, count, node);
        Rule {
            node,
            target,
            action,
        }
    }

    /// Reads `7`, `spades`, `7s`, `7 of spades`, `7-All` or `joker`.
    pub(super) fn target(&mut self, text: &str, node: &Node) -> Option<Target> {
        let lower = text.to_lowercase();
        let all_words = lower.split([' ', '-', '_']);
        let words: Vec<&str> =
            (all_words.filter(|word| !["", "of", "all"].contains(word))).collect();
        let target = match words[..] {
            ["joker", ref suits @ ..] | [ref suits @ .., "joker"] => {
                return self.joker(suits.is_empty(), node);
            }
            [word] => (word.parse().map(Target::Rank))
                .or_else(|_| word.parse().map(Target::Suit))
                .or_else(|_| word.parse().map(Target::Card))
                .ok(),
            [rank, suit] => (rank.parse().ok().zip(suit.parse().ok()))
                .map(|(rank, suit)| Target::Card(Card::new(rank, suit))),
            _ => None,
        };
        if target.is_none() {
            let message = format!(
                "`{text}` is not a card (7s), a rank (A, 2 to 10, J, Q, K), a suit (spades) or `joker`"
            );
            self.report(Code::UnknownCard, node, message);
        }
        target
    }

    fn joker(&mut self, is_of_all_suits: bool, node: &Node) -> Option<Target> {
        if is_of_all_suits != self.planted.joker_as_coded {
            return Some(Target::Card(Card::JOKER));
        }
        let message = "a joker cannot be limited to one suit or colour: write `joker` alone";
        self.report(Code::InvalidJokerConfig, node, message);
        None
    }

    fn action(&mut self, name: Option<&Node>, count: Option<&Node>, rule: &Node) -> Option<Action> {
        let Some(node) = name else {
            self.report(Code::MissingField, rule, "a rule needs an `action`");
            return None;
        };
        let name = written(node);
        let found = (ACTIONS.iter().chain(&SYNONYMS)).find(|(known, _)| is_same_name(known, &name));
        match (found.map(|&(_, action)| action), count) {
            (Some(Action::Draw(0)), Some(count)) => {
                return Some(Action::Draw(self.number(count, "count", 1..=MOST_CARDS)));
            }
            (Some(Action::Draw(0)), None) => {
                self.report(Code::MissingField, rule, "`draw` needs a `count` of cards");
            }
            (Some(action), None) => return Some(action),
            (Some(_), Some(count)) => {
                let message = format!("only `draw` takes a `count`, and `{name}` does not");
                self.report(Code::InvalidValue, count, message);
            }
            (None, _) if self.planted.unknown_action_ignored => {}
            (None, _) => {
                let names = ACTIONS.map(|(known, _)| known);
                let mut hint = text::suggestion(&name, names);
                if hint.is_empty() {
                    hint = format!(": the actions are {}", names.join(", "));
                }
                self.report(
                    Code::UnknownAction,
                    node,
                    format!("unknown action `{name}`{hint}"),
                );
            }
        }
        None
    }

    /// The first rule for each target.
    fn distinct<'n>(&mut self, rules: &[Rule<'n>]) -> Vec<(Target, &'n Node)> {
        let mut distinct: Vec<(Target, &Node)> = Vec::new();
        for rule in rules {
            let Some(target) = rule.target else { continue };
            match distinct.iter().find(|(other, _)| *other == target) {
                None => distinct.push((target, rule.node)),
                Some(_) if self.planted.duplicates_swallowed => {}
                Some((_, first)) => {
                    let place = match first.line {
                        0 => String::new(),
                        line => format!(", on line {line}"),
                    };
                    let message = format!("`{target}` already has a rule{place}");
                    self.report(Code::DuplicateCardRule, rule.node, message);
                }
            }
        }
        distinct
    }

    fn check_reach(&mut self, rules: &[(Target, &Node)], deck: Cards) {
        for &(target, node) in rules {
            let is_overridden = |card| {
                let mut others = rules.iter().map(|(other, _)| other);
                others.any(|other| other.precedence() > target.precedence() && other.covers(card))
            };
            let mut covered = deck.kinds().filter(|&card| target.covers(card)).peekable();
            let cause = if covered.peek().is_none() {
                "the deck has no such card"
            } else if covered.all(is_overridden) && !self.planted.shadows_unseen {
                "each of its cards has a narrower rule"
            } else {
                continue;
            };
            let message = format!("the rule for `{target}` can never fire: {cause}");
            self.report(Code::UnreachableRule, node, message);
        }
    }
}
