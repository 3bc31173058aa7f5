//! One core, with its clock, its database and the queues of its connections.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use tokio::sync::mpsc::error::TrySendError;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, timeout_at};

use super::disk::{Batch, Disk};
use super::{Database, Settings, hashing};
use crate::base::error::Error;
use crate::builtin::online::protocol::{ConnectionId, Frame, Millis};
use crate::builtin::online::{Core, Done, Entropy, Input, Job};

/// A client with more frames than this waiting for it is dropped.
const MOST_QUEUED_FRAMES: usize = 2000;

pub struct World {
    state: Mutex<State>,
    /// None is a virtual clock, which only the core moves.
    clock: Option<WallClock>,
    /// When the core must next be stepped.
    alarm: watch::Sender<Option<Millis>>,
    under_test: bool,
    pub disk: Disk,
}

struct State {
    core: Core,
    outlets: HashMap<ConnectionId, Outlet>,
    last_connection: u64,
    last_batch: Batch,
}

struct Outlet {
    queue: mpsc::Sender<Box<Outgoing>>,
    /// Dropping this tells the connection that it is cut off.
    _lifeline: oneshot::Sender<()>,
}

pub struct Outgoing {
    pub frame: Frame,
    /// What must be on disk before the frame may go.
    pub after: Batch,
}

/// The connection's end of an [`Outlet`].
pub struct Line {
    pub id: ConnectionId,
    pub queue: mpsc::Receiver<Box<Outgoing>>,
    pub cut_off: oneshot::Receiver<()>,
}

/// The date is read once, so that a change of the system's clock moves no deadline.
#[derive(Clone, Copy)]
struct WallClock {
    started: Instant,
    started_ms: Millis,
}

impl WallClock {
    fn start() -> Self {
        let since_1970 = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default();
        Self {
            started: Instant::now(),
            started_ms: since_1970.as_millis() as Millis,
        }
    }

    fn now(self) -> Millis {
        self.started_ms + self.started.elapsed().as_millis() as Millis
    }

    fn instant(self, at: Millis) -> Instant {
        self.started + Duration::from_millis(at.saturating_sub(self.started_ms))
    }
}

struct SystemEntropy;

impl Entropy for SystemEntropy {
    fn fill(&mut self, bytes: &mut [u8]) {
        getrandom::fill(bytes).expect("the system has a random source");
    }
}

impl World {
    pub fn start(mut database: Database, settings: &Settings) -> Result<Arc<Self>, Error> {
        let Settings { rules, control, .. } = settings;
        let is_virtual = control
            .as_ref()
            .is_some_and(|control| control.virtual_clock);
        let clock = (!is_virtual).then(WallClock::start);
        let now = clock.map_or(0, WallClock::now);
        let core = Core::new(
            Arc::clone(rules),
            database.load()?,
            Box::new(SystemEntropy),
            control.clone(),
            now,
        );
        let world = Arc::new(Self {
            state: Mutex::new(State {
                core,
                outlets: HashMap::new(),
                last_connection: 0,
                last_batch: 0,
            }),
            clock,
            alarm: watch::Sender::new(None),
            under_test: control.is_some(),
            disk: Disk::start(database, Arc::clone(rules))?,
        });
        world.step(Input::Tick);
        if let Some(clock) = clock {
            tokio::spawn(keep_time(
                Arc::downgrade(&world),
                clock,
                world.alarm.subscribe(),
            ));
        }
        Ok(world)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("a panic ends the server")
    }

    pub fn appoint_moderator(&self, login: &str) -> Result<(), Error> {
        let found = self.state().core.appoint_moderator(login);
        found
            .then_some(())
            .ok_or_else(|| Error::new(format!("--moderator: no account has the login {login:?}")))
    }

    pub fn open(&self) -> Line {
        let (sender, queue) = mpsc::channel(MOST_QUEUED_FRAMES);
        let (lifeline, cut_off) = oneshot::channel();
        let mut state = self.state();
        state.last_connection += 1;
        let id = ConnectionId(state.last_connection);
        state.outlets.insert(
            id,
            Outlet {
                queue: sender,
                _lifeline: lifeline,
            },
        );
        drop(state);
        self.step(Input::Opened(id));
        Line { id, queue, cut_off }
    }

    pub fn close(&self, id: ConnectionId) {
        self.step(Input::Closed(id));
        self.state().outlets.remove(&id);
    }

    /// Steps the core and hands out what follows. It never waits for a client or for the disk.
    pub fn step(&self, input: Input) -> Option<Job> {
        let state = &mut *self.state();
        let effects = state.core.step(self.clock.map_or(0, WallClock::now), input);
        if !effects.changes.is_empty() {
            state.last_batch += 1;
            self.disk.write(state.last_batch, effects.changes);
        }
        for (id, frame) in effects.frames {
            let after = if frame.waits_for_disk() {
                state.last_batch
            } else {
                0
            };
            let outgoing = Box::new(Outgoing { frame, after });
            let sent = state
                .outlets
                .get(&id)
                .map(|outlet| outlet.queue.try_send(outgoing));
            if let Some(Err(TrySendError::Full(_))) = sent {
                state.outlets.remove(&id);
            }
        }
        let deadline = state.core.next_deadline();
        self.alarm.send_if_modified(|alarm| {
            // An alarm that has become too early costs one idle tick; waking for each move costs more.
            let sooner =
                deadline.is_some_and(|deadline| alarm.is_none_or(|alarm| deadline < alarm));
            *alarm = deadline;
            sooner
        });
        effects.job
    }

    /// None if the work could not be done, as when the server is stopping.
    pub async fn work(&self, job: Job) -> Option<Done> {
        match job {
            Job::Hash { password } => hashing::hash(password, self.under_test)
                .await
                .map(Done::Hashed),
            Job::Verify { password, hash } => {
                hashing::verify(password, hash).await.map(Done::Verified)
            }
            Job::Query(query) => self.disk.answer(query).await,
            Job::Reload => self.disk.reload().await,
        }
    }
}

async fn keep_time(
    world: Weak<World>,
    clock: WallClock,
    mut alarm: watch::Receiver<Option<Millis>>,
) {
    loop {
        let deadline = *alarm.borrow_and_update();
        let rang = match deadline {
            Some(at) => timeout_at(clock.instant(at), alarm.changed())
                .await
                .is_err(),
            None => alarm.changed().await.is_err(),
        };
        let Some(world) = world.upgrade() else { return };
        if rang {
            world.step(Input::Tick);
        }
    }
}
