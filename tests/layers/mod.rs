//! The order of the folders in `src/`, as docs/architecture.md gives it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::repo;

/// From the lowest.
const LAYERS: [&str; 12] = [
    "base", "spec", "adapter", "code", "play", "drive", "project", "finding", "commands", "report",
    "builtin", "cli",
];
const GAMES: [&str; 4] = ["cuatrola", "checkers", "escoba", "shedding"];

/// What a file of this layer has that it must not.
fn trespasses(layer: usize, text: &str) -> Vec<String> {
    let above = LAYERS[layer + 1..]
        .iter()
        .map(|name| format!("crate::{name}"));
    let is_core = !matches!(LAYERS[layer], "builtin" | "cli");
    let games = GAMES
        .iter()
        .filter(|_| is_core)
        .map(|&game| game.to_owned());
    // Either could hide a use from this search.
    let hiding = ["crate::{", "allow(dead_code"].map(str::to_owned);
    let text = text.to_lowercase();
    above
        .chain(games)
        .chain(hiding)
        .filter(|word| text.contains(word))
        .collect()
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| files_under(&entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn a_folder_uses_only_those_below_it_and_the_core_names_no_game() {
    let (mut found, mut read) = (Vec::new(), 0);
    for (layer, name) in LAYERS.iter().enumerate() {
        for file in files_under(Path::new(&repo(&format!("src/{name}")))) {
            let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
            let words = trespasses(layer, &text).into_iter();
            found.extend(words.map(|word| format!("{}: {word}", file.display())));
            read += 1;
        }
    }
    assert_eq!(found, [""; 0]);
    let at_the_top = ["lib.rs", "main.rs"].len() + files_under(Path::new(&repo("src/api"))).len();
    assert_eq!(
        read + at_the_top,
        files_under(Path::new(&repo("src"))).len()
    );
}

#[test]
fn a_use_from_above_and_a_name_of_a_game_are_both_seen() {
    let text = "use crate::report::Sheet; // As in Escoba.";
    let layer = |name| LAYERS.iter().position(|&layer| layer == name).unwrap();
    assert_eq!(trespasses(layer("play"), text), ["crate::report", "escoba"]);
    assert_eq!(trespasses(layer("builtin"), text), [""; 0]);
}
