//! One QuickJS runtime, with the prelude and a script in it. Only this module speaks to `rquickjs`.

mod meter;
mod native;
mod stopwatch;

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rquickjs::context::{EvalOptions, intrinsic};
use rquickjs::{Array, Context, Ctx, Exception, Function, Module, Object, Persistent, Value as Js};
use serde::Deserialize;
use serde_json::{Value, json};

pub use self::meter::{Meter, Reading, Readings, Signal};
use self::native::Converter;
use self::stopwatch::Stopwatch;
use super::choices::Choices;
use super::error::{CodeError, Lacking};
use super::limits::*;
use super::script::{Script, Unit};
use super::watchdog::{self, Activity};
use crate::base::text::{self, MIB, SpecError};
use crate::spec::Values;

/// Each module comes after those that it imports.
const PRELUDE: [(&str, &str); 34] = [
    ("json.mjs", include_str!("../prelude/json.mjs")),
    ("node.mjs", include_str!("../prelude/node.mjs")),
    ("sandbox.mjs", include_str!("../prelude/sandbox.mjs")),
    ("writes.mjs", include_str!("../prelude/writes.mjs")),
    ("moves.mjs", include_str!("../prelude/moves.mjs")),
    ("fields.mjs", include_str!("../prelude/fields.mjs")),
    ("draw.mjs", include_str!("../prelude/draw.mjs")),
    ("gauges.mjs", include_str!("../prelude/gauges.mjs")),
    ("memo.mjs", include_str!("../prelude/memo.mjs")),
    ("rules.mjs", include_str!("../prelude/rules.mjs")),
    ("call.mjs", include_str!("../prelude/call.mjs")),
    ("trials.mjs", include_str!("../prelude/trials.mjs")),
    ("steering.mjs", include_str!("../prelude/steering.mjs")),
    ("walk.mjs", include_str!("../prelude/walk.mjs")),
    ("showing.mjs", include_str!("../prelude/showing.mjs")),
    ("steady.mjs", include_str!("../prelude/steady.mjs")),
    ("outcomes.mjs", include_str!("../prelude/outcomes.mjs")),
    ("lists.mjs", include_str!("../prelude/lists.mjs")),
    ("follow.mjs", include_str!("../prelude/follow.mjs")),
    ("chance.mjs", include_str!("../prelude/chance.mjs")),
    ("judging.mjs", include_str!("../prelude/judging.mjs")),
    ("leading.mjs", include_str!("../prelude/leading.mjs")),
    ("logged.mjs", include_str!("../prelude/logged.mjs")),
    ("told.mjs", include_str!("../prelude/told.mjs")),
    ("inferring.mjs", include_str!("../prelude/inferring.mjs")),
    ("cheats.mjs", include_str!("../prelude/cheats.mjs")),
    ("table.mjs", include_str!("../prelude/table.mjs")),
    ("redraws.mjs", include_str!("../prelude/redraws.mjs")),
    ("swaps.mjs", include_str!("../prelude/swaps.mjs")),
    ("stretches.mjs", include_str!("../prelude/stretches.mjs")),
    ("plans.mjs", include_str!("../prelude/plans.mjs")),
    ("leaps.mjs", include_str!("../prelude/leaps.mjs")),
    ("guide.mjs", include_str!("../prelude/guide.mjs")),
    ("main.mjs", include_str!("../prelude/main.mjs")),
];

/// QuickJS aborts the process if `Promise` is left out.
type Intrinsics = (
    intrinsic::Eval,
    intrinsic::RegExp,
    intrinsic::Json,
    intrinsic::Proxy,
    intrinsic::MapSet,
    intrinsic::TypedArrays,
    intrinsic::Promise,
);

/// QuickJS asks whether to go on once in so many steps.
const STEPS_PER_POLL: u64 = 10_000;
/// A document's name in a stack trace, before its number.
const UNIT_NAME: &str = "document-";

/// A position inside the machine that made it. It never changes, and is cheap to clone.
#[derive(Clone)]
pub struct Position(Held);

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Position")
    }
}

/// A value that keeps its runtime alive. The fields are dropped in this order, as they must be.
#[derive(Clone)]
struct Held {
    value: Persistent<Js<'static>>,
    _context: Rc<Context>,
}

/// What the prelude's calls to Rust read and write.
pub struct Host {
    pub values: RefCell<Values>,
    pub choices: RefCell<Choices>,
    pub max_steps: Cell<u64>,
    pub activity: Arc<Activity>,
    pub meter: RefCell<Meter>,
    pub stopwatch: RefCell<Stopwatch>,
    /// The steps of all calls so far, and of the present one.
    pub work: Cell<u64>,
    steps: Cell<u64>,
    script: Arc<Script>,
}

/// A call that did not return.
pub struct Thrown {
    pub error: CodeError,
    /// It met a limit, so there is no point in running it again.
    pub exhausted: bool,
}

/// Which of a script's texts is run.
#[derive(Clone, Copy)]
pub enum Text {
    Probed,
    Gauged,
    /// With this mutant on.
    Mutable(usize),
}

pub struct Runtime {
    pub host: Rc<Host>,
    exports: Held,
    converter: Converter,
    /// Each [`Text`], once it has been needed.
    compiled: [OnceCell<Held>; 3],
    context: Rc<Context>,
}

/// What a function of the prelude can return.
pub trait Returned: Sized {
    fn read<'js>(runtime: &Runtime, ctx: &Ctx<'js>, value: Js<'js>) -> rquickjs::Result<Self>;
}

impl Returned for String {
    fn read<'js>(_: &Runtime, _: &Ctx<'js>, value: Js<'js>) -> rquickjs::Result<Self> {
        value.get()
    }
}

impl Returned for () {
    fn read<'js>(_: &Runtime, _: &Ctx<'js>, _: Js<'js>) -> rquickjs::Result<Self> {
        Ok(())
    }
}

impl Returned for Position {
    fn read<'js>(runtime: &Runtime, ctx: &Ctx<'js>, value: Js<'js>) -> rquickjs::Result<Self> {
        Ok(Self(Held::new(&runtime.context, ctx, value)))
    }
}

/// None for `undefined`.
impl<T: Returned> Returned for Option<T> {
    fn read<'js>(runtime: &Runtime, ctx: &Ctx<'js>, value: Js<'js>) -> rquickjs::Result<Self> {
        let value = Some(value).filter(|value| !value.is_undefined());
        value.map(|value| T::read(runtime, ctx, value)).transpose()
    }
}

impl Held {
    fn new<'js>(context: &Rc<Context>, ctx: &Ctx<'js>, value: Js<'js>) -> Self {
        Self {
            value: Persistent::save(ctx, value),
            _context: context.clone(),
        }
    }

    fn get<'js>(&self, ctx: &Ctx<'js>) -> rquickjs::Result<Js<'js>> {
        self.value.clone().restore(ctx)
    }
}

impl Runtime {
    pub fn new(script: &Arc<Script>) -> Result<Self, CodeError> {
        let host = Rc::new(Host {
            values: RefCell::default(),
            choices: RefCell::default(),
            max_steps: Cell::new(MAX_STEPS),
            activity: Activity::watch(script.clone()),
            meter: RefCell::default(),
            stopwatch: RefCell::default(),
            work: Cell::new(0),
            steps: Cell::new(0),
            script: script.clone(),
        });
        Self::around(host).map_err(|cause| {
            let cause = format!("JavaScript cannot be started: {cause}");
            SpecError::new(&script.blocks[0].file, 0, cause).into()
        })
    }

    fn around(host: Rc<Host>) -> rquickjs::Result<Self> {
        let quickjs = rquickjs::Runtime::new()?;
        quickjs.set_memory_limit(MAX_MEMORY_BYTES);
        quickjs.set_max_stack_size(MAX_STACK_BYTES);
        let polled = host.clone();
        quickjs.set_interrupt_handler(Some(Box::new(move || {
            polled.steps.set(polled.steps.get() + STEPS_PER_POLL);
            polled.work.set(polled.work.get() + STEPS_PER_POLL);
            polled.is_out_of_steps() || polled.activity.is_overdue()
        })));
        let context = Rc::new(Context::custom::<Intrinsics>(&quickjs)?);
        let exports = context.with(|ctx| -> rquickjs::Result<_> {
            let [modules @ .., (main_name, main)] = PRELUDE;
            for (name, source) in modules {
                Module::declare(ctx.clone(), name, source)?;
            }
            let (main, done) = Module::declare(ctx.clone(), main_name, main)?.eval()?;
            done.finish::<()>()?;
            let exports = main.namespace()?;
            let script = &host.script;
            let facts = json!({
                "unordered": script.unordered,
                "required": script.required,
                "mentioned": script.mentioned,
                "of_positions": script.of_positions,
                "indexed": script.indexed,
                "counters": script.blocks.len() + script.branches.len(),
                "gauges": script.gauges,
                "tallies": script.tallies,
            });
            let connect: Function = exports.get("connect")?;
            connect.call::<_, ()>((
                facts.to_string(),
                lend(&ctx, &host)?,
                native::scans(&ctx)?,
                meter::lend(&ctx, &host)?,
            ))?;
            Ok(Held::new(&context, &ctx, exports.into_value()))
        })?;
        Ok(Self {
            host,
            exports,
            converter: Converter::default(),
            compiled: Default::default(),
            context,
        })
    }

    /// Runs the script from its start. Returns what `load` in `main.mjs` does.
    pub fn load(&self, text: Text) -> Result<String, Thrown> {
        let (place, source, switch): (_, fn(&Unit) -> &str, _) = match text {
            Text::Probed => (0, |unit| &unit.probed, "-1".to_owned()),
            Text::Gauged => (1, |unit| &unit.gauged, "-1".to_owned()),
            Text::Mutable(mutant) => (2, |unit| &unit.mutable, mutant.to_string()),
        };
        self.enter(|ctx| {
            let compiled = &self.compiled[place];
            let documents = match compiled.get() {
                Some(documents) => documents,
                None => {
                    let documents = self.evaluate(ctx, source)?;
                    compiled.get_or_init(|| documents)
                }
            };
            let load = self.function(ctx, "load")?;
            load.call((switch, documents.get(ctx)?))
        })
    }

    fn evaluate(&self, ctx: &Ctx, source: fn(&Unit) -> &str) -> rquickjs::Result<Held> {
        let documents = Array::new(ctx.clone())?;
        for (index, unit) in self.host.script.units.iter().enumerate() {
            let mut options = EvalOptions::default();
            options.filename = Some(format!("{UNIT_NAME}{index}"));
            let function: Js = ctx.eval_with_options(source(unit), options)?;
            documents.set(index, function)?;
        }
        Ok(Held::new(&self.context, ctx, documents.into_value()))
    }

    /// It walks the whole heap.
    pub fn bytes_in_use(&self) -> usize {
        self.context.runtime().memory_usage().malloc_size as usize
    }

    /// Makes a `Box` of `main.mjs`.
    pub fn position(&self, json: &Value) -> Result<Position, Thrown> {
        self.enter(|ctx| {
            let boxed = Object::new(ctx.clone())?;
            boxed.set("position", self.converter.convert(ctx, json)?)?;
            Position::read(self, ctx, boxed.into_value())
        })
    }

    /// Calls a function of `main.mjs`.
    pub fn call<T: Returned>(
        &self,
        name: &str,
        text: &str,
        positions: &[&Position],
    ) -> Result<T, Thrown> {
        self.enter(|ctx| {
            let position = |index: usize| positions.get(index).map(|given| given.0.get(ctx));
            let arguments = (text, position(0).transpose()?, position(1).transpose()?);
            T::read(self, ctx, self.function(ctx, name)?.call(arguments)?)
        })
    }

    fn function<'js>(&self, ctx: &Ctx<'js>, name: &str) -> rquickjs::Result<Function<'js>> {
        self.exports.get(ctx)?.get::<Object>()?.get(name)
    }

    fn enter<T>(&self, call: impl FnOnce(&Ctx) -> rquickjs::Result<T>) -> Result<T, Thrown> {
        self.host.steps.set(0);
        let called = self.host.activity.during(|| {
            self.context.with(|ctx| {
                call(&ctx).map_err(|error| {
                    let value = match error {
                        rquickjs::Error::Exception => ctx.catch(),
                        other => Exception::from_message(ctx.clone(), &other.to_string())
                            .map_or_else(|_| ctx.catch(), Exception::into_value),
                    };
                    Held::new(&self.context, &ctx, value)
                })
            })
        });
        self.host.stopwatch.borrow_mut().stop();
        called.map_err(|exception| self.explain(&exception))
    }

    fn explain(&self, exception: &Held) -> Thrown {
        let host = &self.host;
        let (endless, overdue) = (host.is_out_of_steps(), host.activity.is_overdue());
        host.steps.set(0);
        // Describing the error takes memory, of which there may be none left.
        let quickjs = self.context.runtime();
        quickjs.set_memory_limit(2 * MAX_MEMORY_BYTES);
        let described = host.activity.during(|| {
            self.context.with(|ctx| {
                let describe = || -> rquickjs::Result<String> {
                    let describe = self.function(&ctx, "describe")?;
                    describe.call(("", exception.get(&ctx)?))
                };
                describe().map_err(|_| drop(ctx.catch())).ok()
            })
        });
        quickjs.run_gc();
        quickjs.set_memory_limit(MAX_MEMORY_BYTES);
        let failure: Described = described
            .and_then(|text| serde_json::from_str(&text).ok())
            .unwrap_or_default();

        let limit = if endless {
            let limit = host.max_steps.get() / 1_000_000;
            Some(format!(
                "the code took more than the limit of {limit} million steps in one call: does a loop never end?"
            ))
        } else if overdue {
            Some(watchdog::too_slow())
        } else {
            failure.limit()
        };
        Thrown {
            exhausted: limit.is_some(),
            error: failure.into_error(&host.script, limit),
        }
    }
}

impl Host {
    fn is_out_of_steps(&self) -> bool {
        self.steps.get() > self.max_steps.get()
    }

    fn draw(&self, ctx: &Ctx, choose: impl FnOnce(&mut Choices) -> u64) -> rquickjs::Result<f64> {
        let mut choices = self.choices.borrow_mut();
        if choices.count() >= MAX_DRAWS {
            let cause = format!("the code drew more than the limit of {MAX_DRAWS} times");
            return Err(Exception::throw_message(ctx, &cause));
        }
        Ok(choose(&mut choices) as f64)
    }

    fn value(&self, ctx: &Ctx, id: &str) -> rquickjs::Result<String> {
        let value = self.values.borrow().get(id).map(Value::to_string);
        value.ok_or_else(|| {
            let hint = text::suggestion(id, &self.script.valued);
            Exception::throw_message(ctx, &format!("no decision gives `{id}` a value{hint}"))
        })
    }
}

/// The `Host` of `sandbox.mjs`.
fn lend<'js>(ctx: &Ctx<'js>, host: &Rc<Host>) -> rquickjs::Result<Object<'js>> {
    let lent = Object::new(ctx.clone())?;
    macro_rules! lend {
        ($name:literal, |$host:ident $(, $argument:ident: $type:ty)*| $body:expr) => {{
            let $host = host.clone();
            lent.set($name, Function::new(ctx.clone(), move |$($argument: $type),*| $body)?)?;
        }};
    }
    lend!("choose", |host, ctx: Ctx, bound: f64| {
        host.draw(&ctx, |choices| choices.below(bound as u64))
    });
    lend!("skip", |host, ctx: Ctx, items: u32, wanted: u32| {
        host.draw(&ctx, |choices| choices.skip(items.into(), wanted.into()))
    });
    lend!("value", |host, ctx: Ctx, id: String| host.value(&ctx, &id));
    lend!("running", |host, block: usize, line: usize| {
        host.activity.whereabouts().rule = Some((block, line));
        host.stopwatch.borrow_mut().start(block);
    });
    lend!("examining", |host, position: String| {
        host.activity.whereabouts().position = position;
    });
    lend!("renew", |host| {
        host.steps.set(0);
        host.activity.renew();
    });
    lent.set("log", Function::new(ctx.clone(), log)?)?;
    Ok(lent)
}

/// `console.log`, which a rule may call millions of times.
fn log(line: String) {
    static LOGGED: AtomicUsize = AtomicUsize::new(0);
    match LOGGED.fetch_add(1, Relaxed) {
        ..MAX_LOGGED_LINES => eprintln!("{}", text::printable(&text::abridged(&line, 2000))),
        MAX_LOGGED_LINES => eprintln!("(no more of the rule code's `console` is shown)"),
        _ => {}
    }
}

/// What `describe` in `main.mjs` returns.
#[derive(Default, Deserialize)]
struct Described {
    message: String,
    name: Option<String>,
    stack: String,
    rule: Option<Running>,
    lacking: Option<Lacking>,
    subject: Value,
    #[serde(rename = "move")]
    played: Value,
}

#[derive(Deserialize)]
struct Running {
    kind: Option<String>,
    block: usize,
    line: usize,
}

impl Described {
    fn limit(&self) -> Option<String> {
        // With no memory left for an error, QuickJS throws null.
        let memory = ["out of memory", "string too long", "the code threw null"];
        if memory.iter().any(|words| self.message.contains(words)) {
            let limit = MAX_MEMORY_BYTES / MIB;
            Some(format!(
                "the code needs more than the limit of {limit} MiB of memory"
            ))
        } else if self.message.contains("call stack size") {
            Some(
                "calls or data are nested too deep: does a function call itself without end?"
                    .into(),
            )
        } else {
            None
        }
    }

    /// The innermost frame that is in a document: its number, and the line.
    fn frame(&self) -> Option<(usize, usize)> {
        let (_, rest) = self.stack.split_once(UNIT_NAME)?;
        let mut numbers = rest.split(|c: char| !c.is_ascii_digit()).map(str::parse);
        Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
    }

    fn into_error(self, script: &Script, limit: Option<String>) -> CodeError {
        let framed = self.frame().and_then(|(unit, line)| {
            let unit = script.units.get(unit)?;
            Some((&unit.file, line))
        });
        let running = self.rule.as_ref();
        let (file, line) = framed
            .or(running.map(|rule| (&script.blocks[rule.block].file, rule.line)))
            .unwrap_or((&script.blocks[0].file, 0));
        let (label, whole) = match running.and_then(|rule| rule.kind.as_deref()) {
            Some("answer") => ("Request", "request"),
            _ => ("Position", "position"),
        };
        let thrown = match &self.name {
            Some(name) => format!("{name}: {}", self.message),
            None if self.message.is_empty() => "the code failed, and cannot say why".to_owned(),
            None => self.message.clone(),
        };
        let thrown = text::abridged(&thrown, 500);
        let at = |cause| CodeError::from(SpecError::new(file, line, cause));
        let error = match (limit, &self.lacking) {
            (Some(limit), _) => at(limit),
            (None, Some(lacking)) => at(lacking.describe(whole)).with("Error", thrown),
            (None, None) => at(thrown),
        };
        error
            .with_json(label, &self.subject)
            .with_json("Move", &self.played)
    }
}
