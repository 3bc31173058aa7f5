//! From YAML to a pattern. One that could not fail, or could not match, is refused at its line.

use regex_lite::RegexBuilder;
use serde_json::Value;

use super::scope::{Reference, Scope};
use super::template::Template;
use super::tree::{Comparison, Grouping, Pattern, Place};
use super::values::compare_numbers;
use super::yaml::{Yaml, unknown};
use crate::spec::{SpecError, Style};

const MATCHERS: [&str; 13] = [
    "$one-of",
    "$not",
    "$min",
    "$max",
    "$contains",
    "$matches",
    "$each",
    "$set",
    "$in-order",
    "$length",
    "$anywhere",
    "$exactly",
    "$as",
];

/// Matching takes time in proportion to this.
const MAX_REGEX_BYTES: usize = 100_000;

/// What the pattern is a part of.
#[derive(Clone, Copy, PartialEq)]
enum Host {
    /// A step or a watch, where `$name` is a saved value.
    Scenario,
    /// An example saves nothing, so a dollar sign in it is mostly just that.
    Example,
}

impl Pattern {
    /// The pattern of a step or a watch.
    pub fn read(yaml: Yaml) -> Result<Self, SpecError> {
        Host::Scenario.whole(yaml)
    }

    /// A pattern that must match nothing. A slip in it would never show, so more is refused.
    pub fn read_unwanted(yaml: Yaml) -> Result<Self, SpecError> {
        refuse_lost_space(yaml)?;
        refuse_blanks(yaml)?;
        Self::read(yaml)
    }
}

impl Pattern<Value> {
    /// The `expect` of an example.
    pub fn read_expectation(yaml: Yaml) -> Result<Self, SpecError> {
        let pattern = Host::Example.whole(yaml)?.fill(&Scope::default());
        pattern.map_err(|cause| yaml.error(cause))
    }
}

impl Host {
    fn whole(self, yaml: Yaml) -> Result<Pattern, SpecError> {
        yaml.refuse_slips()?;
        self.filled(yaml)
    }

    /// A pattern that has to say something by itself.
    fn filled(self, yaml: Yaml) -> Result<Pattern, SpecError> {
        if yaml.style() == Style::Blank {
            return Err(yaml.error("the pattern is empty: write it after the colon, or indent it"));
        }
        if is_empty(yaml) {
            return Err(yaml.error(
                "the pattern is empty, so every object matches it: name a field, or write \
                 `{$exactly: {}}` for an empty object or `$any` for any value",
            ));
        }
        self.pattern(yaml)
    }

    fn pattern(self, yaml: Yaml) -> Result<Pattern, SpecError> {
        if yaml.as_list().is_some() {
            return self.group(Grouping::List, yaml);
        }
        if let Some(entries) = yaml.as_map() {
            return self.mapping(yaml, entries);
        }
        let text = yaml.as_str().unwrap_or_default();
        match text {
            "$any" => Ok(Pattern::Any),
            "$absent" => Ok(Pattern::Absent),
            _ if self == Self::Scenario && text.starts_with("as $") => {
                save(&text["as ".len()..], yaml)
            }
            _ => Ok(Pattern::Compare(Comparison::Like, self.value(yaml)?)),
        }
    }

    fn value(self, yaml: Yaml) -> Result<Template, SpecError> {
        match self {
            Self::Scenario => Template::read(yaml),
            Self::Example => Ok(Template::Literal(yaml.json())),
        }
    }

    fn group(self, grouping: Grouping, yaml: Yaml) -> Result<Pattern, SpecError> {
        Ok(Pattern::Group(
            grouping,
            yaml.each(|item| self.pattern(item))?,
        ))
    }

    fn mapping(self, yaml: Yaml, entries: Vec<(&str, Yaml)>) -> Result<Pattern, SpecError> {
        refuse_empty_range(yaml)?;
        let (mut fields, mut matchers) = (Vec::new(), Vec::new());
        for (key, value) in entries {
            match self.field_name(key) {
                Some(key) => fields.push((key, self.pattern(value)?)),
                None => matchers.push(self.matcher(key, value)?),
            }
        }
        if matchers.is_empty() {
            return Ok(Pattern::Object(fields));
        }
        if !fields.is_empty() {
            matchers.insert(0, Pattern::Object(fields));
        }
        Ok(Pattern::Group(Grouping::All, matchers))
    }

    /// None for a matcher. In an example, a key such as `$type` that is like no matcher is a field.
    fn field_name(self, key: &str) -> Option<String> {
        let is_escaped = key.starts_with("$$");
        match self {
            Self::Scenario if key == "$repeat" || spells_matcher(key) => None,
            Self::Scenario => Some(key.to_owned()),
            Self::Example if key.starts_with('$') && !is_escaped && resembles_matcher(key) => None,
            Self::Example => Some(key[usize::from(is_escaped)..].replace('$', "$$")),
        }
    }

    fn matcher(self, name: &str, yaml: Yaml) -> Result<Pattern, SpecError> {
        let compare = |how| Ok(Pattern::Compare(how, self.value(yaml)?));
        let inner = |place| Ok(Pattern::Inner(place, Box::new(self.filled(yaml)?)));
        match name {
            "$min" => compare(Comparison::Min),
            "$max" => compare(Comparison::Max),
            "$exactly" => compare(Comparison::Exactly),
            "$repeat" => Err(yaml.error("in a pattern, write `{$exactly: {$repeat: …}}`")),
            "$not" => refuse_lost_space(yaml).and_then(|()| inner(Place::Not)),
            "$contains" if yaml.as_str() == Some("") => {
                Err(yaml.error("`$contains` is empty, so every text matches it"))
            }
            "$contains" => inner(Place::Contains),
            "$matches" => regex(yaml),
            "$each" => inner(Place::Each),
            "$length" => inner(Place::Length),
            "$anywhere" => inner(Place::Anywhere),
            "$set" => self.group(Grouping::Set, yaml),
            "$in-order" => self.group(Grouping::InOrder, yaml),
            "$one-of" => match yaml.each(|choice| self.filled(choice))? {
                choices if choices.is_empty() => {
                    Err(yaml.error("`$one-of` is empty, so nothing matches it"))
                }
                choices => Ok(Pattern::Group(Grouping::OneOf, choices)),
            },
            "$as" if self == Self::Example => {
                Err(yaml.error("an example saves no values: `$as` belongs in a scenario"))
            }
            "$as" => save(yaml.text()?, yaml),
            _ => Err(yaml.error(unknown("matcher", name, MATCHERS))),
        }
    }
}

fn save(target: &str, yaml: Yaml) -> Result<Pattern, SpecError> {
    let target = Reference::target(target).map_err(|cause| yaml.error(cause))?;
    Ok(Pattern::Save(target))
}

fn regex(yaml: Yaml) -> Result<Pattern, SpecError> {
    let source = yaml.text()?;
    if source.is_empty() {
        return Err(yaml.error("`$matches` is empty, so every text matches it"));
    }
    let regex = RegexBuilder::new(source)
        .size_limit(MAX_REGEX_BYTES)
        .build();
    let regex = regex.map_err(|cause| yaml.error(format!("in `$matches`: {cause}")))?;
    let group = |name: &str| Ok((name.to_owned(), Reference::target(name)?));
    let groups: Result<_, String> = regex.capture_names().flatten().map(group).collect();
    let groups = groups.map_err(|cause| yaml.error(cause))?;
    Ok(Pattern::Matches(regex, groups))
}

/// `{}`, or fields that hold nothing but that.
fn is_empty(yaml: Yaml) -> bool {
    let is_empty_field = |(key, value): (&str, Yaml)| !is_matcher(key) && is_empty(value);
    yaml.as_map()
        .is_some_and(|fields| fields.into_iter().all(is_empty_field))
}

pub fn is_matcher(key: &str) -> bool {
    MATCHERS.contains(&key)
}

/// The error for a key that is no saved value, if a matcher may have been meant.
pub(super) fn misspelt_matcher(key: &str) -> Option<String> {
    let is_near = key.starts_with('$') && crate::base::text::nearest(key, MATCHERS).is_some();
    is_near.then(|| unknown("matcher", key, MATCHERS))
}

/// Such as `$oneOf`. One that only resembles a matcher, as `$seat` does, may be a value.
fn spells_matcher(key: &str) -> bool {
    let bare = |key: &str| key.to_lowercase().replace(['-', '_'], "");
    key.starts_with('$') && MATCHERS.iter().any(|matcher| bare(matcher) == bare(key))
}

fn resembles_matcher(key: &str) -> bool {
    let key = key.to_lowercase();
    MATCHERS
        .iter()
        .any(|matcher| strsim::damerau_levenshtein(matcher, &key) <= 1)
}

fn refuse_empty_range(yaml: Yaml) -> Result<(), SpecError> {
    let bound = |key| yaml.get(key)?.json().as_number().cloned();
    match bound("$min").zip(bound("$max")) {
        Some((min, max)) if compare_numbers(&min, &max).is_some_and(|order| order.is_gt()) => {
            Err(yaml.error(format!("no number is at least {min} and at most {max}")))
        }
        _ => Ok(()),
    }
}

/// Outside braces, `type:welcome` is one piece of text.
fn refuse_lost_space(yaml: Yaml) -> Result<(), SpecError> {
    let text = yaml.as_str().filter(|_| yaml.style() == Style::Plain);
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    match text.and_then(|text| Some((text, text.split_once([':', '='])?))) {
        Some((text, (name, value))) if is_name(name) => Err(yaml.error(format!(
            "YAML reads `{text}` as one piece of text: write `{{{name}: {value}}}`, \
             or put it in quotes if it is text"
        ))),
        _ => Ok(()),
    }
}

fn refuse_blanks(yaml: Yaml) -> Result<(), SpecError> {
    for (key, value) in yaml.as_map().unwrap_or_default() {
        if value.style() == Style::Blank {
            return Err(value.error(format!(
                "`{key}` has no value: write one, or `null` or `$any`"
            )));
        }
        refuse_blanks(value)?;
    }
    yaml.as_list()
        .into_iter()
        .flatten()
        .try_for_each(refuse_blanks)
}
