//! A child's three streams, served by one thread that never blocks on any one of them.
//!
//! This module moves bytes and splits lines. It knows nothing of JSON.

use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::process::{Command, Stdio};
use std::time::Duration;

use arrayvec::ArrayVec;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::tail::Tail;
use crate::base::process::Process;

const CHUNK_BYTES: usize = 64 * 1024;

/// Output is offered to the child whenever this much has gathered, so that both sides work at once.
const SEND_BYTES: usize = 16 * 1024;

pub struct Pipes {
    process: Process,
    outgoing: Vec<u8>,
    /// How much of `outgoing` the child has taken.
    sent: usize,
    /// The length of `outgoing` when it was last offered.
    offered: usize,
    incoming: Vec<u8>,
    /// Where the next line starts in `incoming`.
    line_start: usize,
    /// `incoming` has no line break between `line_start` and here.
    searched: usize,
    chunk: Box<[u8]>,
    stderr: Tail,
    bytes_read: u64,
}

impl Pipes {
    pub fn open(mut command: Command) -> io::Result<Self> {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let process = Process::spawn(&mut command)?;
        for (stream, _) in open_streams(&process) {
            rustix::io::ioctl_fionbio(stream, true)?;
            // A deeper pipe means fewer switches between the two processes. It may be refused.
            #[cfg(target_os = "linux")]
            let _ = rustix::pipe::fcntl_setpipe_size(stream, 4 * CHUNK_BYTES);
        }
        Ok(Self {
            process,
            outgoing: Vec::new(),
            sent: 0,
            offered: 0,
            incoming: Vec::new(),
            line_start: 0,
            searched: 0,
            chunk: vec![0; CHUNK_BYTES].into(),
            stderr: Tail::default(),
            bytes_read: 0,
        })
    }

    pub fn process(&self) -> &Process {
        &self.process
    }

    /// Queues bytes for the child's stdin. Never blocks.
    pub fn send(&mut self, bytes: &[u8]) {
        self.outgoing.extend_from_slice(bytes);
        if self.outgoing.len() - self.offered >= SEND_BYTES {
            self.write();
        }
    }

    /// The next whole line of stdout that has arrived, with its line break.
    pub fn line(&mut self) -> Option<&[u8]> {
        let mut unsearched = &self.incoming[self.searched..];
        self.searched += unsearched.skip_until(b'\n').unwrap_or(0);
        let line = &self.incoming[self.line_start..self.searched];
        // The last line before the end of the stream needs no break.
        if line.is_empty() || !(line.ends_with(b"\n") || self.process.stdout.is_none()) {
            return None;
        }
        self.line_start = self.searched;
        Some(line)
    }

    /// What has arrived on stdout since the last line taken.
    pub fn unfinished_line(&self) -> &[u8] {
        &self.incoming[self.line_start..]
    }

    /// Writes and reads what it can, waiting at most `patience` for the chance. False if nothing
    /// was read.
    pub fn exchange(&mut self, patience: Duration) -> bool {
        let before = self.bytes_read;
        self.write();
        let has_output = self.sent < self.outgoing.len();
        let mut waits: ArrayVec<PollFd<'_>, 3> = open_streams(&self.process)
            .filter(|&(_, event)| event == PollFlags::IN || has_output)
            .map(|(stream, event)| PollFd::from_borrowed_fd(stream, event))
            .collect();
        // A signal only ends the wait early, and the caller keeps the deadline.
        let _ = poll(&mut waits, Timespec::try_from(patience).ok().as_ref());
        drop(waits);
        self.read_stdout();
        self.read_stderr();
        self.bytes_read > before
    }

    /// Everything read so far from stdout and stderr together.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    pub fn stdout_is_closed(&self) -> bool {
        self.process.stdout.is_none()
    }

    pub fn close_stdin(&mut self) {
        self.process.stdin = None;
    }

    /// The end of stderr, with what is still in the pipe.
    pub fn stderr_tail(&mut self) -> String {
        // Bounded, because the child may be writing as fast as we read.
        for _ in 0..16 {
            self.read_stderr();
        }
        self.stderr.text()
    }

    fn write(&mut self) {
        if let Some(stdin) = &mut self.process.stdin
            && self.sent < self.outgoing.len()
        {
            match stdin.write(&self.outgoing[self.sent..]) {
                Ok(count) => self.sent += count,
                Err(error) if is_temporary(&error) => {}
                // The replies to what it did read may still be on their way.
                Err(_) => self.close_stdin(),
            }
        }
        if self.sent >= self.outgoing.len() / 2 {
            self.outgoing.drain(..self.sent);
            self.sent = 0;
        }
        self.offered = self.outgoing.len();
    }

    fn read_stdout(&mut self) {
        self.incoming.drain(..self.line_start);
        self.searched -= self.line_start;
        self.line_start = 0;
        let bytes = read(&mut self.process.stdout, &mut self.chunk);
        self.incoming.extend_from_slice(bytes);
        self.bytes_read += bytes.len() as u64;
    }

    fn read_stderr(&mut self) {
        let bytes = read(&mut self.process.stderr, &mut self.chunk);
        self.stderr.push(bytes);
        self.bytes_read += bytes.len() as u64;
    }
}

/// Each stream that is still open, with the event that makes it ready.
fn open_streams(process: &Process) -> impl Iterator<Item = (BorrowedFd<'_>, PollFlags)> {
    let stdin = process.stdin.iter().map(|s| (s.as_fd(), PollFlags::OUT));
    let stdout = process.stdout.iter().map(|s| (s.as_fd(), PollFlags::IN));
    let stderr = process.stderr.iter().map(|s| (s.as_fd(), PollFlags::IN));
    stdin.chain(stdout).chain(stderr)
}

/// Reads what is ready, and closes the stream at its end.
fn read<'a>(stream: &mut Option<impl Read>, chunk: &'a mut [u8]) -> &'a [u8] {
    match stream.as_mut().map(|open| open.read(chunk)) {
        Some(Ok(count)) if count > 0 => return &chunk[..count],
        Some(Err(error)) if is_temporary(&error) => {}
        _ => *stream = None,
    }
    &[]
}

fn is_temporary(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
