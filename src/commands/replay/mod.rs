//! One game, move by move: played afresh from its seed, or followed from a record.

mod file;
mod follow;
mod setup;

pub use file::{ReplayError, Replays, choice_of, locate, replay_entry, replay_file};

use std::path::Path;

use serde_json::Value;

use self::follow::Follower;
use self::setup::{KEPT_GAMES, Programs, Setup, Setups};
use super::fuzz::FuzzPlan;
use crate::base::error::Error;
use crate::finding::{Breakdown, Finding, Ledger, Mismatch, diagnose};
use crate::play::drawing::{Choice, Drawing};
use crate::play::walk::{Case, Frame, GameRunner, Transcript, Walk};
use crate::play::{
    Breach, Counts, Game, Origin, Party, Phrase, Picture, Purpose, Record, Stop, Table,
};
use crate::project::{GameChoice, Harness};
use crate::spec::SpecError;

/// How the warning about a record's fingerprint starts.
pub const OTHER_RULES: &str = "this record was made under other rules";

const OTHER_DEAL: &str = "the documents dealt this seed themselves. If the record comes from an \
                          engine, name it with --engine, or give the record its `position`";

pub struct Replay {
    /// What was played, up to and including a move that breaks a rule.
    pub record: Record,
    /// Who sat at each seat. Empty for a record.
    pub players: Vec<String>,
    pub viewer: Option<usize>,
    pub opening: Scene,
    pub frames: Vec<Frame>,
    pub closing: Scene,
    pub finished: bool,
    /// How a game that is known as data was drawn, if any of it could be.
    pub drawing: Option<Drawing>,
    /// The name of the outside engine, and how many of its replies were compared if it was asked
    /// single requests.
    pub engine: Option<(String, Option<u64>)>,
    pub failures: Vec<Finding>,
    pub warnings: Vec<String>,
}

/// A position as the viewer is shown it, drawn or as data.
#[derive(Default)]
pub struct Scene {
    pub picture: Picture,
    pub position: Option<Value>,
    pub remarks: Vec<Phrase>,
}

impl Replay {
    /// The moves that the viewer learns of.
    pub fn seen(&self) -> impl Iterator<Item = &Frame> {
        let is_open = |frame: &Frame| self.viewer.is_none_or(|viewer| viewer == frame.seat);
        self.frames
            .iter()
            .filter(move |frame| !frame.secret || is_open(frame))
    }
}

/// How a record is read.
#[derive(Clone, Copy)]
pub struct ReplayOptions<'a> {
    /// What the command line gives: a file's path, or the record itself.
    pub file: &'a str,
    pub viewer: Option<usize>,
    /// Whatever is amiss fails, even if the record was made under other rules.
    pub strict: bool,
}

impl<'a> ReplayOptions<'a> {
    pub fn is_record_itself(&self) -> bool {
        self.file.trim_start().starts_with('{') && !Path::new(self.file).exists()
    }

    /// What messages call the file.
    pub fn name(&self) -> &'a str {
        match self.is_record_itself() {
            true => "argument",
            false => self.file,
        }
    }
}

/// Where a record departs from the rules.
pub struct Divergence {
    /// The move's place in the record, from 1. None for its deal or its result.
    pub number: Option<usize>,
    pub breach: Breach,
}

/// The first place at which a record departs from the rules of `table`.
pub fn divergence(
    game: &dyn Game,
    table: &dyn Table,
    record: &Record,
    file: &str,
) -> Result<Option<Divergence>, Stop> {
    let (runner, script) = (GameRunner::open(None, game, table)?, record.script());
    let mut walk = runner.deal(Case::of(Origin::of_record(record, &script)))?;
    let mut follower = Follower::new(record, true);
    let breach = match follower.follow(&mut walk) {
        Err(Stop::Breach(breach)) => Some(Breach {
            cause: follower.locate(file, &breach.cause),
            ..*breach
        }),
        other => other.map(|()| walk.playout.doubt())?,
    };
    let number = follower.at.map(|(number, _)| number);
    Ok(breach.map(|breach| Divergence { number, breach }))
}

/// The game that `fuzz` plays as the first case of `plan`, with every check.
pub fn replay_seed(
    harness: &Harness<'_>,
    plan: &FuzzPlan,
    viewer: Option<usize>,
) -> Result<Replay, Error> {
    let case = Case {
        viewer,
        ..Case::of(plan.reviewed(0, Purpose::Narrate))
    };
    let play = |walk: &mut Walk<'_>| walk.play_to_end(&mut Counts::default());
    let mut replay = replay_once(harness, &plan.choice, case, play).map_err(Stop::into_error)?;
    let failures = replay.failures.into_iter();
    replay.failures = failures
        .map(|finding| plan.locate(harness, 0, finding))
        .collect();
    replay.record.seed = Some(plan.seed);
    Ok(replay)
}

/// Replays the records of one job, and keeps its programs running between them.
struct Replayer<'s, 'h> {
    setups: &'s Setups<'h>,
    /// By the place of their setup.
    running: [Option<Programs<'s>>; KEPT_GAMES],
}

impl<'s, 'h> Replayer<'s, 'h> {
    fn new(setups: &'s Setups<'h>) -> Self {
        Self {
            setups,
            running: Default::default(),
        }
    }

    /// An earlier record may have left something behind in a program. So a failure is believed
    /// only of fresh ones, and does not depend on which job had which records.
    fn judge(
        &mut self,
        harness: &Harness<'h>,
        choice: &GameChoice,
        record: &Record,
        options: ReplayOptions<'_>,
    ) -> Result<Replay, ReplayError> {
        let were_used = harness.tests_outsiders() && self.running.iter().any(Option::is_some);
        let replay = replay_record(self, harness, choice, record, options)?;
        if replay.failures.is_empty() || !were_used {
            return Ok(replay);
        }
        self.running = Default::default();
        replay_record(self, harness, choice, record, options)
    }

    fn replay(
        &mut self,
        harness: &Harness<'h>,
        choice: &GameChoice,
        case: Case<'_>,
        play: impl FnOnce(&mut Walk<'_>) -> Result<(), Stop>,
    ) -> Result<Replay, Stop> {
        match self.setups.find(harness, choice)? {
            Some((place, setup)) => replay(setup, &mut self.running[place], case, play),
            None => replay_once(harness, choice, case, play),
        }
    }
}

fn replay_record<'h>(
    replayer: &mut Replayer<'_, 'h>,
    harness: &Harness<'h>,
    choice: &GameChoice,
    record: &Record,
    options: ReplayOptions<'_>,
) -> Result<Replay, ReplayError> {
    let ours = || harness.values.fingerprint();
    let theirs = record.setup.get("rules").and_then(Value::as_str);
    let theirs = theirs.filter(|&theirs| theirs != ours());
    let mut follower = Follower::new(record, options.strict || theirs.is_none());
    follower.is_pinned = options.strict;
    follower.warnings.extend(
        theirs.map(|theirs| format!("{OTHER_RULES} ({theirs}), and is replayed under {}", ours())),
    );
    let script = record.script();
    let case = Case {
        viewer: options.viewer,
        suspects: &record.attempts,
        ..Case::of(Origin {
            purpose: Purpose::Narrate,
            is_reviewed: true,
            ..Origin::of_record(record, &script)
        })
    };
    let follow = |walk: &mut Walk<'_>| {
        let mut ending = follower.follow(walk);
        if let Err(Stop::Breach(breach)) = &mut ending
            && breach.exchange.request.is_none()
        {
            breach.cause = follower.locate(options.name(), &breach.cause);
        }
        match walk.playout.doubt() {
            Some(doubt) if options.strict => ending.and(Err(doubt.into())),
            doubt => {
                follower.warnings.extend(doubt.map(|doubt| doubt.cause));
                ending
            }
        }
    };
    let replayed = replayer.replay(harness, choice, case, follow);
    let mut replay = replayed.map_err(|stop| match stop {
        Stop::BadRecord(cause) => ReplayError::from(SpecError::new(options.name(), 0, cause)),
        other => other.into_error().into(),
    })?;
    let picture = replay.frames.last().filter(|frame| frame.broken);
    let picture = picture.map(|frame| frame.picture.clone());
    let flags = record
        .game
        .is_empty()
        .then(|| choice.flags(harness.project));
    let words = ["replay", options.file].map(str::to_owned).into_iter();
    let reproduce = harness.command(words.chain(flags.into_iter().flatten()));
    replay
        .failures
        .sort_by_key(|finding| finding.party != Party::Record);
    for finding in &mut replay.failures {
        if finding.party == Party::Record {
            // The record itself says which moves lead there.
            (finding.picture, finding.record) = (picture.clone(), None);
        }
        if let Some(Value::Object(shown)) =
            finding.record.as_mut().filter(|_| record.seed.is_some())
        {
            shown.insert("seed".to_owned(), crate::adapter::to_reply(&record.seed));
        }
        (finding.seed, finding.reproduce) = (record.seed, reproduce.clone());
    }
    replay.record.seed = record.seed;
    replay.record.title = record.title.clone();
    replay.record.attempts = record.attempts.clone();
    replay.warnings.extend(follower.warnings);
    let is_dealt_here =
        replay.engine.is_none() && !choice.game.has_notation() && replay.record.setup.is_empty();
    if is_dealt_here
        && replay
            .failures
            .iter()
            .any(|found| found.party == Party::Record)
    {
        replay.warnings.push(OTHER_DEAL.to_owned());
    }
    Ok(replay)
}

fn replay_once(
    harness: &Harness<'_>,
    choice: &GameChoice,
    case: Case<'_>,
    play: impl FnOnce(&mut Walk<'_>) -> Result<(), Stop>,
) -> Result<Replay, Stop> {
    replay(&Setup::new(harness, choice)?, &mut None, case, play)
}

/// Plays one game as `play` has it, asks the outside engine about it, and diagnoses what went wrong.
/// The programs are started unless they are `running`, and are left so unless one breaks down.
fn replay<'s>(
    setup: &'s Setup<'_>,
    running: &mut Option<Programs<'s>>,
    case: Case<'_>,
    play: impl FnOnce(&mut Walk<'_>) -> Result<(), Stop>,
) -> Result<Replay, Stop> {
    let (harness, choice, table) = (&setup.harness, &setup.choice, setup.table.as_ref());
    let mut replay = Replay {
        record: Record::new(choice.game.name(), serde_json::Map::new()),
        players: Vec::new(),
        viewer: case.viewer,
        opening: Scene::default(),
        frames: Vec::new(),
        closing: Scene::default(),
        finished: false,
        drawing: None,
        engine: None,
        failures: Vec::new(),
        warnings: Vec::new(),
    };
    replay.record.variant = choice.variant.clone();
    let mut ledger = Ledger::default();
    let asks_bot = case.origin.record.is_none() || choice.game.sampling().inspects_records;
    let programs = (running.take()).map_or_else(|| Programs::start(setup, asks_bot), Ok);
    let filled = programs.and_then(|programs| {
        replay.fill(running.insert(programs), table, (case, play), &mut ledger)
    });
    let broken = match filled {
        Err(stop @ Stop::Trouble(..)) => {
            *running = None;
            Breakdown::of(stop, None)?.finding()
        }
        other => other.map(|()| None)?,
    };
    let found = diagnose(harness, choice, table, ledger).into_iter();
    replay.failures = found.map(|(_, finding)| finding).chain(broken).collect();
    replay.draw(harness);
    replay.record.moves = replay.frames.iter().map(Frame::recorded).collect();
    Ok(replay)
}

impl Replay {
    /// Gives pictures to a game that is known as data, if its first position can be drawn.
    fn draw(&mut self, harness: &Harness<'_>) {
        let Some(first) = &self.opening.position else {
            return;
        };
        let later = self.frames.iter().map(|frame| &frame.position);
        let later = later.chain([&self.closing.position]).flatten();
        let drawing = Drawing::of(harness.spec, [first].into_iter().chain(later));
        // A view, or part of a game, may rightly lack a field.
        if self.viewer.is_none() && self.finished {
            let warning = |field| {
                format!(
                    "`picture` names the field `{field}`, in which this game has nothing to draw"
                )
            };
            self.warnings.extend(drawing.absent.iter().map(warning));
        }
        if drawing.picture(first, None).is_none() {
            return;
        }
        let draw = |position: &Option<Value>, choice: Option<&Choice<'_>>| {
            let picture = position
                .as_ref()
                .and_then(|shown| drawing.picture(shown, choice));
            picture.unwrap_or_default()
        };
        for scene in [&mut self.opening, &mut self.closing] {
            scene.picture = draw(&scene.position, None);
        }
        for frame in &mut self.frames {
            let choice = Choice {
                seat: frame.seat,
                made: &frame.made,
                legal: &frame.legal,
                forbidden: frame.ruled_out.iter().map(|(other, _)| other).collect(),
            };
            let is_open = self.viewer.is_none_or(|viewer| viewer == frame.seat);
            frame.picture = draw(&frame.position, is_open.then_some(&choice));
        }
        self.drawing = Some(drawing);
    }

    fn fill(
        &mut self,
        Programs { examiner, runner }: &mut Programs<'_>,
        table: &dyn Table,
        (case, play): (Case<'_>, impl FnOnce(&mut Walk<'_>) -> Result<(), Stop>),
        ledger: &mut Ledger,
    ) -> Result<(), Stop> {
        let origin = case.origin;
        self.engine = runner.dealer.engine().map(|name| (name, None));
        let mut game = match runner.deal(case) {
            Ok(mut walk) => {
                self.record.setup = walk.playout.setup();
                self.require_viewer(&walk)?;
                self.opening = scene(&walk, self.viewer)?;
                let ending = play(&mut walk);
                self.frames = std::mem::take(&mut walk.transcript.frames);
                let game = walk.finish(ending)?;
                self.close(runner, &walk, &origin, &game)?;
                game
            }
            Err(stop) => Transcript::of_failed_deal(stop)?,
        };
        let repeated = runner.repeat(case, &mut game);
        let seed = origin.record.is_none().then_some(origin.seed);
        for failure in game.failures {
            ledger.note(Mismatch::of_failure(table, 0, seed, failure).alone());
        }
        if let Some(engine) = examiner {
            let asked = game
                .probes
                .into_iter()
                .try_for_each(|probes| engine.submit(0, probes));
            let asked = asked.and_then(|()| engine.finish());
            self.engine = Some((engine.name(), Some(std::mem::take(&mut engine.answered))));
            ledger.absorb(std::mem::take(&mut engine.ledger));
            asked?;
        }
        repeated
    }

    fn require_viewer(&self, walk: &Walk<'_>) -> Result<(), Stop> {
        let seats = walk.playout.seats();
        let cause = match self.viewer {
            Some(viewer) if seats > 0 && viewer >= seats => {
                format!(
                    "there is no seat {viewer}: the seats are 0 to {}",
                    seats - 1
                )
            }
            Some(_) if walk.playout.position().is_some() && walk.shown()?.is_none() => {
                "--seat shows a seat's view, and this game gives none".to_owned()
            }
            _ => return Ok(()),
        };
        Err(Error::new(cause).into())
    }

    fn close(
        &mut self,
        runner: &GameRunner<'_>,
        walk: &Walk<'_>,
        origin: &Origin<'_>,
        game: &Transcript,
    ) -> Result<(), Stop> {
        let playout = walk.playout.as_ref();
        let is_sound = game
            .failures
            .iter()
            .all(|failure| !matches!(failure.breach.party, Party::Engine | Party::Server));
        self.finished = playout.seat().is_none() && (game.is_whole || is_sound);
        self.record.result = self
            .finished
            .then(|| playout.result())
            .filter(|result| !result.is_null());
        self.closing = scene(walk, self.viewer)
            .or_else(|stop| stop.unless_breach().map(|()| Scene::default()))?;
        let player = |seat| match playout.bot(seat) {
            Some(_) if runner.outside.bot_holds(seat, origin.seating) => {
                runner.outside.bot_name().unwrap_or_default()
            }
            own => own.unwrap_or("random").to_owned(),
        };
        if origin.record.is_none() {
            self.players = (0..game.seats).map(player).collect();
        }
        Ok(())
    }
}

fn scene(walk: &Walk<'_>, viewer: Option<usize>) -> Result<Scene, Stop> {
    Ok(Scene {
        picture: walk.playout.picture(viewer),
        position: walk.shown()?,
        remarks: walk.playout.commentary(),
    })
}
