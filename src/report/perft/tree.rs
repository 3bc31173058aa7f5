//! The count of a game's own tree, alone or beside an outside engine's.

use serde::Serialize;
use serde_json::Value;

use crate::adapter::Trouble;
use crate::commands::perft::Branch;
use crate::commands::perft::tree::{Level, Place};
use crate::finding::Finding;
use crate::play::Picture;
use crate::play::language::Language;
use crate::report::{Case, Outline, Report, Status, Table, count, plural};

/// Stands in for a decision when only a count is wrong.
pub const WRONG_COUNT: &str = "count";

/// The tree that was asked for.
#[derive(Serialize)]
pub struct Root {
    pub game: String,
    pub position: String,
    pub depth: u32,
}

impl Root {
    fn outline(&self) -> Outline {
        let mut outline = Outline::new();
        outline
            .fact("Game", &self.game)
            .fact("Position", &self.position);
        outline
    }
}

/// The built-in engine's count.
#[derive(Serialize)]
pub struct Counted {
    #[serde(flatten)]
    pub root: Root,
    pub nodes: u64,
    pub moves: Vec<Branch<String>>,
}

impl Report for Counted {
    fn outline(&self, _language: Language) -> Outline {
        let mut outline = self.root.outline();
        let branch = |branch: &Branch<String>| (branch.played.clone(), branch.nodes);
        super::divide(&mut outline, &Vec::from_iter(self.moves.iter().map(branch)));
        outline.verdict(format!(
            "{} at depth {}",
            plural(self.nodes, "node"),
            self.root.depth
        ));
        outline
    }

    fn passed(&self) -> bool {
        true
    }
}

/// An outside engine, held against the built-in one.
#[derive(Serialize)]
pub struct Compared {
    #[serde(flatten)]
    pub root: Root,
    pub engine: String,
    /// The built-in count, once the full depth was reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    pub levels: Vec<Level>,
    pub difference: Option<Divergence>,
    pub trouble: Option<Trouble>,
    /// Either of those two, as every report lists a failure.
    pub failures: Vec<Finding>,
}

/// The first position where the engine differs.
#[derive(Serialize)]
pub struct Divergence {
    #[serde(flatten)]
    pub place: Place,
    pub request: Value,
    pub expected: Value,
    pub actual: Value,
    /// The decision that is broken. A wrong count alone does not show which.
    pub decision: Option<String>,
    pub reproduce: String,
    /// The decision's file, line and words.
    #[serde(skip)]
    pub rule: Option<(String, usize, String)>,
    #[serde(skip)]
    pub picture: Option<Picture>,
}

impl Divergence {
    fn case(&self) -> Case {
        let Place { moves, position } = &self.place;
        let mut body = Outline::new();
        if let Some((_, _, text)) = &self.rule {
            body.quote(text);
        }
        if let Some(picture) = &self.picture {
            body.picture(picture.clone());
        }
        if !moves.is_empty() {
            body.fact("After", moves.join(" "));
        }
        body.fact("Request", &self.request)
            .fact("Expected", &self.expected)
            .fact("Actual", &self.actual)
            .command("Reproduce", &self.reproduce);
        let name = self.decision.as_deref().unwrap_or(WRONG_COUNT);
        let case = Case::new(Status::Fail, name)
            .summary(format!("differs at {position}"))
            .body(body);
        match &self.rule {
            Some((file, line, _)) => case.at(file, *line),
            None => case,
        }
    }
}

impl Compared {
    fn levels(&self) -> Table {
        let header = match self.levels.first() {
            Some(Level::Walked { .. }) => vec!["Depth", "New positions asked about"],
            _ => vec!["Depth", "Built-in", &self.engine],
        };
        Table::new(header).rows(self.levels.iter().map(|level| match *level {
            Level::Walked { depth, positions } => vec![depth.to_string(), count(positions)],
            Level::Counted {
                depth,
                nodes,
                engine_nodes,
            } => {
                vec![
                    depth.to_string(),
                    count(nodes),
                    engine_nodes.map_or("refused".into(), count),
                ]
            }
        }))
    }
}

impl Report for Compared {
    fn outline(&self, _language: Language) -> Outline {
        let mut outline = self.root.outline();
        if !self.levels.is_empty() {
            outline.table(self.levels());
        }
        let engine = &self.engine;
        if let Some(difference) = &self.difference {
            let moves = plural(difference.place.moves.len() as u64, "move");
            outline
                .case(difference.case())
                .verdict(format!("{engine} differs after {moves}"));
        } else if let Some(trouble) = &self.trouble {
            let mut body = Outline::new();
            body.code(trouble.to_string());
            let case = Case::new(Status::Fail, "engine").summary(trouble.kind.to_string());
            outline
                .case(case.body(body))
                .verdict(format!("{engine} gave no usable reply"));
        } else {
            let verdict = format!("{engine} agrees to depth {}", self.root.depth);
            outline
                .case(Case::new(Status::Pass, "perft").quiet())
                .verdict(verdict);
        }
        outline
    }

    fn passed(&self) -> bool {
        self.difference.is_none() && self.trouble.is_none()
    }
}
