//! Socket.IO packets, which Socket.IO 2, 3 and 4 write alike.
//!
//! As text, a packet is `<type>[<attachments>-][<namespace>,][<ack id>][<JSON>]`.
//! See <https://github.com/socketio/socket.io-protocol>.

use serde_json::Value;

use super::super::object;

pub const MAIN_NAMESPACE: &str = "/";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Connect,
    Disconnect,
    Event,
    Ack,
    ConnectError,
}

/// By their numbers on the wire.
const KINDS: [Kind; 7] = [
    Kind::Connect,
    Kind::Disconnect,
    Kind::Event,
    Kind::Ack,
    Kind::ConnectError,
    // With bytes among the arguments.
    Kind::Event,
    Kind::Ack,
];

#[derive(Clone, Debug, PartialEq)]
pub struct Packet {
    pub kind: Kind,
    pub namespace: String,
    pub id: Option<u64>,
    pub data: Option<Value>,
    /// How many binary messages follow, to fill the placeholders in `data`.
    pub attachments: usize,
}

impl Packet {
    pub fn parse(text: &str) -> Option<Self> {
        let (kind, rest) = text.split_at_checked(1)?;
        let (kind, attachments, rest) = match kind.parse::<usize>().ok()? {
            kind @ (5 | 6) => {
                let (count, rest) = take_digits(rest);
                (KINDS[kind], count.parse().ok()?, rest.strip_prefix('-')?)
            }
            kind => (*KINDS.get(kind)?, 0, rest),
        };
        let (namespace, rest) = match rest.starts_with('/') {
            true => rest.split_once(',').unwrap_or((rest, "")),
            false => (MAIN_NAMESPACE, rest),
        };
        let (id, data) = take_digits(rest);
        let packet = Self {
            kind,
            namespace: namespace.to_owned(),
            id: match id {
                "" => None,
                digits => Some(digits.parse().ok()?),
            },
            data: match data {
                "" => None,
                json => Some(serde_json::from_str(json).ok()?),
            },
            attachments,
        };
        packet.is_sound().then_some(packet)
    }

    /// Reads the object that `socket.io-msgpack-parser` packs.
    pub fn from_fields(fields: &Value) -> Option<Self> {
        let packet = Self {
            kind: *KINDS.get(usize::try_from(fields["type"].as_u64()?).ok()?)?,
            namespace: fields["nsp"].as_str()?.to_owned(),
            id: fields["id"].as_u64(),
            data: fields.get("data").filter(|data| !data.is_null()).cloned(),
            attachments: 0,
        };
        packet.is_sound().then_some(packet)
    }

    fn is_sound(&self) -> bool {
        let items = self.data.as_ref().and_then(Value::as_array);
        match self.kind {
            Kind::Event => items.is_some_and(|items| !items.is_empty()),
            Kind::Ack => items.is_some() && self.id.is_some(),
            Kind::Connect | Kind::Disconnect | Kind::ConnectError => true,
        }
    }

    /// The driver sends no attachments.
    pub fn text(&self) -> String {
        let mut text = (self.kind as u8).to_string();
        if self.namespace != MAIN_NAMESPACE {
            text += &format!("{},", self.namespace);
        }
        text.extend(self.id.map(|id| id.to_string()));
        text.extend(self.data.as_ref().map(Value::to_string));
        text
    }

    pub fn fields(&self) -> Value {
        object([
            ("type", Some((self.kind as u8).into())),
            ("nsp", Some(self.namespace.as_str().into())),
            ("id", self.id.map(Value::from)),
            ("data", self.data.clone()),
        ])
    }
}

fn take_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// Puts each attachment in place of its `{"_placeholder": true, "num": N}`, once.
pub fn attach(data: &mut Value, attachments: &mut [Option<Value>]) {
    // Any further field would be lost with it.
    if data["_placeholder"] == true && data.as_object().is_some_and(|it| it.len() == 2) {
        let number = data["num"].as_u64().and_then(|n| usize::try_from(n).ok());
        if let Some(attachment) = number.and_then(|n| attachments.get_mut(n)?.take()) {
            *data = attachment;
        }
        return;
    }
    match data {
        Value::Array(items) => items.iter_mut().for_each(|item| attach(item, attachments)),
        Value::Object(fields) => (fields.values_mut()).for_each(|item| attach(item, attachments)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    #[test]
    fn each_part_of_a_packet_is_found() {
        let parts =
            |text| Packet::parse(text).map(|p| (p.kind, p.attachments, p.namespace, p.id, p.data));
        let main = || MAIN_NAMESPACE.to_owned();
        assert_eq!(parts("0"), Some((Kind::Connect, 0, main(), None, None)));
        assert_eq!(
            parts("1/a"),
            Some((Kind::Disconnect, 0, "/a".into(), None, None))
        );
        assert_eq!(
            parts(r#"2/a-b,12["x,y",1]"#),
            Some((
                Kind::Event,
                0,
                "/a-b".into(),
                Some(12),
                Some(json!(["x,y", 1]))
            ))
        );
        assert_eq!(
            parts("62-7[]"),
            Some((Kind::Ack, 2, main(), Some(7), Some(json!([]))))
        );
        for broken in [
            "",
            "7",
            "2",
            "2{}",
            "2[]",
            "3[]",
            "5[1]",
            "5-[1]",
            "2[1",
            "é",
            "399999999999999999999[]",
        ] {
            assert_eq!(parts(broken), None, "{broken}");
        }
    }

    #[test]
    fn attachments_go_where_their_placeholders_are() {
        let hole = |num: usize| json!({"_placeholder": true, "num": num});
        let mut data = json!(["deal", {"hand": hole(1)}, hole(0), hole(9)]);
        attach(
            &mut data,
            &mut [Some(json!("first")), Some(json!("second"))],
        );
        assert_eq!(data, json!(["deal", {"hand": "second"}, "first", hole(9)]));
    }

    fn packet() -> impl Strategy<Value = Packet> {
        let kind = prop::sample::select(&[Kind::Event, Kind::Ack][..]);
        let words = prop::collection::vec(".{0,6}", 1..4);
        (kind, "/[^,]{0,6}", any::<u64>(), words).prop_map(|(kind, namespace, id, words)| Packet {
            kind,
            namespace,
            id: (kind == Kind::Ack || id % 2 == 0).then_some(id),
            data: Some(words.into()),
            attachments: 0,
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_packet_is_read_as_it_was_written(packet in packet()) {
            prop_assert_eq!(&Packet::parse(&packet.text()), &Some(packet.clone()));
            prop_assert_eq!(Packet::from_fields(&packet.fields()), Some(packet));
        }

        #[test]
        fn a_packet_that_is_cut_short_is_refused(packet in packet(), cut in any::<prop::sample::Index>()) {
            let text: Vec<char> = packet.text().chars().collect();
            let start: String = text[..cut.index(text.len())].iter().collect();
            prop_assert_eq!(Packet::parse(&start), None);
        }

        #[test]
        fn whatever_is_read_can_be_written_and_read_again(
            text in r#"[0-7é]([0-9]{0,2}-)?(/[a-c/]{0,2},?)?[0-9]{0,22}(\[\]|\["a"\]|\{\}|.{0,4})"#
        ) {
            if let Some(packet) = Packet::parse(&text).filter(|p| p.data.as_ref().is_none_or(|data| !data.is_number())) {
                let expected = Packet { attachments: 0, ..packet };
                prop_assert_eq!(Packet::parse(&expected.text()), Some(expected));
            }
        }
    }
}
