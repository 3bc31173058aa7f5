//! The one shrinker: it serves requests, positions, lists of moves and whatever else has simpler forms.

pub mod json;
#[cfg(test)]
mod tests;

use std::convert::Infallible;
use std::iter::successors;
use std::ops::Range;

/// A way to make something simpler. It may be used after other edits have changed the thing, and
/// gives `None` where it no longer fits or would change nothing.
pub type Edit<'a, T> = Box<dyn Fn(&T) -> Option<T> + 'a>;

#[derive(Clone, Copy)]
pub struct Shrinker {
    most_tries: usize,
    starts_over: bool,
}

impl Shrinker {
    /// An edit that works is made again until it does not, and then the next has its turn.
    pub const fn in_rounds(most_tries: usize) -> Self {
        Self {
            most_tries,
            starts_over: false,
        }
    }

    /// After an edit that works, the boldest is tried again. That takes more tries, and suits
    /// a series in which each item changes the meaning of the later ones.
    pub const fn boldest_first(most_tries: usize) -> Self {
        Self {
            most_tries,
            starts_over: true,
        }
    }

    /// Makes edits until none is left after which the thing still fails. `still_fails` gets the
    /// smallest so far and a candidate, and gives back as much of the candidate as it needed.
    pub fn try_shrink<'a, T, Edits: IntoIterator<Item = Edit<'a, T>>, E>(
        self,
        mut smallest: T,
        edits: impl Fn(&T) -> Edits,
        mut still_fails: impl FnMut(&T, T) -> Result<Option<T>, E>,
    ) -> Result<T, E> {
        let (mut tries, mut is_smaller) = (0..self.most_tries, true);
        'round: while std::mem::take(&mut is_smaller) {
            for edit in edits(&smallest) {
                while let Some(candidate) = edit(&smallest) {
                    if tries.next().is_none() {
                        return Ok(smallest);
                    }
                    let Some(failing) = still_fails(&smallest, candidate)? else {
                        break;
                    };
                    (smallest, is_smaller) = (failing, true);
                    if self.starts_over {
                        continue 'round;
                    }
                }
            }
        }
        Ok(smallest)
    }

    pub fn shrink<'a, T, Edits: IntoIterator<Item = Edit<'a, T>>>(
        self,
        failing: T,
        edits: impl Fn(&T) -> Edits,
        mut still_fails: impl FnMut(&T, T) -> Option<T>,
    ) -> T {
        let Ok(smallest) = self.try_shrink(failing, edits, |smallest, candidate| {
            Ok::<_, Infallible>(still_fails(smallest, candidate))
        });
        smallest
    }
}

/// An edit that is made on a copy.
pub fn changing<'a, T: Clone + PartialEq>(change: impl Fn(&mut T) + 'a) -> Edit<'a, T> {
    Box::new(move |whole| {
        let mut changed = whole.clone();
        change(&mut changed);
        (changed != *whole).then_some(changed)
    })
}

/// Drops a run of a list.
pub fn dropping<'a, T: Clone>(run: Range<usize>) -> Edit<'a, Vec<T>> {
    Box::new(move |items| Some([items.get(..run.start)?, items.get(run.end..)?].concat()))
}

/// Puts other items in the place of one.
pub fn replacing<'a, T: Clone>(
    place: usize,
    simpler: impl Fn(&T) -> Option<Vec<T>> + 'a,
) -> Edit<'a, Vec<T>> {
    Box::new(move |items| {
        let others = simpler(items.get(place)?)?;
        Some([&items[..place], &others, &items[place + 1..]].concat())
    })
}

/// A list cut into runs of `longest` items, then of half as many, and so on down to one.
pub fn runs(length: usize, longest: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = successors(Some(longest), |size| Some(size / 2)).take_while(|&size| size > 0);
    sizes.flat_map(move |size| (0..length / size).map(move |run| run * size..(run + 1) * size))
}

/// Numbers under `value`, in rising order: each small one, and then ever nearer to it.
pub fn lower(value: u64) -> impl Iterator<Item = u64> {
    const SMALL: u64 = 8;
    let gaps = successors(Some(value), |gap| (*gap > 1).then_some(gap / 2));
    let nearer = gaps.map(move |gap| value - gap).filter(|&low| low >= SMALL);
    (0..value.min(SMALL)).chain(nearer)
}
