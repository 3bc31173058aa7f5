//! The fast engine: a variant compiled into filters, so that what fits is one `&` with the hand.

use super::card::{Card, Cards, Move, Suit};
use super::position::{Demand, Position, Reason, SheddingRules, Shuffle, Situation, Verdict};
use super::rules::RuleValues;
use super::variant::{Action, Drawing, EmptyStock, Variant};

pub struct Engine {
    pub rules: RuleValues,
    variant: Variant,
    suits: Vec<Suit>,
    actions: [Action; Card::KINDS],
    /// What fits on each card: under each named suit, and last under none.
    fitting: Vec<[Cards; 5]>,
    draw_cards: Cards,
    skip_cards: Cards,
}

fn filter(wanted: impl Fn(Card) -> bool) -> Cards {
    let cards = Card::all().filter(|&card| wanted(card));
    cards.fold(Cards::NONE, |all, card| all | Cards::every(card))
}

fn actions(variant: &Variant, rules: &RuleValues) -> [Action; Card::KINDS] {
    // Later entries overwrite earlier ones.
    let mut entries = variant.special_cards.clone();
    if rules.planted.first_match {
        entries.reverse();
    } else {
        entries.sort_by_key(|(target, _)| target.precedence());
    }
    let mut actions = [Action::None; Card::KINDS];
    for (target, action) in entries {
        for card in Card::all().filter(|&card| target.covers(card)) {
            actions[card.index()] = action;
        }
    }
    actions
}

impl Engine {
    pub fn new(rules: RuleValues, variant: Variant) -> Self {
        let actions = actions(&variant, &rules);
        let wilds = filter(|card| actions[card.index()] == Action::ChangeColor);
        let by_suit = Suit::ALL.map(|suit| filter(|card| card.suit() == Some(suit)));
        let fits_on = |top: Card| {
            let mut always = Cards::every(Card::JOKER);
            if !rules.planted.suit_only {
                always |= filter(|card| card.rank() == top.rank());
            }
            if rules.wild_goes_on_anything {
                always |= wilds;
            }
            let is_guarded = wilds.contains(top) && !variant.wild_on_wild;
            let allowed = if is_guarded { !wilds } else { Cards::ANY };
            [0, 1, 2, 3, 4].map(|index| {
                let named = Suit::ALL
                    .get(index)
                    .filter(|_| !rules.planted.named_suit_ignored);
                let of_suit = match named.copied().or(top.suit()) {
                    Some(suit) => by_suit[suit as usize],
                    None if rules.planted.joker_blocks => Cards::NONE,
                    None => Cards::ANY,
                };
                (always | of_suit) & allowed
            })
        };
        Self {
            fitting: Card::all().map(fits_on).collect(),
            draw_cards: filter(|card| actions[card.index()].count() > 0),
            skip_cards: filter(|card| actions[card.index()] == Action::SkipTurn),
            suits: variant.suits().collect(),
            actions,
            rules,
            variant,
        }
    }

    fn fitting(&self, demand: &Demand) -> Cards {
        let named = demand.suit.map_or(4, |suit| suit as usize);
        (demand.top).map_or(Cards::ANY, |top| self.fitting[top.index()][named])
    }

    fn can_draw(&self, stock_empty: bool, discards_empty: bool) -> bool {
        !stock_empty || (!discards_empty && self.variant.empty_stock != EmptyStock::StayEmpty)
    }

    /// Draws as many of `count` cards as there are, and returns the last.
    fn draw(
        &self,
        position: &mut Position,
        seat: usize,
        count: u32,
        shuffle: Shuffle<'_>,
    ) -> Option<Card> {
        let (count, stock) = (count as usize, &mut position.stock);
        let refills = self.can_draw(true, position.discards.is_empty());
        if count > stock.len() && refills && !self.rules.planted.no_refill {
            if self.variant.empty_stock == EmptyStock::Reshuffle && !self.rules.planted.no_shuffle {
                shuffle(&mut position.discards);
            }
            stock.append(&mut position.discards);
        }
        let drawn = stock.drain(..count.min(stock.len()));
        drawn.inspect(|&card| position.hands[seat].add(card)).last()
    }

    /// Returns by how many seats the turn moves on.
    fn take_cards(&self, position: &mut Position, seat: usize, shuffle: Shuffle<'_>) -> usize {
        let owed = std::mem::take(&mut position.demand.owed);
        if owed > 0 {
            let paid = if self.rules.planted.penalty_of_one {
                1
            } else {
                owed
            };
            self.draw(position, seat, paid, shuffle);
            return usize::from(!self.variant.play_after_penalty);
        }
        let card = self.draw(position, seat, 1, shuffle);
        match self.variant.draw {
            Drawing::One => 1,
            Drawing::UntilPlayable => 0,
            Drawing::OneThenPlay => {
                let fitting = self.fitting(&position.demand);
                position.demand.drawn = card.filter(|&card| {
                    fitting.contains(card) || self.rules.planted.drawn_card_unchecked
                });
                usize::from(position.demand.drawn.is_none())
            }
        }
    }

    /// Returns by how many seats the turn moves on.
    fn act(&self, position: &mut Position, seat: usize, action: Action) -> usize {
        match action {
            Action::SkipTurn if self.rules.planted.skip_ignored => {}
            Action::SkipTurn if self.variant.stack_skips => position.demand.skipped = true,
            Action::SkipTurn => return 2,
            Action::Draw(count) if self.rules.planted.stack_restarts => {
                position.demand.owed = count
            }
            Action::Draw(count) => position.demand.owed += count,
            Action::Reverse => {
                position.reversed ^= !self.rules.planted.reverse_ignored;
                if position.players() == 2 && self.rules.reverse_of_two_plays_again {
                    return 0;
                }
            }
            Action::PlayAgain => return usize::from(self.rules.planted.play_again_ignored),
            Action::TakeAll => {
                let taker = seat_after(position, seat, self.rules.next_player_takes_all.into());
                let first = usize::from(self.rules.planted.take_all_leaves_one);
                let is_taken = |card: &mut Card| {
                    !self.rules.take_all_cards_stay || self.action(*card) != Action::TakeAll
                };
                let reach = first.min(position.discards.len())..;
                for card in position.discards.extract_if(reach, is_taken) {
                    position.hands[taker].add(card);
                }
            }
            Action::ClearTable => {
                let top = (position.demand.top).take_if(|_| !self.rules.planted.clear_keeps_top);
                let cleared = position.discards.drain(..).chain(top);
                if self.rules.cleared_cards_return {
                    position.stock.extend(cleared);
                } else {
                    cleared.for_each(|card| position.out.add(card));
                }
            }
            Action::ChangeColor | Action::None => {}
        }
        1
    }

    fn is_blocked(&self, position: &Position) -> bool {
        let fitting = self.fitting(&position.demand);
        position.demand.owed == 0
            && !self.can_draw(position.stock.is_empty(), position.discards.is_empty())
            && (position.hands.iter()).all(|&hand| (hand & fitting).is_empty())
    }

    fn end_blocked(&self, position: &mut Position) {
        let fewest = position.hands.iter().map(|hand| hand.len()).min();
        let mut leaders =
            (0..position.players()).filter(|&seat| Some(position.hands[seat].len()) == fewest);
        let winner = (leaders.next())
            .filter(|_| leaders.next().is_none() || self.rules.planted.blocked_tie_to_first);
        (position.turn, position.winner) = (None, winner);
    }
}

fn seat_after(position: &Position, seat: usize, steps: usize) -> usize {
    let players = position.players();
    let step = if position.reversed { players - 1 } else { 1 };
    (seat + steps * step) % players
}

impl SheddingRules for Engine {
    fn action(&self, card: Card) -> Action {
        self.actions[card.index()]
    }

    fn deal(&self, deck: &[Card], players: usize) -> Position {
        let each = self.variant.initial_cards[players];
        let (dealt, rest) = deck.split_at(each * players);
        let mut hands = vec![Cards::NONE; players];
        for (k, &card) in dealt.iter().enumerate() {
            let in_packets = self.rules.planted.deal_in_packets;
            hands[if in_packets { k / each } else { k % players }].add(card);
        }
        let mut stock = rest.to_vec();
        if self.variant.first_card_is_plain && !self.rules.planted.special_starts {
            let plain = (rest.iter()).position(|&card| self.action(card) == Action::None);
            stock.rotate_left(plain.unwrap_or(0));
        }
        let demand = Demand {
            top: Some(stock.remove(0)),
            ..Demand::default()
        };
        Position {
            turn: Some(0),
            hands,
            demand,
            stock,
            ..Position::default()
        }
    }

    fn legal(&self, situation: &Situation, moves: &mut Vec<Move>) -> Reason {
        let Situation { hand, demand, .. } = *situation;
        let fitting = hand & self.fitting(&demand);
        let if_any = |cards: Cards, some, none| if cards.is_empty() { none } else { some };
        let can_draw = self.can_draw(situation.stock_empty, situation.discards_empty);
        let (cards, other, reason) = if demand.owed > 0 {
            let cards = match (self.variant.stack_draws, self.rules.stacked_card_must_fit) {
                (false, _) => Cards::NONE,
                (true, true) => fitting & self.draw_cards,
                (true, false) => hand & self.draw_cards,
            };
            let reason = if_any(cards, Reason::MayStack, Reason::MustTakePenalty);
            (cards, Some(Move::Draw), reason)
        } else if demand.skipped {
            let stacks = self.variant.stack_skips && !self.rules.planted.skips_never_stack;
            let cards = fitting & if stacks { self.skip_cards } else { Cards::NONE };
            let reason = if_any(cards, Reason::MayPassSkipOn, Reason::Skipped);
            (cards, Some(Move::Pass), reason)
        } else if let Some(drawn) = demand.drawn {
            let cards = fitting & Cards::every(drawn);
            let reason = if_any(cards, Reason::MayPlayDrawn, Reason::MustPass);
            (cards, Some(Move::Pass), reason)
        } else if can_draw && (fitting.is_empty() || self.variant.draw_by_choice) {
            let reason = if_any(fitting, Reason::MayDraw, Reason::MustDraw);
            (fitting, Some(Move::Draw), reason)
        } else {
            let reason = if_any(fitting, Reason::MustPlay, Reason::MustPass);
            (fitting, fitting.is_empty().then_some(Move::Pass), reason)
        };
        moves.clear();
        for card in cards.kinds() {
            if self.action(card) == Action::ChangeColor {
                moves.extend(self.suits.iter().map(|&suit| Move::Play(card, Some(suit))));
            } else {
                moves.push(Move::Play(card, None));
            }
        }
        moves.extend(other);
        reason
    }

    fn play(&self, position: &mut Position, chosen: Move, shuffle: Shuffle<'_>) {
        let Some(seat) = position.turn else { return };
        (position.demand.drawn, position.demand.skipped) = (None, false);
        let steps = match chosen {
            Move::Pass => 1,
            Move::Draw => self.take_cards(position, seat, shuffle),
            Move::Play(card, named) => {
                position.hands[seat].remove(card);
                position.discards.extend(position.demand.top.replace(card));
                position.demand.suit = named;
                let action = self.action(card);
                let is_fined = action != Action::None && !self.rules.planted.free_finish;
                if position.hands[seat].is_empty() && is_fined {
                    self.draw(position, seat, self.variant.special_finish_penalty, shuffle);
                }
                if position.hands[seat].is_empty() {
                    (position.turn, position.winner) = (None, Some(seat));
                    return;
                }
                self.act(position, seat, action)
            }
        };
        position.turn = Some(seat_after(position, seat, steps));
        if self.variant.fewest_cards_win_when_blocked && self.is_blocked(position) {
            self.end_blocked(position);
        }
    }

    fn verdict(&self, position: &Position, moves_played: u32) -> Verdict {
        match position.turn {
            None => Verdict::Over,
            Some(_) if self.is_blocked(position) => Verdict::Deadlock,
            Some(_) if moves_played >= self.rules.move_limit => Verdict::Endless,
            Some(_) => Verdict::Playing,
        }
    }

    fn score(&self, hands: &[Cards], winner: Option<usize>) -> Vec<u32> {
        let worth = |card: Card| match self.rules.planted.one_point_each {
            true => 1,
            false => self.variant.points[card.index()],
        };
        let held = |hand: &Cards| hand.iter().map(worth).sum::<u32>();
        let mut points = vec![0; hands.len()];
        if let Some(seat) = winner {
            points[seat] = hands.iter().map(held).sum::<u32>() - held(&hands[seat]);
        }
        points
    }
}
