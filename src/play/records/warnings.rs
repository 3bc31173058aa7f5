//! The warnings of one file, each said once however many records give it.

use crate::spec::SpecError;

pub const UNCHECKED_RESULT: &str =
    "the moves stop before the end of play, so the result was not checked";

/// Further kinds are only counted.
const MAX_KINDS: usize = 50;

#[derive(Default)]
pub struct Warnings {
    kinds: Vec<Kind>,
    left_out: u64,
}

struct Kind {
    text: String,
    first_line: usize,
    later: u64,
}

impl Warnings {
    /// `line` is where the record starts.
    pub fn add(&mut self, line: usize, warnings: impl IntoIterator<Item = String>) {
        for text in warnings {
            if let Some(kind) = self.kinds.iter_mut().find(|kind| kind.text == text) {
                kind.later += 1;
            } else if self.kinds.len() < MAX_KINDS {
                self.kinds.push(Kind {
                    text,
                    first_line: line,
                    later: 0,
                });
            } else {
                self.left_out += 1;
            }
        }
    }

    pub fn lines(&self, file: &str) -> Vec<String> {
        let said = self.kinds.iter().map(|kind| {
            let later = match kind.later {
                0 => String::new(),
                1 => " (and in 1 later record)".to_owned(),
                later => format!(" (and in {later} later records)"),
            };
            SpecError::new(file, kind.first_line, format!("{}{later}", kind.text)).to_string()
        });
        let more = (self.left_out > 0).then(|| format!("{file}: {} more warnings", self.left_out));
        said.chain(more).collect()
    }
}
