shedding-suit = { $suit ->
        [clubs] Kreuz
        [diamonds] Karo
        [hearts] Herz
       *[spades] Pik
    }
shedding-on-nothing = auf den leeren Tisch
shedding-on-card = auf { $card }
shedding-on-named = auf { $card } (gewünscht ist { $suit })
shedding-must-play = Hat eine Karte, die { $target } passt – muss ablegen
shedding-may-draw = Darf { $target } ablegen oder ziehen
shedding-must-draw = Hat nichts, was { $target } passt – zieht
shedding-must-pass = Hat nichts, was { $target } passt, und kann nicht ziehen
shedding-may-play-drawn = Darf die gezogene Karte ablegen oder behalten
shedding-must-take-penalty = Muss zur Strafe { $count } ziehen
shedding-may-stack = Darf die Strafe von { $count } erhöhen oder ziehen
shedding-skipped = Setzt aus
shedding-may-pass-skip-on = Darf das Aussetzen weitergeben oder aussetzen
shedding-dealt = Jeder Platz erhält { $count }, aufgedeckt wird { $card }
shedding-new-stock = Der Talon ist leer – die Ablage wird zum neuen Talon
shedding-takes = Platz { $seat } nimmt { $count ->
        [one] eine Karte
       *[other] { $count } Karten
    }
shedding-skip = Ein Zug fällt aus – Platz { $seat } ist an der Reihe
shedding-reverse = Die Richtung wechselt – Platz { $seat } ist an der Reihe
shedding-again = Platz { $seat } ist noch einmal an der Reihe
shedding-cleared = Der Tisch wird abgeräumt
shedding-blocked = Niemand kann ablegen oder ziehen – die wenigsten Karten gewinnen
shedding-won = Platz { $seat } gewinnt und schreibt { $points }
shedding-tied = Die Runde endet unentschieden
shedding-row-top = Oberste Karte
shedding-row-named = Oberste Karte, gewünscht ist { $suit }
shedding-row-hand = Hand
shedding-row-seat = Platz { $seat }
shedding-row-discards = Ablage
shedding-row-stock = Talon
