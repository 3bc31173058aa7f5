escoba-no-capture = Kommt nicht auf { $sum } – legt eine Karte ab
escoba-may-capture = Darf { $sum } bilden oder eine Karte ablegen
escoba-must-capture = Kommt auf { $sum } – muss die Karten nehmen
escoba-dealt = Platz { $seat } gibt. Auf dem Tisch: { $cards }
escoba-modulus = Platz { $seat } zählt die Karten modulo { $modulus }
escoba-opening = Platz { $seat } nimmt die ersten Tischkarten – { $count ->
        [one] eine Escoba
       *[other] { $count } Escobas
    }
escoba-sweep = Escoba für Platz { $seat }
escoba-dealt-again = Platz { $seat } gibt erneut. Karten im Talon: { $count }
escoba-last-cards = Platz { $seat } hat den letzten Stich gemacht und nimmt den Rest: { $cards }
escoba-score = Platz { $seat } erhält { $points } – Karten { $cards } ({ $taken } genommen), Münzen { $oros }, Siebenen { $sevens }, Münz-Sieben { $seven }, Escobas { $escobas }
escoba-match-won = Platz { $seat } gewinnt die Partie
escoba-row-table = Tisch
escoba-row-hand = Hand
escoba-row-seat = Platz { $seat }
escoba-row-pile = Stiche von Platz { $seat }
