//! The messages of one language as they are written, for checking rather than for showing.

use std::collections::{BTreeMap, BTreeSet};

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};
use fluent_syntax::parser;

/// Stands for a placeholder in a message's wording.
const PLACEHOLDER: &str = "X";

/// A message or a term, with all its variants.
#[derive(Default)]
pub struct Message {
    /// The wording of each variant. Every placeholder reads as one letter.
    pub wordings: Vec<String>,
    /// The variables whose values it shows.
    pub shown: BTreeSet<String>,
    /// Those, and the variables that only choose a variant.
    pub used: BTreeSet<String>,
    /// The messages and terms that it includes.
    pub references: BTreeSet<String>,
}

#[derive(Default)]
pub struct Catalogue {
    /// By id. A term's id starts with `-`.
    pub messages: BTreeMap<String, Message>,
    /// The first line of each entry that does not parse, and each id that is defined twice.
    pub broken: Vec<String>,
}

impl Catalogue {
    pub fn read<'a>(sources: impl IntoIterator<Item = &'a str>) -> Self {
        let mut catalogue = Self::default();
        for source in sources {
            let resource = parser::parse(source).unwrap_or_else(|(rest, _)| rest);
            for entry in resource.body {
                match entry {
                    Entry::Message(message) => match &message.value {
                        Some(pattern) => catalogue.add(message.id.name.to_owned(), pattern),
                        None => catalogue.broken.push(message.id.name.to_owned()),
                    },
                    Entry::Term(term) => catalogue.add(format!("-{}", term.id.name), &term.value),
                    Entry::Junk { content } => {
                        catalogue
                            .broken
                            .extend(content.lines().next().map(str::to_owned));
                    }
                    _ => {}
                }
            }
        }
        catalogue
    }

    fn add(&mut self, id: String, pattern: &Pattern<&str>) {
        let mut message = Message::default();
        message.read_pattern(pattern);
        if self.messages.insert(id.clone(), message).is_some() {
            self.broken.push(id);
        }
    }

    /// The variables of a message, with those of the messages that it includes.
    pub fn variables(&self, id: &str, pick: fn(&Message) -> &BTreeSet<String>) -> BTreeSet<&str> {
        let mut variables = BTreeSet::new();
        let mut seen = BTreeSet::new();
        let mut waiting = vec![id];
        while let Some(id) = waiting.pop() {
            // A term sees only the variables that its caller passes.
            if let Some(message) = self.messages.get(id)
                && !id.starts_with('-')
                && seen.insert(id)
            {
                variables.extend(pick(message).iter().map(String::as_str));
                waiting.extend(message.references.iter().map(String::as_str));
            }
        }
        variables
    }
}

impl Message {
    fn read_pattern(&mut self, pattern: &Pattern<&str>) {
        let mut wording = String::new();
        for element in &pattern.elements {
            match element {
                PatternElement::TextElement { value } => wording.push_str(value),
                PatternElement::Placeable { expression } => {
                    self.read_expression(expression);
                    wording.push_str(PLACEHOLDER);
                }
            }
        }
        self.wordings.push(wording);
    }

    fn read_expression(&mut self, expression: &Expression<&str>) {
        match expression {
            Expression::Inline(inline) => self.read_inline(inline, true),
            Expression::Select { selector, variants } => {
                self.read_inline(selector, false);
                variants
                    .iter()
                    .for_each(|variant| self.read_pattern(&variant.value));
            }
        }
    }

    fn read_inline(&mut self, inline: &InlineExpression<&str>, shown: bool) {
        match inline {
            InlineExpression::VariableReference { id } => {
                self.used.insert(id.name.to_owned());
                self.shown.extend(shown.then(|| id.name.to_owned()));
            }
            InlineExpression::MessageReference { id, .. } => {
                self.references.insert(id.name.to_owned());
            }
            InlineExpression::TermReference { id, .. } => {
                self.references.insert(format!("-{}", id.name));
            }
            InlineExpression::FunctionReference { arguments, .. } => {
                arguments
                    .positional
                    .iter()
                    .for_each(|each| self.read_inline(each, shown));
            }
            InlineExpression::Placeable { expression } => self.read_expression(expression),
            InlineExpression::StringLiteral { value } => self.wordings.push((*value).to_owned()),
            InlineExpression::NumberLiteral { .. } => {}
        }
    }
}
