//! The opening book: for the first moves of a game, those that a deeper search rates best.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::builtin::checkers::board::Position;
use crate::builtin::checkers::engine::Move;
use crate::builtin::checkers::notation::Written;

const TEXT: &str = include_str!("book.txt");

static BOOK: LazyLock<HashMap<Position, Vec<Written>>> = LazyLock::new(|| {
    let entry = |line: &str| {
        let (fen, moves) = line.split_once(' ')?;
        let moves = moves.split(' ').map(|text| text.parse().ok());
        Some((fen.parse().ok()?, moves.collect::<Option<_>>()?))
    };
    let lines = TEXT.lines().filter(|line| !line.starts_with('#'));
    lines
        .map(|line| entry(line).expect("the book is generated"))
        .collect()
});

/// The first of `candidates` that the book gives for this position.
pub fn first_listed<'a>(position: &Position, candidates: &'a [Move]) -> Option<&'a Move> {
    let listed = BOOK.get(position)?;
    candidates
        .iter()
        .find(|candidate| listed.contains(&Written::from(*candidate)))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::fmt::Write;

    use super::super::evaluate::Noise;
    use super::super::search::{Search, WIN};
    use super::super::{Bots, tests::bots};
    use super::*;
    use crate::builtin::checkers::board::Side;
    use crate::builtin::checkers::operations::View;

    const PLIES: u32 = 4;
    const DEPTH: u32 = 8;
    /// A move this close to the best is listed too, for variety.
    const MARGIN: i32 = 2;

    fn good_moves(bots: &Bots, position: &Position) -> Vec<Move> {
        let mut search = Search::new(bots.arbiter, bots.weights, Noise::default());
        let view = View {
            fen: *position,
            quiet: 0,
        };
        let mut best = -WIN;
        let mut scored = Vec::new();
        for candidate in bots.arbiter.engine.legal(position).moves {
            let score = search
                .worth(&view, &candidate, DEPTH, best - MARGIN - 1)
                .unwrap();
            best = best.max(score);
            scored.push((candidate, score));
        }
        scored.retain(|(_, score)| *score >= best - MARGIN);
        scored.into_iter().map(|(candidate, _)| candidate).collect()
    }

    /// Follows the book's own moves for `owner`, and every move of the opponent.
    fn explore(
        bots: &Bots,
        owner: Side,
        position: &Position,
        ply: u32,
        book: &mut BTreeMap<(u32, String), Vec<Move>>,
    ) {
        if ply == PLIES {
            return;
        }
        let engine = bots.arbiter.engine;
        let moves = if position.turn == owner {
            book.entry((ply, position.to_string()))
                .or_insert_with(|| good_moves(bots, position))
                .clone()
        } else {
            engine.legal(position).moves
        };
        for played in moves {
            explore(bots, owner, &engine.after(position, &played), ply + 1, book);
        }
    }

    #[test]
    fn the_book_is_what_the_search_generates() {
        let bots = bots(&[]);
        let mut book = BTreeMap::new();
        for owner in Side::BOTH {
            explore(
                &bots,
                owner,
                &bots.arbiter.engine.start(Side::Black),
                0,
                &mut book,
            );
        }
        let mut text = format!(
            "# Generated: a position, then its moves within {MARGIN} of the best at depth {DEPTH}.\n\
             # To rewrite it: WRITE_BOOK=1 cargo test --lib checkers::bots::book\n"
        );
        for ((_, fen), moves) in &book {
            let moves: Vec<String> = moves
                .iter()
                .map(|each| Written::from(each).to_string())
                .collect();
            writeln!(text, "{fen} {}", moves.join(" ")).unwrap();
        }
        if std::env::var_os("WRITE_BOOK").is_some() {
            let path = std::path::Path::new(file!()).with_extension("txt");
            return std::fs::write(path, text).unwrap();
        }
        assert!(
            TEXT.lines().eq(text.lines()),
            "book.txt is stale: its second line says how to rewrite it"
        );
        assert_eq!(BOOK.len(), book.len());
    }
}
