//! Which games a fuzz plays, and the commands that play them again.

use std::ops::Range;
use std::path::PathBuf;

use serde_json::Value;

use super::time_limit::TimeLimit;
use crate::base::Seed;
use crate::base::jobs::Shard;
use crate::finding::Finding;
use crate::play::{Origin, Purpose, Seating};
use crate::project::{GameChoice, Harness};

/// Which games are played, and by whom. Case `i` is the game of seed `seed + i`.
#[derive(Clone)]
pub struct FuzzPlan {
    pub choice: GameChoice,
    pub seed: Seed,
    pub hands: u64,
    /// The game's own bots, as places in its list. None gives its usual mix.
    pub bots: Vec<usize>,
    pub shard: Option<Shard>,
    /// Whether a maker's game is searched too.
    pub searches: bool,
    /// Folders of records from which the search starts, besides the project's own.
    pub fixtures: Vec<PathBuf>,
    /// With it, only the first hands are sure to be played.
    pub time: Option<TimeLimit>,
}

impl FuzzPlan {
    pub fn new(choice: GameChoice, seed: Seed, hands: u64) -> Self {
        Self {
            choice,
            seed,
            hands,
            bots: Vec::new(),
            shard: None,
            searches: true,
            fixtures: Vec::new(),
            time: None,
        }
    }

    pub fn cases(&self) -> Range<u64> {
        self.shard.unwrap_or(Shard::WHOLE).range(self.hands)
    }

    pub fn seed_of(&self, case: u64) -> Seed {
        Seed(self.seed.0.wrapping_add(case))
    }

    pub fn origin(&self, case: u64, purpose: Purpose) -> Origin<'_> {
        Origin {
            seating: match self.bots.as_slice() {
                [] => Seating::Usual,
                bots => Seating::Drawn(bots),
            },
            purpose,
            ..Origin::of_seed(self.seed_of(case).0)
        }
    }

    /// The same game, judged on after a breach and then reviewed.
    pub fn reviewed(&self, case: u64, purpose: Purpose) -> Origin<'_> {
        Origin {
            is_reviewed: true,
            ..self.origin(case, purpose)
        }
    }

    pub(super) fn bot_names(&self) -> Vec<String> {
        let names = self.choice.game.bots();
        self.bots.iter().map(|&bot| names[bot].to_owned()).collect()
    }

    /// A command with this game and these bots.
    pub fn command(&self, harness: &Harness<'_>, words: &[&str]) -> String {
        let bots =
            (!self.bots.is_empty()).then(|| ["--bots".to_owned(), self.bot_names().join(",")]);
        let words = words.iter().map(|&word| word.to_owned());
        let words = words.chain(self.choice.flags(harness.project));
        harness.command(words.chain(bots.into_iter().flatten()))
    }

    /// Gives a finding its seed, and the command that shows it again.
    pub fn locate(&self, harness: &Harness<'_>, case: u64, finding: Finding) -> Finding {
        let seed = self.seed_of(case);
        if let Some(record) = finding.record.as_ref().filter(|_| finding.unseeded) {
            return Finding {
                reproduce: harness.command(["replay".to_owned(), compact(record).to_string()]),
                ..finding
            };
        }
        let reproduce = if finding.needs_earlier_games {
            let (first, hands) = (self.seed.to_string(), self.hands.to_string());
            let mut words = vec!["fuzz", "--seed", &first, "--hands", &hands, "--jobs", "1"];
            words.extend(harness.thorough.then_some("--thorough"));
            self.command(harness, &words)
        } else {
            self.command(harness, &["replay", &seed.to_string()])
        };
        Finding {
            seed: Some(seed),
            reproduce,
            ..finding.under(&self.choice.variety(harness).of_seed(seed.0))
        }
    }

    /// The same for a game that no seed alone gives. The command carries the whole record.
    pub fn locate_record(
        &self,
        harness: &Harness<'_>,
        record: &Value,
        finding: Finding,
    ) -> Finding {
        let setting = record["values"].as_object().cloned().unwrap_or_default();
        let words = ["replay".to_owned(), compact(record).to_string()];
        Finding {
            searched: true,
            reproduce: harness.command(words.into_iter().chain(self.choice.flags(harness.project))),
            ..finding.under(&setting)
        }
    }
}

/// With each move bare that can be.
fn compact(record: &Value) -> Value {
    let mut record = record.clone();
    for made in record["moves"].as_array_mut().into_iter().flatten() {
        if !made["move"].is_object() && made.as_object().is_some_and(|all| all.len() == 1) {
            *made = made["move"].take();
        }
    }
    record
}
