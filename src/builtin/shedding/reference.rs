//! The referee: spec/shedding.md read line by line, a card at a time. It shares no rule code with
//! the engine.

use super::card::{Card, Cards, Move};
use super::position::{Demand, Position, Reason, SheddingRules, Shuffle, Situation, Verdict};
use super::rules::RuleValues;
use super::variant::{Action, Drawing, EmptyStock, Target, Variant};

pub struct Reference {
    pub rules: RuleValues,
    pub variant: Variant,
}

impl Reference {
    fn rule_for(&self, wanted: Target) -> Option<Action> {
        let mut rules = self.variant.special_cards.iter();
        let found = rules.find(|(target, _)| *target == wanted);
        found.map(|&(_, action)| action)
    }

    fn is_wild(&self, card: Card) -> bool {
        self.action(card) == Action::ChangeColor
    }

    fn fits(&self, card: Card, demand: &Demand) -> bool {
        let Some(top) = demand.top else { return true };
        if self.is_wild(card) {
            if !self.variant.wild_on_wild && self.is_wild(top) {
                return false;
            }
            if self.rules.wild_goes_on_anything {
                return true;
            }
        }
        let suit_to_follow = demand.suit.or(top.suit());
        card == Card::JOKER
            || suit_to_follow.is_none()
            || card.suit() == suit_to_follow
            || card.rank() == top.rank()
    }

    fn may_play(&self, card: Card, demand: &Demand) -> bool {
        if demand.owed > 0 {
            self.variant.stack_draws
                && matches!(self.action(card), Action::Draw(_))
                && (self.fits(card, demand) || !self.rules.stacked_card_must_fit)
        } else if demand.skipped {
            self.variant.stack_skips
                && self.action(card) == Action::SkipTurn
                && self.fits(card, demand)
        } else {
            demand.drawn.is_none_or(|drawn| drawn == card) && self.fits(card, demand)
        }
    }

    fn has_card_to_draw(&self, situation: &Situation) -> bool {
        match self.variant.empty_stock {
            EmptyStock::StayEmpty => !situation.stock_empty,
            _ => !(situation.stock_empty && situation.discards_empty),
        }
    }

    fn draw_one(&self, position: &mut Position, seat: usize, shuffle: Shuffle<'_>) -> Option<Card> {
        if !self.has_card_to_draw(&position.situation(seat)) {
            return None;
        }
        if position.stock.is_empty() {
            position.stock = std::mem::take(&mut position.discards);
            if self.variant.empty_stock == EmptyStock::Reshuffle {
                shuffle(&mut position.stock);
            }
        }
        let card = position.stock.remove(0);
        position.hands[seat].add(card);
        Some(card)
    }

    fn draw_penalty(&self, position: &mut Position, seat: usize, count: u32, shuffle: Shuffle<'_>) {
        for _ in 0..count {
            if self.draw_one(position, seat, shuffle).is_none() {
                break;
            }
        }
    }

    fn draw(&self, position: &mut Position, seat: usize, shuffle: Shuffle<'_>) {
        let keeps_turn = if position.demand.owed > 0 {
            self.draw_penalty(position, seat, position.demand.owed, shuffle);
            position.demand.owed = 0;
            self.variant.play_after_penalty
        } else {
            let card = self.draw_one(position, seat, shuffle);
            let fits = card.is_some_and(|card| self.fits(card, &position.demand));
            if self.variant.draw == Drawing::OneThenPlay && fits {
                position.demand.drawn = card;
                true
            } else {
                self.variant.draw == Drawing::UntilPlayable
            }
        };
        if !keeps_turn {
            position.turn = Some(neighbour(position, seat));
        }
    }

    fn carry_out(&self, position: &mut Position, seat: usize, action: Action) {
        if action == Action::Reverse {
            position.reversed = !position.reversed;
        }
        let next = neighbour(position, seat);
        position.turn = Some(next);
        match action {
            Action::SkipTurn if self.variant.stack_skips => position.demand.skipped = true,
            Action::SkipTurn => position.turn = Some(neighbour(position, next)),
            Action::Draw(count) => position.demand.owed += count,
            Action::PlayAgain => position.turn = Some(seat),
            Action::Reverse if self.rules.reverse_of_two_plays_again && position.players() == 2 => {
                position.turn = Some(seat);
            }
            Action::TakeAll => {
                let taker = if self.rules.next_player_takes_all {
                    next
                } else {
                    seat
                };
                for card in std::mem::take(&mut position.discards) {
                    if self.rules.take_all_cards_stay && self.action(card) == Action::TakeAll {
                        position.discards.push(card);
                    } else {
                        position.hands[taker].add(card);
                    }
                }
            }
            Action::ClearTable => {
                let mut pile = std::mem::take(&mut position.discards);
                pile.extend(position.demand.top.take());
                for card in pile {
                    if self.rules.cleared_cards_return {
                        position.stock.push(card);
                    } else {
                        position.out.add(card);
                    }
                }
            }
            Action::Reverse | Action::ChangeColor | Action::None => {}
        }
    }

    fn nobody_can_move(&self, position: &Position) -> bool {
        (0..position.players()).all(|seat| {
            let situation = position.situation(seat);
            position.demand.owed == 0
                && !self.has_card_to_draw(&situation)
                && !(situation.hand.iter()).any(|card| self.fits(card, &position.demand))
        })
    }
}

fn neighbour(position: &Position, seat: usize) -> usize {
    let last = position.players() - 1;
    match position.reversed {
        false if seat == last => 0,
        false => seat + 1,
        true if seat == 0 => last,
        true => seat - 1,
    }
}

impl SheddingRules for Reference {
    fn action(&self, card: Card) -> Action {
        self.rule_for(Target::Card(card))
            .or_else(|| self.rule_for(Target::Rank(card.rank()?)))
            .or_else(|| self.rule_for(Target::Suit(card.suit()?)))
            .unwrap_or(Action::None)
    }

    fn deal(&self, deck: &[Card], players: usize) -> Position {
        let mut position = Position {
            turn: Some(0),
            hands: vec![Cards::NONE; players],
            stock: deck.to_vec(),
            ..Position::default()
        };
        for _ in 0..self.variant.initial_cards[players] {
            for hand in &mut position.hands {
                hand.add(position.stock.remove(0));
            }
        }
        // When every card is special, this goes right round and the first one is turned after all.
        for _ in 0..position.stock.len() {
            if self.variant.first_card_is_plain && self.action(position.stock[0]) != Action::None {
                let buried = position.stock.remove(0);
                position.stock.push(buried);
            }
        }
        position.demand.top = Some(position.stock.remove(0));
        position
    }

    fn legal(&self, situation: &Situation, moves: &mut Vec<Move>) -> Reason {
        let demand = &situation.demand;
        moves.clear();
        for card in situation.hand.kinds() {
            if !self.may_play(card, demand) {
                continue;
            }
            if self.is_wild(card) {
                moves.extend(
                    self.variant
                        .suits()
                        .map(|suit| Move::Play(card, Some(suit))),
                );
            } else {
                moves.push(Move::Play(card, None));
            }
        }
        let (has_play, has_draw) = (!moves.is_empty(), self.has_card_to_draw(situation));
        let reason = match has_play {
            true if demand.owed > 0 => Reason::MayStack,
            true if demand.skipped => Reason::MayPassSkipOn,
            true if demand.drawn.is_some() => Reason::MayPlayDrawn,
            true if has_draw && self.variant.draw_by_choice => Reason::MayDraw,
            true => return Reason::MustPlay,
            false if demand.owed > 0 => Reason::MustTakePenalty,
            false if demand.skipped => Reason::Skipped,
            false if has_draw && demand.drawn.is_none() => Reason::MustDraw,
            false => Reason::MustPass,
        };
        moves.push(match reason {
            Reason::MayStack | Reason::MustTakePenalty | Reason::MayDraw | Reason::MustDraw => {
                Move::Draw
            }
            _ => Move::Pass,
        });
        reason
    }

    fn play(&self, position: &mut Position, chosen: Move, shuffle: Shuffle<'_>) {
        let Some(seat) = position.turn else { return };
        position.demand.skipped = false;
        position.demand.drawn = None;
        match chosen {
            Move::Pass => position.turn = Some(neighbour(position, seat)),
            Move::Draw => self.draw(position, seat, shuffle),
            Move::Play(card, named) => {
                if let Some(covered) = position.demand.top {
                    position.discards.push(covered);
                }
                position.hands[seat].remove(card);
                position.demand.top = Some(card);
                position.demand.suit = named;
                if position.hands[seat].is_empty() && self.action(card) != Action::None {
                    self.draw_penalty(position, seat, self.variant.special_finish_penalty, shuffle);
                }
                if position.hands[seat].is_empty() {
                    position.turn = None;
                    position.winner = Some(seat);
                    return;
                }
                self.carry_out(position, seat, self.action(card));
            }
        }
        if self.variant.fewest_cards_win_when_blocked && self.nobody_can_move(position) {
            let (hands, seats) = (&position.hands, 0..position.players());
            position.turn = None;
            position.winner = seats.clone().find(|&seat| {
                (seats.clone()).all(|other| other == seat || hands[seat].len() < hands[other].len())
            });
        }
    }

    fn verdict(&self, position: &Position, moves_played: u32) -> Verdict {
        if position.turn.is_none() {
            Verdict::Over
        } else if self.nobody_can_move(position) {
            Verdict::Deadlock
        } else if moves_played < self.rules.move_limit {
            Verdict::Playing
        } else {
            Verdict::Endless
        }
    }

    fn score(&self, hands: &[Cards], winner: Option<usize>) -> Vec<u32> {
        let mut points = vec![0; hands.len()];
        let Some(winner) = winner else { return points };
        for loser in (0..hands.len()).filter(|&seat| seat != winner) {
            for card in hands[loser].iter() {
                points[winner] += self.variant.points[card.index()];
            }
        }
        points
    }
}
