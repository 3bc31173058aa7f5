//! Mistakes that a server might make, planted on purpose to show that the tests catch them.

use crate::builtin::parts::faults;

faults! {
    suspended_resumes: "suspended-resumes", "online.suspension", "A suspended account can still use its token.";
    rated_rooms: "rated-rooms", "online.private-unrated", "A private match changes ratings.";
    mixed_lengths: "mixed-lengths", "online.same-length", "Searches for different targets share a table.";
    second_seat: "second-seat", "online.one-at-a-time", "A seated player may search for another match.";
    illegal_timeout: "illegal-timeout", "online.automatic-move", "The table is told that a missed turn played a card that the rules forbid.";
    untimed_bids: "untimed-bids", "online.bid-is-a-turn", "No timer runs for a bid, so a table can wait for ever.";
    misses_stay: "misses-stay", "online.move-resets", "A move of your own leaves the count of missed turns as it was.";
    clock_restarts: "clock-restarts", "online.reconnect-clock", "Reconnecting gives the player on turn a full clock.";
    no_forfeit: "no-forfeit", "online.forfeit", "A match goes on after a whole pair has gone.";
    cheap_kick: "cheap-kick", "online.kick-costs-as-leaving", "Being removed for not playing costs nothing.";
    leaver_wins: "leaver-wins", "online.leaver-loses", "Whoever left is credited with the pair's later win.";
    charged_twice: "charged-twice", "online.charged-once", "Whoever left pays again when the pair loses.";
    low_quote: "low-quote", "online.leave-quote", "The quoted cost of leaving is one point under the charge.";
    old_hold: "old-hold", "online.return-ends-hold", "The seat hold runs on after the player has come back.";
    always_rated: "always-rated", "online.late-join-unrated", "Joining in the second half is rated.";
    returning_spectator: "returning-spectator", "online.spectator-view", "Whoever left a table and watches it sees the old seat's cards.";
    substitute_cantes: "substitute-cantes", "online.substitute-never-cantes", "The bot that replaces a person declares cantes.";
    silence_accepts: "silence-accepts", "online.rematch-silence", "Not answering a rematch offer counts as a yes.";
    endless_mute: "endless-mute", "online.mute", "A mute does not lift by itself.";
    any_seat: "any-seat", "online.own-turn-only", "A move sent out of turn is played for the seat on turn.";
    leaked_card: "leaked-card", "online.hidden-cards", "The legal moves of the seat on turn go to the whole table.";
    unsaved_rating: "unsaved-rating", "online.durable-results", "A change of rating is reported and not stored.";
    forgotten_leaves: "forgotten-leaves", "online.durable-free-leaves", "A restart gives the free leaves back.";
}
