//! JSON with `$values` in it.

use serde_json::Value;

use super::read::{is_matcher, misspelt_matcher};
use super::scope::{Reference, Scope};
use super::yaml::Yaml;
use crate::spec::SpecError;

/// Bounds what `$repeat`, or a string joined to itself in a loop, can build.
const MAX_TEXT_BYTES: usize = 16 << 20;

#[derive(Clone, Debug)]
pub enum Template {
    Literal(Value),
    Read(Reference),
    /// Terms, each with its sign.
    Sum(Vec<(f64, Template)>),
    Join(Vec<Template>),
    Repeat(Box<[Template; 2]>),
    List(Vec<Template>),
    /// The keys are as written: see [`fill_key`].
    Object(Vec<(String, Template)>),
}

impl Template {
    pub fn read(yaml: Yaml) -> Result<Self, SpecError> {
        yaml.refuse_slips()?;
        if let Some(text) = yaml.as_str() {
            return Self::parse(text).map_err(|cause| yaml.error(cause));
        }
        if yaml.as_list().is_some() {
            return yaml.each(Self::read).map(Self::List);
        }
        let Some(fields) = yaml.as_map() else {
            return Ok(Self::Literal(yaml.json()));
        };
        if let [("$repeat", pair)] = fields[..] {
            let pair = pair.each(Self::read)?.into_boxed_slice().try_into();
            return pair
                .map(Self::Repeat)
                .map_err(|_| yaml.error("`$repeat` takes [TEXT, TIMES]"));
        }
        let fields = fields.into_iter().map(|(key, value)| match is_matcher(key) {
            false => Ok((key.to_owned(), Self::read(value)?)),
            true => Err(value.error(format!(
                "`{key}` belongs in a pattern; for a key that starts with a dollar sign, write `${key}`"
            ))),
        });
        fields.collect::<Result<_, _>>().map(Self::Object)
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        if !text.contains('$') {
            return Ok(Self::Literal(text.into()));
        }
        Self::sum(text).map_or_else(|| Self::joined(text), Ok)
    }

    /// As [`Self::parse`], for a word of a phrase, where a number is not yet told from text.
    pub fn word(text: &str) -> Result<Self, String> {
        match text.parse::<serde_json::Number>() {
            Ok(number) => Ok(Self::Literal(number.into())),
            Err(_) => Self::parse(text),
        }
    }

    fn sum(text: &str) -> Option<Self> {
        let term = |word: &str| match word.strip_prefix('$') {
            Some(name) => match Reference::take(name)? {
                (reference, "") => Some(Self::Read(reference)),
                _ => None,
            },
            None => Some(Self::Literal(Value::Number(word.parse().ok()?))),
        };
        let mut words = text.split(' ');
        let first = words.next()?;
        let mut terms = match first.strip_prefix('-') {
            Some(negated) => vec![(-1.0, term(negated)?)],
            None if first == text => return term(first),
            None => vec![(1.0, term(first)?)],
        };
        while let Some(operator) = words.next() {
            let sign = match operator {
                "+" => 1.0,
                "-" => -1.0,
                _ => return None,
            };
            terms.push((sign, term(words.next()?)?));
        }
        Some(Self::Sum(terms))
    }

    fn joined(text: &str) -> Result<Self, String> {
        let mut pieces = Vec::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('$') {
            let piece = if let Some(after) = after.strip_prefix('$') {
                Some((Self::Literal("$".into()), after))
            } else if let Some(braced) = after.strip_prefix('{') {
                Reference::take(braced)
                    .and_then(|(name, after)| Some((Self::Read(name), after.strip_prefix('}')?)))
            } else {
                Reference::take(after).map(|(name, after)| (Self::Read(name), after))
            };
            let (piece, after) = piece.ok_or_else(|| {
                format!("`{text}`: a name must follow `$`; write `$$` for a dollar sign")
            })?;
            pieces.extend([Self::Literal(before.into()), piece]);
            rest = after;
        }
        pieces.push(Self::Literal(rest.into()));
        Ok(Self::Join(pieces))
    }

    pub fn fill(&self, scope: &Scope) -> Result<Value, String> {
        let fill_all = |items: &[Self]| -> Result<Vec<Value>, String> {
            items.iter().map(|item| item.fill(scope)).collect()
        };
        let any_unknown = |values: &[Value]| values.iter().any(|value| scope.is_unknown(value));
        match self {
            Self::Literal(value) => Ok(value.clone()),
            Self::Read(reference) => scope.read(reference),
            Self::List(items) => fill_all(items).map(Value::Array),
            Self::Object(fields) => fields
                .iter()
                .map(|(key, value)| Ok((fill_key(key, scope)?, value.fill(scope)?)))
                .collect(),
            Self::Join(pieces) => match fill_all(pieces)? {
                pieces if any_unknown(&pieces) => Ok(Value::Null),
                pieces => repeated(&pieces.iter().map(text_of).collect::<String>(), 1),
            },
            Self::Repeat(pair) => match &fill_all(&pair[..])?[..] {
                pair if any_unknown(pair) => Ok(Value::Null),
                [text, times] if times.is_u64() => {
                    repeated(&text_of(text), times.as_u64().unwrap_or(0))
                }
                _ => Err("`$repeat` takes [TEXT, TIMES]".into()),
            },
            Self::Sum(terms) => {
                let mut total = Some(0.0);
                for (sign, term) in terms {
                    let value = term.fill(scope)?;
                    total = match value.as_f64() {
                        Some(number) => total.map(|total| total + sign * number),
                        None if scope.is_unknown(&value) => None,
                        None => return Err(format!("cannot add {value}: it is not a number")),
                    };
                }
                Ok(total.map_or(Value::Null, number))
            }
        }
    }
}

/// The key as it stands in JSON. A dollar sign that no name follows, as in `price$`, is just that.
pub fn fill_key(key: &str, scope: &Scope) -> Result<String, String> {
    let Some(template) = key
        .contains('$')
        .then(|| Template::parse(key).ok())
        .flatten()
    else {
        return Ok(key.to_owned());
    };
    match template.fill(scope) {
        Ok(value) if value.is_array() || value.is_object() => {
            Err(format!("`{key}` cannot be a key, since it is {value}"))
        }
        Ok(value) => Ok(text_of(&value)),
        Err(cause) if key.contains('.') => Err(cause),
        Err(cause) => Err(misspelt_matcher(key).unwrap_or_else(|| {
            format!("in the key `{key}`: {cause}; a dollar sign is written `$$`")
        })),
    }
}

/// A string without its quotes; anything else as JSON.
pub fn text_of(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

fn repeated(text: &str, times: u64) -> Result<Value, String> {
    if (text.len() as u64).saturating_mul(times) > MAX_TEXT_BYTES as u64 {
        return Err(format!(
            "the text would be over {} MiB",
            MAX_TEXT_BYTES >> 20
        ));
    }
    Ok(text.repeat(times as usize).into())
}

/// A whole sum is sent as `3`, not `3.0`, which a typed server would refuse.
fn number(sum: f64) -> Value {
    if sum.fract() == 0.0 && sum.abs() < 2f64.powi(53) {
        (sum as i64).into()
    } else {
        sum.into()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn fill(text: &str) -> Result<Value, String> {
        let mut scope = Scope::default();
        scope.set("elo", 900);
        scope.set("cost", 9);
        scope.set("legal", json!(["1o", "3c"]));
        scope.set("me", "north");
        scope.save(&Reference::target("$me.token")?, json!("t1"))?;
        Template::parse(text)?.fill(&scope)
    }

    #[test]
    fn values_keep_their_type_alone_and_become_text_among_text() {
        for (text, expected) in [
            ("$elo", json!(900)),
            ("$elo - $cost + 1", json!(892)),
            ("-$cost", json!(-9)),
            ("$legal.0", json!("1o")),
            ("$legal.last", json!("3c")),
            ("$legal.any", json!("1o")),
            ("$north.token", json!("t1")),
            ("user-$me.", json!("user-north.")),
            ("${elo}x costs $$5", json!("900x costs $5")),
        ] {
            assert_eq!(fill(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (text, cause) in [
            ("$cots", "unknown value `cots`"),
            ("$legal.2", "has no `2`"),
            ("$me + 1", "not a number"),
            ("5 $", "a name must follow"),
        ] {
            assert!(fill(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
