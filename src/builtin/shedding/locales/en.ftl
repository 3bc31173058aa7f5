shedding-suit = { $suit ->
        [clubs] clubs
        [diamonds] diamonds
        [hearts] hearts
       *[spades] spades
    }
shedding-on-nothing = on an empty table
shedding-on-card = on { $card }
shedding-on-named = on { $card }, which calls for { $suit }
shedding-must-play = Has a card that goes { $target }, and must play one
shedding-may-draw = May play { $target }, or draw
shedding-must-draw = Has nothing that goes { $target }, and draws
shedding-must-pass = Has nothing that goes { $target }, and cannot draw
shedding-may-play-drawn = May play the card just drawn, or keep it
shedding-must-take-penalty = Must take a penalty of { $count }
shedding-may-stack = May add to the penalty of { $count }, or take it
shedding-skipped = Misses this turn
shedding-may-pass-skip-on = May pass the skip on, or miss this turn
shedding-dealt = The deal gives { $count } to each seat, and { $card } is turned up
shedding-new-stock = The stock has run out, and the discards make a new one
shedding-takes = Seat { $seat } takes { $count ->
        [one] one card
       *[other] { $count } cards
    }
shedding-skip = A turn is skipped, and seat { $seat } plays
shedding-reverse = Play changes direction, and seat { $seat } plays
shedding-again = Seat { $seat } plays again
shedding-cleared = The table is cleared
shedding-blocked = Nobody can play or draw, so the smallest hand wins
shedding-won = Seat { $seat } wins and scores { $points }
shedding-tied = The hand is tied
shedding-row-top = Top card
shedding-row-named = Top card, calling for { $suit }
shedding-row-hand = Hand
shedding-row-seat = Seat { $seat }
shedding-row-discards = Discards
shedding-row-stock = Stock
