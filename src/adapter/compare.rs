//! Whether a reply is the one that was expected. The matching is that of [`Pattern`]: this module
//! only says which bare lists have no order, and what else a reply may leave out.

use serde_json::{Map, Value, json};

use crate::adapter::{Operation, op_of, refusal};
use crate::base::text::suggestion;
use crate::spec::Node;
use crate::spec::pattern::{
    Comparison, Difference, Grouping, Pattern, Place, Yaml, children, includes, is_matcher,
};

/// A slip for `$in-order`.
const IN_ORDER: &str = "in_order";

#[derive(Debug)]
pub enum Match {
    Exact,
    /// The cause. For a near miss, it says what to write.
    Differs(String),
}

/// Whether `actual` is the reference's reply `expected`, which is plain JSON. It may have more fields.
/// `known` describes the operations of a game that has a notation.
pub fn agrees(known: &[Operation], request: &Value, expected: &Value, actual: &Value) -> bool {
    let is_plainly_right = refusal(actual).is_none() && includes(expected, actual);
    is_plainly_right || {
        let op = op_of(request);
        ReplyRules::new(op, Operation::named(known, op)).agree(expected, actual)
    }
}

/// Holds a reply to the `expect` of an example. `built_in` describes the operation if it is ours.
pub fn judge(op: &str, built_in: Option<&Operation>, expect: &Value, actual: &Value) -> Match {
    let rules = ReplyRules::new(op, built_in);
    if misspells_order(expect) && !keys(actual).contains(&IN_ORDER) {
        return Match::Differs(format!("`{IN_ORDER}` is no matcher: write `$in-order`"));
    }
    let as_written = rules.judge(expect, actual);
    match rules.respelled(expect, actual) {
        // `$not` must not hold merely because the reply spells a card another way.
        Some((expect, actual)) if has_matcher(&expect) || !matches!(as_written, Match::Exact) => {
            rules.judge(&expect, &actual)
        }
        _ => as_written,
    }
}

/// Whether what a record claims is part of `actual`. Null stands for a missing field too, and a
/// list of words may come in any order.
pub fn same(claimed: &Value, actual: &Value) -> bool {
    let pattern = ReplyRules::new("", None)
        .loose()
        .adapt(Pattern::literal(claimed), "");
    pattern.matches(actual).is_some()
}

/// Whether `expect` has `{in_order: [...]}`. As a plain field under `$not`, that would always hold.
pub fn misspells_order(expect: &Value) -> bool {
    children(expect).any(|inner| inner[IN_ORDER].is_array() || misspells_order(inner))
}

pub fn has_matcher(expect: &Value) -> bool {
    let has_key = |fields: &Map<_, _>| fields.keys().any(|key: &String| is_matcher(key));
    expect == "$any"
        || expect == "$absent"
        || expect.as_object().is_some_and(has_key)
        || children(expect).any(has_matcher)
}

/// Every key, at any depth.
pub fn keys(value: &Value) -> Vec<&str> {
    let own = value.as_object().into_iter().flat_map(Map::keys);
    own.map(String::as_str)
        .chain(children(value).flat_map(keys))
        .collect()
}

/// What the bare lists, nulls and special fields of one operation's reply mean.
#[derive(Clone, Copy)]
struct ReplyRules<'a> {
    op: &'a str,
    built_in: Option<&'a Operation>,
    /// Words come in any order and null may be missing, which tells a near miss from a wrong reply.
    is_loose: bool,
}

impl<'a> ReplyRules<'a> {
    fn new(op: &'a str, built_in: Option<&'a Operation>) -> Self {
        Self {
            op,
            built_in,
            is_loose: false,
        }
    }

    fn loose(self) -> Self {
        Self {
            is_loose: true,
            ..self
        }
    }

    fn agree(self, expected: &Value, actual: &Value) -> bool {
        let holds = |expected: &Value, actual: &Value| {
            let pattern = self.whole(Pattern::literal(expected), actual);
            pattern.matches(actual).is_some()
        };
        holds(expected, actual)
            || (self.respelled(expected, actual))
                .is_some_and(|(expected, actual)| holds(&expected, &actual))
    }

    fn judge(self, expect: &Value, actual: &Value) -> Match {
        // An `expect` that is no pattern was refused when its document was read.
        let pattern = Pattern::read_expectation(Yaml::new("", &Node::of_json(expect, 1)))
            .unwrap_or_else(|_| Pattern::literal(expect));
        let Some(slight) = self.whole(pattern.clone(), actual).difference(actual) else {
            return Match::Exact;
        };
        Match::Differs(
            match self.loose().whole(pattern, actual).difference(actual) {
                Some(difference) => difference.to_string(),
                None => advice(&slight, actual),
            },
        )
    }

    /// The pattern for a whole reply, where `error`, `reason` and a bot's `legal` mean more than they say.
    fn whole(self, pattern: Pattern<Value>, actual: &Value) -> Pattern<Value> {
        let (mut fields, mut matchers) = (Vec::new(), Vec::new());
        let parts = match pattern {
            Pattern::Group(Grouping::All, parts) => parts,
            other => vec![other],
        };
        for part in parts {
            match part {
                Pattern::Object(own) => fields = own,
                matcher => matchers.push(self.adapt(matcher, "")),
            }
        }
        if refusal(actual).is_some() && fields.iter().all(|(key, _)| key != "error") {
            return Pattern::Object(vec![("error".to_owned(), Pattern::Absent)]);
        }
        let fields = fields.into_iter().filter_map(|(key, field)| {
            let field = match (key.as_str(), field) {
                ("reason", _) if self.built_in.is_some() && actual["reason"].is_null() => {
                    return None;
                }
                ("legal", Pattern::Group(Grouping::List, moves)) if self.op.ends_with(".move") => {
                    let any_move = self.adapt(Pattern::Group(Grouping::OneOf, moves), "");
                    return Some(("move".to_owned(), any_move));
                }
                ("error", Pattern::Compare(Comparison::Like, wanted)) => match wanted {
                    Value::Null => Pattern::Absent,
                    Value::Bool(true) if refusal(actual).is_some() => Pattern::Any,
                    Value::String(_) => {
                        Pattern::Inner(Place::Contains, Box::new(Pattern::literal(&wanted)))
                    }
                    other => Pattern::literal(&other),
                },
                (_, field) => self.adapt(field, &key),
            };
            Some((key, field))
        });
        matchers.insert(0, Pattern::Object(fields.collect()));
        Pattern::Group(Grouping::All, matchers)
    }

    /// Gives each bare list, null and empty object under `field` its meaning.
    fn adapt(self, pattern: Pattern<Value>, field: &str) -> Pattern<Value> {
        let each = |items: Vec<_>, field| {
            items
                .into_iter()
                .map(|item| self.adapt(item, field))
                .collect()
        };
        match pattern {
            Pattern::Compare(Comparison::Like, Value::Null)
                if self.is_loose || self.built_in.is_some() =>
            {
                Pattern::Absent
            }
            Pattern::Object(fields) if fields.is_empty() && !self.is_loose => {
                Pattern::Compare(Comparison::Exactly, json!({}))
            }
            Pattern::Object(fields) => {
                let adapted = |(key, inner): (String, _)| {
                    let inner = self.adapt(inner, &key);
                    (key, inner)
                };
                Pattern::Object(fields.into_iter().map(adapted).collect())
            }
            Pattern::Group(Grouping::List, items) => {
                Pattern::Group(self.grouping(field, &items), each(items, ""))
            }
            Pattern::Group(grouping @ (Grouping::All | Grouping::OneOf), items) => {
                Pattern::Group(grouping, each(items, field))
            }
            Pattern::Group(grouping, items) => Pattern::Group(grouping, each(items, "")),
            // An allowance under `$not` would refuse more, not less.
            Pattern::Inner(Place::Not, inner) => {
                let exact = Self {
                    is_loose: false,
                    ..self
                };
                Pattern::Inner(Place::Not, Box::new(exact.adapt(*inner, field)))
            }
            Pattern::Inner(place, inner) => Pattern::Inner(place, Box::new(self.adapt(*inner, ""))),
            other => other,
        }
    }

    fn grouping(self, field: &str, items: &[Pattern<Value>]) -> Grouping {
        let is_word = |item: &Pattern<Value>| matches!(item, Pattern::Compare(_, Value::String(_)));
        match (field, self.built_in) {
            (_, Some(operation)) if operation.ordered.contains(&field) => Grouping::List,
            ("moves" | "legal", _) => Grouping::Distinct,
            ("cards", _) if self.op.rsplit('.').next() == Some("legal") => Grouping::Distinct,
            ("cards", _) => Grouping::Set,
            (_, Some(_)) if items.iter().any(is_word) => Grouping::Set,
            (_, None) if self.is_loose && items.iter().all(is_word) => Grouping::Set,
            _ => Grouping::List,
        }
    }

    /// Both sides in standard notation. The reply fills in the fields that `expected` leaves out.
    fn respelled(self, expected: &Value, actual: &Value) -> Option<(Value, Value)> {
        let tidy = self
            .built_in
            .filter(|_| refusal(actual).is_none())?
            .tidy_reply;
        let actual = tidy(actual).ok()?;
        let fields = expected.as_object()?;
        let mut whole = actual.as_object()?.clone();
        whole.extend(
            fields
                .clone()
                .into_iter()
                .filter(|(_, field)| !has_matcher(field)),
        );
        let whole = tidy(&whole.into()).unwrap_or_default();
        let respell = |(key, written): (&String, &Value)| {
            let standard = whole
                .get(key)
                .filter(|standard| !standard.is_object() && !has_matcher(written));
            (key.clone(), standard.unwrap_or(written).clone())
        };
        Some((fields.iter().map(respell).collect(), actual))
    }
}

/// What to write in place of an `expect` that nearly holds.
fn advice(difference: &Difference, reply: &Value) -> String {
    let Difference {
        path,
        expected,
        actual,
    } = difference;
    match actual {
        None => {
            let field = path.rsplit('.').next().unwrap_or(path);
            let others = keys(reply).into_iter().filter(|key| *key != field);
            format!(
                "the reply has no `{path}`, and `null` is expected: write `$absent` if it may be missing{}",
                suggestion(field, others)
            )
        }
        Some(actual) if difference.is_of_order() => format!(
            "`{path}` matches only in another order, {actual}: write `{{$set: {expected}}}` if any \
             order will do, or else `{{$in-order: {expected}}}`"
        ),
        Some(actual) if *expected == json!({"$exactly": {}}) => format!(
            "`{path}` is {actual}, and `{{}}` is expected: write `{{$exactly: {{}}}}` for an empty \
             object, or `$any`"
        ),
        Some(_) => format!(
            "`{path}` matches only if a list in it has no order or a `null` is missing: say so \
             with `$set` or `$absent`"
        ),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::{Match, Operation, ReplyRules, agrees, judge};
    use crate::spec::Node;

    /// Those of the game `ours` are described: cards are in small letters, and a stock has an order.
    fn operation(op: &str) -> Option<Operation> {
        let described = Operation::new::<Value, Value>("", "").ordered(&["stock"]);
        op.starts_with("ours.").then_some(Operation {
            tidy_reply: |reply| Ok(reply.to_string().to_lowercase().parse().unwrap()),
            ..described
        })
    }

    /// `exact` or `differs`, for an `expect` and a reply that are both written in YAML.
    fn verdict(op: &str, expect: &str, reply: &str) -> &'static str {
        cause(op, expect, reply).map_or("exact", |_| "differs")
    }

    fn cause(op: &str, expect: &str, reply: &str) -> Option<String> {
        let [expect, reply] =
            [expect, reply].map(|text| Node::parse(text, "test", 1).unwrap().to_json());
        match judge(op, operation(op).as_ref(), &expect, &reply) {
            Match::Exact => None,
            Match::Differs(cause) => Some(cause),
        }
    }

    #[test]
    #[rustfmt::skip]
    fn a_near_miss_fails_and_says_what_to_write() {
        for (expect, reply, advice) in [
            ("{rank: [a, b]}", "{rank: [b, a]}", "`{$set: [\"a\",\"b\"]}`"),
            ("{moves: [[a, b]]}", "{moves: [[b, a]]}", "$set"),
            ("{hands: [[a, b], [c]]}", "{hands: [[b, a], [c]]}", "$set"),
            ("{a: {winner: null}}", "{a: {}}", "write `$absent`"),
            ("{a: {}, b: 1}", "{a: {c: 1}, b: 1}", "`{$exactly: {}}`"),
            ("{rank: {in_order: [a, b]}}", "{rank: [a, b]}", "write `$in-order`"),
            ("{rank: {$not: {in_order: [a, b]}}}", "{rank: [a, b]}", "write `$in-order`"),
        ] {
            let cause = cause("x", expect, reply).expect(expect);
            assert!(cause.contains(advice), "{expect}: {cause}");
        }
    }

    #[test]
    #[rustfmt::skip]
    fn a_makers_operation_is_compared_as_the_manual_says() {
        for (op, expect, reply, wanted) in [
            ("x", "{board: [X, X, O]}", "{board: [X, O, O]}", "differs"),
            ("x", "{hand: [7h, 7h]}", "{hand: [7h]}", "differs"),
            ("x", "{cards: [7h]}", "{cards: [7h, 7h]}", "differs"),
            ("x", "{cards: [7h, 2c]}", "{cards: [2c, 7h]}", "exact"),
            ("x.legal", "{cards: [7h]}", "{cards: [7h, 7h]}", "exact"),
            ("x", "{moves: [1, 0]}", "{moves: [0, 1, 1]}", "exact"),
            ("x", "{moves: [1, 0]}", "{moves: [1, 1]}", "differs"),
            ("x", "{moves: {$in-order: [a, b]}}", "{moves: [b, a]}", "differs"),
            ("x", "{hands: [[a], [c]]}", "{hands: [[c], [a]]}", "differs"),
            ("x", "{rank: {$set: [a, b]}}", "{rank: [b, a]}", "exact"),
            ("x", "{rank: {$not: [a, b]}}", "{rank: [b, a]}", "exact"),
            ("x", "{rank: {in_order: [a]}}", "{rank: {in_order: [a]}}", "exact"),
            ("x", "{score: [1, 0]}", "{score: [0, 1]}", "differs"),
            ("x", "{score: [1, 0]}", "{score: [1.0, 0]}", "exact"),
            ("x", "{winner: null}", "{winner: null}", "exact"),
            ("x", "{winner: $absent}", "{}", "exact"),
            ("x", "{n: {$min: 2, $max: 3}}", "{n: 4}", "differs"),
            ("x", "{$exactly: {a: 1}}", "{a: 1, b: 2}", "differs"),
            ("x", "{$exactly: {a: 1}}", "{a: 1}", "exact"),
            ("x", "{pot: $5, $type: as $x}", "{pot: $5, $type: as $x}", "exact"),
            ("x", "{reason: FREE}", "{}", "differs"),
            ("x", "{seat: $absent}", "{error: not your turn}", "differs"),
            ("x", "{$not: {seat: 1}}", "{error: not your turn}", "differs"),
            ("x", "{error: true}", "{error: not your turn}", "exact"),
            ("x", "{error: turn}", "{error: not your turn}", "exact"),
            ("x", "{error: suit}", "{error: not your turn}", "differs"),
            ("x", "{error: true, code: 4}", "{error: no, code: 5}", "differs"),
            ("x", "{error: true}", "{seat: 1}", "differs"),
            ("x", "{error: null}", "{seat: 1}", "exact"),
            ("x.move", "{legal: [1, 2]}", "{move: 2}", "exact"),
            ("x.move", "{legal: [1, 2], depth: 3}", "{move: 2, depth: 1}", "differs"),
            ("x.move", "{legal: [null]}", "{move: 2}", "differs"),
        ] {
            assert_eq!(verdict(op, expect, reply), wanted, "{op}: {expect} against {reply}");
        }
    }

    #[test]
    #[rustfmt::skip]
    fn a_built_in_operation_says_which_lists_have_an_order() {
        for (op, expect, reply, holds) in [
            ("ours.legal", "{cards: [1o, 3C]}", "{cards: [3c, 1O, 3c], extra: 1}", true),
            ("ours.legal", "{cards: [1o, 3c]}", "{cards: [3c]}", false),
            ("ours.legal", "{cards: [1o]}", "{cards: [3c, 1o]}", false),
            ("ours.legal", "{cards: [1o], reason: FREE}", "{cards: [1o]}", true),
            ("ours.legal", "{cards: [1o], reason: FREE}", "{cards: [1o], reason: MUST_BEAT}", false),
            ("ours.infer", "{cards: [1o]}", "{cards: [1o, 1o], voids: []}", false),
            ("ours.move", "{legal: [1o, 3o]}", "{move: 3O}", true),
            ("ours.move", "{legal: [1o, 3o]}", "{move: 10o}", false),
            ("ours.match", "{winner: null}", "{}", true),
            ("ours.play", "{table: [1o, 2o]}", "{table: [2o, 1o]}", true),
            ("ours.play", "{table: [1o]}", "{table: [1o, 1o]}", false),
            ("ours.play", "{stock: [1o, 2o]}", "{stock: [2o, 1o]}", false),
            ("ours.play", "{hands: [[2h, 3h], [4h]]}", "{hands: [[3h, 2h], [4h]]}", true),
            ("ours.play", "{hands: [[2h], [4h]]}", "{hands: [[4h], [2h]]}", false),
            ("ours.play", "{hands: [[2h], [4h]]}", "{hands: [[2h, 2h], [4h]]}", false),
        ] {
            let wanted = if holds { "exact" } else { "differs" };
            assert_eq!(verdict(op, expect, reply), wanted, "{op}: {expect} against {reply}");
            let [expected, actual] = [expect, reply].map(|text| Node::parse(text, "test", 1).unwrap().to_json());
            assert_eq!(ReplyRules::new(op, operation(op).as_ref()).agree(&expected, &actual), holds, "{op}: {expect} against {reply}");
        }
    }

    #[test]
    fn another_spelling_does_not_escape_a_matcher() {
        assert_eq!(
            verdict("ours.move", "{move: {$not: 1o}}", "{move: 1O}"),
            "differs"
        );
        assert_eq!(
            verdict("ours.move", "{move: {$not: 1o}}", "{move: 3O}"),
            "exact"
        );
    }

    #[test]
    fn a_references_reply_holds_no_matchers_and_gets_no_allowance() {
        let differs =
            |expected: Value, actual: Value| !agrees(&[], &json!({"op": "x"}), &expected, &actual);
        assert!(differs(json!({"a": "$any"}), json!({"a": 1})));
        assert!(differs(
            json!({"rank": ["a", "b"]}),
            json!({"rank": ["b", "a"]})
        ));
        assert!(differs(json!({"a": 1}), json!({"a": 1, "error": "no"})));
    }
}
