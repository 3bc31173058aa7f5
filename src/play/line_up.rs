//! Who sits where in one game, and the chance that each may use.

use crate::base::Dice;

/// Which of a game's own bots play, as indices into [`Game::bots`](super::Game::bots).
#[derive(Clone, Copy, Debug)]
pub enum Seating<'a> {
    /// The game's own mix.
    Usual,
    /// Each seat draws one of these.
    Drawn(&'a [usize]),
    /// These in seat order, repeated around the table.
    Fixed(&'a [usize]),
}

impl Seating<'_> {
    /// A bot for each seat. `usual` is the game's mix: a bot listed twice is drawn twice as often.
    /// Rolls once a seat, so that what is rolled afterwards does not depend on the seating.
    #[inline]
    pub fn bots(self, seats: usize, usual: &[usize], dice: &mut Dice) -> Vec<Option<usize>> {
        let bot = |seat: usize| match self {
            Self::Usual => usual[dice.below(usual.len())],
            Self::Drawn(bots) => bots[dice.below(bots.len())],
            Self::Fixed(bots) => {
                dice.roll();
                bots[seat % bots.len()]
            }
        };
        (0..seats).map(bot).map(Some).collect()
    }
}

/// The chance of a move depends on its number alone, so it is the same whoever asks and how often.
#[derive(Clone, Debug)]
pub struct LineUp {
    /// By seat, repeated around the table. A seat with no bot moves at random.
    pub bots: Vec<Option<usize>>,
    pub bot_seeds: Dice,
    pub picks: Dice,
}

impl LineUp {
    pub fn new(bots: Vec<Option<usize>>, dice: Dice) -> Self {
        Self {
            bots,
            bot_seeds: dice,
            picks: dice,
        }
    }

    #[inline]
    pub fn bot(&self, seat: usize) -> Option<usize> {
        match self.bots.get(seat) {
            Some(&bot) => bot,
            None => self.bots[seat.checked_rem(self.bots.len())?],
        }
    }

    /// The seed of a bot that moves after this many moves.
    #[inline]
    pub fn seed(&self, moves_played: usize) -> u64 {
        self.bot_seeds.skip(moves_played as u64).roll()
    }

    /// Which of its moves a random player picks after this many moves.
    pub fn pick(&self, moves_played: usize, moves: usize) -> usize {
        self.picks.skip(moves_played as u64).below(moves)
    }
}
