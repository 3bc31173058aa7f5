//! `perft` of a game that has a tree of its own.

use crate::adapter::{Program, StartError, TroubleKind};
use crate::base::error::Error;
use crate::cli::{Context, Verdict};
use crate::commands::perft::tree::{Comparison, Difference, Level, Stop, divide};
use crate::finding::Finding;
use crate::play::tree::Tree;
use crate::play::{Party, Table};
use crate::project::Harness;
use crate::report::perft::tree::{Compared, Counted, Divergence, Root, WRONG_COUNT};

pub struct Request<'a> {
    pub game: &'a str,
    pub table: &'a dyn Table,
    pub tree: &'a dyn Tree,
    pub fen: Option<&'a str>,
    pub depth: u32,
    /// What runs the engine that is to be compared.
    pub command: Option<&'a str>,
}

impl Request<'_> {
    pub fn run(&self, harness: &Harness<'_>, context: &Context) -> Result<Verdict, Error> {
        let position = self.tree.root(self.fen);
        let root = Root {
            game: self.game.to_owned(),
            position: position.map_err(|cause| Error::new(format!("--fen: {cause}")))?,
            depth: self.depth,
        };
        match self.command.zip(harness.engine.as_ref()) {
            None => context.emit(&count(self.tree, root, harness.jobs)?),
            Some(_) if self.depth == 0 => {
                Err(Error::new("at depth 0 there is nothing to ask the engine"))
            }
            Some((command, program)) => {
                let engine = Engine { command, program };
                context.emit(&engine.compare(self.table, self.tree, root, harness)?)
            }
        }
    }
}

fn interrupted() -> Error {
    Error::new("stopped before the count was finished")
}

fn count(tree: &dyn Tree, root: Root, jobs: usize) -> Result<Counted, Error> {
    if root.depth == 0 {
        return Ok(Counted {
            nodes: tree.count(&root.position, 0),
            moves: Vec::new(),
            root,
        });
    }
    let moves = divide(tree, &root.position, root.depth, jobs).ok_or_else(interrupted)?;
    Ok(Counted {
        nodes: moves.iter().map(|branch| branch.nodes).sum(),
        moves,
        root,
    })
}

struct Engine<'a> {
    command: &'a str,
    program: &'a Program,
}

impl Engine<'_> {
    fn compare(
        &self,
        table: &dyn Table,
        tree: &dyn Tree,
        root: Root,
        harness: &Harness<'_>,
    ) -> Result<Compared, Error> {
        let mut report = Compared {
            root,
            engine: self.command.to_owned(),
            nodes: None,
            levels: Vec::new(),
            difference: None,
            trouble: None,
            failures: Vec::new(),
        };
        let ending = match self.program.start() {
            Err(StartError::NotFound(error)) => return Err(error),
            Err(StartError::Broke(trouble)) => Err(Stop::Trouble(trouble)),
            Ok(mut child) => {
                report.engine = child.name().to_owned();
                let mut comparison = Comparison::new(tree, child.as_mut(), harness);
                let ending = comparison.run(&report.root.position, report.root.depth);
                report.levels = comparison.levels;
                ending
            }
        };
        match ending {
            Ok(()) => {
                report.nodes = Some(match report.levels.last() {
                    Some(Level::Counted { nodes, .. }) => *nodes,
                    _ => tree.count(&report.root.position, report.root.depth),
                })
            }
            Err(Stop::Differs(difference)) => {
                let found = self.explain(table, &report.root.game, *difference, harness);
                let decision = found.decision.as_deref().unwrap_or(WRONG_COUNT);
                let cause = format!("differs at {}", found.place.position);
                report.failures.push(Finding {
                    request: Some(found.request.clone()),
                    expected: Some(found.expected.clone()),
                    actual: Some(found.actual.clone()),
                    reproduce: found.reproduce.clone(),
                    ..Finding::new(harness, decision, Party::Engine, cause)
                });
                report.difference = Some(found);
            }
            Err(Stop::Trouble(trouble)) if trouble.kind != TroubleKind::Interrupted => {
                let found = Finding::of_trouble(Party::Engine, trouble.clone(), String::new());
                report.failures.push(found);
                report.trouble = Some(trouble);
            }
            Err(Stop::Trouble(_) | Stop::Interrupted) => return Err(interrupted()),
            Err(Stop::Error(error)) => return Err(error),
        }
        Ok(report)
    }

    fn explain(
        &self,
        table: &dyn Table,
        game: &str,
        difference: Difference,
        harness: &Harness<'_>,
    ) -> Divergence {
        let Difference {
            place,
            probe,
            actual,
            count_depth,
        } = difference;
        let decision = count_depth
            .is_none()
            .then(|| table.blame(&probe.request, &actual));
        let rule = decision.as_ref().and_then(|id| harness.decision(id));
        let depth = count_depth.unwrap_or(1).to_string();
        let words = [
            "perft",
            "--game",
            game,
            "--depth",
            &depth,
            "--fen",
            &place.position,
        ];
        Divergence {
            reproduce: harness.command(words),
            rule: rule.map(|rule| (rule.file.clone(), rule.line, rule.text.clone())),
            picture: table.draw(&probe.request),
            decision,
            place,
            request: probe.request,
            expected: probe.expected,
            actual,
        }
    }
}
