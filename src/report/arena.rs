//! The result of `arena`.

use serde::Serialize;

use super::figures::game_label;
use super::{Case, Interval, Outline, Report, Status, Table, count, plural};
use crate::base::Seed;
use crate::base::statistics::{Outcome, Sprt};
use crate::commands::arena::{FailedPairing, Pairing};
use crate::finding::{Finding, Settings};
use crate::play::language::Language;

#[derive(Serialize)]
pub struct ArenaReport {
    pub game: String,
    pub variant: Option<String>,
    pub seed: Seed,
    /// Of the decisions that vary.
    #[serde(skip_serializing_if = "Settings::is_empty")]
    pub settings: Settings,
    pub pairings: Vec<Entry>,
    /// Those of the pairings, as every report lists them.
    pub failures: Vec<Finding>,
    pub interrupted: bool,
}

#[derive(Serialize)]
pub struct Entry {
    #[serde(flatten)]
    pub pairing: Pairing,
    /// The command that plays only the deal that failed.
    pub reproduce: Option<String>,
}

impl Entry {
    fn title(&self) -> String {
        format!("{} against {}", self.pairing.first, self.pairing.second)
    }

    fn passed(&self) -> bool {
        let accepted = |sprt: Sprt| sprt.outcome == Outcome::Accepted;
        self.pairing.failure.is_none() && self.pairing.sprt.is_none_or(accepted)
    }

    fn case(&self) -> Case {
        let case = Case::new(Status::of(self.passed()), self.title());
        match (&self.pairing.failure, self.pairing.sprt) {
            (Some(failure), _) => case.summary(&failure.cause).body(self.evidence(failure)),
            (None, Some(sprt)) => case.summary(sprt_summary(sprt, self.pairing.deals)),
            (None, None) => case.quiet(),
        }
    }

    fn evidence(&self, failure: &FailedPairing) -> Outline {
        let mut body = Outline::new();
        let facts = [
            ("At fault", Some(format!("the {}", failure.party.name()))),
            ("Bot", failure.bot.clone()),
            ("Seed", failure.seed.map(|seed| seed.to_string())),
            ("Decision", failure.decision.clone()),
            ("Request", failure.request.as_ref().map(|it| it.to_string())),
        ];
        for (label, value) in facts {
            if let Some(value) = value {
                body.fact(label, value);
            }
        }
        if let Some(trouble) = &failure.trouble {
            body.code(trouble.to_string());
        }
        if let Some(command) = &self.reproduce {
            body.command("Reproduce", command);
        }
        body
    }
}

fn sprt_summary(sprt: Sprt, deals: u64) -> String {
    let (elo0, elo1) = (sprt.hypotheses.elo0, sprt.hypotheses.elo1);
    let finding = match sprt.outcome {
        Outcome::Accepted => format!("{elo1:+} Elo accepted over {elo0:+}"),
        Outcome::Rejected => format!("{elo1:+} Elo rejected for {elo0:+}"),
        Outcome::Undecided => format!("undecided between {elo0:+} and {elo1:+} Elo"),
    };
    format!(
        "{finding} after {} (LLR {:.2}, bounds {:.2} and {:.2})",
        plural(deals, "deal"),
        sprt.llr,
        sprt.reject_at,
        sprt.accept_at
    )
}

impl ArenaReport {
    /// A bot that broke a rule has no rating.
    fn rated(&self) -> impl Iterator<Item = &Entry> + Clone {
        (self.pairings.iter())
            .filter(|entry| entry.pairing.failure.is_none() && entry.pairing.deals > 0)
    }

    fn table(&self) -> Table {
        let header = ["Bot", "Against", "Deals", "Score", "Points a hand"];
        Table::new(header).rows(self.rated().map(|Entry { pairing, .. }| {
            [
                pairing.first.clone(),
                pairing.second.clone(),
                count(pairing.deals),
                pairing.score.percent(1),
                pairing.margin.plain(2),
            ]
        }))
    }

    fn data(&self) -> Table {
        let header = [
            "bot", "against", "deals", "score", "margin", "elo", "low", "high",
        ];
        Table::new(header).rows(self.rated().map(|Entry { pairing, .. }| {
            let Pairing {
                score, margin, elo, ..
            } = pairing;
            let figures = [score.value, margin.value, elo.value, elo.low, elo.high];
            [&pairing.first, &pairing.second, &pairing.deals.to_string()]
                .map(String::clone)
                .into_iter()
                .chain(figures.map(|figure| match figure.is_nan() {
                    true => String::new(),
                    false => format!("{figure:.4}"),
                }))
        }))
    }

    fn verdict(&self) -> String {
        let pairings = plural(self.pairings.len() as u64, "pairing");
        let failed = self.pairings.iter().filter(|entry| !entry.passed()).count();
        if failed > 0 {
            return format!("{failed} of {pairings} failed");
        }
        if self
            .pairings
            .iter()
            .all(|entry| entry.pairing.sprt.is_some())
        {
            return format!("{pairings} passed the sequential test");
        }
        let ahead = self.rated().filter(|entry| entry.pairing.elo.low > 0.0);
        format!(
            "The first bot is significantly ahead in {} of {pairings}",
            ahead.count()
        )
    }
}

impl Report for ArenaReport {
    fn outline(&self, _language: Language) -> Outline {
        let mut outline = Outline::new();
        outline.fact("Game", game_label(&self.game, self.variant.as_deref()));
        if !self.settings.is_empty() {
            outline.fact("With", &self.settings);
        }
        if self.rated().next().is_some() {
            let elos = self.rated().map(|entry| {
                let elo = entry.pairing.elo;
                Interval {
                    label: entry.title(),
                    estimate: elo.value,
                    low: elo.low,
                    high: elo.high,
                    reference: Some(0.0),
                    text: elo.plain(0),
                }
            });
            outline.table(self.table());
            outline.intervals("Elo difference, with its 95 % interval", elos);
        }
        for entry in &self.pairings {
            outline.case(entry.case());
        }
        if self.interrupted {
            outline.warning("Interrupted: the figures rest on the deals played so far.");
        }
        outline.data(self.data()).verdict(self.verdict());
        outline
    }

    fn passed(&self) -> bool {
        self.pairings.iter().all(Entry::passed)
    }
}
