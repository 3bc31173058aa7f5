//! From what each pair took to match points, and from those to the end of the match.

use std::cmp::Ordering;

use super::Rules;
use crate::builtin::cuatrola::{Bid, Outcome, Seat, Team};

/// What each pair has taken so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Takings {
    pub tricks: [u32; 2],
    /// The points of the cards alone.
    pub points: [u32; 2],
    pub cante_points: [u32; 2],
}

/// Where the match stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stakes {
    pub score: [u32; 2],
    pub target: u32,
}

impl Stakes {
    pub fn opening(target: u32) -> Self {
        Self {
            score: [0; 2],
            target,
        }
    }
}

impl Rules {
    /// Scores a finished hand, whose last trick went to `last`.
    #[inline]
    pub fn score(
        &self,
        taken: Takings,
        last: Team,
        contract: Bid,
        declarer: Option<Seat>,
    ) -> Outcome {
        let mut outcome = Outcome {
            tricks: taken.tricks,
            card_points: taken.points,
            cante_points: taken.cante_points,
            match_points: [0; 2],
        };
        for team in Team::ALL {
            outcome.card_points[team] += u32::from(team == last) * self.last_trick_bonus;
        }
        let ahead = self.ahead_on_points(&outcome, last);
        let scorer = match declarer.map(Seat::team) {
            None => ahead,
            Some(team) if self.made(contract, team, &outcome, ahead) => Some(team),
            Some(team) => Some(team.other()).filter(|_| !self.planted.failure_is_free),
        };
        let worth = self.match_points[contract.index()];
        outcome.match_points = Team::ALL.map(|team| if scorer == Some(team) { worth } else { 0 });
        outcome
    }

    #[inline]
    fn ahead_on_points(&self, outcome: &Outcome, last: Team) -> Option<Team> {
        let counted = u32::from(!self.planted.cantes_do_not_count);
        let total = |team: Team| outcome.card_points[team] + counted * outcome.cante_points[team];
        match total(last).cmp(&total(last.other())) {
            Ordering::Greater => Some(last),
            Ordering::Less => Some(last.other()),
            Ordering::Equal => self.last_trick_breaks_tie.then_some(last),
        }
    }

    #[inline]
    fn made(&self, contract: Bid, team: Team, outcome: &Outcome, ahead: Option<Team>) -> bool {
        match contract {
            Bid::Solo if self.planted.solo_needs_half => outcome.card_points[team] > 65,
            Bid::Pass | Bid::Solo => ahead == Some(team),
            Bid::Cuatrola => outcome.tricks[team] >= self.cuatrola_tricks,
            Bid::Quintola => outcome.tricks[team] >= self.quintola_tricks,
        }
    }

    /// The pair that has won the match, if either has.
    pub fn match_winner(&self, stakes: Stakes) -> Option<Team> {
        let needed = stakes.target + u32::from(self.planted.must_pass_target);
        Team::ALL
            .into_iter()
            .find(|&team| stakes.score[team] >= needed)
    }
}
