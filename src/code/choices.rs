//! Where `draw` gets its choices: at random, from a list, made smaller, or each in turn.

use crate::base::Dice;
use crate::base::shrink::{Edit, Shrinker, changing, dropping, lower};

const SHRINKER: Shrinker = Shrinker::boldest_first(3000);
const ESTIMATE_SAMPLES: u64 = 200;

#[derive(Clone, Copy, Debug)]
struct Choice {
    value: u64,
    bound: u64,
    /// One over the chance of this value, had it been drawn at random.
    odds: f64,
}

/// A source of choices that remembers those it has made. The default always makes the first:
/// the lowest number, the first item, a shuffle that moves nothing.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    given: Vec<u64>,
    dice: Option<Dice>,
    made: Vec<Choice>,
}

impl Choices {
    pub fn random(dice: Dice) -> Self {
        Self {
            dice: Some(dice),
            ..Self::default()
        }
    }

    /// Makes these choices, or the nearest that are possible, and after them the first.
    pub fn replay(given: Vec<u64>) -> Self {
        Self {
            given,
            ..Self::default()
        }
    }

    /// What [`Self::replay`] needs to make the same choices again.
    pub fn made(&self) -> Vec<u64> {
        self.made.iter().map(|choice| choice.value).collect()
    }

    pub fn count(&self) -> usize {
        self.made.len()
    }

    /// Takes back all but `count` choices. They will be made again.
    pub(super) fn rewind(&mut self, count: usize) {
        if self.given.len() < self.made.len() {
            self.given = self.made();
        }
        self.made.truncate(count);
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        let value = self.next(bound, |dice| dice.below(bound as usize) as u64);
        let odds = bound as f64;
        self.made.push(Choice { value, bound, odds });
        value
    }

    /// How many of `items` a subset of `wanted` passes over before it takes one. Every subset is
    /// equally likely.
    pub(super) fn skip(&mut self, items: u64, wanted: u64) -> u64 {
        let bound = items - wanted + 1;
        let value = self.next(bound, |dice| {
            let taken = |skipped: &u64| (dice.below((items - skipped) as usize) as u64) < wanted;
            (0..bound).find(taken).unwrap_or(0)
        });
        let passing = |skipped| (items - skipped) as f64 / (items - skipped - wanted) as f64;
        let odds =
            (0..value).map(passing).product::<f64>() * (items - value) as f64 / wanted as f64;
        self.made.push(Choice { value, bound, odds });
        value
    }

    fn next(&mut self, bound: u64, roll: impl FnOnce(&mut Dice) -> u64) -> u64 {
        match self.given.get(self.made.len()) {
            Some(&given) => given.min(bound - 1),
            None => self.dice.as_mut().map_or(0, roll),
        }
    }
}

/// How many outcomes `generate` has, by Knuth's method: the mean odds of some random ones. It is
/// exact unless one draw changes what the later ones are.
pub fn estimate_outcomes<E>(
    mut generate: impl FnMut(&mut Choices) -> Result<(), E>,
) -> Result<f64, E> {
    let mut sum = 0.0;
    for seed in 0..ESTIMATE_SAMPLES {
        let mut choices = Choices::random(Dice::new(seed));
        generate(&mut choices)?;
        sum += choices.made.iter().map(|made| made.odds).product::<f64>();
    }
    Ok((sum / ESTIMATE_SAMPLES as f64).round())
}

/// Every series of choices that starts with a prefix, each once.
#[derive(Clone, Debug)]
pub struct Walk {
    prefix_length: usize,
    next: Option<Vec<u64>>,
}

impl Walk {
    fn under(prefix: Vec<u64>) -> Self {
        Self {
            prefix_length: prefix.len(),
            next: Some(prefix),
        }
    }

    /// The next outcome of `generate`, or none when all have been made.
    pub fn next<T, E>(
        &mut self,
        generate: impl FnOnce(&mut Choices) -> Result<T, E>,
    ) -> Result<Option<T>, E> {
        let Some(given) = self.next.take() else {
            return Ok(None);
        };
        let mut choices = Choices::replay(given);
        let outcome = generate(&mut choices)?;
        let open = |choice: &Choice| choice.value + 1 < choice.bound;
        let last = choices.made.iter().rposition(open);
        self.next = last.filter(|&last| last >= self.prefix_length).map(|last| {
            let mut values = choices.made();
            values.truncate(last + 1);
            values[last] += 1;
            values
        });
        Ok(Some(outcome))
    }

    /// Walks that together make the whole one, in its order: about `parts` or more, if there are
    /// as many outcomes.
    pub fn split<E>(
        parts: usize,
        mut generate: impl FnMut(&mut Choices) -> Result<(), E>,
    ) -> Result<Vec<Self>, E> {
        const MAX_PARTS: u64 = 1 << 20;
        let mut whole = Vec::new();
        let mut open = std::collections::VecDeque::from([Vec::new()]);
        while whole.len() + open.len() < parts
            && let Some(prefix) = open.pop_front()
        {
            let mut choices = Choices::replay(prefix.clone());
            generate(&mut choices)?;
            match choices.made.get(prefix.len()) {
                Some(&Choice { bound, .. }) if bound <= MAX_PARTS => {
                    open.extend((0..bound).map(|value| [&prefix[..], &[value]].concat()));
                }
                _ => whole.push(prefix),
            }
        }
        whole.extend(open);
        whole.sort_unstable();
        Ok(whole.into_iter().map(Self::under).collect())
    }
}

/// The fewest and lowest choices found whose outcome still `fails`, as that of `failing` must. It is
/// asked only of a smaller one, so the last of which it holds is the outcome of those returned.
pub fn shrink_choices<T, E>(
    failing: Vec<u64>,
    mut generate: impl FnMut(&mut Choices) -> Result<T, E>,
    mut fails: impl FnMut(&T) -> bool,
) -> Result<Vec<u64>, E> {
    SHRINKER.try_shrink(
        failing,
        |best| smaller(best),
        |best, candidate| {
            let mut choices = Choices::replay(candidate);
            let outcome = generate(&mut choices)?;
            let made = choices.made();
            Ok(((made.len(), &made) < (best.len(), best) && fails(&outcome)).then_some(made))
        },
    )
}

/// The boldest first: a count lowered and a choice cut out, then one choice lowered, then two.
fn smaller(values: &[u64]) -> Vec<Edit<'static, Vec<u64>>> {
    let length = values.len();
    let positive = || (0..length).filter(|&place| values[place] > 0);
    let shortened = positive().take(4).flat_map(|count| {
        (count + 1..length).map(move |place| {
            changing(move |list: &mut Vec<u64>| {
                list[count] -= 1;
                list.remove(place);
            })
        })
    });
    let lowered = positive().flat_map(|place| {
        lower(values[place]).map(move |low| changing(move |list: &mut Vec<u64>| list[place] = low))
    });
    let cut = (0..length).map(|place| dropping(place..place + 1));
    let paired = positive().flat_map(|first| {
        let later = positive().filter(move |&second| second > first).take(4);
        later.map(move |second| {
            changing(move |list: &mut Vec<u64>| {
                list[first] -= 1;
                list[second] -= 1;
            })
        })
    });
    shortened.chain(lowered).chain(cut).chain(paired).collect()
}
