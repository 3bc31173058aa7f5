//! After `kill -9`, all that a client was told is still true.

use std::collections::BTreeMap;
use std::sync::mpsc::{Sender, channel};

use serde_json::{Value, json};

use super::stage::{Client, Server};
use crate::support::Folder;

/// A player, and each change of rating that it has been told of, by table.
struct Regular {
    token: Value,
    told: BTreeMap<u64, i64>,
}

impl Regular {
    /// Sits down and leaves, again and again, until the server dies.
    fn churn(&mut self, mut client: Client, on_result: &Sender<()>) -> Option<()> {
        client.send(json!({"type": "search", "target": 5}))?;
        loop {
            let frame = client.next_frame()?;
            if frame["type"] == "table" {
                client.send(json!({"type": "leave"}))?;
            } else if frame["type"] == "result" {
                let earlier = self
                    .told
                    .insert(frame["table"].as_u64()?, frame["change"].as_i64()?);
                assert_eq!(earlier, None, "a table's number was used twice");
                let _ = on_result.send(());
                client.send(json!({"type": "search", "target": 5}))?;
            }
        }
    }

    /// The database may know of more than the player was told, and never of less.
    fn come_back(&self, server: &Server) -> Client {
        let (mut client, welcome) = server.resume(&self.token);
        let mut stored = BTreeMap::new();
        loop {
            let mut page = client.ask(json!({"type": "history", "before": stored.keys().next()}));
            let Value::Array(matches) = page["matches"].take() else {
                panic!("{page}")
            };
            if matches.is_empty() {
                break;
            }
            for one in matches {
                let earlier = stored.insert(
                    one["table"].as_u64().unwrap(),
                    one["change"].as_i64().unwrap(),
                );
                assert_eq!(earlier, None, "settled twice: {one}");
            }
        }
        for (table, change) in &self.told {
            assert_eq!(stored.get(table), Some(change), "table {table}");
        }
        assert_eq!(
            welcome["rating"],
            900 + stored.values().sum::<i64>(),
            "the rating is not the sum of the history"
        );
        assert_eq!(
            welcome["wins"],
            stored.values().filter(|&&change| change > 0).count()
        );
        assert_eq!(
            welcome["losses"],
            stored.values().filter(|&&change| change < 0).count()
        );
        client
    }
}

#[test]
fn every_result_that_was_told_survives_and_ratings_add_up() {
    kill_again_and_again("");
}

#[test]
#[should_panic(expected = "the rating is not the sum of the history")]
fn a_rating_that_is_not_stored_is_noticed() {
    kill_again_and_again("--plant online.durable-results=unsaved-rating");
}

fn kill_again_and_again(more_flags: &str) {
    let folder = Folder::new();
    let flags = format!(
        "--db game.db --set online.request-limit=100000 --set online.search-window=100000 {more_flags}"
    );
    let start = || Server::with_flags(&folder, &Vec::from_iter(flags.split_whitespace()));
    let mut server = start();
    let regular = |_| Regular {
        token: server.guest().1,
        told: BTreeMap::new(),
    };
    let mut regulars: Vec<_> = (0..16).map(regular).collect();
    for results_before_kill in [1, 2, 3, 5, 8, 13, 21, 34, 55, 89] {
        let clients: Vec<_> = regulars
            .iter()
            .map(|regular| regular.come_back(&server))
            .collect();
        let (on_result, results) = channel();
        std::thread::scope(|threads| {
            for (regular, client) in regulars.iter_mut().zip(clients) {
                let on_result = on_result.clone();
                threads.spawn(move || regular.churn(client, &on_result));
            }
            drop(on_result);
            assert_eq!(
                results.iter().take(results_before_kill).count(),
                results_before_kill
            );
            drop(server);
        });
        server = start();
    }
    for regular in &regulars {
        regular.come_back(&server);
    }
}

#[test]
fn free_leaves_stay_used_and_a_match_that_is_cut_costs_nothing() {
    let folder = Folder::new();
    let start = || Server::start(&folder, &["online.play-now-seconds=1"]);
    let sit_with_bots = |client: &mut Client| {
        client.ask(json!({"type": "search", "target": 11}));
        client.await_type("play_now_ready");
        client.ask(json!({"type": "play_now"}));
        client.ask(json!({"type": "leave_quote"}))
    };
    let token = start().guest().1;
    for warning in [Value::Null, json!("last_free_leave")] {
        let server = start();
        let mut client = server.resume(&token).0;
        let quote = sit_with_bots(&mut client);
        assert_eq!((&quote["cost"], &quote["warning"]), (&json!(0), &warning));
        client.ask(json!({"type": "leave"}));
    }

    let server = start();
    let mut client = server.resume(&token).0;
    let quote = sit_with_bots(&mut client);
    assert_eq!(
        (&quote["cost"], &quote["warning"]),
        (&json!(9), &json!("no_free_leaves"))
    );
    drop(server);

    let server = start();
    let (mut client, welcome) = server.resume(&token);
    assert_eq!(
        (&welcome["rating"], &welcome["losses"]),
        (&json!(900), &json!(0))
    );
    assert_eq!(
        client.ask(json!({"type": "leave_quote"}))["code"],
        "not_seated"
    );
}

/// Another process holds the database's write lock, which stands for a disk that is slow.
#[test]
fn a_stalled_disk_holds_up_what_it_must_store_and_no_move() {
    let folder = Folder::new();
    let server = Server::start(&folder, &["online.turn-seconds=600"]);
    let mut players = server.full_table();
    let mut newcomer = server.connect();
    let lock = rusqlite::Connection::open(folder.path("game.db")).unwrap();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();

    newcomer.send(json!({"type": "guest"}));
    for player in &mut players {
        assert_eq!(
            player.ask(json!({"type": "play", "move": "pass"}))["type"],
            "ok"
        );
    }
    newcomer.0.get_ref().set_nonblocking(true).unwrap();
    assert_eq!(
        newcomer.next_frame(),
        None,
        "welcomed before the account was stored"
    );
    newcomer.0.get_ref().set_nonblocking(false).unwrap();

    lock.execute_batch("COMMIT").unwrap();
    newcomer.await_type("welcome");
}
