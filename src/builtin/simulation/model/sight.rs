//! Holds each frame that a client gets against the model: what it shows, and what it claims.

use serde_json::{Value, json};

use super::super::action::ClientId;
use super::super::coverage::Topic;
use super::super::violation::{Check, Judged, Proof, pattern, pattern_where};
use super::Model;
use super::play::table_of;
use crate::builtin::cuatrola::{Card, Cards, Moves, Seat, Suit};
use crate::builtin::online::protocol::{DealView, Event, Frame, PlayerId, TableId};

/// Shorter numbers are times and ids. One seed in 200,000 is shorter too, and is not looked for.
const SEED_DIGITS: usize = 15;

impl Model<'_> {
    /// `searched` is the frame before, with its cards: a table's clients mostly get the same one.
    pub(super) fn inspect<'f>(
        &mut self,
        client: ClientId,
        frame: &'f Frame,
        searched: &mut Option<(&'f Frame, Cards)>,
    ) -> Judged {
        self.tally.note(Topic::Frame);
        let named = match *searched {
            Some((same, cards)) if same == frame => cards,
            _ => self.search(client, frame),
        };
        *searched = Some((frame, named));
        let judged = self
            .shows_nothing_hidden(client, frame, named)
            .and_then(|()| self.is_true(client, &frame.event));
        judged.inspect_err(|_| self.step.involved.extend(self.players[client]))
    }

    /// The client's seat at that table. A spectator has none.
    fn seat_at(&self, client: ClientId, table: TableId) -> Option<Seat> {
        self.seat_of(client)
            .filter(|&(own, _)| own == table)
            .map(|(_, seat)| seat)
    }

    /// Searches the frame as it would go down the wire, so that no field can escape.
    fn search(&mut self, client: ClientId, frame: &Frame) -> Cards {
        self.text.clear();
        serde_json::to_writer(&mut self.text, frame).expect("a frame is JSON");
        scan(&self.text, |number| {
            self.step.numbers.push((client, number))
        })
    }

    fn shows_nothing_hidden(&self, client: ClientId, frame: &Frame, named: Cards) -> Judged {
        if named.is_empty() {
            return Ok(());
        }
        let id = table_of(&frame.event).or_else(|| Some(self.seat_of(client)?.0));
        let visible = match (
            &frame.event,
            id.and_then(|id| Some((id, self.tables.get(&id)?))),
        ) {
            (Event::Match { table, .. }, _) if !self.tables.contains_key(table) => Cards::DECK,
            (_, Some((id, table))) => table.hand.visible_to(self.seat_at(client, id)),
            (_, None) => Cards::NONE,
        };
        let hidden = named - visible;
        if hidden.is_empty() {
            return Ok(());
        }
        let leaks = |_: &str, field: &Value| {
            !(scan(field.to_string().as_bytes(), drop) & hidden).is_empty()
        };
        let leak = pattern_where(frame, leaks);
        let cards: Vec<_> = hidden.iter().map(|card| card.to_string()).collect();
        let detail = format!(
            "a frame of type {} shows {} to a client that may not see it",
            leak["type"],
            cards.join(", ")
        );
        Err(Check::HiddenCards
            .broken(detail)
            .seen_by(client, Proof::GetsNo(leak)))
    }

    pub(super) fn seeds_are_secret(&self) -> Judged {
        let is_live = |number: u64| self.tables.values().any(|table| table.seed == number);
        let Some(&(client, seed)) = self
            .step
            .numbers
            .iter()
            .find(|&&(_, number)| is_live(number))
        else {
            return Ok(());
        };
        let leak = json!({"$anywhere": {"$one-of": [seed, {"$contains": seed.to_string()}]}});
        Err(Check::HiddenCards
            .broken("a frame shows the seed of a match in play")
            .seen_by(client, Proof::GetsNo(leak)))
    }

    fn is_true(&mut self, client: ClientId, event: &Event) -> Judged {
        let wrong = |check: Check, detail: String, fields: &[&str]| {
            Err(check
                .broken(detail)
                .seen_by(client, Proof::GetsNo(pattern(event, fields))))
        };
        match event {
            Event::Welcome { profile, .. } => {
                self.sign_in(client, profile.standing.player);
                self.judge_rating(profile.standing.player, profile.standing.rating)
            }
            Event::Profile(profile) => {
                self.judge_rating(profile.standing.player, profile.standing.rating)
            }
            // The ranking is read from the database, so a profile may be right while it is wrong.
            Event::Ranking { players, .. } => players.iter().try_for_each(|one| {
                self.judge_rating(one.player, one.rating)
                    .map_err(|violation| {
                        let listed = json!({"$contains": pattern(one, &["player", "rating"])});
                        violation.seen_by(
                            client,
                            Proof::GetsNo(json!({"type": "ranking", "players": listed})),
                        )
                    })
            }),
            Event::LeaveQuote { cost, .. } => self.judge_quote(client, *cost),
            Event::Result(result) => self.players[client].map_or(Ok(()), |player| {
                self.tick_off(player, *result, Some(client))
            }),
            Event::Table(view) => {
                self.count_spectator(client, view.summary.table);
                self.judge_deal(client, view.summary.table, &view.deal, event)
            }
            Event::Dealt { table, deal } => self.judge_deal(client, *table, deal, event),
            Event::Turn {
                table: id,
                seat,
                deadline,
                legal,
                ..
            } => {
                let table = self.tables.get(id);
                let clock = table
                    .and_then(|table| table.clock())
                    .map(|(seat, _, deadline)| (seat, deadline));
                let offered = legal
                    .as_ref()
                    .map(|legal| Moves::from_iter(legal.iter().copied()));
                let turn = table
                    .and_then(|table| table.hand.turn())
                    .filter(|turn| self.seat_at(client, *id) == Some(turn.seat));
                match clock {
                    Some((due, due_at)) if due == *seat && due_at != *deadline => wrong(
                        Check::Waiting,
                        format!(
                            "table {}: the turn of seat {seat} ends at {deadline} ms, not at {due_at} ms",
                            id.0
                        ),
                        &["seat", "deadline"],
                    ),
                    _ if clock.is_none_or(|(due, _)| due != *seat)
                        || turn.is_some_and(|turn| offered != Some(turn.legal)) =>
                    {
                        wrong(
                            Check::LegalMoves,
                            format!(
                                "table {}: seat {seat} is offered a turn or moves that are not its own",
                                id.0
                            ),
                            &["seat", "turn", "legal"],
                        )
                    }
                    _ => Ok(()),
                }
            }
            Event::Tables { tables } => match tables.iter().find(|one| {
                !self
                    .tables
                    .get(&one.table)
                    .is_some_and(|table| table.is_ranked)
            }) {
                Some(ghost) => wrong(
                    Check::TablesEnd,
                    format!(
                        "table {} is listed, and is not in public play",
                        ghost.table.0
                    ),
                    &["tables"],
                ),
                None => Ok(()),
            },
            Event::Searching { .. } | Event::Room { .. } if self.seat_of(client).is_some() => {
                wrong(
                    Check::OneSeat,
                    "a seated player is also searching, or in a room".into(),
                    &[],
                )
            }
            Event::Closed { .. } => {
                self.disconnect(client);
                Ok(())
            }
            _ => {
                self.note_lobby(client, event);
                Ok(())
            }
        }
    }

    fn sign_in(&mut self, client: ClientId, player: PlayerId) {
        self.players[client] = Some(player);
        let account = self.account(player);
        (account.client, account.away_since) = (Some(client), None);
        if let Some((table, seat)) = account.seat
            && let Some(person) = &mut self.table(table).people[seat]
        {
            person.away_since = None;
            self.tally.note(Topic::Return);
        }
    }

    fn note_lobby(&mut self, client: ClientId, event: &Event) {
        match (event, self.players[client]) {
            (Event::Searching { .. }, Some(player)) => self.account(player).is_searching = true,
            (Event::SearchCancelled, Some(player)) => self.account(player).is_searching = false,
            (Event::Group { leader, member }, Some(player)) => {
                // The other of the two may be away, and hear nothing.
                let group = leader.zip(*member).map(<[PlayerId; 2]>::from);
                for one in group.or(self.account(player).group).into_iter().flatten() {
                    self.account(one).group = group;
                }
            }
            _ => {}
        }
    }

    fn count_spectator(&mut self, client: ClientId, id: TableId) {
        if let (None, Some(table), Some(player)) = (
            self.seat_at(client, id),
            self.tables.get(&id),
            self.players[client],
        ) {
            let has_left = table.leavers.contains(&player);
            self.tally.note(if has_left {
                Topic::ReturningSpectator
            } else {
                Topic::Spectator
            });
        }
    }

    fn judge_deal(&self, client: ClientId, id: TableId, deal: &DealView, event: &Event) -> Judged {
        let seat = self.seat_at(client, id);
        let held = self.tables.get(&id).map(|table| table.hand.held_by(seat));
        if (deal.seat, Some(Cards::from(&deal.hand[..]))) == (seat, held) {
            return Ok(());
        }
        let detail = format!(
            "table {}: a client is shown a seat or a hand that is not its own",
            id.0
        );
        Err(Check::HiddenCards
            .broken(detail)
            .seen_by(client, Proof::GetsNo(pattern(event, &["seat", "hand"]))))
    }
}

/// The cards that stand as whole words in `text`. Each very long number goes to `number`.
fn scan(text: &[u8], mut number: impl FnMut(u64)) -> Cards {
    let mut cards = Cards::NONE;
    let mut rest = text;
    while let Some(start) = rest.iter().position(u8::is_ascii_digit) {
        let is_inside_word = rest[..start].last().is_some_and(u8::is_ascii_alphabetic);
        let length = rest[start..]
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric())
            .count();
        let word = &rest[start..start + length];
        rest = &rest[start + length..];
        let ([b'1'..=b'9', .., last], false) = (word, is_inside_word) else {
            continue;
        };
        let digits = |digits| std::str::from_utf8(digits).ok()?.parse::<u64>().ok();
        match b"oceb".iter().position(|initial| initial == last) {
            Some(suit) if word.len() <= 3 => {
                let card = digits(&word[..word.len() - 1])
                    .and_then(|printed| Card::new(printed as u8, Suit::ALL[suit]));
                cards |= card.into_iter().collect();
            }
            None if word.len() >= SEED_DIGITS => digits(word).into_iter().for_each(&mut number),
            _ => {}
        }
    }
    cards
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cards_and_seeds_are_found_in_keys_and_in_prose() {
        let mut numbers = Vec::new();
        let text =
            br#"{"1o":"beat 12e, not 112c, x3c or 3cx","at":1798164000000,"s":"18446744073709551615"}"#;
        let cards = scan(text, |number| numbers.push(number));
        assert_eq!(
            Vec::from_iter(cards.iter().map(|card| card.to_string())),
            ["1o", "12e"]
        );
        assert_eq!(numbers, [u64::MAX]);
    }
}
