//! Which actions are possible now, and a seeded choice among them.
//!
//! The `gets` and `check` steps that a sequence begins with are its precondition.

use super::super::outcome::Stop;
use super::super::run::{Network, Session};
use super::super::script::{Act, Expectation, Marks, Stage, Step, Timing, Wait, walk};
use super::Driver;
use crate::base::Dice;
use crate::spec::pattern::Scope;

/// An action of the crowd, and who takes it, by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ActionChoice {
    pub action: usize,
    pub player: usize,
}

impl Driver<'_> {
    pub(super) fn step_of(&self, choice: ActionChoice) -> &Step {
        &self.crowd.actions[choice.action].steps[choice.player]
    }

    /// Whether all of `choices` can be done at once.
    pub(super) fn are_possible(&self, choices: &[ActionChoice], session: &Session) -> bool {
        let mut preconditions = Preconditions {
            session,
            scope: session.network().scope().clone(),
            read: vec![0; session.network().clients().len()],
        };
        choices.iter().enumerate().all(|(index, &choice)| {
            if !self.crowd.actions[choice.action].is_players {
                return choices.len() == 1;
            }
            let changes_line = |choice: ActionChoice| {
                let demands = &self.demands.actions[choice.action];
                demands.connects || demands.leaves
            };
            let clashes = |&other: &ActionChoice| {
                other.player == choice.player && (changes_line(other) || changes_line(choice))
            };
            !choices[..index].iter().any(clashes)
                && self.suits_line(choice, session.network())
                && preconditions.allows(self.step_of(choice))
        })
    }

    /// A player with no connection can only connect, and one with a connection cannot.
    fn suits_line(&self, choice: ActionChoice, network: &Network) -> bool {
        let client = network.number_of(&self.crowd.players[choice.player]);
        let demands = &self.demands.actions[choice.action];
        match client.is_some_and(|client| network.is_open(client)) {
            true => !demands.connects,
            false if demands.connects => true,
            false => {
                !demands.uses_line && client.is_some_and(|it| !network.clients()[it].is_silent())
            }
        }
    }

    /// One of the choices that can be taken together with `beside`, by the weights of their actions.
    pub(super) fn choose(
        &self,
        weights: &[u64],
        beside: Option<ActionChoice>,
        session: &Session,
        dice: &mut Dice,
    ) -> Option<ActionChoice> {
        let possible = |action: usize| -> Vec<ActionChoice> {
            let players = 0..self.crowd.actions[action].steps.len();
            let choices = players.map(|player| ActionChoice { action, player });
            let with = |choice| Vec::from_iter(beside.into_iter().chain([choice]));
            choices
                .filter(|&choice| self.are_possible(&with(choice), session))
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
                choices => return Some(choices[dice.below(choices.len())]),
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

/// Walks preconditions over the frames that are waiting, and changes nothing.
struct Preconditions<'s, 'a> {
    session: &'s Session<'a>,
    scope: Scope,
    /// How many of each client's frames the preconditions so far would read.
    read: Vec<usize>,
}

impl Preconditions<'_, '_> {
    /// A mistake in the document counts as possible, so that the real step reports it.
    fn allows(&mut self, step: &Step) -> bool {
        self.scope.locals.clear();
        let walked = walk(
            std::slice::from_ref(step),
            self.session.setting().protocol,
            self,
        );
        !walked.is_err_and(|halt| matches!(halt.stop, Stop::Mismatch { .. } | Stop::Unsuited(_)))
    }
}

fn end_of_precondition() -> Result<(), Stop> {
    Err(Stop::Skip(String::new()))
}

impl Stage for Preconditions<'_, '_> {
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
        let network = self.session.network();
        let client = name.and_then(|name| network.number_of(name));
        let (Act::Expect(Timing::Now, what), Some(client)) = (act, client) else {
            return end_of_precondition();
        };
        let pattern = what.pattern().map(|it| it.fill(&self.scope)).transpose()?;
        let unread = network.clients()[client].unread().iter().zip(1..);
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
