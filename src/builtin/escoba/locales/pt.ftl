escoba-no-capture = Não consegue somar { $sum } – deixa uma carta na mesa
escoba-may-capture = Pode somar { $sum } ou deixar uma carta na mesa
escoba-must-capture = Consegue somar { $sum } – tem de recolher
escoba-dealt = O lugar { $seat } dá as cartas. Na mesa: { $cards }
escoba-modulus = O lugar { $seat } conta as cartas módulo { $modulus }
escoba-opening = O lugar { $seat } recolhe a mesa inicial – { $count ->
        [one] uma escopa
       *[other] { $count } escopas
    }
escoba-sweep = Escopa do lugar { $seat }
escoba-dealt-again = O lugar { $seat } volta a dar. Cartas no monte: { $count }
escoba-last-cards = O lugar { $seat } fez a última vaza e recolhe o que sobra: { $cards }
escoba-score = O lugar { $seat } marca { $points } – cartas { $cards } (recolheu { $taken }), ouros { $oros }, setes { $sevens }, sete de ouros { $seven }, escopas { $escobas }
escoba-match-won = O lugar { $seat } ganha a partida
escoba-row-table = Mesa
escoba-row-hand = Mão
escoba-row-seat = Lugar { $seat }
escoba-row-pile = Vazas do lugar { $seat }
