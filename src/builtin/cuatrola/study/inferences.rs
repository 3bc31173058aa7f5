//! What a bot's author might deduce from a card, and the hands in which that is false.

use crate::builtin::cuatrola::play::RefereedHand;
use crate::builtin::cuatrola::reference::Reference;
use crate::builtin::cuatrola::{Card, Cards, CuatrolaTable, Deal, Suit};
use crate::play::study::Refutation;
use crate::play::{Counts, Playout, Seating};

/// A card, and the trick of one card or more that it was played on.
struct Play<'a> {
    rules: &'a Reference,
    trump: Suit,
    trick: &'a [Card],
    card: Card,
}

impl Play<'_> {
    fn led(&self) -> Cards {
        self.trick[0].suit_mates()
    }

    fn trumps(&self) -> Cards {
        Cards::of_suit(self.trump)
    }

    fn best(&self) -> Card {
        self.trick[self.rules.winner(self.trump, self.trick)]
    }

    fn follows(&self) -> bool {
        self.led().contains(self.card)
    }

    fn discards(&self) -> bool {
        !(self.led() | self.trumps()).contains(self.card)
    }

    fn is_ruffed(&self) -> bool {
        !self.led().contains(self.best())
    }

    /// The cards above `rival` in its suit, unless the card played is one of them.
    fn unless_it_beats(&self, rival: Card) -> Cards {
        let higher = self.rules.higher(rival.suit_mates(), rival);
        higher.when(!higher.contains(self.card))
    }
}

/// A claim, and the cards that it says the player cannot hold.
type Inference = (&'static str, fn(&Play<'_>) -> Cards);

const INFERENCES: [Inference; 6] = [
    ("another suit proves no card of the suit led", |play| {
        play.led().when(!play.follows())
    }),
    ("a discard proves no trumps", |play| {
        play.trumps().when(play.discards())
    }),
    ("a discard before any ruff proves no trumps", |play| {
        play.trumps().when(play.discards() && !play.is_ruffed())
    }),
    ("a low card of the suit led proves no higher one", |play| {
        play.unless_it_beats(play.rules.best_follower(play.trick))
            .when(play.follows())
    }),
    ("a low card before any ruff proves no higher one", |play| {
        play.unless_it_beats(play.best())
            .when(play.follows() && !play.is_ruffed())
    }),
    ("failing to overtrump proves no higher trump", |play| {
        play.unless_it_beats(play.best())
            .when(!play.follows() && play.is_ruffed())
    }),
];

pub fn claims() -> Vec<&'static str> {
    INFERENCES.iter().map(|(claim, _)| *claim).collect()
}

/// Plays the fuzz case of a seed, and holds each claim against the cards that were dealt.
pub fn refute(table: &CuatrolaTable, seed: u64) -> Vec<Refutation> {
    let mut playout = RefereedHand::dealt(table, seed, Seating::Usual);
    if playout.play_out(&mut Counts::default()).is_err() {
        return Vec::new();
    }
    let public = playout.subject.hand.public();
    let mut hands = Deal::from_seed(seed, 0).sets();
    let mut refutations = Vec::new();
    for (number, (plays, _)) in (1..).zip(public.finished_tricks()) {
        let cards: Vec<Card> = plays.iter().map(|&(_, card)| card).collect();
        for (place, &(seat, card)) in plays.iter().enumerate() {
            hands[seat] -= Cards::only(card);
            let play = Play {
                rules: &table.reference,
                trump: public.trump,
                trick: &cards[..place],
                card,
            };
            for (inference, (_, denied)) in INFERENCES.iter().enumerate().filter(|_| place > 0) {
                let held = denied(&play) & hands[seat];
                if !held.is_empty() {
                    let story = format!(
                        "in trick {number} seat {seat} plays {card} on {:?} and keeps {held:?}, with trumps {}",
                        play.trick, play.trump
                    );
                    refutations.push(Refutation { inference, story });
                }
            }
        }
    }
    refutations
}
