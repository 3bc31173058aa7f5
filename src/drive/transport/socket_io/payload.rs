//! The body of a long poll: some messages, each as a WebSocket would have carried it.
//!
//! Engine.IO 4 puts a record separator between them. Engine.IO 3 puts a length and a colon before
//! each, counted in UTF-16 units. A binary message is `b` and then base64.

use data_encoding::BASE64;

use super::super::websocket::Read;
use super::Version;

const SEPARATOR: &str = "\u{1e}";

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    Text(String),
    Bytes(Vec<u8>),
}

impl From<Message> for Read {
    fn from(message: Message) -> Self {
        match message {
            Message::Text(text) => Self::Text(text),
            Message::Bytes(bytes) => Self::Bytes(bytes),
        }
    }
}

/// One message as it stands in a payload, with its separator unless it `is_first`.
pub fn write(message: &Message, version: Version, is_first: bool) -> String {
    let text = match (message, version) {
        (Message::Text(text), _) => text.clone(),
        // There its first byte is its type.
        (Message::Bytes(bytes), Version::Three) if !bytes.is_empty() => {
            format!("b{}{}", bytes[0], BASE64.encode(&bytes[1..]))
        }
        (Message::Bytes(bytes), _) => format!("b{}", BASE64.encode(bytes)),
    };
    match version {
        Version::Three => format!("{}:{text}", text.encode_utf16().count()),
        Version::Four if is_first => text,
        Version::Four => format!("{SEPARATOR}{text}"),
    }
}

pub fn read(body: &[u8], version: Version) -> Option<Vec<Message>> {
    let body = str::from_utf8(body).ok()?;
    let texts = match version {
        Version::Three => split_by_lengths(body)?,
        Version::Four => body.split(SEPARATOR).collect(),
    };
    let message = |text: &str| {
        let Some(encoded) = text.strip_prefix('b') else {
            let has_type = text.starts_with(|first: char| first.is_ascii_digit());
            return has_type.then(|| Message::Text(text.into()));
        };
        let (kind, encoded) = encoded.split_at_checked(usize::from(version == Version::Three))?;
        let kind = kind.bytes().map(|digit| digit.wrapping_sub(b'0'));
        let bytes = BASE64.decode(encoded.as_bytes()).ok()?;
        Some(Message::Bytes(kind.chain(bytes).collect()))
    };
    (texts
        .into_iter()
        .filter(|text| !text.is_empty())
        .map(message))
    .collect()
}

fn split_by_lengths(mut rest: &str) -> Option<Vec<&str>> {
    let mut texts = Vec::new();
    while !rest.is_empty() {
        let (length, after) = rest.split_once(':')?;
        let (mut units, mut signs) = (length.parse::<usize>().ok()?, after.chars());
        while units > 0 {
            units = units.checked_sub(signs.next()?.len_utf16())?;
        }
        rest = signs.as_str();
        texts.push(&after[..after.len() - rest.len()]);
    }
    Some(texts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_payload_is_read_and_written_as_each_version_lays_it_out() {
        let text = Message::Text("4€:🂡".into());
        for (version, bytes, body) in [
            (Version::Four, vec![1, 2, 3, 4], "4€:🂡\u{1e}bAQIDBA=="),
            (Version::Three, vec![4, 1, 2, 3, 4], "5:4€:🂡10:b4AQIDBA=="),
        ] {
            let both = [text.clone(), Message::Bytes(bytes)];
            assert_eq!(read(body.as_bytes(), version).unwrap(), both);
            assert_eq!(
                write(&both[0], version, true) + &write(&both[1], version, false),
                body
            );
        }
        assert_eq!(read(b"", Version::Four), Some(Vec::new()));
        assert_eq!(read(b"0:", Version::Three), Some(Vec::new()));
    }

    #[test]
    fn what_is_no_payload_is_refused() {
        for body in [
            "2",
            "3:40",
            "1:40",
            "2:4🂡",
            "-1:",
            "1:b",
            "3:b4!",
            "99999999999999999999:4",
        ] {
            assert_eq!(read(body.as_bytes(), Version::Three), None, "{body}");
        }
        for body in [&b"<html>"[..], b"4\xff", b"2\x1eb!"] {
            assert_eq!(read(body, Version::Four), None);
        }
    }
}
