//! Something to say, before a language is chosen.

use std::borrow::Cow;

/// A Fluent message id with its arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    pub id: Cow<'static, str>,
    pub arguments: Vec<(&'static str, Argument)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Number(i64),
    /// Shown as it is, and usable as a selector.
    Text(String),
    /// Translated first, such as a card's name inside a sentence.
    Phrase(Phrase),
}

impl Phrase {
    pub fn new(id: impl Into<Cow<'static, str>>) -> Self {
        Self {
            id: id.into(),
            arguments: Vec::new(),
        }
    }

    #[must_use]
    pub fn with(mut self, name: &'static str, argument: impl Into<Argument>) -> Self {
        self.arguments.push((name, argument.into()));
        self
    }
}

macro_rules! number_argument {
    ($($number:ty),*) => {$(
        impl From<$number> for Argument {
            fn from(number: $number) -> Self {
                Self::Number(number as i64)
            }
        }
    )*};
}
number_argument!(u8, u16, u32, usize, i32);

impl From<&str> for Argument {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Argument {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Phrase> for Argument {
    fn from(phrase: Phrase) -> Self {
        Self::Phrase(phrase)
    }
}
