//! Other programs beside the server, on the same database.

use std::fs::File;
use std::time::{Duration, Instant};

use rusqlite::Connection;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use super::stage::{PATIENCE, Server};
use crate::support::Folder;

fn hold_outbox(folder: &Folder) -> Connection {
    let mailer = Connection::open(folder.path("game.db")).unwrap();
    mailer
        .execute_batch("BEGIN IMMEDIATE; DELETE FROM outbox")
        .unwrap();
    mailer
}

#[test]
fn a_slow_mailer_delays_a_write_and_does_not_stop_the_server() {
    let folder = Folder::new();
    let server = Server::start(&folder, &[]);
    let mailer = hold_outbox(&folder);
    let mut newcomer = server.connect();
    newcomer.send(json!({"type": "guest"}));
    // Left to itself, SQLite's driver gives up after five seconds.
    std::thread::sleep(Duration::from_secs(7));
    mailer.execute_batch("COMMIT").unwrap();

    let token = newcomer.await_type("welcome")["token"].take();
    drop(server);
    Server::start(&folder, &[]).resume(&token);
}

#[test]
fn a_second_signal_ends_a_server_that_waits_for_the_mailer() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, &[]);
    let _mailer = hold_outbox(&folder);
    let mut newcomer = server.connect();
    newcomer.send(json!({"type": "guest"}));
    let start = Instant::now();
    while !folder
        .read("server.log")
        .contains("another program holds the database")
    {
        assert!(start.elapsed() < PATIENCE, "no warning came");
        std::thread::sleep(Duration::from_millis(50));
    }

    let ending = loop {
        kill_process(Pid::from_child(&server.child), Signal::TERM).unwrap();
        std::thread::sleep(Duration::from_millis(50));
        if let Some(ending) = server.child.try_wait().unwrap() {
            break ending;
        }
    };
    assert_eq!(ending.code(), Some(2));
}

#[test]
fn a_second_server_is_kept_out_with_no_lock_on_the_database_itself() {
    let folder = Folder::new();
    let _server = Server::start(&folder, &[]);
    std::os::unix::fs::symlink("game.db", folder.path("link.db")).unwrap();
    for name in ["game.db", "link.db"] {
        folder
            .shell(&format!("serve --listen 0 --db {name}"))
            .exits(2)
            .complains("another server is using it");
    }
    #[cfg(target_os = "linux")]
    File::open(folder.path("game.db"))
        .unwrap()
        .try_lock()
        .unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn a_lock_on_the_database_itself_keeps_no_server_out() {
    let folder = Folder::new();
    let held = File::create(folder.path("game.db")).unwrap();
    held.lock().unwrap();
    let server = Server::start(&folder, &[]);
    let mut newcomer = server.connect();
    newcomer.send(json!({"type": "guest"}));
    assert!(newcomer.await_type("welcome")["token"].is_string());
}
