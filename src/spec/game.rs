//! Reads the block that names a document's own game.

use super::{Content, Node, PictureBlock};
use crate::base::text::{self, SpecError, fold};

/// A YAML block whose only key is `game`.
#[derive(Clone, Debug)]
pub struct GameBlock {
    pub file: String,
    pub line: usize,
    pub name: String,
    pub seats: Option<usize>,
    /// The fields of a position whose innermost lists have no order.
    pub unordered: Vec<String>,
    pub picture: Option<PictureBlock>,
    /// What stands under the key `game`.
    pub node: Node,
}

const KEYS: [&str; 4] = ["name", "seats", "unordered", "picture"];
const MAX_SEATS: usize = 1000;

impl GameBlock {
    /// `node` is a mapping, or the name alone.
    pub(super) fn read(node: &Node, file: &str) -> Result<Self, SpecError> {
        let [name, seats, unordered, picture] = match node.as_str() {
            Some(_) => [Some(node), None, None, None],
            None => node.fields(file, "`game`", KEYS)?,
        };
        let name = name.ok_or_else(|| node.error(file, "`game` needs a `name`"))?;
        let unordered = unordered.map_or(&[][..], |fields| {
            fields.as_list().unwrap_or(std::slice::from_ref(fields))
        });
        Ok(Self {
            file: file.to_owned(),
            line: node.line,
            name: name.words(file, "name")?,
            seats: seats.map(|seats| seat_count(seats, file)).transpose()?,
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
        self.seats = self.seats.or(other.seats);
        self.picture = self.picture.take().or(other.picture);
        if self.unordered.is_empty() {
            self.unordered = other.unordered;
        }
        Ok(())
    }
}

fn seat_count(node: &Node, file: &str) -> Result<usize, SpecError> {
    let written = node.words(file, "seats").ok();
    written
        .and_then(|count| count.parse().ok())
        .filter(|count| (1..=MAX_SEATS).contains(count))
        .ok_or_else(|| {
            let cause = format!("`seats` must be a whole number from 1 to {MAX_SEATS}");
            node.error(file, cause)
        })
}
