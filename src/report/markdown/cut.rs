//! What stays of a report that is too long: failures first, then warnings, then the rest.

use super::{block, head, paragraphs};
use crate::base::text::abridged;
use crate::play::language::Language;
use crate::report::{Block, Case, Outline, Status, count};

/// Kept free for the notice that the report is cut.
const NOTICE_BYTES: usize = 300;
/// One huge reply must not crowd out the other failures.
const MAX_BLOCK_BYTES: usize = 4_000;
const MAX_SUMMARY_CHARS: usize = 300;
/// The blank line between two blocks.
const GAP_BYTES: usize = 2;

/// The bytes that are still free.
struct Room(usize);

impl Room {
    fn take(&mut self, text: &str) -> bool {
        let left = self.0.checked_sub(text.len() + GAP_BYTES);
        left.map(|left| self.0 = left).is_some()
    }
}

pub fn report(outline: &Outline, language: Language, max_bytes: usize) -> String {
    let mut room = Room(max_bytes.saturating_sub(NOTICE_BYTES));
    let of_status = |status| -> Vec<&Block> {
        let blocks = outline.blocks.iter();
        blocks.filter(|block| urgency(block) == status).collect()
    };
    let failures = of_status(Some(Status::Fail));
    let mut parts = urgent(&failures, language, &mut room);
    let notice = notice(parts.len(), failures.len());
    parts.extend(urgent(&of_status(Some(Status::Warn)), language, &mut room));
    for each in of_status(None) {
        let text = block(each, language);
        if !room.take(&text) {
            parts.extend(opening(each, &text, room.0.saturating_sub(GAP_BYTES)));
            break;
        }
        parts.push(text);
    }
    paragraphs(std::iter::once(notice).chain(parts))
}

fn notice(named: usize, failures: usize) -> String {
    let mut notice = "This report is cut to fit, with any failures first.".to_owned();
    if named < failures {
        let [named, failures] = [named, failures].map(|number| count(number as u64));
        notice += &format!(" It names {named} of the {failures}.");
    }
    notice + " For all of it, use `--html` or `--format text`."
}

fn urgency(block: &Block) -> Option<Status> {
    let status = match block {
        Block::Case(case) if !case.quiet => case.status,
        Block::Status(status, _) => *status,
        Block::Warning(_) => Status::Warn,
        _ => return None,
    };
    (status >= Status::Warn).then_some(status)
}

/// A line for each block while there is room. Only then do the first of them get their evidence.
fn urgent(blocks: &[&Block], language: Language, room: &mut Room) -> Vec<String> {
    let line = |each: &&Block| match each {
        Block::Case(case) => {
            let summary = abridged(&case.summary, MAX_SUMMARY_CHARS);
            head(&case.clone().summary(summary))
        }
        other => block(other, language),
    };
    let lines = blocks.iter().map(line);
    let mut parts: Vec<String> = lines.take_while(|line| room.take(line)).collect();
    for (part, each) in parts.iter_mut().zip(blocks) {
        if let Block::Case(case) = each {
            let evidence = evidence(case, language);
            if !room.take(&evidence) {
                break;
            }
            *part = paragraphs([std::mem::take(part), evidence]);
        }
    }
    parts
}

fn evidence(case: &Case, language: Language) -> String {
    let mut room = Room(4 * MAX_BLOCK_BYTES);
    let blocks = case.body.blocks.iter().filter_map(|each| {
        let text = block(each, language);
        match text.len() <= MAX_BLOCK_BYTES {
            true => Some(text),
            false => opening(each, &text, MAX_BLOCK_BYTES),
        }
    });
    paragraphs(blocks.filter(|text| room.take(text)))
}

/// The first lines of `text`, which is the block drawn whole, if they can stand alone.
fn opening(block: &Block, text: &str, max_bytes: usize) -> Option<String> {
    let (fewest_lines, ending) = match block {
        Block::Bullets(_) | Block::Facts(_) => (1, "\n…".to_owned()),
        Block::Table(_) => (3, "\n…".to_owned()),
        // The last line closes the fence.
        Block::Code(_) | Block::Replay(_) | Block::Timeline(_) => {
            (2, format!("…\n{}", text.lines().last()?))
        }
        _ => return None,
    };
    let end = text.floor_char_boundary(max_bytes.checked_sub(ending.len())?);
    let kept = &text[..=text[..end].rfind('\n')?];
    (kept.lines().count() >= fewest_lines).then(|| format!("{kept}{ending}"))
}
