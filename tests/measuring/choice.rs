//! No command falls back on a built-in game unasked, and every report names its game.

use super::{documented, folder, report};
use crate::support::{Folder, adapter, paste};

const CUATROLA_COMMANDS: [&str; 3] = ["solve 42", "daily 2026-08-23", "find-seed --cante"];

fn configured() -> Folder {
    let folder = folder();
    folder.write("renuncio.toml", "engine = 'sh t.sh stepwise'\n");
    folder
}

#[track_caller]
fn is_about(folder: &Folder, words: &str, game: &str) {
    assert_eq!(report(folder, words, 0)["game"], game, "{words}");
    folder.shell(words).exits(0).says(&format!("Game {game}"));
}

#[test]
fn a_makers_project_is_measured_on_its_own_game() {
    for (folder, game) in [(documented(), "takeaway"), (configured(), "own")] {
        for words in [
            "perft --depth 2",
            "stats --games 2",
            "arena --deals 1 --bot 'sh t.sh whole'",
        ] {
            is_about(&folder, words, game);
        }
        for words in CUATROLA_COMMANDS.into_iter().chain(["bench daily"]) {
            folder.shell(words).exits(2).complains("`--game cuatrola`");
        }
        folder.shell("stats --only daily").exits(2).complains(game);
    }
}

#[test]
fn a_built_in_game_can_still_be_asked_for() {
    for folder in [documented(), configured()] {
        let measuring = [
            "stats --only shuffle --hands 9",
            "arena --deals 1 --bots easy,random",
        ];
        for words in CUATROLA_COMMANDS.into_iter().chain(measuring) {
            is_about(&folder, &format!("{words} --game cuatrola"), "cuatrola");
        }
        assert_eq!(
            report(&folder, "perft --depth 2 --game checkers", 0)["nodes"],
            49
        );
    }
    let folder = documented();
    let found = report(&folder, "find-seed --cante --game cuatrola", 0);
    paste(found["seeds"][0]["replay"].as_str().unwrap(), folder.root())
        .exits(0)
        .says("Trick 1");
}

#[test]
fn an_empty_folder_keeps_the_usual_games() {
    let folder = Folder::new();
    is_about(&folder, "perft --depth 1", "checkers");
    is_about(&folder, "solve 42 --open", "cuatrola");
    is_about(&folder, "arena --deals 1 --bots easy,random", "cuatrola");
}

#[test]
fn the_engine_of_a_built_in_game_is_never_passed_over_in_silence() {
    let (folder, engine) = (Folder::new(), adapter(""));
    for words in [
        &["arena"][..],
        &["stats"],
        &["perft", "--game", "escoba", "--depth", "1"],
    ] {
        let run = folder.renuncio(&[words, &["--engine", &engine]].concat());
        run.exits(2).complains("would not be used");
    }
    folder.write("renuncio.toml", format!("engine = {engine:?}\n"));
    let run = folder.shell("arena --deals 1 --bots easy,random");
    run.exits(0).complains("measured on its built-in engine");
}
