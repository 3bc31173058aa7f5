//! Seats and teams.

use std::fmt;
use std::ops::{Index, IndexMut};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Seats are 0 to 3 in order of play.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "u64", into = "u64")]
#[schemars(extend("maximum" = 3))]
pub struct Seat(Place);

/// As an enum, a seat needs no bounds check and an optional one is a single byte.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Place {
    First,
    Second,
    Third,
    Fourth,
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (*self as u8).fmt(f)
    }
}

impl Seat {
    pub const ALL: [Self; 4] = [Self::new(0), Self::new(1), Self::new(2), Self::new(3)];

    /// Counts around the table, so seat 5 is seat 1.
    #[inline]
    pub const fn new(index: usize) -> Self {
        Self(match index % 4 {
            0 => Place::First,
            1 => Place::Second,
            2 => Place::Third,
            _ => Place::Fourth,
        })
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub const fn after(self, steps: usize) -> Self {
        Self::new(self.index() + steps)
    }

    #[inline]
    pub const fn next(self) -> Self {
        self.after(1)
    }

    #[inline]
    pub const fn partner(self) -> Self {
        self.after(2)
    }

    #[inline]
    pub const fn team(self) -> Team {
        Team(self.0 as u8 & 1)
    }
}

impl TryFrom<u64> for Seat {
    type Error = String;

    fn try_from(number: u64) -> Result<Self, String> {
        match number {
            0..4 => Ok(Self::new(number as usize)),
            _ => Err(format!("there is no seat {number}: the seats are 0 to 3")),
        }
    }
}

impl From<Seat> for u64 {
    fn from(seat: Seat) -> Self {
        seat.0 as Self
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.index().fmt(f)
    }
}

/// Seats 0 and 2 are team 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u8", into = "u8")]
#[schemars(extend("maximum" = 1))]
pub struct Team(u8);

impl TryFrom<u8> for Team {
    type Error = String;

    fn try_from(number: u8) -> Result<Self, String> {
        match number {
            0 | 1 => Ok(Self(number)),
            _ => Err(format!("there is no team {number}: the teams are 0 and 1")),
        }
    }
}

impl From<Team> for u8 {
    fn from(team: Team) -> Self {
        team.0
    }
}

impl Team {
    pub const ALL: [Self; 2] = [Self(0), Self(1)];

    #[inline]
    pub const fn index(self) -> usize {
        (self.0 & 1) as usize
    }

    #[inline]
    pub const fn other(self) -> Self {
        Self(self.0 ^ 1)
    }
}

macro_rules! index_by {
    ($key:ty, $count:literal) => {
        impl<T> Index<$key> for [T; $count] {
            type Output = T;

            #[inline]
            fn index(&self, key: $key) -> &T {
                &self[key.index()]
            }
        }

        impl<T> IndexMut<$key> for [T; $count] {
            #[inline]
            fn index_mut(&mut self, key: $key) -> &mut T {
                &mut self[key.index()]
            }
        }
    };
}
index_by!(Seat, 4);
index_by!(Team, 2);
