//! Every line that one seat can take against bots that never roll a die, and the grade of each.

use std::cmp::Ordering;

use arrayvec::ArrayVec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Solver;
use crate::builtin::cuatrola::{Bots, Hand, Move, Outcome, Phase, Rules, Seat, Team};

/// A bid and five cards.
const LONGEST_LINE: usize = 6;

/// What a hand came to for one pair. The derived order is that of `daily.order`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[schemars(rename = "CuatrolaWorth")]
pub struct Worth {
    /// The pair's match points, less the other pair's.
    pub swing: i32,
    /// The same for card points, with the last trick and the cantes.
    pub margin: i32,
}

impl Worth {
    #[inline]
    pub fn of(outcome: &Outcome, team: Team) -> Self {
        let lead = |points: [u32; 2]| points[team] as i32 - points[team.other()] as i32;
        Self {
            swing: lead(outcome.match_points),
            margin: lead(outcome.card_points) + lead(outcome.cante_points),
        }
    }
}

/// One seat's bid and cards, and what came of them.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CuatrolaLine")]
pub struct Line {
    pub moves: Vec<Move>,
    #[serde(flatten)]
    pub worth: Worth,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CuatrolaGrade")]
pub struct Grade {
    #[serde(flatten)]
    pub line: Line,
    /// From 0 to 100.
    pub percentile: u32,
    /// `null` if the line is as good as any.
    pub mistake: Option<Mistake>,
}

/// The first decision after which the best result was out of reach.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CuatrolaMistake")]
pub struct Mistake {
    /// From 1 to 5, or 0 for the bid.
    pub trick: usize,
    pub played: Move,
    pub better: Move,
    /// The best result before the decision, less the best after it.
    pub cost: Worth,
}

impl Solver {
    /// Every line of `seat` from this position, the best first.
    pub fn lines(&self, rules: &Rules, bots: &Bots, hand: Hand, seat: Seat) -> Vec<Line> {
        let mut walk = Walk {
            solver: self,
            rules,
            bots,
            seat,
            path: ArrayVec::new(),
            lines: Vec::new(),
        };
        walk.explore(hand);
        self.sort(&mut walk.lines);
        walk.lines
    }

    pub(super) fn sort(&self, lines: &mut [Line]) {
        lines.sort_by(|a, b| self.compare(b.worth, a.worth));
    }

    fn compare(&self, a: Worth, b: Worth) -> Ordering {
        if self.planted.margin_before_swing {
            return (a.margin, a.swing).cmp(&(b.margin, b.swing));
        }
        a.cmp(&b)
    }

    /// Grades `played` among `lines`, which have the best first. The error says where it left them.
    pub fn grade(&self, lines: &[Line], played: &[Move]) -> Result<Grade, String> {
        let Some(line) = lines.iter().find(|line| line.moves == played) else {
            return Err(why_no_line(lines, played));
        };
        Ok(Grade {
            line: line.clone(),
            percentile: self.percentile(lines, line.worth),
            mistake: self.first_mistake(lines, played),
        })
    }

    pub fn percentile(&self, lines: &[Line], worth: Worth) -> u32 {
        let ahead = lines.partition_point(|line| match self.compare(line.worth, worth) {
            Ordering::Equal => self.planted.ties_rank_ahead,
            order => order.is_gt(),
        });
        let others = lines.len() - 1;
        let ahead = ahead - usize::from(self.planted.ties_rank_ahead);
        (100 * (others - ahead)).checked_div(others).unwrap_or(100) as u32
    }

    fn first_mistake(&self, lines: &[Line], played: &[Move]) -> Option<Mistake> {
        let best_after = |count: usize| {
            lines
                .iter()
                .find(|line| line.moves.starts_with(&played[..count]))
        };
        (0..played.len()).find_map(|index| {
            let (before, after) = (best_after(index)?, best_after(index + 1)?);
            let better = *before.moves.get(index)?;
            let dropped = if self.planted.any_deviation_is_a_mistake {
                better != played[index]
            } else {
                before.worth != after.worth
            };
            dropped.then(|| Mistake {
                // A line ends with the fifth trick, so this counts back from there.
                trick: match played[index] {
                    Move::Card(_) => (LONGEST_LINE + index).saturating_sub(played.len()),
                    _ => 0,
                },
                played: played[index],
                better,
                cost: Worth {
                    swing: before.worth.swing.saturating_sub(after.worth.swing),
                    margin: before.worth.margin.saturating_sub(after.worth.margin),
                },
            })
        })
    }
}

fn why_no_line(lines: &[Line], played: &[Move]) -> String {
    let shared = |line: &Line| {
        line.moves
            .iter()
            .zip(played)
            .take_while(|(a, b)| a == b)
            .count()
    };
    let followed = lines.iter().map(shared).max().unwrap_or(0);
    let branches = lines.iter().filter(|line| shared(line) == followed);
    let mut next: Vec<String> = branches
        .filter_map(|line| Some(line.moves.get(followed)?.to_string()))
        .collect();
    next.sort();
    next.dedup();
    let (number, next) = (followed + 1, next.join(", "));
    match played.get(followed) {
        Some(extra) if next.is_empty() => {
            format!("move {number} of the line, {extra}, comes after this seat's last move")
        }
        Some(wrong) => {
            format!("move {number} of the line cannot be {wrong}: the choices are {next}")
        }
        None => format!("the line stops before move {number}: the choices are {next}"),
    }
}

struct Walk<'a> {
    solver: &'a Solver,
    rules: &'a Rules,
    bots: &'a Bots,
    seat: Seat,
    path: ArrayVec<Move, LONGEST_LINE>,
    lines: Vec<Line>,
}

impl Walk<'_> {
    fn explore(&mut self, mut hand: Hand) {
        while let Some(turn) = hand.turn() {
            if turn.seat == self.seat && turn.phase != Phase::Cante {
                let barred = self.solver.planted.player_never_bids && turn.phase == Phase::Bid;
                for chosen in turn
                    .legal
                    .iter()
                    .filter(|&bid| !barred || bid == Move::PASS)
                {
                    self.branch(hand, chosen);
                }
                return;
            }
            let view = hand.view(self.rules, turn.seat);
            let chosen = self
                .bots
                .choose_among(self.solver.bot, &view, turn.legal, 0);
            if !hand.play(self.rules, chosen) {
                // Only a planted fault makes a bot break a rule. Such a line has no result.
                return;
            }
        }
        let finished = hand.outcome(self.rules).map(|outcome| Line {
            moves: self.path.to_vec(),
            worth: Worth::of(&outcome, self.seat.team()),
        });
        self.lines.extend(finished);
    }

    fn branch(&mut self, mut hand: Hand, chosen: Move) {
        if hand.play(self.rules, chosen) {
            self.path.push(chosen);
            self.explore(hand);
            self.path.pop();
        }
    }
}
