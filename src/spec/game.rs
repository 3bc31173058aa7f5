//! Reads the block that names a document's own game.

use serde_json::Value;

use super::{ANY_NUMBER, Content, Decision, Node, PictureBlock, Spec, Values, show};
use crate::base::text::{self, SpecError, fold};

/// A YAML block whose only key is `game`.
#[derive(Clone, Debug)]
pub struct GameBlock {
    pub file: String,
    pub line: usize,
    pub name: String,
    seats: Option<Seats>,
    /// Each decision whose options are all played, with those options.
    pub(super) varies: Vec<(String, Vec<Value>)>,
    /// The same ids as they are written, each with its file and line.
    listed: Vec<Named>,
    /// The fields of a position whose innermost lists have no order.
    pub unordered: Vec<String>,
    pub picture: Option<PictureBlock>,
    /// What stands under the key `game`.
    pub node: Node,
}

#[derive(Clone, Debug)]
enum Seats {
    Count(usize),
    Decision(Named),
}

/// The id of a decision, and where it is written.
#[derive(Clone, Debug)]
struct Named {
    id: String,
    file: String,
    line: usize,
}

const KEYS: [&str; 5] = ["name", "seats", "varies", "unordered", "picture"];
const MAX_SEATS: usize = 1000;
/// `check` is sure to play each of so many options.
const MAX_OPTIONS: usize = 100;

impl GameBlock {
    /// `node` is a mapping, or the name alone.
    pub(super) fn read(node: &Node, file: &str) -> Result<Self, SpecError> {
        let [name, seats, varies, unordered, picture] = match node.as_str() {
            Some(_) => [Some(node), None, None, None, None],
            None => node.fields(file, "`game`", KEYS)?,
        };
        let name = name.ok_or_else(|| node.error(file, "`game` needs a `name`"))?;
        let [varies, unordered] = [varies, unordered].map(|field| {
            field.map_or(&[][..], |it| {
                it.as_list().unwrap_or(std::slice::from_ref(it))
            })
        });
        Ok(Self {
            file: file.to_owned(),
            line: node.line,
            name: name.words(file, "name")?,
            seats: seats.map(|seats| Seats::read(seats, file)).transpose()?,
            varies: Vec::new(),
            listed: (varies.iter())
                .map(|id| Named::read(id, file, "varies"))
                .collect::<Result<_, _>>()?,
            unordered: unordered
                .iter()
                .map(|field| field.words(file, "unordered"))
                .collect::<Result<_, _>>()?,
            picture: picture
                .map(|picture| PictureBlock::read(picture, file))
                .transpose()?,
            node: node.clone(),
        })
    }

    /// A mapping with nothing like our keys is some other program's settings, shown in passing.
    pub(super) fn is_foreign(node: &Node) -> bool {
        let is_ours = |(key, _): &(String, Node)| text::nearest(key, KEYS).is_some();
        node.as_map()
            .is_some_and(|entries| !entries.iter().any(is_ours))
    }

    /// Each document of a folder may name the game again, and add what was not yet said.
    pub(super) fn join(&mut self, other: Self) -> Result<(), SpecError> {
        let first = format!("{}:{}", self.file, self.line);
        if fold(&self.name) != fold(&other.name) {
            let cause = format!(
                "a second game, `{}`: these documents already name `{}` at {first}; \
                 give each game a folder or a `--spec` of its own",
                other.name, self.name
            );
            return Err(SpecError::new(other.file, other.line, cause));
        }
        let mut entries = self.node.as_map().unwrap_or_default().to_vec();
        for (key, node) in other.node.as_map().unwrap_or_default() {
            if node.is_null() || key.eq_ignore_ascii_case("name") {
                continue;
            }
            entries.retain(|(_, said)| !said.is_null());
            match entries.iter().find(|(at, _)| at.eq_ignore_ascii_case(key)) {
                None => entries.push((key.clone(), node.clone())),
                Some((_, said)) if said.to_json() == node.to_json() => {}
                Some(_) => {
                    let cause = format!("`{key}` differs from that of the same game at {first}");
                    return Err(node.error(&other.file, cause));
                }
            }
        }
        self.node.content = Content::Map(entries);
        self.seats = self.seats.take().or(other.seats);
        if self.listed.is_empty() {
            self.listed = other.listed;
        }
        self.picture = self.picture.take().or(other.picture);
        if self.unordered.is_empty() {
            self.unordered = other.unordered;
        }
        Ok(())
    }
}

impl Named {
    fn read(node: &Node, file: &str, key: &str) -> Result<Self, SpecError> {
        Ok(Self {
            id: node.words(file, key)?,
            file: file.to_owned(),
            line: node.line,
        })
    }

    fn error(&self, cause: String) -> SpecError {
        SpecError::new(&self.file, self.line, cause)
    }
}

impl Seats {
    fn read(node: &Node, file: &str) -> Result<Self, SpecError> {
        let bad = || node.error(file, bad_seats());
        let named = Named::read(node, file, "seats").map_err(|_| bad())?;
        if named.id.chars().any(char::is_alphabetic) {
            return Ok(Self::Decision(named));
        }
        let count = named.id.parse::<u64>().ok().map(Value::from);
        (count.as_ref().and_then(seat_count).map(Self::Count)).ok_or_else(bad)
    }
}

fn seat_count(value: &Value) -> Option<usize> {
    let count = usize::try_from(value.as_u64()?).ok()?;
    (1..=MAX_SEATS).contains(&count).then_some(count)
}

fn bad_seats() -> String {
    format!("`seats` must be a whole number from 1 to {MAX_SEATS}")
}

/// Every value that a decision names, its own among them.
fn named_values(decision: &Decision) -> Vec<Value> {
    let options = decision.choices().unwrap_or(decision.options.clone());
    let mut all = Vec::new();
    for value in options.into_iter().chain(decision.value.clone()) {
        if value != ANY_NUMBER && !all.contains(&value) {
            all.push(value);
        }
    }
    all
}

impl Spec {
    /// Looks up the decisions that the game's block names.
    pub(super) fn settle_game(&mut self) -> Result<(), SpecError> {
        let Some(mut game) = self.game.clone() else {
            return Ok(());
        };
        if let Some(Seats::Decision(named)) = &mut game.seats {
            let decision = self.own_valued(&named.id).map_err(|cause| {
                named.error(format!("{}, or the id of a decision: {cause}", bad_seats()))
            })?;
            let mut values = named_values(decision).into_iter();
            if let Some(value) = values.find(|value| seat_count(value).is_none()) {
                let (id, value) = (&decision.id, show(&value));
                return Err(named.error(format!("{}, and `{id}` may be `{value}`", bad_seats())));
            }
            named.id.clone_from(&decision.id);
        }
        for named in &game.listed {
            let error = |cause: String| named.error(format!("`varies`: {cause}"));
            let decision = self.own_valued(&named.id).map_err(error)?;
            let (id, options) = (&decision.id, named_values(decision));
            if options.len() < 2 {
                return Err(error(format!("`{id}` needs `options` to choose from")));
            }
            if options.len() > MAX_OPTIONS {
                return Err(error(format!("`{id}` has more than {MAX_OPTIONS} options")));
            }
            if game.varies.iter().all(|(earlier, _)| earlier != id) {
                game.varies.push((id.clone(), options));
            }
        }
        self.game = Some(game);
        Ok(())
    }

    /// A decision of these documents that has a value.
    pub fn own_valued(&self, id: &str) -> Result<&Decision, String> {
        let decision = self.decision(id).ok_or_else(|| {
            let hint = text::suggestion(id, self.decisions.iter().map(|one| &one.id));
            format!("unknown decision `{id}`{hint}")
        })?;
        match decision.value {
            Some(_) => Ok(decision),
            None => Err(format!("`{id}` has no `value`")),
        }
    }

    /// The decision whose value is the number of seats.
    pub fn seats_decision(&self) -> Option<&str> {
        match self.game.as_ref()?.seats.as_ref()? {
            Seats::Decision(named) => Some(&named.id),
            Seats::Count(_) => None,
        }
    }

    /// How many seats the game has under these values, if the documents say.
    pub fn seats(&self, values: &Values) -> Result<Option<usize>, SpecError> {
        match self.game.as_ref().and_then(|game| game.seats.as_ref()) {
            None => Ok(None),
            Some(Seats::Count(count)) => Ok(Some(*count)),
            Some(Seats::Decision(Named { id, .. })) => {
                let count = values.get(id).and_then(seat_count);
                count.map(Some).ok_or_else(|| values.error(id, bad_seats()))
            }
        }
    }
}
