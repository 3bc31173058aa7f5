//! The length, branching and balance of any game.

use serde::Serialize;

use super::{binned, data_cells};
use crate::base::Seed;
use crate::base::statistics::Estimate;
use crate::commands::stats::{Figures, SeatFigures};
use crate::finding::{Finding, Settings};
use crate::play::language::Language;
use crate::report::figures::game_label;
use crate::report::{Interval, Outline, Report, Table, count, finding, plural};

#[derive(Serialize)]
pub struct PlayReport {
    pub game: String,
    pub variant: Option<String>,
    /// Who had every seat. `None` if the engine's `game.play` chose the moves.
    pub bot: Option<String>,
    pub seed: Seed,
    /// Of the decisions that vary.
    #[serde(skip_serializing_if = "Settings::is_empty")]
    pub settings: Settings,
    #[serde(flatten)]
    pub figures: Figures,
    pub failures: Vec<Finding>,
    pub interrupted: bool,
}

impl PlayReport {
    fn add_play(&self, outline: &mut Outline) {
        let Figures {
            length, branching, ..
        } = &self.figures;
        let shortest = length.counts.counts().next().map_or(0, |(moves, _)| moves);
        let longest = length.counts.largest().unwrap_or(0);
        let mut table = Table::new(["Figure", "Measured (95 % interval)"]).rows([
            ["Moves in a game: mean", &length.mean.plain(1)],
            ["Moves in a game: median", &length.median.plain(1)],
            [
                "Moves in a game: range",
                &format!("{shortest} to {longest}"),
            ],
            ["Legal moves at a turn: mean", &branching.mean.plain(2)],
            ["Legal moves at a turn: most", &branching.most.to_string()],
        ]);
        if let Some(draws) = self.figures.draws {
            table.push(["Draws", &draws.percent(1)]);
        }
        if shortest < longest {
            outline.histogram(binned("Moves in a game".to_owned(), &length.counts));
        }
        outline.table(table);
    }

    fn add_seats(&self, outline: &mut Outline) {
        let Figures {
            seats,
            games,
            scored,
            decided,
            ..
        } = &self.figures;
        match seats.as_slice() {
            [] => outline.note(
                "No result gave scores or a winning seat, so the seats are not compared. \
                 Make a result a list of numbers, or give it `scores`, `winner` or `winners`.",
            ),
            [only] if *scored == 0 => outline.fact("Wins", only.wins.percent(1)),
            [only] => outline.fact("Score", only.score.plain(2)),
            _ => {
                let row = |seat: &SeatFigures| {
                    let (wins, score) = (seat.wins.percent(1), seat.score.plain(2));
                    [seat.seat.to_string(), count(seat.games), wins, score]
                };
                let interval = |seat: &SeatFigures| Interval {
                    label: format!("Seat {}", seat.seat),
                    estimate: seat.advantage.value,
                    low: seat.advantage.low,
                    high: seat.advantage.high,
                    reference: Some(0.0),
                    text: seat.advantage.plain(2),
                };
                let header = ["Seat", "Games", "Wins", "Score"];
                let title = "Advantage: a seat's score over the mean of all seats";
                outline.table(Table::new(header).rows(seats.iter().map(row)));
                let measured = seats.iter().filter(|seat| seat.advantage.is_measured());
                match scored {
                    0 => &mut *outline,
                    _ => outline.intervals(title, measured.map(interval)),
                }
            }
        };
        for (counted, figures, lacking) in [
            (decided, "wins", "neither scores nor a winning seat"),
            (scored, "scores", "none"),
        ] {
            if (1..*games).contains(counted) {
                outline.warning(format!(
                    "The seats' {figures} leave out {} whose result gave {lacking}.",
                    plural(games - counted, "game")
                ));
            }
        }
    }

    fn data(&self) -> Table {
        let Figures {
            games,
            length,
            branching,
            decided,
            draws,
            seats,
            ..
        } = &self.figures;
        let most = Estimate::unbounded(branching.most as f64);
        let play = [
            ("Moves in a game: mean", length.mean),
            ("Moves in a game: median", length.median),
            ("Legal moves at a turn: mean", branching.mean),
            ("Legal moves at a turn: most", most),
        ];
        let by_seat = seats.iter().flat_map(|seat| {
            let figures = [
                ("wins", seat.wins),
                ("score", seat.score),
                ("advantage", seat.advantage),
            ];
            figures.map(|(name, estimate)| {
                data_cells(&format!("Seat {}: {name}", seat.seat), estimate, seat.games)
            })
        });
        Table::new(["figure", "value", "low", "high", "trials"])
            .rows(play.map(|(name, estimate)| data_cells(name, estimate, *games)))
            .rows(draws.map(|draws| data_cells("Draws", draws, *decided)))
            .rows(by_seat)
    }
}

impl Report for PlayReport {
    fn outline(&self, _language: Language) -> Outline {
        let mut outline = Outline::new();
        outline.fact("Game", game_label(&self.game, self.variant.as_deref()));
        let games = plural(self.figures.games, "game");
        if let Some(found) = self.failures.first() {
            outline
                .case(finding::case(found))
                .verdict(format!("Stopped by a fault, after {games}"));
            return outline;
        }
        if !self.settings.is_empty() {
            outline.fact("With", &self.settings);
        }
        if self.figures.games > 0 {
            self.add_play(&mut outline);
            self.add_seats(&mut outline);
        }
        if self.interrupted {
            outline.warning("Interrupted: the figures rest on the games played so far.");
        }
        let players = match &self.bot {
            Some(bot) => format!("`{bot}` in every seat"),
            None => {
                outline.note(
                    "The engine's own choices need not be even. `--bots random` gives each legal \
                     move the same chance, and takes a request for each move.",
                );
                "the moves that `game.play` chose".to_owned()
            }
        };
        let verdict = format!("Measured {games} from seed {}, with {players}", self.seed);
        outline.data(self.data()).verdict(verdict);
        outline
    }

    fn passed(&self) -> bool {
        self.failures.is_empty()
    }
}
