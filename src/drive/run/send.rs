//! Puts frames, requests and drops on the wire.

use std::rc::Rc;

use serde_json::{Value, json};
use url::Position;

use super::super::outcome::{Kind, Stop};
use super::super::script::Framing;
use super::super::transport::http::Request;
use super::super::transport::{Outgoing, bytes_of_hex};
use super::connect::{await_close, hang_up};
use super::network::Network;
use crate::spec::pattern::text_of;

/// What any system takes for a process that is not reading.
const SOCKET_BUFFER_BYTES: usize = 16 << 10;

/// What a client can do at the same moment as another.
pub enum Output {
    Message(Outgoing),
    Request(Box<Request>),
    Drop,
}

impl Output {
    pub fn message(framing: Framing, value: Value) -> Result<Self, String> {
        Ok(Self::Message(match (framing, value.get("hex")) {
            (Framing::Frame, _) => Outgoing::Frame(value),
            (Framing::Text, _) => Outgoing::Text(text_of(&value)),
            (Framing::Bytes, Some(digits)) => Outgoing::Bytes(bytes_of_hex(digits)?),
            (Framing::Bytes, None) => Outgoing::Bytes(text_of(&value).into()),
        }))
    }

    fn size(&self) -> usize {
        match self {
            Self::Message(Outgoing::Frame(frame)) => frame.to_string().len(),
            Self::Message(Outgoing::Text(text)) => text.len(),
            Self::Message(Outgoing::Bytes(bytes)) => bytes.len(),
            _ => 0,
        }
    }
}

/// The client of each message.
pub fn senders(outputs: &[(usize, Output)]) -> Vec<usize> {
    let messages = outputs
        .iter()
        .filter(|it| matches!(it.1, Output::Message(_)));
    messages.map(|(client, _)| *client).collect()
}

/// Writes everything before it waits for anything.
pub fn write(network: &mut Network, outputs: Vec<(usize, Output)>) -> Result<(), Stop> {
    let size = || outputs.iter().map(|(_, it)| it.size()).sum::<usize>();
    let is_short_race = outputs.len() > 1 && size() <= SOCKET_BUFFER_BYTES;
    let (mut writes, mut requests) = (Vec::new(), Vec::new());
    for (client, output) in outputs {
        match output {
            Output::Message(message) => {
                note_sent(network, client, &message);
                network.wire().queue(client, message)?;
                writes.push((client, false));
            }
            Output::Drop => writes.push((client, true)),
            Output::Request(request) => requests.push((client, *request)),
        }
    }
    let server = network.setting().server;
    let mut write = || {
        writes.iter().try_for_each(|&(client, is_drop)| {
            if is_drop {
                hang_up(network, client);
            }
            network.wire().flush(client)
        })
    };
    // Or else a quick server would finish with one frame before the next is written.
    match is_short_race {
        true => server.while_paused(write)?,
        false => write()?,
    }
    exchange(network, requests)?;
    let mut drops = writes.into_iter().filter(|&(_, is_drop)| is_drop);
    drops.try_for_each(|(client, _)| await_close(network, client))
}

fn note_sent(network: &mut Network, client: usize, message: &Outgoing) {
    let (words, frame) = match message {
        Outgoing::Frame(frame) => ("", Some(frame.clone())),
        Outgoing::Text(text) => (text.as_str(), None),
        Outgoing::Bytes(bytes) => ("", Some(json!({"hex": hex::encode(bytes)}))),
        Outgoing::Ping => return,
    };
    network.note(client, Kind::Sent, words, frame.map(Rc::new));
}

fn exchange(network: &mut Network, requests: Vec<(usize, Request)>) -> Result<(), Stop> {
    if requests.is_empty() {
        return Ok(());
    }
    let (mut askers, mut sendings) = (Vec::new(), Vec::new());
    for (client, request) in requests {
        let (method, url) = (&request.method, &request.url);
        let line = format!("{method} {}", &url[Position::BeforePath..]);
        match serde_json::from_slice(&request.body) {
            Ok(json) => network.note(client, Kind::Sent, &line, Some(Rc::new(json))),
            Err(_) => {
                let text = format!("{line} {}", String::from_utf8_lossy(&request.body));
                network.note(client, Kind::Sent, text.trim_end(), None);
            }
        }
        askers.push((client, format!("a response to {method} {url}")));
        sendings.push((request, network.clients()[client].cookies().clone()));
    }
    for ((client, expected), responses) in askers.into_iter().zip(network.wire().request(sendings))
    {
        let responses = responses.map_err(|cause| Stop::mismatch(expected, cause))?;
        network.mask_cookies(client);
        if let Some((last, redirects)) = responses.split_last() {
            for redirect in redirects {
                network.watch_response(client, Some("redirect"), redirect.frame());
            }
            network.take_response(client, last.frame())?;
        }
    }
    Ok(())
}
