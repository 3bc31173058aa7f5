//! A server's process: its start, its address and its last words.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::output::{Output, Traces};
use super::port::listener_on;
use crate::base::error::Error;
use crate::base::interrupt;
use crate::base::process::Process;

const START_TIMEOUT: Duration = Duration::from_secs(60);
const START_POLL: Duration = Duration::from_millis(20);
/// How long a server that has stopped listening is given to end, and its pipes to run dry.
const END_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_LINE_BYTES: u64 = 1000;

/// Killed when this is dropped.
pub struct Child {
    pub process: Process,
    output: Arc<Mutex<Output>>,
}

impl Child {
    /// Starts a server, and gives its address once it prints one or listens on `port`.
    pub fn start(command: &mut Command, port: Option<u16>) -> Result<(Self, String), Error> {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut process = Process::spawn(command).map_err(|cause| {
            let program = command.get_program().to_string_lossy();
            Error::new(format!("cannot start the server `{program}`: {cause}"))
        })?;
        let output = Arc::default();
        let (announce, announced) = sync_channel(1);
        // It stays open when stdout ends, so that a wait for the address still takes its time.
        let stdout_announce = announce.clone();
        follow(process.stdout.take(), &output, move |output, line| {
            if let Some(url) = own_url(&line) {
                let _ = stdout_announce.try_send(url.to_owned());
            }
            output.take_stdout(line);
        });
        follow(process.stderr.take(), &output, Output::take_stderr);
        let child = Self { process, output };
        let url = child.await_url(&announced, port)?;
        Ok((child, url))
    }

    fn await_url(&self, announced: &Receiver<String>, port: Option<u16>) -> Result<String, Error> {
        let started = Instant::now();
        while started.elapsed() < START_TIMEOUT {
            if interrupt::requested() {
                return Err(Error::new(
                    "the run was interrupted before the server listened",
                ));
            }
            if let Ok(url) = announced.recv_timeout(START_POLL) {
                return Ok(url);
            }
            if let Some(death) = self.death(false) {
                return Err(Error::new(format!("before it listened, {death}")));
            }
            if let Some(address) = port.and_then(listener_on) {
                return Ok(format!("ws://{address}"));
            }
        }
        Err(Error::new(format!(
            "the server neither listened on $PORT nor printed a ws:// address in {:.0?}{}",
            started.elapsed(),
            self.last_words()
        )))
    }

    /// How it ended, with its last words, if it has ended. A process closes its sockets a moment
    /// before that shows, and a wrapper may outlive it, so one that `is_gone` is waited for.
    pub fn death(&self, is_gone: bool) -> Option<String> {
        let patience = if is_gone { END_TIMEOUT } else { Duration::ZERO };
        let ending = match self.process.wait_for(patience) {
            Some(ending) => ending.to_string(),
            None if is_gone => "stopped listening".to_owned(),
            None => return None,
        };
        self.stop();
        Some(format!("the server {ending}{}", self.last_words()))
    }

    pub fn last_words(&self) -> String {
        lock(&self.output).take_last_words()
    }

    pub fn into_traces(self) -> Traces {
        self.stop();
        lock(&self.output).take_traces()
    }

    /// Kills it, and reads its pipes to their ends. Each reader lets go of the output when it is done.
    fn stop(&self) {
        self.process.kill();
        let killed = Instant::now();
        while Arc::strong_count(&self.output) > 1 && killed.elapsed() < END_TIMEOUT {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

fn lock(output: &Mutex<Output>) -> MutexGuard<'_, Output> {
    output.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Drains a pipe, so that the child never blocks on it. The rest of a long line is dropped.
fn follow(
    pipe: Option<impl Read + Send + 'static>,
    output: &Arc<Mutex<Output>>,
    take: impl Fn(&mut Output, String) + Send + 'static,
) {
    let Some(mut pipe) = pipe.map(BufReader::new) else {
        return;
    };
    let output = Arc::clone(output);
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        while let Ok(count @ 1..) =
            (pipe.by_ref().take(MAX_LINE_BYTES)).read_until(b'\n', &mut bytes)
        {
            let is_cut = count as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n");
            let line = String::from_utf8_lossy(&bytes).trim_end().to_owned();
            take(&mut lock(&output), if is_cut { line + "…" } else { line });
            bytes.clear();
            if is_cut {
                let _ = pipe.skip_until(b'\n');
            }
        }
    });
}

/// The address in a line such as `listening on ws://127.0.0.1:7878`.
/// Only this machine counts: a server may also log the addresses of services that it uses.
fn own_url(line: &str) -> Option<&str> {
    let start = ["ws://127.0.0.1:", "ws://localhost:", "ws://[::1]:"]
        .iter()
        .find_map(|prefix| line.find(prefix))?;
    let is_in_url = |c: char| c.is_ascii_alphanumeric() || ":/[]._-".contains(c);
    let url = line[start..].split(|c| !is_in_url(c)).next()?;
    Some(url.trim_end_matches('.'))
}

#[cfg(test)]
mod tests {
    use super::own_url;

    #[test]
    fn only_an_address_on_this_machine_is_the_servers_own() {
        let coloured = "up at \u{1b}[1mws://localhost:80/play\u{1b}[0m.";
        assert_eq!(own_url(coloured), Some("ws://localhost:80/play"));
        assert_eq!(own_url("using the relay at ws://relay.invalid:80"), None);
    }
}
