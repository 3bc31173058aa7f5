//! Finds a view, or a bot's move, that changes when the secrets are dealt anew.

use std::collections::HashSet;
use std::rc::Rc;

use super::others::dealt_in;
use super::redeal::{Change, Redealer};
use super::sight::Sight;
use super::trial::{Given, Place, Trial};
use super::written::Suspect;
use super::{Moment, Secrets, pieces, places};
use crate::base::Dice;
use crate::play::{Stop, View};

/// An engine that refuses so many positions of a game, and takes none, is not asked again in it.
const MOST_REFUSALS: usize = 2;

/// So many redeals must leave a view as it is, before a secret in it is taken to tell nothing.
const ACQUITTALS: usize = 4;

/// What the redeals of a game have shown of the engine.
#[derive(Default)]
pub struct Redeals {
    refusals: usize,
    has_started: bool,
    /// A redeal has given a viewer something else than the game itself did.
    starts_afresh: bool,
    /// Places that change though the position does not, such as a time.
    noise: HashSet<Place>,
}

impl Secrets<'_> {
    /// True if the viewer's view was compared with that of a redeal.
    pub(super) fn find_derived(
        &mut self,
        now: &Moment<'_>,
        sight: &Sight<'_>,
        view: Option<&View>,
        mut dice: Dice,
    ) -> Result<bool, Stop> {
        let mut trial = None;
        if !self.learnt.has_started {
            trial = self.trial(now, sight)?;
            if trial.is_none() {
                return Ok(false);
            }
        }
        let deals = self.others.deals(now)?;
        let dealt = dealt_in(&deals);
        let rounds = Rc::clone(&self.rounds);
        let earlier = Vec::from_iter(rounds.iter().flat_map(pieces::of));
        let redealer =
            Redealer::new(now.pieces, &dealt, &self.used, self.unordered).with_choices(&earlier);
        let (changes, reseeding) = (redealer.redeal(sight, &mut dice), redealer.reseed(sight));
        if changes.is_empty() && reseeding.is_empty() {
            return Ok(false);
        }
        // The usual outcome can be seen with one request in place of two.
        if trial.is_none() && !self.learnt.starts_afresh && reseeding.is_empty() {
            let played = Trial::as_played(now.engine, now.start, sight, view);
            let other = played.redealt(&changes)?;
            if other.is_some_and(|other| self.differences(&played, &other).is_empty()) {
                self.redeals += 1;
                return Ok(self.has_steady_view(&played.real));
            }
            self.learnt.starts_afresh = true;
        }
        if trial.is_none() {
            trial = self.trial(now, sight)?;
        }
        let Some(trial) = trial else {
            return Ok(false);
        };
        let is_compared = self.compare(&trial, sight, &changes, true)?;
        // A bot may rightly take its chance from the engine's generator.
        self.compare(&trial, sight, &reseeding, false)?;
        Ok(is_compared && self.has_steady_view(&trial.real))
    }

    /// Reports each fault that these changes show. False if the engine did not take them.
    fn compare(
        &mut self,
        trial: &Trial<'_>,
        sight: &Sight<'_>,
        changes: &[Change<'_>],
        judges_bots: bool,
    ) -> Result<bool, Stop> {
        let Some(other) = trial.redealt(changes)? else {
            return Ok(false);
        };
        self.redeals += 1;
        let mut places = Vec::new();
        for place in self.differences(trial, &other) {
            let is_new = match place.path() {
                Some(path) => self.leaks.of_view(sight, path)?.is_some(),
                None => judges_bots && self.leaks.of_bot().is_some(),
            };
            places.extend(is_new.then_some(place));
        }
        for place in trial.steady(changes, &other, places, &mut self.learnt.noise)? {
            let fault = match place.path() {
                Some(path) => self.leaks.of_view(sight, path)?,
                None => self.leaks.of_bot(),
            };
            if let Some(fault) = fault {
                let (mut changes, mut other) = (changes.to_vec(), other.clone());
                if self.is_thorough {
                    trial.shrink(&place, &mut changes, &mut other)?;
                }
                let (cause, exchange) = trial.dependence(&place, &changes, other);
                self.leaks.add(fault, cause, exchange);
            }
        }
        Ok(true)
    }

    fn differences(&self, trial: &Trial<'_>, other: &Given) -> Vec<Place> {
        let mut places = trial.real.differences(other);
        places.retain(|place| !self.learnt.noise.contains(place));
        places
    }

    /// A view that is all noise, as one that is encrypted, would hide any leak.
    fn has_steady_view(&self, given: &Given) -> bool {
        let is_steady = |(path, _): (String, _)| !self.is_noisy(&path);
        (given.view.iter()).any(|view| places::of(view).into_iter().any(is_steady))
    }

    fn is_noisy(&self, path: &str) -> bool {
        (self.learnt.noise.iter()).any(|place| place.path() == Some(path))
    }

    /// Whether the field that holds this secret stays the same wherever the secret is dealt to.
    pub(super) fn tells_nothing(
        &mut self,
        now: &Moment<'_>,
        sight: &Sight<'_>,
        suspect: &Suspect<'_>,
        mut dice: Dice,
    ) -> Result<bool, Stop> {
        let Some((piece, trial)) = suspect.piece.zip(self.trial(now, sight)?) else {
            return Ok(false);
        };
        if !(trial.real.view.iter()).any(|view| suspect.stands_in(&self.reader.pack, view)) {
            return Ok(false);
        }
        let deals = self.others.deals(now)?;
        let (dealt, mut is_moved) = (dealt_in(&deals), false);
        let redealer = Redealer::new(now.pieces, &dealt, &self.used, self.unordered);
        for _ in 0..ACQUITTALS {
            let changes = redealer.redeal(sight, &mut dice);
            let Some(other) = trial.redealt(&changes)? else {
                return Ok(false);
            };
            let mut places = self.differences(&trial, &other);
            places.retain(|place| {
                place
                    .path()
                    .is_some_and(|it| places::field(it) == places::field(&suspect.path))
            });
            let steady = trial.steady(&changes, &other, places, &mut self.learnt.noise)?;
            if !steady.is_empty() || self.is_noisy(&suspect.path) {
                return Ok(false);
            }
            let mut writes = changes.iter().flat_map(|change| change.writes());
            is_moved |= writes.any(|(moved, _)| moved.pointer == piece.pointer);
        }
        Ok(is_moved)
    }

    /// None if the engine cannot start from this position.
    pub(super) fn trial<'t>(
        &mut self,
        now: &Moment<'t>,
        sight: &'t Sight<'t>,
    ) -> Result<Option<Trial<'t>>, Stop> {
        let learnt = &mut self.learnt;
        if !learnt.has_started && learnt.refusals >= MOST_REFUSALS {
            return Ok(None);
        }
        let trial = Trial::open(now.engine.link, now.start, sight, self.unordered)?;
        learnt.has_started |= trial.is_some();
        learnt.refusals += usize::from(trial.is_none());
        Ok(trial)
    }
}
