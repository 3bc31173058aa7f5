//! The result of `find-seed`.

use serde::Serialize;

use crate::base::Seed;
use crate::play::language::Language;
use crate::report::{Outline, Report, Table, count, plural};

#[derive(Serialize)]
pub struct SeedsReport {
    pub game: &'static str,
    pub tried: u64,
    pub wanted: u32,
    pub seeds: Vec<Hit>,
}

#[derive(Serialize)]
pub struct Hit {
    pub seed: Seed,
    /// The command that shows the hand.
    pub replay: String,
}

impl Report for SeedsReport {
    fn outline(&self, _language: Language) -> Outline {
        let mut outline = Outline::new();
        outline.fact("Game", self.game);
        for hit in &self.seeds {
            outline.command(format!("Seed {}", hit.seed), &hit.replay);
        }
        let found = self.seeds.len() as u64;
        if found < self.wanted.into() {
            outline.warning(format!(
                "The search ended short of the {} that were asked for.",
                count(self.wanted.into())
            ));
        }
        let rows = self
            .seeds
            .iter()
            .map(|hit| [hit.seed.to_string(), hit.replay.clone()]);
        outline
            .data(Table::new(["seed", "replay"]).rows(rows))
            .verdict(format!(
                "Found {} among {} tried",
                plural(found, "seed"),
                count(self.tried)
            ));
        outline
    }

    fn passed(&self) -> bool {
        true
    }
}
