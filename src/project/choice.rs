//! Which game is meant. It is decided here, from `--game`, the documents and the engine, and no
//! command falls back on a built-in game that none of those asks for.

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use super::harness::Harness;
use crate::base::error::Error;
use crate::base::text::{self, suggestion};
use crate::code::{RuleCode, RuleKind};
use crate::play::own::{DocumentGame, OwnGame, UNNAMED};
use crate::play::{self, Game, Setting, Table};
use crate::spec::{Spec, SpecError, Values};

/// The game of most commands, where the documents are the built-in ones.
pub const USUAL_GAME: &str = "cuatrola";

/// A game, and which of its variants.
#[derive(Clone)]
pub struct GameChoice {
    pub game: SharedGame,
    pub variant: Option<String>,
    variant_text: Option<String>,
}

#[derive(Clone)]
pub enum SharedGame {
    BuiltIn(&'static dyn Game),
    Own(Arc<dyn Game + Send>),
}

impl Deref for SharedGame {
    type Target = dyn Game;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::BuiltIn(game) => *game,
            Self::Own(game) => game.as_ref(),
        }
    }
}

impl Harness<'_> {
    /// The game that a command is to work on. `named` is what `--game` or a record says, and `usual`
    /// is the built-in game that the command takes if the documents have several.
    pub fn game(&self, named: Option<&str>, usual: &str) -> Result<GameChoice, Error> {
        let named = named.map(str::trim).filter(|name| !name.is_empty());
        let built_in = match named {
            Some(name) => GameChoice::built_in(name, self.spec),
            None => documented_game(self.spec, usual),
        };
        let choice = match self.own_game(named, built_in.as_ref().ok())? {
            Some(own) => own,
            None => built_in?,
        };
        if self.reference.is_some()
            && self.engine.is_none()
            && matches!(choice.game, SharedGame::Own(_))
        {
            return Err(Error::new("--reference needs an --engine to hold to it"));
        }
        if self.reference.is_some() && matches!(choice.game, SharedGame::BuiltIn(_)) {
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
                !is_played || !play::is_ours(self.spec, &*choice.game)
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
        choice.table(self.spec, self.values, &self.planted)
    }
}

/// The built-in game that the documents are about: `usual` if that is one, or else the only one.
fn documented_game(spec: &Spec, usual: &str) -> Result<GameChoice, Error> {
    let mut about: Vec<_> = play::all()
        .filter(|&game| play::is_subject_of(spec, game))
        .collect();
    if let Some(&game) = about.iter().find(|game| game.name() == usual) {
        about = vec![game];
    }
    match about.as_slice() {
        [only] => Ok(GameChoice::new(*only, None)?),
        _ => {
            let names: Vec<_> = about.iter().map(|game| game.name()).collect();
            Err(Error::new(format!(
                "name a game with --game: the documents have {}",
                names.join(" and ")
            )))
        }
    }
}

impl GameChoice {
    /// A variant that is the path of a file is read from it.
    pub fn new(game: &'static dyn Game, variant: Option<&str>) -> Result<Self, SpecError> {
        let file = variant
            .map(Path::new)
            .filter(|path| path.extension().is_some() || path.is_file());
        Ok(Self {
            game: SharedGame::BuiltIn(game),
            variant: variant.map(str::to_owned),
            variant_text: file.map(text::read).transpose()?,
        })
    }

    pub fn own(game: impl Game + Send + 'static) -> Self {
        Self {
            game: SharedGame::Own(Arc::new(game)),
            variant: None,
            variant_text: None,
        }
    }

    /// Each variant of a game, or the game itself if it has none.
    pub fn all_of(game: &'static dyn Game, spec: &Spec) -> Result<Vec<Self>, SpecError> {
        match game.variants(spec).as_slice() {
            [] => Ok(vec![Self::new(game, None)?]),
            names => names
                .iter()
                .map(|name| Self::new(game, Some(name)))
                .collect(),
        }
    }

    /// A built-in game as `--game` names it: `NAME`, `NAME:VARIANT` or `VARIANT`.
    pub fn built_in(written: &str, spec: &Spec) -> Result<Self, Error> {
        let (name, variant) = match written.trim().split_once(':') {
            Some((name, variant)) => (name, Some(variant)),
            None => (written.trim(), None),
        };
        if let Some(game) = play::named(name) {
            if variant.is_some() && game.variants(spec).is_empty() {
                let name = game.name();
                return Err(Error::new(format!(
                    "`{name}` has no variants: change its rules with --profile or --set"
                )));
            }
            return Ok(Self::new(game, variant)?);
        }
        let variants = play::all().flat_map(|game| {
            game.variants(spec)
                .into_iter()
                .map(move |variant| (game, variant))
        });
        let variants: Vec<_> = variants.collect();
        if let Some((game, variant)) = variants
            .iter()
            .find(|(_, known)| text::fold(written.trim()) == **known)
        {
            return Ok(Self::new(*game, Some(variant))?);
        }
        let names = play::all().map(|game| game.name());
        let names: Vec<&str> = names
            .chain(variants.iter().map(|(_, name)| name.as_str()))
            .collect();
        let (hint, names) = (suggestion(name, &names), names.join(", "));
        Err(Error::new(format!(
            "unknown game `{name}` (known: {names}){hint}"
        )))
    }

    /// As `--game` takes it.
    pub fn label(&self) -> String {
        match &self.variant {
            Some(variant) => format!("{}:{variant}", self.game.name()),
            None => self.game.name().to_owned(),
        }
    }

    /// The words that choose this game under these documents, unless it is the one meant anyway.
    pub fn flags(&self, spec: &Spec) -> Vec<String> {
        let is_meant = match (&self.game, &spec.game) {
            (SharedGame::Own(_), Some(_)) => true,
            (SharedGame::Own(game), None) => {
                game.name() == UNNAMED && !play::all().any(|ours| play::is_subject_of(spec, ours))
            }
            (SharedGame::BuiltIn(game), _) => {
                self.label() == USUAL_GAME && play::is_subject_of(spec, *game)
            }
        };
        match is_meant {
            true => Vec::new(),
            false => vec!["--game".to_owned(), self.label()],
        }
    }

    pub fn table(
        &self,
        spec: &Spec,
        values: &Values,
        planted: &Values,
    ) -> Result<Box<dyn Table>, SpecError> {
        // In a maker's documents, a decision that has the id of one of ours is not ours.
        let is_foreign =
            matches!(self.game, SharedGame::BuiltIn(game) if !play::is_subject_of(spec, game));
        let [values, planted] = [values, planted].map(|values| match is_foreign {
            true => values.without_documents(spec),
            false => values.clone(),
        });
        self.game.table(&Setting {
            spec,
            values: &values,
            planted: &planted,
            variant: self.variant.as_deref(),
            variant_text: self.variant_text.as_deref(),
        })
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
