//! How a client's connection begins and ends.

use std::rc::Rc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use url::{Position, Url};

use super::super::outcome::{Kind, Stop, clip};
use super::super::script::SOCKET_ID;
use super::super::transport::http::headers_as_json;
use super::super::transport::{ConnectError, Transport, aside};
use super::client::Awaited;
use super::network::{Backlog, Network};
use super::timeline::Event;
use crate::spec::pattern::Template;

/// What a bridge gets on top of `timeout`, to start its runtime and load its library.
const BRIDGE_START: Duration = Duration::from_secs(30);

pub fn open(
    network: &mut Network,
    name: &str,
    how: Option<&Template>,
    may_be_refused: bool,
) -> Result<(), Stop> {
    let (setting, client) = (network.setting(), network.enrol(name));
    hang_up(network, client);
    await_close(network, client)?;
    network.client_mut(client).begin_connecting();
    let step = how.map_or(Ok(json!({})), |how| how.fill(network.scope()))?;
    let mut handshake = setting.handshake(&step, setting.usual_path(name, network.scope())?)?;
    handshake.cookies = network.clients()[client].cookies().clone();
    let url = handshake.url.clone();
    if *setting.transport == Transport::SocketIo {
        network.scope_mut().set_field(name, SOCKET_ID, None);
    }
    note_connecting(network, client, &url, step);

    let fail = |actual| {
        Err(Stop::mismatch(
            format!("{name} to connect to {url}"),
            actual,
        ))
    };
    let (transport, codec) = (setting.transport, setting.protocol.codec);
    let answer = network.wire().connect(client, transport, handshake, codec);
    network.mask_cookies(client);
    match answer {
        Ok(headers) => {
            let headers = aside::headers(&headers_as_json(&headers));
            network.watch_asides(client, aside::of_fields("headers", headers));
        }
        Err(ConnectError::Refused(response)) => {
            network.take_refusal(client, response.frame().value);
            network.watch_response(client, Some("refused"), response.frame());
        }
        Err(ConnectError::Handshake(cause)) => {
            network.take_refusal(client, json!({"error": cause}))
        }
        Err(ConnectError::Unreachable(cause)) => return fail(cause),
        Err(ConnectError::Unfit(cause)) => return Err(Stop::NoVerdict(cause)),
    }
    let mut deadline = Instant::now() + setting.protocol.timeout;
    if transport.is_bridge() {
        deadline += BRIDGE_START;
    }
    let is_over = |network: &Network| network.clients()[client].awaits().is_none();
    network.receive_until(deadline, is_over)?;
    let outcome = &network.clients()[client];
    match (outcome.refusal(), outcome.closing()) {
        _ if !is_over(network) => fail("a handshake that the server did not finish".into()),
        (Some(why), _) if !may_be_refused => {
            fail(format!("a refusal: {}", clip(&why.value.to_string())))
        }
        (_, Some(how)) => fail(format!("a closed connection: {}", how.value)),
        _ => Ok(()),
    }
}

fn note_connecting(network: &mut Network, client: usize, url: &Url, step: Value) {
    network.evidence_mut().mask_mut().learn(&step);
    let path = &url[Position::BeforePath..];
    let path = if path == "/" { "" } else { path };
    let mut rest = step.as_object().cloned().unwrap_or_default();
    rest.retain(|key, _| key != "path" && key != "query");
    let rest = (!rest.is_empty()).then(|| Rc::new(rest.into()));
    network.note(client, Kind::Connected, path, rest);
}

/// To be followed by [`await_close`].
pub fn hang_up(network: &mut Network, client: usize) {
    network.client_mut(client).excuse();
    if network.is_open(client) {
        network.client_mut(client).stop_answering();
        network.client_mut(client).set_awaited(Some(Awaited::Close));
        network.wire().hang_up(client);
        network.note(client, Kind::Dropped, "", None);
    }
}

pub fn await_close(network: &mut Network, client: usize) -> Result<(), Stop> {
    if network.is_open(client) {
        // A server that keeps a half-closed socket learns of the drop from its next write.
        network.wait_for(|network| !network.is_open(client))?;
        network.wire().forget(client);
        network.client_mut(client).set_awaited(None);
        network.add_backlog(Backlog::Frames);
    }
    network.client_mut(client).forget_frames();
    Ok(())
}

pub fn go_silent(network: &mut Network, client: usize) -> Result<(), Stop> {
    require_open(network, client)?;
    network.wire().go_silent(client);
    network.note(client, Kind::Silent, "", None);
    network.client_mut(client).go_silent();
    Ok(())
}

pub fn require_open(network: &Network, client: usize) -> Result<(), Stop> {
    match network.is_open(client) {
        true => Ok(()),
        false => Err(Stop::mismatch(
            format!("{} to be connected", network.clients()[client].name()),
            "a closed socket",
        )),
    }
}

/// Every connection ends with the old process.
pub fn restart_server(network: &mut Network) -> Result<(), Stop> {
    let event = Event {
        at_ms: network.time().now_ms(),
        client: "server".into(),
        kind: Kind::Restarted,
        words: String::new(),
        frame: None,
    };
    network.evidence_mut().note(event, false);
    let passed_ms = network.setting().server.restart()?;
    network.time_mut().pass(passed_ms);
    let all = 0..network.clients().len();
    network.wait_for(|network| all.clone().all(|client| !network.is_open(client)))?;
    for client in all {
        network.wire().forget(client);
        network.client_mut(client).stop_answering();
        network.client_mut(client).excuse();
    }
    Ok(())
}
