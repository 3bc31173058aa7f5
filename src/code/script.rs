//! The compiled code of a set of documents.

use std::collections::BTreeSet;

use serde::Serialize;

/// A line of rule code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Origin {
    /// The decision that its block stands under.
    pub decision: Option<String>,
    pub file: String,
    pub line: usize,
}

impl Origin {
    /// A decision's own place, whether it has code or not.
    pub fn of(decision: &crate::spec::Decision) -> Self {
        Self {
            decision: Some(decision.id.clone()),
            file: decision.file.clone(),
            line: decision.line,
        }
    }

    /// Its decision, or else its place.
    pub fn name(&self) -> String {
        let place = || format!("{}:{}", self.file, self.line);
        self.decision.clone().unwrap_or_else(place)
    }
}

/// A small change to the code, which a machine can switch on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mutant {
    #[serde(flatten)]
    pub origin: Origin,
    pub kind: MutantKind,
    /// Such as "`a < b` with `<=` for `<`".
    pub description: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MutantKind {
    Comparison,
    Constant,
    DroppedCondition,
    DroppedRule,
}

/// One way that a decision's code can go.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Branch {
    #[serde(flatten)]
    pub origin: Origin,
    /// Such as "`a < b` is true".
    pub description: String,
    #[serde(skip)]
    pub(super) needs: Vec<Need>,
}

/// A comparison of numbers on which a branch hangs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Need {
    pub gauge: usize,
    /// Whether its left side would have to be less than its right, equal, or greater.
    pub sides: [bool; 3],
    pub comparison: String,
}

/// One document's blocks as a function of the prelude's hooks, with the document's line numbers.
#[derive(Debug)]
pub(super) struct Unit {
    pub file: String,
    /// Counts the branches taken.
    pub probed: String,
    /// Also tells the search what its numbers were.
    pub gauged: String,
    /// Has a switch for each mutant.
    pub mutable: String,
    /// Its code may read the value of a decision whose id it does not spell out.
    pub computes_ids: bool,
}

/// Made by [`Script::compile`], and shared between threads.
#[derive(Debug, Default)]
pub struct Script {
    pub(super) units: Vec<Unit>,
    /// The first line of each block.
    pub(super) blocks: Vec<Origin>,
    pub(super) mutants: Vec<Mutant>,
    pub(super) branches: Vec<Branch>,
    /// How many gauges and tallies the gauged text has.
    pub(super) gauges: usize,
    pub(super) tallies: usize,
    pub(super) unordered: Vec<String>,
    /// Fields that the code reads without allowing for their absence.
    pub(super) required: BTreeSet<String>,
    /// Every name and text in the code.
    pub(super) mentioned: BTreeSet<String>,
    /// Those of them that may name a part of a position, and not only of a result, a view or a reply.
    pub(super) of_positions: BTreeSet<String>,
    /// Fields that the code assigns to, which a position may therefore lack until then.
    pub(super) assigned: BTreeSet<String>,
    /// The names under which the code looks things up by a key that it works out.
    pub(super) indexed: BTreeSet<String>,
    /// Each `rule.forbid` whose function has braces and no `return`.
    pub(super) silent_forbids: Vec<Origin>,
    /// A block that only defines names, and a block that uses one of them.
    pub(super) uses: BTreeSet<(usize, usize)>,
    pub(super) valued: Vec<String>,
}

impl Script {
    /// In document order. Code in `rule.always`, `rule.frames` and `rule.inputs` has none, since
    /// it does not say how the game goes.
    pub fn mutants(&self) -> &[Mutant] {
        &self.mutants
    }

    /// The decisions whose values the code may read.
    pub fn valued(&self) -> &[String] {
        &self.valued
    }

    /// Whether the code may mean a field of a position by this name.
    pub fn mentions_field(&self, name: &str) -> bool {
        self.of_positions.contains(name)
    }

    /// The decisions that have code, in document order.
    pub fn decisions(&self) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        let all = self.blocks.iter().filter_map(|at| at.decision.as_deref());
        all.filter(|id| seen.insert(*id)).collect()
    }

    /// The decisions whose code uses what this one defines. Code under no decision is `None`.
    pub fn users_of(&self, id: &str) -> Vec<Option<&str>> {
        let decision = |block: usize| self.blocks[block].decision.as_deref();
        let uses = self.uses.iter();
        uses.filter(|(used, _)| decision(*used) == Some(id))
            .map(|(_, user)| decision(*user))
            .collect()
    }

    pub(super) fn origin(&self, block: usize, line: usize) -> Origin {
        Origin {
            line,
            ..self.blocks[block].clone()
        }
    }
}
