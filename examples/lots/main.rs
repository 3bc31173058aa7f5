//! A whole Rust game held to its rules document: `cargo run --example lots [SECONDS]`.
//!
//! In a game of your own, the body of `main` is a test in `tests/`.

mod lots;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seconds = std::env::args().nth(1).map_or(Ok(0), |word| word.parse())?;
    let report = renuncio::Engine::new()
        .game::<lots::Lots>()
        .seconds(seconds)
        .check("examples/lots/rules.md")?;
    report.assert_passed();
    print!("{report}");
    Ok(())
}
