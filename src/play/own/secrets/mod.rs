//! Holds an engine's views, and its bots, to `rule.view`. They need not be in the document's words.
//!
//! Each view is searched for what the document hides, for the cards that were not dealt, and for the
//! seed. That misses a secret which is encoded or worked out. So in some positions the secrets are
//! also dealt anew, and an engine that can start from both must give the viewer the same view, and
//! its bots the same moves.

mod copies;
mod derived;
mod frames;
mod leaks;
mod others;
mod pieces;
mod places;
mod reader;
mod redeal;
mod sight;
mod spelling;
mod trial;
mod unexplained;
mod written;

use std::collections::HashSet;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde_json::Value;

pub use self::frames::search_frames;

use self::derived::Redeals;
use self::leaks::Leaks;
use self::others::Others;
use self::pieces::Piece;
use self::reader::Reader;
use self::sight::Sight;
use super::engine::Engine;
use super::follower::Judge;
use super::link::Start;
use crate::base::Dice;
use crate::code::{Claim, Evidence, Origin, RuleKind};
use crate::play::{Breach, Rules, Stop, View, moves};
use crate::spec::pattern::{includes, without_particulars};

/// The stream of chance that picks positions, viewers and redeals.
const STREAM: u64 = 6;

const MOST_ROUNDS: usize = 12;

const UNREADABLE: &str = "the engine's views do not show a seat its own secrets in a spelling that \
    the search knows, so a leak would not be recognised either: spell them as the position does, \
    or let the engine start from a position (`load`), so that they can be dealt anew";

/// What one game's positions are searched with. It must be shown each of them, in order.
pub struct Secrets<'a> {
    judge: &'a Judge,
    unordered: &'a [String],
    /// Every position is redealt for every viewer, and a redeal is shrunk.
    is_thorough: bool,
    positions: u64,
    /// How many redeals the engine has started from.
    pub redeals: u64,
    learnt: Redeals,
    reader: Reader,
    others: Others,
    leaks: Leaks,
    /// The values that the positions have held.
    used: FxHashSet<Value>,
    /// The first positions in which seats chose at the same time.
    rounds: Rc<Vec<Value>>,
    /// Places in a view that hold secrets and tell nothing, such as a list of all unseen cards.
    harmless: HashSet<String>,
    /// What other games have shown to be a fixture, or chance.
    cleared: HashSet<written::Sighting>,
    /// The document has hidden something from somebody.
    has_secrets: bool,
}

/// One position of the engine's game.
struct Moment<'t> {
    engine: &'t Engine<'t>,
    start: &'t Start,
    pieces: &'t [Piece<'t>],
    is_first: bool,
}

impl Moment<'_> {
    /// Whether the game began with its seed's deal, and not in a record's position.
    fn is_dealt(&self) -> bool {
        self.start.position.is_none() && self.start.state.is_none()
    }
}

impl<'a> Secrets<'a> {
    pub fn new(judge: &'a Judge, unordered: &'a [String], is_thorough: bool) -> Self {
        Self {
            judge,
            unordered,
            is_thorough,
            positions: 0,
            redeals: 0,
            learnt: Redeals::default(),
            reader: Reader::default(),
            others: Others::default(),
            leaks: Leaks::default(),
            used: FxHashSet::default(),
            rounds: Rc::default(),
            harmless: HashSet::new(),
            cleared: HashSet::new(),
            has_secrets: false,
        }
    }

    /// The leaks that the game has not shown before. `views` are those that the engine gave.
    pub fn search(
        &mut self,
        engine: &Engine<'_>,
        start: &Start,
        views: &[(Option<usize>, View)],
    ) -> Result<Vec<Breach>, Stop> {
        let on_turn = engine.turn().map(|turn| turn.seat);
        let has_bot = !trial::bots_of(engine).is_empty();
        let mut viewers: Vec<_> = views.iter().map(|(viewer, _)| *viewer).collect();
        viewers.extend((has_bot && !viewers.contains(&on_turn)).then_some(on_turn));
        if viewers.is_empty() {
            return Ok(Vec::new());
        }
        let (machine, position) = (&self.judge.machine, &engine.now().position);
        let is_first = self.positions == 0;
        if is_first {
            self.others.begin(engine, start, &viewers)?;
        }
        let now = Moment {
            engine,
            start,
            pieces: &self.pieces_of(position),
            is_first,
        };
        // Rarer as the game goes on, so that a long one costs little more than a short one.
        let mut dice = Dice::new(
            Dice::for_play(start.seed.0, STREAM)
                .skip(self.positions)
                .roll(),
        );
        let is_picked = dice.below(self.positions as usize + 3) < 3;
        let picked = match dice.below(2) {
            0 if on_turn.is_some() => on_turn,
            _ => viewers[dice.below(viewers.len())],
        };
        self.positions += 1;

        let held = machine.position(position)?;
        let allowed = viewers.iter().map(|&viewer| machine.view(&held, viewer));
        let allowed = allowed.collect::<Result<Vec<_>, _>>()?;
        let spare = self.judge.spare()?;
        let sights = viewers
            .iter()
            .zip(&allowed)
            .map(|(&viewer, allowed)| Sight {
                machine: spare,
                viewer,
                position,
                allowed,
            });
        let sights: Vec<Sight<'_>> = sights.collect();
        self.reader.learn_spelling(&sights, views, now.pieces);
        self.has_secrets = self.has_secrets || sights.iter().any(|it| it.hides_any(now.pieces));

        let mut tested = 0;
        for (at, sight) in sights.iter().enumerate() {
            let own = engine.turn().zip(sight.viewer);
            if let Some((turn, seat)) = own.filter(|(turn, seat)| turn.has_seat(*seat)) {
                self.reader
                    .tell(sight.viewer, moves::of_seat(seat, &turn.moves).into());
            }
            let (view, dice) = (views.get(at).map(|(_, view)| view), Dice::new(dice.roll()));
            if let Some(view) = view {
                tested += u64::from(self.search_view(&now, sight, view, dice)?);
            }
            if self.is_thorough || (is_picked && sight.viewer == picked) {
                tested += u64::from(self.find_derived(&now, sight, view, dice)?);
            }
        }
        if tested > 0 {
            self.note(|evidence, rule| evidence.hold(rule, Claim::View, tested));
        } else if is_first && !views.is_empty() {
            self.note(|evidence, rule| evidence.lack(rule, Claim::View, UNREADABLE));
        }
        for (viewer, allowed) in viewers.into_iter().zip(allowed) {
            self.reader.tell(viewer, allowed);
        }
        if position["seat"].is_array() && self.rounds.len() < MOST_ROUNDS {
            Rc::make_mut(&mut self.rounds).push(position.clone());
        }
        Ok(self.leaks.take())
    }

    /// True if the view could have failed.
    fn search_view(
        &mut self,
        now: &Moment<'_>,
        sight: &Sight<'_>,
        view: &View,
        dice: Dice,
    ) -> Result<bool, Stop> {
        let is_read = if includes(&view.shown, sight.allowed) {
            let is_plain = |part: &Value| !(part.is_null() || part.is_array() || part.is_object());
            pieces::any_part(&view.shown, &is_plain) && !self.reader.misreads()
        } else {
            self.find_written(now, sight, view, dice)?;
            self.find_seed(now, sight, view)?;
            if now.is_first && now.is_dealt() && self.has_secrets {
                self.find_copies(now, sight, view)?;
                self.doubt_unexplained(now, sight)?;
            }
            self.reader.reads()
        };
        // Only its end shows that a game is one of open information.
        Ok(match self.has_secrets {
            true => is_read,
            false => now.engine.turn().is_none(),
        })
    }

    fn doubt_unexplained(&mut self, now: &Moment<'_>, sight: &Sight<'_>) -> Result<(), Stop> {
        if self.reader.reads()
            && self.leaks.is_empty()
            && let Some(path) = self.find_unexplained(now, sight)?
        {
            let advice = format!(
                "view{} changes with the deal, and may betray a secret: add it to `rule.view` if a \
                 seat may know it, or let the engine start from a position (`load`)",
                without_particulars(&path)
            );
            self.note(|evidence, rule| evidence.doubt(rule, Claim::View, &advice));
        }
        Ok(())
    }

    /// Those that can be secret, which a time or an id is not.
    fn pieces_of<'p>(&mut self, position: &'p Value) -> Vec<Piece<'p>> {
        let mut pieces = pieces::of(position);
        pieces.retain(|piece| !self.others.is_incidental(piece));
        for piece in &pieces {
            self.reader.meet(piece);
            if piece.path.contains('[') && !self.used.contains(piece.value) {
                self.used.insert(piece.value.clone());
            }
        }
        pieces
    }

    /// A secret is what all the `rule.view`s leave out, so they are tested together.
    fn note(&self, note: impl Fn(&mut Evidence, &Origin)) {
        let rules = self.judge.machine.rules();
        for rule in rules.iter().filter(|rule| rule.kind == RuleKind::View) {
            note(&mut self.judge.evidence.borrow_mut(), &rule.origin);
        }
    }
}
