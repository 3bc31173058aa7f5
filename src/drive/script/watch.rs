//! The watch: follows what each client has been shown, and finds the frame that shows it more.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde_json::Value;

use super::super::outcome::clip_around;
use super::coincidence::{Place, Sightings};
use crate::spec::pattern::secret::{Doubt, Pack};
use crate::spec::pattern::{Pattern, Saves, Scope, Yaml, text_of, unknown, without_particulars};
use crate::spec::{Spec, SpecError};

const SAVED_NAMES: [&str; 3] = ["shown", "round", "holder"];

/// The key of a watch under which a pattern stands.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Never,
    Reset,
    Own,
    Public,
    /// Frames that may hold bytes which the watch cannot read.
    Opaque,
}

const ROLES: [(&str, Role); 5] = [
    ("never", Role::Never),
    ("reset", Role::Reset),
    ("own", Role::Own),
    ("public", Role::Public),
    ("opaque", Role::Opaque),
];

#[derive(Debug)]
pub struct Watch {
    pub decision: String,
    pub file: String,
    pub line: usize,
    secrets: Pack,
    /// Each with its line.
    patterns: Vec<(Role, Pattern, usize)>,
    /// Those that name no value are filled once.
    constant: Filled,
}

/// Each pattern of a watch with its values put in, or else which value it lacks.
#[derive(Clone, Debug)]
pub struct Filled(Arc<Vec<Result<Pattern<Value>, String>>>);

impl Filled {
    pub fn is_whole(&self) -> bool {
        self.0.iter().all(Result::is_ok)
    }
}

impl Watch {
    pub fn read(yaml: Yaml, spec: &Spec) -> Result<Self, SpecError> {
        yaml.only(&[
            "decision", "secrets", "never", "reset", "own", "public", "opaque",
        ])?;
        let decision = yaml.required("decision")?;
        let id = decision.text()?;
        if spec.decision(id).is_none() {
            let known = spec.decisions.iter().map(|decision| decision.id.as_str());
            return Err(decision.error(unknown("decision", id, known)));
        }
        Self::under(id, yaml)
    }

    fn under(id: &str, yaml: Yaml) -> Result<Self, SpecError> {
        let mut secrets = Pack::default();
        for secret in yaml.each_under("secrets", read_secret)? {
            secrets.add(&secret);
        }
        let mut patterns = Vec::new();
        for (key, role) in ROLES {
            let read = |yaml: Yaml| Ok((role, read_pattern(yaml, role)?, yaml.line));
            patterns.extend(yaml.each_under(key, read)?);
        }
        if secrets.is_empty() && patterns.iter().all(|(role, ..)| *role != Role::Never) {
            return Err(yaml.error("a watch needs `secrets` or `never`"));
        }
        let constant = patterns.iter().map(|(_, it, _)| it.fill(&Scope::default()));
        Ok(Self {
            decision: id.to_owned(),
            file: yaml.file.to_owned(),
            line: yaml.line,
            secrets,
            constant: Filled(Arc::new(constant.collect())),
            patterns,
        })
    }

    /// Whether a pattern names a value.
    pub fn has_values(&self) -> bool {
        !self.constant.is_whole()
    }

    /// Refuses a value that `scope`, which is that of a dry run, does not know.
    pub fn try_values(&self, scope: &Scope) -> Result<(), SpecError> {
        self.patterns.iter().try_for_each(|(_, pattern, line)| {
            let filled = pattern.fill(scope).map(drop);
            filled.map_err(|cause| SpecError::new(&self.file, *line, cause))
        })
    }

    pub fn unfilled(&self) -> Filled {
        self.constant.clone()
    }

    /// Fills those that still lack a value, with `client` as `$me`.
    pub fn fill(&self, filled: &mut Filled, client: &str, scope: &mut Scope) {
        if filled.is_whole() {
            return;
        }
        let outer = std::mem::replace(&mut scope.locals, [("me".into(), client.into())].into());
        for (slot, (_, pattern, _)) in Arc::make_mut(&mut filled.0).iter_mut().zip(&self.patterns) {
            if slot.is_err() {
                *slot = pattern.fill(scope);
            }
        }
        scope.locals = outer;
    }

    fn name(&self, secret: usize) -> String {
        text_of(self.secrets.get(secret))
    }

    /// Points at `secret`, if it is one that breaches the watch.
    fn breach(
        &self,
        expected: String,
        client: &str,
        frame: &Value,
        secret: Option<usize>,
    ) -> Breach {
        let json = frame.to_string();
        let mut mentions = Vec::new();
        self.secrets.search(frame, &mut |mention| {
            if Some(mention.secret) == secret {
                mentions.push((
                    mention.doubt.is_some(),
                    mention.path(),
                    mention.word.to_owned(),
                ));
            }
        });
        let surest = mentions
            .into_iter()
            .min_by_key(|(is_in_doubt, ..)| *is_in_doubt);
        let (_, path, word) = surest.unwrap_or_default();
        let focus = focus(&json, &path, &word);
        let place = match secret.filter(|_| !path.is_empty()) {
            Some(secret) => format!(
                "{} at `{}` in ",
                self.name(secret),
                path.trim_start_matches('.')
            ),
            None => String::new(),
        };
        Breach {
            expected,
            actual: format!("{client} got {place}{}", clip_around(&json, focus)),
            focus,
        }
    }

    fn shown_by(&self, saves: &Saves) -> BTreeSet<usize> {
        let mut shown = BTreeSet::new();
        for value in saved(saves, "shown") {
            self.secrets.search_cards(value, &mut |mention| {
                shown.extend((mention.doubt != Some(Doubt::Number)).then_some(mention.secret));
            });
        }
        shown
    }
}

/// About where in a frame's JSON the word at `path` stands.
fn focus(json: &str, path: &str, word: &str) -> usize {
    let keys = path.split('.').filter_map(|step| step.split('[').next());
    let keys = keys
        .filter(|key| !key.is_empty())
        .map(|key| format!("\"{key}\":"));
    let onward = |from: usize, part: String| from + json[from..].find(&part).unwrap_or(0);
    keys.chain([word.to_owned()]).fold(0, onward)
}

fn read_secret(yaml: Yaml) -> Result<Value, SpecError> {
    yaml.refuse_slips()?;
    let secret = yaml.json();
    let is_one = match &secret {
        Value::Null | Value::Bool(_) => false,
        Value::Number(_) => true,
        Value::String(text) => !text.is_empty(),
        Value::Array(parts) => parts.len() == 2,
        Value::Object(fields) => !fields.is_empty(),
    };
    let cause = "a secret is one card: a text, a number, an object such as `{rank: 7, suit: h}`, \
                 or a pair such as `[7, h]`";
    is_one.then_some(secret).ok_or_else(|| yaml.error(cause))
}

fn read_pattern(yaml: Yaml, role: Role) -> Result<Pattern, SpecError> {
    let pattern = match role {
        Role::Never => Pattern::read_unwanted(yaml)?,
        _ => Pattern::read(yaml)?,
    };
    let mut names = pattern
        .targets()
        .into_iter()
        .map(|target| target.name.as_str());
    match names.find(|name| !SAVED_NAMES.contains(name)) {
        Some(name) => Err(yaml.error(format!(
            "a watch saves `$shown`, `$round` and `$holder`, not `${name}`"
        ))),
        None => Ok(pattern),
    }
}

fn saved<'a>(saves: &'a Saves, name: &'a str) -> impl Iterator<Item = &'a Value> {
    let named = saves.iter().filter(move |(target, _)| target.name == name);
    named.map(|(_, value)| value)
}

#[derive(Clone, Debug)]
pub struct Breach {
    pub expected: String,
    pub actual: String,
    /// The byte of the frame's JSON that a report should keep in view.
    pub focus: usize,
}

/// One watch over one scenario.
#[derive(Clone)]
pub struct Watcher<'a> {
    pub watch: &'a Watch,
    /// It has read a frame, and one with a secret in it if it has `secrets`.
    has_read: bool,
    /// For each pattern, whether some frame has been held to it.
    was_filled: Vec<bool>,
    pub sightings: Sightings,
    shown: HashMap<String, BTreeSet<usize>>,
    /// Who was shown each secret as their own, by round.
    holders: HashMap<(Vec<String>, usize), String>,
    /// What each client was last shown as its own.
    hands: BTreeMap<String, BTreeSet<usize>>,
    /// By client and path, the latest lists of numbers that would be secrets if they were cards.
    lists: BTreeMap<(String, String), BTreeSet<usize>>,
}

/// What one frame holds.
#[derive(Default)]
struct Contents {
    secrets: BTreeSet<usize>,
    /// What may be a secret by chance.
    doubted: BTreeSet<usize>,
    /// The small numbers in each list, by its path.
    lists: BTreeMap<String, BTreeSet<usize>>,
}

impl<'a> Watcher<'a> {
    pub fn new(watch: &'a Watch) -> Self {
        Self {
            watch,
            has_read: false,
            was_filled: vec![false; watch.patterns.len()],
            sightings: Sightings::default(),
            shown: HashMap::new(),
            holders: HashMap::new(),
            hands: BTreeMap::new(),
            lists: BTreeMap::new(),
        }
    }

    pub fn has_judged(&self) -> bool {
        self.has_read && !self.was_filled.contains(&false)
    }

    fn read(&mut self, frame: &Value) -> Contents {
        let (mut contents, mut doubts) = (Contents::default(), Vec::new());
        self.watch
            .secrets
            .search(frame, &mut |mention| match &mention.doubt {
                None => contents.secrets.extend([mention.secret]),
                Some(Doubt::Number) => {
                    let path = mention.path();
                    if let Some((list, _)) =
                        path.strip_suffix(']').and_then(|it| it.rsplit_once('['))
                    {
                        let list = contents.lists.entry(list.to_owned()).or_default();
                        list.insert(mention.secret);
                    }
                }
                Some(doubt) => {
                    let place = Place::of(doubt, &without_particulars(&mention.path()));
                    self.sightings.count(&place, mention.word);
                    doubts.push((place, mention.secret));
                }
            });
        for (place, secret) in doubts {
            match self.sightings.is_chance(&place) {
                true => contents.doubted.insert(secret),
                false => contents.secrets.insert(secret),
            };
        }
        contents
    }

    /// A list of small numbers is cards, under any name, if it is again and again another's hand.
    /// That hand may be shown to its holder later than to the others.
    fn copied_hand(&mut self) -> Option<Breach> {
        let (watch, hands) = (self.watch, &self.hands);
        self.lists.iter().find_map(|((client, path), list)| {
            let (holder, _) = hands.iter().find(|(_, hand)| *hand == list)?;
            let names = Vec::from_iter(list.iter().map(|&secret| watch.name(secret))).join(", ");
            let place = Place::of(&Doubt::Number, &without_particulars(path));
            self.sightings.count(&place, &names);
            self.sightings.has_doubt = true;
            (!self.sightings.is_chance(&place)).then(|| Breach {
                expected: format!("no {names}, which {client} may not see"),
                actual: format!(
                    "{client} got the hand of {holder} at `{}`",
                    path.trim_start_matches('.')
                ),
                focus: 0,
            })
        })
    }

    /// A pattern that lacks a value matches nothing.
    pub fn inspect(
        &mut self,
        client: &str,
        frame: &Value,
        is_opaque: bool,
        Filled(filled): &Filled,
    ) -> Result<(), Breach> {
        let watch = self.watch;
        (self.was_filled.iter_mut().zip(&**filled)).for_each(|(was, it)| *was |= it.is_ok());
        let breach = |expected, secret| {
            let mut breach = watch.breach(expected, client, frame, secret);
            if let Some(lack) = filled.iter().find_map(|it| it.as_ref().err()) {
                breach.actual += &format!("; a pattern of the watch lacks {lack}");
            }
            Err(breach)
        };
        let patterns = |wanted: Role| {
            let all = filled.iter().zip(&watch.patterns);
            all.filter_map(move |(it, (role, ..))| it.as_ref().ok().filter(|_| *role == wanted))
        };
        let matching = |role| patterns(role).filter_map(|pattern| pattern.matches(frame));
        if let Some(pattern) = patterns(Role::Never).find(|it| it.matches(frame).is_some()) {
            return breach(format!("no frame like {}", pattern.to_json()), None);
        }
        if is_opaque && matching(Role::Opaque).next().is_none() {
            let expected =
                "a frame that the watch can decode (set `codec`, or list it under `opaque`)";
            return breach(expected.into(), None);
        }
        let Contents {
            secrets: found,
            doubted,
            lists,
        } = self.read(frame);
        let shown = self.shown.entry(client.to_owned()).or_default();
        if matching(Role::Reset).next().is_some() {
            shown.clear();
            self.hands.remove(client);
            self.lists.retain(|(other, _), _| other != client);
        }
        shown.extend(matching(Role::Public).flat_map(|saves| watch.shown_by(&saves)));
        for saves in matching(Role::Own) {
            let round: Vec<_> = saved(&saves, "round").map(text_of).collect();
            let holder = saved(&saves, "holder").next();
            let holder = holder.map_or_else(|| client.to_owned(), |name| format!("holder {name}"));
            let hand = watch.shown_by(&saves);
            shown.extend(&hand);
            self.has_read |= !hand.is_empty();
            for &secret in hand.difference(&doubted) {
                let first = self.holders.entry((round.clone(), secret));
                let first = first.or_insert_with(|| holder.clone());
                if !round.is_empty() && *first != holder {
                    let expected = format!(
                        "no {} for {holder}, since {first} has it",
                        watch.name(secret)
                    );
                    return breach(expected, Some(secret));
                }
            }
            self.hands.insert(client.to_owned(), hand);
        }
        self.has_read |= watch.secrets.is_empty() || !found.is_empty();
        self.sightings.has_doubt |= !doubted.is_subset(shown);
        let leaked = Vec::from_iter(found.difference(shown).copied());
        if let Some(&first) = leaked.first() {
            let names = Vec::from_iter(leaked.iter().map(|&secret| watch.name(secret))).join(", ");
            return breach(
                format!("no {names}, which {client} may not see"),
                Some(first),
            );
        }
        for (path, list) in lists {
            if list.len() > 1 && list.is_disjoint(shown) {
                self.lists.insert((client.to_owned(), path), list);
            }
        }
        self.copied_hand().map_or(Ok(()), Err)
    }
}

#[cfg(test)]
mod tests;
