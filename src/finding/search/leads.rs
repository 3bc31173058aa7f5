//! Tries the engine in positions that are edited as no move would, to learn where to search.
//!
//! No game may reach such a position, so a right engine may differ there. A difference is only a
//! *lead*: the search then works on whatever that position took further than any game, and the engine
//! fails only if a way is found. All this is asked of a second process, and is no evidence.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Search;
use super::result::Unreached;
use super::subject::{GameToPlay, Subject};
use crate::adapter::to_reply;
use crate::code::{Attention, Manner, Node};
use crate::play::walk::{FailedGame, Transcript};
use crate::play::{Breach, Party, Stop};

/// A position is edited so many times in a row, or more while that gains. Each edit that gains stays.
const EDITS_IN_A_ROW: u32 = 12;
const MOST_IN_A_ROW: u32 = 40;
/// A new lead's position is edited so many more times, to tell what matters in it from what does not.
const MORE_EDITS: u32 = 240;
/// In a right engine there is no way to a lead, so it is looked for only so often.
const MOST_SEARCHES: u32 = 2;
/// An engine that differs for so many decisions cannot cope with edits at all.
const MOST_LEADS: usize = 8;

struct Lead {
    /// What is broken at first sight, and when that is explained.
    nearest: Breach,
    failure: FailedGame,
    record: Value,
    /// By signal: how often it went further than in any game where the engine differed, and where
    /// it did not.
    votes: BTreeMap<usize, (f64, f64)>,
    /// How often its way has been looked for.
    searches: u32,
}

#[derive(Default)]
pub struct Leads<'a> {
    all: Vec<Lead>,
    subject: Option<Subject<'a>>,
    /// The second process broke down.
    is_over: bool,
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

    fn fresh_leads(&self) -> Vec<&Lead> {
        let mut open = self.open_leads();
        open.retain(|lead| lead.searches < MOST_SEARCHES);
        open
    }

    pub(super) fn follow_leads(&mut self, budget: u64) -> Result<(), Stop> {
        if self.fresh_leads().is_empty() {
            return Ok(());
        }
        self.explorer.last_gain = self.explorer.work();
        self.explorer.end_turn();
        self.spend(budget, |search| {
            let wanted = search.wanted();
            search.trial(&wanted)?;
            Ok(!(search.fresh_leads().is_empty() || search.explorer.has_stalled()))
        })?;
        (self.leads.all.iter_mut()).for_each(|lead| lead.searches += 1);
        Ok(())
    }

    pub(super) fn unreached(&self) -> Vec<Unreached> {
        let unreached = |lead: &Lead| Unreached {
            decision: lead.failure.breach.decision.clone(),
            cause: lead.failure.breach.cause.clone(),
            record: lead.record.clone(),
        };
        self.open_leads().into_iter().map(unreached).collect()
    }

    /// The signals of the leads that are being followed, with their weights. What a fault needs
    /// comes each time that it shows, and seldom without it.
    fn wanted(&self) -> Vec<(usize, f64)> {
        let votes = self.fresh_leads().into_iter().flat_map(|lead| &lead.votes);
        let weight = |(pro, contra): (f64, f64)| pro.powi(3) / (pro + contra);
        (votes.map(|(&signal, &votes)| (signal, weight(votes)))).collect()
    }

    pub(super) fn takes_edits(&self) -> bool {
        !self.leads.is_over && self.leads.all.len() < MOST_LEADS
    }

    /// Edits the position before a kept game's last move, toward that game's signal.
    pub(super) fn edit(&mut self) {
        self.explorer.moves += 1;
        let aim = (self.explorer.goals).any_aim(&self.explorer.guide.readings());
        let Some(aim) = aim.filter(|aim| aim.game.depth > 0) else {
            return;
        };
        let (mut node, mut reading) = (aim.game.node.clone(), aim.reading);
        let (known, mut left) = (self.leads.all.len(), EDITS_IN_A_ROW);
        for _ in 0..MOST_IN_A_ROW {
            let Some(fewer) = left.checked_sub(1) else {
                break;
            };
            left = fewer;
            let Some((edited, _)) = self.try_edit(&node, reading.value.abs().max(1.0)) else {
                continue;
            };
            if self.leads.all.len() > known {
                return self.edit_around(edited);
            }
            let value = self.explorer.guide.readings().value(reading.signal);
            if let Some(value) = value.filter(|&value| value < reading.value) {
                (node, reading.value, left) = (edited, value, left.max(EDITS_IN_A_ROW / 2));
            }
        }
    }

    /// Wanders among the positions in which the engine differs.
    fn edit_around(&mut self, first: Node) {
        let mut latest = first.clone();
        for made in 0..MORE_EDITS {
            let from = if made % 2 == 0 { &first } else { &latest };
            if let Some((edited, true)) = self.try_edit(from, 1.0) {
                latest = edited;
            }
        }
    }

    /// Makes the move to `after` from an edited position. Gives what that leads to, and whether the
    /// engine differs. The code may fail on such a position, which says nothing.
    fn try_edit(&mut self, after: &Node, gap: f64) -> Option<(Node, bool)> {
        self.explorer.moves += 2;
        let guide = &self.explorer.guide;
        let from = guide.stretch(after, gap).ok()?;
        let is_absurd = self.explorer.goals.is_absurd(&guide.readings());
        if is_absurd || guide.readings().is_amiss || self.leads.is_over {
            return None;
        }
        let to = guide.play(&from, Manner::Planned, Attention::Full).ok()??;
        if guide.readings().is_amiss {
            return None;
        }
        let signals = Vec::from_iter(self.explorer.goals.bettered_by(&guide.readings()));
        let differs = !signals.is_empty() && self.put_edited((&from, &to), &signals)?;
        Some((to, differs))
    }

    fn put_edited(&mut self, (from, to): (&Node, &Node), signals: &[usize]) -> Option<bool> {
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
        let failures = self.ask_second(|subject| subject.play_unexplained(script.clone()))?;
        // An engine that cannot even start there was given nonsense.
        if failures.iter().any(|failure| failure.moves.is_empty()) {
            return None;
        }
        if failures.is_empty() {
            let votes = self.leads.all.iter_mut().flat_map(|lead| &mut lead.votes);
            (votes.filter(|(signal, _)| signals.contains(signal)))
                .for_each(|(_, (_, contra))| *contra += 1.0);
        }
        for FailedGame { breach, .. } in &failures {
            let known = (self.leads.all.iter()).position(|lead| lead.nearest.is_same_fault(breach));
            let place = known.or_else(|| self.add_lead(breach, &script))?;
            for &signal in signals {
                self.leads.all[place].votes.entry(signal).or_default().0 += 1.0;
            }
        }
        Some(!failures.is_empty())
    }

    /// Gives its place.
    fn add_lead(&mut self, nearest: &Breach, script: &GameToPlay) -> Option<usize> {
        let mut failures = self.ask_second(|subject| subject.play(script.clone()))?;
        let same = (failures.iter()).position(|one| one.breach.decision == nearest.decision);
        self.leads.all.push(Lead {
            nearest: nearest.clone(),
            failure: failures.drain(..).nth(same.unwrap_or(0))?,
            record: to_reply(&self.leads.subject.as_ref()?.in_play),
            votes: BTreeMap::new(),
            searches: 0,
        });
        Some(self.leads.all.len() - 1)
    }

    /// The rules that the second process breaks in a game.
    fn ask_second(
        &mut self,
        play: impl FnOnce(&mut Subject<'_>) -> Result<Option<Transcript>, Stop>,
    ) -> Option<Vec<FailedGame>> {
        let played = play(self.leads.subject.as_mut()?);
        self.leads.is_over = matches!(played, Err(Stop::Trouble(..)));
        let mut failures = played.ok()??.failures;
        failures.retain(|one| one.check().is_none() && one.breach.party == Party::Engine);
        Some(failures)
    }
}
