//! Each fault that is planted in a server is blamed on its own decision.

use super::blames;

#[test]
#[ignore = "needs Node"]
fn a_forbidden_move_that_is_accepted_blames_its_rule() {
    blames("tricks revoke", "play.follow", "which is forbidden");
    blames("tricks revoke events", "play.follow", "which is forbidden");
    blames("tricks lists-all events", "play.follow", "`legal`");
}

#[test]
#[ignore = "needs Node"]
fn a_move_that_is_not_offered_blames_the_offer() {
    blames("tricks not-held", "play.card", "which no rule offers");
    blames("bids credit", "bid", "which no rule offers");
}

#[test]
#[ignore = "needs Node"]
fn a_move_at_the_wrong_time_blames_the_offer() {
    blames("tricks out-of-turn", "play.card", "who is not on turn");
    blames("tricks repeats", "play.card", "a second time");
    blames("bids twice", "bid", "the server accepts");
    blames("tricks scores-again", "score.final", "after the end");
}

#[test]
#[ignore = "needs Node"]
fn a_cheat_that_is_kept_for_later_is_blamed() {
    blames("tricks keeps", "play.card", "seemed to refuse");
}

#[test]
#[ignore = "needs Node"]
fn what_is_no_move_must_change_nothing_and_kill_nothing() {
    blames("tricks junk", "game.refuses-illegal", "which is no move");
    blames("tricks crashes", "game.refuses-illegal", "breaks down");
    blames(
        "tricks chokes",
        "game.refuses-illegal",
        "a message that is no frame",
    );
}

#[test]
#[ignore = "needs Node"]
fn a_legal_move_must_be_taken_and_none_made_unasked() {
    blames("tricks no-trump-lead", "play.card", "which is legal");
    blames("tricks plays-for-you events", "play.card", "unasked");
}

#[test]
#[ignore = "needs Node"]
fn a_wrong_field_or_result_blames_the_decision_that_gives_it() {
    blames("tricks ace-low", "trick.winner", "the server tells");
    blames("tricks bonus-2", "score.bonus", "\"plays\": 2");
    blames("tricks no-result", "score.final", "tells no result");
}

#[test]
#[ignore = "needs Node"]
fn cards_and_dice_must_come_as_the_rules_draw_them() {
    blames("tricks loser-draws", "stock.draw", "the server tells");
    blames("tricks dealt-twice", "deal.cards", "no deal fits");
    blames("bids seven", "roll", "the server tells");
    blames("tricks stacked", "deal.cards", "not fair");
    blames("bids ones", "roll", "not fair");
}

#[test]
#[ignore = "needs Node"]
fn a_timer_must_make_a_legal_move() {
    blames(
        "tricks timer-revokes",
        "play.follow",
        "when the time runs out",
    );
    blames("tricks no-timer", "game.timer-moves", "makes no move");
}

#[test]
#[ignore = "needs Node"]
fn a_player_who_returns_must_be_told_the_same_game() {
    blames("tricks forgets", "game.resumes", "drops and returns");
}

#[test]
#[ignore = "needs Node"]
fn a_secret_in_any_frame_blames_the_view() {
    blames("tricks leak", "view.hand", "at frame.next");
    blames("tricks leaks-pack", "view.hand", "at frame.pack");
    blames("tricks chatty", "view.hand", "at frame.text");
    blames("bids leak", "view", "at frame.peek");
}
