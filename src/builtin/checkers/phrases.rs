//! What a replay says. The words are in locales/.

use super::board::{Position, Side};
use super::outcome::Outcome;
use super::reference::{Play, Reference};
use super::rules::RuleValues;
use crate::play::Phrase;

pub fn messages(language: &str) -> Option<&'static str> {
    Some(match language {
        "en" => include_str!("locales/en.ftl"),
        "es" => include_str!("locales/es.ftl"),
        "fr" => include_str!("locales/fr.ftl"),
        "de" => include_str!("locales/de.ftl"),
        "pt" => include_str!("locales/pt.ftl"),
        "it" => include_str!("locales/it.ftl"),
        _ => return None,
    })
}

fn about(side: Side, id: &'static str) -> Phrase {
    Phrase::new(id).with("side", Phrase::new(format!("checkers-{}", side.name())))
}

/// Why these moves are the legal ones.
pub fn why(game: &Reference, legal: &[Play]) -> Phrase {
    let most = legal.iter().map(|play| play.taken.len()).max().unwrap_or(0);
    match legal {
        _ if most == 0 => Phrase::new("checkers-free"),
        _ if !game.is_forced(legal) => Phrase::new("checkers-may-capture"),
        [_] if game.captures().len() == 1 && most == 1 => {
            Phrase::new("checkers-must-take").with("square", legal[0].taken[0].number())
        }
        _ if game.rules.moves.longest_capture => {
            Phrase::new("checkers-must-take-most").with("count", most)
        }
        [_] => Phrase::new("checkers-must-finish").with("count", most),
        _ => Phrase::new("checkers-must-choose"),
    }
}

pub fn opening(position: &Position, usual: bool) -> Phrase {
    if usual {
        about(position.turn, "checkers-start")
    } else {
        about(position.turn, "checkers-set-up").with("fen", position.to_string())
    }
}

pub fn after_move(mover: Side, play: &Play) -> Vec<Phrase> {
    let takes = play
        .is_capture()
        .then(|| about(mover, "checkers-takes").with("count", play.taken.len()));
    let crowns = play.crowns.then(|| about(mover, "checkers-crowns"));
    takes.into_iter().chain(crowns).collect()
}

pub fn ending(outcome: Outcome, rules: &RuleValues) -> Phrase {
    match outcome {
        Outcome::TookAll(winner) => about(winner, "checkers-took-all"),
        Outcome::Blocked(winner) => about(winner, "checkers-blocked"),
        Outcome::Repetition => Phrase::new("checkers-repetition"),
        Outcome::QuietMoves | Outcome::Stalemate => {
            let id = if rules.draws.any_man_move_resets {
                "checkers-no-advance"
            } else {
                "checkers-no-crowning"
            };
            Phrase::new(id).with("count", rules.draws.moves_each)
        }
    }
}
