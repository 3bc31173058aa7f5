//! Faults that `--plant` can switch on in the engine, the bots and the validator.

use super::decisions as id;
use crate::builtin::parts::faults;

faults! {
    deal_in_packets: "deal-in-packets", id::DEAL, "each seat gets its whole hand at once";
    special_starts: "special-starts", id::FIRST_CARD, "a special card is never buried at the start";
    suit_only: "suit-only", id::MATCH, "a card of the same rank does not fit";
    joker_blocks: "joker-blocks", id::JOKER, "no ordinary card fits on a joker";
    drawn_card_unchecked: "drawn-card-unchecked", id::DRAW, "the turn stays after a drawn card that does not fit";
    no_refill: "no-refill", id::EMPTY_STOCK, "an empty stock is never made anew";
    no_shuffle: "no-shuffle", id::EMPTY_STOCK, "the discards become the stock unshuffled";
    first_match: "first-match", id::PRIORITY, "the rule written first holds, however general";
    skip_ignored: "skip-ignored", id::SKIP, "nobody is skipped";
    penalty_of_one: "penalty-of-one", id::PENALTY, "one card pays any penalty";
    named_suit_ignored: "named-suit-ignored", id::WILD, "a wild card keeps its own suit";
    reverse_ignored: "reverse-ignored", id::REVERSE, "the direction of play never changes";
    play_again_ignored: "play-again-ignored", id::PLAY_AGAIN, "the turn passes after a card that plays again";
    take_all_leaves_one: "take-all-leaves-one", id::TAKE_ALL, "the lowest discard is left behind";
    clear_keeps_top: "clear-keeps-top", id::CLEAR_TABLE, "the card that clears the table stays on it";
    stack_restarts: "stack-restarts", id::STACK_DRAWS, "a stacked draw card replaces the penalty";
    skips_never_stack: "skips-never-stack", id::STACK_SKIPS, "a skip cannot be passed on";
    free_finish: "free-finish", id::GOING_OUT, "going out on a special card costs nothing";
    one_point_each: "one-point-each", id::SCORE, "every card counts one, whatever `points` says";
    blocked_tie_to_first: "blocked-tie-to-first", id::DEADLOCK, "the lowest seat wins a blocked hand that is tied";
    bot_ignores_penalty: "bot-ignores-penalty", id::BOTS, "a bot that owes cards plays as if it did not";
    first_error_only: "first-error-only", id::FILE_ERRORS, "validation stops at the first error";
    joker_as_coded: "joker-as-coded", id::FILE_JOKER, "a joker of all suits is refused, and a joker of one is not";
    duplicates_swallowed: "duplicates-swallowed", id::FILE_DUPLICATE, "a second rule for a card is dropped in silence";
    unknown_action_ignored: "unknown-action-ignored", id::FILE_UNKNOWN, "a rule with an unknown action is dropped in silence";
    shadows_unseen: "shadows-unseen", id::FILE_UNREACHABLE, "a rule that narrower rules always override is accepted";
    no_card_to_turn: "no-card-to-turn", id::FILE_DECK_SIZE, "the deck may run out before a card is turned up";
}
