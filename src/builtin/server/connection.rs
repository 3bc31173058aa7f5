//! One client's socket. It writes before it reads, so a client that does not read is not heard.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use futures_util::SinkExt;
use futures_util::future::{BoxFuture, OptionFuture};
use tokio::sync::mpsc::Receiver;
use tokio::time::{Instant, interval_at, sleep, timeout};
use tokio_tungstenite::tungstenite;

use super::world::{Line, Outgoing, World};
use crate::builtin::online::protocol::{CloseReason, ConnectionId, Event};
use crate::builtin::online::{Done, Input};

const PING_EVERY: Duration = Duration::from_secs(15);
/// A client that has sent nothing for this long, not even a pong, is taken for gone.
const SILENCE_LIMIT: Duration = Duration::from_secs(45);
const WRITE_LIMIT: Duration = Duration::from_secs(45);
/// How long a client has to read why it is closed.
const GOODBYE_LIMIT: Duration = Duration::from_secs(1);

#[derive(Debug)]
enum End {
    Gone,
    TooSlow,
    Closed(CloseReason),
}

struct Connection<'a> {
    id: ConnectionId,
    socket: &'a mut WebSocket,
    queue: Receiver<Box<Outgoing>>,
    world: &'a World,
}

pub async fn serve(mut socket: WebSocket, world: Arc<World>) {
    let Line { id, queue, cut_off } = world.open();
    let mut connection = Connection {
        id,
        socket: &mut socket,
        queue,
        world: &world,
    };
    let end = tokio::select! {
        end = connection.converse() => end,
        _ = cut_off => End::TooSlow,
    };
    world.close(id);
    let (code, reason) = match end {
        // This sends the answer to a close frame, if there was one.
        End::Gone => return drop(timeout(GOODBYE_LIMIT, socket.flush()).await),
        End::TooSlow => (close_code::POLICY, "too slow to read"),
        End::Closed(CloseReason::FrameTooLarge) => (close_code::SIZE, "frame too large"),
        End::Closed(CloseReason::TooManyRequests) => (close_code::POLICY, "too many requests"),
        End::Closed(CloseReason::Suspended) => (close_code::POLICY, "suspended"),
        End::Closed(CloseReason::Restart) => (close_code::RESTART, "restart"),
        End::Closed(CloseReason::Replaced) => (close_code::NORMAL, "signed in elsewhere"),
        End::Closed(CloseReason::PasswordReset) => (close_code::NORMAL, "password reset"),
    };
    tracing::info!(connection = id.0, reason, "closed");
    let _ = timeout(
        GOODBYE_LIMIT,
        say_goodbye(
            socket,
            CloseFrame {
                code,
                reason: reason.into(),
            },
        ),
    )
    .await;
}

/// Dropping a socket with input unread resets it, and the client could lose the last frames.
async fn say_goodbye(mut socket: WebSocket, frame: CloseFrame) -> Result<(), axum::Error> {
    socket.send(Message::Close(Some(frame))).await?;
    while let Some(Ok(message)) = socket.recv().await {
        if let Message::Close(_) = message {
            return Ok(());
        }
    }
    sleep(GOODBYE_LIMIT).await;
    Ok(())
}

impl Connection<'_> {
    async fn converse(&mut self) -> End {
        let (id, world) = (self.id, self.world);
        let mut job: Option<BoxFuture<Option<Done>>> = None;
        let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
        let mut last_heard = Instant::now();
        loop {
            let is_idle = job.is_none();
            let next_job = tokio::select! {
                biased;
                Some(first) = self.queue.recv() => {
                    match timeout(WRITE_LIMIT, self.write(first)).await.unwrap_or(Err(End::TooSlow)) {
                        Ok(()) => continue,
                        Err(end) => return end,
                    }
                }
                Some(done) = OptionFuture::from(job.as_mut()) => match done {
                    Some(done) => world.step(Input::Done(id, done)),
                    None => return End::Gone,
                },
                message = self.socket.recv(), if is_idle => match message {
                    Some(Ok(Message::Text(text))) => world.step(Input::Text(id, &text)),
                    Some(Ok(Message::Binary(_))) => world.step(Input::Binary(id)),
                    Some(Ok(Message::Ping(_) | Message::Pong(_))) => None,
                    Some(Err(error)) if is_too_large(&error) => world.step(Input::Oversized(id)),
                    Some(Ok(Message::Close(_)) | Err(_)) | None => return End::Gone,
                },
                _ = pings.tick(), if is_idle => {
                    let ping = timeout(WRITE_LIMIT, self.socket.send(Message::Ping(Default::default())));
                    if last_heard.elapsed() >= SILENCE_LIMIT || !matches!(ping.await, Ok(Ok(()))) {
                        return End::Gone;
                    }
                    continue;
                }
            };
            last_heard = Instant::now();
            job = next_job.map(|job| Box::pin(world.work(job)) as BoxFuture<_>);
        }
    }

    /// Writes all that is queued, in order, in as few packets as it can.
    async fn write(&mut self, first: Box<Outgoing>) -> Result<(), End> {
        let mut next = Some(first);
        while let Some(outgoing) = next {
            if !self.world.disk.has(outgoing.after) {
                self.socket.flush().await.map_err(|_| End::Gone)?;
                self.world
                    .disk
                    .wait_for(outgoing.after)
                    .await
                    .ok_or(End::Gone)?;
            }
            let text = serde_json::to_string(&outgoing.frame).expect("a frame is JSON");
            self.socket
                .feed(Message::text(text))
                .await
                .map_err(|_| End::Gone)?;
            if let Event::Closed { reason } = outgoing.frame.event {
                return Err(End::Closed(reason));
            }
            next = self.queue.try_recv().ok();
        }
        self.socket.flush().await.map_err(|_| End::Gone)
    }
}

fn is_too_large(error: &axum::Error) -> bool {
    let cause = std::error::Error::source(error).and_then(|cause| cause.downcast_ref());
    matches!(cause, Some(tungstenite::Error::Capacity(_)))
}
