//! What a simulated client knows: only what its frames have told it.

use crate::builtin::cuatrola::Move;
use crate::builtin::online::protocol::{Event, Millis, PlayerId, TableId};

#[derive(Clone, Default)]
pub struct Client {
    pub state: State,
    pub player: Option<PlayerId>,
    pub token: Option<String>,
    /// The table that it sits at, or last sat at.
    pub table: Option<TableId>,
    pub room_code: Option<String>,
    /// Set while it must move.
    pub turn: Option<OwnTurn>,
    /// One more hand could well end its match.
    pub is_near_end: bool,
    pub is_on_autopilot: bool,
    target: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Offline,
    Idle,
    Searching,
    Hosting,
    Visiting,
    Seated,
    Offered,
}

#[derive(Clone)]
pub struct OwnTurn {
    pub number: u32,
    pub deadline: Millis,
    pub legal: Vec<Move>,
}

impl Client {
    pub fn go_offline(&mut self) {
        self.enter(State::Offline);
        self.is_on_autopilot = false;
    }

    fn enter(&mut self, state: State) {
        self.state = state;
        self.turn = None;
    }

    /// Takes in a frame, and says whether it calls for a new decision.
    pub fn hear(&mut self, event: Event) -> bool {
        match event {
            Event::Welcome { profile, token } => {
                self.player = Some(profile.standing.player);
                self.token = Some(token);
                self.enter(State::Idle);
            }
            Event::Table(view) if view.deal.seat.is_some() => {
                self.table = Some(view.summary.table);
                self.target = view.summary.target;
                self.is_near_end = false;
                self.enter(State::Seated);
            }
            Event::Turn {
                turn,
                deadline,
                legal,
                ..
            } => {
                self.turn = legal.map(|legal| OwnTurn {
                    number: turn,
                    deadline,
                    legal,
                });
                return self.turn.is_some();
            }
            Event::HandOver { score, .. } => {
                self.is_near_end = score.iter().any(|points| points + 1 >= self.target);
                return false;
            }
            Event::Searching { .. } => self.enter(State::Searching),
            Event::Room { code, host, .. } => {
                self.room_code = Some(code);
                self.enter(if self.player == Some(host) {
                    State::Hosting
                } else {
                    State::Visiting
                });
            }
            Event::RematchOffer { .. } => self.enter(State::Offered),
            Event::Result(_) | Event::SearchCancelled | Event::RematchOff { .. } => {
                self.enter(State::Idle)
            }
            Event::Closed { .. } => self.go_offline(),
            _ => return false,
        }
        true
    }

    /// The server confirms these with a bare `ok`.
    pub fn note_withdrawal(&mut self) {
        if matches!(
            self.state,
            State::Hosting | State::Visiting | State::Offered
        ) {
            self.enter(State::Idle);
        }
    }
}
