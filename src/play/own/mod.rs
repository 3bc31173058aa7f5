//! A maker's own game: one that is known through its adapter, its documents' rule code, or both.
//!
//! It joins the pipeline as any built-in game does, as a [`Game`] whose [`Dealer`] puts a subject
//! under the referee. Here the subject is the engine, and its moves and positions are plain JSON.

mod alone;
mod bots;
mod chance;
mod document;
mod engine;
mod example;
mod follower;
mod illegal;
mod leader;
mod link;
pub mod live;
mod loading;
mod logged;
mod play;
mod ruled_out;
mod second;
mod secrets;
mod stepwise;
mod trail;
mod turn;
mod varying;
mod weights;
mod whole;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde_json::Value;

pub use self::document::DocumentGame;
pub use self::example::Trier;
pub use self::varying::setting_of;
pub use self::weights::Weights;

use self::bots::Pace;
use self::engine::Engine;
use self::follower::{Course, Follower, Judge};
use self::leader::Leader;
use self::link::{Link, Start};
use self::play::{Context, USUAL_BOT};
use self::second::SecondAdapter;
use self::secrets::Secrets;
use self::trail::Trail;
use self::varying::{Rulebook, Ruleset};
use crate::adapter::{Offers, Program, protocol};
use crate::base::{Dice, Seed};
use crate::code::{Claim, Coverage, Machine, RuleKind};
use crate::play::{
    Breach, Counts, Dealer, Game, LineUp, Origin, Party, Playout, Purpose, Referee, Sampling,
    Seating, Setting, Stop, Table,
};
use crate::spec::SpecError;
use crate::spec::pattern::Difference;

/// The game's name in requests, records and ids, unless the documents or `--game` give another.
pub const UNNAMED: &str = "own";

/// The player that every game has. It is the first of [`Game::bots`].
const RANDOM: &str = "random";

const SETUP_KEYS: [&str; 4] = ["state", "position", "attempts", "values"];

#[derive(Clone)]
pub struct OwnGame {
    pub name: String,
    pub engine: Program,
    /// What the engine's `hello` listed. Nothing, if it broke down.
    pub offers: Offers,
    pub reference: Option<Program>,
    /// `--bot` names a program that moves in place of the engine's bot.
    pub has_outside_bot: bool,
}

impl OwnGame {
    /// Whether this engine means to play whole games through the general operations.
    pub fn is_offered(offers: &Offers) -> bool {
        let mut ops = protocol::STEPWISE.iter().chain([&protocol::PLAY]);
        ops.any(|op| offers.has(op))
    }
}

impl Game for OwnGame {
    fn name(&self) -> &str {
        &self.name
    }

    fn move_op(&self) -> String {
        protocol::MOVE.to_owned()
    }

    fn bots(&self) -> Vec<&str> {
        let mut bots = vec![RANDOM];
        let (named, has_move) = (&self.offers.bots, self.offers.has(protocol::MOVE));
        if has_move || self.offers.seats_players {
            bots.extend(named.iter().map(String::as_str));
            bots.extend((has_move && named.is_empty()).then_some(play::UNNAMED_BOT));
        }
        bots
    }

    fn table(&self, setting: &Setting<'_>) -> Result<Box<dyn Table>, SpecError> {
        let declared = setting.spec.game.as_ref();
        Ok(Box::new(OwnTable {
            game: self.clone(),
            rulebook: Rulebook::new(setting.spec, setting.values, Machine::judges_games)?,
            pace: OnceLock::new(),
            bots: self.bots().into_iter().map(str::to_owned).collect(),
            unordered: (declared.into_iter().flat_map(|game| game.unordered.clone()))
                .chain(["seat".to_owned()])
                .collect(),
        }))
    }

    /// Fewer than for a built-in game, because each move crosses a pipe.
    fn check_hands(&self) -> u64 {
        200
    }

    fn sampling(&self) -> Sampling {
        let reference = self.reference.as_ref().and_then(Program::offers);
        Sampling {
            first: 8,
            one_in: if self.offers.is_stepwise() { 8 } else { 16 },
            inspects_records: true,
            consults_bot: true,
            branches_cheaply: self.offers.is_stepwise()
                && reference.is_none_or(Offers::is_stepwise),
        }
    }

    fn has_notation(&self) -> bool {
        false
    }

    fn setup_keys(&self) -> &'static [&'static str] {
        &SETUP_KEYS
    }
}

struct OwnTable {
    game: OwnGame,
    rulebook: Rulebook,
    bots: Vec<String>,
    /// Measured once, so that every job asks the same bots.
    pace: OnceLock<Pace>,
    unordered: Vec<String>,
}

impl Table for OwnTable {
    fn dealer(&self) -> Result<Box<dyn Dealer + '_>, Stop> {
        let engine = Link::open(&self.game.engine, Party::Engine, &self.game.name)?;
        if self.game.has_outside_bot && !engine.offers(protocol::PLAY) {
            engine.require(&[protocol::VIEW])?;
        }
        let (engine, reference) = (Rc::new(engine), Rc::new(OnceCell::new()));
        self.rulebook.dealer(move |rules| {
            Ok(Box::new(OwnDealer {
                table: self,
                engine: engine.clone(),
                reference: reference.clone(),
                judge: OnceCell::new(),
                leader: rules.code.as_ref().map(Leader::new).map(Rc::new),
                rules,
            }))
        })
    }
}

/// Of one setting. It shares its programs with those of the job's other settings.
struct OwnDealer<'a> {
    table: &'a OwnTable,
    rules: Arc<Ruleset>,
    engine: Rc<Link>,
    /// Started by the first game that needs it.
    reference: Rc<OnceCell<Link>>,
    judge: OnceCell<Judge>,
    leader: Option<Rc<Leader>>,
}

/// The separate streams of chance in one game. Released seeds depend on these numbers.
const CHOICES: u64 = 0;
const BOT_SEEDS: u64 = 1;

/// In the usual seating of a game with a bot, the seed decides for each seat whether the bot has it.
fn line_up(origin: &Origin<'_>, has_bot: bool) -> LineUp {
    let mut picks = Dice::for_play(origin.seed, CHOICES);
    let bot_seats = picks.roll();
    let bots = match origin.seating {
        Seating::Usual if !has_bot => Vec::new(),
        Seating::Usual => (0..u64::BITS)
            .map(|seat| (bot_seats >> seat & 1 == 1).then_some(USUAL_BOT))
            .collect(),
        named => {
            let bots = named.bots(protocol::MOST_SEATS, &[], &mut Dice::new(bot_seats));
            let guided = |bot: Option<usize>| bot.filter(|&bot| bot != 0);
            bots.into_iter().map(guided).collect()
        }
    };
    LineUp {
        bots,
        bot_seeds: Dice::for_play(origin.seed, BOT_SEEDS),
        picks,
    }
}

fn is_judged(purpose: Purpose) -> bool {
    !matches!(purpose, Purpose::Repeat | Purpose::Observe)
}

impl OwnDealer<'_> {
    /// A game of which nothing is wanted yet.
    fn first(&self, seed: Seed) -> Start {
        Start {
            seed,
            values: self.rules.values.clone(),
            leader: self.leader.clone(),
            ..Start::default()
        }
    }

    fn pace(&self, seed: Seed) -> Result<&Pace, Stop> {
        if let Some(pace) = self.table.pace.get() {
            return Ok(pace);
        }
        // The games themselves report an engine that cannot play.
        let pace = Pace::of(&self.engine, &self.first(seed))
            .or_else(|stop| stop.unless_breach().map(|()| Pace::default()))?;
        Ok(self.table.pace.get_or_init(|| pace))
    }

    /// What is to be asked of the engine in this game.
    fn start(&self, origin: &Origin<'_>, line_up: &LineUp) -> Result<Start, Stop> {
        let OwnGame {
            offers,
            has_outside_bot,
            reference,
            ..
        } = &self.table.game;
        let judge = self.judge_for(origin.purpose)?;
        let is_inspected = !matches!(origin.purpose, Purpose::Play | Purpose::Observe);
        let has_reference = reference.is_some() && is_judged(origin.purpose);
        let is_shown = matches!(
            origin.purpose,
            Purpose::Narrate | Purpose::Observe | Purpose::Inspect
        );
        let (players, has_bots) = (
            self.players(origin),
            line_up.bots.iter().any(Option::is_some),
        );
        let asks_bots = self.asks_bots(origin);
        let pace = match asks_bots && !is_inspected && origin.is_reviewed {
            true => self.pace(Seed(origin.seed))?.clone(),
            false => Pace::default(),
        };
        let bots = asks_bots && (is_inspected || origin.is_reviewed) && !pace.are_all_slow;
        let moves_from_views =
            *has_outside_bot || (offers.has(protocol::MOVE) && !offers.seats_players);
        Ok(Start {
            values: self.rules.values.clone(),
            leader: self.leader.clone(),
            positions: has_reference || judge.is_some() || is_shown,
            results: has_reference
                || judge.is_some_and(|judge| judge.machine.has(RuleKind::Result))
                || origin.purpose != Purpose::Play,
            views: is_inspected
                || (has_bots && (!offers.seats_players || *has_outside_bot))
                || (origin.is_reviewed && moves_from_views),
            bots,
            skipped_bots: pace.slow,
            chooses: players.is_some()
                || (origin.is_open() && matches!(origin.seating, Seating::Usual)),
            players: players.unwrap_or_default(),
            ..Start::of(origin)
        })
    }

    /// Bots that are seated by name are judged as they move.
    fn asks_bots(&self, origin: &Origin<'_>) -> bool {
        !self.table.game.has_outside_bot && matches!(origin.seating, Seating::Usual)
    }

    /// Holds the first position to the record that gave it, or else to `rule.start`.
    fn check_start(&self, trail: &Trail<'_>, origin: &Origin<'_>) -> Result<(), Stop> {
        if let Some(given) = &trail.start.position
            && let Some(departure) =
                loading::departure(trail.judge, given, &trail.course.engines[0])?
        {
            return Err(loading::starts_elsewhere(&departure).into());
        }
        let follower = trail.follower();
        let breach = (follower.as_ref())
            .map(|follower| chance::check_deal(follower.judge, &follower.position, origin));
        let breach = breach.transpose()?.flatten();
        breach.map_or(Ok(()), |breach| trail.note(breach, true))
    }

    /// Holds the seats of a game that the engine dealt to the decision that says how many there are.
    fn check_seats(&self, engine: &Engine<'_>, judge: Option<&Judge>) -> Result<(), Breach> {
        let (Some(rule), Some(ours), Some(theirs)) = (
            &self.rules.seats_decision,
            self.rules.seats,
            engine.facts.seats,
        ) else {
            return Ok(());
        };
        if ours != theirs {
            let cause = format!("the engine's game has {theirs} seats, and should have {ours}");
            return Err(Breach::new(
                rule.decision.as_deref().unwrap_or_default(),
                cause,
            ));
        }
        if let Some(judge) = judge {
            judge.evidence.borrow_mut().hold(rule, Claim::Value, 1);
        }
        Ok(())
    }

    /// An engine that plays whole games chooses every move itself.
    fn line_up(&self, origin: &Origin<'_>) -> LineUp {
        let OwnGame {
            offers,
            has_outside_bot,
            ..
        } = &self.table.game;
        let has_bot = offers.has(protocol::MOVE) || *has_outside_bot;
        line_up(origin, has_bot && !offers.has(protocol::PLAY))
    }

    /// The players to seat at an engine that then makes all their moves in one request.
    fn players(&self, origin: &Origin<'_>) -> Option<Vec<String>> {
        let Seating::Fixed(bots) = origin.seating else {
            return None;
        };
        let is_plain = origin.purpose == Purpose::Play && origin.is_open();
        let names = bots.iter().map(|&bot| self.table.bots[bot].clone());
        (is_plain && self.table.game.offers.seats_players).then(|| names.collect())
    }

    fn judge_for(&self, purpose: Purpose) -> Result<Option<&Judge>, Stop> {
        let Some(code) = self.rules.code.as_ref().filter(|_| is_judged(purpose)) else {
            return Ok(None);
        };
        if self.judge.get().is_none() {
            let _ = self.judge.set(Judge::new(code)?);
        }
        Ok(self.judge.get())
    }

    fn reference_for(&self, purpose: Purpose) -> Result<Option<&Link>, Stop> {
        let OwnGame {
            reference, name, ..
        } = &self.table.game;
        let Some(program) = reference.as_ref().filter(|_| is_judged(purpose)) else {
            return Ok(None);
        };
        if self.reference.get().is_none() {
            let _ = self
                .reference
                .set(Link::open(program, Party::Reference, name)?);
        }
        Ok(self.reference.get())
    }
}

impl Dealer for OwnDealer<'_> {
    fn deal(&self, origin: &Origin<'_>) -> Result<Box<dyn Playout + '_>, Stop> {
        let (reference, line_up) = (self.reference_for(origin.purpose)?, self.line_up(origin));
        let is_inspected = origin.purpose != Purpose::Play;
        let (judge, start) = (
            self.judge_for(origin.purpose)?,
            self.start(origin, &line_up)?,
        );
        if origin.record.is_some_and(|record| record.seed.is_none())
            && start.state.is_none()
            && start.position.is_none()
        {
            let cause = "a record needs a `seed`, a `state` or a `position`. If the game always starts alike, `\"seed\": 0` will do";
            return Err(Stop::bad_record(cause.to_owned()));
        }
        let engine = Engine::start(&self.engine, start.clone(), origin.script)?;
        if is_judged(origin.purpose) && start.state.is_none() && start.position.is_none() {
            self.check_seats(&engine, judge)?;
        }
        let is_narrated = origin.purpose == Purpose::Narrate;
        let secrets = judge
            .filter(|judge| is_inspected && judge.machine.has(RuleKind::View))
            .map(|judge| Secrets::new(judge, &self.table.unordered, is_narrated));
        let context = Context {
            judge,
            secrets: secrets.map(|secrets| Rc::new(RefCell::new(secrets))),
            bots: &self.table.bots,
            seats: self.rules.seats,
            seats_players: self.table.game.offers.seats_players,
            start: start.clone(),
            // The seeds of a game without code give the games that they always gave.
            weights: match (&self.rules.code, origin.seating) {
                (Some(_), Seating::Usual) => Weights::of_seed(origin.seed),
                _ => Weights::Even,
            },
        };
        let seed = origin
            .record
            .is_none_or(|record| record.seed.is_some())
            .then_some(origin.seed);
        let follower = judge.map(|judge| Follower::start(judge, self, &engine, seed, origin));
        let follower = follower.transpose()?;
        let trail = (follower.is_some() || origin.is_reviewed).then(|| Trail {
            course: Course::from(engine.clone()),
            judge,
            start: start.clone(),
            line_up: line_up.clone(),
            is_inspected,
            asks_bots: self.asks_bots(origin),
            is_reviewed: origin.is_reviewed,
            follower: RefCell::new(follower),
            noted: RefCell::default(),
        });
        if let Some(trail) = trail.as_ref().filter(|trail| trail.is_reviewed) {
            self.check_start(trail, origin)?;
        }
        let references = (trail, None::<SecondAdapter<'_>>);
        let mut game = Referee::new(context, engine, references, line_up);
        if let Some(link) = reference {
            // A reference that plays whole games is told the moves at once, not one by one.
            let foreseen = (origin.script.is_none() && !link.is_stepwise()).then(|| {
                let mut alone = game.clone();
                alone.reference.0 = None;
                let ending = alone.play_out(&mut Counts::default());
                ending.or_else(Stop::unless_breach).map(|()| alone.history)
            });
            let foreseen = foreseen.transpose()?;
            let script = foreseen.as_deref().or(origin.script);
            game.reference.1 = Some(SecondAdapter::start(
                link,
                &start,
                script,
                &self.table.unordered,
            )?);
        }
        Ok(Box::new(game))
    }

    fn weigh_chance(&self, first: Seed) -> Result<Vec<Breach>, Stop> {
        match self.judge_for(Purpose::Play)? {
            Some(judge) => chance::weigh(&self.engine, judge, &self.first(first)),
            None => Ok(Vec::new()),
        }
    }

    fn difference(&self, one: &Value, other: &Value) -> Result<Option<Difference>, Stop> {
        loading::difference(self.judge_for(Purpose::Play)?, one, other, false)
    }

    fn engine(&self) -> Option<String> {
        Some(self.engine.name())
    }

    fn code_coverage(&self) -> Option<Coverage> {
        self.judge.get()?.take_coverage().ok()
    }

    fn time_by_decision(&self) -> Vec<(String, Duration)> {
        (self.judge.get()).map_or(Vec::new(), |judge| judge.machine.time_by_decision())
    }

    fn reference(&self) -> Option<String> {
        self.reference.get().map(Link::name)
    }
}
