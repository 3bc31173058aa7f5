//! Which game is meant. It is decided here, from `--game`, the documents and the engine, and no
//! command falls back on a built-in game that none of those asks for.

use std::path::Path;
use std::sync::Arc;

use super::{Harness, Owner, Project, Role};
use crate::base::error::Error;
use crate::base::text::{self, suggestion};
use crate::code::{RuleCode, RuleKind};
use crate::drive::{Clock, Server, ServerRoom};
use crate::play::own::live::{self, LiveGame};
use crate::play::own::{DocumentGame, OwnGame, UNNAMED};
use crate::play::{Game, Setting, Table};
use crate::spec::{Spec, SpecError, Values};

/// A game, and which of its variants.
#[derive(Clone)]
pub struct GameChoice {
    pub game: Arc<dyn Game>,
    pub owner: Owner,
    pub variant: Option<String>,
    variant_text: Option<String>,
    /// Of a live table: the words that give another run the same server.
    server_flags: Vec<String>,
}

impl Harness<'_> {
    /// The game that a command is to work on. `named` is what `--game` or a record says.
    pub fn game(&self, named: Option<&str>) -> Result<GameChoice, Error> {
        self.game_or(named, self.project.built_ins.usual_game)
    }

    /// The same, with the built-in game that the command takes if the documents have several.
    pub fn game_or(&self, named: Option<&str>, usual: &str) -> Result<GameChoice, Error> {
        let named = named.map(str::trim).filter(|name| !name.is_empty());
        let built_in = match named {
            Some(name) => self.project.built_in_game(name),
            None => self.project.documented_game(usual),
        };
        let choice = match self.own_game(named, built_in.as_ref().ok())? {
            Some(own) => own,
            None => built_in?,
        };
        if self.reference.is_some() && self.engine.is_none() && choice.owner == Owner::Maker {
            return Err(Error::new("--reference needs an --engine to hold to it"));
        }
        if self.reference.is_some() && choice.owner == Owner::Game {
            return Err(Error::new(format!(
                "--reference needs an --engine that plays whole games, and `{}` has a reference built in",
                choice.label()
            )));
        }
        Ok(choice)
    }

    /// The maker's own game, if something plays it and no built-in one is meant in its place.
    /// It may share its name with a built-in game whose operations the engine does not offer.
    pub fn own_game(
        &self,
        named: Option<&str>,
        built_in: Option<&GameChoice>,
    ) -> Result<Option<GameChoice>, Error> {
        let declared = self.spec.game.as_ref().map(|game| game.name.as_str());
        let is_declared = |name: &str| {
            name == UNNAMED || declared.is_some_and(|own| own.eq_ignore_ascii_case(name))
        };
        let name = match (named, declared) {
            (Some(name), Some(own)) if !is_declared(name) => {
                return match built_in {
                    Some(_) => Ok(None),
                    None => Err(Error::new(format!(
                        "the documents are of the game `{own}`, not `{name}`"
                    ))),
                };
            }
            _ => declared.or(named).unwrap_or(UNNAMED),
        };
        let built_in = built_in.filter(|_| declared.is_none());
        let offers = self.engine.as_ref().map(|engine| (engine, engine.offers()));
        let engine = offers.filter(|(_, offers)| match (offers, built_in) {
            (None, built_in) => built_in.is_none(),
            (Some(offers), _) if !OwnGame::is_offered(offers) => false,
            (Some(_), None) => true,
            (Some(offers), Some(choice)) => {
                let is_played = choice
                    .game
                    .operations()
                    .iter()
                    .any(|known| offers.has(known.name));
                !is_played || self.project.role(choice.game.name()) == Role::Displaced
            }
        });
        if self.engine.is_none() && built_in.is_none() && self.has_whole_game()? {
            return Ok(Some(GameChoice::own(DocumentGame {
                name: name.to_owned(),
                has_outside_bot: self.bot.is_some(),
            })));
        }
        let Some((engine, offers)) = engine else {
            return match (declared, built_in) {
                (None, Some(_)) => Ok(None),
                (None, None) if named.is_some() && self.engine.is_none() => Ok(None),
                (None, None) if named.is_some_and(|name| name != UNNAMED) => Ok(None),
                _ => Err(self.nothing_plays(declared)),
            };
        };
        Ok(Some(GameChoice::own(OwnGame {
            name: name.to_owned(),
            engine: engine.clone(),
            offers: offers.cloned().unwrap_or_default(),
            reference: self.reference.clone(),
            has_outside_bot: self.bot.is_some(),
        })))
    }

    /// Whether this server is to be refereed at a live table.
    pub fn has_table(&self, server: &Server) -> bool {
        server.outside().is_some() && ServerRoom::is_described(self.spec)
    }

    /// The documents' game as a server plays it. `flags` name that server to another run.
    pub fn table_game(
        &self,
        server: &Server,
        clock: Clock,
        flags: &[String],
    ) -> Result<GameChoice, Error> {
        let code = RuleCode::of(self.spec, self.values)?;
        if let Some(rule) = code.as_ref().map_or(Ok(Some("rule.sees")), live::lack)? {
            return Err(ServerRoom::error(
                self.spec,
                &format!("a `table` needs rule code with a `{rule}`, as docs/tables.md shows"),
            ));
        }
        let name = self.spec.game.as_ref().map_or(UNNAMED, |game| &game.name);
        let room = ServerRoom::open(self.spec, self.values, server, clock)?;
        Ok(GameChoice {
            server_flags: flags.to_vec(),
            ..GameChoice::own(LiveGame::new(name, Box::new(room)))
        })
    }

    fn has_whole_game(&self) -> Result<bool, SpecError> {
        Ok(RuleCode::that(self.spec, self.values, |code| code.has(RuleKind::Start))?.is_some())
    }

    fn nothing_plays(&self, declared: Option<&str>) -> Error {
        let game = declared.map_or("the game of these documents".to_owned(), |name| {
            format!("`{name}`")
        });
        let remedy = match self.engine {
            Some(_) => {
                "the engine must offer `game.play`, or `game.new`, `game.legal` and `game.apply`"
            }
            None => "name its adapter with --engine, or give its rule code a `rule.start`",
        };
        Error::new(format!(
            "nothing plays {game}: {remedy}. For a built-in game, name it with --game"
        ))
    }

    pub fn table(&self, choice: &GameChoice) -> Result<Box<dyn Table>, SpecError> {
        choice.table(self.project, self.values, &self.planted)
    }
}

impl Project {
    /// A built-in game as `--game` names it: `NAME`, `NAME:VARIANT` or `VARIANT`.
    pub fn built_in_game(&self, written: &str) -> Result<GameChoice, Error> {
        let (spec, games) = (&self.spec, &self.built_ins.games);
        let (name, variant) = match written.trim().split_once(':') {
            Some((name, variant)) => (name, Some(variant)),
            None => (written.trim(), None),
        };
        if let Some(game) = self.built_ins.game(name) {
            if variant.is_some() && game.variants(spec).is_empty() {
                let name = game.name();
                return Err(Error::new(format!(
                    "`{name}` has no variants: change its rules with --profile or --set"
                )));
            }
            return Ok(GameChoice::new(game, variant)?);
        }
        let variants = games.iter().flat_map(|game| {
            game.variants(spec)
                .into_iter()
                .map(move |variant| (game, variant))
        });
        let variants: Vec<_> = variants.collect();
        if let Some((game, variant)) = variants
            .iter()
            .find(|(_, known)| text::fold(written.trim()) == **known)
        {
            return Ok(GameChoice::new(game, Some(variant))?);
        }
        let names = games.iter().map(|game| game.name());
        let names: Vec<&str> = names
            .chain(variants.iter().map(|(_, name)| name.as_str()))
            .collect();
        let (hint, names) = (suggestion(name, &names), names.join(", "));
        Err(Error::new(format!(
            "unknown game `{name}` (known: {names}){hint}"
        )))
    }

    /// The built-in game that the documents are about: `usual` if that is one, or else the only one.
    fn documented_game(&self, usual: &str) -> Result<GameChoice, Error> {
        let mut about: Vec<_> = self.games(Role::Tuned).collect();
        if let Some(&game) = about.iter().find(|game| game.name() == usual) {
            about = vec![game];
        }
        match about.as_slice() {
            [only] => Ok(GameChoice::new(only, None)?),
            _ => {
                let names: Vec<_> = about.iter().map(|game| game.name()).collect();
                Err(Error::new(format!(
                    "name a game with --game: the documents have {}",
                    names.join(" and ")
                )))
            }
        }
    }
}

impl GameChoice {
    /// A variant that is the path of a file is read from it.
    pub fn new(game: &Arc<dyn Game>, variant: Option<&str>) -> Result<Self, SpecError> {
        let file = variant
            .map(Path::new)
            .filter(|path| path.extension().is_some() || path.is_file());
        Ok(Self {
            game: Arc::clone(game),
            owner: Owner::Game,
            variant: variant.map(str::to_owned),
            variant_text: file.map(text::read).transpose()?,
            server_flags: Vec::new(),
        })
    }

    pub fn own(game: impl Game + 'static) -> Self {
        Self {
            game: Arc::new(game),
            owner: Owner::Maker,
            variant: None,
            variant_text: None,
            server_flags: Vec::new(),
        }
    }

    /// Each variant of a game, or the game itself if it has none.
    pub fn all_of(game: &Arc<dyn Game>, spec: &Spec) -> Result<Vec<Self>, SpecError> {
        match game.variants(spec).as_slice() {
            [] => Ok(vec![Self::new(game, None)?]),
            names => names
                .iter()
                .map(|name| Self::new(game, Some(name)))
                .collect(),
        }
    }

    /// As `--game` takes it.
    pub fn label(&self) -> String {
        match &self.variant {
            Some(variant) => format!("{}:{variant}", self.game.name()),
            None => self.game.name().to_owned(),
        }
    }

    /// The words that choose this game under these documents, unless it is the one meant anyway.
    pub fn flags(&self, project: &Project) -> Vec<String> {
        let name = self.game.name();
        let is_meant = match self.owner {
            Owner::Maker if project.spec.game.is_some() => true,
            Owner::Maker => name == UNNAMED && project.game_owner() == Owner::Maker,
            _ => self.label() == project.built_ins.usual_game && project.role(name) >= Role::Tuned,
        };
        match is_meant {
            _ if self.game.served().is_some() => self.server_flags.clone(),
            true => Vec::new(),
            false => vec!["--game".to_owned(), self.label()],
        }
    }

    /// The values as this game reads them. In a maker's documents, a decision that has the id of
    /// one of a built-in game's is not that game's.
    pub fn values(&self, project: &Project, values: &Values) -> Values {
        match self.owner == Owner::Game && project.role(self.game.name()) < Role::Tuned {
            true => values.without_documents(&project.spec),
            false => values.clone(),
        }
    }

    pub fn table(
        &self,
        project: &Project,
        values: &Values,
        planted: &Values,
    ) -> Result<Box<dyn Table>, SpecError> {
        let setting = Setting {
            spec: &project.spec,
            values: &self.values(project, values),
            planted: &self.values(project, planted),
        };
        let table = match &self.variant {
            Some(name) => self
                .game
                .variant_table(&setting, name, self.variant_text.as_deref()),
            None => self.game.table(&setting),
        };
        let is_document = |file: &str| project.spec.documents.iter().any(|one| one.file == file);
        table.map_err(
            |error| match self.owner == Owner::Game && is_document(&error.file) {
                true => project.with_advice(self.game.name(), error),
                false => error,
            },
        )
    }

    /// The places of these bots in the game's list.
    pub fn bots(&self, names: &[String]) -> Result<Vec<usize>, Error> {
        let known = self.game.bots();
        let place = |name: &String| {
            known
                .iter()
                .position(|bot| bot.eq_ignore_ascii_case(name.trim()))
                .ok_or_else(|| {
                    Error::new(format!(
                        "unknown bot `{name}` (known: {}){}",
                        known.join(", "),
                        suggestion(name, &known)
                    ))
                })
        };
        names.iter().map(place).collect()
    }
}
