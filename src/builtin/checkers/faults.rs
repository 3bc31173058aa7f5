//! Mistakes that real checkers programs make, which `--plant` can give the engine and the bots.

use super::decisions as id;
use crate::builtin::parts::faults;

faults! {
    eleven_men: "eleven-men", id::SETUP, "Black starts without the man on 12";
    man_steps_back: "man-steps-back", id::MEN_STEP, "a man may step backward";
    flying_king: "flying-king", id::KINGS, "a king slides along a whole diagonal";
    man_spares_king: "man-spares-king", id::MEN_CAPTURE, "a man cannot take a king";
    single_jump: "single-jump", id::MULTI_JUMP, "a capture ends after one jump";
    chain_may_stop: "chain-may-stop", id::MULTI_JUMP, "a capture may stop after any jump";
    origin_blocks: "origin-blocks", id::ROUND_TRIP, "a king cannot land where it began";
    capture_does_not_crown: "capture-does-not-crown", id::CROWNING, "only a step crowns a man";
    blocked_draws: "blocked-draws", id::NO_MOVE, "a blocked side draws";
    draw_before_loss: "draw-before-loss", id::NO_MOVE, "the move count draws a game that is lost";
    counts_single_moves: "counts-single-moves", id::DRAW_COUNTING, "the draw comes in half the time";
    capture_keeps_count: "capture-keeps-count", id::DRAW_RESET, "a capture does not restart the count";
    bot_ignores_capture: "bot-ignores-capture", id::BOTS_LEGAL, "a bot steps when it must capture";
    prunes_too_soon: "prunes-too-soon", id::SEARCH, "the search drops replies that still matter";
    no_shuffle: "no-shuffle", id::TIES, "a bot always plays the first of equal moves";
    ignores_clock: "ignores-clock", id::TIME_CAP, "the search runs past its time";
}
