//! What clients send: frames, requests, and the answers that they give by themselves.

use std::rc::Rc;

use serde_json::{Value, json};
use url::Position;

use super::super::outcome::{Kind, Stop};
use super::super::script::{CONTROL, Framing};
use super::super::transport::http::Request;
use super::super::transport::{Outgoing, bytes_of_hex};
use super::session::{Answer, Client, Output, Session};
use crate::spec::pattern::{Pattern, Template, text_of};

/// What any system takes for a process that is not reading.
const SOCKET_BUFFER_BYTES: usize = 16 << 10;

fn size(outputs: &[(usize, Output)]) -> usize {
    let sizes = outputs.iter().map(|(_, output)| match output {
        Output::Message(Outgoing::Frame(frame)) => frame.to_string().len(),
        Output::Message(Outgoing::Text(text)) => text.len(),
        Output::Message(Outgoing::Bytes(bytes)) => bytes.len(),
        _ => 0,
    });
    sizes.sum()
}

impl Session<'_> {
    pub fn send(
        &mut self,
        client: usize,
        framing: Framing,
        template: &Template,
    ) -> Result<(), Stop> {
        self.require_open(client)?;
        let value = template.fill(&self.scope)?;
        let message = match (framing, value.get("hex")) {
            (Framing::Frame, _) => Outgoing::Frame(value),
            (Framing::Text, _) => Outgoing::Text(text_of(&value)),
            (Framing::Bytes, Some(digits)) => Outgoing::Bytes(bytes_of_hex(digits)?),
            (Framing::Bytes, None) => Outgoing::Bytes(text_of(&value).into()),
        };
        self.emit(client, Output::Message(message))
    }

    pub fn request(&mut self, name: &str, template: &Template) -> Result<(), Stop> {
        let client = self.enrol(name);
        // Its dead connection stays as it is, but it may log in again.
        self.clients[client].is_silent = false;
        let step = template.fill(&self.scope)?;
        self.mask.learn(&step);
        let request = self.setting.request(&step)?;
        self.emit(client, Output::Request(Box::new(request)))
    }

    pub fn emit(&mut self, client: usize, output: Output) -> Result<(), Stop> {
        match &mut self.held {
            Some(held) => {
                held.push((client, output));
                Ok(())
            }
            None => self.dispatch_in_order(vec![(client, output)]),
        }
    }

    /// What steps send, which comes after what earlier steps sent.
    pub fn dispatch_in_order(&mut self, outputs: Vec<(usize, Output)>) -> Result<(), Stop> {
        let line_of = |(client, output): &(usize, Output)| {
            (!matches!(output, Output::Request(_))).then_some(*client)
        };
        let first = outputs.first().and_then(line_of);
        self.keep_order(first.filter(|_| outputs.iter().all(|it| line_of(it) == first)))?;
        let messages = outputs
            .iter()
            .filter(|it| matches!(it.1, Output::Message(_)));
        self.note_senders(messages.map(|(client, _)| *client).collect());
        self.dispatch(outputs)
    }

    /// Writes everything before it waits for anything.
    fn dispatch(&mut self, outputs: Vec<(usize, Output)>) -> Result<(), Stop> {
        let (mut senders, mut droppers, mut requests) = (Vec::new(), Vec::new(), Vec::new());
        let mut writes = Vec::new();
        let is_short_race = outputs.len() > 1 && size(&outputs) <= SOCKET_BUFFER_BYTES;
        for (client, output) in outputs {
            match output {
                Output::Message(message) => {
                    self.note_sent(client, &message);
                    self.wire.queue(client, message)?;
                    senders.push(client);
                    writes.push((client, false));
                }
                Output::Drop => {
                    droppers.push(client);
                    writes.push((client, true));
                }
                Output::Request(request) => requests.push((client, *request)),
            }
        }
        let server = self.setting.server;
        let mut write = || {
            writes.iter().try_for_each(|&(client, is_drop)| {
                if is_drop {
                    self.hang_up(client);
                }
                self.flush(client)
            })
        };
        // Or else a quick server would finish with one frame before the next is written.
        match is_short_race {
            true => server.while_paused(write)?,
            false => write()?,
        }
        self.exchange(requests)?;
        droppers
            .into_iter()
            .try_for_each(|client| self.await_close(client))?;
        senders.sort_unstable();
        senders.dedup();
        let is_only_control = matches!(senders[..], [one] if self.clients[one].name == CONTROL);
        if is_only_control {
            (self.is_settled, self.has_written) = (false, true);
            return Ok(());
        }
        senders.retain(|&client| self.clients[client].name != CONTROL);
        self.after_writing(&senders)
    }

    pub fn flush(&mut self, client: usize) -> Result<(), Stop> {
        match self.wire.flush(client) {
            true => Ok(()),
            false => Err(Stop::mismatch(
                "the server to read the frame",
                "the server stopped reading",
            )),
        }
    }

    fn note_sent(&mut self, client: usize, message: &Outgoing) {
        let (words, frame) = match message {
            Outgoing::Frame(frame) => ("", Some(frame.clone())),
            Outgoing::Text(text) => (text.as_str(), None),
            Outgoing::Bytes(bytes) => ("", Some(json!({"hex": hex::encode(bytes)}))),
            Outgoing::Ping => return,
        };
        self.note(client, Kind::Sent, words, frame.map(Rc::new));
    }

    fn exchange(&mut self, requests: Vec<(usize, Request)>) -> Result<(), Stop> {
        if requests.is_empty() {
            return Ok(());
        }
        let (mut askers, mut sendings) = (Vec::new(), Vec::new());
        for (client, request) in requests {
            let line = format!(
                "{} {}",
                request.method,
                &request.url[Position::BeforePath..]
            );
            match serde_json::from_slice(&request.body) {
                Ok(json) => self.note(client, Kind::Sent, &line, Some(Rc::new(json))),
                Err(_) => {
                    let text = format!("{line} {}", String::from_utf8_lossy(&request.body));
                    self.note(client, Kind::Sent, text.trim_end(), None);
                }
            }
            askers.push((
                client,
                format!("a response to {} {}", request.method, request.url),
            ));
            sendings.push((request, self.clients[client].cookies.clone()));
        }
        for ((client, expected), responses) in askers.into_iter().zip(self.wire.request(sendings)) {
            let responses = responses.map_err(|cause| Stop::mismatch(expected, cause))?;
            for (url, response) in &responses {
                self.keep_cookies(client, url, &response.headers);
            }
            if let Some(((_, last), redirects)) = responses.split_last() {
                for (_, redirect) in redirects {
                    self.watch_response(client, Some("redirect"), redirect.frame());
                }
                self.take_response(client, last.frame())?;
            }
        }
        Ok(())
    }

    pub fn start_answering(
        &mut self,
        client: usize,
        on: &Pattern,
        with: &Template,
    ) -> Result<(), Stop> {
        self.settle()?;
        let on = on.fill(&self.scope)?;
        let Client {
            unread, answers, ..
        } = &mut self.clients[client];
        let mut unread = unread.iter().map(|frame| &frame.value);
        let last = unread.rfind(|frame| on.matches(frame).is_some()).cloned();
        answers.push(Answer {
            on,
            with: with.clone(),
            locals: self.scope.locals.clone(),
        });
        let answer = answers.len() - 1;
        last.map_or(Ok(()), |frame| self.prepare_reply(client, answer, &frame))
    }

    pub fn prepare_reply(
        &mut self,
        client: usize,
        answer: usize,
        frame: &Value,
    ) -> Result<(), Stop> {
        let client = &mut self.clients[client];
        let answer = &client.answers[answer];
        if let Some(saves) = answer.on.matches(frame) {
            let mut scope = self.scope.clone();
            scope.locals = answer.locals.clone();
            scope.save_all(saves)?;
            client.replies_due.push_back(answer.with.fill(&scope)?);
        }
        Ok(())
    }

    /// Sends what `answers` have made ready, and says whether there was any.
    pub fn send_replies(&mut self) -> Result<bool, Stop> {
        let mut sent = false;
        for client in 0..self.clients.len() {
            if let Some(reply) = self.clients[client].replies_due.pop_front() {
                self.dispatch(vec![(client, Output::Message(Outgoing::Frame(reply)))])?;
                sent = true;
            }
        }
        Ok(sent)
    }

    pub fn owes_replies(&self) -> bool {
        self.clients
            .iter()
            .any(|client| !client.replies_due.is_empty())
    }
}
