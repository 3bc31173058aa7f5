//! The results of `solve` and `daily`.

use chrono::NaiveDate;
use serde::Serialize;

use crate::base::Seed;
use crate::builtin::cuatrola::instruments::solve::Solution;
use crate::builtin::cuatrola::solver::{Grade, Mistake, OpenSolution, Solver, Worth};
use crate::builtin::cuatrola::{Card, Hand, Move, Seat, Suit, instruments};
use crate::play::language::Language;
use crate::report::{Outline, Report, Table, count, plural};

const LINES_SHOWN: usize = 5;

/// The hand that was solved.
#[derive(Serialize)]
pub struct Puzzle {
    game: &'static str,
    seed: Seed,
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<String>,
    seat: Seat,
    trump: Suit,
    hands: [Vec<Card>; 4],
}

impl Puzzle {
    pub fn new(seed: Seed, date: Option<NaiveDate>, seat: Seat, hand: &Hand) -> Self {
        Self {
            game: instruments::NAME,
            seed,
            date: date.map(|date| date.to_string()),
            seat,
            trump: hand.public().trump,
            hands: Seat::ALL.map(|seat| hand.cards_of(seat).to_vec()),
        }
    }

    fn outline(&self) -> Outline {
        let mut outline = Outline::new();
        outline.fact("Game", self.game);
        if let Some(date) = &self.date {
            outline.fact("Date", date);
        }
        outline
            .fact("Seed", self.seed)
            .fact("Trump", self.trump.name());
        for seat in Seat::ALL {
            let you = if seat == self.seat { " (you)" } else { "" };
            outline.fact(
                format!("Seat {seat}{you}"),
                spaced(self.hands[seat].iter().rev()),
            );
        }
        outline
    }
}

fn spaced(items: impl IntoIterator<Item = impl ToString>) -> String {
    let words: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    words.join(" ")
}

fn in_words(worth: Worth) -> String {
    let points = plural(worth.swing.unsigned_abs().into(), "match point");
    let result = match worth.swing.signum() {
        1 => format!("wins {points}"),
        -1 => format!("loses {points}"),
        _ => "scores for nobody".to_owned(),
    };
    format!("{result}, with a card margin of {:+}", worth.margin)
}

fn post_mortem(mistake: Mistake) -> String {
    let Mistake {
        trick,
        played,
        better,
        cost,
    } = mistake;
    let gain = match cost.swing {
        0 => plural(cost.margin.unsigned_abs().into(), "more point"),
        swing => plural(swing.unsigned_abs().into(), "more match point"),
    };
    match trick {
        0 => format!("Bid: {better} was worth {gain} than {played}"),
        _ => format!("Trick {trick}: the {better} was worth {gain} than the {played}"),
    }
}

#[derive(Serialize)]
pub struct SolveReport {
    #[serde(flatten)]
    puzzle: Puzzle,
    bot: &'static str,
    /// The best first.
    lines: Vec<RankedLine>,
    played: Option<Grade>,
    #[serde(skip)]
    shows_all: bool,
}

#[derive(Serialize)]
struct RankedLine {
    moves: Vec<Move>,
    #[serde(flatten)]
    worth: Worth,
    percentile: u32,
}

impl SolveReport {
    pub fn new(puzzle: Puzzle, solver: &Solver, solution: Solution, shows_all: bool) -> Self {
        let lines = solution.lines.iter().map(|line| RankedLine {
            moves: line.moves.clone(),
            worth: line.worth,
            percentile: solver.percentile(&solution.lines, line.worth),
        });
        Self {
            puzzle,
            bot: solver.bot.name(),
            lines: lines.collect(),
            played: solution.played,
            shows_all,
        }
    }

    fn table(&self, most: usize) -> Table {
        let rows = self.lines.iter().take(most).map(|line| {
            [
                spaced(&line.moves),
                format!("{:+}", line.worth.swing),
                format!("{:+}", line.worth.margin),
                line.percentile.to_string(),
            ]
        });
        Table::new(["Line", "Match points", "Card margin", "Score"]).rows(rows)
    }
}

impl Report for SolveReport {
    fn outline(&self, _language: Language) -> Outline {
        let total = self.lines.len();
        let shown = if self.shows_all {
            total
        } else {
            total.min(LINES_SHOWN)
        };
        let lines = plural(total as u64, "line");
        let mut outline = self.puzzle.outline();
        outline.table(self.table(shown)).data(self.table(total));
        if shown < total {
            outline.note(format!(
                "And {} more: `--all` lists them.",
                count((total - shown) as u64)
            ));
        }
        if let Some(Grade {
            line,
            percentile,
            mistake,
        }) = &self.played
        {
            outline.paragraph(format!(
                "Your line, {}, {}.",
                spaced(&line.moves),
                in_words(line.worth)
            ));
            outline.paragraph(
                mistake.map_or_else(|| "No line does better".to_owned(), post_mortem) + ".",
            );
            outline.verdict(format!("Score {percentile} out of 100, among {lines}"));
        } else if let Some(best) = self.lines.first() {
            outline.verdict(format!(
                "{lines} against {} bots: the best {}",
                self.bot,
                in_words(best.worth)
            ));
        }
        outline
    }

    fn passed(&self) -> bool {
        true
    }
}

#[derive(Serialize)]
pub struct OpenReport {
    #[serde(flatten)]
    puzzle: Puzzle,
    #[serde(flatten)]
    worth: Worth,
    moves: Vec<SeatedMove>,
    positions: u64,
}

#[derive(Serialize)]
struct SeatedMove {
    seat: Seat,
    #[serde(rename = "move")]
    chosen: Move,
}

impl OpenReport {
    pub fn new(puzzle: Puzzle, solution: OpenSolution) -> Self {
        let moves = solution
            .moves
            .into_iter()
            .map(|(seat, chosen)| SeatedMove { seat, chosen });
        Self {
            puzzle,
            worth: solution.worth,
            moves: moves.collect(),
            positions: solution.positions,
        }
    }
}

impl Report for OpenReport {
    fn outline(&self, _language: Language) -> Outline {
        let rows = Seat::ALL.map(|seat| {
            let own = self.moves.iter().filter(|made| made.seat == seat);
            [seat.to_string(), spaced(own.map(|made| made.chosen))]
        });
        let mut outline = self.puzzle.outline();
        outline
            .table(Table::new(["Seat", "Best play"]).rows(rows))
            .note(format!("{} searched.", plural(self.positions, "position")))
            .verdict(format!(
                "With open cards, seat {}'s pair {}",
                self.puzzle.seat,
                in_words(self.worth)
            ));
        outline
    }

    fn passed(&self) -> bool {
        true
    }
}
