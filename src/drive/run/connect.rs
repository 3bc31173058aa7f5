//! How a client's connection begins and ends.

use std::rc::Rc;
use std::time::Duration;

use hyper::HeaderMap;
use serde_json::{Value, json};
use url::{Position, Url};

use super::super::outcome::{Kind, Stop, clip};
use super::super::script::Stage;
use super::super::transport::http::headers_as_json;
use super::super::transport::{ConnectError, SOCKET_IO_PATH, Transport, aside};
use super::session::{Awaited, Client, Session};
use super::timeline::Event;
use crate::spec::pattern::{Template, text_of};

/// What a bridge gets on top of `timeout`, to start its runtime and load its library.
const BRIDGE_START: Duration = Duration::from_secs(30);

impl Session<'_> {
    pub fn connect(
        &mut self,
        name: &str,
        how: Option<&Template>,
        may_be_refused: bool,
    ) -> Result<(), Stop> {
        let client = self.enrol(name);
        self.hang_up(client);
        self.await_close(client)?;
        self.clients[client] = Client {
            name: name.to_owned(),
            cookies: std::mem::take(&mut self.clients[client].cookies),
            awaits: Some(Awaited::Handshake),
            has_connected: true,
            ..Client::default()
        };
        let step = how.map_or(Ok(json!({})), |how| how.fill(&self.scope))?;
        let mut handshake = self.setting.handshake(&step, self.usual_path(name)?)?;
        let url = handshake.url.clone();
        self.clients[client]
            .cookies
            .offer(&url, &mut handshake.headers);
        self.note_connecting(client, &url, step);

        let fail = |actual| {
            Err(Stop::mismatch(
                format!("{name} to connect to {url}"),
                actual,
            ))
        };
        let (transport, codec) = (self.setting.transport, self.setting.protocol.codec);
        match self.wire.connect(client, transport, handshake, codec) {
            Ok(headers) => {
                self.keep_cookies(client, &url, &headers);
                let headers =
                    aside::of_fields("headers", aside::headers(&headers_as_json(&headers)));
                (headers.iter()).for_each(|aside| self.watch_aside(client, aside));
            }
            Err(ConnectError::Refused(response)) => {
                self.keep_cookies(client, &url, &response.headers);
                self.take_refusal(client, response.frame().value);
                self.watch_response(client, Some("refused"), response.frame());
            }
            Err(ConnectError::Handshake(cause)) => {
                self.take_refusal(client, json!({"error": cause}))
            }
            Err(ConnectError::Unreachable(cause)) => return fail(cause),
            Err(ConnectError::Bridge(cause)) => return Err(Stop::NoVerdict(cause)),
        }
        let extra = if transport.is_bridge() {
            BRIDGE_START
        } else {
            Duration::ZERO
        };
        let is_over = |session: &Self| session.clients[client].awaits.is_none();
        self.receive_until(self.timeout_from_now() + extra, is_over)?;
        let outcome = &self.clients[client];
        match (&outcome.refusal, &outcome.closing) {
            _ if !is_over(self) => fail("a handshake that the server did not finish".into()),
            (Some(why), _) if !may_be_refused => {
                fail(format!("a refusal: {}", clip(&why.value.to_string())))
            }
            (_, Some(how)) => fail(format!("a closed connection: {}", how.value)),
            _ => self.after_writing(&[]),
        }
    }

    fn usual_path(&self, client: &str) -> Result<Option<String>, String> {
        let (protocol, address) = (self.setting.protocol, &self.setting.server.address);
        let special = protocol
            .special_path(client)
            .filter(|_| self.setting.under_control);
        let usual = protocol.path.as_ref().map(|path| &path.it);
        let is_socket_io = *self.setting.transport == Transport::SocketIo;
        Ok(match special.or(usual.filter(|_| !address.has_path())) {
            Some(path) => Some(text_of(&path.fill(&self.scope)?)),
            None if is_socket_io && !address.has_path() => Some(SOCKET_IO_PATH.into()),
            None => None,
        })
    }

    fn note_connecting(&mut self, client: usize, url: &Url, step: Value) {
        self.mask.learn(&step);
        let path = &url[Position::BeforePath..];
        let mut rest = step.as_object().cloned().unwrap_or_default();
        rest.retain(|key, _| key != "path" && key != "query");
        let rest = (!rest.is_empty()).then(|| Rc::new(rest.into()));
        self.note(
            client,
            Kind::Connected,
            if path == "/" { "" } else { path },
            rest,
        );
    }

    pub fn keep_cookies(&mut self, client: usize, url: &Url, response: &HeaderMap) {
        let cookies = &mut self.clients[client].cookies;
        cookies.keep(url, response);
        (cookies.pairs()).for_each(|(name, value)| self.mask.add_cookie(name, value));
    }

    /// To be followed by [`Self::await_close`].
    pub fn hang_up(&mut self, client: usize) {
        self.clients[client].is_missed = false;
        if self.is_open(client) {
            self.clients[client].answers.clear();
            self.clients[client].awaits = Some(Awaited::Close);
            self.wire.hang_up(client);
            self.note(client, Kind::Dropped, "", None);
        }
    }

    pub fn await_close(&mut self, client: usize) -> Result<(), Stop> {
        if self.is_open(client) {
            // A server that keeps a half-closed socket learns of the drop from its next write.
            self.receive_until(self.timeout_from_now(), |session| !session.is_open(client))?;
            self.wire.forget(client);
            self.clients[client].awaits = None;
            self.is_settled = false;
        }
        self.clients[client].unread.clear();
        self.clients[client].replies_due.clear();
        Ok(())
    }

    pub fn go_silent(&mut self, client: usize) -> Result<(), Stop> {
        // What was sent to it so far is still watched.
        self.take_what_is_due()?;
        self.require_open(client)?;
        self.wire.go_silent(client);
        self.note(client, Kind::Silent, "", None);
        let client = &mut self.clients[client];
        client.is_silent = true;
        client.answers.clear();
        client.replies_due.clear();
        Ok(())
    }

    pub fn require_open(&self, client: usize) -> Result<(), Stop> {
        match self.is_open(client) {
            true => Ok(()),
            false => Err(Stop::mismatch(
                format!("{} to be connected", self.clients[client].name),
                "a closed socket",
            )),
        }
    }

    pub fn restart_server(&mut self) -> Result<(), Stop> {
        self.keep_order(None)?;
        self.take_what_is_due()?;
        // Or else the new process would hide the death of the old.
        self.require_life()?;
        self.silences.lift();
        let event = Event {
            at_ms: self.now_ms(),
            client: "server".into(),
            kind: Kind::Restarted,
            words: String::new(),
            frame: None,
        };
        self.record(event);
        self.virtual_ms += self.setting.server.restart()?;
        let all = 0..self.clients.len();
        let are_closed = |session: &Self| all.clone().all(|client| !session.is_open(client));
        self.receive_until(self.timeout_from_now(), are_closed)?;
        for client in all {
            self.wire.forget(client);
            self.clients[client].answers.clear();
            self.clients[client].is_missed = false;
        }
        self.open_control()
    }
}
