//! The shell around [`crate::builtin::online`]: sockets, a clock, SQLite and password hashing.
//!
//! A [`World`] is one core behind a lock. Each `connection` is a task that steps it. The lock is
//! held for a step alone: frames are encoded, passwords hashed and changes written outside it.

mod connection;
mod database;
mod disk;
mod hashing;
mod listener;
mod world;

use std::collections::HashMap;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};

use axum::Router;
use axum::extract::{Path, State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tokio::signal::unix::{SignalKind, signal};

pub use database::Database;

use self::listener::Listener;
use self::world::World;
use crate::base::error::Error;
use crate::builtin::online::{Rules, TestControl};

/// Each connection has one buffer of this size for reading, and one for writing.
const SOCKET_BUFFER_BYTES: usize = 4096;

pub struct Settings {
    pub listen: SocketAddr,
    pub database: Option<PathBuf>,
    pub moderators: Vec<String>,
    pub rules: Arc<Rules>,
    pub control: Option<TestControl>,
}

struct Shared {
    settings: Settings,
    main: Arc<World>,
    /// Under test control, by name. A world ends with its last connection.
    worlds: Mutex<HashMap<String, Weak<World>>>,
}

/// Serves until a signal, or until the database fails. `announce` is given the bound address.
pub fn run(
    settings: Settings,
    announce: impl FnOnce(SocketAddr) -> Result<(), Error>,
) -> Result<(), Error> {
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(serve(settings, announce));
    runtime.shutdown_background();
    result
}

async fn serve(
    settings: Settings,
    announce: impl FnOnce(SocketAddr) -> Result<(), Error>,
) -> Result<(), Error> {
    let listener = Listener::bind(settings.listen)?;
    let main = World::start(Database::open(settings.database.as_deref())?, &settings)?;
    for login in &settings.moderators {
        main.appoint_moderator(login)?;
    }
    let (mut interrupt, mut terminate) = (
        signal(SignalKind::interrupt())?,
        signal(SignalKind::terminate())?,
    );
    announce(listener.address()?)?;

    let under_test = settings.control.is_some();
    let mut routes = Router::new().route("/", get(enter_main));
    if under_test {
        routes = routes.route("/worlds/{name}", get(enter_world));
    }
    let shared = Shared {
        settings,
        main: Arc::clone(&main),
        worlds: Mutex::default(),
    };
    tokio::select! {
        served = axum::serve(listener, routes.with_state(Arc::new(shared))) => served?,
        failure = main.disk.failure() => return Err(failure),
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
        () = end_of_stdin(), if under_test => {}
    }
    tracing::info!("stopping");
    // The last writes may be waiting for another program, which need never let go.
    let abandoned = || Error::new("stopped before the last writes, of which no client was told");
    tokio::select! {
        closed = main.disk.close() => closed,
        _ = interrupt.recv() => Err(abandoned()),
        _ = terminate.recv() => Err(abandoned()),
    }
}

/// A server under test must not outlive the harness, however that dies.
async fn end_of_stdin() {
    let _ = tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await;
}

async fn enter_main(State(shared): State<Arc<Shared>>, upgrade: WebSocketUpgrade) -> Response {
    shared.admit(upgrade, Arc::clone(&shared.main))
}

async fn enter_world(
    State(shared): State<Arc<Shared>>,
    Path(name): Path<String>,
    upgrade: WebSocketUpgrade,
) -> Response {
    match shared.world(name) {
        Ok(world) => shared.admit(upgrade, world),
        Err(error) => (StatusCode::SERVICE_UNAVAILABLE, error.to_string()).into_response(),
    }
}

impl Shared {
    fn world(&self, name: String) -> Result<Arc<World>, Error> {
        let mut worlds = self.worlds.lock().expect("a panic ends the server");
        if let Some(world) = worlds.get(&name).and_then(Weak::upgrade) {
            return Ok(world);
        }
        let world = World::start(Database::open(None)?, &self.settings)?;
        worlds.retain(|_, world| world.strong_count() > 0);
        worlds.insert(name, Arc::downgrade(&world));
        Ok(world)
    }

    fn admit(&self, upgrade: WebSocketUpgrade, world: Arc<World>) -> Response {
        // A frame a little over the limit is read, so that the connection can be closed cleanly.
        let unreadable_bytes = 4 * self.settings.rules.frame_bytes.max(SOCKET_BUFFER_BYTES);
        upgrade
            .read_buffer_size(SOCKET_BUFFER_BYTES)
            .write_buffer_size(SOCKET_BUFFER_BYTES)
            .max_frame_size(unreadable_bytes)
            .max_message_size(unreadable_bytes)
            .on_upgrade(|socket| connection::serve(socket, world))
    }
}
