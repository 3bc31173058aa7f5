//! A document's rule code as an oracle, under some values and with one mutant or none.

use std::cell::RefCell;
use std::rc::Rc;

use serde_json::{Value, json};

use super::replies::{Blames, WrongReply};
use super::{Finding, Input, Oracle};
use crate::adapter::compare::{Match, agrees, judge};
use crate::adapter::{op_of, refusal};
use crate::base::Dice;
use crate::code::{Change, Choices, CodeError, Machine, RuleCode, RuleKind, shrink_choices};
use crate::play::GeneralCheck;
use crate::play::drawing::Drawing;
use crate::project::{Harness, Project};
use crate::spec::Values;
use crate::spec::pattern::difference;

/// The stream of chance from which a request is drawn.
const STREAM: u64 = 5;
/// Of each operation.
const SAMPLED_INPUTS: u64 = 150;

/// What shrinking may spend on a `rule.inputs` that throws, in draws. One that draws again until two
/// items differ throws only at the limit of a million, and so uses this up at once.
const MOST_WASTE: usize = 1_000_000;
const COST_OF_THROW: usize = 1_000;

/// Versions that are made from one another take turns on one machine.
#[derive(Clone)]
pub struct Version<'a> {
    project: &'a Project,
    pub machine: Rc<Machine>,
    rules: Rc<Switches>,
    /// What the machine plays by now. None after an error, when it must be loaded anew.
    loaded: Rc<RefCell<Option<Rc<Switches>>>>,
}

struct Switches {
    values: Values,
    mutant: Option<usize>,
}

impl<'a> Version<'a> {
    /// The code as it is written, on a machine of its own.
    pub fn new(project: &'a Project, code: &RuleCode) -> Result<Self, CodeError> {
        let machine = Rc::new(code.machine()?);
        machine.set_strict(false);
        let rules = Rc::new(Switches {
            values: code.values.clone(),
            mutant: None,
        });
        Ok(Self {
            project,
            machine,
            loaded: Rc::new(RefCell::new(Some(rules.clone()))),
            rules,
        })
    }

    /// The code under other values, and then with a change if there is one.
    pub fn with(&self, values: &Values, change: Option<&Change>) -> Result<Self, CodeError> {
        let rules = Rc::new(Switches {
            values: change.map_or_else(|| values.clone(), |change| change.applied_to(values)),
            mutant: change.and_then(Change::mutant),
        });
        let version = Self {
            rules,
            ..self.clone()
        };
        version.run(|_| Ok(()))?;
        Ok(version)
    }

    pub fn run<T>(
        &self,
        work: impl FnOnce(&Machine) -> Result<T, CodeError>,
    ) -> Result<T, CodeError> {
        let loaded = self.loaded.take();
        if !loaded.is_some_and(|loaded| Rc::ptr_eq(&loaded, &self.rules)) {
            self.machine.switch(&self.rules.values, self.rules.mutant)?;
        }
        self.loaded.replace(Some(self.rules.clone()));
        work(&self.machine).inspect_err(|_| drop(self.loaded.take()))
    }

    /// The reply to an example's `ask`. For `game.try`, `part` is the field that is wanted.
    pub(super) fn reply(&self, ask: &Value, part: &str) -> Result<Value, String> {
        let wanted = match part {
            "" => json!({}),
            part => json!({ part: null }),
        };
        match self.run(|machine| machine.reply(ask, &wanted, ("", 0))) {
            Ok(Some(reply)) => Ok(reply),
            Ok(None) => Err("no rule answers this".to_owned()),
            Err(error) => Err(error.at().cause.clone()),
        }
    }

    /// Whether the reply is as an example expects. None if no rule answers it.
    pub fn passes(
        &self,
        ask: &Value,
        expect: &Value,
        place: (&str, usize),
    ) -> Result<Option<bool>, CodeError> {
        let reply = self.run(|machine| machine.reply(ask, expect, place))?;
        Ok(reply.map(|reply| matches!(judge(op_of(ask), None, expect, &reply), Match::Exact)))
    }

    /// The request that an operation's `rule.inputs` makes of these choices, with its answer.
    pub fn input(&self, op: &str, choices: &mut Choices) -> Result<Input, CodeError> {
        self.run(|machine| {
            let request = machine.inputs(op, choices)?;
            let expected = machine.answers(op).then(|| machine.answer(op, &request));
            Ok(Input {
                expected: expected.transpose()?,
                request,
                choices: choices.made(),
            })
        })
    }

    /// The same for the choices of a seed.
    pub fn drawn(&self, op: &str, seed: u64) -> Result<Input, CodeError> {
        self.machine.set_seed(Some(seed));
        let input = self.input(op, &mut Choices::random(Dice::for_play(seed, STREAM)));
        self.machine.set_seed(None);
        input
    }
}

impl Oracle for Version<'_> {
    fn values(&self) -> &Values {
        &self.rules.values
    }

    fn answer(&self, request: &Value) -> Option<Value> {
        self.reply(request, "").ok()
    }

    /// The engine may add fields, and word a refusal as it likes.
    fn agrees(&self, request: &Value, expected: &Value, actual: &Value) -> bool {
        let aligned = || self.machine.script().aligned(expected, actual.clone());
        let known = self
            .project
            .operation(op_of(request))
            .map_or(&[][..], std::slice::from_ref);
        match is_refusal(expected) {
            true => is_refusal(actual),
            false => {
                agrees(known, request, expected, actual)
                    || agrees(known, request, expected, &aligned())
            }
        }
    }

    fn changes(&self) -> Vec<Change> {
        Change::of_script(&self.project.spec, self.values(), self.machine.script())
    }

    fn under(&self, change: &Change) -> Option<Self> {
        self.with(self.values(), Some(change)).ok()
    }

    fn inputs(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<Input> {
        let mut ops = self.machine.operations(RuleKind::Inputs);
        ops.retain(|op| wanted(op));
        let drawn = |op| (0..SAMPLED_INPUTS).filter_map(move |seed| self.drawn(op, seed).ok());
        ops.iter().map(String::as_str).flat_map(drawn).collect()
    }

    /// Only what `rule.inputs` can draw is known to be a sound request.
    fn shrink(&self, input: &Input, still: &mut dyn FnMut(&Value) -> bool) -> Value {
        let (op, mut smallest) = (op_of(&input.request), input.request.clone());
        let mut waste = 0;
        // Choices on which the generator throws are passed over, until they have cost too much.
        let generate = |choices: &mut Choices| {
            let request = self.run(|machine| machine.inputs(op, choices));
            if request.is_err() {
                waste += COST_OF_THROW + choices.count();
            }
            match request {
                Err(error) if waste > MOST_WASTE => Err(error),
                request => Ok(request.ok()),
            }
        };
        let _ = shrink_choices(input.choices.clone(), generate, |request| {
            let Some(request) = request else { return false };
            let is_taken = still(request);
            if is_taken {
                smallest = request.clone();
            }
            is_taken
        });
        smallest
    }
}

impl Blames for Version<'_> {
    /// With no change to explain it, it is the fault of the decision that gives the answer.
    fn finding(
        &self,
        harness: &Harness<'_>,
        wrong: WrongReply,
        change: Option<&Change>,
    ) -> Finding {
        let (request, actual) = (wrong.input.request, wrong.actual);
        let (op, expected) = (op_of(&request), self.answer(&request).unwrap_or_default());
        let mut rules = self.machine.rules().into_iter();
        let answer =
            rules.find(|rule| rule.kind == RuleKind::Answer && rule.op.as_deref() == Some(op));
        let decision = wrong
            .decision
            .or(answer.and_then(|rule| rule.origin.decision));
        let decision = decision.as_deref().unwrap_or(GeneralCheck::Reference.id());

        let mut shown = self.machine.script().aligned(&expected, actual.clone());
        if let Value::Object(fields) = &mut shown {
            fields.retain(|name, _| expected.get(name).is_some());
        }
        let mut cause = match (refusal(&actual), difference(&expected, &shown, &[])) {
            (Some(_), _) => format!("the engine refuses a sound `{op}`"),
            (None, Some(found)) => format!("a wrong reply to `{op}`: {found}"),
            (None, None) => format!("a wrong reply to `{op}`"),
        };
        if let Some(mutant) = change.filter(|change| change.mutant().is_some()) {
            cause += &format!("; {}", mutant.likeness());
        }
        Finding {
            picture: Drawing::of(&self.project.spec, [&request]).picture(&request, None),
            request: Some(request),
            expected: Some(expected),
            actual: Some(actual),
            ..Finding::new(harness, decision, wrong.party, cause)
        }
    }
}

pub(super) fn is_refusal(reply: &Value) -> bool {
    !matches!(reply["error"], Value::Null | Value::Bool(false))
}
