shedding-suit = { $suit ->
        [clubs] tréboles
        [diamonds] diamantes
        [hearts] corazones
       *[spades] picas
    }
shedding-on-nothing = sobre la mesa vacía
shedding-on-card = sobre { $card }
shedding-on-named = sobre { $card }, que pide { $suit }
shedding-must-play = Tiene carta que echar { $target } y está obligado a jugar
shedding-may-draw = Puede jugar { $target } o robar
shedding-must-draw = No tiene nada que echar { $target } y roba
shedding-must-pass = No tiene nada que echar { $target } y no puede robar
shedding-may-play-drawn = Puede jugar la carta que acaba de robar o quedársela
shedding-must-take-penalty = Tiene que robar { $count } de castigo
shedding-may-stack = Puede aumentar el castigo de { $count } o robarlo
shedding-skipped = Pierde el turno
shedding-may-pass-skip-on = Puede pasar el salto al siguiente o perder el turno
shedding-dealt = Se reparten { $count } a cada asiento y se descubre { $card }
shedding-new-stock = Se acaba el mazo y los descartes forman uno nuevo
shedding-takes = El asiento { $seat } recoge { $count ->
        [one] una carta
       *[other] { $count } cartas
    }
shedding-skip = Se salta un turno y juega el asiento { $seat }
shedding-reverse = Cambia el sentido y juega el asiento { $seat }
shedding-again = El asiento { $seat } vuelve a jugar
shedding-cleared = Se limpia la mesa
shedding-blocked = Nadie puede jugar ni robar, así que gana quien tenga menos cartas
shedding-won = El asiento { $seat } gana y anota { $points }
shedding-tied = La mano queda empatada
shedding-row-top = Carta de arriba
shedding-row-named = Carta de arriba, que pide { $suit }
shedding-row-hand = Mano
shedding-row-seat = Asiento { $seat }
shedding-row-discards = Descartes
shedding-row-stock = Mazo
