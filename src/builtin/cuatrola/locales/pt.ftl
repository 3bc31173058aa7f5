# The words of Sueca.

cuatrola-suit = { $suit ->
    [oros] ouros
    [copas] copas
    [espadas] espadas
   *[bastos] paus
}
cuatrola-card = { $number ->
    [1] o ás
    [10] o valete
    [11] o cavalo
    [12] o rei
   *[3] o terno
} de { $suit }

## Why these moves are the legal ones

cuatrola-why-bid = Pode passar ou declarar
cuatrola-why-overcall = Só conta uma declaração acima de { $bid }
cuatrola-why-cap = Nenhuma declaração pode levar a dupla além de { $target }
cuatrola-why-lead = Sai com qualquer carta
cuatrola-why-beat = Tem de cobrir { $card }
cuatrola-why-follow = Tem de assistir a { $suit }
cuatrola-why-trump = Não tem { $suit } e tem de cortar
cuatrola-why-overtrump = Tem de recortar { $card }
cuatrola-why-cannot-overtrump = Não pode recortar { $card } – serve qualquer carta
cuatrola-why-void = Não tem { $suit } nem trunfo – serve qualquer carta
cuatrola-why-partner = A vaza é do parceiro – serve qualquer carta
cuatrola-why-forty = Pode cantar os quarenta, que vêm primeiro
cuatrola-why-cante = Pode cantar os vinte

## What happens

cuatrola-section-bidding = Leilão
cuatrola-section-trick = Vaza { $number }
cuatrola-stakes = A partida vai até { $target } e está { $first } a { $second }
cuatrola-deals = O lugar { $seat } dá as cartas – o trunfo é { $trump }
cuatrola-deals-and-shows = O lugar { $seat } dá as cartas e mostra { $card } – o trunfo é { $trump }
cuatrola-thrown-in = Uma mão é demasiado fraca – a dada é anulada
cuatrola-no-contract = Ninguém declara – jogam os quatro
cuatrola-contract = O lugar { $seat } joga { $bid } e o lugar { $partner } fica de fora
cuatrola-takes = O lugar { $seat } ganha a vaza – { $points } pontos
cuatrola-sings = O lugar { $seat } canta { $points } em { $suit }
cuatrola-last-trick = A dupla { $team } soma { $points ->
    [10] os dez da última
   *[other] { $points } pela última vaza
}
cuatrola-count = Dupla { $team }: { $tricks ->
    [1] { $tricks } vaza
   *[other] { $tricks } vazas
}, { $cards } pontos em cartas, { $cantes } em cantes
cuatrola-made = O lugar { $seat } cumpre a declaração de { $bid }
cuatrola-failed = O lugar { $seat } falha a declaração de { $bid }
cuatrola-scores = A dupla { $team } marca { $points ->
    [1] { $points } ponto
   *[other] { $points } pontos
} de partida
cuatrola-nobody-scores = Empate nos pontos – ninguém marca
cuatrola-wins-match = A dupla { $team } ganha a partida

## The rows of a picture

cuatrola-row-table = Mesa (trunfo: { $trump })
cuatrola-row-hand = Mão
cuatrola-row-trick = Vaza { $number }, do lugar { $seat }
cuatrola-row-unseen = Ainda por jogar pelos outros
