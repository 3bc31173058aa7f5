//! Starts the engine from a position and from a redeal of it, and compares what one viewer gets.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::places;
use super::redeal::{Change, changed};
use super::sight::Sight;
use crate::adapter::{protocol, refusal};
use crate::base::shrink::{Shrinker, dropping};
use crate::base::text::brief;
use crate::play::own::engine::{Engine, unless_refused};
use crate::play::own::link::{Link, Start, take};
use crate::play::own::play::UNNAMED_BOT;
use crate::play::{Exchange, Rules, Stop, View, moves};
use crate::spec::pattern::{difference, equal};

/// A difference must show so many more times, since a clock or a stray generator is no leak.
const REPEATS: usize = 8;

/// Of more changes than this, a message gives only the number.
const TOLD_CHANGES: usize = 3;

/// What one viewer gets from the engine in one position.
#[derive(Clone)]
pub struct Given {
    pub view: Option<Value>,
    /// Each bot's move, if the viewer is on turn.
    bots: Vec<(String, Value)>,
    /// The viewer's legal moves, which may rightly tell it something.
    moves: Vec<Value>,
    /// The position as the engine took it, and the document's view of that.
    position: Value,
    allowed: Option<Value>,
}

/// One thing that a viewer is given.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    View(places::Spot),
    Bot(String),
}

impl Place {
    /// Such as `.risk`. None for a bot's move.
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::View((path, _)) => Some(path),
            Self::Bot(_) => None,
        }
    }
}

pub struct Trial<'a> {
    link: &'a Link,
    start: &'a Start,
    sight: &'a Sight<'a>,
    pub real: Given,
}

/// The move that each of the engine's bots would make here, by its name.
pub fn bots_of<'e>(engine: &'e Engine<'_>) -> Vec<(&'e str, &'e Value)> {
    let told = engine.told().into_iter();
    told.flat_map(|told| told.bot_moves()).collect()
}

/// The engine in a first position. None if it refuses to start there.
pub fn started(link: &Link, start: Start) -> Result<Option<Engine<'_>>, Stop> {
    unless_refused(Engine::start(link, start, Some(&[])))
}

impl Given {
    fn ask(
        link: &Link,
        start: &Start,
        sight: &Sight<'_>,
        position: &Value,
    ) -> Result<Option<Self>, Stop> {
        let there = Start {
            seed: start.seed,
            position: Some(position.clone()),
            may_differ: true,
            positions: true,
            views: true,
            bots: start.bots,
            ..start.alike()
        };
        let Some(engine) = started(link, there)? else {
            return Ok(None);
        };
        let Some(view) = unless_refused(engine.view(sight.viewer))? else {
            return Ok(None);
        };
        let mut given = Self::of(&engine, sight, view.map(|view| view.shown));
        if let Some(view) = &given.view
            && given.bots.is_empty()
            && !given.moves.is_empty()
            && start.bots
            && link.offers(protocol::MOVE)
        {
            let (seat, moves) = (sight.viewer, &given.moves);
            let mut reply = link.ask(
                &json!({"op": protocol::MOVE, "view": view, "seat": seat, "seed": start.seed, "moves": moves}),
            )?;
            let made = refusal(&reply).is_none().then(|| take(&mut reply, "move"));
            given
                .bots
                .extend(made.map(|made| (UNNAMED_BOT.to_owned(), made)));
        }
        Ok(Some(given))
    }

    fn of(engine: &Engine<'_>, sight: &Sight<'_>, view: Option<Value>) -> Self {
        let own = engine
            .turn()
            .zip(sight.viewer)
            .filter(|(turn, seat)| turn.has_seat(*seat));
        let is_own =
            |made: &Value| moves::seat_of(made).is_none_or(|seat| Some(seat) == sight.viewer);
        let bots = own
            .into_iter()
            .flat_map(|_| bots_of(engine))
            .filter(|(_, made)| is_own(made));
        let position = engine.now().position.clone();
        Self {
            view,
            bots: bots
                .map(|(name, made)| (name.to_owned(), made.clone()))
                .collect(),
            moves: own.map_or(Vec::new(), |(turn, seat)| moves::of_seat(seat, &turn.moves)),
            allowed: sight.of(&position),
            position,
        }
    }

    fn said(&self) -> HashMap<Place, String> {
        let words = self.view.iter().flat_map(places::words);
        let moves =
            (self.bots.iter()).map(|(name, made)| (Place::Bot(name.clone()), made.to_string()));
        (words.map(|(spot, word)| (Place::View(spot), word)))
            .chain(moves)
            .collect()
    }

    /// In order. The view as a whole comes last, since a field says more.
    pub fn differences(&self, other: &Self) -> Vec<Place> {
        if (&self.view, &self.bots) == (&other.view, &other.bots) {
            return Vec::new();
        }
        let (one, other) = (self.said(), other.said());
        let differs = |place: &&Place| one.get(place) != other.get(place);
        let mut places = Vec::from_iter(one.keys().chain(other.keys()).filter(differs).cloned());
        places.sort_by_cached_key(|place| (place.path() == Some(""), place.clone()));
        places.dedup();
        places
    }

    fn has_moves_of(&self, other: &Self) -> bool {
        self.moves.len() == other.moves.len()
            && self.moves.iter().all(|one| other.moves.contains(one))
    }
}

impl<'a> Trial<'a> {
    /// None if the engine cannot start from this position.
    pub fn open(
        link: &'a Link,
        start: &'a Start,
        sight: &'a Sight<'a>,
        unordered: &[String],
    ) -> Result<Option<Self>, Stop> {
        let is_there = |real: &Given| {
            (real.allowed.as_ref())
                .is_some_and(|allowed| difference(sight.allowed, allowed, unordered).is_none())
                || difference(sight.position, &real.position, unordered).is_none()
        };
        let real = Given::ask(link, start, sight, sight.position)?;
        Ok(real.filter(is_there).map(|real| Self {
            link,
            start,
            sight,
            real,
        }))
    }

    /// Takes the real position's side from the game itself, which saves a request. A
    /// difference then means nothing, since an engine may forget its log when it starts anew.
    pub fn as_played(
        engine: &Engine<'a>,
        start: &'a Start,
        sight: &'a Sight<'a>,
        view: Option<&View>,
    ) -> Self {
        let view = view.map(|view| view.shown.clone());
        Self {
            link: engine.link,
            start,
            sight,
            real: Given::of(engine, sight, view),
        }
    }

    fn ask(&self, changes: &[Change<'_>]) -> Result<Option<Given>, Stop> {
        let position = changed(self.sight.position, changes);
        Given::ask(self.link, self.start, self.sight, &position)
    }

    /// None if the engine refused the redeal, or made of it something that proves nothing.
    pub fn redealt(&self, changes: &[Change<'_>]) -> Result<Option<Given>, Stop> {
        let real = &self.real;
        let is_fair = |other: &Given| {
            other.allowed.is_some()
                && other.allowed == real.allowed
                && other.has_moves_of(real)
                && !equal(&other.position, &real.position)
        };
        Ok(match changes {
            [] => None,
            _ => self.ask(changes)?.filter(is_fair),
        })
    }

    /// Those of `places` that each of the two positions fills in the same way every time. What
    /// changes by itself is added to `noise`.
    pub fn steady(
        &self,
        changes: &[Change<'_>],
        other: &Given,
        mut places: Vec<Place>,
        noise: &mut HashSet<Place>,
    ) -> Result<Vec<Place>, Stop> {
        for (changes, first) in [(&[][..], &self.real), (changes, other)].repeat(REPEATS) {
            if places.is_empty() {
                break;
            }
            let Some(again) = self.ask(changes)? else {
                return Ok(Vec::new());
            };
            noise.extend(first.differences(&again));
            places.retain(|place| !noise.contains(place));
        }
        Ok(places)
    }

    /// Leaves out each change that the difference at `place` does not need.
    pub fn shrink(
        &self,
        place: &Place,
        changes: &mut Vec<Change<'_>>,
        other: &mut Given,
    ) -> Result<(), Stop> {
        *changes = Shrinker::in_rounds(usize::MAX).try_shrink(
            std::mem::take(changes),
            |changes| (0..changes.len()).rev().map(|at| dropping(at..at + 1)),
            |_, fewer| {
                if self.sight.mistakes(&changed(self.sight.position, &fewer))
                    && let Some(found) = self.redealt(&fewer)?
                    && self.real.differences(&found).contains(place)
                {
                    *other = found;
                    return Ok(Some(fewer));
                }
                Ok::<_, Stop>(None)
            },
        )?;
        Ok(())
    }

    /// How `place` depends on a secret, and the request that shows it.
    pub fn dependence(
        &self,
        place: &Place,
        changes: &[Change<'_>],
        other: Given,
    ) -> (String, Exchange) {
        let who = self.sight.who();
        let told: Vec<String> = changes.iter().map(|change| change.describe()).collect();
        let when = match told.len() {
            ..=TOLD_CHANGES => told.join(" and "),
            count => format!("{}, with {} more changes", told[0], count - 1),
        };
        let when = format!("when {when}, which {who} cannot see");
        let both = [&self.real, &other];
        let (cause, [expected, actual]) = match place {
            Place::View((path, _)) => (
                format!("what {who} is shown at view{path} changes {when}"),
                both.map(|given| json!({"view": given.view})),
            ),
            Place::Bot(name) => {
                let moves = both.map(|given| {
                    let made = given.bots.iter().find(|(bot, _)| bot == name);
                    json!(made.map(|(_, made)| made))
                });
                let bot = match name.as_str() {
                    UNNAMED_BOT => "the bot".to_owned(),
                    name => format!("the bot `{name}`"),
                };
                let [one, another] = moves.each_ref().map(brief);
                (
                    format!("{bot} plays {one}, but {another} {when}"),
                    moves.map(|made| json!({"move": made})),
                )
            }
        };
        let mut request = match self.link.is_stepwise() {
            true => json!({"op": protocol::NEW}),
            false => {
                json!({"op": protocol::PLAY, "limit": 0, "views": true, "bots": self.start.bots})
            }
        };
        request["seed"] = json!(self.start.seed);
        request["position"] = other.position;
        let exchange = Exchange {
            request: Some(request),
            expected: Some(expected),
            actual: Some(actual),
        };
        (cause, exchange)
    }
}
