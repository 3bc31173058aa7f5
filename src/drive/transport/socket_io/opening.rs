//! Opens an Engine.IO session as the stock client does: by polling, and then on a WebSocket if it can.
//!
//! A `transport` or an `EIO` in the URL's query is the only one that is tried.

use std::future::poll_fn;

use hyper::HeaderMap;
use serde_json::Value;
use tokio::time::timeout;
use url::Url;

use super::super::http::{Line, Request, Response, as_http};
use super::super::websocket::{Read, Socket};
use super::super::{Arrival, ConnectError, Handshake, Outgoing};
use super::complaint::Complaint;
use super::payload::{self, Message};
use super::polling::{Polling, uncached};
use super::{Carrier, Version};

/// For a server that names no `maxPayload`.
const USUAL_POST_BYTES: u64 = 100_000;

pub struct Opened {
    pub carrier: Box<dyn Carrier>,
    /// A WebSocket by itself does not show it, since Socket.IO 2 ignores the one that is asked for.
    pub version: Option<Version>,
    /// The messages that have come so far.
    pub first: Vec<Message>,
    pub headers: HeaderMap,
}

pub async fn open(handshake: &Handshake) -> Result<Opened, ConnectError> {
    let given = parameter(&handshake.url, "EIO");
    let mut opened = open_as(handshake, given.as_deref().unwrap_or("4")).await;
    let complaint = |opened: &Result<_, _>| opened.as_ref().err().and_then(Complaint::in_error);
    if given.is_none() && complaint(&opened) == Some(Complaint::Version) {
        opened = open_as(handshake, "3").await;
    }
    // None of these is a refusal of the player, so `is refused` must not pass on it.
    let cause = match complaint(&opened) {
        Some(Complaint::Transport) => "takes no transport that was tried",
        Some(Complaint::Version) => "takes no version of Engine.IO that was tried",
        Some(Complaint::Absent) if !handshake.has_own_path => "is not Socket.IO: check `path`",
        _ => return opened,
    };
    let (path, answer) = (handshake.url.path(), opened.err().map(|it| it.to_string()));
    Err(ConnectError::Unfit(format!(
        "the server at {path} {cause} ({})",
        answer.unwrap_or_default()
    )))
}

async fn open_as(handshake: &Handshake, revision: &str) -> Result<Opened, ConnectError> {
    let url = with(&handshake.url, "EIO", revision);
    let polled = match parameter(&url, "transport").as_deref() {
        Some("websocket") => return open_socket(handshake, &url).await,
        Some(_) => return open_polling(handshake, &url, false).await,
        // A poll cannot carry them, and the server may want them to let the client in.
        None if !handshake.protocols.is_empty() => return open_socket(handshake, &url).await,
        None => match open_polling(handshake, &url, true).await {
            Err(error @ (ConnectError::Refused(_) | ConnectError::Handshake(_))) => error,
            opened => return opened,
        },
    };
    match Complaint::in_error(&polled) {
        Some(Complaint::Refusal | Complaint::Version) => Err(polled),
        Some(Complaint::Transport) => open_socket(handshake, &url).await,
        // An upgrade at a path that nothing serves may be left unanswered.
        _ => match timeout(handshake.patience / 2, open_socket(handshake, &url)).await {
            Ok(Ok(opened)) => Ok(opened),
            Ok(Err(error))
                if matches!(
                    Complaint::in_error(&error),
                    Some(Complaint::Refusal | Complaint::Version)
                ) =>
            {
                Err(error)
            }
            _ => Err(polled),
        },
    }
}

async fn open_socket(handshake: &Handshake, url: &Url) -> Result<Opened, ConnectError> {
    let (socket, headers) = Socket::open(handshake, &with(url, "transport", "websocket")).await?;
    Ok(Opened {
        carrier: Box::new(socket),
        version: (parameter(url, "EIO").as_deref() == Some("3")).then_some(Version::Three),
        first: Vec::new(),
        headers,
    })
}

async fn open_polling(
    handshake: &Handshake,
    url: &Url,
    may_upgrade: bool,
) -> Result<Opened, ConnectError> {
    // With `b64`, Engine.IO 3 writes its payloads as text, as Engine.IO 4 always does.
    let get = |url: &Url| {
        let url = with(&with(url, "transport", "polling"), "b64", "1");
        Request::get(as_http(&url), handshake.headers.clone())
    };
    let mut line = Line::open(url).await?;
    let response = line
        .exchange(&uncached(get(url)), &handshake.cookies)
        .await?;
    let Some((version, first, settings)) = read_opening(&response) else {
        return Err(ConnectError::Refused(Box::new(response)));
    };
    let revised = with(
        url,
        "EIO",
        if version == Version::Three { "3" } else { "4" },
    );
    let session = with(
        &revised,
        "sid",
        settings["sid"].as_str().unwrap_or_default(),
    );
    let mut headers = response.headers;
    let mut upgrades = settings["upgrades"].as_array().into_iter().flatten();
    let upgraded = match may_upgrade && upgrades.any(|it| it == "websocket") {
        true => (timeout(handshake.patience / 2, upgrade(handshake, &session)).await).ok(),
        false => None,
    };
    let carrier: Box<dyn Carrier> = match upgraded {
        Some(Ok((socket, more))) => {
            for (name, value) in &more {
                headers.append(name, value.clone());
            }
            Box::new(socket)
        }
        failed => {
            let max_bytes = settings["maxPayload"].as_u64().unwrap_or(USUAL_POST_BYTES);
            let cookies = handshake.cookies.clone();
            let mut polling = Polling::new(get(&session), cookies, version, max_bytes as usize);
            let complaint = failed.and_then(|it| Complaint::in_error(&it.err()?));
            polling.has_strayed = complaint == Some(Complaint::Session);
            Box::new(polling)
        }
    };
    Ok(Opened {
        carrier,
        version: Some(version),
        first,
        headers,
    })
}

/// The version that a first response is in, its messages, and the settings in the first of them.
fn read_opening(response: &Response) -> Option<(Version, Vec<Message>, Value)> {
    let version = match response.body.starts_with(b"0{") {
        true => Version::Four,
        false => Version::Three,
    };
    let messages = payload::read(&response.body, version).filter(|_| response.status == 200)?;
    let Message::Text(first) = messages.first()? else {
        return None;
    };
    let settings: Value = serde_json::from_str(first.strip_prefix('0')?).ok()?;
    (settings["sid"].is_string()).then_some((version, messages, settings))
}

/// It is done before any poll is out. The server would end that on a timer, which a virtual clock
/// does not run.
async fn upgrade(handshake: &Handshake, url: &Url) -> Result<(Socket, HeaderMap), ConnectError> {
    let url = with(url, "transport", "websocket");
    let (mut socket, headers) = Socket::open(handshake, &url).await?;
    socket.queue(Outgoing::Text("2probe".into()));
    poll_fn(|context| socket.poll_flush(context)).await;
    loop {
        match poll_fn(|context| socket.poll_read(context)).await {
            Read::Text(text) if text == "3probe" => break,
            Read::Control(Arrival::Heartbeat | Arrival::Aside(_)) => {}
            _ => return Err(ConnectError::Handshake("the probe got no answer".into())),
        }
    }
    socket.queue(Outgoing::Text("5".into()));
    poll_fn(|context| socket.poll_flush(context)).await;
    Ok((socket, headers))
}

fn parameter(url: &Url, key: &str) -> Option<String> {
    let mut pairs = url.query_pairs();
    pairs.find_map(|(given, value)| (given == key).then(|| value.into()))
}

/// The other parameters stay as they were spelt.
fn with(url: &Url, key: &str, value: &str) -> Url {
    let pairs = url.query().unwrap_or_default().split('&');
    let others = pairs.filter(|pair| !pair.is_empty() && pair.split('=').next() != Some(key));
    let mut changed = url.clone();
    changed.set_query(Some(&Vec::from_iter(others).join("&")));
    changed.query_pairs_mut().append_pair(key, value);
    changed
}
