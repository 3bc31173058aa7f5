//! Runs a decision's examples on whichever program answers them.

use std::collections::BTreeSet;

use serde_json::Value;

use super::result::{Failure, Skipped, Tested, WrongReply};
use crate::adapter::compare::{Match, judge};
use crate::adapter::{Adapter, Program, StartError, Trouble, op_of, refusal};
use crate::base::error::Error;
use crate::code::{CodeCoverage, Machine, RuleCode, TRY};
use crate::finding::Party;
use crate::finding::example::{Reply, request_of, run_example};
use crate::play::Stop;
use crate::play::own::{OwnGame, Trier};
use crate::project::{GameChoice, Harness, NativeAdapter, Owner};
use crate::spec::{ANY_NUMBER, Decision, Example, SpecError};

pub struct Programs<'a> {
    harness: &'a Harness<'a>,
    /// With nothing planted: it tells a bad example from a wrong reply.
    sound: NativeAdapter<'a>,
    /// Absent when an outside engine, bot or server is what is tested.
    built_in: Option<NativeAdapter<'a>>,
    /// The documents' own code, which must give each example's reply too.
    code: Option<Machine>,
    /// Puts `game.try` to an engine that plays whole games.
    trier: Option<Trier>,
    pub engine: Option<Box<dyn Adapter>>,
    pub bot: Option<Box<dyn Adapter>>,
    /// A program broke down, in this decision if it had started. Nothing more is asked.
    pub trouble: Option<(Party, Trouble, Option<String>)>,
}

impl<'a> Programs<'a> {
    pub fn open(harness: &'a Harness<'a>, tests_built_in: bool) -> Result<Self, Error> {
        let code = RuleCode::of(harness.spec, harness.values)?;
        let code = code.as_ref().map(RuleCode::machine).transpose()?;
        let mut trouble = None;
        let mut start = |program: &Option<Program>, party| match program
            .as_ref()
            .filter(|_| trouble.is_none())
            .map(Program::start)
        {
            Some(Err(StartError::NotFound(error))) => Err(error),
            Some(Err(StartError::Broke(broke))) => {
                trouble = Some((party, broke, None));
                Ok(None)
            }
            started => Ok(started.and_then(Result::ok)),
        };
        Ok(Self {
            harness,
            code,
            trier: None,
            sound: NativeAdapter::new(harness.project, harness.values, harness.values),
            built_in: tests_built_in
                .then(|| NativeAdapter::new(harness.project, harness.values, &harness.planted)),
            engine: start(&harness.engine, Party::Engine)?,
            bot: start(&harness.bot, Party::Bot)?,
            trouble,
        })
    }

    pub fn try_examples_in(&mut self, own: Option<&GameChoice>) -> Result<(), Error> {
        let Harness {
            spec,
            values,
            engine,
            ..
        } = self.harness;
        let plays = |engine: &&Program| engine.offers().is_some_and(OwnGame::is_offered);
        if let Some((engine, own)) = engine.as_ref().filter(plays).zip(own)
            && self
                .engine
                .as_ref()
                .is_some_and(|engine| !engine.offers(TRY))
            && let Some(code) = RuleCode::of(spec, values)?
        {
            let setting = own.variety(self.harness).usual(values);
            self.trier = Some(Trier::new(engine, own.game.name(), &code, setting)?);
        }
        Ok(())
    }

    pub fn is_read_by_code(&self, id: &str) -> bool {
        let mut valued = self.code.iter().flat_map(|code| code.script().valued());
        valued.any(|valued| valued == id)
    }

    /// What the documents' code claims, with no evidence yet.
    pub fn claims(&self) -> Result<Option<CodeCoverage>, Error> {
        let Some(examples) = &self.code else {
            return Ok(None);
        };
        let unused = Machine::new(examples.script(), self.harness.values)?.take_coverage()?;
        Ok(Some(CodeCoverage::of(
            self.harness.spec,
            examples.script(),
            unused,
        )))
    }

    /// A bot that nothing would ask must not pass for tested.
    pub fn require_usable_bot(&self, games: &[(String, GameChoice)]) -> Result<(), Error> {
        let examples = self
            .harness
            .spec
            .decisions
            .iter()
            .flat_map(|decision| &decision.examples);
        let asked = examples.map(|example| op_of(&example.ask).to_owned());
        let of_games = games.iter().map(|(_, choice)| choice.game.move_op());
        let ops: BTreeSet<String> = asked
            .filter(|op| op.ends_with(".move"))
            .chain(of_games)
            .collect();
        match &self.bot {
            Some(bot) if !ops.iter().any(|op| bot.offers(op)) => Err(Error::new(match ops.is_empty() {
                true => "the bot would not be tested: no game is played, and no example asks for a move".to_owned(),
                false => format!("the bot would not be tested: it offers none of {}", Vec::from_iter(ops).join(", ")),
            })),
            _ => Ok(()),
        }
    }

    /// Whether the rule code or an outside program answers an operation, or might have.
    pub fn may_answer(&self, op: &str) -> bool {
        let mut outside = self.engine.iter().chain(&self.bot);
        self.code.as_ref().is_some_and(|code| code.answers(op))
            || self.trouble.is_some()
            || outside.any(|adapter| adapter.offers(op))
    }

    fn adapter_for(&mut self, op: &str) -> Option<(Party, &mut (dyn Adapter + 'a))> {
        match (&mut self.bot, &mut self.engine, &mut self.built_in) {
            (Some(bot), ..) if op.ends_with(".move") => Some((Party::Bot, bot.as_mut())),
            (_, Some(engine), _) => Some((Party::Engine, engine.as_mut())),
            (_, None, built_in) => built_in
                .as_mut()
                .map(|adapter| (Party::Engine, adapter as &mut dyn Adapter)),
        }
    }

    fn ask(&mut self, id: &str, example: &Example) -> Reply {
        if let Some((party, ..)) = &self.trouble {
            return Reply::Skipped(format!("the {} had broken down", party.name()));
        }
        let project = self.harness.project;
        let Some((party, adapter)) = self.adapter_for(op_of(&example.ask)) else {
            return Reply::Skipped("no engine is under test".to_owned());
        };
        run_example(project, adapter, example).unwrap_or_else(|trouble| {
            self.trouble = Some((party, trouble, Some(id.to_owned())));
            Reply::Skipped(format!("the {} broke down", party.name()))
        })
    }

    /// Runs one example, which stands in `file`, and adds its outcome to `tested`.
    pub fn test(
        &mut self,
        tested: &mut Tested,
        file: &str,
        example: &Example,
    ) -> Result<(), Error> {
        let op = op_of(&example.ask);
        let built_in = self.harness.project.operation(op);
        let request = request_of(self.harness.project, example);
        let reply = (self.code.as_ref())
            .map(|code| code.reply(&request, &example.expect, (file, example.line)));
        let Some(ours) = reply.transpose()?.flatten() else {
            return Ok(self.test_program(tested, file, example)?);
        };
        let mut fail = |actual: Value, cause: String, start: Option<Value>| {
            tested.failures.push(Failure::Example(Box::new(WrongReply {
                setting: Default::default(),
                name: example.name.clone(),
                file: file.to_owned(),
                line: example.line,
                picture: None,
                request: request.clone(),
                expected: example.expect.clone(),
                actual,
                cause,
                plays: None,
                by_code: start.is_none(),
                start,
            })));
            Ok(())
        };
        if let Match::Differs(cause) = judge(op, built_in, &example.expect, &ours) {
            return fail(ours, cause, None);
        }
        let is_for_program = self.is_for_program(op);
        let is_tried = op == TRY && self.trouble.is_none();
        let tried = match self
            .trier
            .as_mut()
            .filter(|_| is_tried)
            .zip(self.code.as_ref())
        {
            Some((trier, code)) => {
                let tried = trier.try_moves(&request, &ours).map_err(Stop::into_error)?;
                tried
                    .map(|reply| code.script().aligned(&example.expect, reply))
                    .map_err(Some)
            }
            // Once a program is named, the code's reply is no pass of that program's.
            None if is_for_program => return Ok(self.test_program(tested, file, example)?),
            None => Err(None),
        };
        match tried {
            Ok(theirs) => {
                if let Match::Differs(cause) = judge(op, built_in, &example.expect, &theirs) {
                    let cause = format!(
                        "{cause}. If no game can reach this position, add `engine: false` to the `ask`"
                    );
                    let start = self
                        .code
                        .as_ref()
                        .map(|code| code.completed(&request["position"]));
                    return fail(theirs, cause, start.transpose()?);
                }
            }
            Err(reason) => {
                tested.passed_by_code += 1;
                tested.not_asked = tested.not_asked.take().or(reason);
            }
        }
        tested.passed += 1;
        Ok(())
    }

    /// A bot is asked only for moves.
    fn is_for_program(&self, op: &str) -> bool {
        let Harness {
            project,
            engine,
            bot,
            ..
        } = self.harness;
        project.operation_owner(op) != Owner::Maker
            || engine.is_some()
            || (bot.is_some() && op.ends_with(".move"))
    }

    fn test_program(
        &mut self,
        tested: &mut Tested,
        file: &str,
        example: &Example,
    ) -> Result<(), SpecError> {
        let project = self.harness.project;
        let (actual, cause) = match self.ask(&tested.id, example) {
            Reply::Differs(actual, cause) => (actual, cause),
            Reply::Agrees => {
                tested.passed += 1;
                return Ok(());
            }
            Reply::Skipped(reason) => {
                // An engine may play only a part of a built-in game.
                let must_run = self.trouble.is_none()
                    && project.example_owner(&tested.id, example) == Owner::Maker;
                let skipped = Skipped::new(example.name.as_deref(), example.line, reason, must_run);
                tested.skipped.push(skipped);
                return Ok(());
            }
        };
        let op = op_of(&example.ask);
        let request = request_of(project, example);
        let is_native = project.operation_owner(op) != Owner::Maker;
        let table = is_native.then(|| self.sound.table_for(op)).flatten();
        let table = table.transpose().map_err(SpecError::clone)?;
        if is_native
            && example.expect.get("error").is_none()
            && let Some(cause) = refusal(&self.sound.answer(&request))
        {
            return Err(project.example_error(file, example, format!("`ask`: {cause}")));
        }
        tested.failures.push(Failure::Example(Box::new(WrongReply {
            setting: Default::default(),
            name: example.name.clone(),
            file: file.to_owned(),
            line: example.line,
            picture: table.and_then(|table| table.draw(&request)),
            request,
            expected: example.expect.clone(),
            actual,
            cause,
            by_code: false,
            start: None,
            plays: None,
        })));
        Ok(())
    }

    /// Whether the rules in force, with nothing planted, give another reply than this example.
    pub fn contradicts(&mut self, example: &Example) -> bool {
        let project = self.harness.project;
        project.operation_owner(op_of(&example.ask)) != Owner::Maker
            && matches!(
                run_example(project, &mut self.sound, example),
                Ok(Reply::Differs(..))
            )
    }

    /// The other option of a failing decision whose own examples all hold, if there is one.
    pub fn option_played(&mut self, decision: &Decision) -> Option<Value> {
        let values = self.harness.values;
        let mut others = decision
            .options
            .iter()
            .filter(|&option| option != ANY_NUMBER && Some(option) != values.get(&decision.id));
        let played = others.find(|&option| {
            let examples =
                decision.examples_under(&values.with_value(&decision.id, option.clone()));
            let replies: Vec<_> = examples
                .iter()
                .map(|example| self.ask(&decision.id, example))
                .collect();
            replies.iter().any(|reply| matches!(reply, Reply::Agrees))
                && !replies
                    .iter()
                    .any(|reply| matches!(reply, Reply::Differs(..)))
        });
        played.cloned()
    }
}
