//! The strong bot weighs each card: what it stands to win in this trick, against its worth if kept.
//!
//! The weights are in card points. They were fitted by self-play, on seeds from 2^40 up.

use std::hint::select_unpredictable;

use super::{best_by, cards_to_sing, points_decide};
use crate::builtin::cuatrola::{Card, Cards, View};

/// What a trick is worth apart from the cards now on it: when following, and when leading.
const TRICK: [f32; 2] = [19.0, 12.0];
/// The same under a cuatrola or a quintola, where points do not count.
const TRICK_UNDER_CONTRACT: f32 = 80.0;
/// What breaking a pair costs, for each point of its cante.
const KEPT_CANTE: f32 = 1.1;
/// The worth of keeping a card, as (flat, for each of its points), by whether it would be led,
/// whether it is a trump, and whether 0, 1 or more stronger cards of its suit are unseen.
const KEPT: [[[(f32, f32); 3]; 2]; 2] = [
    [
        [(15.0, 0.1), (-1.0, -0.4), (-7.0, 0.3)],
        [(54.0, 2.1), (26.0, 0.0), (-3.0, 0.0)],
    ],
    [
        [(7.0, -0.7), (0.0, -0.4), (-9.0, -2.0)],
        [(31.0, -2.7), (32.0, 1.4), (22.0, 1.7)],
    ],
];
/// What a declarer gains by leading a trump, which draws two of the rivals' for one.
const DRAWS_TRUMPS: f32 = 23.0;

/// More than a suit has, so it can stand for a card that has been shown.
const SURELY_HELD: usize = 7;

/// `LACKS[n][held][k]`: the chance that `held` cards out of `n` include none of `k` given ones.
static LACKS: [[[f32; 8]; 8]; 32] = {
    let mut table = [[[0.0; 8]; 8]; 32];
    let mut entry = 0;
    while entry < 32 * 8 * 8 {
        let (n, held, k) = (entry / 64, entry / 8 % 8, entry % 8);
        table[n][held][k] = if k == 0 {
            1.0
        } else if held + k > n || k == SURELY_HELD {
            0.0
        } else {
            table[n][held][k - 1] * (n + 1 - held - k) as f32 / (n + 1 - k) as f32
        };
        entry += 1;
    }
    table
};

/// A seat that has yet to play to this trick.
#[derive(Clone, Copy)]
struct Follower {
    is_partner: bool,
    possible: Cards,
    shown: Cards,
    lacks: &'static [f32; 8],
}

impl Follower {
    #[inline]
    fn lacks(&self, of_one_suit: Cards) -> f32 {
        let counted = (of_one_suit & self.possible).len_in_one_suit();
        let is_known = !(of_one_suit & self.shown).is_empty();
        self.lacks[select_unpredictable(is_known, SURELY_HELD, counted) % 8]
    }

    #[inline]
    fn overtakes(&self, led: Cards, overtakers: Cards) -> f32 {
        let ruffs = self.lacks(led) * (1.0 - self.lacks(overtakers - led));
        1.0 - self.lacks(overtakers & led) + ruffs
    }
}

#[inline]
pub fn card(view: &View<'_>, legal: Cards, voids: &[Cards; 4]) -> Card {
    let View { rules, public, .. } = *view;
    let on_table = public.trick.cards();
    let leads = on_table.is_empty();
    let unseen = view.unseen();
    let held = view.hand.len() % 8;
    let mut followers = arrayvec::ArrayVec::<Follower, 3>::new();
    let mut seat = view.seat;
    for _ in on_table.len() + 1..public.trick.players() {
        seat = public.followers[seat];
        let possible = unseen - voids[seat];
        followers.push(Follower {
            is_partner: seat == view.seat.partner(),
            possible,
            shown: public.shown_by(seat),
            lacks: &LACKS[possible.len() % 32][held],
        });
    }
    let (per_point, stake) = if points_decide(view) {
        (
            1.0,
            public.trick.points() as f32 + TRICK[usize::from(leads)],
        )
    } else {
        (0.0, TRICK_UNDER_CONTRACT)
    };
    let partner_is_winning = public.winning == view.seat.partner();
    let declarer_leads = leads & (public.bidding.declarer == Some(view.seat));
    let takers = public.trick.takers();

    best_by(legal, |card| {
        let led = public.trick.led_with(card);
        let rival = public.trick.best().unwrap_or(card);
        let takes = takers.contains(card);
        let best = select_unpredictable(takes, card, rival);
        let mut ours = f32::from(takes | partner_is_winning);
        for follower in &followers {
            let overtakes = follower.overtakes(led, rules.overtakers(best, public.trump));
            ours += overtakes * (f32::from(follower.is_partner) - ours);
        }
        let points = per_point * rules.points(card) as f32;
        let now = (2.0 * ours - 1.0) * (stake + points)
            + DRAWS_TRUMPS * f32::from(declarer_leads & (card.suit() == public.trump));
        (16.0 * (now - worth_if_kept(view, card, points))) as i32
    })
}

#[inline]
fn worth_if_kept(view: &View<'_>, card: Card, points: f32) -> f32 {
    let View { rules, public, .. } = *view;
    let is_trump = usize::from(card.suit() == public.trump);
    let stronger = (rules.above(card) & view.unseen()).len_in_one_suit().min(2);
    let leads = usize::from(public.trick.cards().is_empty());
    let (flat, per_point) = KEPT[leads][is_trump][stronger];
    let breaks_cante = cards_to_sing(view).contains(card);
    let cante = u32::from(breaks_cante) * rules.cante_points(card.suit(), public.trump);
    flat + per_point * points + KEPT_CANTE * cante as f32
}
