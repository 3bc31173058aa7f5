//! Replays and reasons in six languages. Each game brings its own Fluent messages.

use std::sync::{Arc, OnceLock};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use serde::Deserialize;

use super::{Argument, Game, Phrase};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Locale {
    #[default]
    En,
    Es,
    Fr,
    De,
    Pt,
    It,
}

impl Locale {
    pub const ALL: [Self; 6] = [Self::En, Self::Es, Self::Fr, Self::De, Self::Pt, Self::It];

    pub fn code(self) -> &'static str {
        ["en", "es", "fr", "de", "pt", "it"][self as usize]
    }

    /// The messages that belong to no game.
    fn common_messages(self) -> &'static str {
        match self {
            Self::En => include_str!("locales/en.ftl"),
            Self::Es => include_str!("locales/es.ftl"),
            Self::Fr => include_str!("locales/fr.ftl"),
            Self::De => include_str!("locales/de.ftl"),
            Self::Pt => include_str!("locales/pt.ftl"),
            Self::It => include_str!("locales/it.ftl"),
        }
    }
}

/// The common messages and those of some games, in every locale.
pub struct Messages {
    games: Vec<Arc<dyn Game>>,
    bundles: [OnceLock<FluentBundle<FluentResource>>; Locale::ALL.len()],
}

/// The messages of one locale.
#[derive(Clone, Copy)]
pub struct Language {
    pub locale: Locale,
    messages: &'static Messages,
}

impl Default for Messages {
    fn default() -> Self {
        Self::of(&[])
    }
}

impl Messages {
    pub fn of(games: &[Arc<dyn Game>]) -> Self {
        Self {
            games: games.to_vec(),
            bundles: Default::default(),
        }
    }

    pub fn language(&'static self, locale: Locale) -> Language {
        Language {
            locale,
            messages: self,
        }
    }

    /// Every Fluent source of a locale.
    pub fn sources(&self, locale: Locale) -> impl Iterator<Item = &'static str> {
        let of_games = self
            .games
            .iter()
            .filter_map(move |game| game.messages(locale.code()));
        std::iter::once(locale.common_messages()).chain(of_games)
    }

    fn bundle(&self, locale: Locale) -> &FluentBundle<FluentResource> {
        self.bundles[locale as usize].get_or_init(|| {
            let id = locale.code().parse::<unic_langid::LanguageIdentifier>();
            let mut bundle = FluentBundle::new_concurrent(id.into_iter().collect());
            // Terminals show the isolation marks, and no language here is written right to left.
            bundle.set_use_isolating(false);
            for source in self.sources(locale) {
                // A message that does not parse is missing, which `language.messages` reports.
                let resource = FluentResource::try_new(source.to_owned());
                bundle.add_resource_overriding(resource.unwrap_or_else(|(rest, _)| rest));
            }
            bundle
        })
    }
}

/// A phrase in `language`. A missing message falls back to English, and then to its id.
pub fn say(language: Language, phrase: &Phrase) -> String {
    translate(language, phrase)
        .or_else(|| translate(language.messages.language(Locale::En), phrase))
        .unwrap_or_else(|| phrase.id.to_string())
}

fn translate(language: Language, phrase: &Phrase) -> Option<String> {
    let bundle = language.messages.bundle(language.locale);
    let pattern = bundle.get_message(&phrase.id)?.value()?;
    let mut arguments = FluentArgs::new();
    for (name, argument) in &phrase.arguments {
        match argument {
            Argument::Number(number) => arguments.set(*name, *number),
            Argument::Text(text) => arguments.set(*name, text.as_str()),
            Argument::Phrase(inner) => arguments.set(*name, say(language, inner)),
        }
    }
    let text = bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new());
    Some(text.into_owned())
}
