//! The server as a live table has it: which process each game is played on, and how it is left.

mod seats;

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use self::seats::Seated;
use super::Clock;
use super::run::{Ground, Runner, Session};
use super::script::{Protocol, TableSetting, dry_run_table};
use super::server::{Running, Server};
use crate::base::error::Error;
use crate::base::{Seed, interrupt};
use crate::play::Served;
use crate::play::own::live::{Customs, Cut, Host, Room, Seats};
use crate::spec::{Spec, Values};

/// On the wall clock a game mostly sleeps. Under a bridge each connection is a process.
const SIDE_BY_SIDE: usize = 24;
const BRIDGED_SIDE_BY_SIDE: usize = 6;
/// The timers that a game leaves behind get so long to run out, lest they draw on the next one's chance.
const REST_MS: u64 = 30_000;
const REST_OF_ABANDONED_MS: u64 = 3_600_000;
const LONGEST_REST: Duration = Duration::from_millis(300);
/// After so many games that would not begin in a used process, each has a new one.
const MOST_SPOILED: u32 = 3;

pub struct ServerRoom {
    protocol: Protocol,
    server: Server,
    ground: Ground,
    served: Served,
    /// One that all jobs play on, or else one that the first of them may have.
    shared: Option<Running>,
    spare: Mutex<Option<Running>>,
    /// Players are seated at one table at a time, since a server may pair whoever comes next.
    door: Mutex<()>,
    death: OnceLock<String>,
}

impl ServerRoom {
    /// Whether a server block has a `table`.
    pub fn is_described(spec: &Spec) -> bool {
        (spec.server_blocks.iter())
            .any(|block| block.node.to_json()["server"].get("table").is_some())
    }

    /// An error at the line of the `table`.
    pub fn error(spec: &Spec, cause: &str) -> Error {
        match Protocol::read(spec) {
            Ok(protocol) => protocol
                .table
                .map_or_else(|| Error::new(cause), |table| table.error(cause).into()),
            Err(error) => error.into(),
        }
    }

    /// Reaches the server, and finds out which clock it can run on.
    pub fn open(
        spec: &Spec,
        values: &Values,
        server: &Server,
        clock: Clock,
    ) -> Result<Self, Error> {
        let mut protocol = Protocol::read(spec)?;
        // They judge scenarios, whose steps save what they look for.
        protocol.watches.clear();
        let table = (protocol.table.as_ref())
            .ok_or_else(|| Error::new("the server block has no `table`"))?;
        if let Some(seats) = spec
            .seats(values)?
            .filter(|&seats| seats != table.players.len())
        {
            let cause = format!(
                "the table has {} players, and the game {seats} seats",
                table.players.len()
            );
            return Err(table.error(cause).into());
        }
        let demands = dry_run_table(table, &protocol)?;
        let runner = Runner::start(&protocol, [], None, server, clock)?;
        if let Some(obstacle) = runner.obstacle(&demands) {
            return Err(table
                .error(format!("the table cannot be played: {obstacle}"))
                .into());
        }
        let (is_virtual, is_own) = (runner.clock == Clock::Virtual, server.is_command());
        let is_one_at_a_time = !is_own && !runner.isolates() && (is_virtual || demands.alone);
        let served = Served {
            is_virtual,
            tables: match (is_one_at_a_time, is_virtual, runner.is_bridged()) {
                (true, ..) => Some(1),
                (_, true, _) => None,
                (.., true) => Some(BRIDGED_SIDE_BY_SIDE),
                _ => Some(SIDE_BY_SIDE),
            },
        };
        let (ground, running) = runner.into_ground();
        let (shared, spare) = if is_own {
            (None, running)
        } else {
            (running, None)
        };
        Ok(Self {
            protocol,
            server: server.clone(),
            ground,
            served,
            shared,
            spare: Mutex::new(spare),
            door: Mutex::default(),
            death: OnceLock::new(),
        })
    }

    fn table(&self) -> &TableSetting {
        (self.protocol.table.as_ref()).expect("a room is opened only with a table")
    }

    fn start(&self) -> Result<Running, Error> {
        let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let started = match spare.take() {
            Some(running) => Ok(running),
            // Many at once would hold up the games that are running against the wall clock.
            None if !self.served.is_virtual => self.server.start(self.ground.clock),
            None => {
                drop(spare);
                match self.ground.is_preloaded {
                    true => self.server.start_preloaded(Seed::default()),
                    false => self.server.start(self.ground.clock),
                }
            }
        };
        started.map_err(|error| self.ground.mask.hide_error(error))
    }

    /// Says whether the game came to its end.
    fn play_on(
        &self,
        running: &Running,
        seed: u64,
        play: &mut dyn FnMut(&mut dyn Seats) -> Result<bool, Cut>,
    ) -> Result<bool, Cut> {
        let is_seeded = running.reseed(Seed(seed))? || self.protocol.is_handed_seed;
        let setting = self.ground.setting(&self.protocol, running, Seed(seed));
        let mut session = Session::new(setting).map_err(Error::from)?;
        let door = self.shared.as_ref().map(|_| self.door.lock());
        let seated = Seated::start(&mut session, self.table(), is_seeded);
        drop(door);
        play(&mut seated?)
    }
}

impl Room for ServerRoom {
    fn served(&self) -> Served {
        self.served
    }

    fn customs(&self) -> Customs {
        let TableSetting {
            pause_ms,
            timer_ms,
            returns,
            ..
        } = self.table();
        // The next turn's timer must not run out meanwhile.
        let room_ms = timer_ms.map_or(u64::MAX, |timer_ms| (timer_ms - 2 * pause_ms) / 3);
        Customs {
            pause_ms: *pause_ms,
            timer_ms: *timer_ms,
            patience_ms: room_ms.min(self.protocol.timeout.as_millis() as u64),
            has_return: !returns.is_empty(),
        }
    }

    fn host(&self) -> Box<dyn Host + '_> {
        Box::new(ProcessHost {
            room: self,
            running: None,
            games: 0,
            spoiled: 0,
            first_abandoned: None,
            shuns_abandoned: false,
        })
    }
}

struct ProcessHost<'a> {
    room: &'a ServerRoom,
    running: Option<Running>,
    /// Those that the process has been asked for.
    games: u64,
    /// How often the second game of a process has failed to begin.
    spoiled: u32,
    /// The number of the first game that was left before its end.
    first_abandoned: Option<u64>,
    shuns_abandoned: bool,
}

impl Host for ProcessHost<'_> {
    fn seat(
        &mut self,
        seed: u64,
        play: &mut dyn FnMut(&mut dyn Seats) -> Result<bool, Cut>,
    ) -> Result<(), Cut> {
        let room = self.room;
        if let Some(shared) = &room.shared {
            if let Some(death) = room.death.get() {
                return Err(Cut::Gone(death.clone()));
            }
            let played = room.play_on(shared, seed, play);
            let death = shared
                .death()
                .map(|death| room.death.get_or_init(|| room.ground.mask.hide(&death)));
            return match (played, death) {
                (Err(Cut::Unstarted(_)), Some(death)) => Err(Cut::Gone(death.clone())),
                (played, _) => played.map(drop),
            };
        }
        let running = match self.running.take() {
            Some(running) => running,
            None => {
                (self.games, self.first_abandoned) = (0, None);
                room.start().map_err(|error| {
                    if interrupt::requested() {
                        Cut::Interrupted
                    } else {
                        error.into()
                    }
                })?
            }
        };
        self.games += 1;
        let is_whole = room.play_on(&running, seed, play)?;
        if !is_whole {
            self.first_abandoned.get_or_insert(self.games);
        }
        let is_spoiled = self.spoiled >= MOST_SPOILED || (self.shuns_abandoned && !is_whole);
        let is_fit = !is_spoiled && running.death().is_none() && rests(&running, is_whole);
        self.running = is_fit.then_some(running);
        Ok(())
    }

    fn renew(&mut self) -> bool {
        let was_used = self.games > 1;
        if was_used {
            self.spoiled += u32::from(self.games == 2);
            (self.running, self.games) = (None, 0);
        }
        was_used
    }

    fn follows_abandoned(&self) -> bool {
        self.first_abandoned.is_some_and(|first| first < self.games)
    }

    fn shun_abandoned(&mut self) {
        self.shuns_abandoned = true;
    }
}

/// Lets the timers of a game that its players have left run out. False if the process should not play again.
fn rests(running: &Running, is_whole: bool) -> bool {
    let Some(preload) = running.preload() else {
        return true;
    };
    let (began, mut left_ms) = (
        Instant::now(),
        if is_whole {
            REST_MS
        } else {
            REST_OF_ABANDONED_MS
        },
    );
    while left_ms > 0 {
        match preload.advance(left_ms.min(REST_MS)) {
            Ok(ms) if began.elapsed() < LONGEST_REST || is_whole => {
                left_ms = left_ms.saturating_sub(ms.max(1))
            }
            _ => return false,
        }
        if !preload.has_timer_within(left_ms) {
            break;
        }
    }
    true
}
