escoba-no-capture = Ne peut pas faire { $sum } – pose une carte
escoba-may-capture = Peut faire { $sum } ou poser une carte
escoba-must-capture = Peut faire { $sum } – la prise est obligatoire
escoba-dealt = La place { $seat } distribue – sur le tapis, { $cards }
escoba-modulus = La place { $seat } compte ses cartes modulo { $modulus }
escoba-opening = La place { $seat } ramasse le tapis de départ – { $count ->
        [one] une escoba
       *[other] { $count } escobas
    }
escoba-sweep = Escoba pour la place { $seat }
escoba-dealt-again = La place { $seat } redistribue – il en reste { $count } au talon
escoba-last-cards = La place { $seat } a fait le dernier pli et ramasse le reste – { $cards }
escoba-score = La place { $seat } marque { $points } – cartes { $cards } (en a pris { $taken }), deniers { $oros }, sept { $sevens }, sept de deniers { $seven }, escobas { $escobas }
escoba-match-won = La place { $seat } gagne la partie
escoba-row-table = Tapis
escoba-row-hand = Main
escoba-row-seat = Place { $seat }
escoba-row-pile = Plis de la place { $seat }
