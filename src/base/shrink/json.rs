//! The edits that make JSON simpler. They know no game, so a result may make no sense.

use std::ops::Range;

use serde_json::Value;

use super::{Edit, changing, dropping, lower, runs};

/// A value inside another.
pub struct Part<'v> {
    pub pointer: String,
    /// The pointer without its indices, which all hands share.
    pub field: String,
    pub value: &'v Value,
}

/// The parts of one kind, such as [`Value::is_array`], each before those inside it.
pub fn parts(whole: &Value, is_wanted: fn(&Value) -> bool) -> Vec<Part<'_>> {
    let (mut found, mut open) = (Vec::new(), vec![Part::whole(whole)]);
    let matters = |value: &Value| is_wanted(value) || value.is_array() || value.is_object();
    while let Some(part) = open.pop() {
        let items = part.items().iter().enumerate();
        let items = (items.filter(|(_, item)| matters(item)))
            .map(|(index, item)| part.inner(&index.to_string(), "*", item));
        let fields = part.value.as_object().into_iter().flatten();
        let fields = fields
            .filter(|(_, inner)| matters(inner))
            .map(|(name, inner)| {
                let name = name.replace('~', "~0").replace('/', "~1");
                part.inner(&name, &name, inner)
            });
        open.extend(items.chain(fields).rev());
        if is_wanted(part.value) {
            found.push(part);
        }
    }
    found
}

impl<'v> Part<'v> {
    fn whole(value: &'v Value) -> Self {
        Self {
            pointer: String::new(),
            field: String::new(),
            value,
        }
    }

    fn inner(&self, step: &str, name: &str, value: &'v Value) -> Self {
        Self {
            pointer: format!("{}/{step}", self.pointer),
            field: format!("{}/{name}", self.field),
            value,
        }
    }

    /// None, unless it is a list.
    pub fn items(&self) -> &'v [Value] {
        self.value.as_array().map_or(&[], Vec::as_slice)
    }

    fn edit(&self, simpler: impl Fn(&Value) -> Option<Value> + 'static) -> Edit<'static, Value> {
        let pointer = self.pointer.clone();
        Box::new(move |whole| {
            let part = simpler(whole.pointer(&pointer)?)?;
            let mut edited = whole.clone();
            *edited.pointer_mut(&pointer)? = part;
            Some(edited)
        })
    }

    /// Drops runs of a list, and leaves at least `least` items.
    pub fn shorter_lists(&self, least: usize) -> Vec<Edit<'static, Value>> {
        let without = |run| {
            let drop = dropping(run);
            self.edit(move |list| {
                let rest = drop(list.as_array()?)?;
                (rest.len() >= least).then(|| rest.into())
            })
        };
        let length = self.items().len();
        let runs = runs(length, length.saturating_sub(least));
        runs.map(without).collect()
    }

    /// Exchanges two neighbours in a list, the last two first. That is no simpler, only different.
    pub fn exchanges(&self) -> Vec<Edit<'static, Value>> {
        let exchanged = |second: usize| {
            self.edit(move |list| {
                let mut items = list.as_array()?.clone();
                items.get_mut(second - 1..=second)?.reverse();
                Some(items.into())
            })
        };
        (1..self.items().len()).rev().map(exchanged).collect()
    }

    /// Gives a number its usual value. Where that is 0 it is a count, and any lower one is simpler.
    pub fn plainer_numbers(&self, usual: u64) -> Vec<Edit<'static, Value>> {
        if usual > 0 {
            return vec![self.edit(move |number| (*number != usual).then(|| usual.into()))];
        }
        let lowered =
            |low: u64| self.edit(move |count| (low < count.as_u64()?).then(|| low.into()));
        (self.value.as_u64().into_iter().flat_map(lower).map(lowered)).collect()
    }

    /// In delimited text, such as `A:1,2,X3`: drops a numbered item, or the letter that marks one.
    pub fn shorter_texts(&self) -> Vec<Edit<'static, Value>> {
        let text = self.value.as_str().filter(|text| text.contains([',', ':']));
        let count = text.map_or(0, |text| numbers(text).count());
        let cuts = (0..count).flat_map(|nth| CUTS.map(|cut| (nth, cut)));
        cuts.map(|(nth, cut)| {
            self.edit(move |text| {
                let text = text.as_str()?;
                let number = numbers(text).nth(nth)?;
                let [head, tail] = [&text[..number.start], &text[number.end..]];
                Some(cut(head, &text[number], tail)?.into())
            })
        })
        .collect()
    }
}

/// Makes a shorter text of what stands before a number, the number, and what follows it.
type Cut = fn(&str, &str, &str) -> Option<String>;

/// An item goes with one comma, so the last of a list always stays.
const CUTS: [Cut; 4] = [
    |head, _, tail| Some([unmarked(head).unwrap_or(head).strip_suffix(',')?, tail].concat()),
    |head, _, tail| Some([unmarked(head)?, tail.strip_prefix(',')?].concat()),
    |head, _, tail| Some([head, tail.strip_prefix(',')?].concat()),
    |head, number, tail| Some([unmarked(head)?, number, tail].concat()),
];

fn unmarked(head: &str) -> Option<&str> {
    head.strip_suffix(char::is_alphabetic)
}

fn numbers(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(|c: char| c.is_ascii_digit())?;
        end = start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
        Some(start..end)
    })
}

/// Takes an item that several of these lists hold out of them all, since one may repeat another.
pub fn without_shared_items(lists: &[Part<'_>]) -> Vec<Edit<'static, Value>> {
    let without = |item: &Value| {
        let holders = lists.iter().filter(|list| list.items().contains(item));
        let pointers: Vec<String> = holders.map(|list| list.pointer.clone()).collect();
        let item = item.clone();
        (pointers.len() > 1).then(|| {
            changing(move |whole: &mut Value| {
                for pointer in &pointers {
                    if let Some(Value::Array(items)) = whole.pointer_mut(pointer) {
                        items.retain(|other| *other != item);
                    }
                }
            })
        })
    };
    lists
        .iter()
        .flat_map(Part::items)
        .filter_map(without)
        .collect()
}
