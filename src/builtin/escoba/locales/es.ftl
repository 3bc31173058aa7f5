escoba-no-capture = No puede sumar { $sum }: deja una carta en la mesa
escoba-may-capture = Puede sumar { $sum } o dejar una carta en la mesa
escoba-must-capture = Puede sumar { $sum } y está obligado a hacerlo
escoba-dealt = Reparte el asiento { $seat }. En la mesa: { $cards }
escoba-modulus = El asiento { $seat } cuenta sus cartas módulo { $modulus }
escoba-opening = El asiento { $seat } se lleva la mesa inicial: { $count ->
        [one] una escoba
       *[other] { $count } escobas
    }
escoba-sweep = Escoba del asiento { $seat }
escoba-dealt-again = El asiento { $seat } vuelve a repartir. Cartas en el mazo: { $count }
escoba-last-cards = El asiento { $seat } hizo la última baza y se lleva lo que queda: { $cards }
escoba-score = El asiento { $seat } anota { $points }: cartas { $cards } (recogió { $taken }), oros { $oros }, sietes { $sevens }, siete de oros { $seven }, escobas { $escobas }
escoba-match-won = El asiento { $seat } gana la partida
escoba-row-table = Mesa
escoba-row-hand = Mano
escoba-row-seat = Asiento { $seat }
escoba-row-pile = Bazas del asiento { $seat }
