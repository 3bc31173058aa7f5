//! Once a game has been played, the subject is offered illegal moves in its positions.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::Walk;
use super::transcript::Seen;
use crate::base::Dice;
use crate::play::{
    Attempt, Breach, GeneralCheck, Lapse, Noted, Origin, Party, Purpose, Stop, but_legal,
    kind_of_move, moves,
};

/// How many moves of nearby positions, and of a far one, are offered in each position.
const OFFERS: usize = 4;

/// The stream of chance that picks them.
const STREAM: u64 = 2;

/// The fault of an engine that accepts a move which no position lists.
const ANY_MOVE: &str = "accepts:anything";

impl Walk<'_> {
    /// Each must be refused, and leave the game as it was.
    pub(super) fn try_illegal_moves(&mut self) -> Result<(), Stop> {
        let reviewed = self.playout.reviewed();
        if self.playout.trusts_moves() || (reviewed.is_none() && self.transcript.seen.is_empty()) {
            return Ok(());
        }
        let mut sorts = reviewed.map_or(Ok(Vec::new()), |game| game.illegal_moves())?;
        sorts.push(self.moves_of_other_turns());
        let most = reviewed.map_or(usize::MAX, |game| game.most_attempts());
        let mut attempts = in_turn(sorts, most);
        for (after, here) in self.transcript.seen.iter().enumerate() {
            let suspects = self
                .case
                .suspects
                .iter()
                .filter(|one| !here.legal.contains(one));
            attempts.extend(suspects.cloned().map(|offer| Attempt { after, offer }));
        }
        if self.is_inspected() {
            attempts.extend(self.nonsense());
        }
        if let Some(game) = reviewed {
            attempts = Vec::from_iter(attempts.into_iter().filter_map(|one| game.fitted(one)));
        }
        attempts.sort_by_key(|attempt| attempt.after);
        let lapses = self.attempt_all(&attempts)?;

        // An engine that accepts nonsense has one fault, not one for each kind of move.
        let is_accepted = |lapse: &Lapse| lapse.change.is_none();
        let accepts_all = lapses.iter().any(is_accepted)
            && (self.attempt_all(self.nonsense().as_slice())?.iter()).any(is_accepted);
        (self.transcript).count(GeneralCheck::RefusesIllegal, attempts.len() as u64);
        for lapse in lapses {
            let noted = Noted {
                after: lapse.attempt.after,
                breach: breach(&lapse, accepts_all).with(lapse.exchange),
                position: lapse.position,
            };
            self.note_earlier(noted, Some(lapse.attempt.offer));
        }
        Ok(())
    }

    /// A first move of the game's own type that it never lists, if one is easy to make up.
    fn nonsense(&self) -> Option<Attempt> {
        let first = self.transcript.seen.first();
        let listed = first.map_or_else(|| self.playout.history(), |seen| seen.legal.clone());
        let offer = match moves::bare(listed.first()?) {
            Value::String(_) => "no-such-move".into(),
            Value::Number(_) => (-1).into(),
            _ => return None,
        };
        let offer = moves::in_place_of(&listed[0], offer);
        (!moves::is_among(&offer, &listed)).then_some(Attempt { after: 0, offer })
    }

    /// `attempts` are in the order of their positions.
    fn attempt_all(&self, attempts: &[Attempt]) -> Result<Vec<Lapse>, Stop> {
        if attempts.is_empty() {
            return Ok(Vec::new());
        }
        if let Some(game) = self.playout.reviewed() {
            return game.attempt_all(attempts);
        }
        let (moves, mut lapses) = (self.playout.history(), Vec::new());
        let mut game = self
            .elsewhere
            .dealer(self.case.origin.seed)?
            .deal(&Origin {
                purpose: Purpose::Repeat,
                script: Some(&moves),
                ..self.case.origin
            })?;
        for attempt in attempts {
            for made in &moves[game.moves_played() as usize..attempt.after] {
                game.play(made, Party::Record)?;
            }
            lapses.extend(game.attempt(&attempt.offer)?.map(|exchange| Lapse {
                attempt: attempt.clone(),
                change: None,
                forbidder: None,
                seat: game.seat(),
                legal: game.legal(),
                position: game.position(),
                exchange,
            }));
        }
        Ok(lapses)
    }

    /// The moves most likely to slip through are those that the same seat has a turn earlier or
    /// later, such as a card that it holds and may not play now. Only an inspected game keeps them.
    fn moves_of_other_turns(&self) -> Vec<Attempt> {
        let all = &self.transcript.seen;
        let (mut dice, mut attempts) = (Dice::for_play(self.case.origin.seed, STREAM), Vec::new());
        for (after, here) in all.iter().enumerate() {
            let (earlier, later) = all.split_at(after);
            let own = |other: &&Seen| other.seat == here.seat;
            let near = earlier.iter().rev().find(own).into_iter();
            let near: Vec<&Seen> = near.chain(later.iter().filter(own).take(3)).collect();
            let (mut offers, legal) = (Vec::new(), FxHashSet::from_iter(&here.legal));
            for positions in [near, vec![&all[dice.below(all.len())]]] {
                let mut listed = Vec::from_iter(positions.into_iter().flat_map(|seen| &seen.legal));
                dice.shuffle(&mut listed);
                let room = offers.len() + OFFERS;
                for one in listed {
                    if offers.len() < room && !offers.contains(one) && !legal.contains(one) {
                        offers.push(moves::least(one));
                    }
                }
            }
            attempts.extend(offers.into_iter().map(|offer| Attempt { after, offer }));
        }
        dice.shuffle(&mut attempts);
        attempts
    }
}

/// Up to `most` attempts, one of each sort in turn.
fn in_turn(sorts: Vec<Vec<Attempt>>, most: usize) -> Vec<Attempt> {
    let ranked = sorts
        .into_iter()
        .flat_map(|sort| sort.into_iter().enumerate());
    let mut ranked = Vec::from_iter(ranked);
    ranked.sort_by_key(|(rank, _)| *rank);
    let attempts = ranked.into_iter().map(|(_, attempt)| attempt);
    attempts.take(most).collect()
}

fn breach(lapse: &Lapse, accepts_all: bool) -> Breach {
    let general = |fault: &str, cause| Breach::general(GeneralCheck::RefusesIllegal, fault, cause);
    let offer = &lapse.attempt.offer;
    // Quotes tell the text "2" from the number.
    let shown = match offer
        .as_str()
        .is_some_and(|text| text.parse::<f64>().is_ok())
    {
        true => offer.to_string(),
        false => moves::show(offer),
    };
    if let Some(change) = &lapse.change {
        return general(
            "refusal-changes-game",
            format!("{shown} is refused, but {change}"),
        );
    }
    let cause = format!(
        "{shown} is accepted, {}",
        but_legal(offer, lapse.seat, &lapse.legal)
    );
    match &lapse.forbidder {
        _ if accepts_all => general(ANY_MOVE, cause),
        Some(decision) => Breach::new(decision, cause),
        None => general(&format!("accepts:{}", kind_of_move(offer)), cause),
    }
}
