//! Plays a game on the server, and plays it again where a failure may be the doing of an earlier
//! game or of a cheat.

use super::LiveDealer;
use super::ploy::{Cheats, Ploy};
use super::seats::Cut;
use super::sitting::{self, Fault, Plan, Played, Wrong};
use crate::code::table::Sense;
use crate::play::Stop;

const CONFIRMATIONS: u32 = 2;

impl LiveDealer<'_> {
    /// A game that does not even begin may be the doing of an earlier one in the same process, as
    /// on a server that has only one table.
    pub(super) fn play(&self, plan: &Plan<'_>) -> Result<Played, Stop> {
        let (machine, customs) = (self.judge.spare()?, self.table.shared.room.customs());
        let mut host = self.host.borrow_mut();
        loop {
            let mut played = None;
            let ended = host.seat(plan.seed, &mut |seats| {
                let game = played.insert(sitting::play(machine, seats, customs, plan.clone())?);
                let last = game.course.stations.last();
                Ok(last.is_some_and(|last| last.legal.is_empty()))
            });
            let has_begun = match (&ended, &played) {
                (Ok(()), Some(game)) => game.mishap().is_none() || game.course.stations.len() > 2,
                (ended, _) => matches!(ended, Err(Cut::Interrupted)),
            };
            if has_begun || !host.renew() {
                ended?;
                return played.ok_or_else(|| Cut::Interrupted.into());
            }
        }
    }

    /// A game that we left half played may have spoiled the process. So the first failures of each
    /// kind after one are played again on a new process.
    fn play_and_confirm(&self, plan: &Plan<'_>) -> Result<Played, Stop> {
        let game = self.play(plan)?;
        let Some(kind) = game.mishap() else {
            return Ok(game);
        };
        let is_known = self.learnt().confirmed.get(&kind) >= Some(&CONFIRMATIONS);
        if is_known || !game.is_seeded || !self.host.borrow().follows_abandoned() {
            return Ok(game);
        }
        self.host.borrow_mut().renew();
        let again = self.play(plan)?;
        if again.mishap().as_ref() != Some(&kind) && is_same_deal(&again, &game) {
            self.host.borrow_mut().shun_abandoned();
            return Ok(again);
        }
        *self.learnt().confirmed.entry(kind).or_default() += 1;
        Ok(game)
    }

    /// A server may keep a cheat, and act on it later. What then goes wrong is the cheat's doing.
    pub(super) fn play_and_trace(&self, plan: &Plan<'_>) -> Result<Played, Stop> {
        let mut game = self.play_and_confirm(plan)?;
        let last_move = game.answers.iter().rposition(|it| !it.taken.is_empty());
        let sound = (game.cheats.iter())
            .filter(|(made, ..)| game.fault.is_none() || Some(*made) < last_move);
        self.learnt()
            .harmless
            .extend(sound.map(|(_, kind, _)| *kind));
        let goes_wrong = |game: &Played| game.mishap().is_some();
        let Some(&(made, kind, _)) = game.cheats.last().filter(|_| goes_wrong(&game)) else {
            return Ok(game);
        };
        let mut is_kept =
            made + 2 >= game.course.stations.len() && !self.learnt().harmless.contains(&kind);
        if game.is_seeded && plan.is_virtual {
            let with = |cheats| {
                self.play_and_confirm(&Plan {
                    cheats,
                    ..plan.clone()
                })
            };
            let honest = with(Cheats::None)?;
            if is_same_deal(&honest, &game) {
                // Its cheats were refused, and that is evidence.
                if honest.mishap() == game.mishap()
                    && honest.course.stations.len() == game.course.stations.len()
                {
                    return Ok(game);
                }
                if goes_wrong(&honest) {
                    let attempts = game.attempts;
                    return Ok(Played { attempts, ..honest });
                }
                is_kept = true;
                let mut kinds = Vec::new();
                for &(_, kind, _) in game.cheats.iter().rev() {
                    kinds.extend((!kinds.contains(&kind)).then_some(kind));
                }
                for kind in kinds {
                    let alone = with(Cheats::Only(kind))?;
                    if goes_wrong(&alone) && !alone.cheats.is_empty() {
                        game = alone;
                        break;
                    }
                }
            }
        }
        if let (true, Some((made, kind, cheat)), Some(fault)) =
            (is_kept, game.cheats.last(), &mut game.fault)
        {
            *fault = Fault {
                wrong: Wrong::Kept(*kind, cheat.clone()),
                ploy: Ploy::None,
                timeline: std::mem::take(&mut fault.timeline),
            };
            game.course.stations.truncate(made + 1);
            game.answers.truncate(made + 1);
            game.heard.retain(|heard| heard.after <= *made);
        }
        Ok(game)
    }
}

/// A seed may fail to give the same deal twice, and then the two games say nothing of each other.
fn is_same_deal(one: &Played, other: &Played) -> bool {
    let made =
        |game: &Played| Vec::from_iter(game.course.stations.iter().map(|it| it.r#move.clone()));
    let is_guess = |game: &Played| {
        matches!(
            game.fault,
            Some(Fault {
                wrong: Wrong::Told(Sense::Differs { .. }),
                ..
            })
        )
    };
    let shared =
        (other.course.stations.len() - usize::from(is_guess(other))).min(one.course.stations.len());
    made(one)[..shared] == made(other)[..shared]
}
