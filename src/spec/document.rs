//! Gathers the decisions of documents: each tag with its prose and its YAML block.

use std::collections::HashMap;
use std::path::Path;

use super::cross_check::{CodeUse, Unread};
use super::fence::{self, Label};
use super::limits::{MAX_DECISIONS, MAX_VALUES};
use super::markdown::{self, Code, Document, PlacedTag, Visitor};
use super::{Block, CodeBlock, Decision, GameBlock, Node, block, cross_check, tag};
use crate::base::text::{SpecError, fold};

const MAX_TITLE_CHARS: usize = 80;
/// A passage with more tags than this is shared out in excerpts, or memory would be quadratic.
const MAX_TAGS_SHARING_TEXT: usize = 8;

/// What the documents hold, in order.
#[derive(Default)]
pub struct Contents {
    pub decisions: Vec<Decision>,
    pub server_blocks: Vec<Block>,
    pub code: Vec<CodeBlock>,
    pub game: Option<GameBlock>,
    pub unread: Unread,
    /// Folded id to position in `decisions`.
    pub index: HashMap<String, usize>,
    /// Positions of the decisions whose id came from a heading.
    bare: Vec<usize>,
    /// For each of `code`, the position of its decision.
    code_owners: Vec<Option<usize>>,
    yaml_values: usize,
}

/// Where the reading of one document stands.
struct Cursor<'a> {
    file: &'a str,
    heading: String,
    /// No heading has come since the last decision.
    under_decision: bool,
    /// The last decision takes the next YAML block.
    awaits_block: bool,
    /// The last decision is a heading, and takes the prose under it.
    takes_prose: bool,
}

impl Visitor for (&mut Contents, &mut Cursor<'_>) {
    fn prose(
        &mut self,
        is_heading: bool,
        text: &str,
        tags: Vec<PlacedTag>,
    ) -> Result<(), SpecError> {
        self.0.add_prose(self.1, is_heading, text, tags)
    }

    fn code(&mut self, code: Code) -> Result<CodeUse, SpecError> {
        let (contents, cursor) = self;
        let label = code.label;
        let read = match label {
            Label::Yaml => contents.add_yaml(cursor, &code)?,
            Label::RuleCode { typescript } => {
                contents.add_rule_code(cursor, code, typescript);
                true
            }
            _ => false,
        };
        Ok(CodeUse {
            label,
            read,
            under_decision: cursor.under_decision,
        })
    }
}

impl Contents {
    pub fn of(documents: &[Document]) -> Result<Self, SpecError> {
        let mut contents = Self::default();
        for document in documents {
            let stem = Path::new(&document.file).file_stem().unwrap_or_default();
            let mut cursor = Cursor {
                file: &document.file,
                heading: stem.to_string_lossy().into_owned(),
                under_decision: false,
                awaits_block: false,
                takes_prose: false,
            };
            let layout = markdown::read(document, &mut (&mut contents, &mut cursor))?;
            let unread = cross_check::check(document, layout)?;
            contents.unread.unrun.extend(unread.unrun);
            contents.unread.code = contents.unread.code.take().or(unread.code);
            contents.unread.warnings.extend(unread.warnings);
        }
        contents.number_bare_tags();
        for (block, owner) in contents.code.iter_mut().zip(&contents.code_owners) {
            if let Some(decision) = owner.map(|position| &mut contents.decisions[position]) {
                decision.has_code = true;
                block.decision = Some(decision.id.clone());
            }
        }
        Ok(contents)
    }

    fn add_prose(
        &mut self,
        cursor: &mut Cursor,
        is_heading: bool,
        text: &str,
        tags: Vec<PlacedTag>,
    ) -> Result<(), SpecError> {
        if is_heading {
            cursor.under_decision = false;
            cursor.awaits_block = false;
            cursor.takes_prose = false;
            if !text.is_empty() {
                cursor.heading = text.chars().take(2 * MAX_TITLE_CHARS).collect();
            }
        }
        if tags.is_empty() {
            if let Some(decision) = self
                .decisions
                .last_mut()
                .filter(|_| cursor.takes_prose && !text.is_empty())
            {
                if !decision.text.is_empty() {
                    decision.text.push_str("\n\n");
                }
                decision.text.push_str(text);
            }
            return Ok(());
        }
        // A tag on a line of its own speaks for its heading.
        let whole_section = is_heading || text.is_empty();
        let title = if whole_section {
            cursor.heading.clone()
        } else {
            first_sentence(text)
        };
        let text = match tags.len() {
            _ if whole_section => "",
            ..=MAX_TAGS_SHARING_TEXT => text,
            _ => &title,
        };
        for PlacedTag { id, line } in tags {
            let bare = id.is_none();
            let decision = Decision {
                id: id.unwrap_or_else(|| tag::slug(&cursor.heading)),
                file: cursor.file.to_owned(),
                line,
                title: title.clone(),
                text: text.to_owned(),
                ..Decision::default()
            };
            self.add_decision(decision, bare)?;
        }
        cursor.under_decision = true;
        cursor.awaits_block = true;
        cursor.takes_prose = whole_section;
        Ok(())
    }

    fn add_decision(&mut self, decision: Decision, bare: bool) -> Result<(), SpecError> {
        let position = self.decisions.len();
        if position == MAX_DECISIONS {
            return Err(decision.error(format!("more decisions than the limit of {MAX_DECISIONS}")));
        }
        if bare {
            self.bare.push(position);
        } else if let Some(first) = self.index.insert(fold(&decision.id).into_owned(), position) {
            let Decision { file, line, .. } = &self.decisions[first];
            let cause = format!(
                "duplicate id `{}`: it is already at {file}:{line}",
                decision.id
            );
            return Err(decision.error(cause));
        }
        self.decisions.push(decision);
        Ok(())
    }

    /// Bare tags that share a heading become `heading`, `heading-2` and so on.
    fn number_bare_tags(&mut self) {
        let mut uses: HashMap<String, usize> = HashMap::new();
        for &position in &self.bare {
            let id = &mut self.decisions[position].id;
            let slug = id.clone();
            let count = uses.entry(fold(&slug).into_owned()).or_insert(1);
            while self.index.contains_key(fold(id).as_ref()) {
                *count += 1;
                *id = format!("{slug}-{count}");
            }
            self.index.insert(fold(id).into_owned(), position);
        }
    }

    fn add_rule_code(&mut self, cursor: &Cursor, code: Code, typescript: bool) {
        let owner = cursor.under_decision.then(|| self.decisions.len() - 1);
        self.code_owners.push(owner);
        self.code.push(CodeBlock {
            file: cursor.file.to_owned(),
            line: code.first_line,
            decision: None,
            typescript,
            text: code.text,
        });
    }

    /// Whether the block was read. One that is not ours may be any YAML, or none.
    fn add_yaml(&mut self, cursor: &mut Cursor, code: &Code) -> Result<bool, SpecError> {
        let file = cursor.file;
        if !cursor.awaits_block {
            let keys = fence::outer_keys(code.text.lines());
            if keys != ["game"] && !keys.iter().any(|key| key == "server") {
                return Ok(false);
            }
        }
        let node = Node::parse(&code.text, file, code.first_line)?;
        self.yaml_values += node.count();
        if self.yaml_values > MAX_VALUES {
            let cause = format!("more YAML values than the limit of {MAX_VALUES}");
            return Err(SpecError::new(file, code.first_line, cause));
        }
        match (node.as_map(), self.decisions.last_mut()) {
            (Some([(key, _)]), _) if key == "server" => self.server_blocks.push(Block {
                file: file.to_owned(),
                node,
            }),
            (Some([(key, game)]), _) if key.eq_ignore_ascii_case("game") => {
                if !cursor.awaits_block && GameBlock::is_foreign(game) {
                    return Ok(false);
                }
                let game = GameBlock::read(game, file)?;
                match &mut self.game {
                    Some(first) => first.join(game)?,
                    None => self.game = Some(game),
                }
            }
            (_, Some(decision)) if cursor.awaits_block => {
                cursor.awaits_block = false;
                block::read(&node, decision)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

fn first_sentence(text: &str) -> String {
    let text = text.trim_start_matches([':', ' ']);
    let sentence = text
        .split(". ")
        .next()
        .unwrap_or(text)
        .trim_end_matches('.');
    match sentence.char_indices().nth(MAX_TITLE_CHARS) {
        Some((end, _)) => format!("{}…", sentence[..end].trim_end()),
        None => sentence.to_owned(),
    }
}
