use super::{RULES, project};
use crate::support::{Folder, adapter};

#[test]
fn a_bare_check_takes_everything_from_the_file() {
    let folder = Folder::new();
    folder.write("game/book.md", RULES);
    folder.write("game/known.txt", "three-high\n");
    let engine = format!("engine = {:?}\n", adapter(""));
    let settings = engine + "spec = 'book.md'\nknown = 'known.txt'\n";
    folder.write("game/renuncio.toml", settings);
    let check = [
        "check",
        "--config",
        "game/renuncio.toml",
        "--format",
        "json",
    ];
    let report = folder.renuncio(&check).exits(0).json();
    assert_eq!(report["decisions"][0]["status"], "pass");
    assert_eq!(report["decisions"][1]["status"], "known");
}

#[test]
fn a_flag_wins_over_its_key() {
    let folder = project();
    folder.write("renuncio.toml", "engine = 'no-such-engine'");
    let check = ["check", "--only", "trump-wins"];
    folder.renuncio(&check).exits(2).complains("no-such-engine");
    folder
        .renuncio(&[&check[..], &["--engine", &adapter("")]].concat())
        .exits(0);
}

#[test]
fn the_file_is_read_however_it_was_saved() {
    let text = "# Configuración\r\n\r\nSpec = 'book.md'\r\nformat = '1'\r\n";
    let utf16 = "\u{feff}".encode_utf16().chain(text.encode_utf16());
    let saved: [Vec<u8>; 3] = [
        format!("\u{feff}{text}").into(),
        utf16.flat_map(u16::to_le_bytes).collect(),
        text.chars().map(|letter| letter as u8).collect(),
    ];
    let folder = Folder::new();
    folder.write("book.md", RULES);
    for bytes in saved {
        folder.write("renuncio.toml", bytes);
        folder.renuncio(&["list"]).exits(0).says("three-high");
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let folder = project();
    for (text, complaint) in [
        (
            "\nengin = 'x'",
            "renuncio.toml:2: unknown key `engin`; did you mean `engine`?",
        ),
        ("```toml\nspec = 'a'\n```", "renuncio.toml:1: this fence"),
        (
            "\nspec =\u{a0}'a'",
            "renuncio.toml:2: this line has a no-break space",
        ),
        ("engine = node x.js", "renuncio.toml:1:"),
        (
            "engine = ['node']",
            "renuncio.toml:1: `engine` must be text in quotes",
        ),
        (
            "bot = 'a'\nBot = 'b'",
            "renuncio.toml:2: `bot` is given twice",
        ),
        ("server = 'a'\nserver-cmd = 'b'", "not both"),
        (
            "format = 2",
            "renuncio.toml:1: this version of renuncio reads only `format = 1`",
        ),
    ] {
        folder.write("renuncio.toml", text);
        folder.renuncio(&["list"]).exits(2).complains(complaint);
    }
}
