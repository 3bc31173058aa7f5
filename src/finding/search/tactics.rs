//! Chooses how to change a game, and how far back. What has gained most for its work is tried most.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::step::Step;
use crate::base::Dice;

/// How many moves back a change may be made. Each of these ranges is a tactic of its own.
const DISTANCES: [Range<usize>; 5] = [0..4, 4..10, 10..24, 24..64, 64..usize::MAX];
/// Until it has been tried, a tactic is taken to gain so often in so much work.
const USUAL: Tally = Tally {
    work: 300.0,
    gains: 3.0,
    trials: 30.0,
};
/// A draw with more outcomes than this is taken for a deal.
const ODDS_OF_DEAL: f64 = 1e6;
/// Under 1, so that no tactic is given up.
const GREED: f64 = 0.8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    SwapCards,
    /// A deal is one draw among many dice, and so it is apart too.
    OtherDraw {
        is_deal: bool,
    },
    /// A bid is one move of fifty, and may matter as much as all the cards. So each sort is apart.
    OtherMove {
        sort: i32,
    },
    PlayOn,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tactic {
    pub change: Change,
    distance: usize,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    work: f64,
    gains: f64,
    trials: f64,
}

#[derive(Default)]
pub struct Tactics {
    /// Those that suit the present climb's game, each with its share of the work.
    suitable: Vec<(Tactic, f64)>,
    /// For each signal, and for all together.
    tallies: BTreeMap<(Option<usize>, Tactic), Tally>,
}

impl Change {
    fn suits(self, step: &Step) -> bool {
        match self {
            Self::SwapCards => true,
            Self::OtherDraw { is_deal } => step.drew() && is_deal == (step.odds > ODDS_OF_DEAL),
            Self::OtherMove { sort } => step.legal_moves > 1 && step.sort == sort,
            Self::PlayOn => step.legal_moves > 0,
        }
    }

    fn share(self) -> f64 {
        match self {
            Self::SwapCards => 6.0,
            Self::OtherDraw { .. } => 4.0,
            Self::OtherMove { .. } => 10.0,
            Self::PlayOn => 1.5,
        }
    }
}

impl Tactic {
    /// The steps of a game at which it can be used.
    pub fn places(self, game: &Rc<Step>) -> impl Iterator<Item = &Rc<Step>> {
        let Range { start, end } = DISTANCES[self.distance];
        // The last position has no move to change.
        let start = start.max(matches!(self.change, Change::OtherMove { .. }).into());
        (game.backward().take(end).skip(start)).filter(move |step| self.change.suits(step))
    }
}

impl Tactics {
    pub fn fit_to(&mut self, game: &Rc<Step>) {
        let sorts = game.backward().map(|step| step.sort);
        let mut changes = Vec::from_iter(sorts.map(|sort| Change::OtherMove { sort }));
        changes.extend([false, true].map(|is_deal| Change::OtherDraw { is_deal }));
        changes.extend([Change::SwapCards, Change::PlayOn]);
        changes.sort();
        changes.dedup();
        let each = |change| (0..DISTANCES.len()).map(move |distance| Tactic { change, distance });
        let tactics = changes.into_iter().flat_map(each);
        let tactics = Vec::from_iter(tactics.filter(|one| one.places(game).next().is_some()));
        let share = |&tactic: &Tactic| {
            let kind = std::mem::discriminant(&tactic.change);
            let alike = (tactics.iter()).filter(|one| std::mem::discriminant(&one.change) == kind);
            (
                tactic,
                tactic.change.share() / (alike.count() as f64).sqrt(),
            )
        };
        self.suitable = tactics.iter().map(share).collect();
    }

    pub fn choose(&self, signal: usize, dice: &mut Dice) -> Option<Tactic> {
        let weight = |&(tactic, share): &(Tactic, f64)| {
            let tally = |signal| self.tallies.get(&(signal, tactic)).copied();
            let [all, own] = [None, Some(signal)].map(|one| tally(one).unwrap_or_default());
            let usual_rate = (all.gains + USUAL.gains) / (all.work + USUAL.work);
            let rate = (own.gains + usual_rate * USUAL.work) / (own.work + USUAL.work);
            let cost = (all.work + USUAL.work / USUAL.trials) / (all.trials + 1.0);
            (tactic, share * rate.powf(GREED) / cost)
        };
        dice.weighted(self.suitable.iter().map(weight).collect())
    }

    pub fn note(&mut self, signal: usize, tactic: Tactic, work: u64, gains: bool) {
        for signal in [None, Some(signal)] {
            let tally = self.tallies.entry((signal, tactic)).or_default();
            tally.work += work as f64;
            tally.gains += f64::from(gains);
            tally.trials += 1.0;
        }
    }
}
