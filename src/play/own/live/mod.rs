//! A live table: the subject is a running server, at which we sit in every seat.
//!
//! A game is played on the server first (`sitting`), since only its end shows where each hidden
//! card lay. It is then held to the code (`verdict`), and goes through the referee (`playback`).

mod evidence;
mod playback;
mod ploy;
mod retrial;
mod seats;
mod sitting;
mod verdict;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use serde_json::{Map, Value};

pub use self::seats::{Customs, Cut, Host, Room, Seats};
pub(super) use self::sitting::Heard;

use self::evidence::{OtherValue, Unheld};
use self::playback::Judged;
use self::ploy::{Cheats, Ploy};
use self::sitting::{Plan, Played, Wrong};
use self::verdict::{Trial, moments};
use super::chance::Outcomes;
use super::follower::Judge;
use super::secrets::search_frames;
use super::{RANDOM, line_up};
use crate::adapter::{Trouble, TroubleKind, to_reply};
use crate::base::Seed;
use crate::base::error::Error;
use crate::code::table::{Cheat, Sending, Sense};
use crate::code::{self, Change, Claim, Coverage, Moment, RuleCode, RuleKind};
use crate::play::sample::{ENOUGH_MOMENTS, MOST_GAMES};
use crate::play::{
    Breach, Dealer, Game, GeneralCheck, LineUp, Origin, Party, Playout, Purpose, Sampling, Served,
    Setting, Stop, Table,
};
use crate::spec::SpecError;

/// The field of a record that says what the seats did after its last move.
pub const PLOY: &str = "table";
/// The field that has a move which the server should not have taken.
pub const TAKEN: &str = "taken";

pub struct LiveGame {
    name: String,
    shared: Arc<Shared>,
}

/// What all jobs have of the server.
struct Shared {
    room: Box<dyn Room>,
    /// The games against which a change to the code is tried.
    sample: OnceLock<Vec<Moment>>,
    learnt: Mutex<Learnt>,
}

#[derive(Default)]
struct Learnt {
    outcomes: Outcomes,
    /// On the wall clock, where no game can be spared for a sample. By seed.
    games: BTreeMap<u64, Vec<Moment>>,
    /// The kinds of cheat after which a game has gone on soundly.
    harmless: HashSet<Cheat>,
    /// How often each kind of mishap was seen on a new process too.
    confirmed: BTreeMap<String, u32>,
}

impl LiveGame {
    pub fn new(name: &str, room: Box<dyn Room>) -> Self {
        Self {
            name: name.to_owned(),
            shared: Arc::new(Shared {
                room,
                sample: OnceLock::new(),
                learnt: Mutex::default(),
            }),
        }
    }
}

impl Game for LiveGame {
    fn name(&self) -> &str {
        &self.name
    }

    fn bots(&self) -> Vec<&str> {
        vec![RANDOM]
    }

    fn table(&self, setting: &Setting<'_>) -> Result<Box<dyn Table>, SpecError> {
        let (spec, values) = (setting.spec, setting.values);
        let lacks = || SpecError::new(&self.name, 0, "the documents have no rule code");
        let code = RuleCode::of(spec, values)?.ok_or_else(lacks)?;
        let other = |change: Change| {
            let decision = spec
                .decision(change.decision()?)
                .filter(|it| !it.has_code)?;
            Some((code::Origin::of(decision), change.value()?.clone()))
        };
        let others = Change::of_values(spec, values, code.script.valued());
        Ok(Box::new(LiveTable {
            shared: Arc::clone(&self.shared),
            other_values: others.into_iter().filter_map(other).collect(),
            code,
        }))
    }

    fn check_hands(&self) -> u64 {
        match self.shared.room.served().is_virtual {
            true => 64,
            false => Outcomes::FEWEST.into(),
        }
    }

    /// Every game has every check, and none is played twice to be compared.
    fn sampling(&self) -> Sampling {
        Sampling {
            first: 0,
            one_in: u64::MAX,
            inspects_records: false,
            consults_bot: false,
            branches_cheaply: true,
        }
    }

    fn has_notation(&self) -> bool {
        false
    }

    fn served(&self) -> Option<Served> {
        Some(self.shared.room.served())
    }
}

struct LiveTable {
    shared: Arc<Shared>,
    code: RuleCode,
    other_values: Vec<OtherValue>,
}

impl Table for LiveTable {
    fn dealer(&self) -> Result<Box<dyn Dealer + '_>, Stop> {
        let judge = Judge::new(&self.code)?;
        Ok(Box::new(LiveDealer {
            table: self,
            host: RefCell::new(self.shared.room.host()),
            unheld: RefCell::new(Unheld::new(&judge, self.other_values.clone())),
            judge,
        }))
    }
}

struct LiveDealer<'a> {
    table: &'a LiveTable,
    host: RefCell<Box<dyn Host + 'a>>,
    judge: Judge,
    unheld: RefCell<Unheld>,
}

impl From<Cut> for Stop {
    fn from(cut: Cut) -> Self {
        let trouble = |kind, cause| {
            let trouble = Trouble {
                kind,
                cause,
                request: Box::default(),
                moves: Box::default(),
                stderr_tail: String::new(),
                log_tail: String::new(),
            };
            Self::Trouble(Party::Server, Box::new(trouble))
        };
        match cut {
            Cut::Unstarted(cause) | Cut::Broken(cause) => {
                Error::new(format!("the table's `start` gave no game: {cause}")).into()
            }
            Cut::Gone(cause) => trouble(TroubleKind::Crash, cause),
            Cut::Interrupted => trouble(TroubleKind::Interrupted, String::new()),
            Cut::Error(error) => error.into(),
        }
    }
}

impl LiveDealer<'_> {
    fn learnt(&self) -> MutexGuard<'_, Learnt> {
        (self.table.shared.learnt.lock()).unwrap_or_else(PoisonError::into_inner)
    }

    fn plan<'p>(&self, seed: u64, line_up: &'p LineUp) -> Plan<'p> {
        Plan {
            seed,
            line_up,
            cheats: Cheats::of_seed(seed),
            script: None,
            is_virtual: self.table.shared.room.served().is_virtual,
        }
    }

    /// The frames of another deal, in which a list of the whole pack is the same and a leak is not.
    fn other_frames(&self, seed: u64, line_up: &LineUp) -> Result<Vec<Rc<Value>>, Stop> {
        let plan = Plan {
            script: Some((&[], Ploy::None)),
            ..self.plan(!seed, line_up)
        };
        Ok(self
            .play(&plan)?
            .heard
            .into_iter()
            .map(|heard| heard.frame)
            .collect())
    }

    fn judged(&self, game: Played, origin: &Origin<'_>, line_up: &LineUp) -> Result<Judged, Stop> {
        let (judge, served) = (&self.judge, self.table.shared.room.served());
        judge.machine.set_seed(Some(origin.seed));
        judge
            .machine
            .set_strict(origin.seed < 4 || origin.purpose != Purpose::Play);
        let trial = Trial {
            judge,
            dealer: self,
            game: &game,
            explains: origin.purpose == Purpose::Narrate || !(game.is_seeded && served.is_virtual),
        };
        let moments = moments(&game);
        let (positions, broken) = trial.hold(&moments)?;
        let cheats = Vec::from_iter(
            game.cheats
                .iter()
                .map(|(made, _, cheat)| (*made, cheat.clone())),
        );
        let other_frames = || self.other_frames(origin.seed, line_up);
        let seen = (&game.course, &positions[..], &game.heard[..], &cheats[..]);
        let (leaks, searched) = search_frames(judge, seen, game.seats, &other_frames)?;
        if origin.script.is_none() {
            self.learn(&game, origin.seed, &positions, &moments)?;
        }
        let blame = |fault| trial.blame(fault, &moments);
        let (length, last) = match broken {
            Some((at, breach)) => (at + 1, Some(breach)),
            None => (moments.len(), game.fault.as_ref().map(blame).transpose()?),
        };
        let mut stations = game.course.stations;
        stations.truncate(length);
        let mut setup = Map::from_iter([("position".to_owned(), stations[0].position.clone())]);
        if let Some(
            Wrong::Accepted(Cheat::Forbidden | Cheat::NotOffered, Sending { r#move, .. })
            | Wrong::Told(Sense::Illegal { r#move }),
        ) = game
            .fault
            .as_ref()
            .map(|fault| &fault.wrong)
            .filter(|_| length == moments.len())
        {
            setup.insert(TAKEN.to_owned(), r#move.clone());
        }
        setup.insert(
            PLOY.to_owned(),
            to_reply(&game.fault.map_or(Ploy::None, |fault| fault.ploy)),
        );
        Ok(Judged {
            seats: game.seats,
            stations,
            setup,
            last,
            leaks,
            checked: vec![
                (GeneralCheck::RefusesIllegal, game.attempts),
                (GeneralCheck::KeepsSecrets, searched),
                (GeneralCheck::TimerMoves, game.timers),
                (GeneralCheck::Resumes, game.returns),
            ],
            is_scripted: origin.script.is_some(),
        })
    }

    /// `positions` are those that the server had right.
    fn learn(
        &self,
        game: &Played,
        seed: u64,
        positions: &[code::Position],
        moments: &[Moment],
    ) -> Result<(), Stop> {
        self.unheld
            .borrow_mut()
            .add(&self.judge, &self.table.code, game)?;
        if let Some(field) = &game.unclear {
            let advice = format!(
                "no deal was found that gives what the server tells of `{field}`, which depends on what \
                 `rule.sees` never tells: let it tell those cards, or leave that field out"
            );
            for (rule, _) in self.judge.machine.dealers()? {
                self.judge
                    .evidence
                    .borrow_mut()
                    .doubt(&rule, Claim::Chance, &advice);
            }
        }
        let mut learnt = self.learnt();
        learnt
            .outcomes
            .add(seed, &game.course.stations[..positions.len()]);
        if !self.table.shared.room.served().is_virtual && (learnt.games.len() as u64) < MOST_GAMES {
            learnt.games.insert(seed, moments.to_vec());
        }
        Ok(())
    }

    fn sample(&self) -> Result<Vec<Moment>, Stop> {
        let shared = &self.table.shared;
        if !shared.room.served().is_virtual {
            let learnt = self.learnt();
            return Ok(learnt
                .games
                .values()
                .flatten()
                .take(ENOUGH_MOMENTS)
                .cloned()
                .collect());
        }
        if let Some(sample) = shared.sample.get() {
            return Ok(sample.clone());
        }
        let mut sample = Vec::new();
        for seed in 0..MOST_GAMES {
            if sample.len() < ENOUGH_MOMENTS {
                let line_up = line_up(&Origin::of_seed(seed), false);
                sample.extend(moments(&self.play(&self.plan(seed, &line_up))?));
            }
        }
        Ok(shared.sample.get_or_init(|| sample).clone())
    }
}

impl Dealer for LiveDealer<'_> {
    fn deal(&self, origin: &Origin<'_>) -> Result<Box<dyn Playout + '_>, Stop> {
        let ploy = match origin.record {
            None => Ploy::None,
            Some(record) => {
                let ploy = record.setup.get(PLOY).filter(|_| record.seed.is_some());
                ploy.and_then(|ploy| serde_json::from_value(ploy.clone()).ok()).ok_or_else(|| {
                    let cause = "a server can only replay a seed, or the record of a failure at its table";
                    Stop::bad_record(cause.to_owned())
                })?
            }
        };
        let line_up = line_up(origin, false);
        let plan = Plan {
            script: origin.script.map(|script| (script, ploy)),
            ..self.plan(origin.seed, &line_up)
        };
        let game = match plan.script {
            Some(_) => self.play(&plan)?,
            None => self.play_and_trace(&plan)?,
        };
        if game.course.stations.is_empty() {
            let trial = Trial {
                judge: &self.judge,
                dealer: self,
                game: &game,
                explains: false,
            };
            let breach = game
                .fault
                .as_ref()
                .map(|fault| trial.blame(fault, &[]))
                .transpose()?;
            let unclear = || {
                Error::new(
                    "no deal was found that gives what `rule.sees` tells: let it tell the cards themselves",
                )
            };
            return Err(breach.map_or_else(|| unclear().into(), Stop::from));
        }
        let judged = self.judged(game, origin, &line_up)?;
        Ok(playback::of(self.judge.spare()?, judged, line_up))
    }

    /// Of the games that have been played.
    fn weigh_chance(&self, first: Seed) -> Result<Vec<Breach>, Stop> {
        let breaches = self.learnt().outcomes.weigh(&self.judge, first)?;
        Ok(breaches
            .into_iter()
            .map(|breach| breach.by(Party::Server))
            .collect())
    }

    fn own_sample(&self) -> Option<Result<Vec<Moment>, Stop>> {
        Some(self.sample())
    }

    fn code_coverage(&self) -> Option<Coverage> {
        self.judge.take_coverage().ok()
    }
}

/// What a document lacks for its code to referee a server.
pub fn lack(code: &RuleCode) -> Result<Option<&'static str>, Error> {
    let machine = code.machine()?;
    let needs = [
        (RuleKind::Sees, "rule.sees"),
        (RuleKind::Start, "rule.start"),
        (RuleKind::Offer, "rule.offer"),
    ];
    Ok(needs
        .into_iter()
        .find(|(kind, _)| !machine.has(*kind))
        .map(|(_, name)| name))
}
