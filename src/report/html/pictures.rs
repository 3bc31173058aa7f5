//! Cards, boards, and a replay that `page.js` steps through.

use maud::{Markup, html};

use super::{badge, inline};
use crate::play::language::{Language, say};
use crate::play::{Board, Face, Phrase, Picture, Square};
use crate::report::{Status, Step, one_line};

/// These have no sign: `page.css` fills the card with them.
const COLOURS: [&str; 4] = ["red", "green", "blue", "yellow"];

pub fn picture(picture: &Picture, language: Language) -> Markup {
    let not_allowed = say(language, &Phrase::new("replay-not-allowed"));
    html! {
        div.picture {
            @if let Some(each) = &picture.board { (board(each)) }
            @for row in &picture.rows {
                div.row {
                    span.label { (one_line(&say(language, &row.label))) }
                    span.cards { @for face in &row.cards { (card(face, &not_allowed)) } }
                }
            }
        }
    }
}

fn card(face: &Face, not_allowed: &str) -> Markup {
    let mut name = one_line(&face.notation);
    if face.dimmed {
        name = format!("{name} ({not_allowed})");
    }
    html! {
        span.card.wordy[face.rank.chars().count() > 2].dimmed[face.dimmed].marked[face.marked] data-suit=(face.suit) role="img" aria-label=(name) title=(name) {
            b { (one_line(&face.rank.replace('_', " "))) }
            @if !face.suit.is_empty() && !COLOURS.contains(&face.suit) { svg { use href={ "#suit-" (face.suit) } {} } }
        }
    }
}

fn board(board: &Board) -> Markup {
    html! {
        div.board.lettered[board.squares.iter().all(|square| !square.dark)] style={ "--width:" (board.width) } {
            @for each in &board.squares { (square(each)) }
        }
    }
}

fn square(square: &Square) -> Markup {
    html! {
        span.square.dark[square.dark].marked[square.marked] {
            @if let Some(name) = &square.name { small { (one_line(name)) } }
            @if let Some(letter) = square.piece.filter(|_| !square.dark) {
                @if letter != '.' { (one_line(&letter.to_string())) }
            } @else if let Some(piece) = square.piece {
                span.piece.light[piece.eq_ignore_ascii_case(&'w')] role="img" aria-label=(piece) {
                    @if piece.is_uppercase() { "♛" }
                }
            }
        }
    }
}

/// Opens at the move that breaks a rule, if there is one. Without scripts it stays there.
pub fn replay(steps: &[Step], language: Language) -> Markup {
    let word = |id| say(language, &Phrase::new(id));
    let first = steps.iter().position(|step| step.broken).unwrap_or(0);
    let mut section = None;
    let sections: Vec<Option<&String>> = (steps.iter())
        .map(|step| {
            section = step.section.as_ref().or(section);
            section
        })
        .collect();
    html! {
        section.replay tabindex="0" {
            div.stage {
                div.controls hidden {
                    button type="button" data-step="-1" { "← " (word("replay-previous")) }
                    output {}
                    button type="button" data-step="1" { (word("replay-next")) " →" }
                }
                div aria-live="polite" {
                    @for (index, step) in steps.iter().enumerate() {
                        div.frame hidden[index != first] { (frame(step, sections[index], language)) }
                    }
                }
                p.note.keys hidden { (word("replay-keys")) }
            }
            ol.moves {
                @for (index, step) in steps.iter().enumerate() {
                    li {
                        @if let Some(section) = &step.section { h4 { (inline(section)) } }
                        button.fail[step.broken] type="button" tabindex="-1" aria-current=(index == first) {
                            span { @if step.broken { "✗ " } (one_line(&step.actor)) }
                            code { (one_line(&step.action)) }
                            span.note { (inline(&step.reason)) }
                        }
                        @for remark in &step.remarks { p.note { (inline(remark)) } }
                    }
                }
            }
        }
    }
}

fn frame(step: &Step, section: Option<&String>, language: Language) -> Markup {
    html! {
        p.move {
            @if step.broken { (badge(Status::Fail)) " " }
            @if let Some(section) = section { span.note { (inline(section)) " · " } }
            strong { (one_line(&step.actor)) } " " code { (one_line(&step.action)) }
        }
        p.reason { (inline(&step.reason)) }
        @if let Some(each) = &step.picture { (picture(each, language)) }
        @if !step.legal.is_empty() {
            p {
                span.note { (say(language, &Phrase::new("replay-legal"))) }
                @for legal in &step.legal { " " code { (one_line(legal)) } }
            }
        }
        @for remark in &step.remarks { p { (inline(remark)) } }
    }
}
