//! Tries the engine in positions that are edited as no move would, to learn where to search.
//!
//! No game may reach such a position, so a right engine may differ there. A difference is only a
//! *lead*: the search then works on whatever that position took further than any game, and the engine
//! fails only if a way is found. All this is asked of a second process, and is no evidence.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use super::Search;
use super::changes::Changes;
use super::result::Unreached;
use super::step::Step;
use super::subject::{GameToPlay, Subject};
use crate::adapter::to_reply;
use crate::code::{Manner, Node};
use crate::play::walk::FailedGame;
use crate::play::{Party, Stop};

/// A new lead's game is edited so many more times, to tell what matters in it from what does not.
const MORE_EDITS: u32 = 40;
/// The kept games have spent their easy gains, so the way to a lead begins with new ones too.
const NEW_GAMES: usize = 20;
/// An engine that differs for so many decisions cannot cope with edits at all.
const MOST_LEADS: usize = 8;

struct Lead {
    failure: FailedGame,
    record: Value,
    /// By signal: how often it went further than in any game, where the engine differed.
    votes: BTreeMap<usize, f64>,
}

#[derive(Default)]
pub struct Leads<'a> {
    all: Vec<Lead>,
    subject: Option<Subject<'a>>,
    /// The second process broke down.
    is_over: bool,
    again: Option<(Rc<Step>, u32)>,
}

impl Leads<'_> {
    pub fn work_of_subject(&self) -> u64 {
        self.subject.as_ref().map_or(0, |subject| subject.work)
    }
}

impl Search<'_, '_> {
    fn open_leads(&self) -> Vec<&Lead> {
        let all = self.leads.all.iter();
        all.filter(|lead| self.subject.is_news(&lead.failure, None))
            .collect()
    }

    pub(super) fn follow_leads(&mut self, budget: u64) -> Result<(), Stop> {
        if self.open_leads().is_empty() {
            return Ok(());
        }
        (self.explorer.last_gain, self.changes) = (self.explorer.work(), Changes::default());
        for _ in 0..NEW_GAMES {
            let wanted = self.wanted();
            self.explorer.aim(&wanted);
            self.explorer.play_anew();
        }
        self.spend(budget, |search| {
            let wanted = search.wanted();
            search.trial(&wanted)?;
            Ok(!(search.open_leads().is_empty() || search.explorer.has_stalled()))
        })
    }

    pub(super) fn unreached(&self) -> Vec<Unreached> {
        let unreached = |lead: &Lead| Unreached {
            decision: lead.failure.breach.decision.clone(),
            cause: lead.failure.breach.cause.clone(),
            record: lead.record.clone(),
        };
        self.open_leads().into_iter().map(unreached).collect()
    }

    /// The signals of one of the open leads, with their weights.
    fn wanted(&mut self) -> Vec<(usize, f64)> {
        let roll = self.explorer.dice.roll() as usize;
        let open = self.open_leads();
        let votes = roll
            .checked_rem(open.len())
            .into_iter()
            .flat_map(|place| &open[place].votes);
        votes.map(|(&signal, &votes)| (signal, votes)).collect()
    }

    pub(super) fn takes_edits(&self) -> bool {
        !self.leads.is_over && self.leads.all.len() < MOST_LEADS
    }

    /// Edits a position shortly before the end of a kept game, and plays its last moves from there.
    pub(super) fn edit(&mut self) -> Result<(), Stop> {
        let aim = self.explorer.aim(&[]);
        let again = self.leads.again.take().filter(|(_, left)| *left > 0);
        self.leads.again = again.clone().map(|(goal, left)| (goal, left - 1));
        if let Some(goal) = again.map(|(goal, _)| goal).or(aim) {
            let back = self.explorer.few(3).max(usize::from(goal.legal_moves == 0));
            self.explorer.guide.ask_always(true)?;
            self.play_edited(&goal, back);
        }
        self.explorer.moves += 1;
        Ok(())
    }

    /// The code may fail on such a position, which says nothing.
    fn play_edited(&mut self, goal: &Rc<Step>, back: usize) -> Option<()> {
        let (guide, gap) = (&self.explorer.guide, self.explorer.goals.value_of_aim());
        let mut node = guide
            .stretch(&goal.earlier(back).node, gap.unwrap_or(1.0).abs())
            .ok()?;
        guide.plan(&goal.node, back, None).ok()?;
        for _ in 0..=back {
            let guide = &self.explorer.guide;
            if guide.readings().is_amiss || guide.readings().legal_moves == 0 {
                break;
            }
            let next = guide.play(&node, Manner::Planned).ok()??;
            self.explorer.moves += 1;
            let signals = Vec::from_iter(self.explorer.goals.bettered_by(&guide.readings()));
            if !signals.is_empty() && !guide.readings().is_amiss {
                self.put_edited(goal, (&node, &next), &signals)?;
            }
            node = next;
        }
        Some(())
    }

    fn put_edited(
        &mut self,
        goal: &Rc<Step>,
        (from, to): (&Node, &Node),
        signals: &[usize],
    ) -> Option<()> {
        let script = GameToPlay {
            seed: self.seed(),
            position: Some(self.explorer.guide.position(from).ok()?),
            moves: vec![self.explorer.guide.last_move(to).ok()?],
            then: None,
        };
        if self.leads.subject.is_none() {
            self.leads.subject = (self.round.open)()
                .ok()
                .map(|runner| self.subject.twin(runner));
            self.leads.is_over = self.leads.subject.is_none();
        }
        let subject = self.leads.subject.as_mut()?;
        let played = subject.play(script);
        self.leads.is_over = matches!(played, Err(Stop::Trouble(..)));
        let is_of_rules =
            |one: &FailedGame| one.check().is_none() && one.breach.party == Party::Engine;
        for failure in played.ok()??.failures.into_iter().filter(is_of_rules) {
            let all = &mut self.leads.all;
            let place = all
                .iter()
                .position(|lead| lead.failure.breach.is_same_fault(&failure.breach));
            let place = place.unwrap_or_else(|| {
                self.leads.again = Some((goal.clone(), MORE_EDITS));
                let record = to_reply(&subject.in_play);
                all.push(Lead {
                    failure,
                    record,
                    votes: BTreeMap::new(),
                });
                all.len() - 1
            });
            for &signal in signals {
                *all[place].votes.entry(signal).or_default() += 1.0 / (signals.len() as f64).sqrt();
            }
        }
        Some(())
    }
}
