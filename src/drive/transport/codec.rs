//! Between the bytes of a message and its frame: JSON, MessagePack or hex.

use std::borrow::Cow;

use chrono::{DateTime, Datelike, SecondsFormat};
use rmpv::Value as Packed;
use serde_json::{Value, json};

use super::aside;

/// In the library's count, which takes two for each level. JSON is also read 128 levels deep.
const MAX_PACKED_DEPTH: usize = 256;
const TIMESTAMP_EXTENSION: i8 = -1;
/// In which `notepack.io` 2, under Socket.IO's parser, writes what JSON lacks.
const JAVASCRIPT_EXTENSION: i8 = 0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Codec {
    #[default]
    Json,
    MessagePack,
    Hex,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Received {
    pub value: Value,
    /// Some of it is bytes that could not be decoded, in which a watch cannot find a secret.
    pub is_opaque: bool,
    pub bytes: usize,
    /// What the message held beside `value`.
    pub asides: Vec<Value>,
}

impl Received {
    pub fn of_json(text: &str) -> Option<Self> {
        let text = well_formed(text);
        let value = serde_json::from_str(&text).ok()?;
        Some(Self {
            asides: aside::of_repeats(&text, &value),
            value,
            is_opaque: false,
            bytes: text.len(),
        })
    }

    /// Text that is not JSON is a string.
    pub fn of_text(text: &str) -> Self {
        Self::of_json(text).unwrap_or_else(|| Self {
            value: text.into(),
            is_opaque: false,
            bytes: text.len(),
            asides: Vec::new(),
        })
    }

    pub fn opaque(bytes: &[u8]) -> Self {
        Self {
            value: hex_frame(bytes),
            is_opaque: true,
            bytes: bytes.len(),
            asides: Vec::new(),
        }
    }
}

impl Codec {
    /// What cannot be decoded is kept whole, as `{hex}`.
    pub fn decode(self, bytes: &[u8]) -> Received {
        let decoded = match self {
            Self::Json => str::from_utf8(bytes).ok().map(|text| Received {
                // Binary formats with short lengths, such as Protocol Buffers, are often valid UTF-8.
                is_opaque: text.contains(|c: char| c.is_control() && !"\t\r\n".contains(c)),
                ..Received::of_text(text)
            }),
            Self::MessagePack => unpack(bytes),
            Self::Hex => None,
        };
        decoded.unwrap_or_else(|| Received::opaque(bytes))
    }

    /// Always `{hex}`, with `text` or `json` beside it if the bytes read so.
    pub fn decode_attachment(self, bytes: &[u8]) -> Received {
        let mut decoded = self.decode(bytes);
        let mut value = hex_frame(bytes);
        if !decoded.is_opaque {
            let key = if decoded.value.is_string() {
                "text"
            } else {
                "json"
            };
            value[key] = decoded.value.take();
        }
        Received { value, ..decoded }
    }

    /// The bytes of a frame, or `None` if it goes as JSON text.
    pub fn encode(self, frame: &Value) -> Result<Option<Vec<u8>>, String> {
        match (self, frame.get("hex")) {
            (Self::MessagePack, _) => Ok(Some(pack(frame))),
            (Self::Hex, Some(digits)) => bytes_of_hex(digits).map(Some),
            (Self::Json | Self::Hex, _) => Ok(None),
        }
    }
}

/// JSON with `\ufffd` for each escape of half a surrogate pair, which no Rust string can hold.
pub fn well_formed(json: &str) -> Cow<'_, str> {
    const ESCAPE_BYTES: usize = r"\ud83d".len();
    let unit_at = |at: usize| {
        let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix(r"\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let (mut mended, mut from) = (Cow::from(json), 0);
    while let Some(found) = json.get(from..).and_then(|rest| rest.find('\\')) {
        let at = from + found;
        from = match (unit_at(at), unit_at(at + ESCAPE_BYTES)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => at + 2 * ESCAPE_BYTES,
            (Some(0xd800..0xe000), _) => {
                (mended.to_mut()).replace_range(at..at + ESCAPE_BYTES, r"\ufffd");
                at + ESCAPE_BYTES
            }
            _ => json.ceil_char_boundary(at + 2),
        };
    }
    mended
}

/// Likewise for a string of MessagePack, where such a half is three bytes that UTF-8 forbids.
fn well_formed_bytes(mut bytes: Vec<u8>) -> Result<String, Vec<u8>> {
    let whole = bytes.clone();
    for at in 0..bytes.len() {
        if let [0xed, 0xa0..=0xbf, 0x80..=0xbf, ..] = bytes[at..] {
            char::REPLACEMENT_CHARACTER.encode_utf8(&mut bytes[at..]);
        }
    }
    String::from_utf8(bytes).map_err(|_| whole)
}

/// A date as JSON would have had it, if that is what this extension holds.
fn date_in(kind: i8, bytes: &[u8]) -> Option<String> {
    let number = |bytes: &[u8]| bytes.iter().fold(0, |sum, &it| sum << 8 | u64::from(it));
    let date = match (kind, bytes.len()) {
        (JAVASCRIPT_EXTENSION, 8) => DateTime::from_timestamp_millis(number(bytes) as i64),
        (TIMESTAMP_EXTENSION, 4 | 8) => {
            let (seconds, nanos) = (number(bytes) & ((1 << 34) - 1), number(bytes) >> 34);
            DateTime::from_timestamp(seconds as i64, nanos as u32)
        }
        (TIMESTAMP_EXTENSION, 12) => {
            DateTime::from_timestamp(number(&bytes[4..]) as i64, number(&bytes[..4]) as u32)
        }
        _ => None,
    };
    let date = date.filter(|date| (0..=9999).contains(&date.year()))?;
    Some(date.to_rfc3339_opts(SecondsFormat::Millis, true))
}

/// Reads `0aff` or `0A FF`.
pub fn bytes_of_hex(digits: &Value) -> Result<Vec<u8>, String> {
    let packed = digits.as_str().map(|text| text.replace([' ', '\n'], ""));
    let bytes = packed.and_then(|packed| hex::decode(packed).ok());
    bytes.ok_or_else(|| format!("{digits} is not pairs of hex digits in quotes, such as \"0aff\""))
}

fn hex_frame(bytes: &[u8]) -> Value {
    json!({"hex": hex::encode(bytes)})
}

pub fn pack(value: &Value) -> Vec<u8> {
    bytes_of(&to_packed(value))
}

fn bytes_of(packed: &Packed) -> Vec<u8> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, packed).expect("a vector takes any bytes");
    bytes
}

fn to_packed(value: &Value) -> Packed {
    match value {
        Value::Null => Packed::Nil,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => (number.as_i64().map(Packed::from))
            .or(number.as_u64().map(Packed::from))
            .unwrap_or(number.as_f64().unwrap_or(f64::NAN).into()),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => Packed::Array(items.iter().map(to_packed).collect()),
        Value::Object(fields) => {
            let field = |(key, value): (&String, _)| (key.as_str().into(), to_packed(value));
            Packed::Map(fields.iter().map(field).collect())
        }
    }
}

fn unpack(bytes: &[u8]) -> Option<Received> {
    let mut rest = bytes;
    let packed = rmpv::decode::read_value_with_max_depth(&mut rest, MAX_PACKED_DEPTH).ok()?;
    let mut is_opaque = false;
    let value = from_packed(packed, &mut is_opaque);
    rest.is_empty().then_some(Received {
        value,
        is_opaque,
        bytes: bytes.len(),
        asides: Vec::new(),
    })
}

fn has_map(packed: &Packed) -> bool {
    packed.is_map()
        || packed
            .as_array()
            .is_some_and(|items| items.iter().any(has_map))
}

fn from_packed(packed: Packed, is_opaque: &mut bool) -> Value {
    let float = |number: f64| match number.is_finite() {
        true => number.into(),
        false => Value::from(number.to_string()),
    };
    match packed {
        Packed::Nil => Value::Null,
        Packed::Boolean(flag) => flag.into(),
        Packed::Integer(number) => {
            (number.as_i64()).map_or_else(|| number.as_u64().into(), Value::from)
        }
        Packed::F32(number) => float(number.into()),
        Packed::F64(number) => float(number),
        Packed::String(text) if text.is_str() => text.into_str().into(),
        Packed::String(text) => match well_formed_bytes(text.into_bytes()) {
            Ok(text) => text.into(),
            Err(bytes) => from_packed(Packed::Binary(bytes), is_opaque),
        },
        Packed::Binary(bytes) => {
            *is_opaque = true;
            hex_frame(&bytes)
        }
        // How JavaScript libraries write `undefined`.
        Packed::Ext(JAVASCRIPT_EXTENSION, bytes) if bytes == [0] => Value::Null,
        Packed::Ext(kind, bytes) => date_in(kind, &bytes).map(Value::from).unwrap_or_else(|| {
            *is_opaque = true;
            json!({"ext": kind, "hex": hex::encode(bytes)})
        }),
        Packed::Array(items) => {
            let items = items.into_iter();
            items.map(|item| from_packed(item, is_opaque)).collect()
        }
        Packed::Map(fields) => {
            let count = fields.len();
            let fields = fields.into_iter().map(|(key, value)| {
                // As text, a key within a key would double its backslashes at each level.
                let key = match has_map(&key) {
                    true => Packed::Binary(bytes_of(&key)),
                    false => key,
                };
                let key = match from_packed(key, is_opaque) {
                    Value::String(key) => key,
                    other => other.to_string(),
                };
                (key, from_packed(value, is_opaque))
            });
            let fields: serde_json::Map<_, _> = fields.collect();
            // A repeated key hides a value.
            *is_opaque |= fields.len() < count;
            fields.into()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unpacked(digits: &str) -> (Value, bool) {
        let received = Codec::MessagePack.decode(&hex::decode(digits).unwrap());
        (received.value, received.is_opaque)
    }

    #[test]
    fn messagepack_is_read_and_written_as_its_specification_lays_it_out() {
        let frame = json!({"a": [1, -1, 300, 1.5, null, true], "b": "AH"});
        let digits = "82a1619601ffcd012ccb3ff8000000000000c0c3a162a24148";
        assert_eq!(hex::encode(pack(&frame)), digits);
        assert_eq!(unpacked(digits), (frame, false));
        assert_eq!(unpacked("810102"), (json!({"1": 2}), false));
        assert_eq!(unpacked("cfffffffffffffffff"), (json!(u64::MAX), false));
    }

    #[test]
    fn a_date_is_text_in_each_of_its_forms() {
        for (digits, date) in [
            ("d700000000e8d4a5107b", "2001-09-09T01:46:40.123Z"),
            ("d700ffffffffffffffff", "1969-12-31T23:59:59.999Z"),
            ("d6ff3b9aca00", "2001-09-09T01:46:40.000Z"),
            ("d7ff1d5353003b9aca00", "2001-09-09T01:46:40.123Z"),
            ("c70cff0754d4c0ffffffffffffffff", "1969-12-31T23:59:59.123Z"),
        ] {
            assert_eq!(unpacked(digits), (json!(date), false));
        }
        assert!(unpacked("d7004148204b48205153").1);
    }

    #[test]
    fn half_a_surrogate_pair_spoils_only_itself() {
        let text = r#"{"a\uD83C": ["\ud83c\ud83c\udca1\udca1", "\\ud83c", "é\né"]}"#;
        assert_eq!(
            Received::of_text(text).value,
            json!({"a\u{fffd}": ["\u{fffd}🂡\u{fffd}", r"\ud83c", "é\né"]})
        );
        assert_eq!(Received::of_text(r"\é \ud83c").value, r"\é \ud83c");
        assert_eq!(unpacked("a461eda0bc"), (json!("a\u{fffd}"), false));
        assert_eq!(unpacked("a4ffeda0bc"), (json!({"hex": "ffeda0bc"}), true));
    }

    #[test]
    fn a_map_within_a_key_is_kept_as_bytes() {
        assert_eq!(unpacked("8192010203"), (json!({"[1,2]": 3}), false));
        let key = "81".repeat(60) + &"01".repeat(61);
        let shown = format!(r#"{{"hex":"{key}"}}"#);
        assert_eq!(unpacked(&format!("81{key}02")), (json!({shown: 2}), true));
    }

    #[test]
    fn what_cannot_be_decoded_is_kept_whole_and_marked() {
        let too_deep = "91".repeat(5000) + "01";
        for digits in ["0da24148", "92a241", "ddffffffff", &too_deep] {
            assert_eq!(unpacked(digits), (json!({"hex": digits}), true));
        }
        assert_eq!(unpacked("91c4024148"), (json!([{"hex": "4148"}]), true));
        assert!(unpacked("82a161a24148a16100").1);
        assert_eq!(
            Codec::Json.decode(b"\xa2AH").value,
            json!({"hex": "a24148"})
        );
        assert!(Codec::Json.decode(b"\x0a\x02AH").is_opaque);
        assert!(!Codec::Json.decode(b"{\"card\": \"AH\"}\n").is_opaque);
    }
}
