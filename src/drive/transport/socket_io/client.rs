//! A client's side of the protocol, with no I/O: messages in, frames and replies out.
//!
//! An Engine.IO message is one digit and a payload: `0` opens, `1` closes, `2` is a heartbeat and
//! `3` its answer, `4` carries a Socket.IO packet, and `6` means nothing.
//!
//! Under Socket.IO 2 the heartbeats are the client's, a binary message too begins with its type, and
//! the server lets a client into the main namespace unasked.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::super::codec::{Codec, Received, pack, well_formed};
use super::super::websocket::Read;
use super::super::{Arrival, MAX_MESSAGE_BYTES, Outgoing, aside, object};
use super::Version;
use super::packet::{Kind, MAIN_NAMESPACE, Packet, attach};

/// The keys of a frame that a client sends.
pub const EMIT_KEYS: [&str; 4] = ["event", "args", "ack", "reply"];

const MAX_ATTACHMENTS: usize = 1000;
const SHORTEST_HEARTBEAT_MS: u64 = 10;
/// The type of an Engine.IO message that carries a packet.
const MESSAGE: u8 = 4;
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
    version: Option<Version>,
    /// What the server's first message said.
    settings: Value,
    /// A ping is out, by whose pong a server of Socket.IO 2 will have let the client in.
    is_sounding: bool,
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
    pub fn new(
        codec: Codec,
        version: Option<Version>,
        namespace: Option<&str>,
        auth: Option<Value>,
    ) -> Self {
        let namespace = namespace.unwrap_or(MAIN_NAMESPACE);
        Self {
            outbox: Vec::new(),
            asides: Vec::new(),
            codec,
            version,
            settings: Value::Null,
            is_sounding: false,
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
            // That release of the parser packs only events and acknowledgements.
            Codec::MessagePack if self.is_old() && kind == Kind::Connect => {
                Outgoing::Text(format!("{MESSAGE}{}", packet.fields()))
            }
            Codec::MessagePack => {
                let kind = self.is_old().then_some(MESSAGE);
                Outgoing::Bytes(kind.into_iter().chain(pack(&packet.fields())).collect())
            }
            Codec::Json | Codec::Hex => Outgoing::Text(format!("{MESSAGE}{}", packet.text())),
        });
    }

    /// Whether the server speaks Socket.IO 2.
    fn is_old(&self) -> bool {
        self.version == Some(Version::Three)
    }

    /// How often the client must send a heartbeat, if that is its part.
    pub fn heartbeat_ms(&self) -> Option<u64> {
        let interval_ms = self
            .is_old()
            .then(|| self.settings["pingInterval"].as_f64())??;
        Some((interval_ms as u64).max(SHORTEST_HEARTBEAT_MS))
    }

    pub fn send_heartbeat(&mut self) -> Arrival {
        self.outbox.push(Outgoing::Text("2".into()));
        Arrival::Heartbeat
    }

    fn take_opening(&mut self, settings: Value) -> Option<Arrival> {
        self.set_aside("handshake", settings.clone(), &HANDSHAKE_KEYS);
        self.settings = settings;
        // Only later releases of Engine.IO 4 have this key.
        let is_new = self.settings.get("maxPayload").map(|_| Version::Four);
        if let Some(version) = self.version.or(is_new) {
            return self.join(version);
        }
        self.is_sounding = true;
        self.outbox.push(Outgoing::Ping);
        None
    }

    /// Asks to be let into the namespace.
    fn join(&mut self, version: Version) -> Option<Arrival> {
        self.version = Some(version);
        match (version, self.auth.take()) {
            (Version::Three, Some(_)) => {
                let cause = "the server speaks Socket.IO 2, which has no `auth`: use `query`";
                return Some(Arrival::Broken(cause.into()));
            }
            (Version::Three, None) if self.namespace == MAIN_NAMESPACE => {}
            (_, auth) => self.queue_packet(Kind::Connect, None, auth),
        }
        None
    }

    fn take_admission(&mut self, namespace: &str, data: Value) -> Option<Arrival> {
        // Socket.IO 2 names no id.
        let is_unasked = data.is_null() && namespace == MAIN_NAMESPACE && !self.is_accepted;
        match self.version {
            None if is_unasked => {
                if let Some(broken) = self.join(Version::Three) {
                    return Some(broken);
                }
            }
            Some(Version::Four) if is_unasked => {
                let cause = "the server speaks Socket.IO 2: write `path: /socket.io/?EIO=3`";
                return Some(Arrival::Broken(cause.into()));
            }
            _ => {}
        }
        let session = self.settings["sid"].as_str().filter(|_| self.is_old());
        let id = match session {
            Some(session) if namespace != MAIN_NAMESPACE => Some(format!("{namespace}#{session}")),
            session => session.or(data["sid"].as_str()).map(str::to_owned),
        };
        self.set_aside("handshake", data, &HANDSHAKE_KEYS);
        self.is_accepted |= namespace == self.namespace;
        (namespace == self.namespace).then_some(Arrival::Accepted(id))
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

    pub fn take(&mut self, read: Read) -> Option<Arrival> {
        match read {
            Read::Text(text) => self.take_text(&well_formed(&text)),
            // While the version is unknown, a packet would begin with the mark of a map.
            Read::Bytes(bytes) => match bytes.split_first() {
                Some((&MESSAGE, rest)) if self.version != Some(Version::Four) => {
                    self.take_bytes(rest)
                }
                _ => self.take_bytes(&bytes),
            },
            Read::Control(Arrival::Pong) if self.is_sounding => {
                self.is_sounding = false;
                self.version.is_none().then(|| self.join(Version::Four))?
            }
            Read::Control(Arrival::Closed(mut how)) => {
                if how["reason"].as_str().is_none_or(str::is_empty) {
                    how["reason"] = "transport close".into();
                }
                Some(Arrival::Closed(how))
            }
            Read::Control(arrival) => Some(arrival),
        }
    }

    fn take_text(&mut self, text: &str) -> Option<Arrival> {
        let packet = match text.split_at_checked(1) {
            Some(("0", data)) => return self.take_opening(aside::payload_of(data)),
            Some(("1", data)) => {
                self.set_aside("closed", aside::payload_of(data), &[]);
                return Some(Arrival::Closed(json!({"reason": "transport close"})));
            }
            Some((kind @ ("2" | "3" | "6"), data)) => {
                self.set_aside("ping", aside::payload_of(data), &[]);
                let answer = (kind == "2").then(|| format!("3{data}"))?;
                self.outbox.push(Outgoing::Text(answer));
                return Some(Arrival::Heartbeat);
            }
            Some(("4", fields)) if fields.starts_with('{') => {
                return self.take_fields(Received::of_text(fields));
            }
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

    fn take_bytes(&mut self, bytes: &[u8]) -> Option<Arrival> {
        if let Some(mut incoming) = self.incomplete.take() {
            let received = self.codec.decode_attachment(bytes);
            incoming.attachments.push(Some(received.value));
            incoming.is_opaque |= received.is_opaque;
            incoming.bytes += received.bytes;
            incoming.asides.extend(received.asides);
            if incoming.bytes > MAX_MESSAGE_BYTES {
                return Some(Arrival::Closed(json!({"error": "a packet of over 16 MiB"})));
            }
            return self.complete(incoming);
        }
        self.take_fields(self.codec.decode(bytes))
    }

    /// A packet as `socket.io-msgpack-parser` has it.
    fn take_fields(&mut self, received: Received) -> Option<Arrival> {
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
            (Kind::Connect, data) if is_ours || namespace == MAIN_NAMESPACE => {
                return self.take_admission(&namespace, data);
            }
            (Kind::Disconnect, data) if is_ours => {
                self.set_aside("closed", data, &[]);
                return Some(Arrival::Closed(json!({"reason": "io server disconnect"})));
            }
            (Kind::ConnectError, why) if self.is_old() && self.is_accepted => {
                json!({"event": "error", "args": [why]})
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
