//! The one shrinker: it serves requests, lists of moves and whatever else has simpler forms.

/// A bound on the tries, in case the steps go in a circle.
const MOST_TRIES: usize = 2_000;

/// Takes the first simpler candidate that still fails, again and again, until none does.
pub fn shrink<Failing, Candidates: IntoIterator>(
    mut smallest: Failing,
    simpler: impl Fn(&Failing) -> Candidates,
    mut still_fails: impl FnMut(&Failing, Candidates::Item) -> Option<Failing>,
) -> Failing {
    let mut tries = 0..MOST_TRIES;
    loop {
        let mut candidates = simpler(&smallest).into_iter().zip(&mut tries);
        match candidates.find_map(|(candidate, _)| still_fails(&smallest, candidate)) {
            Some(failing) => smallest = failing,
            None => return smallest,
        }
    }
}
