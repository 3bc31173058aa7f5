//! How far a match moves a rating.

use std::ops::RangeInclusive;

use super::Rules;
use super::protocol::Rating;

/// The lead in rating at which a side is expected to win ten times as often as it loses.
const TENFOLD_LEAD: f64 = 400.0;

/// What a pair stands to gain and to lose, both as positive numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stakes {
    pub win: Rating,
    pub loss: Rating,
}

pub fn stakes(rules: &Rules, ours: [Rating; 2], theirs: [Rating; 2]) -> Stakes {
    let mean = |[a, b]: [Rating; 2]| (f64::from(a) + f64::from(b)) / 2.0;
    let expected = 1.0 / (1.0 + 10f64.powf((mean(theirs) - mean(ours)) / TENFOLD_LEAD));
    Stakes {
        win: share(&rules.win, 1.0 - expected),
        loss: share(&rules.loss, expected),
    }
}

fn share(range: &RangeInclusive<Rating>, surprise: f64) -> Rating {
    let (least, most) = (*range.start(), *range.end());
    ((f64::from(least + most) * surprise).round() as Rating).clamp(least, most)
}

pub fn after_season(rules: &Rules, rating: Rating) -> Rating {
    (rating + rules.season_pivot).div_euclid(2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Values;

    /// The document words the formula by its ranges. This is the same one, worded by a clamp on E.
    #[test]
    fn the_ranges_amount_to_an_expected_score_between_a_quarter_and_three_quarters() {
        let rules = Rules::read(&Values::of(crate::builtin::documents())).unwrap();
        for lead in -3000..=3000 {
            let expected = (1.0 / (1.0 + 10f64.powf(f64::from(-lead) / 400.0))).clamp(0.25, 0.75);
            let wanted = Stakes {
                win: (45.0 * (1.0 - expected)).round() as Rating,
                loss: (17.0 * expected).round() as Rating,
            };
            assert_eq!(
                stakes(&rules, [900 + 2 * lead, 900], [800, 1000]),
                wanted,
                "{lead}"
            );
        }
    }
}
