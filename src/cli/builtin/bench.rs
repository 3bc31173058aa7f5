//! `renuncio bench`: times what no other command does alone, for the scripts in `benches/`.

use std::hint::black_box;
use std::time::Instant;

use serde_json::json;

use super::cuatrola::CuatrolaArgs;
use crate::base::Dice;
use crate::base::error::Error;
use crate::builtin::cuatrola::instruments::solve::Instruments;
use crate::builtin::cuatrola::instruments::stats::DailyYear;
use crate::builtin::cuatrola::solver::opening_hand;
use crate::builtin::cuatrola::{Bot, instruments};
use crate::cli::{Context, Verdict};

const PLAYOUTS: u64 = 2_000_000;
const YEAR: i32 = 2026;

/// Time a part of the Cuatrola engine on one core. This is no stable interface
#[derive(clap::Args)]
#[command(hide = true, after_help = "Examples:\n  renuncio bench playouts")]
pub struct Args {
    part: Part,
    #[command(flatten)]
    game: CuatrolaArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    /// Shuffle, bid, play and score at random, with no referee
    Playouts,
    /// Solve a year of daily hands
    Daily,
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    let instruments = Instruments::read(&args.game.values(context)?)?;
    let start = Instant::now();
    let mut done = match args.part {
        Part::Playouts => json!({ "hands": PLAYOUTS, "cards": playouts(&instruments) }),
        Part::Daily => json!({ "days": DailyYear::measure(&instruments, YEAR).days }),
    };
    done["game"] = instruments::NAME.into();
    done["seconds"] = start.elapsed().as_secs_f64().into();
    context.print(&format!("{done}\n"))?;
    Ok(Verdict::Holds)
}

/// Returns how many cards were played.
fn playouts(instruments: &Instruments) -> usize {
    let (rules, mut dice) = (&instruments.rules, Dice::for_play(0, 0));
    let cards_played = |seed| {
        let finished = instruments.play_out(opening_hand(rules, seed), Bot::Random, &mut dice);
        black_box(finished.outcome(rules));
        finished.public().plays().len()
    };
    (0..PLAYOUTS).map(cards_played).sum()
}
