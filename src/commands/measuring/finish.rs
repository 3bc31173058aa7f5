//! Who won a finished game, and what each seat scored.

use serde_json::Value;

use crate::base::error::Error;
use crate::play::{Playout, scores_of};

/// Larger scores could overflow the sums of their squares.
const LARGEST_SCORE: f64 = 1e9;
const MOST_SEATS: usize = 1000;

/// What a result says of the seats. Either part may be unknown.
pub struct Finish {
    pub scores: Option<Vec<f64>>,
    /// In rising order. Empty for a draw.
    pub winners: Option<Vec<usize>>,
}

impl Finish {
    pub fn of(game: &dyn Playout) -> Result<Self, Error> {
        Self::read(game.scores(), &stated_result(game))
    }

    /// A result that names its winners is believed over its scores, since it may break their tie.
    fn read(scores: Option<Vec<f64>>, result: &Value) -> Result<Self, Error> {
        let scores = scores.filter(|scores| !scores.is_empty());
        if let Some(score) = (scores.iter().flatten()).find(|score| score.abs() > LARGEST_SCORE) {
            return Err(Error::new(format!(
                "a score of {score} is past the limit of {LARGEST_SCORE}: give the scores in a larger unit"
            )));
        }
        let named = named_winners(result);
        let seats = scores.as_ref().map_or(MOST_SEATS, Vec::len);
        if let Some(winner) = named.iter().flatten().find(|&&seat| seat >= seats) {
            return Err(Error::new(format!(
                "the result names {winner} as a winner, which is no seat: count the seats from 0"
            )));
        }
        let winners = match (named, scores.as_deref()) {
            (Some(named), Some(scores)) if named.len() == 1 && is_partnership(scores) => {
                Some((named[0] % 2..seats).step_by(2).collect())
            }
            (Some(named), _) if named.len() == seats && seats > 1 => Some(Vec::new()),
            (named, scores) => named.or_else(|| scores.map(leaders)),
        };
        Ok(Self { scores, winners })
    }
}

/// What tells the winner of one game from that of another, even by a name. `None` if nothing does.
pub fn winner_mark(game: &dyn Playout) -> Option<Value> {
    let result = stated_result(game);
    if let Some(seats) = named_winners(&result) {
        return Some(seats.into());
    }
    let fields = result.as_object().into_iter().flatten();
    let named =
        fields.filter(|(key, _)| ["winn", "loser"].iter().any(|word| key.starts_with(word)));
    let named: Value = named.map(|(key, who)| (key, who.clone())).collect();
    let scores = game.scores().filter(|scores| !scores.is_empty());
    match named.as_object().is_some_and(|named| !named.is_empty()) {
        true => Some(named),
        false => scores.map(|scores| leaders(&scores).into()),
    }
}

/// The result, unless the game works out its own scores, as the built-in ones do.
fn stated_result(game: &dyn Playout) -> Value {
    let result = game.result();
    match scores_of(&result) == game.scores() {
        true => result,
        false => Value::Null,
    }
}

/// The seats under `winners` or `winner`, where null and a negative number are nobody.
fn named_winners(result: &Value) -> Option<Vec<usize>> {
    let given = ["winners", "winner"].map(|key| result.get(key));
    let named = (given.into_iter().flatten()).min_by_key(|named| named.is_null())?;
    let items = (named.as_array()).map_or(std::slice::from_ref(named), Vec::as_slice);
    let numbers = items.iter().filter(|item| !item.is_null());
    let numbers = numbers.map(|item| item.as_f64().filter(|number| number.fract() == 0.0));
    let mut seats: Vec<_> = (numbers.collect::<Option<Vec<_>>>()?.into_iter())
        .filter(|&number| number >= 0.0)
        .map(|number| number as usize)
        .collect();
    seats.sort_unstable();
    seats.dedup();
    Some(seats)
}

/// The seats that nobody outscored, if somebody scored less.
pub fn leaders(scores: &[f64]) -> Vec<usize> {
    let best = scores.iter().copied().fold(f64::MIN, f64::max);
    let seats: Vec<_> = (0..scores.len())
        .filter(|&seat| scores[seat] == best)
        .collect();
    if seats.len() < scores.len() {
        seats
    } else {
        Vec::new()
    }
}

/// Two teams sit alternately, so one winner stands for a team.
fn is_partnership(scores: &[f64]) -> bool {
    scores.len() >= 4 && scores[0] != scores[1] && scores.chunks(2).all(|pair| pair == &scores[..2])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_result_names_its_winners_or_leaves_them_to_its_scores() {
        let read = |result: &Value| Finish::read(scores_of(result), result);
        for (result, winners) in [
            (json!([1, 3, 3]), json!([1, 2])),
            (json!({"scores": [2, 2]}), json!([])),
            (json!({"scores": [2, 2], "winner": 1}), json!([1])),
            (json!({"scores": [26, 0], "winner": 0.0}), json!([0])),
            (json!({"scores": [2, 2], "winners": [1, 0]}), json!([])),
            (json!({"scores": [0, 5, 0, 5], "winner": 1}), json!([1, 3])),
            (json!({"scores": [0, 5], "winner": "O"}), json!([1])),
            (json!({"winners": [2, 0]}), json!([0, 2])),
            (json!({"winners": null, "winner": 1}), json!([1])),
            (json!({"winner": null}), json!([])),
            (json!({"winner": -1}), json!([])),
            (json!({"winner": "O"}), json!(null)),
            (json!({"rounds": 3}), json!(null)),
        ] {
            assert_eq!(json!(read(&result).unwrap().winners), winners, "{result}");
        }
        assert!(read(&json!({"scores": [0, 1], "winner": 2})).is_err());
        assert!(read(&json!({"winner": 1e18})).is_err());
    }
}
