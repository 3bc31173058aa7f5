//! The `table` of a server block: how players are seated, and how one of them makes a move.

use super::crowd::read_players;
use super::phrase::Grammar;
use super::protocol::read_duration;
use super::step::{Body, Step};
use crate::spec::SpecError;
use crate::spec::pattern::Yaml;

#[derive(Debug)]
pub struct TableSetting {
    pub file: String,
    pub line: usize,
    /// By seat, unless `start` saves each one's `seat`.
    pub players: Vec<String>,
    pub start: Step,
    /// The name of the sequence that sends `$move` for `$me`.
    pub moves_by: String,
    /// For each player, the steps by which they drop and return.
    pub returns: Vec<[Step; 2]>,
    pub pause_ms: u64,
    pub timer_ms: Option<u64>,
}

impl TableSetting {
    pub fn read(yaml: Yaml, grammar: &Grammar) -> Result<Self, SpecError> {
        yaml.only(&["players", "start", "move", "return", "pause", "timer"])?;
        let players = read_players(yaml.required("players")?, "table")?;
        let call = |at: Yaml, player: &str| {
            let step = grammar.phrase(at, &format!("{player} {}", at.text()?), None)?;
            match &step.body {
                Body::Call { sequence, .. } => Ok((sequence.clone(), step)),
                _ => Err(at.error("expected the name of a sequence")),
            }
        };
        let mut returns = Vec::new();
        for (at, player) in yaml
            .get("return")
            .iter()
            .flat_map(|at| players.iter().map(move |it| (*at, it)))
        {
            returns.push([
                grammar.phrase(at, &format!("{player} drops"), None)?,
                call(at, player)?.1,
            ]);
        }
        let millis = |key| {
            yaml.get(key)
                .map(|at| Ok(read_duration(at)?.as_millis() as u64))
                .transpose()
        };
        let (pause_ms, timer_ms): (u64, Option<u64>) =
            (millis("pause")?.unwrap_or(0), millis("timer")?);
        if let Some(at) = yaml.get("timer").filter(|_| timer_ms <= Some(2 * pause_ms)) {
            return Err(at.error("`timer` must be over twice the `pause`, since a turn may have a cheat and then a move"));
        }
        let start = yaml.required("start")?;
        Ok(Self {
            file: yaml.file.to_owned(),
            line: yaml.line,
            start: grammar.phrase(start, start.text()?, None)?,
            moves_by: call(yaml.required("move")?, &players[0])?.0,
            players,
            returns,
            pause_ms,
            timer_ms,
        })
    }

    pub fn error(&self, cause: impl Into<String>) -> SpecError {
        SpecError::new(&self.file, self.line, cause)
    }
}
