//! The score of a hand, and the end of the match.

use super::{Contract, Reference};
use crate::builtin::cuatrola::{Bid, Cante, Outcome, Stakes, Suit, Team};

/// What lies before each pair when the last trick is over.
#[derive(Clone, Copy, Debug)]
pub struct Count<'a> {
    pub trump: Suit,
    pub contract: Contract,
    pub tricks: [u32; 2],
    /// The points of the cards alone.
    pub points: [u32; 2],
    pub last_trick: Team,
    pub cantes: &'a [Cante],
}

impl Reference {
    pub fn score(&self, count: &Count<'_>) -> Outcome {
        let mut outcome = Outcome {
            tricks: count.tricks,
            card_points: count.points,
            ..Outcome::default()
        };
        outcome.card_points[count.last_trick] += self.last_trick;
        for cante in count.cantes {
            outcome.cante_points[cante.seat.team()] += self.cante_value(cante.suit, count.trump);
        }

        let wins_on_points = |team: Team| {
            let (ours, theirs) = (outcome.total(team), outcome.total(team.other()));
            ours > theirs
                || (ours == theirs && self.last_trick_breaks_tie && team == count.last_trick)
        };
        let scorer = match count.contract.declarer.map(|seat| seat.team()) {
            None => Team::ALL.into_iter().find(|&team| wins_on_points(team)),
            Some(team) => {
                let made = match count.contract.bid {
                    Bid::Quintola => count.tricks[team] >= self.quintola_tricks,
                    Bid::Cuatrola => count.tricks[team] >= self.cuatrola_tricks,
                    Bid::Solo | Bid::Pass => wins_on_points(team),
                };
                Some(if made { team } else { team.other() })
            }
        };
        if let Some(team) = scorer {
            outcome.match_points[team] = self.worth_of(count.contract.bid);
        }
        outcome
    }

    pub fn match_winner(&self, stakes: Stakes) -> Option<Team> {
        Team::ALL
            .into_iter()
            .find(|&team| stakes.score[team] >= stakes.target)
    }

    /// What the cards played and the last trick must add up to.
    #[inline]
    pub fn points_in_play(&self, played: crate::builtin::cuatrola::Cards) -> u32 {
        self.points(played) + self.last_trick
    }
}
