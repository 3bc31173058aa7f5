//! A client's side of the protocol, with no I/O: messages in, frames and replies out.
//!
//! An Engine.IO message is one digit and a payload: `0` opens, `1` closes, `2` is the server's
//! heartbeat and `3` our answer, `4` carries a Socket.IO packet, and `6` means nothing.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::super::codec::{Codec, Received, pack};
use super::super::{Arrival, MAX_MESSAGE_BYTES, Outgoing, aside, object};
use super::packet::{Kind, MAIN_NAMESPACE, Packet, attach};

/// The keys of a frame that a client sends.
pub const EMIT_KEYS: [&str; 4] = ["event", "args", "ack", "reply"];

const MAX_ATTACHMENTS: usize = 1000;
/// What the library itself puts into the two handshakes.
const HANDSHAKE_KEYS: [&str; 6] = [
    "sid",
    "pid",
    "upgrades",
    "pingInterval",
    "pingTimeout",
    "maxPayload",
];
const PACKET_KEYS: [&str; 4] = ["type", "nsp", "id", "data"];

pub struct Client {
    /// What is to go to the server.
    pub outbox: Vec<Outgoing>,
    /// What came in messages that are no frames.
    pub asides: Vec<Value>,
    codec: Codec,
    namespace: String,
    auth: Option<Value>,
    is_accepted: bool,
    /// The events that asked for an acknowledgement, by its id.
    unacknowledged: HashMap<u64, Value>,
    next_id: u64,
    incomplete: Option<Incoming>,
}

/// A packet, with as many of its attachments as have come.
struct Incoming {
    packet: Packet,
    attachments: Vec<Option<Value>>,
    is_opaque: bool,
    bytes: usize,
    asides: Vec<Value>,
}

impl Client {
    pub fn new(codec: Codec, namespace: Option<&str>, auth: Option<Value>) -> Self {
        let namespace = namespace.unwrap_or(MAIN_NAMESPACE);
        Self {
            outbox: Vec::new(),
            asides: Vec::new(),
            codec,
            namespace: format!("/{}", namespace.strip_prefix('/').unwrap_or(namespace)),
            auth,
            is_accepted: false,
            unacknowledged: HashMap::new(),
            next_id: 0,
            incomplete: None,
        }
    }

    fn queue_packet(&mut self, kind: Kind, id: Option<u64>, data: Option<Value>) {
        let packet = Packet {
            kind,
            namespace: self.namespace.clone(),
            id,
            data,
            attachments: 0,
        };
        self.outbox.push(match self.codec {
            Codec::MessagePack => Outgoing::Bytes(pack(&packet.fields())),
            Codec::Json | Codec::Hex => Outgoing::Text(format!("4{}", packet.text())),
        });
    }

    pub fn emit(&mut self, frame: &Value) -> Result<(), String> {
        let misshapen = || {
            format!(
                "under Socket.IO a client sends {{event: NAME, args: [...], ack: true}} \
                 or {{reply: ID, args: [...]}}, not {frame}"
            )
        };
        let fields = frame.as_object().ok_or_else(misshapen)?;
        let mut args = match &frame["args"] {
            Value::Null => Vec::new(),
            Value::Array(args) => args.clone(),
            _ => return Err(misshapen()),
        };
        if fields.keys().any(|key| !EMIT_KEYS.contains(&key.as_str())) {
            return Err(misshapen());
        }
        match (fields.get("event"), frame["reply"].as_u64(), &frame["ack"]) {
            (Some(event), None, Value::Null | Value::Bool(_)) => {
                let id = (frame["ack"] == true).then_some(self.next_id);
                self.unacknowledged.extend(id.map(|id| (id, event.clone())));
                self.next_id += 1;
                args.insert(0, event.clone());
                self.queue_packet(Kind::Event, id, Some(args.into()));
            }
            (None, Some(id), Value::Null) => {
                self.queue_packet(Kind::Ack, Some(id), Some(args.into()))
            }
            _ => return Err(misshapen()),
        }
        Ok(())
    }

    /// Keeps `data` as `{NAME: data}`, without the `known` keys.
    fn set_aside(&mut self, name: &str, data: Value, known: &[&str]) {
        self.asides.extend(match data {
            Value::Null => None,
            Value::String(text) if text.is_empty() => None,
            Value::Object(mut fields) => {
                fields.retain(|key, _| !known.contains(&key.as_str()));
                aside::of_fields(name, fields)
            }
            data => Some(json!({name: data})),
        });
    }

    pub fn take_text(&mut self, text: &str) -> Option<Arrival> {
        match text.split_at_checked(1) {
            Some(("0", data)) => {
                self.set_aside("handshake", aside::payload_of(data), &HANDSHAKE_KEYS)
            }
            Some(("1", data)) => self.set_aside("closed", aside::payload_of(data), &[]),
            Some(("2" | "3" | "6", data)) => self.set_aside("ping", aside::payload_of(data), &[]),
            _ => {}
        }
        let packet = match text.split_at_checked(1) {
            Some(("0", _)) => {
                let auth = self.auth.take();
                self.queue_packet(Kind::Connect, None, auth);
                return None;
            }
            Some(("1", _)) => return Some(Arrival::Closed(json!({"reason": "transport close"}))),
            Some(("2", payload)) => {
                self.outbox.push(Outgoing::Text(format!("3{payload}")));
                return Some(Arrival::Heartbeat);
            }
            Some(("3" | "6", _)) => return None,
            Some(("4", packet)) => Packet::parse(packet),
            _ => None,
        };
        match packet.filter(|packet| packet.attachments <= MAX_ATTACHMENTS) {
            Some(packet) => {
                let json = text.find(['[', '{']).map_or("", |start| &text[start..]);
                let asides = packet
                    .data
                    .iter()
                    .flat_map(|it| aside::of_repeats(json, it));
                self.complete(Incoming {
                    asides: asides.collect(),
                    packet,
                    attachments: Vec::new(),
                    is_opaque: false,
                    bytes: text.len(),
                })
            }
            // It is still shown, and watched.
            None => Some(Arrival::Frame(Received::of_text(text))),
        }
    }

    pub fn take_bytes(&mut self, bytes: &[u8]) -> Option<Arrival> {
        let received = self.codec.decode(bytes);
        if let Some(mut incoming) = self.incomplete.take() {
            incoming.attachments.push(Some(received.value));
            incoming.is_opaque |= received.is_opaque;
            incoming.bytes += received.bytes;
            incoming.asides.extend(received.asides);
            if incoming.bytes > MAX_MESSAGE_BYTES {
                return Some(Arrival::Closed(json!({"error": "a packet of over 16 MiB"})));
            }
            return self.complete(incoming);
        }
        match Packet::from_fields(&received.value) {
            Some(packet) => {
                self.set_aside("packet", received.value, &PACKET_KEYS);
                self.complete(Incoming {
                    packet,
                    attachments: Vec::new(),
                    is_opaque: received.is_opaque,
                    bytes: received.bytes,
                    asides: received.asides,
                })
            }
            None => Some(Arrival::Frame(received)),
        }
    }

    fn complete(&mut self, mut incoming: Incoming) -> Option<Arrival> {
        if incoming.attachments.len() < incoming.packet.attachments {
            let abandoned = self.incomplete.replace(incoming)?;
            let data = json!([
                abandoned.packet.data,
                abandoned.attachments,
                abandoned.asides
            ]);
            return Some(Arrival::Aside(json!({"packet": data})));
        }
        let Packet {
            kind,
            namespace,
            id,
            data,
            ..
        } = incoming.packet;
        let mut data = data.unwrap_or_default();
        attach(&mut data, &mut incoming.attachments);
        let is_ours = namespace == self.namespace;
        if !matches!(kind, Kind::Event | Kind::Ack) {
            self.asides.append(&mut incoming.asides);
        }
        let mut frame = match (kind, data) {
            // Socket.IO 2 lets a client in unasked, and names no `sid`.
            (Kind::Connect, Value::Null) if !self.is_accepted => {
                let error = "the server speaks Socket.IO 2, which needs a bridge (`--client`)";
                return Some(Arrival::Closed(json!({"error": error})));
            }
            (Kind::Connect, data) if is_ours => {
                self.set_aside("handshake", data, &HANDSHAKE_KEYS);
                self.is_accepted = true;
                return Some(Arrival::Accepted);
            }
            (Kind::Disconnect, data) if is_ours => {
                self.set_aside("closed", data, &[]);
                return Some(Arrival::Closed(json!({"reason": "io server disconnect"})));
            }
            (Kind::ConnectError, why @ Value::Object(_)) => return Some(Arrival::Refused(why)),
            (Kind::ConnectError, why) => return Some(Arrival::Refused(json!({"message": why}))),
            (Kind::Event, Value::Array(mut args)) => object([
                ("event", Some(args.remove(0))),
                ("args", Some(args.into())),
                ("id", id.map(Value::from)),
            ]),
            (Kind::Ack, args) => {
                let event = id.and_then(|id| self.unacknowledged.remove(&id));
                json!({"ack": event.unwrap_or(id.into()), "args": args})
            }
            (_, data) => json!({"packet": kind as u8, "data": data}),
        };
        if !is_ours {
            frame["namespace"] = namespace.into();
        }
        Some(Arrival::Frame(Received {
            value: frame,
            is_opaque: incoming.is_opaque || incoming.attachments.iter().any(Option::is_some),
            bytes: incoming.bytes,
            asides: incoming.asides,
        }))
    }
}

/// For the fuzzer: each line is a message, which is binary unless it starts with a digit.
#[cfg(any(test, fuzzing))]
pub fn read_any_message(lines: &[u8]) {
    for codec in [Codec::Json, Codec::MessagePack, Codec::Hex] {
        let mut client = Client::new(codec, None, None);
        let asked = client.emit(&json!({"event": "sit", "ack": true}));
        asked.expect("a sound frame");
        for message in lines.split(|&byte| byte == b'\n') {
            match str::from_utf8(message) {
                Ok(text) if text.starts_with(|first: char| first.is_ascii_digit()) => {
                    client.take_text(text)
                }
                _ => client.take_bytes(message),
            };
        }
    }
}
