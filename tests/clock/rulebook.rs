//! One set of decisions, for two servers that share no message.

use super::decisions_that;
use crate::support::{Folder, repo};

const DOCUMENT: &str = "spec/table.md";

fn rulebook(transport: &str) -> Folder {
    let folder = Folder::new();
    folder
        .renuncio(&["init", "--server", transport])
        .exits(0)
        .says("1 file written");
    folder
}

fn decisions_of(document: &str) -> &str {
    &document[document.find("\n## ").expect("a decision")..]
}

#[test]
fn the_decisions_are_the_same_for_each_transport_and_in_the_example() {
    let websocket = rulebook("websocket").read(DOCUMENT);
    let socket_io = rulebook("socket.io").read(DOCUMENT);
    let (shared, draws) = (decisions_of(&socket_io).split_once("## A draw")).expect("a draw");
    assert!(decisions_of(&websocket).starts_with(shared));
    assert!(websocket.contains(&format!("````markdown\n## A draw{draws}````")));
    assert_eq!(decisions_of(&websocket).matches("[decision: ").count(), 11);
    assert!(!decisions_of(&websocket).contains("server:"));

    let example = std::fs::read_to_string(repo("examples/servers/socket-io/spec/table.md"));
    assert_eq!(example.unwrap(), socket_io);
}

#[test]
fn our_server_keeps_the_rulebook() {
    let report = rulebook("websocket").shell("check --format json");
    assert_eq!(decisions_that("pass", &report.exits(0).json()).len(), 10);
}

#[test]
fn a_fault_in_our_server_fails_its_decision() {
    let folder = rulebook("websocket");
    for (fault, decision) in [
        ("turn-seconds=21", "turn-timer"),
        ("misses-to-kick=1", "warning"),
        ("short-turn-seconds=9", "kick"),
        ("reconnect-clock=clock-restarts", "reconnect"),
        ("return-ends-hold=old-hold", "seat-hold"),
        ("kick-costs-as-leaving=cheap-kick", "cost-of-leaving"),
        ("hidden-cards=leaked-card", "hidden-cards"),
    ] {
        let check = format!("check --format json --only table.{decision} --plant online.{fault}");
        let report = folder.shell(&check).exits(1).json();
        assert_eq!(
            decisions_that("fail", &report),
            [format!("table.{decision}")]
        );
    }
}

#[test]
fn a_document_that_is_there_is_kept() {
    let folder = Folder::new();
    folder.write(DOCUMENT, "# Mine");
    folder
        .shell("init --server socket.io")
        .exits(0)
        .says("was not overwritten");
    assert_eq!(folder.read(DOCUMENT), "# Mine");
}
