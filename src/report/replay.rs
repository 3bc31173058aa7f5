//! A hand move by move. Its JSON is a record, unless it is one seat's view.

use rustc_hash::FxHashSet;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Case, Outline, Report, Status, Step, count, finding, plural};
use crate::adapter::to_reply;
use crate::base::text::brief;
use crate::commands::replay::{Replay, Replays};
use crate::play::drawing::Drawing;
use crate::play::language::{Language, say};
use crate::play::own::UNNAMED;
use crate::play::records::UNREADABLE;
use crate::play::walk::Frame;
use crate::play::{Phrase, Record};
use crate::spec::SpecError;

/// So many are named of the moves that one decision rules out, and of the legal ones. The JSON has
/// them all.
const NAMED_FORBIDDEN: usize = 24;
const NAMED_LEGAL: usize = 48;

/// One record is its own report. The list of several comes from a [`JsonStream`].
impl Serialize for Replays {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.shown.as_slice() {
            [only] if self.is_single() => json_of(only),
            _ => json!({}),
        }
        .serialize(serializer)
    }
}

impl Replays {
    fn is_single(&self) -> bool {
        self.counts.replayed + self.counts.unreadable == 1
    }
}

/// Writes the JSON of a file's records as they are judged, since together they may not fit in memory.
#[derive(Default)]
pub struct JsonStream {
    /// Held back, because one record alone is printed with no list around it.
    first: Option<String>,
    is_open: bool,
}

impl JsonStream {
    /// The text to print for the next record.
    pub fn push(&mut self, verdict: Result<&Replay, &SpecError>) -> String {
        let json = match verdict {
            Ok(replay) => json_of(replay),
            Err(error) => json!({ "line": error.line, "error": error.cause }),
        };
        let item = format!("\n{json:#}").replace('\n', "\n    ");
        if self.is_open {
            return format!(",{item}");
        }
        let Some(first) = self.first.take() else {
            self.first = Some(item);
            return String::new();
        };
        self.is_open = true;
        format!("{{\n  \"records\": [{first},{item}")
    }

    /// The rest of the text. `report` is the JSON of the [`Replays`].
    pub fn finish(&self, report: String) -> String {
        match report.strip_prefix('{').filter(|_| self.is_open) {
            Some(fields) => format!("\n  ],{fields}"),
            None => report,
        }
    }
}

fn json_of(replay: &Replay) -> Value {
    let mut json = match replay.viewer {
        None => to_reply(&replay.record),
        Some(seat) => view_of(replay, seat),
    };
    for (place, frame) in replay.seen().enumerate() {
        if !frame.ruled_out.is_empty() && replay.viewer.is_none_or(|viewer| viewer == frame.seat) {
            let groups = by_decision(frame).into_iter();
            json["moves"][place]["ruled_out"] =
                groups.map(|(id, moves)| (id, json!(moves))).collect();
        }
    }
    // A finding may show any seat's cards.
    if !replay.failures.is_empty() && replay.viewer.is_none() {
        json["failures"] = to_reply(&replay.failures);
    }
    json
}

fn view_of(replay: &Replay, seat: usize) -> Value {
    let moves = replay.seen().map(|frame| {
        let mut made = frame.recorded();
        if frame.seat != seat {
            (made.legal, made.reason) = (None, None);
        }
        let mut made = to_reply(&made);
        if let Some(view) = &frame.position {
            made["view"] = view.clone();
        }
        made
    });
    json!({
        "game": replay.record.game,
        "seat": seat,
        "moves": moves.collect::<Vec<_>>(),
        "result": replay.record.result,
    })
}

/// The forbidden moves, under each decision that forbids some.
fn by_decision(frame: &Frame) -> Vec<(&str, Vec<&Value>)> {
    let mut groups: Vec<(&str, Vec<&Value>)> = Vec::new();
    let mut seen = FxHashSet::default();
    for (other, decision) in frame.ruled_out.iter().filter(|&one| seen.insert(one)) {
        match groups.iter_mut().find(|(id, _)| id == decision) {
            Some((_, moves)) => moves.push(other),
            None => groups.push((decision, vec![other])),
        }
    }
    groups
}

/// About `most` words for some moves. In a longer list, a row of amounts is given by its ends.
fn named<'a>(moves: impl IntoIterator<Item = &'a Value>, most: usize) -> Vec<String> {
    let all = Vec::from_iter(moves.into_iter().map(brief));
    if all.len() <= most {
        return all;
    }
    let (mut words, mut left) = (Vec::new(), all.len());
    for row in all.chunk_by(|one, next| is_one_more(one, next)) {
        match row {
            _ if words.len() >= most => break,
            [first, _, _, .., last] => words.extend([first.clone(), "…".to_owned(), last.clone()]),
            few => words.extend_from_slice(few),
        }
        left -= row.len();
    }
    words.extend((left > 0).then(|| format!("(+{left})")));
    words
}

/// Whether two texts differ only in their last number, and by one.
fn is_one_more(one: &str, next: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let (head, tail) = one.split_at(one.trim_end_matches(|c| !is_digit(c)).len());
    let (start, digits) = head.split_at(head.trim_end_matches(is_digit).len());
    (digits.parse::<u32>())
        .is_ok_and(|number| next == format!("{start}{}{tail}", u64::from(number) + 1))
}

/// Such as "play.follow-suit rules out 2C 9D".
fn exclusions(frame: &Frame, language: Language) -> Option<String> {
    let sentence = |(decision, moves): (&str, Vec<&Value>)| {
        let phrase = Phrase::new("replay-rules-out").with("decision", decision);
        say(
            language,
            &phrase.with("moves", named(moves, NAMED_FORBIDDEN).join(" ")),
        )
    };
    let sentences: Vec<String> = by_decision(frame).into_iter().map(sentence).collect();
    (!sentences.is_empty()).then(|| sentences.join("; "))
}

/// What a picture leaves out of a position, as far as it differs from the position `before`.
fn undrawn(drawing: &Drawing, position: &Value, before: Option<&Value>) -> Option<String> {
    let unchanged = before.map_or(Vec::new(), |before| drawing.undrawn(before));
    // The next move says who is on turn.
    let is_news = |part: &(String, Value)| {
        !unchanged.contains(part) && (before.is_none() || part.0 != "seat")
    };
    let news = drawing.undrawn(position).into_iter().filter(is_news);
    let news: Vec<String> = news
        .map(|(path, value)| format!("{path}: {}", finding::json(&value)))
        .collect();
    (!news.is_empty()).then(|| news.join(", "))
}

fn seat_name(language: Language, seat: usize) -> String {
    say(language, &Phrase::new("seat").with("seat", seat))
}

fn shown_as(replay: &Replay, language: Language) -> String {
    let phrase = match replay.viewer {
        Some(_) => Phrase::new("replay-view"),
        None => Phrase::new("replay-position"),
    };
    say(language, &phrase)
}

/// `next` is what follows the move, in a game that is known as data.
fn step(replay: &Replay, frame: &Frame, next: Option<&Value>, language: Language) -> Step {
    // Another seat's legal moves, and the reason for them, would give its cards away.
    let open = Some(frame).filter(|_| replay.viewer.is_none_or(|viewer| viewer == frame.seat));
    let why = open
        .and_then(|frame| frame.why.as_ref())
        .map(|why| say(language, why))
        .or_else(|| exclusions(open?, language));
    let advice = open
        .and_then(|frame| frame.advice.as_ref())
        .map(|advice| match *advice == frame.made {
            true => Phrase::new("replay-bot-agrees"),
            false => Phrase::new("replay-bot-would-play").with("move", brief(advice)),
        })
        .map(|phrase| say(language, &phrase));
    let view = frame
        .view
        .as_ref()
        .filter(|_| replay.drawing.is_none())
        .map(|view| Phrase::new("replay-view-was").with("view", finding::json(view)))
        .map(|phrase| say(language, &phrase));
    let next = next.filter(|_| !frame.broken);
    let next = next.and_then(|next| match &replay.drawing {
        Some(drawing) => undrawn(drawing, next, frame.position.as_ref()),
        None => Some(format!(
            "{} {}",
            shown_as(replay, language),
            finding::json(next)
        )),
    });
    let remarks = frame.remarks.iter().map(|remark| say(language, remark));
    Step {
        section: frame.section.as_ref().map(|title| say(language, title)),
        actor: seat_name(language, frame.seat),
        action: brief(&frame.made),
        legal: named(open.iter().flat_map(|frame| &frame.legal), NAMED_LEGAL),
        reason: why.into_iter().chain(advice).collect::<Vec<_>>().join(". "),
        remarks: view.into_iter().chain(remarks).chain(next).collect(),
        picture: (frame.position.is_none() || replay.drawing.is_some())
            .then(|| frame.picture.clone()),
        broken: frame.broken,
    }
}

fn title(replay: &Replay) -> String {
    let Record {
        game,
        variant,
        title,
        seed,
        ..
    } = &replay.record;
    let engine = replay.engine.as_ref().filter(|_| game == UNNAMED);
    let game = engine.map_or(game, |(name, _)| name);
    let game = variant
        .as_ref()
        .map_or(game.clone(), |variant| format!("{game}:{variant}"));
    let seed = seed
        .filter(|_| replay.viewer.is_none())
        .map(|seed| format!("seed {seed}"));
    let viewer = replay.viewer.map(|seat| format!("as seat {seat} saw it"));
    [Some(game), seed, viewer, title.clone()]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(", ")
}

fn tell(replay: &Replay, language: Language, outline: &mut Outline) {
    let (picture, remarks) = (&replay.opening.picture, &replay.opening.remarks);
    outline.heading(title(replay));
    if !remarks.is_empty() {
        outline.bullets(remarks.iter().map(|remark| say(language, remark)));
    }
    if !replay.players.is_empty() {
        let players = replay
            .players
            .iter()
            .enumerate()
            .map(|(seat, name)| format!("{}: {name}", seat_name(language, seat)));
        outline.note(players.collect::<Vec<_>>().join(", "));
    }
    match (&replay.opening.position, &replay.drawing) {
        (Some(position), None) => {
            _ = outline.fact(shown_as(replay, language), finding::json(position))
        }
        (position, drawing) => {
            outline.picture(picture.clone());
            let drawn = drawing.as_ref().zip(position.as_ref());
            if let Some(rest) = drawn.and_then(|(drawing, first)| undrawn(drawing, first, None)) {
                outline.note(rest);
            }
        }
    }
    let next = replay.seen().skip(1).map(|frame| &frame.position);
    let steps = replay.seen().zip(next.chain([&replay.closing.position]));
    let steps: Vec<Step> = steps
        .map(|(frame, next)| step(replay, frame, next.as_ref(), language))
        .collect();
    match replay.viewer.filter(|_| replay.opening.position.is_none()) {
        None => {
            outline.replay(steps);
        }
        Some(_) => tell_with_pictures(replay, steps, outline),
    }
    if replay.drawing.is_some() && !replay.frames.is_empty() && replay.failures.is_empty() {
        outline
            .note("After the last move:")
            .picture(replay.closing.picture.clone());
    }
    if let Some(result) = replay
        .record
        .result
        .as_ref()
        .filter(|_| replay.opening.position.is_some())
    {
        outline.fact("Result", finding::json(result));
    }
    if let Some((name, answers)) = &replay.engine {
        let compared = answers.map(|answers| format!(", {} compared", plural(answers, "answer")));
        outline.fact("Engine", format!("{name}{}", compared.unwrap_or_default()));
    }
    for found in &replay.failures {
        outline.case(finding::case(found));
    }
    if replay.failures.is_empty() {
        outline.case(Case::new(Status::Pass, title(replay)).quiet());
    }
}

/// One seat's view also says what it knew as each part began, and at the end.
fn tell_with_pictures(replay: &Replay, steps: Vec<Step>, outline: &mut Outline) {
    let parts: Vec<_> = steps.chunk_by(|_, next| next.section.is_none()).collect();
    for (place, part) in parts.iter().enumerate() {
        outline.replay(part.iter().cloned());
        let after = parts
            .get(place + 1)
            .and_then(|next| next[0].picture.as_ref());
        outline.picture(after.unwrap_or(&replay.closing.picture).clone());
    }
}

/// What the report says of the records that it does not show.
fn tell_the_rest(replays: &Replays, outline: &mut Outline) {
    let counts = &replays.counts;
    let later = counts.replayed - replays.shown.len() as u64;
    if later > 0 {
        outline.heading(format!(
            "{}, not shown move by move",
            plural(later, "later record")
        ));
        let shown = replays.shown.iter().map(|replay| replay.failures.len());
        if counts.failures == shown.sum::<usize>() as u64 {
            outline.case(Case::new(Status::Pass, plural(later, "later record")).quiet());
        }
    }
    for found in &replays.later_failures {
        outline.case(finding::case(found));
    }
    if counts.unreadable > 0 {
        outline.heading("Not replayed");
    }
    for error in &replays.unreadable {
        let case = Case::new(Status::Fail, UNREADABLE).at(&error.file, error.line);
        outline.case(case.summary(&error.cause));
    }
    let shown = replays.shown.iter().map(|replay| replay.failures.len());
    let listed = shown.sum::<usize>() + replays.later_failures.len() + replays.unreadable.len();
    let unlisted = counts.failures + counts.unreadable - listed as u64;
    if unlisted > 0 {
        outline.note(format!("--format json has {} more.", count(unlisted)));
    }
}

impl Report for Replays {
    fn outline(&self, language: Language) -> Outline {
        let mut outline = Outline::new();
        for replay in &self.shown {
            tell(replay, language, &mut outline);
        }
        tell_the_rest(self, &mut outline);
        let counts = &self.counts;
        let moves = plural(counts.moves, "move");
        let played = match self.shown.as_slice() {
            _ if !self.is_single() => format!("{}, {moves}", plural(counts.replayed, "record")),
            [only] if !only.finished && only.failures.is_empty() => {
                format!("{moves}, stopping before the end")
            }
            _ => moves,
        };
        let judged = match counts.failures {
            0 => format!("{played}: all legal"),
            failures => format!("{played}: {}", plural(failures, "failure")),
        };
        outline.verdict(match (counts.replayed, counts.unreadable) {
            (_, 0) => judged,
            (0, unreadable) => format!("{} could not be read", plural(unreadable, "record")),
            (_, unreadable) => format!("{judged}; {} more could not be read", count(unreadable)),
        });
        outline
    }

    fn passed(&self) -> bool {
        self.counts.failures + self.counts.unreadable == 0
    }
}
