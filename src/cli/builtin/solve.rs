//! `renuncio solve`.

use chrono::NaiveDate;

use super::cuatrola::CuatrolaArgs;
use crate::base::Seed;
use crate::base::error::Error;
use crate::builtin::cuatrola::instruments::solve::Instruments;
use crate::builtin::cuatrola::{Move, Seat};
use crate::builtin::reports::solve::{OpenReport, Puzzle, SolveReport};
use crate::cli::{Context, Verdict};

/// Rank every line that one seat can take in a Cuatrola hand, and grade the one it took
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  renuncio solve 42
  renuncio solve 42 --line 'pass 10b 12e 10o 12b 11o'
  renuncio solve 42 --open")]
pub struct Args {
    /// The seed whose first hand is solved
    seed: Seed,
    #[command(flatten)]
    question: Question,
}

#[derive(clap::Args)]
pub struct Question {
    /// The seat to solve for
    #[arg(long, value_name = "N", default_value = "0", value_parser = seat)]
    seat: Seat,
    /// Grade this line: the seat's bid, then its cards. Cantes are sung for it
    #[arg(long, value_name = "MOVES", value_parser = line)]
    line: Option<Played>,
    /// List every line, not only the best few
    #[arg(long)]
    all: bool,
    /// Solve with every card face up and best play by all four seats
    #[arg(long, conflicts_with_all = ["line", "all"])]
    open: bool,
    #[command(flatten)]
    game: CuatrolaArgs,
}

#[derive(Clone)]
struct Played(Vec<Move>);

pub fn seat(text: &str) -> Result<Seat, String> {
    let number: u64 = text.trim().parse().map_err(|_| "the seats are 0 to 3")?;
    number.try_into()
}

fn line(text: &str) -> Result<Played, String> {
    let words = text
        .split(|c: char| c == ',' || c.is_whitespace())
        .filter(|word| !word.is_empty());
    let mut moves = words.map(str::parse).collect::<Result<Vec<_>, _>>()?;
    moves.retain(|chosen| !matches!(chosen, Move::Cante(_)));
    Ok(Played(moves))
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    args.question.answer(args.seed, None, context)
}

impl Question {
    pub fn answer(
        self,
        seed: Seed,
        date: Option<NaiveDate>,
        context: &Context,
    ) -> Result<Verdict, Error> {
        let instruments = Instruments::read(&self.game.values(context)?)?;
        let hand = instruments.deal(seed.0)?;
        let puzzle = Puzzle::new(seed, date, self.seat, &hand);
        if self.open {
            let solution = instruments
                .solver
                .open(&instruments.rules, hand, self.seat.team());
            return context.emit(&OpenReport::new(puzzle, solution));
        }
        let played = self.line.as_ref().map(|line| line.0.as_slice());
        let solution = instruments.solve(hand, self.seat, played)?;
        context.emit(&SolveReport::new(
            puzzle,
            &instruments.solver,
            solution,
            self.all,
        ))
    }
}
