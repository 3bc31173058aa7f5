//! Reads a step: a phrase such as `at 20s, north, east get`, and the value after its colon.

use super::super::transport::{CONNECT_KEYS, EMIT_KEYS, Transport, bytes_of_hex};
use super::step::{
    Act, Body, Expectation, Framing, Moment, REQUEST_KEYS, Span, Step, Timing, Wait,
};
use crate::spec::SpecError;
use crate::spec::pattern::{Pattern, Reference, Template, Yaml, unknown};

const VERBS: [&str; 13] = [
    "connects",
    "drops",
    "sends",
    "sends text",
    "sends bytes",
    "gets",
    "gets next",
    "gets no",
    "gets nothing",
    "catches up",
    "is dropped",
    "answers",
    "stops answering",
];

/// A document may have a sequence of one of these names, which then takes the verb's place.
const YIELDING_VERBS: [&str; 5] = [
    "requests",
    "sends hex",
    "gets last",
    "is refused",
    "goes silent",
];
pub const RESTART: &str = "server restarts";
const PLAY_OUT: &str = "the game is played out";
const LEGAL_MOVE: &str = "makes a legal move";

/// Reads steps, given the names of the document's sequences.
pub struct Grammar<'a> {
    pub sequences: Vec<&'a str>,
    pub transport: &'a Transport,
}

/// A step's phrase and value, on their way to becoming a [`Body`].
#[derive(Clone, Copy)]
struct Written<'a> {
    at: Yaml<'a>,
    phrase: &'a str,
    value: Option<Yaml<'a>>,
}

impl<'a> Written<'a> {
    fn value(self) -> Result<Yaml<'a>, SpecError> {
        let cause = || format!("`{}` needs a value after a colon", self.phrase);
        self.value.ok_or_else(|| self.at.error(cause()))
    }

    fn bare<T>(self, step: T) -> Result<T, SpecError> {
        match self.value {
            Some(_) => Err(self.at.error(format!("`{}` takes no value", self.phrase))),
            None => Ok(step),
        }
    }

    fn word(self, text: &str) -> Result<Template, SpecError> {
        Template::word(text.trim()).map_err(|cause| self.at.error(cause))
    }

    fn words(self, text: &str) -> Result<Vec<Template>, SpecError> {
        text.split(',').map(|word| self.word(word)).collect()
    }

    /// Parsed as text, so that a bare `20` is refused rather than read as 20 ms.
    fn span(self, text: &str) -> Result<Span, SpecError> {
        let span = Template::parse(text.trim()).map(Span);
        span.map_err(|cause| self.at.error(cause))
    }

    fn moment(self, text: &str) -> Result<Moment, SpecError> {
        let (span, mark) = match text.split_once(" after ") {
            Some((span, mark)) => (span, Some(mark.trim().to_owned())),
            None => (text, None),
        };
        let span = self.span(span)?;
        Ok(Moment { span, mark })
    }

    fn wait(self, text: &str) -> Result<Wait, SpecError> {
        if let Some(moment) = text.strip_prefix("until just before ") {
            self.moment(moment).map(Wait::UntilJustBefore)
        } else if let Some(moment) = text.strip_prefix("until ") {
            self.moment(moment).map(Wait::Until)
        } else {
            self.span(text).map(Wait::For)
        }
    }

    fn act(self, verb: &str, timing: Timing, transport: &Transport) -> Result<Act, SpecError> {
        let pattern = || Pattern::read(self.value()?);
        let details = || self.value.map_or(Ok(Pattern::Any), Pattern::read);
        let send = |framing| Ok(Act::Send(framing, Template::read(self.value()?)?));
        let expectation = match verb {
            "gets" => Expectation::Frame(pattern()?),
            "gets next" => Expectation::NextFrame(pattern()?),
            "gets no" => Expectation::Silence(Some(Pattern::read_unwanted(self.value()?)?)),
            "gets nothing" => self.bare(Expectation::Silence(None))?,
            "is dropped" => Expectation::Closing(details()?),
            _ if !matches!(timing, Timing::Now) => return Err(self.untimed()),
            "gets last" => Expectation::LastFrame(pattern()?),
            "is refused" => Expectation::Refusal(details()?),
            "connects" => return self.connect(transport),
            "requests" => return self.request(),
            "goes silent" => return self.bare(Act::GoSilent),
            "sends hex" => return self.hex(),
            "drops" => return self.bare(Act::Drop),
            "sends" => {
                check_frame(self.value()?, transport)?;
                return send(Framing::Frame);
            }
            "sends text" => return send(Framing::Text),
            "sends bytes" => return send(Framing::Bytes),
            "catches up" => return self.bare(Act::CatchUp),
            "stops answering" => return self.bare(Act::StopAnswering),
            _ => return self.answer(transport),
        };
        let is_silence = matches!(expectation, Expectation::Silence(_));
        if !matches!(timing, Timing::Now) && matches!(timing, Timing::For(_)) != is_silence {
            return Err(self.untimed());
        }
        Ok(Act::Expect(timing, expectation))
    }

    fn connect(self, transport: &Transport) -> Result<Act, SpecError> {
        if let Some(how) = self.value.filter(|how| how.as_str().is_none()) {
            how.only(&CONNECT_KEYS)?;
            let mut fields = how.map()?.into_iter();
            if let Some((key, at)) = fields.find(|(key, _)| !transport.connect_keys().contains(key))
            {
                return Err(at.error(format!(
                    "`{key}` goes with another `transport`; under this one, `connects` takes {}",
                    transport.connect_keys().join(", ")
                )));
            }
        }
        Ok(Act::Connect {
            how: self.value.map(Template::read).transpose()?,
            may_be_refused: false,
        })
    }

    fn request(self) -> Result<Act, SpecError> {
        let request = self.value()?;
        if request.as_str().is_none() {
            request.only(&REQUEST_KEYS)?;
            request.required("path")?;
            let mut bodies = ["json", "form", "text"]
                .iter()
                .filter_map(|key| request.get(key));
            if let Some(second) = bodies.nth(1) {
                return Err(second.error("a request has one of `json`, `form` and `text`"));
            }
        }
        Ok(Act::Request(Template::read(request)?))
    }

    fn hex(self) -> Result<Act, SpecError> {
        let digits = Template::read(self.value()?)?;
        if let Template::Literal(digits) = &digits {
            bytes_of_hex(digits).map_err(|cause| self.at.error(cause))?;
        }
        let frame = Template::Object(vec![("hex".into(), digits)]);
        Ok(Act::Send(Framing::Bytes, frame))
    }

    fn answer(self, transport: &Transport) -> Result<Act, SpecError> {
        let rule = self.value()?;
        rule.only(&["on", "with"])?;
        check_frame(rule.required("with")?, transport)?;
        Ok(Act::Answer {
            on: Pattern::read(rule.required("on")?)?,
            with: Template::read(rule.required("with")?)?,
        })
    }

    fn untimed(self) -> SpecError {
        self.at.error(
            "`at`, `after` and `within` go with `gets`, `gets next` and `is dropped`; \
             `for` goes with `gets no` and `gets nothing`",
        )
    }
}

/// Refuses what the transport could not send.
pub fn check_frame(frame: Yaml, transport: &Transport) -> Result<(), SpecError> {
    let is_value = |yaml: Yaml| yaml.as_str().is_some_and(|text| text.starts_with('$'));
    if *transport != Transport::SocketIo || is_value(frame) {
        return Ok(());
    }
    frame.only(&EMIT_KEYS)?;
    if frame.get("reply").is_none() {
        frame.required("event")?;
    }
    match frame.get("args") {
        Some(args) if args.as_list().is_none() && !is_value(args) => {
            Err(args.error("`args` is a list, even of one"))
        }
        _ => Ok(()),
    }
}

/// Lets the `connects` before each `is refused` be refused.
fn pair_refusals(steps: &mut [Step]) -> Result<(), SpecError> {
    let is_refusal = |step: &Step| {
        matches!(
            step.body,
            Body::Act(_, Act::Expect(_, Expectation::Refusal(_)))
        )
    };
    for index in 0..steps.len() {
        let (before, [step, ..]) = steps.split_at_mut(index) else {
            break;
        };
        match (
            is_refusal(step),
            before.last_mut().map(|last| &mut last.body),
        ) {
            (false, _) => {}
            (true, Some(Body::Act(_, Act::Connect { may_be_refused, .. }))) => {
                *may_be_refused = true
            }
            (true, _) => {
                let cause = "`is refused` must come straight after `connects`";
                return Err(SpecError::new(&step.file, step.line, cause));
            }
        }
    }
    Ok(())
}

/// The body of `let`.
pub fn assignments(values: Yaml) -> Result<Body, SpecError> {
    let values = values.map()?.into_iter().map(|(name, value)| {
        let target = Reference::target(name).map_err(|cause| value.error(cause))?;
        Ok((target, Template::read(value)?))
    });
    values.collect::<Result<_, _>>().map(Body::Let)
}

impl Grammar<'_> {
    pub fn steps(&self, list: Yaml) -> Result<Vec<Step>, SpecError> {
        let mut steps = list.each(|step| self.step(step))?;
        pair_refusals(&mut steps)?;
        if steps.is_empty() {
            return Err(list.error("expected at least one step"));
        }
        Ok(steps)
    }

    fn step(&self, at: Yaml) -> Result<Step, SpecError> {
        let (phrase, value) = match (at.as_str(), at.as_map().as_deref()) {
            (Some(phrase), _) => (phrase, None),
            (_, Some(&[(phrase, value)])) => (phrase, Some(value)),
            _ => return Err(at.error("a step is a phrase, or one phrase, a colon and a value")),
        };
        self.phrase(at, phrase, value)
    }

    pub fn phrase(&self, at: Yaml, phrase: &str, value: Option<Yaml>) -> Result<Step, SpecError> {
        let phrase = phrase.split_whitespace().collect::<Vec<_>>().join(" ");
        let body = self.body(Written {
            at,
            phrase: &phrase,
            value,
        })?;
        Ok(Step {
            file: at.file.to_owned(),
            line: at.line,
            phrase,
            body,
        })
    }

    fn body(&self, step: Written) -> Result<Body, SpecError> {
        if let Some(sequence) = find(&self.sequences, step.phrase) {
            return call(step, Vec::new(), sequence);
        }
        let (keyword, rest) = step.phrase.split_once(' ').unwrap_or((step.phrase, ""));
        if let ("for", Some((name, items))) = (keyword, rest.split_once(" in "))
            && let Ok(Reference { name, fields }) = Reference::target(name)
            && fields.is_empty()
        {
            let (items, steps) = (step.words(items)?, self.steps(step.value()?)?);
            return Ok(Body::For { name, items, steps });
        }
        match keyword {
            "mark" => step.bare(Body::Mark((!rest.is_empty()).then(|| rest.to_owned()))),
            "wait" => step.bare(Body::Wait(step.wait(rest)?)),
            "check" => Ok(Body::Check(step.word(rest)?, Pattern::read(step.value()?)?)),
            "suppose" if rest.starts_with('$') => Ok(Body::Suppose(
                step.word(rest)?,
                Pattern::read(step.value()?)?,
            )),
            "repeat" => Ok(Body::Repeat(step.word(rest)?, self.steps(step.value()?)?)),
            "let" if rest.is_empty() => assignments(step.value()?),
            "together" if rest.is_empty() => self.steps(step.value()?).map(Body::Together),
            "server" if step.phrase == RESTART && find(&self.sequences, rest).is_none() => {
                step.bare(Body::Restart)
            }
            "the" if step.phrase == PLAY_OUT => step.bare(Body::PlayOut),
            "at" | "after" | "within" | "for" => {
                let cause =
                    format!("expected a comma after the time, as in `{keyword} 20s, north …`");
                let (time, action) = rest.split_once(',').ok_or_else(|| step.at.error(cause))?;
                let timing = match keyword {
                    "at" => Timing::At(step.moment(time)?),
                    "after" => Timing::After(step.span(time)?),
                    "within" => Timing::Within(step.span(time)?),
                    _ => Timing::For(step.span(time)?),
                };
                self.action(step, action.trim(), timing)
            }
            _ => self.action(step, step.phrase, Timing::Now),
        }
    }

    fn action(&self, step: Written, text: &str, timing: Timing) -> Result<Body, SpecError> {
        // The names end at the first space that follows no comma.
        let gap = text
            .match_indices(' ')
            .find(|(at, _)| !text[..*at].ends_with(','));
        let (who, verb) = text.split_at(gap.map_or(text.len(), |(at, _)| at));
        let (who, verb) = (step.words(who)?, verb.trim());
        let sequence = find(&self.sequences, verb);
        let yielding = find(&YIELDING_VERBS, verb).filter(|_| sequence.is_none());
        if let Some(verb) = find(&VERBS, verb).or(yielding) {
            return Ok(Body::Act(who, step.act(verb, timing, self.transport)?));
        }
        match sequence {
            Some(_) if !matches!(timing, Timing::Now) => Err(step.untimed()),
            Some(sequence) => call(step, who, sequence),
            None if find(&[LEGAL_MOVE], verb).is_some() => match timing {
                Timing::Now => step.bare(Body::LegalMove(who)),
                _ => Err(step.untimed()),
            },
            None => {
                let verbs = || {
                    VERBS
                        .iter()
                        .chain(&YIELDING_VERBS)
                        .chain(&[RESTART, "together", PLAY_OUT, LEGAL_MOVE])
                };
                let known = || verbs().chain(&self.sequences).copied();
                let is_near = crate::base::text::nearest(text, known()).is_some();
                let word = if is_near || verb.is_empty() {
                    text
                } else {
                    verb
                };
                Err(step.at.error(unknown("step or sequence", word, known())))
            }
        }
    }

    /// The verb or earlier sequence that `name` could not be told from.
    pub fn clash(&self, name: &str) -> Option<&str> {
        find(&VERBS, name).or_else(|| find(&self.sequences, name))
    }
}

fn call(step: Written, who: Vec<Template>, sequence: &str) -> Result<Body, SpecError> {
    Ok(Body::Call {
        who,
        sequence: sequence.to_owned(),
        arguments: step.value.map(Template::read).transpose()?,
    })
}

/// The one of `names` that `phrase` is, with its first word in the singular or the plural.
fn find<'a>(names: &[&'a str], phrase: &str) -> Option<&'a str> {
    let wanted = stem(phrase);
    names.iter().copied().find(|name| stem(name) == wanted)
}

fn stem(phrase: &str) -> (&str, &str) {
    let (verb, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
    let verb = match verb {
        "are" => "is",
        "have" => "has",
        other => other,
    };
    let verb = verb.strip_suffix("ies").unwrap_or(verb);
    (verb.trim_end_matches(['s', 'e', 'y']), rest)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;
    use crate::spec::Node;
    use crate::spec::pattern::Scope;

    fn read(phrase: &str, has_value: bool) -> Result<Body, SpecError> {
        let node = Node::parse("{path: x}", "rules.md", 7).unwrap();
        let at = Yaml::new("rules.md", &node);
        let grammar = Grammar {
            sequences: vec!["signs in", "requests"],
            transport: &Transport::WebSocket,
        };
        Ok(grammar.phrase(at, phrase, has_value.then_some(at))?.body)
    }

    #[test]
    fn a_sequence_takes_the_place_of_a_yielding_verb() {
        assert!(matches!(read("ana requests", true), Ok(Body::Call { .. })));
        assert!(matches!(
            read("ana, ben go silent", false),
            Ok(Body::Act(_, Act::GoSilent))
        ));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn names_and_times_come_out_as_written_whatever_the_spacing(
            names in prop::collection::vec("[b-eñ][a-z0-9]{0,2}", 1..4),
            comma in select(&[",", ", ", ",   "][..]),
            gap in " {1,3}",
            seconds in 0..100_000u64,
            verb in select(&["gets", "get", "gets next", "are dropped"][..]),
        ) {
            let phrase = format!("after{gap}{seconds}s,{gap}{}{gap}{verb}", names.join(comma));
            let Ok(Body::Act(who, Act::Expect(Timing::After(span), _))) = read(&phrase, true) else {
                return Err(TestCaseError::fail(phrase));
            };
            let scope = Scope::default();
            let who: Vec<_> = who.iter().map(|name| name.fill(&scope).unwrap()).collect();
            prop_assert_eq!(json!(who), json!(names));
            prop_assert_eq!(span.millis(&scope), Ok(seconds * 1000));
        }

        #[test]
        fn any_phrase_is_read_or_refused_at_its_line(
            words in prop::collection::vec(
                "at|after|for|in|wait|until|just|before|mark|let|check|together|server|restarts\
                 |gets|no|is|refused|sends|hex|signs|ana,?|,|\\$[a-z.{]{0,3}|[0-9]{1,2}s?,?|.{0,3}",
                0..6,
            ),
            has_value: bool,
        ) {
            if let Err(error) = read(&words.join(" "), has_value) {
                prop_assert!(error.to_string().starts_with("rules.md:7"), "{error}");
            }
        }
    }

    #[test]
    fn a_verb_is_the_same_with_or_without_its_s() {
        for (one, many) in [
            ("catches up", "catch up"),
            ("is dropped", "are dropped"),
            ("tries again", "try again"),
            ("passes", "pass"),
            ("leaves", "leave"),
            ("plays", "play"),
        ] {
            assert_eq!(find(&[one], many), Some(one));
        }
        assert_eq!(find(&["gets no"], "gets nothing"), None);
    }
}
