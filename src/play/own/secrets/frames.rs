//! Searches each frame of a live table's game for what `rule.view` hides from its seat. It is done
//! once the game is over, when it is known where each card lay.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use serde_json::{Value, json};

use super::leaks::Leaks;
use super::reader::named_in;
use super::sight::Sight;
use super::spelling::Spelling;
use super::{pieces, places};
use crate::base::text::brief;
use crate::code::table::{Course, Sending};
use crate::code::{Claim, Position, RuleKind};
use crate::play::own::follower::Judge;
use crate::play::own::live::Heard;
use crate::play::{Breach, Exchange, Party, Stop, moves};
use crate::spec::pattern::secret::Pack;
use crate::spec::pattern::without_particulars;

/// What may be chance, such as an id that spells a card, counts once it has named so many secrets.
const NAMED_TO_BELIEVE: usize = 4;
/// A list of numbers counts once its place has followed a hidden one through so many changes.
const CHANGES_TO_BELIEVE: usize = 3;
const SHORTEST_LIST: usize = 2;

const UNREADABLE: &str = "the frames do not show a seat its own secrets in a spelling that the search \
    knows, so a leak would not be recognised either: spell them as the server does, or write a `watch`";

/// The game, the positions that the server had right, its frames, and each cheat with the moves before it.
type Seen<'a> = (
    &'a Course,
    &'a [Position],
    &'a [Heard],
    &'a [(usize, Sending)],
);

/// Something hidden that a frame has.
struct Suspect<'a> {
    heard: &'a Heard,
    value: Value,
    path: String,
    /// Where the position has it. None for a card that was not dealt.
    home: Option<String>,
}

struct Search<'a> {
    judge: &'a Judge,
    course: &'a Course,
    /// By the number of moves, and then by seat.
    views: Vec<Vec<Value>>,
    heard: Vec<&'a Heard>,
}

/// The leaks of a game, each with the moves before it, and how many frames could have shown one.
pub fn search_frames(
    judge: &Judge,
    (course, positions, heard, cheats): Seen<'_>,
    seats: usize,
    other_frames: &dyn Fn() -> Result<Vec<Rc<Value>>, Stop>,
) -> Result<(Vec<(usize, Breach)>, u64), Stop> {
    let machine = &judge.machine;
    if !machine.has(RuleKind::View) || positions.is_empty() {
        return Ok((Vec::new(), 0));
    }
    let views_of = |position| {
        (0..seats)
            .map(|seat| machine.view(position, Some(seat)))
            .collect()
    };
    let views: Vec<Vec<Value>> = positions.iter().map(views_of).collect::<Result<_, _>>()?;
    let mut pack = Pack::default();
    let drawn = json!({"drawn": course.pack});
    for piece in pieces::of(&drawn)
        .iter()
        .filter(|piece| piece.is_distinctive())
    {
        pack.add(piece.value);
    }
    let spelling = spelling_of(&pack, &views[0], heard);
    let respell = |frame: &Rc<Value>| match &spelling {
        Some(spelling) => Rc::new(spelling.respell(frame)),
        None => Rc::clone(frame),
    };
    let heard = heard.iter().filter(|it| it.after < positions.len());
    let heard = Vec::from_iter(heard.map(|it| Heard {
        frame: respell(&it.frame),
        ..*it
    }));
    let other_frames = || Ok(other_frames()?.iter().map(respell).collect());
    let search = Search {
        judge,
        course,
        views,
        heard: heard.iter().collect(),
    };
    let (suspects, lack) = match pack.is_empty() {
        true => search.lists()?,
        false => search.cards(&pack, cheats)?,
    };
    for rule in machine
        .rules()
        .iter()
        .filter(|rule| rule.kind == RuleKind::View)
    {
        let mut evidence = judge.evidence.borrow_mut();
        match &lack {
            Some(advice) => evidence.lack(&rule.origin, Claim::View, advice),
            None => evidence.hold(&rule.origin, Claim::View, search.heard.len() as u64),
        }
    }
    let searched = lack.map_or(search.heard.len() as u64, |_| 0);
    Ok((search.leaks(&pack, suspects, &other_frames)?, searched))
}

/// None if a frame of the deal has what the first seat sees, in a spelling that the search knows.
fn spelling_of(pack: &Pack, views: &[Value], heard: &[Heard]) -> Option<Spelling> {
    let deal = || {
        heard
            .iter()
            .take_while(|it| it.after == 0)
            .map(|it| &*it.frame)
    };
    let shown = BTreeSet::from_iter(views.iter().flat_map(|view| named_in(pack, view)));
    if deal().any(|frame| named_in(pack, frame).is_superset(&named_in(pack, &views[0]))) {
        return None;
    }
    let cards = Vec::from_iter((0..pack.len()).map(|card| pack.get(card).clone()));
    let shown = Vec::from_iter(shown.into_iter().map(|card| pack.get(card)));
    Spelling::learn(&cards, &shown, deal())
}

impl<'a> Search<'a> {
    fn sight(&self, after: usize, seat: usize) -> Result<Sight<'_>, Stop> {
        Ok(Sight {
            machine: self.judge.spare()?,
            viewer: Some(seat),
            position: &self.course.stations[after].position,
            allowed: &self.views[after][seat],
        })
    }

    /// By the number of moves and then by seat, the cards that it has rightly come to know.
    fn known(
        &self,
        pack: &Pack,
        shown: &[Vec<BTreeSet<usize>>],
        cheats: &[(usize, Sending)],
    ) -> Vec<Vec<BTreeSet<usize>>> {
        let mut known = vec![BTreeSet::new(); shown[0].len()];
        let mut all = Vec::new();
        let dealt = pieces::of(&self.course.stations[0].position);
        let has_twin = |card: usize| {
            let copies = dealt.iter().filter(|piece| piece.value == pack.get(card));
            copies.count() > 1
        };
        for (after, station) in self.course.stations[..shown.len()].iter().enumerate() {
            let before = &self.course.stations[after.saturating_sub(1)];
            let mover = moves::seat_of(&station.r#move).or(before.seats.first().copied());
            let mut open = named_in(pack, moves::bare(&station.r#move));
            // A card that its player alone still sees was laid face down, unless that may be its twin.
            let is_kept = |card| mover.is_some_and(|mover| shown[after][mover].contains(&card));
            open.retain(|&card| !is_kept(card) || has_twin(card));
            for (seat, known) in known.iter_mut().enumerate() {
                known.extend(shown[after][seat].iter().chain(&open));
                // A refusal may name the card that was tried.
                let tried = cheats.iter().filter(|(made, _)| *made == after);
                known.extend(tried.flat_map(|(_, cheat)| named_in(pack, &cheat.r#move)));
            }
            all.push(known.clone());
        }
        all
    }

    /// With what keeps the search from being evidence.
    fn cards(
        &self,
        pack: &Pack,
        cheats: &[(usize, Sending)],
    ) -> Result<(Vec<Suspect<'a>>, Option<String>), Stop> {
        let named =
            |views: &Vec<Value>| Vec::from_iter(views.iter().map(|view| named_in(pack, view)));
        let shown = Vec::from_iter(self.views.iter().map(named));
        let known = self.known(pack, &shown, cheats);
        let untold = named_in(pack, &self.course.untold.clone().into());
        if let Some(&card) = shown
            .iter()
            .flatten()
            .flatten()
            .find(|card| untold.contains(card))
        {
            let pieces = pieces::of(&self.course.stations[0].position);
            let home = pieces.iter().find(|piece| piece.value == pack.get(card));
            let field = home.map_or("a card".to_owned(), |piece| format!("`{}`", piece.shape));
            let advice = format!(
                "`rule.view` gives a seat {field}, which `rule.sees` never tells, so a leak cannot be told from it"
            );
            return Ok((Vec::new(), Some(advice)));
        }
        let (mut found, mut mentions) = (vec![BTreeSet::new(); shown[0].len()], Vec::new());
        for &heard in &self.heard {
            // The cards of one deal cannot be told from those of the next.
            let is_between_deals = heard.after > 0 && self.course.stations[heard.after].drew;
            pack.search(&heard.frame, &mut |mention| {
                found[heard.seat].extend((heard.after == 0).then_some(mention.secret));
                let is_meant = mention.is_whole || pack.is_card(mention.secret);
                if is_meant
                    && !is_between_deals
                    && !known[heard.after][heard.seat].contains(&mention.secret)
                {
                    mentions.push((
                        heard,
                        mention.secret,
                        mention.path(),
                        mention.is_exact,
                        mention.doubt,
                    ));
                }
            });
        }
        let reads = self.reads(&shown[0], &found);
        let (mut suspects, mut doubted) = (Vec::new(), HashMap::<_, BTreeSet<usize>>::new());
        let mut places = BTreeSet::new();
        for (heard, secret, path, _, doubt) in mentions.into_iter().filter(|it| it.3 || reads) {
            let (value, place) = (pack.get(secret), without_particulars(&path));
            let stations = &self.course.stations[..=heard.after];
            if places.contains(&place) {
                continue;
            }
            let pieces = pieces::of(&stations[heard.after].position);
            let piece = pieces.iter().find(|piece| piece.value == value);
            let is_hidden = match piece {
                Some(piece) => self.sight(heard.after, heard.seat)?.hides(piece, &pieces),
                None => !stations.iter().any(|it| pieces::holds(&it.position, value)),
            };
            let is_believed = doubt.is_none_or(|doubt| {
                let named = doubted.entry((place.clone(), doubt)).or_default();
                named.extend(is_hidden.then_some(secret));
                named.len() >= NAMED_TO_BELIEVE
            });
            if is_hidden && is_believed {
                places.insert(place);
                let (value, home) = (value.clone(), piece.map(|piece| piece.path.clone()));
                suspects.push(Suspect {
                    heard,
                    value,
                    path,
                    home,
                });
            }
        }
        Ok((suspects, (!reads).then(|| UNREADABLE.to_owned())))
    }

    /// Whether the deal's frames spell what each seat may see, and above all what it alone may.
    fn reads(&self, shown: &[BTreeSet<usize>], found: &[BTreeSet<usize>]) -> bool {
        let is_private = |card: &&usize| !shown.iter().all(|other| other.contains(card));
        let own = |seat: usize| {
            shown[seat]
                .iter()
                .filter(is_private)
                .map(move |card| found[seat].contains(card))
        };
        let own = Vec::from_iter((0..shown.len()).flat_map(own));
        match own.is_empty() {
            true => shown
                .iter()
                .zip(found)
                .any(|(shown, found)| !shown.is_disjoint(found)),
            false => !own.contains(&false),
        }
    }

    /// Where the secrets are numbers, as dice are, only a whole list of them can be recognised.
    fn lists(&self) -> Result<(Vec<Suspect<'a>>, Option<String>), Stop> {
        /// By a place in the frames: each list that stood there, and those that were hidden ones.
        type Sightings<'h> = (BTreeSet<String>, Vec<Suspect<'h>>);
        let (mut sightings, mut reads) = (HashMap::<String, Sightings<'a>>::new(), false);
        for &heard in &self.heard {
            let (position, views) = (
                &self.course.stations[heard.after].position,
                &self.views[heard.after],
            );
            let (real, own) = (lists_in(position), lists_in(&views[heard.seat]));
            for (path, list) in lists_in(&heard.frame) {
                let has = |lists: &[(String, Value)]| lists.iter().any(|(_, other)| *other == list);
                if has(&own) {
                    reads = reads || views.iter().any(|view| !has(&lists_in(view)));
                    continue;
                }
                let (all, hidden) = sightings
                    .entry(format!("{} {path}", heard.seat))
                    .or_default();
                let Some((home, _)) = real.iter().find(|(_, other)| *other == list) else {
                    all.insert(list.to_string());
                    continue;
                };
                let pieces = pieces::of(position);
                let first = pieces
                    .iter()
                    .find(|piece| piece.path == format!("{}[0]", &home[1..]));
                let sight = self.sight(heard.after, heard.seat)?;
                if all.insert(list.to_string())
                    && first.is_some_and(|piece| sight.hides(piece, &pieces))
                {
                    let home = Some(home[1..].to_owned());
                    hidden.push(Suspect {
                        heard,
                        value: list,
                        path,
                        home,
                    });
                }
            }
        }
        let is_copy = |(all, hidden): &Sightings<'_>| {
            hidden.len() >= CHANGES_TO_BELIEVE && 4 * hidden.len() >= 3 * all.len()
        };
        let copies = sightings.into_values().filter(is_copy);
        let mut suspects = Vec::from_iter(
            copies.filter_map(|(_, hidden)| hidden.into_iter().nth(CHANGES_TO_BELIEVE - 1)),
        );
        suspects.sort_by_key(|it| (it.heard.after, it.heard.seat, it.path.clone()));
        let mut has_secrets = false;
        for after in (0..self.views.len()).filter(|_| !reads) {
            let pieces = pieces::of(&self.course.stations[after].position);
            for seat in 0..self.views[after].len() {
                has_secrets = has_secrets || self.sight(after, seat)?.hides_any(&pieces);
            }
        }
        Ok((suspects, has_secrets.then(|| UNREADABLE.to_owned())))
    }

    fn leaks(
        &self,
        pack: &Pack,
        suspects: Vec<Suspect<'_>>,
        other_frames: &dyn Fn() -> Result<Vec<Rc<Value>>, Stop>,
    ) -> Result<Vec<(usize, Breach)>, Stop> {
        let (mut leaks, mut found) = (Leaks::default(), Vec::new());
        for Suspect {
            heard,
            value,
            path,
            home,
        } in suspects
        {
            let outer = path.rsplit_once('[').map_or(&path[..], |(outer, _)| outer);
            let part_of = |frame: &Value| {
                places::all(frame)
                    .into_iter()
                    .find_map(|(at, part)| (at == outer).then(|| part.clone()))
            };
            let part = part_of(&heard.frame)
                .filter(|part| !pack.is_empty() && named_in(pack, part).len() == pack.len());
            if part.is_some() && other_frames()?.iter().any(|frame| part_of(frame) == part) {
                continue;
            }
            let sight = self.sight(heard.after, heard.seat)?;
            let Some(fault) =
                leaks.of_view(&sight, &format!(".{}", home.as_deref().unwrap_or_default()))?
            else {
                continue;
            };
            let why = home.map_or("it was not dealt".to_owned(), |home| {
                format!("`rule.view` hides `{home}`")
            });
            let cause = format!(
                "the server sends {} {}, at frame{path}, and {why}",
                sight.who(),
                brief(&value)
            );
            let exchange = Exchange {
                request: None,
                expected: Some(json!({"view": sight.allowed})),
                actual: Some(json!({"frame": *heard.frame})),
            };
            leaks.add(fault, cause, exchange);
            found.extend(
                leaks
                    .take()
                    .into_iter()
                    .map(|breach| (heard.after, breach.by(Party::Server))),
            );
        }
        Ok(found)
    }
}

/// Each list of plain values, in an order of our own.
fn lists_in(whole: &Value) -> Vec<(String, Value)> {
    let mut lists = super::copies::parts(whole);
    lists.retain(|(_, part)| {
        part.as_array()
            .is_some_and(|items| items.len() >= SHORTEST_LIST)
    });
    lists
}
