//! The game that `audit` or `mutants` works on. Unlike other commands, they need none to be played.

use super::{GameChoice, Harness, Owner};
use crate::base::error::Error;
use crate::play::own::UNNAMED;
use crate::spec::Decision;

#[derive(Default)]
pub struct Focus {
    /// What `--game` names, if it is one of ours.
    pub built_in: Option<GameChoice>,
    /// The maker's game, if the documents play it alone, or else the harness's engine does.
    pub own: Option<GameChoice>,
    /// None for the built-in documents as a whole.
    pub name: Option<String>,
}

impl Harness<'_> {
    pub fn focus(&self, named: Option<&str>) -> Result<Focus, Error> {
        let (project, spec, alone) = (self.project, self.spec, self.without_engine());
        let declared = spec.game.as_ref().map(|game| game.name.as_str());
        let is_own = |name: &&str| {
            let mut names = declared.into_iter().chain([UNNAMED]);
            names.any(|own| own.eq_ignore_ascii_case(name.trim()))
        };
        if named.is_some_and(|name| !is_own(&name)) {
            let choice = alone.game(named).or_else(|_| self.game(named))?;
            let name = Some(choice.label());
            let (built_in, own) = match choice.owner {
                Owner::Maker => (None, Some(choice)),
                _ => (Some(choice), None),
            };
            return Ok(Focus {
                built_in,
                own,
                name,
            });
        }
        let is_makers = project.game_owner() == Owner::Maker;
        let is_coded = |one: &Decision| one.has_code && project.owner(&one.id) == Owner::Maker;
        if !is_makers && named.is_none() && !spec.decisions.iter().any(is_coded) {
            return Ok(Focus::default());
        }
        // The engine is not started for a document with no code, which can do nothing with it.
        let mut players = [&alone, self].into_iter().filter(|_| !spec.code.is_empty());
        let is_named = declared.is_some() || (!spec.code.is_empty() && is_makers);
        Ok(Focus {
            built_in: None,
            own: players.find_map(|player| player.own_game(None, None).ok().flatten()),
            name: is_named.then(|| declared.unwrap_or(UNNAMED).to_owned()),
        })
    }
}
