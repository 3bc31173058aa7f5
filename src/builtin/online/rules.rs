//! The values of spec/online.md, checked once and in the units that the core works in.

use std::ops::RangeInclusive;

use super::faults::Planted;
use super::protocol::{League, Millis, Rating, Refusal, Score};
use crate::builtin::cuatrola;
use crate::spec::{SpecError, Values};

const SECOND: Millis = 1000;
pub const MINUTE: Millis = 60 * SECOND;
const DAY: Millis = 24 * 60 * MINUTE;

/// Keeps every sum of ratings, and every duration, far from overflow.
const LARGEST_VALUE: u32 = 1_000_000;

#[derive(Clone, Debug)]
pub struct Rules {
    pub game: cuatrola::Rules,
    pub bots: cuatrola::Bots,
    pub planted: Planted,

    pub guest_expiry_ms: Millis,
    pub username_length: RangeInclusive<usize>,
    pub longest_name: usize,
    pub shortest_password: usize,
    pub recovery_ms: Millis,
    pub avatars: Vec<String>,
    pub login_attempts: usize,
    pub login_window_ms: Millis,

    pub express: Length,
    pub standard: Length,
    pub search_window: u32,
    pub widening: u32,
    pub widen_every_ms: Millis,
    pub any_rating_ms: Millis,
    pub play_now_ms: Millis,
    fresh_express: Vec<Score>,
    fresh_standard_lead: u32,
    fresh_standard_total: u32,

    pub turn_ms: Millis,
    pub short_turn_ms: Millis,
    pub misses_to_kick: u32,
    pub seat_hold_ms: Millis,
    pub free_leaves: usize,
    pub free_leave_window_ms: Millis,
    pub rematch_ms: Millis,

    pub start_rating: Rating,
    pub win: RangeInclusive<Rating>,
    pub loss: RangeInclusive<Rating>,
    league_floors: [u32; 4],
    pub season_pivot: Rating,

    pub longest_chat: usize,
    pub shortest_mute_ms: Millis,
    pub frame_bytes: usize,
    pub nesting: usize,
    pub request_limit: u32,
    pub request_window_ms: Millis,
}

/// How long a match is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Length {
    pub target: u32,
    half_way: u32,
}

impl Length {
    pub fn in_first_half(self, score: Score) -> bool {
        score.iter().all(|&points| points < self.half_way)
    }
}

impl Rules {
    pub fn read(values: &Values) -> Result<Self, SpecError> {
        let read = Reader(values);
        let [express, standard] = read.rising("online.targets")?;
        let [express_half, standard_half] = read.rising("online.half-way")?;
        let [shortest, longest] = read.rising("online.username-length")?;
        let [fresh_standard_lead, fresh_standard_total] = read.list("online.fresh-standard", 0)?;
        Ok(Self {
            game: cuatrola::Rules::read(values)?,
            bots: cuatrola::Bots::read(values)?,
            planted: Planted::read(values),

            guest_expiry_ms: read.duration("online.guest-expiry-days", DAY)?,
            username_length: shortest as usize..=longest as usize,
            longest_name: read.count("online.name-length")?,
            shortest_password: read.count("online.password-length")?,
            recovery_ms: read.duration("online.recovery-minutes", MINUTE)?,
            avatars: read.gallery("online.avatars")?,
            login_attempts: read.count("online.login-attempts")?,
            login_window_ms: read.duration("online.login-window-minutes", MINUTE)?,

            express: Length {
                target: express,
                half_way: express_half,
            },
            standard: Length {
                target: standard,
                half_way: standard_half,
            },
            search_window: read.number("online.search-window", 0)?,
            widening: read.number("online.search-widening", 0)?,
            widen_every_ms: read.duration("online.widen-seconds", SECOND)?,
            any_rating_ms: read.duration("online.any-rating-seconds", SECOND)?,
            play_now_ms: read.duration("online.play-now-seconds", SECOND)?,
            fresh_express: read.scores("online.fresh-express")?,
            fresh_standard_lead,
            fresh_standard_total,

            turn_ms: read.duration("online.turn-seconds", SECOND)?,
            short_turn_ms: read.duration("online.short-turn-seconds", SECOND)?,
            misses_to_kick: read.number("online.misses-to-kick", 1)?,
            seat_hold_ms: Millis::from(read.number("online.seat-hold-seconds", 0)?) * SECOND,
            free_leaves: read.number("online.free-leaves", 0)? as usize,
            free_leave_window_ms: read.duration("online.free-leave-minutes", MINUTE)?,
            rematch_ms: read.duration("online.rematch-seconds", SECOND)?,

            start_rating: read.number("online.start-rating", 0)? as Rating,
            win: read.points("online.win-range")?,
            loss: read.points("online.loss-range")?,
            league_floors: read.rising("online.leagues")?,
            season_pivot: read.number("online.season-pivot", 0)? as Rating,

            longest_chat: read.count("online.chat-length")?,
            shortest_mute_ms: read.duration("online.shortest-mute-minutes", MINUTE)?,
            frame_bytes: read.count("online.frame-bytes")?,
            nesting: read.count("online.nesting")?,
            request_limit: read.number("online.request-limit", 1)?,
            request_window_ms: read.duration("online.request-window-seconds", SECOND)?,
        })
    }

    pub fn length(&self, target: u32) -> Result<Length, Refusal> {
        let lengths = [self.express, self.standard];
        let found = lengths.into_iter().find(|length| length.target == target);
        found.ok_or(Refusal::BadTarget {
            targets: lengths.map(|length| length.target),
        })
    }

    /// Whether a match is just begun and even, so that "play now" may seat somebody there.
    pub fn is_fresh(&self, length: Length, [a, b]: Score) -> bool {
        if length == self.express {
            self.fresh_express.contains(&[a, b]) || self.fresh_express.contains(&[b, a])
        } else {
            a.abs_diff(b) <= self.fresh_standard_lead && a + b <= self.fresh_standard_total
        }
    }

    pub fn league(&self, rating: Rating) -> League {
        use League::*;
        let reached = self
            .league_floors
            .partition_point(|&floor| floor as Rating <= rating);
        [Bronce, Plata, Oro, Platino, Diamante][reached]
    }
}

struct Reader<'a>(&'a Values);

impl Reader<'_> {
    fn bounded(&self, id: &str, number: u32, least: u32) -> Result<u32, SpecError> {
        if (least..=LARGEST_VALUE).contains(&number) {
            return Ok(number);
        }
        let cause = format!("{number} is out of range: give {least} to {LARGEST_VALUE}");
        Err(self.0.error(id, cause))
    }

    fn number(&self, id: &str, least: u32) -> Result<u32, SpecError> {
        self.bounded(id, self.0.number(id)?, least)
    }

    fn count(&self, id: &str) -> Result<usize, SpecError> {
        Ok(self.number(id, 1)? as usize)
    }

    fn duration(&self, id: &str, unit: Millis) -> Result<Millis, SpecError> {
        Ok(Millis::from(self.number(id, 1)?) * unit)
    }

    fn list<const N: usize>(&self, id: &str, least: u32) -> Result<[u32; N], SpecError> {
        let numbers = self.0.numbers(id)?;
        for &number in &numbers {
            self.bounded(id, number, least)?;
        }
        numbers
            .try_into()
            .map_err(|_| self.0.error(id, format!("give a list of {N} numbers")))
    }

    fn rising<const N: usize>(&self, id: &str) -> Result<[u32; N], SpecError> {
        let numbers = self.list(id, 1)?;
        if numbers.is_sorted() {
            return Ok(numbers);
        }
        Err(self
            .0
            .error(id, "give the numbers from the smallest to the largest"))
    }

    fn points(&self, id: &str) -> Result<RangeInclusive<Rating>, SpecError> {
        let [least, most] = self.rising(id)?;
        Ok(least as Rating..=most as Rating)
    }

    fn gallery(&self, id: &str) -> Result<Vec<String>, SpecError> {
        let pictures = self.0.words(id)?;
        if pictures.is_empty() {
            return Err(self.0.error(id, "name at least one picture"));
        }
        Ok(pictures)
    }

    fn scores(&self, id: &str) -> Result<Vec<Score>, SpecError> {
        let parse = |word: &str| {
            let (a, b) = word.split_once(['-', '–'])?;
            Some([a.trim().parse().ok()?, b.trim().parse().ok()?])
        };
        let score = |word: &String| {
            parse(word).ok_or_else(|| {
                self.0
                    .error(id, format!("`{word}` is not a score such as 1-0"))
            })
        };
        self.0.words(id)?.iter().map(score).collect()
    }
}
