//! Cuatrola's figures, beside those that Baza's maker published.

use serde::Serialize;

use crate::base::Seed;
use crate::base::statistics::Estimate;
use crate::builtin::cuatrola::instruments::stats::{DailyYear, Matches, Shuffle, WeakHands};
use crate::builtin::cuatrola::{PUBLISHED_WEAK_HAND_WINS, WEAK_HAND_POINTS};
use crate::play::language::Language;
use crate::report::stats::{binned, data_cells, data_number};
use crate::report::{Case, Outline, Report, Status, Table, count, percent, plural};

const PUBLISHED_WEAK_HANDS: f64 = 0.032;
/// By target.
const PUBLISHED_MEDIAN_HANDS: [(u32, f64); 2] = [(11, 16.0), (21, 32.0)];
const PUBLISHED_MEDIAN_LINES: f64 = 38.0;
const PUBLISHED_MOST_LINES: f64 = 480.0;
const PUBLISHED_LOST_DAYS: f64 = 0.39;

#[derive(Serialize)]
pub struct CuatrolaReport {
    pub game: &'static str,
    pub bot: &'static str,
    pub seed: Seed,
    pub weak_hands: Option<WeakHands>,
    pub matches: Vec<Matches>,
    pub daily: Option<DailyYear>,
    pub shuffle: Option<Shuffle>,
    pub interrupted: bool,
}

#[derive(Clone, Copy)]
enum Unit {
    Share,
    Count,
    /// A largest value, which has no interval.
    Extreme,
}

struct Figure {
    name: String,
    unit: Unit,
    estimate: Estimate,
    trials: u64,
    published: Option<f64>,
}

impl Figure {
    fn new(name: impl Into<String>, unit: Unit, estimate: Estimate, trials: u64) -> Self {
        Self {
            name: name.into(),
            unit,
            estimate,
            trials,
            published: None,
        }
    }

    fn beside(self, published: impl Into<Option<f64>>) -> Self {
        Self {
            published: published.into(),
            ..self
        }
    }

    fn differs(&self) -> bool {
        !matches!(self.unit, Unit::Extreme)
            && self
                .published
                .is_some_and(|value| !self.estimate.contains(value))
    }

    fn row(&self) -> [String; 4] {
        let Estimate { value, low, high } = self.estimate;
        let (ours, published) = match self.unit {
            Unit::Share => (self.estimate.percent(1), self.published.map(percent)),
            Unit::Count => (
                format!("{value} ({low} to {high})"),
                self.published.map(|it| it.to_string()),
            ),
            Unit::Extreme => (value.to_string(), self.published.map(|it| it.to_string())),
        };
        let mark = if self.differs() { " *" } else { "" };
        [
            self.name.clone(),
            ours,
            count(self.trials),
            published.unwrap_or_default() + mark,
        ]
    }

    fn data(&self) -> impl Iterator<Item = String> + use<> {
        let published = self.published.map(data_number).unwrap_or_default();
        let cells = data_cells(&self.name, self.estimate, self.trials);
        cells.into_iter().chain([published])
    }
}

fn weak_hand_figures(weak: &WeakHands) -> Vec<Figure> {
    let share = |name: &str, estimate| Figure::new(name, Unit::Share, estimate, weak.deals);
    let wins = weak.pair_wins.map(|wins| {
        Figure::new("Weak hands whose pair wins", Unit::Share, wins, weak.played)
            .beside(PUBLISHED_WEAK_HAND_WINS)
    });
    let name = format!("Weak hands ({WEAK_HAND_POINTS} points or fewer)");
    let shares = [
        share(&name, weak.at_one_seat).beside(PUBLISHED_WEAK_HANDS),
        share("Deals with a weak hand", weak.at_any_seat),
    ];
    shares.into_iter().chain(wins).collect()
}

fn match_figures(matches: &Matches) -> Vec<Figure> {
    let Matches {
        target,
        matches: trials,
        ..
    } = *matches;
    let published = PUBLISHED_MEDIAN_HANDS.iter().find(|(to, _)| *to == target);
    let median = Figure::new(
        format!("Match to {target}: median hands"),
        Unit::Count,
        matches.median_hands,
        trials,
    );
    let allowed = matches.allowed.iter().map(|allowed| {
        let name = format!("Match to {target}: {} allowed", allowed.contract);
        Figure::new(name, Unit::Share, allowed.share, trials)
    });
    std::iter::once(median.beside(published.map(|(_, hands)| *hands)))
        .chain(allowed)
        .collect()
}

fn daily_figures(daily: &DailyYear) -> Vec<Figure> {
    let figure = |name: &str, unit, estimate, published: f64| {
        Figure::new(
            format!("Daily {}: {name}", daily.year),
            unit,
            estimate,
            daily.days,
        )
        .beside(published)
    };
    let most = Estimate::unbounded(daily.most_lines as f64);
    vec![
        figure(
            "median lines",
            Unit::Count,
            daily.median_lines,
            PUBLISHED_MEDIAN_LINES,
        ),
        figure("most lines", Unit::Extreme, most, PUBLISHED_MOST_LINES),
        figure(
            "best line loses",
            Unit::Share,
            daily.lost,
            PUBLISHED_LOST_DAYS,
        ),
    ]
}

fn shuffle_case(shuffle: &Shuffle) -> Case {
    let deals = plural(shuffle.deals, "deal");
    let Some(uniform) = shuffle.uniform else {
        return Case::new(Status::Skip, "shuffle").summary(format!("too few to test: {deals}"));
    };
    let test = shuffle.test;
    Case::new(Status::of(uniform), "shuffle").summary(format!(
        "card by place over {deals}: chi-square {:.1} on {} degrees, p = {:.3}",
        test.statistic, test.degrees_of_freedom, test.p_value
    ))
}

impl CuatrolaReport {
    fn figures(&self) -> Vec<Figure> {
        let weak = self.weak_hands.iter().flat_map(weak_hand_figures);
        weak.chain(self.matches.iter().flat_map(match_figures))
            .chain(self.daily.iter().flat_map(daily_figures))
            .filter(|figure| figure.trials > 0)
            .collect()
    }

    fn add_histograms(&self, outline: &mut Outline) {
        for matches in self.matches.iter().filter(|matches| matches.matches > 0) {
            outline.histogram(binned(
                format!("Hands in a match to {}", matches.target),
                &matches.hands,
            ));
        }
        if let Some(daily) = self.daily.as_ref().filter(|daily| daily.days > 0) {
            outline.histogram(binned(
                format!("Lines in a daily hand of {}", daily.year),
                &daily.lines,
            ));
        }
    }

    fn add_warnings(&self, outline: &mut Outline) {
        if self
            .weak_hands
            .as_ref()
            .is_some_and(|weak| weak.played == 0)
        {
            outline
                .note("No weak hand was played out, so there is no figure for how its pair does.");
        }
        for Matches {
            endless, target, ..
        } in self.matches.iter().filter(|it| it.endless > 0)
        {
            outline.warning(format!(
                "{} of the matches to {target} were given up: nobody could score.",
                count(*endless)
            ));
        }
        if self.interrupted {
            outline.warning("Interrupted: the figures rest on the trials made so far.");
        }
    }
}

impl Report for CuatrolaReport {
    fn outline(&self, _language: Language) -> Outline {
        let figures = self.figures();
        let mut outline = Outline::new();
        outline.fact("Game", self.game);
        self.add_histograms(&mut outline);
        if !figures.is_empty() {
            let header = ["Figure", "Measured (95 % interval)", "Trials", "Published"];
            outline.table(Table::new(header).rows(figures.iter().map(Figure::row)));
        }
        if figures.iter().any(Figure::differs) {
            outline.note("* Outside our interval. The published figures are Baza's, measured with its own bots, rules and dates.");
        }
        self.add_warnings(&mut outline);
        let header = ["figure", "value", "low", "high", "trials", "published"];
        let mut data = Table::new(header).rows(figures.iter().map(Figure::data));
        if let Some(shuffle) = &self.shuffle {
            outline.case(shuffle_case(shuffle));
            let p_value = Estimate::unbounded(shuffle.test.p_value);
            data.push(
                Figure::new("Shuffle: p-value", Unit::Extreme, p_value, shuffle.deals).data(),
            );
        }
        outline.data(data).verdict(match self.passed() {
            true => format!("Measured with {} bots from seed {}", self.bot, self.seed),
            false => "The shuffle is not uniform".to_owned(),
        });
        outline
    }

    fn passed(&self) -> bool {
        self.shuffle
            .as_ref()
            .is_none_or(|shuffle| shuffle.uniform != Some(false))
    }
}
