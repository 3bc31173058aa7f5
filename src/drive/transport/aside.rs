//! What a client gets beside its frames: headers, pings, close reasons and repeated JSON keys.
//!
//! No step reads an *aside*, but a player with a debugger can, so the watches search each one. What
//! a library counts or draws by itself is left out, since it would spell a card sooner or later.

use std::collections::HashSet;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::super::socket::unescaped;
use super::codec::Received;
use crate::spec::pattern::children;

/// Headers that start so hold dates, lengths, versions and settings.
const MECHANICAL_HEADERS: [&str; 17] = [
    "access-control-",
    "cache-control",
    "connection",
    "content-length",
    "content-security-policy",
    "content-type",
    "date",
    "expires",
    "keep-alive",
    "last-modified",
    "ratelimit",
    "sec-websocket-accept",
    "server",
    "strict-transport-security",
    "transfer-encoding",
    "upgrade",
    "x-ratelimit",
];
/// Python's `websockets` pings with this many random bytes.
const NONCE_BYTES: usize = 4;

/// Those of `headers` that are worth searching.
pub fn headers(headers: &Value) -> Map<String, Value> {
    let searched = |(name, value): (&String, &Value)| {
        let (name, text) = (name.to_lowercase(), value.as_str()?);
        let text = match name.as_str() {
            "etag" if is_checksum(text) => return None,
            "set-cookie" => Vec::from_iter(cookies_set_by(text)).join(" "),
            // `server-timing` is written by the application.
            _ if name != "server-timing"
                && MECHANICAL_HEADERS.iter().any(|it| name.starts_with(it)) =>
            {
                return None;
            }
            _ => text.to_owned(),
        };
        Some((name, unescaped(&text).into()))
    };
    (headers.as_object().into_iter().flatten())
        .filter_map(searched)
        .collect()
}

/// Each `name=value` of joined `Set-Cookie` headers, without its attributes.
pub fn cookies_set_by(header: &str) -> impl Iterator<Item = &str> {
    let firsts = header.split(", ").filter_map(|it| it.split(';').next());
    firsts.filter(|pair| pair.contains('='))
}

/// Such as `W/"2c-Ai2R8hgEarLmHKwesT1qcY913ys"`, which begins with a length.
fn is_checksum(etag: &str) -> bool {
    let tag = etag.trim_start_matches("W/").trim_matches('"');
    tag.split_once('-').is_some_and(|(number, rest)| {
        u64::from_str_radix(number, 16).is_ok()
            && number.len().max(rest.len()) >= 8
            && !rest.contains([' ', ','])
    })
}

/// `{NAME: fields}`, unless there are none.
pub fn of_fields(name: &str, fields: Map<String, Value>) -> Option<Value> {
    (!fields.is_empty()).then(|| json!({name: fields}))
}

/// Of a ping or a pong. Bytes that are not text are taken to be a nonce.
pub fn of_ping(payload: &[u8]) -> Option<Value> {
    let text = str::from_utf8(payload).ok()?.trim();
    let is_plain = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit();
    let is_one_card = text.chars().count() == 2 && text.ends_with(['♠', '♥', '♦', '♣']);
    let is_nonce = match payload.len() {
        NONCE_BYTES => !(is_one_card || payload.iter().all(|&byte| is_plain(byte.into()))),
        _ => text.contains(|c: char| c.is_control() && !c.is_whitespace()),
    };
    (!is_nonce && !text.is_empty()).then(|| json!({"ping": payload_of(text)}))
}

/// A list or an object if `text` is one in JSON, with the values of its repeated keys.
pub fn payload_of(text: &str) -> Value {
    match Received::of_json(text).filter(|it| it.value.is_array() || it.value.is_object()) {
        Some(json) if json.asides.is_empty() => json.value,
        Some(json) => json!([json.value, json.asides]),
        None => text.into(),
    }
}

/// Of the `code`, `reason` and `error` of a closed connection. Only the reason is the server's text.
pub fn of_closing(how: &Value) -> Option<Value> {
    let mut fields = how.as_object()?.clone();
    fields.retain(|key, value| key != "code" && key != "error" && value != "");
    if let Some(Value::String(reason)) = fields.get("reason") {
        fields.insert("reason".into(), payload_of(reason));
    }
    of_fields("closed", fields)
}

/// `{repeated: {KEY: VALUE}}` for each value in `text` that a later one under the same key hides.
/// `value` is what `text` was read as.
pub fn of_repeats(text: &str, value: &Value) -> Vec<Value> {
    let mut hidden = Vec::new();
    if keys_written(text) > keys_kept(value) {
        find_repeats(text, &mut hidden);
    }
    hidden
}

/// Outside its strings, JSON has a colon only after a key.
fn keys_written(text: &str) -> usize {
    let (mut count, mut is_in_string, mut bytes) = (0, false, text.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => is_in_string = !is_in_string,
            b':' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}

fn keys_kept(value: &Value) -> usize {
    value.as_object().map_or(0, Map::len) + children(value).map(keys_kept).sum::<usize>()
}

fn find_repeats(text: &str, hidden: &mut Vec<Value>) {
    if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(text) {
        return (items.iter()).for_each(|item| find_repeats(item.get(), hidden));
    }
    let fields = serde_json::Deserializer::from_str(text).deserialize_map(EveryField);
    let mut later = HashSet::new();
    for (key, field) in fields.unwrap_or_default().into_iter().rev() {
        if !later.insert(key.clone()) {
            let value: Value = serde_json::from_str(field.get()).unwrap_or_default();
            hidden.push(json!({"repeated": {key: value}}));
        }
        find_repeats(field.get(), hidden);
    }
}

struct EveryField;

impl<'text> Visitor<'text> for EveryField {
    type Value = Vec<(String, &'text RawValue)>;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'text>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_value_that_a_repeated_key_hides_is_found() {
        let repeats = |text| of_repeats(text, &serde_json::from_str(text).unwrap());
        assert_eq!(repeats(r#"{"a": "\":", "b": [{"a": 1.50}]}"#), [""; 0]);
        assert_eq!(
            repeats(r#"[{"a": {"b": 1, "\u0062": 2}, "a": null}]"#),
            [
                json!({"repeated": {"a": {"b": 2}}}),
                json!({"repeated": {"b": 1}})
            ]
        );
    }

    #[test]
    fn what_a_library_counts_or_draws_is_not_searched() {
        let given = json!({
            "etag": "W/\"2c-Ai2R8hgEarLmHKwesT1qcY913ys\"",
            "content-length": "12",
            "set-cookie": "a=x%3D; Expires=Sat, 02 Jan 2027 10:03:29 GMT, b=AH%20KH; Path=/",
            "X-Debug": "QS",
        });
        assert_eq!(
            Value::from(headers(&given)),
            json!({"set-cookie": "a=x= b=AH KH", "x-debug": "QS"})
        );
        assert_eq!(headers(&json!({"etag": "\"2c-3c\""})).len(), 1);
        for nonce in [
            &b""[..],
            b"#AH;",
            b"\xffAH\x00",
            b"\xc3\xa9AH",
            b"\x01\x02AH\x03",
        ] {
            assert_eq!(of_ping(nonce), None);
        }
        for text in ["QS", "QSJS", "QS JS", "Q♠"] {
            assert_eq!(of_ping(text.as_bytes()), Some(json!({"ping": text})));
        }
    }
}
