//! What every built-in game must do alike: count its play, blame the right rule and tell a hand.

mod blame;
mod summary;
mod telling;
