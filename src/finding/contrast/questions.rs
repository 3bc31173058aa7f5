//! What can be asked of the code, and a digest of what one version answers.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde_json::{Value, json};

use super::positions::{Positions, Use};
use super::shrink::Lists;
use super::{Oracle, Version};
use crate::adapter::op_of;
use crate::base::{Dice, interrupt};
use crate::code::{Choices, CodeError, Machine, Position, RuleKind, TRY, moves};
use crate::spec::Spec;

/// Of each operation that has a `rule.inputs`, for each game of the search.
const REQUESTS_PER_GAME: u64 = 2;
/// Deals and moves that draw are also tried with so many random draws.
const RANDOM_DEALS: u64 = 20;
const RANDOM_DRAWS: u64 = 2;
/// With no `rule.offer`, each position is also tried with so many moves from other positions.
const OTHER_MOVES: usize = 4;

pub struct Questions {
    /// The shortest first.
    pub(super) probes: Vec<Probe>,
    pub(super) lists: Lists,
    /// The positions that came up in a game.
    played: BTreeSet<Arc<str>>,
    offers_moves: bool,
}

pub(super) struct Probe {
    pub subject: Subject,
    answers: Vec<(Question, u64)>,
}

pub(super) enum Subject {
    Deal,
    Position(Arc<str>),
    /// With the choices that drew it, unless an example gave it.
    Request(Value, Option<Vec<u64>>),
}

/// A seed stands for random draws. With none, each draw makes its first choice, as in an example.
#[derive(PartialEq)]
pub(super) enum Question {
    Deal(Option<u64>),
    Legal,
    Result,
    Broken,
    View(Option<usize>),
    Move(Value, Option<u64>),
    Reply,
}

impl Questions {
    /// What the version cannot answer is left out: an example's position may lack most fields.
    pub fn new(
        version: &Version,
        spec: &Spec,
        positions: &Positions,
        games: u64,
    ) -> Result<Self, CodeError> {
        let machine = &version.machine;
        let mut asked = Vec::new();
        if machine.has(RuleKind::Start) {
            let seeds = [None].into_iter().chain((0..RANDOM_DEALS).map(Some));
            asked.push((Subject::Deal, seeds.map(Question::Deal).collect()));
        }
        let drawn = requests(version, spec, games.saturating_mul(REQUESTS_PER_GAME))?.into_iter();
        let ask = |(request, choices)| (Subject::Request(request, choices), vec![Question::Reply]);
        let mut sized: Asked = drawn.map(ask).collect();
        sized.extend(about_positions(version, spec, positions));
        sized.sort_by_key(|(subject, _)| match subject {
            Subject::Position(json) => json.len(),
            Subject::Request(request, _) => request.to_string().len(),
            Subject::Deal => 0,
        });
        let probes = asked
            .into_iter()
            .chain(sized)
            .take_while(|_| !interrupt::requested());
        let probes = probes.map(|(subject, questions)| Probe::new(version, subject, questions));
        let played = positions.0.iter().filter(|seen| seen.seed.is_some());
        Ok(Self {
            played: played.map(|seen| seen.json.clone()).collect(),
            offers_moves: machine.has(RuleKind::Offer),
            probes: probes.filter(|probe| !probe.answers.is_empty()).collect(),
            lists: Lists::of(positions),
        })
    }

    /// Keeps an example's `ask` from the engine unless a game is known to get there, since a right
    /// engine may make anything of a position that was cut down.
    pub fn keep_from_engine(&self, ask: &mut Value) {
        let is_reached = self.played.contains(ask["position"].to_string().as_str())
            && (self.offers_moves || ask["moves"].is_null());
        if op_of(ask) == TRY && !ask["position"].is_null() && !is_reached {
            ask["engine"] = false.into();
        }
    }

    /// How many positions and requests there are.
    pub fn count(&self) -> usize {
        self.probes.len()
    }
}

type Asked = Vec<(Subject, Vec<Question>)>;

/// A request, and the choices that drew it.
type Request = (Value, Option<Vec<u64>>);

/// The requests that the code answers: those of the examples, and `count` draws of each operation.
pub fn requests(version: &Version, spec: &Spec, count: u64) -> Result<Vec<Request>, CodeError> {
    let answered = version.machine.operations(RuleKind::Answer);
    let mut all = BTreeMap::new();
    let examples = spec.decisions.iter().flat_map(|one| &one.examples);
    for ask in examples.map(|example| &example.ask) {
        all.insert(ask.to_string(), (ask.clone(), None));
    }
    for op in version.machine.operations(RuleKind::Inputs) {
        for seed in (0..count).take_while(|_| !interrupt::requested()) {
            let mut choices = Choices::random(Dice::new(seed));
            let request = version.run(|machine| machine.inputs(&op, &mut choices))?;
            all.insert(request.to_string(), (request, Some(choices.made())));
        }
    }
    let all = all.into_values();
    let all = all.filter(|(request, _)| answered.iter().any(|op| op == op_of(request)));
    Ok(all.collect())
}

fn about_positions(version: &Version, spec: &Spec, positions: &Positions) -> Asked {
    let kinds = [
        RuleKind::Offer,
        RuleKind::Result,
        RuleKind::Always,
        RuleKind::View,
    ];
    let [offers, ends, holds, shows] = kinds.map(|kind| version.machine.has(kind));
    let seats = spec.seats(version.values()).ok().flatten().unwrap_or(2);
    let played = positions.0.iter().filter_map(|seen| match &seen.use_for {
        Use::Playing(played) if !offers => Some(played),
        _ => None,
    });
    let mut other_moves = played.cycle();
    let mut all = BTreeMap::<Arc<str>, Vec<Question>>::new();
    for (number, seen) in positions.0.iter().enumerate() {
        let (mut questions, mut moves) = (Vec::new(), Vec::new());
        if let Use::Playing(played) = &seen.use_for {
            moves.push(played.clone());
        } else {
            questions.extend(offers.then_some(Question::Legal));
            questions.extend(ends.then_some(Question::Result));
            questions.extend(holds.then_some(Question::Broken));
            // The seats and a spectator, who comes last, take turns.
            let viewers = [number / 2, number / 2 + 1]
                .into_iter()
                .map(|turn| turn % (seats + 1));
            let viewers = viewers.map(|viewer| Some(viewer).filter(|&seat| seat < seats));
            questions.extend(viewers.filter(|_| shows).map(Question::View));
            moves.extend(other_moves.by_ref().take(OTHER_MOVES).cloned());
        }
        if matches!(seen.use_for, Use::Everything) {
            let legal = |machine: &Machine| machine.legal(&machine.position_from_text(&seen.json)?);
            moves.extend(version.run(legal).iter().flatten().flat_map(moves::ends));
        }
        questions.extend(moves.into_iter().map(|played| Question::Move(played, None)));
        let known = all.entry(seen.json.clone()).or_default();
        for question in questions {
            if !known.contains(&question) {
                known.push(question);
            }
        }
    }
    let asked = |(json, questions)| (Subject::Position(json), questions);
    all.into_iter().map(asked).collect()
}

impl Probe {
    fn new(version: &Version, subject: Subject, mut questions: Vec<Question>) -> Self {
        let (position, mut answers) = (subject.position(version), Vec::new());
        let mut next = 0;
        while next < questions.len() {
            let question = std::mem::replace(&mut questions[next], Question::Reply);
            next += 1;
            let Some((digest, has_drawn)) = subject.answer(version, position.as_ref(), &question)
            else {
                continue;
            };
            if let (Question::Move(played, None), true) = (&question, has_drawn) {
                let seeds = (0..RANDOM_DRAWS).map(|draw| Some(digest.wrapping_add(draw)));
                questions.extend(seeds.map(|seed| Question::Move(played.clone(), seed)));
            }
            answers.push((question, digest));
        }
        Self { subject, answers }
    }

    /// The questions to which a version does not give the very same text.
    pub fn answered_otherwise(&self, version: &Version) -> Vec<&Question> {
        let position = self.subject.position(version);
        let differs = |(question, digest): &&(Question, u64)| {
            let answer = self.subject.answer(version, position.as_ref(), question);
            answer.is_none_or(|(other, _)| other != *digest)
        };
        let differing = self.answers.iter().filter(differs);
        differing.map(|(question, _)| question).collect()
    }

    /// The `ask` of an example, and the field of its reply. None if no example can ask it.
    pub fn as_example(&self, question: &Question) -> Option<(Value, &'static str)> {
        let mut ask = json!({ "op": TRY });
        match &self.subject {
            Subject::Request(request, _) => return Some((request.clone(), "")),
            Subject::Position(json) => ask["position"] = serde_json::from_str(json).ok()?,
            Subject::Deal => {}
        }
        let part = match question {
            Question::Deal(Some(_)) | Question::Move(_, Some(_)) | Question::Reply => return None,
            Question::Deal(None) => "position",
            Question::Legal => "legal",
            Question::Result => "result",
            Question::Broken => "broken",
            Question::View(seat) => {
                ask["seat"] = json!(seat);
                "view"
            }
            Question::Move(played, None) => {
                ask["moves"] = json!([moves::to_example(played)]);
                "position"
            }
        };
        Some((ask, part))
    }
}

impl Subject {
    fn position(&self, version: &Version) -> Option<Position> {
        match self {
            Self::Position(json) => version.run(|machine| machine.position_from_text(json)).ok(),
            _ => None,
        }
    }

    /// A digest of the answer, and whether the code drew. None if the code fails.
    fn answer(
        &self,
        version: &Version,
        position: Option<&Position>,
        question: &Question,
    ) -> Option<(u64, bool)> {
        let mut choices = match question {
            Question::Deal(Some(seed)) | Question::Move(_, Some(seed)) => {
                Choices::random(Dice::new(*seed))
            }
            _ => Choices::default(),
        };
        let answer = version.run(|machine| {
            Ok(match (question, position, self) {
                (Question::Deal(_), ..) => machine.json(&machine.start(&mut choices)?)?,
                (_, _, Self::Request(request, _)) => machine.answer(op_of(request), request)?,
                (Question::Legal, Some(at), _) => {
                    let legal = machine.legal(at)?;
                    json!(legal.iter().map(Value::to_string).collect::<BTreeSet<_>>())
                }
                (Question::Result, Some(at), _) => machine.result(at)?.into(),
                (Question::Broken, Some(at), _) => {
                    machine.broken_always(at)?.map(|rule| rule.name()).into()
                }
                (Question::View(seat), Some(at), _) => machine.view(at, *seat)?,
                (Question::Move(played, _), Some(at), _)
                    if machine.refusal(at, played)?.is_none() =>
                {
                    machine.json(&machine.apply(at, played, &mut choices)?)?
                }
                _ => Value::Null,
            })
        });
        let mut hasher = DefaultHasher::new();
        answer.ok()?.to_string().hash(&mut hasher);
        Some((hasher.finish(), choices.count() > 0))
    }
}
