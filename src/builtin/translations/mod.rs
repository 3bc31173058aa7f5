//! The `language.*` operations, through which spec/languages.md checks the translations.

mod catalogue;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::catalogue::Catalogue;
use crate::adapter::{parse_request, to_reply};
use crate::play::language::{Locale, Messages};

const MESSAGES: &str = "language.messages";
const PLACEHOLDERS: &str = "language.placeholders";
const PUNCTUATION: &str = "language.punctuation";
const WORDS: &str = "language.words";

/// Bounds how deeply a request's own messages can nest.
const MAX_SOURCE_BYTES: usize = 2_000;

#[derive(Deserialize)]
struct TranslationRequest {
    lang: Locale,
    /// Fluent messages to check in place of the built-in ones.
    translation: Option<String>,
    /// Fluent messages to compare them with, in place of the built-in English.
    english: Option<String>,
    /// For `language.words`: the words to look for.
    #[serde(default)]
    words: Vec<String>,
}

#[derive(Default, Serialize)]
struct MessagesReply {
    /// Messages that English has, or that another message includes, and this language lacks.
    missing: Vec<String>,
    /// Messages that English lacks and that nothing includes.
    unknown: Vec<String>,
    /// Entries that do not parse, or are defined twice.
    broken: Vec<String>,
}

#[derive(Default, Serialize)]
struct PlaceholdersReply {
    /// As `message $name`: English shows it, and the translation does not use it.
    missing: Vec<String>,
    /// As `message $name`: the translation uses it, and English does not.
    unknown: Vec<String>,
}

#[derive(Serialize)]
struct PunctuationReply {
    /// The messages that mark a pause in a way that the language does not.
    wrong: Vec<String>,
}

#[derive(Serialize)]
struct WordsReply {
    /// Those of the words that some message uses, whole and in any letter case.
    used: Vec<String>,
}

/// These are about Renuncio's own messages, so they are no part of the adapter protocol.
pub const OPERATIONS: [&str; 4] = [MESSAGES, PLACEHOLDERS, PUNCTUATION, WORDS];

/// The reply to an operation. An error refuses the request.
pub fn answer(request: &Value) -> Result<Value, String> {
    let op = crate::adapter::op_of(request);
    let request: TranslationRequest = parse_request(request)?;
    let english = || catalogue(Locale::En, request.english.as_deref());
    let translation = catalogue(request.lang, request.translation.as_deref())?;
    match op {
        MESSAGES => Ok(to_reply(&compare_messages(&english()?, translation))),
        PLACEHOLDERS => Ok(to_reply(&compare_placeholders(&english()?, &translation))),
        PUNCTUATION => Ok(to_reply(&check_punctuation(request.lang, &translation))),
        WORDS => Ok(to_reply(&find_words(&request.words, &translation))),
        _ => Err(format!("unknown operation `{op}`")),
    }
}

fn catalogue(language: Locale, own: Option<&str>) -> Result<Catalogue, String> {
    match own {
        None => Ok(Catalogue::read(
            Messages::of(&super::games()).sources(language),
        )),
        Some(source) if source.len() <= MAX_SOURCE_BYTES => Ok(Catalogue::read([source])),
        Some(_) => Err(format!(
            "a request may hold {MAX_SOURCE_BYTES} bytes of messages"
        )),
    }
}

fn compare_messages(english: &Catalogue, translation: Catalogue) -> MessagesReply {
    let messages = &translation.messages;
    let included: Vec<&String> = messages
        .values()
        .flat_map(|each| &each.references)
        .collect();
    // Terms are each language's own affair.
    let required = english.messages.keys().filter(|id| !id.starts_with('-'));
    let mut missing: Vec<String> = (required.chain(included.iter().copied()))
        .filter(|id| !messages.contains_key(*id))
        .cloned()
        .collect();
    missing.sort();
    missing.dedup();
    let is_unknown = |id: &&String| !english.messages.contains_key(*id) && !included.contains(id);
    MessagesReply {
        missing,
        unknown: messages.keys().filter(is_unknown).cloned().collect(),
        broken: translation.broken,
    }
}

fn compare_placeholders(english: &Catalogue, translation: &Catalogue) -> PlaceholdersReply {
    let mut reply = PlaceholdersReply::default();
    let shared = english.messages.keys();
    for id in shared.filter(|id| translation.messages.contains_key(*id)) {
        let shown = english.variables(id, |message| &message.shown);
        let offered = english.variables(id, |message| &message.used);
        let used = translation.variables(id, |message| &message.used);
        let name = |variable| format!("{id} ${variable}");
        reply.missing.extend(shown.difference(&used).map(name));
        reply.unknown.extend(used.difference(&offered).map(name));
    }
    reply
}

fn check_punctuation(language: Locale, catalogue: &Catalogue) -> PunctuationReply {
    let wrong = (catalogue.messages.iter()).filter(|(_, message)| {
        !message
            .wordings
            .iter()
            .all(|text| is_well_dashed(language, text))
    });
    PunctuationReply {
        wrong: wrong.map(|(id, _)| id.clone()).collect(),
    }
}

fn is_well_dashed(language: Locale, text: &str) -> bool {
    let letters: Vec<char> = std::iter::once(' ')
        .chain(text.chars())
        .chain([' '])
        .collect();
    let mut in_aside = false;
    for window in letters.windows(3) {
        let (before, dash, after) = (window[0], window[1], window[2]);
        let spaced = (before.is_whitespace(), after.is_whitespace());
        let in_range = [before, after]
            .iter()
            .all(|c| c.is_ascii_digit() || *c == 'X');
        let allowed = match (language, dash) {
            (Locale::En, _) => true,
            (_, '-') => spaced != (true, true),
            (Locale::Es, '—') => {
                in_aside = !in_aside;
                if in_aside {
                    spaced == (true, false)
                } else {
                    !spaced.0
                }
            }
            (Locale::Es, '–') => in_range,
            (_, '—') => false,
            (_, '–') => in_range || spaced == (true, true),
            _ => true,
        };
        if !allowed {
            return false;
        }
    }
    !in_aside
}

fn find_words(words: &[String], catalogue: &Catalogue) -> WordsReply {
    let spaced = |text: &str| {
        let words = text
            .to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), " ");
        format!(" {words} ")
    };
    let wordings = catalogue
        .messages
        .values()
        .flat_map(|message| &message.wordings);
    let everything: String = wordings.map(|wording| spaced(wording)).collect();
    let used = words
        .iter()
        .filter(|word| everything.contains(&spaced(word)));
    WordsReply {
        used: used.cloned().collect(),
    }
}
