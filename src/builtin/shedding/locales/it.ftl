shedding-suit = { $suit ->
        [clubs] fiori
        [diamonds] quadri
        [hearts] cuori
       *[spades] picche
    }
shedding-on-nothing = sul tavolo vuoto
shedding-on-card = su { $card }
shedding-on-named = su { $card }, che chiama { $suit }
shedding-must-play = Ha una carta da calare { $target } – deve giocare
shedding-may-draw = Può giocare { $target } oppure pescare
shedding-must-draw = Non ha nulla da calare { $target } – pesca
shedding-must-pass = Non ha nulla da calare { $target } e non può pescare
shedding-may-play-drawn = Può giocare la carta appena pescata oppure tenerla
shedding-must-take-penalty = Deve pescare una penalità di { $count }
shedding-may-stack = Può aumentare la penalità di { $count } oppure pescarla
shedding-skipped = Salta il turno
shedding-may-pass-skip-on = Può girare il salto al successivo oppure saltare il turno
shedding-dealt = Ogni posto ne riceve { $count } e si scopre { $card }
shedding-new-stock = Il tallone è finito – gli scarti ne formano uno nuovo
shedding-takes = Il posto { $seat } prende { $count ->
        [one] una carta
       *[other] { $count } carte
    }
shedding-skip = Si salta un turno – gioca il posto { $seat }
shedding-reverse = Il giro cambia verso – gioca il posto { $seat }
shedding-again = Il posto { $seat } gioca di nuovo
shedding-cleared = Il tavolo viene sgomberato
shedding-blocked = Nessuno può giocare né pescare – vince chi ha meno carte
shedding-won = Il posto { $seat } vince e segna { $points }
shedding-tied = La mano finisce in parità
shedding-row-top = Carta in cima
shedding-row-named = Carta in cima, che chiama { $suit }
shedding-row-hand = Mano
shedding-row-seat = Posto { $seat }
shedding-row-discards = Scarti
shedding-row-stock = Tallone
