shedding-suit = { $suit ->
        [clubs] paus
        [diamonds] ouros
        [hearts] copas
       *[spades] espadas
    }
shedding-on-nothing = na mesa vazia
shedding-on-card = sobre { $card }
shedding-on-named = sobre { $card }, que pede { $suit }
shedding-must-play = Tem carta para jogar { $target } – tem de jogar
shedding-may-draw = Pode jogar { $target } ou comprar
shedding-must-draw = Não tem nada para jogar { $target } – compra
shedding-must-pass = Não tem nada para jogar { $target } e não pode comprar
shedding-may-play-drawn = Pode jogar a carta que comprou ou ficar com ela
shedding-must-take-penalty = Tem de comprar { $count } de castigo
shedding-may-stack = Pode aumentar o castigo de { $count } ou comprá-lo
shedding-skipped = Perde a vez
shedding-may-pass-skip-on = Pode passar o salto ao seguinte ou perder a vez
shedding-dealt = Cada lugar recebe { $count } e vira-se { $card }
shedding-new-stock = O monte acabou – os descartes formam um novo
shedding-takes = O lugar { $seat } recolhe { $count ->
        [one] uma carta
       *[other] { $count } cartas
    }
shedding-skip = Salta-se uma vez – joga o lugar { $seat }
shedding-reverse = O sentido inverte-se – joga o lugar { $seat }
shedding-again = O lugar { $seat } joga outra vez
shedding-cleared = Limpa-se a mesa
shedding-blocked = Ninguém pode jogar nem comprar – ganha quem tiver menos cartas
shedding-won = O lugar { $seat } ganha e marca { $points }
shedding-tied = A mão fica empatada
shedding-row-top = Carta de cima
shedding-row-named = Carta de cima, que pede { $suit }
shedding-row-hand = Mão
shedding-row-seat = Lugar { $seat }
shedding-row-discards = Descartes
shedding-row-stock = Monte
