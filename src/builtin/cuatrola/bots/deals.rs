//! The ways in which the unseen cards could lie, given all that one seat has seen.

use arrayvec::ArrayVec;

use crate::base::Dice;
use crate::builtin::cuatrola::card::DECK_SIZE;
use crate::builtin::cuatrola::{Card, Cards, Seat, View};

const HAND_SIZE: usize = 5;
const MOST_UNSEEN: usize = DECK_SIZE - HAND_SIZE;

/// Counts the layouts once, so that each can then be drawn with equal chance and no rejection.
pub struct PossibleDeals {
    viewer: Seat,
    hand: Cards,
    unseen: ArrayVec<Card, MOST_UNSEEN>,
    /// For each of the other three seats, in order of play: the cards that it may hold, and how many.
    possible: [Cards; 3],
    sizes: [usize; 3],
    /// `ways[n][a][b]`: the layouts of the first `n` unseen cards that give `a` of them to the
    /// first of those seats and `b` to the second.
    ways: [[[u32; HAND_SIZE + 1]; HAND_SIZE + 1]; MOST_UNSEEN + 1],
}

impl PossibleDeals {
    /// `None` if no layout fits, which takes a view that no legal play leads to.
    pub fn of(view: &View<'_>) -> Option<Self> {
        let public = view.public;
        let others = [1, 2, 3].map(|steps| view.seat.after(steps));
        let shown = others.map(|seat| public.shown_by(seat));
        let hidden = view.unseen() - shown[0] - shown[1] - shown[2];
        let sizes = others.map(|seat| {
            let played = public.plays().iter().filter(|play| play.0 == seat);
            HAND_SIZE.saturating_sub(played.count())
        });
        if sizes.iter().sum::<usize>() != view.unseen().len() {
            return None;
        }
        let mut deals = Self {
            viewer: view.seat,
            hand: view.hand,
            unseen: view.unseen().iter().collect(),
            possible: [0, 1, 2].map(|n| (hidden | shown[n]) - public.ruled_out[others[n]]),
            sizes,
            ways: Default::default(),
        };
        deals.ways[0][0][0] = 1;
        for n in 1..=deals.unseen.len() {
            for a in 0..=sizes[0] {
                for b in 0..=sizes[1] {
                    deals.ways[n][a][b] = deals.ways_by_holder(n, a, b).iter().sum();
                }
            }
        }
        (deals.count() > 0).then_some(deals)
    }

    pub fn count(&self) -> u32 {
        self.ways[self.unseen.len()][self.sizes[0]][self.sizes[1]]
    }

    /// `ways[n][a][b]`, split by who holds the last of those cards.
    fn ways_by_holder(&self, n: usize, a: usize, b: usize) -> [u32; 3] {
        let before = &self.ways[n - 1];
        let may_hold = |holder: usize| self.possible[holder].contains(self.unseen[n - 1]);
        [
            if a > 0 && may_hold(0) {
                before[a - 1][b]
            } else {
                0
            },
            if b > 0 && may_hold(1) {
                before[a][b - 1]
            } else {
                0
            },
            if may_hold(2) { before[a][b] } else { 0 },
        ]
    }

    pub fn draw(&self, dice: &mut Dice) -> [Cards; 4] {
        self.layout(dice.below(self.count() as usize) as u32)
    }

    /// The four hands of layout `index`, from 0 to below [`Self::count`].
    pub fn layout(&self, mut index: u32) -> [Cards; 4] {
        let mut hands = [Cards::NONE; 4];
        hands[self.viewer] = self.hand;
        let mut sizes = self.sizes;
        for n in (1..=self.unseen.len()).rev() {
            let [first, second, _] = self.ways_by_holder(n, sizes[0], sizes[1]);
            let holder = usize::from(index >= first) + usize::from(index >= first + second);
            index -= [0, first, first + second][holder];
            sizes[holder] -= 1;
            hands[self.viewer.after(1 + holder)] |= Cards::only(self.unseen[n - 1]);
        }
        hands
    }
}
