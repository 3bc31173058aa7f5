//! A fault that only a game can show, with the fewest moves found that lead to it.

use std::ops::Range;

use serde_json::Value;

use super::Finding;
use super::ledger::Line;
use crate::adapter::to_reply;
use crate::base::Seed;
use crate::base::shrink::{Shrinker, dropping, runs};
use crate::play::drawing::Drawing;
use crate::play::own::live;
use crate::play::walk::{Case, FailedGame, GameRunner};
use crate::play::{GeneralCheck, Origin, Purpose, Record, RecordedMove, Table};
use crate::project::{GameChoice, Harness};

/// The most moves that the attempts to shrink one fault may play in all.
const MOVE_BUDGET: usize = 20_000;
/// The same on a live server, and what each new game costs there, in moves.
const SERVER_MOVE_BUDGET: usize = 1_200;
const COST_OF_SEATING: usize = 10;
const SHRINKER: Shrinker = Shrinker::boldest_first(2_000);

pub fn finding(
    harness: &Harness<'_>,
    choice: &GameChoice,
    table: &dyn Table,
    line: &Line,
    shrinks: bool,
) -> Finding {
    let (mut failure, mut needs_earlier_games) = (line.failure.clone(), false);
    // Fresh programs, so that the result does not depend on what was played before.
    let served = choice.game.served();
    let mut unseeded = served.is_some();
    let is_quick = served.is_none_or(|served| served.is_virtual);
    let seed = (line.seed).filter(|_| (shrinks || unseeded) && is_quick && !failure.is_endless());
    let runner =
        seed.and_then(|_| GameRunner::open(harness.bot.as_ref(), &*choice.game, table).ok());
    if let Some((runner, seed)) = runner.zip(seed) {
        let shrinker = LineShrinker {
            runner,
            seed,
            start: (line.is_loaded || served.is_some()).then(|| Record {
                seed: Some(Seed(seed)),
                ..Record::new(choice.game.name(), failure.setup.clone())
            }),
            is_loose: choice.game.sampling().branches_cheaply,
            is_served: served.is_some(),
        };
        if let Some(again) = served.and_then(|_| shrinker.play_seed(&failure)) {
            unseeded = false;
            failure = if shrinks {
                shrinker.shrink(again)
            } else {
                again
            };
        } else if failure.check() == Some(GeneralCheck::SameSeed) {
            needs_earlier_games =
                !line.is_alone && shrinker.play(&failure, None, Purpose::Inspect).is_none();
        } else if served.is_none() {
            failure = shrinker.shrink(failure);
        }
    }
    let FailedGame {
        mut breach,
        setup,
        moves,
        attempt,
        position,
    } = failure;
    let mut plays = None;
    if let Some(explained) = breach.explanation.take() {
        (breach.decision, breach.fault) = (explained.decision, None);
        (breach.cause, plays) = (explained.cause, explained.plays);
    }
    let mut record = Record::new(choice.game.name(), setup);
    (record.variant, record.seed) = (
        choice.variant.clone(),
        line.seed.filter(|_| !unseeded).map(Seed),
    );
    // Without a server to cheat again, the record ends with the move that it should have refused.
    let taken = served
        .and_then(|_| record.setup.remove(live::TAKEN))
        .filter(|_| unseeded);
    if unseeded {
        record.setup.remove(live::PLOY);
    }
    record.moves = (moves.into_iter().chain(taken))
        .map(RecordedMove::bare)
        .collect();
    record.attempts.extend(attempt);
    let cause = match needs_earlier_games {
        true => format!(
            "{}. Alone the game is sound, so an earlier one leaves something behind",
            breach.cause
        ),
        false => breach.cause,
    };
    Finding {
        fault: breach.fault,
        record: Some(to_reply(&record)),
        picture: (position.as_ref())
            .and_then(|position| Drawing::of(harness.spec, [position]).picture(position, None)),
        position,
        request: breach.exchange.request,
        expected: breach.exchange.expected,
        actual: breach.exchange.actual,
        plays,
        needs_earlier_games,
        frames: breach.frames.into(),
        unseeded,
        ..Finding::new(harness, &breach.decision, breach.party, cause)
    }
}

struct LineShrinker<'a> {
    runner: GameRunner<'a>,
    seed: u64,
    /// Gives the first position, unless the seed does.
    start: Option<Record>,
    is_loose: bool,
    is_served: bool,
}

impl LineShrinker<'_> {
    /// Drops runs of moves for as long as the fault shows. A later move that is then no longer
    /// legal is dropped too, so what is left is a game that can really be played.
    fn shrink(&self, mut failure: FailedGame) -> FailedGame {
        let purpose = match failure.check() {
            None | Some(GeneralCheck::Reference) if failure.attempt.is_none() => Purpose::Play,
            _ => Purpose::Inspect,
        };
        let (mut budget, cost_of_game) = match (self.is_served, self.is_loose) {
            (true, _) => (SERVER_MOVE_BUDGET, COST_OF_SEATING),
            (false, true) => (MOVE_BUDGET, 0),
            (false, false) => (MOVE_BUDGET / 8, 0),
        };
        SHRINKER.shrink(
            failure.moves.clone(),
            |moves| runs_of_moves(moves.len()).map(dropping),
            |moves, script| {
                budget = budget.checked_sub(moves.len() + cost_of_game)?;
                let found = self.play(&failure, Some(&script), purpose);
                failure = found.filter(|found| found.moves.len() < moves.len())?;
                Some(failure.moves.clone())
            },
        );
        // Once more, for the position in which it shows.
        let shown = self.play(&failure, Some(&failure.moves), Purpose::Narrate);
        shown.unwrap_or(failure)
    }

    /// The failure once more, if a server plays the same game from its seed.
    fn play_seed(&self, failure: &FailedGame) -> Option<FailedGame> {
        let again = self.play(failure, None, Purpose::Narrate)?;
        (again.moves == failure.moves && again.setup == failure.setup).then_some(again)
    }

    /// The same fault, if this game shows it.
    fn play(
        &self,
        failure: &FailedGame,
        script: Option<&[Value]>,
        purpose: Purpose,
    ) -> Option<FailedGame> {
        let case = Case {
            is_loose: self.is_loose,
            suspects: failure.attempt.as_slice(),
            ..Case::of(Origin {
                record: self
                    .start
                    .as_ref()
                    .filter(|_| script.is_some() || !self.is_served),
                script,
                purpose,
                is_reviewed: true,
                ..Origin::of_seed(self.seed)
            })
        };
        let mut game = self.runner.play_one(case).ok()?;
        if failure.check() == Some(GeneralCheck::SameSeed) {
            self.runner.repeat(case, &mut game).ok()?;
        }
        let mut found = game.failures.into_iter();
        // A move that the shorter script makes illegal may break the same decision, by our own doing.
        found.find(|FailedGame { breach, .. }| {
            breach.party == failure.breach.party && breach.is_same_fault(&failure.breach)
        })
    }
}

/// The runs to try dropping, longest first. Short ones start anywhere, because dropping a whole
/// round of two to four moves keeps each later move with its seat. The empty run comes before all:
/// with every check made in every position, the fault may show sooner.
fn runs_of_moves(length: usize) -> impl Iterator<Item = Range<usize>> {
    let long = runs(length, length / 2).take_while(|run| run.len() > 4);
    let short = (1..=4)
        .rev()
        .flat_map(move |size| (size..=length).map(move |end| end - size..end));
    (length > 0)
        .then_some(0..0)
        .into_iter()
        .chain(long)
        .chain(short)
}
