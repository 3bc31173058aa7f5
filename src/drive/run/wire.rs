//! The connections of one scenario, behind blocking calls.

use std::future::poll_fn;
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::future::join_all;
use hyper::HeaderMap;
use tokio::runtime::Runtime;

use super::super::outcome::Stop;
use super::super::socket::runtime;
use super::super::transport::http::{Cookies, Request, Response};
use super::super::transport::{
    Arrival, Codec, ConnectError, Connection, Handshake, Outgoing, Transport,
};

pub struct Wire {
    /// By client number; `None` once closed.
    connections: Vec<Option<Box<dyn Connection>>>,
    /// Kept open, and never read, until the scenario ends.
    silent: Vec<Box<dyn Connection>>,
    /// Reading starts after the connection read last, so that a flood on one starves no other.
    last_read: usize,
    timeout: Duration,
    runtime: Runtime,
}

impl Wire {
    pub fn new(timeout: Duration) -> std::io::Result<Self> {
        Ok(Self {
            connections: Vec::new(),
            silent: Vec::new(),
            last_read: 0,
            timeout,
            runtime: runtime()?,
        })
    }

    /// Returns the headers of the server's answer.
    pub fn connect(
        &mut self,
        client: usize,
        transport: &Transport,
        handshake: Handshake,
        codec: Codec,
    ) -> Result<HeaderMap, ConnectError> {
        let opened = within(
            &self.runtime,
            self.timeout,
            transport.open(handshake, codec),
        );
        let (connection, headers) =
            opened.ok_or_else(|| ConnectError::Unreachable(self.no_answer()))??;
        if self.connections.len() <= client {
            self.connections.resize_with(client + 1, || None);
        }
        self.connections[client] = Some(connection);
        Ok(headers)
    }

    fn no_answer(&self) -> String {
        format!("no answer in {:?}", self.timeout)
    }

    /// Makes the requests side by side. Each gives its redirects and its last response.
    pub fn request(&self, requests: Vec<(Request, Cookies)>) -> Vec<Result<Vec<Response>, String>> {
        let send = async |(request, cookies): (Request, Cookies)| {
            let sent = tokio::time::timeout(self.timeout, request.send(cookies)).await;
            sent.map_err(|_| self.no_answer())?
                .map_err(|cause| cause.to_string())
        };
        (self.runtime).block_on(join_all(requests.into_iter().map(send)))
    }

    pub fn is_open(&self, client: usize) -> bool {
        self.connections.get(client).is_some_and(Option::is_some)
    }

    /// A message for a connection that the server has closed is lost, as it would be on the way.
    pub fn queue(&mut self, client: usize, message: Outgoing) -> Result<(), String> {
        match self.connections.get_mut(client) {
            Some(Some(connection)) => connection.queue(message),
            _ => Ok(()),
        }
    }

    pub fn flush(&mut self, client: usize) -> Result<(), Stop> {
        match self.finish(client, |connection, context| connection.poll_flush(context)) {
            true => Ok(()),
            false => Err(Stop::mismatch(
                "the server to read the frame",
                "the server stopped reading",
            )),
        }
    }

    /// Ends the client's side with no goodbye. The server's side stays readable.
    pub fn hang_up(&mut self, client: usize) {
        self.finish(client, |connection, context| {
            connection.poll_hang_up(context)
        });
    }

    fn finish(
        &mut self,
        client: usize,
        poll: impl Fn(&mut dyn Connection, &mut Context<'_>) -> Poll<()>,
    ) -> bool {
        let Some(Some(connection)) = self.connections.get_mut(client) else {
            return true;
        };
        let work = poll_fn(|context| poll(connection.as_mut(), context));
        within(&self.runtime, self.timeout, work).is_some()
    }

    pub fn forget(&mut self, client: usize) {
        self.connections.get_mut(client).map(Option::take);
    }

    pub fn go_silent(&mut self, client: usize) {
        self.finish(client, |connection, context| {
            connection.poll_go_silent(context)
        });
        self.silent
            .extend(self.connections.get_mut(client).and_then(Option::take));
    }

    /// Queues the clients' own heartbeats that are due, and says when the next is.
    pub fn keep_alive(&mut self, now_ms: u64) -> Option<u64> {
        let open = self.connections.iter_mut().flatten();
        open.filter_map(|connection| connection.keep_alive(now_ms))
            .min()
    }

    /// The next thing to happen to `only`, or else to any client, if it happens within `patience`.
    pub fn receive(&mut self, only: Option<usize>, patience: Duration) -> Option<(usize, Arrival)> {
        let (connections, count) = (&mut self.connections, self.last_read + 1);
        let next = poll_fn(|context| {
            for client in (count..connections.len()).chain(0..count.min(connections.len())) {
                if let Some(connection) = &mut connections[client]
                    && only.is_none_or(|only| only == client)
                    && let Poll::Ready(arrival) = connection.poll_receive(context)
                {
                    return Poll::Ready((client, arrival));
                }
            }
            Poll::Pending
        });
        let (client, arrival) = within(&self.runtime, patience, next)?;
        self.last_read = client;
        if matches!(
            arrival,
            Arrival::Closed(_) | Arrival::Refused(_) | Arrival::Broken(_)
        ) {
            self.forget(client);
        }
        Some((client, arrival))
    }
}

fn within<T>(runtime: &Runtime, patience: Duration, work: impl Future<Output = T>) -> Option<T> {
    (runtime.block_on(async { tokio::time::timeout(patience, work).await })).ok()
}
