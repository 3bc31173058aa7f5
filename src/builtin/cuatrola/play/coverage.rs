//! What a hand reached, for the fuzz's summary.

use super::RefereedHand;
use crate::builtin::cuatrola::{Move, Phase, Team};
use crate::play::{Counting, Rules};

pub const COVERAGE: &[(&str, &str)] = &[
    ("reason", "FREE"),
    ("reason", "MUST_BEAT"),
    ("reason", "MUST_FOLLOW"),
    ("reason", "MUST_OVERTRUMP"),
    ("reason", "MUST_TRUMP"),
    ("contract", "no bid"),
    ("contract", "solo made"),
    ("contract", "solo failed"),
    ("contract", "cuatrola made"),
    ("contract", "cuatrola failed"),
    ("contract", "quintola made"),
    ("contract", "quintola failed"),
    ("cante", "twenty"),
    ("cante", "forty"),
    ("cante", "declined"),
    ("score", "tie on points"),
];

const NO_BID: usize = 5;
const TWENTY: usize = 12;
const FORTY: usize = 13;
const DECLINED: usize = 14;
const TIE: usize = 15;

impl Counting for RefereedHand<'_> {
    #[inline(always)]
    fn count_last_move(&self, reached: &mut [u64]) {
        let side = &self.reference;
        let (Some((turn, chosen)), round) = (side.last, &side.round) else {
            return;
        };
        match (turn.reason, chosen) {
            (Some(reason), _) => reached[reason as usize] += 1,
            (None, Move::Cante(suit)) if suit == round.trump => reached[FORTY] += 1,
            (None, Move::Cante(_)) => reached[TWENTY] += 1,
            (None, _) => reached[DECLINED] += u64::from(turn.phase == Phase::Cante),
        }
        if let Some(outcome) = side.result() {
            let declarer = round.contract.declarer;
            let made = declarer.is_some_and(|seat| outcome.match_points[seat.team()] > 0);
            reached[NO_BID + 2 * round.contract.bid.index() - usize::from(made)] += 1;
            reached[TIE] += u64::from(outcome.total(Team::ALL[0]) == outcome.total(Team::ALL[1]));
        }
    }
}
