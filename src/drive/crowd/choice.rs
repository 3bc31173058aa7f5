//! Which actions are possible now, and a seeded choice among them.
//!
//! The `gets` and `check` steps that a sequence begins with are its precondition.

use super::super::outcome::Stop;
use super::super::run::Session;
use super::super::script::{Act, Expectation, Marks, Stage, Step, Timing, Wait, walk};
use super::Driver;
use crate::base::Dice;
use crate::spec::pattern::Scope;

/// An action of the crowd, and who takes it, by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deed {
    pub action: usize,
    pub player: usize,
}

impl Driver<'_> {
    pub(super) fn step_of(&self, deed: Deed) -> &Step {
        &self.crowd.actions[deed.action].steps[deed.player]
    }

    /// Whether all of `deeds` can be done at once.
    pub(super) fn are_possible(&self, deeds: &[Deed], session: &Session) -> bool {
        let mut trial = Trial {
            session,
            scope: session.scope.clone(),
            read: vec![0; session.clients.len()],
        };
        deeds.iter().enumerate().all(|(index, &deed)| {
            if !self.crowd.actions[deed.action].is_players {
                return deeds.len() == 1;
            }
            let changes_line = |deed: Deed| {
                let demands = &self.demands.actions[deed.action];
                demands.connects || demands.leaves
            };
            let clashes = |&other: &Deed| {
                other.player == deed.player && (changes_line(other) || changes_line(deed))
            };
            !deeds[..index].iter().any(clashes)
                && self.suits_line(deed, session)
                && trial.allows(self.step_of(deed))
        })
    }

    /// A player with no connection can only connect, and one with a connection cannot.
    fn suits_line(&self, deed: Deed, session: &Session) -> bool {
        let client = session.number_of(&self.crowd.players[deed.player]);
        let demands = &self.demands.actions[deed.action];
        match client.is_some_and(|client| session.is_open(client)) {
            true => !demands.connects,
            false if demands.connects => true,
            false => !demands.uses_line && client.is_some_and(|it| !session.clients[it].is_silent),
        }
    }

    /// One of the deeds that can be done together with `beside`, by the weights of their actions.
    pub(super) fn choose(
        &self,
        weights: &[u64],
        beside: Option<Deed>,
        session: &Session,
        dice: &mut Dice,
    ) -> Option<Deed> {
        let possible = |action: usize| -> Vec<Deed> {
            let players = 0..self.crowd.actions[action].steps.len();
            let deeds = players.map(|player| Deed { action, player });
            let with = |deed| Vec::from_iter(beside.into_iter().chain([deed]));
            deeds
                .filter(|&deed| self.are_possible(&with(deed), session))
                .collect()
        };
        let mut weights = weights.to_vec();
        loop {
            let mut roll = dice.below(weights.iter().sum::<u64>() as usize) as u64;
            let action = weights.iter().position(|&weight| {
                let is_hit = roll < weight;
                roll = roll.saturating_sub(weight);
                is_hit
            })?;
            match &possible(action)[..] {
                [] => weights[action] = 0,
                deeds => return Some(deeds[dice.below(deeds.len())]),
            }
        }
    }

    /// Those of the actions that may still be taken, and zero for the rest.
    pub(super) fn weights(&self, is_usable: &[bool], taken: &[u64]) -> Vec<u64> {
        let actions = self.crowd.actions.iter().zip(is_usable).zip(taken);
        actions
            .map(|((action, &is_usable), &taken)| {
                u64::from(is_usable && taken < action.times) * action.weight
            })
            .collect()
    }
}

/// Walks a precondition over the frames that are waiting, and changes nothing.
struct Trial<'s, 'a> {
    session: &'s Session<'a>,
    scope: Scope,
    /// How many of each client's frames the preconditions so far would read.
    read: Vec<usize>,
}

impl Trial<'_, '_> {
    /// A mistake in the document counts as possible, so that the real step reports it.
    fn allows(&mut self, step: &Step) -> bool {
        self.scope.locals.clear();
        let walked = walk(
            std::slice::from_ref(step),
            self.session.setting.protocol,
            self,
        );
        !walked.is_err_and(|halt| matches!(halt.stop, Stop::Mismatch { .. }))
    }
}

fn end_of_precondition() -> Result<(), Stop> {
    Err(Stop::Skip(String::new()))
}

impl Stage for Trial<'_, '_> {
    fn scope(&mut self) -> &mut Scope {
        &mut self.scope
    }

    fn everyone(&self) -> Vec<String> {
        self.session.everyone()
    }

    fn now_ms(&self) -> u64 {
        self.session.now_ms()
    }

    fn wait(&mut self, _: &Wait, _: &Marks) -> Result<(), Stop> {
        end_of_precondition()
    }

    fn restart(&mut self) -> Result<(), Stop> {
        end_of_precondition()
    }

    fn act(&mut self, name: Option<&str>, act: &Act, _: &Marks, _: u64) -> Result<(), Stop> {
        let client = name.and_then(|name| self.session.number_of(name));
        let (Act::Expect(Timing::Now, what), Some(client)) = (act, client) else {
            return end_of_precondition();
        };
        let pattern = what.pattern().map(|it| it.fill(&self.scope)).transpose()?;
        let unread = self.session.clients[client].unread.iter().zip(1..);
        let mut fitting = unread.skip(self.read[client]).filter_map(|(frame, count)| {
            let saves = pattern
                .as_ref()
                .map_or(Some(Vec::new()), |it| it.matches(&frame.value));
            Some((count, saves?))
        });
        let found = match what {
            Expectation::Frame(_) => fitting.next(),
            Expectation::LastFrame(_) => fitting.last(),
            Expectation::NextFrame(_) => fitting
                .next()
                .filter(|(count, _)| *count == self.read[client] + 1),
            Expectation::Silence(_) => fitting
                .next()
                .is_none()
                .then(|| (self.read[client], Vec::new())),
            Expectation::Closing(_) | Expectation::Refusal(_) => return end_of_precondition(),
        };
        let (count, saves) = found.ok_or_else(|| Stop::mismatch("", ""))?;
        self.read[client] = count;
        Ok(self.scope.save_all(saves)?)
    }
}
