//! Reads the `picture` of a `game` block: how a position of the document's game is drawn.

use super::Node;
use crate::base::text::{SpecError, suggestion};

/// The suits that a report can draw, and the colours that it can give a card with no suit.
pub const SUITS: [&str; 12] = [
    "clubs", "diamonds", "hearts", "spades", "oros", "copas", "espadas", "bastos", "red", "green",
    "blue", "yellow",
];

const MAX_WIDTH: usize = 64;

/// Whatever is left out is guessed from the positions.
#[derive(Clone, Debug, Default)]
pub struct PictureBlock {
    /// `picture: false` keeps positions as data.
    pub is_off: bool,
    pub notation: Option<CardNotation>,
    /// The text with which a card starts or ends, and which of [`SUITS`] that makes it.
    pub suits: Vec<(String, &'static str)>,
    /// A label, and the field that holds its cards.
    pub rows: Vec<(String, String)>,
    /// The field that holds a board's squares.
    pub board: Option<String>,
    /// Needed if those are not a list of rows.
    pub width: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CardNotation {
    French,
    Spanish,
}

impl PictureBlock {
    pub(super) fn read(node: &Node, file: &str) -> Result<Self, SpecError> {
        if let Some(is_on) = node.as_bool() {
            return Ok(Self {
                is_off: !is_on,
                ..Self::default()
            });
        }
        let keys = ["cards", "suits", "rows", "board", "width"];
        let [cards, suits, rows, board, width] = node.fields(file, "`picture`", keys)?;
        let notation = |node| match one_of(node, file, "cards", &["french", "spanish"])? {
            "french" => Ok::<_, SpecError>(CardNotation::French),
            _ => Ok(CardNotation::Spanish),
        };
        let suit = |(mark, node): &(String, Node)| match mark.as_str() {
            "" => Err(node.error(file, "a suit needs the text that marks its cards")),
            _ => Ok((mark.clone(), one_of(node, file, "suits", &SUITS)?)),
        };
        let row = |(label, field): &(String, Node)| Ok((label.clone(), field.words(file, "rows")?));
        Ok(Self {
            is_off: false,
            notation: cards.map(notation).transpose()?,
            suits: entries(suits, file, "`suits`", "{r: red}")?
                .iter()
                .map(suit)
                .collect::<Result<_, _>>()?,
            rows: entries(rows, file, "`rows`", "{Hand: hands}")?
                .iter()
                .map(row)
                .collect::<Result<_, SpecError>>()?,
            board: board.map(|field| field.words(file, "board")).transpose()?,
            width: width.map(|width| read_width(width, file)).transpose()?,
        })
    }
}

fn entries<'a>(
    node: Option<&'a Node>,
    file: &str,
    what: &str,
    example: &str,
) -> Result<&'a [(String, Node)], SpecError> {
    node.map_or(Ok(&[]), |node| {
        let cause = format!("{what} must be a mapping, such as {example}");
        node.as_map().ok_or_else(|| node.error(file, cause))
    })
}

fn one_of(
    node: &Node,
    file: &str,
    key: &str,
    known: &[&'static str],
) -> Result<&'static str, SpecError> {
    let word = node.words(file, key)?;
    let found = known.iter().find(|name| name.eq_ignore_ascii_case(&word));
    found.copied().ok_or_else(|| {
        let (hint, known) = (suggestion(&word, known), known.join(", "));
        node.error(
            file,
            format!("`{key}` has no `{word}` (known: {known}){hint}"),
        )
    })
}

fn read_width(node: &Node, file: &str) -> Result<usize, SpecError> {
    let width = node
        .words(file, "width")
        .ok()
        .and_then(|width| width.parse().ok());
    width
        .filter(|width| (1..=MAX_WIDTH).contains(width))
        .ok_or_else(|| {
            node.error(
                file,
                format!("`width` must be a whole number from 1 to {MAX_WIDTH}"),
            )
        })
}
