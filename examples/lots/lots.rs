//! The game of `rules.md`, and its `renuncio::Game`.

use std::error::Error;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Move {
    Pass,
    Bid(u64),
}

#[derive(Serialize, Deserialize)]
pub struct Lots {
    pub seat: Vec<usize>,
    pub lot: Option<String>,
    pub stock: Vec<String>,
    pub wishes: Vec<String>,
    pub coins: Vec<u64>,
    pub bids: Vec<Option<u64>>,
    pub won: Vec<Vec<String>>,
}

impl Lots {
    fn may_pass(&self, seat: usize) -> bool {
        !(self.stock.is_empty() && self.won[seat].is_empty())
    }

    fn sell(&mut self) {
        let bids = self.bids.iter_mut().map(|bid| bid.take().unwrap_or(0));
        let best = bids.enumerate().rev().max_by_key(|&(_, bid)| bid);
        let sold = self.lot.take();
        if let Some((buyer, price @ 1..)) = best {
            self.coins[buyer] -= price;
            self.won[buyer].extend(sold);
        }
        if !self.stock.is_empty() {
            self.lot = Some(self.stock.remove(0));
            self.seat = (0..self.coins.len()).collect();
        }
    }

    pub fn score(&self, seat: usize) -> u32 {
        let (mut score, mut wished) = (0, 0);
        for card in &self.won[seat] {
            let is_wished = u32::from(card[..4] == self.wishes[seat][..4]);
            score += u32::from(card.as_bytes()[5] - b'0') * (1 + is_wished);
            wished += is_wished;
        }
        score + if wished == 3 { 10 } else { 0 }
    }
}

impl renuncio::Game for Lots {
    type Move = Move;

    const ANY_SEAT: bool = true;
    const BOTS: &[&str] = &["thrifty"];

    fn new(seed: u64, values: &Value) -> Self {
        let value = |id: &str| values[id].as_u64().expect("the document has this value");
        let players = value("table.players") as usize;
        let sizes = |gem| (1..=4).map(move |size| format!("{gem}-{size}"));
        let mut deck = Vec::from_iter(["jade", "opal", "ruby"].into_iter().flat_map(sizes));
        let mut chance = ChaCha8Rng::seed_from_u64(seed);
        deck.sort_by_cached_key(|_| chance.next_u64());
        Self {
            seat: (0..players).collect(),
            lot: deck.pop(),
            stock: deck.drain(..3).collect(),
            wishes: deck.drain(..players).collect(),
            coins: vec![value("purse.coins"); players],
            bids: vec![None; players],
            won: vec![Vec::new(); players],
        }
    }

    fn load(position: &Value, _: u64, _: &Value) -> Result<Self, Box<dyn Error>> {
        Ok(Self::deserialize(position)?)
    }

    fn seats(&self) -> usize {
        self.coins.len()
    }

    fn position(&self) -> impl Serialize {
        self
    }

    fn legal(&self, seat: usize) -> impl Serialize {
        let mut moves = vec![json!({"bid": {"$min": 1, "$max": self.coins[seat]}})];
        moves.extend(self.may_pass(seat).then(|| json!(Move::Pass)));
        moves
    }

    fn apply(&mut self, seat: usize, chosen: Move) -> Result<(), Box<dyn Error>> {
        let place = self.seat.iter().position(|&waiting| waiting == seat);
        let place = place.ok_or("it is not your turn")?;
        self.bids[seat] = Some(match chosen {
            Move::Pass if self.may_pass(seat) => 0,
            Move::Bid(amount) if (1..=self.coins[seat]).contains(&amount) => amount,
            _ => return Err("you cannot do that".into()),
        });
        self.seat.remove(place);
        if self.seat.is_empty() {
            self.sell();
        }
        Ok(())
    }

    fn result(&self) -> impl Serialize {
        let scores = || Vec::from_iter((0..self.seats()).map(|seat| self.score(seat)));
        self.lot.is_none().then(|| json!({"scores": scores()}))
    }

    fn view(&self, seat: usize) -> impl Serialize {
        json!({
            "seat": self.seat, "lot": self.lot, "coins": self.coins, "won": self.won,
            "wish": self.wishes[seat], "bid": self.bids[seat],
        })
    }

    fn bot(&self, _: &str, seat: usize, _: u64) -> Option<Move> {
        Some(match self.coins[seat].div_ceil(3) {
            0 => Move::Pass,
            amount => Move::Bid(amount),
        })
    }
}
