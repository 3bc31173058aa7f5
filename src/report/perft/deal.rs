//! The count of any game from one deal or position.

use serde::Serialize;
use serde_json::Value;

use crate::base::Seed;
use crate::commands::measuring::move_text;
use crate::commands::perft::Branch;
use crate::commands::perft::deal::Level;
use crate::finding::{Finding, Settings};
use crate::play::language::Language;
use crate::report::figures::game_label;
use crate::report::{Case, Outline, Report, Status, Table, count, finding, plural};

#[derive(Serialize)]
pub struct DealReport {
    pub game: String,
    pub variant: Option<String>,
    pub seed: Seed,
    /// Of the decisions that vary.
    #[serde(skip_serializing_if = "Settings::is_empty")]
    pub settings: Settings,
    pub position: Option<Value>,
    /// The moves that were made before the count.
    pub after: Vec<Value>,
    pub depth: u32,
    pub engine: Option<String>,
    pub reference: Option<String>,
    /// `None` unless the full depth was reached.
    pub nodes: Option<u64>,
    pub levels: Vec<Level>,
    pub moves: Vec<Branch<Value>>,
    pub failures: Vec<Finding>,
    pub interrupted: bool,
}

impl DealReport {
    fn verdict(&self) -> String {
        let Some(nodes) = self.nodes else {
            let first = self.failures.first();
            let moves = first.and_then(|found| found.record.as_ref()?["moves"].as_array());
            return match (first, moves) {
                (None, _) => format!("Interrupted after depth {}", self.levels.len()),
                (Some(found), Some(moves)) if found.trouble.is_none() => format!(
                    "The first fault comes after {}",
                    plural(moves.len() as u64, "move")
                ),
                _ => "The count could not be made".to_owned(),
            };
        };
        let agreement = (self.reference.as_ref()).map(|name| format!(", and {name} agrees"));
        let (nodes, agreement) = (plural(nodes, "node"), agreement.unwrap_or_default());
        format!("{nodes} at depth {}{agreement}", self.depth)
    }
}

impl Report for DealReport {
    fn outline(&self, _language: Language) -> Outline {
        let after: Vec<String> = self.after.iter().map(move_text).collect();
        let facts = [
            (
                "Game",
                Some(game_label(&self.game, self.variant.as_deref())),
            ),
            ("Engine", self.engine.clone()),
            ("Reference", self.reference.clone()),
            ("Seed", Some(self.seed.to_string())),
            (
                "With",
                (!self.settings.is_empty()).then(|| self.settings.to_string()),
            ),
            ("Position", self.position.as_ref().map(finding::json)),
            ("After", (!after.is_empty()).then(|| after.join(", "))),
        ];
        let mut outline = Outline::new();
        for (label, value) in facts {
            if let Some(value) = value {
                outline.fact(label, value);
            }
        }
        let branch = |branch: &Branch<Value>| (move_text(&branch.played), branch.nodes);
        super::divide(&mut outline, &Vec::from_iter(self.moves.iter().map(branch)));
        if !self.levels.is_empty() {
            let row = |level: &Level| [level.depth.to_string(), count(level.nodes)];
            outline.table(Table::new(["Depth", "Nodes"]).rows(self.levels.iter().map(row)));
        }
        for found in &self.failures {
            outline.case(finding::case(found));
        }
        if self.passed() {
            outline.case(Case::new(Status::Pass, "perft").quiet());
        }
        outline.verdict(self.verdict());
        outline
    }

    fn passed(&self) -> bool {
        self.nodes.is_some()
    }
}
