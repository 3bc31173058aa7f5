//! Finds in a view what the engine itself calls hidden.

use serde_json::Value;

use crate::spec::pattern::secret::{Doubt, Pack};
use crate::spec::pattern::without_particulars;

/// So many ids or sentences in one place, each with another secret, are no chance.
const TOO_MANY_FOR_CHANCE: usize = 3;

/// Each secret that `view` holds, with the path to each place where it does.
pub fn all<'a>(view: &Value, hidden: &'a [Value]) -> Vec<(&'a Value, String)> {
    let (mut pack, mut secrets) = (Pack::default(), Vec::new());
    add(hidden, &mut pack, &mut secrets);
    let mut mentions = Vec::new();
    pack.search(view, &mut |mention| {
        // The engine vouches that a hidden number is unlike everything public.
        let is_sure = matches!(mention.doubt, None | Some(Doubt::Number));
        let is_void = mention.doubt == Some(Doubt::Run)
            || (!mention.is_exact && pack.is_copy(mention.secret));
        let new = (mention.secret, mention.path(), is_sure);
        if !is_void && !mentions.contains(&new) {
            mentions.push(new);
        }
    });
    let is_repeated = |path: &str| {
        let place = without_particulars(path);
        let alike = mentions
            .iter()
            .filter(|it| without_particulars(&it.1) == place);
        alike.count() >= TOO_MANY_FOR_CHANCE
    };
    (mentions.iter())
        .filter(|(_, path, is_sure)| *is_sure || is_repeated(path))
        .map(|(secret, path, _)| (secrets[*secret], path.clone()))
        .collect()
}

/// The path to the first place where `view` may hold this one thing.
pub fn first(view: &Value, secret: &Value) -> Option<String> {
    let (mut pack, mut path) = (Pack::default(), None);
    pack.add(secret);
    pack.search_cards(view, &mut |mention| {
        path.get_or_insert_with(|| mention.path());
    });
    path
}

/// `secrets` keeps in step with the pack.
fn add<'a>(hidden: &'a [Value], pack: &mut Pack, secrets: &mut Vec<&'a Value>) {
    for secret in hidden {
        match secret.as_array() {
            Some(items) if !is_one_thing(items) => add(items, pack, secrets),
            _ if pack.add(secret) == secrets.len() => secrets.push(secret),
            _ => {}
        }
    }
}

/// A list such as `[7, "h"]` or `[3, 4]` is one card or tile, whose parts are no secret. Any other
/// is a group of secrets, such as a hand.
fn is_one_thing(items: &[Value]) -> bool {
    let is_part = |item: &Value| match item {
        Value::String(text) => text.chars().count() == 1 || text.parse::<f64>().is_ok(),
        other => other.is_number(),
    };
    items.iter().any(is_part)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn find(view: &Value, secret: &Value) -> Option<String> {
        let found = all(view, std::slice::from_ref(secret));
        found.into_iter().next().map(|(_, path)| path)
    }

    #[test]
    fn a_nested_list_is_a_group_of_secrets_unless_it_is_one_card() {
        let view = json!({"log": ["heron"], "score": 7, "trump": "h", "top": [7, "s"]});
        let hands = json!([["heron", "stork"], ["crane"]]);
        assert_eq!(find(&view, &hands).as_deref(), Some(".log[0]"));
        assert_eq!(find(&view, &json!([[7, "h"], ["K", "h"]])), None);
        assert_eq!(find(&view, &json!([[7, "s"]])).as_deref(), Some(".top"));
        assert_eq!(find(&json!({"log": []}), &json!([])), None);
    }

    #[test]
    fn a_second_place_is_not_hidden_by_the_first() {
        let (view, hidden) = (json!({"log": "2b", "last": "2b"}), [json!("2b")]);
        let paths: Vec<_> = all(&view, &hidden)
            .into_iter()
            .map(|(_, path)| path)
            .collect();
        assert_eq!(paths, [".log", ".last"]);
    }

    #[test]
    fn a_secret_is_found_wherever_it_stands() {
        let cases = [
            (
                json!({"hands": [["1a"], ["2b"]]}),
                json!("2b"),
                ".hands[1][0]",
            ),
            (json!({"owner": {"2b": 1}}), json!("2b"), ".owner.2b"),
            (json!({"log": "Ana drew 2b."}), json!("2b"), ".log"),
            (
                json!([{"suit": "b", "rank": 2, "down": true}]),
                json!({"rank": 2, "suit": "b"}),
                "[0]",
            ),
        ];
        for (view, secret, path) in cases {
            assert_eq!(find(&view, &secret).as_deref(), Some(path), "{view}");
        }
    }

    #[test]
    fn one_id_that_spells_a_secret_is_chance_and_a_list_of_them_is_not() {
        let hidden = [json!("KH"), json!("2S"), json!("9D")];
        assert_eq!(all(&json!({"id": "KH-x7Kq9P"}), &hidden), []);
        let ids = json!({"ids": ["KH-x7Kq9P", "2S-b1Yt0R", "9D-m4Wz8E"]});
        assert_eq!(all(&ids, &hidden).len(), 3);
        assert_eq!(all(&json!({"other": "kh2s9d"}), &hidden).len(), 3);
    }

    #[test]
    fn a_part_of_another_word_or_card_is_no_leak() {
        assert_eq!(find(&json!(["12b", "2bc"]), &json!("2b")), None);
        assert_eq!(
            find(
                &json!([{"rank": 2, "suit": "a"}]),
                &json!({"rank": 2, "suit": "b"})
            ),
            None
        );
    }
}
