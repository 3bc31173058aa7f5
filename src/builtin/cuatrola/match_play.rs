//! A whole match between built-in bots.

use super::{Bot, Bots, Deal, Hand, Rules, Stakes, Team};
use crate::base::Dice;

/// A match is given up after this many deals in a row in which nobody scored.
const MOST_IDLE_DEALS: u32 = 1000;

impl Bots {
    /// How many hands the match of a seed takes, or `None` if it is given up. `before_hand` is told
    /// of each. A deal that is thrown in is no hand.
    pub fn play_match(
        &self,
        rules: &Rules,
        bot: Bot,
        target: u32,
        seed: u64,
        mut before_hand: impl FnMut(&Deal, Stakes),
    ) -> Option<u64> {
        let mut dice = Dice::for_play(seed, 0);
        let mut stakes = Stakes::opening(target);
        let (mut hands, mut idle) = (0, 0);
        for index in 0.. {
            let deal = Deal::from_seed(seed, index);
            let hand = Hand::new(rules, &deal, stakes);
            if !hand.is_thrown_in() {
                hands += 1;
                before_hand(&deal, stakes);
            }
            let finished = self.finish(rules, hand, bot, &mut dice);
            let gained = finished.outcome(rules)?.match_points;
            for team in Team::ALL {
                stakes.score[team] += gained[team];
            }
            idle = if gained == [0, 0] { idle + 1 } else { 0 };
            if idle == MOST_IDLE_DEALS || rules.match_winner(stakes).is_some() {
                break;
            }
        }
        (idle == 0).then_some(hands)
    }
}
