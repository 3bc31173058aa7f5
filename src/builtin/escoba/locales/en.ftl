escoba-no-capture = Cannot make { $sum }: lays a card down
escoba-may-capture = May make { $sum }, or lay a card down
escoba-must-capture = Can make { $sum }, and so must
escoba-dealt = Seat { $seat } deals. On the table: { $cards }
escoba-modulus = Seat { $seat } counts cards modulo { $modulus }
escoba-opening = Seat { $seat } takes the opening table: { $count ->
        [one] one escoba
       *[other] { $count } escobas
    }
escoba-sweep = Escoba for seat { $seat }
escoba-dealt-again = Seat { $seat } deals again. Cards left in the stock: { $count }
escoba-last-cards = Seat { $seat } captured last and takes what is left: { $cards }
escoba-score = Seat { $seat } scores { $points }: cards { $cards } (took { $taken }), oros { $oros }, sietes { $sevens }, siete de oros { $seven }, escobas { $escobas }
escoba-match-won = Seat { $seat } wins the match
escoba-row-table = Table
escoba-row-hand = Hand
escoba-row-seat = Seat { $seat }
escoba-row-pile = Taken by seat { $seat }
