use serde_json::{Value, json};

use super::json::{Part, parts, without_shared_items};
use super::{Edit, Shrinker, dropping, runs};

fn smallest(
    start: Value,
    edits: impl Fn(&Value) -> Vec<Edit<'static, Value>>,
    fails: impl Fn(&Value) -> bool,
) -> Value {
    Shrinker::in_rounds(1000).shrink(start, edits, |_, next| fails(&next).then_some(next))
}

#[test]
fn both_orders_keep_only_the_items_that_matter() {
    for shrinker in [Shrinker::in_rounds(500), Shrinker::boldest_first(500)] {
        let kept = shrinker.shrink(
            Vec::from_iter(0..100),
            |items| runs(items.len(), items.len()).map(dropping),
            |_, items| (items.contains(&17) && items.contains(&99)).then_some(items),
        );
        assert_eq!(kept, [17, 99]);
    }
}

#[test]
fn edits_that_go_in_a_circle_end_with_the_tries() {
    let next = |_: &u32| [Box::new(|count: &u32| Some(count + 1)) as Edit<'_, u32>];
    assert_eq!(
        Shrinker::in_rounds(7).shrink(0, next, |_, count| Some(count)),
        7
    );
}

#[test]
fn a_list_keeps_its_least_length() {
    let edits = |whole: &Value| parts(whole, Value::is_array)[0].shorter_lists(2);
    let kept = smallest(json!({"a/b": [1, 2, 3, 4, 5]}), edits, |_| true);
    assert_eq!(kept, json!({"a/b": [4, 5]}));
}

#[test]
fn a_count_falls_as_far_as_it_can_and_another_number_becomes_the_usual_one() {
    let edits = |whole: &Value| {
        let numbers = parts(whole, Value::is_number).into_iter().zip([0, 4]);
        numbers
            .flat_map(|(number, usual)| number.plainer_numbers(usual))
            .collect()
    };
    let kept = smallest(json!([500, 3]), edits, |pair| pair[0].as_u64() >= Some(37));
    assert_eq!(kept, json!([37, 4]));
}

#[test]
fn delimited_text_loses_items_and_marks() {
    let edits = |whole: &Value| parts(whole, Value::is_string)[0].shorter_texts();
    let fails = |text: &Value| {
        let text = text.as_str().unwrap();
        text.starts_with("é:A") && text.contains(":B") && text.contains("22")
    };
    let kept = smallest(json!("é:AX1,X22,3:B4,X5"), edits, fails);
    assert_eq!(kept, "é:A22:B5");
}

#[test]
fn lists_that_must_hold_the_same_items_shrink_together() {
    let edits = |whole: &Value| {
        let lists: Vec<Part<'_>> = parts(whole, Value::is_array);
        without_shared_items(&lists)
    };
    let start = json!({"pile": ["a", "b", "c"], "order": ["c", "a", "b"]});
    let kept = smallest(start, edits, |whole| whole.to_string().contains('b'));
    assert_eq!(kept, json!({"pile": ["b"], "order": ["b"]}));
}
