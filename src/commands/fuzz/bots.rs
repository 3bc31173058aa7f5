//! A bot that was not asked at every turn plays some whole games by itself.

use super::{FuzzPlan, Fuzzer, Totals};
use crate::base::error::Error;
use crate::commands::forecast::Forecast;
use crate::finding::Finding;
use crate::play::{Breach, GeneralCheck, Party, Stop};

const GAMES: u64 = 4;

impl Fuzzer<'_> {
    pub(super) fn seat_unasked_bots(
        &self,
        totals: &mut Totals,
        failures: &mut Vec<Finding>,
    ) -> Result<(), Error> {
        for bot in totals.bots.clone().iter().filter(|bot| bot.missed > 0) {
            let (moves, found) = self.seat(&bot.name)?;
            totals.counts.bot_moves += moves;
            let is_new = |found: &Finding| {
                failures
                    .iter()
                    .all(|old| old.known_as() != found.known_as())
            };
            let new = Vec::from_iter(found.iter().filter(|found| is_new(found)).cloned());
            failures.extend(new);
            if bot.answers + moves == 0 && found.is_empty() {
                let cause = format!(
                    "the bot `{}` was never asked: `game.play` gave no move of its, \
                     and `game.move` needs a view from the engine",
                    bot.name
                );
                let breach = Breach::general(GeneralCheck::BotIsLegal, "not-asked", cause);
                failures.push(self.finding(breach.by(Party::Bot), 1));
            } else if let Some(notify) = self.harness.notify.as_ref().filter(|_| moves > 0) {
                notify(&format!(
                    "the bot `{}` is slow, or cannot be asked at every turn, so it played {GAMES} whole games",
                    bot.name
                ));
            }
        }
        Ok(())
    }

    /// How many moves the bot made, and what was found. It makes none if it cannot be seated.
    fn seat(&self, name: &str) -> Result<(u64, Vec<Finding>), Error> {
        let FuzzPlan { choice, seed, .. } = self.plan;
        let Some(bot) = choice.game.bots().iter().position(|&bot| bot == name) else {
            return Ok((0, Vec::new()));
        };
        let fuzzer = Fuzzer {
            plan: &FuzzPlan {
                bots: vec![bot],
                ..FuzzPlan::new(choice.clone(), *seed, GAMES)
            },
            forecast: Forecast::new(self.harness, &self.sampling, GAMES, false),
            progress: &|_| (),
            weighs_chance: false,
            ..*self
        };
        let mut totals = fuzzer.play(&mut None, 0..GAMES);
        if totals
            .stop
            .take_if(|(stop, _)| matches!(stop, Stop::Error(_)))
            .is_some()
        {
            return Ok((0, Vec::new()));
        }
        let mut found = fuzzer.findings(&mut totals)?;
        for finding in found.iter_mut().filter(|found| found.party == Party::Bot) {
            finding.cause = finding
                .cause
                .replacen("the bot", &format!("the bot `{name}`"), 1);
        }
        Ok((totals.report.moves, found))
    }
}
