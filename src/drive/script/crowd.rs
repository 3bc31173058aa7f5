//! The `crowd` of a server block: who plays in `simulate` and `load`, and what they may do.

use super::phrase::{Grammar, RESTART};
use super::step::{Body, Step};
use crate::spec::SpecError;
use crate::spec::pattern::{Pattern, Reference, Template, Yaml};

const MAX_PLAYERS: usize = 100;
const MAX_COUNT: u64 = 1_000_000;
/// Lets the server's last writes end, in a crowd that has no wait of its own.
const USUAL_REST: &str = "wait 1s";

#[derive(Debug)]
pub struct Crowd {
    pub players: Vec<String>,
    /// Seats the players.
    pub start: Step,
    pub actions: Vec<Action>,
    /// Under load, the frame that ends a table's game, and what its players do then.
    pub until: Option<Pattern>,
    pub finish: Option<Step>,
}

#[derive(Debug)]
pub struct Action {
    pub name: String,
    pub weight: u64,
    /// How often one run or table may take it.
    pub times: u64,
    /// The step for each player, or the only one of an action that is no player's.
    pub steps: Vec<Step>,
    pub is_players: bool,
}

impl Action {
    pub fn is_wait(&self) -> bool {
        matches!(self.steps[0].body, Body::Wait(_))
    }
}

impl Crowd {
    pub fn read(yaml: Yaml, grammar: &Grammar) -> Result<Self, SpecError> {
        yaml.only(&["players", "start", "actions", "until", "finish"])?;
        let players = read_players(yaml.required("players")?, "crowd")?;
        let step = |at: Yaml| grammar.phrase(at, at.text()?, None);
        let listed = yaml.required("actions")?;
        let read = |(name, how)| read_action(name, how, &players, grammar);
        let mut actions: Vec<_> = listed
            .map()?
            .into_iter()
            .map(read)
            .collect::<Result<_, _>>()?;
        if !actions.iter().any(|action| action.is_players) {
            return Err(listed.error("a crowd needs an action that a player takes"));
        }
        if !actions.iter().any(Action::is_wait) {
            actions.push(Action {
                name: USUAL_REST.into(),
                weight: 0,
                times: 0,
                steps: vec![grammar.phrase(listed, USUAL_REST, None)?],
                is_players: false,
            });
        }
        if let (Some(finish), None) = (yaml.get("finish"), yaml.get("until")) {
            return Err(finish.error("`finish` needs `until`, the frame that ends a game"));
        }
        Ok(Self {
            start: step(yaml.required("start")?)?,
            until: yaml.get("until").map(Pattern::read).transpose()?,
            finish: yaml.get("finish").map(step).transpose()?,
            players,
            actions,
        })
    }

    /// The step that sets `$pick`, by which `$list.any` chooses.
    pub fn pick(&self, pick: u64) -> Step {
        let target = Reference {
            name: "pick".into(),
            fields: Vec::new(),
        };
        self.step(
            "let",
            Body::Let(vec![(target, Template::Literal(pick.into()))]),
        )
    }

    /// A step that the driver makes up.
    pub fn step(&self, phrase: &str, body: Body) -> Step {
        Step {
            file: self.start.file.clone(),
            line: self.start.line,
            phrase: phrase.to_owned(),
            body,
        }
    }
}

/// Of a "crowd" or a "table".
pub fn read_players(yaml: Yaml, of: &str) -> Result<Vec<String>, SpecError> {
    let mut names: Vec<String> = Vec::new();
    yaml.each(|name| {
        let word = name.text()?;
        let is_word = word.starts_with(char::is_alphabetic)
            && word.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_word || word == "all" || names.iter().any(|other| other == word) {
            return Err(name.error("each player needs a name of their own, in one word"));
        }
        names.push(word.to_owned());
        Ok(())
    })?;
    match names.len() {
        1..=MAX_PLAYERS => Ok(names),
        _ => Err(yaml.error(format!("a {of} has 1 to {MAX_PLAYERS} players"))),
    }
}

fn read_action(
    name: &str,
    how: Yaml,
    players: &[String],
    grammar: &Grammar,
) -> Result<Action, SpecError> {
    let count = |yaml: Yaml| {
        let count = yaml
            .json()
            .as_u64()
            .filter(|count| (1..=MAX_COUNT).contains(count));
        count.ok_or_else(|| yaml.error(format!("expected a whole number from 1 to {MAX_COUNT}")))
    };
    let (weight, times) = match how.as_map() {
        None => (count(how)?, None),
        Some(_) => {
            how.only(&["weight", "times"])?;
            (
                count(how.required("weight")?)?,
                how.get("times").map(count).transpose()?,
            )
        }
    };
    let is_wait = name
        .strip_prefix("wait ")
        .is_some_and(|span| span.starts_with(|c: char| c.is_ascii_digit() || c == '$'));
    let is_players = !is_wait && name != RESTART;
    let phrases = match is_players {
        true => players
            .iter()
            .map(|player| format!("{player} {name}"))
            .collect(),
        false => vec![name.to_owned()],
    };
    let steps = phrases
        .iter()
        .map(|phrase| grammar.phrase(how, phrase, None));
    Ok(Action {
        name: name.to_owned(),
        weight,
        times: times.unwrap_or(u64::MAX),
        steps: steps.collect::<Result<_, _>>()?,
        is_players,
    })
}
