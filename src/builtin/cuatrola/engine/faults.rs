//! Faults that `--plant` can switch on in the engine, so that every detector is seen to fail.

use crate::builtin::parts::faults;

faults! {
    rey_above_three: "rey-above-three", "deck.order", "The rey outranks the 3";
    equal_bid_overcalls: "equal-bid-overcalls", "bid.overcall", "A bid may be repeated";
    cap_one_short: "cap-one-short", "bid.cap", "A contract that just reaches the target is refused";
    partner_plays: "partner-plays", "contract.partner-sits-out", "The declarer's partner plays on";
    declarer_leads: "declarer-leads", "play.first-lead", "The declarer leads the first trick";
    leader_keeps_lead: "leader-keeps-lead", "play.next-lead", "The same seat leads every trick";
    need_not_follow: "need-not-follow", "play.follow-suit", "A seat that cannot beat may leave the suit";
    need_not_trump: "need-not-trump", "play.must-trump", "A seat out of the suit led may discard";
    need_not_overtrump: "need-not-overtrump", "play.must-overtrump", "A higher trump may be kept";
    discard_proves_no_trumps: "discard-proves-no-trumps", "play.cannot-overtrump", "Any discard is read as having no trumps, even after a ruff";
    follow_proves_void: "follow-proves-void", "play.inference", "A seat that follows suit is taken to have no more of it";
    last_follower_wins: "last-follower-wins", "trick.highest-card", "The last card of the suit led wins";
    trump_does_not_win: "trump-does-not-win", "trick.trump", "A ruff does not take the trick";
    discard_wins: "discard-wins", "trick.discard", "A stronger card of any suit takes the trick";
    rey_alone_sings: "rey-alone-sings", "cante.pair", "A rey is enough for a cante";
    losers_sing: "losers-sing", "cante.when", "The pair that lost the trick may sing";
    partner_cannot_sing: "partner-cannot-sing", "cante.either-partner", "Only the trick's winner may sing";
    twenty_first: "twenty-first", "cante.forty-first", "A twenty may come before the forty";
    sings_twice: "sings-twice", "cante.once", "A suit may be sung again";
    cantes_do_not_count: "cantes-do-not-count", "score.plain-hand", "Cantes are left out of the comparison";
    solo_needs_half: "solo-needs-half", "contract.solo", "A solo needs more than 65 points";
    failure_is_free: "failure-is-free", "contract.failed", "A failed contract scores for nobody";
    must_pass_target: "must-pass-target", "match.end", "Reaching the target is not enough";
}
