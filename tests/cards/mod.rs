//! Escoba and the shedding games, through the command line.

mod escoba;
mod shedding;

use serde_json::Value;

use crate::support::{self, Folder, Run, renuncio, shell};

/// Replays a record from a file, with more flags.
fn replay(record: &Value, flags: &[&str]) -> Run {
    let folder = Folder::new();
    let file = folder.write("record.json", record.to_string());
    renuncio(&[&["replay", &file], flags].concat())
}

/// A list of cards, in an order that can be compared.
fn sorted(cards: &Value) -> String {
    let cards = cards.as_array().expect("a list of cards").iter();
    let mut cards: Vec<&str> = cards.filter_map(Value::as_str).collect();
    cards.sort_unstable();
    cards.join(" ")
}

#[test]
fn an_outside_engine_and_bot_are_held_to_both_games() {
    let house = "shedding:fixtures/variants/house.yaml";
    for (game, fault, broken) in [
        ("escoba", "escoba.sweep=sweep-leaves-one", "escoba.sweep"),
        (house, "shedding.priority=first-match", "shedding.priority"),
    ] {
        let fuzz = ["fuzz", "--game", game, "--hands", "6", "--jobs", "1"];
        let (sound, faulty) = (
            support::adapter(""),
            support::adapter(&format!("--plant {fault}")),
        );
        renuncio(&[&fuzz[..], &["--engine", &sound, "--bot", &sound]].concat()).exits(0);
        renuncio(&[&fuzz[..], &["--engine", &faulty]].concat())
            .exits(1)
            .says(broken);
    }
}

#[test]
fn replays_are_told_in_six_languages() {
    for (language, escoba, shedding) in [
        ("en", "On the table", "is turned up"),
        ("es", "En la mesa", "se descubre"),
        ("fr", "sur le tapis", "la retourne"),
        ("de", "Auf dem Tisch", "aufgedeckt"),
        ("pt", "Na mesa", "vira-se"),
        ("it", "In tavola", "si scopre"),
    ] {
        for (game, words) in [("escoba", escoba), ("shedding:pesten", shedding)] {
            let told = shell(&format!("replay 1 --game {game} --lang {language}"));
            told.exits(0)
                .says(words)
                .never_says("$")
                .never_says("escoba-")
                .never_says("shedding-");
        }
    }
}
