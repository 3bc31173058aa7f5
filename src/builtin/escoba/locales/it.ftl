escoba-no-capture = Non può fare { $sum } – cala una carta
escoba-may-capture = Può fare { $sum } oppure calare una carta
escoba-must-capture = Può fare { $sum } – la presa è obbligatoria
escoba-dealt = Distribuisce il posto { $seat }. In tavola: { $cards }
escoba-modulus = Il posto { $seat } conta le carte modulo { $modulus }
escoba-opening = Il posto { $seat } prende le prime carte in tavola – { $count ->
        [one] una scopa
       *[other] { $count } scope
    }
escoba-sweep = Scopa del posto { $seat }
escoba-dealt-again = Il posto { $seat } distribuisce di nuovo. Carte nel mazzo: { $count }
escoba-last-cards = Il posto { $seat } ha fatto l’ultima presa e raccoglie il resto: { $cards }
escoba-score = Il posto { $seat } segna { $points } – carte { $cards } (ne ha prese { $taken }), denari { $oros }, sette { $sevens }, settebello { $seven }, scope { $escobas }
escoba-match-won = Il posto { $seat } vince la partita
escoba-row-table = Tavolo
escoba-row-hand = Mano
escoba-row-seat = Posto { $seat }
escoba-row-pile = Prese del posto { $seat }
