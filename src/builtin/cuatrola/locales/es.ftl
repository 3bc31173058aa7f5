cuatrola-suit = { $suit ->
    [oros] oros
    [copas] copas
    [espadas] espadas
   *[bastos] bastos
}
cuatrola-card = { $number ->
    [1] el as
    [10] la sota
    [11] el caballo
    [12] el rey
   *[3] el tres
} de { $suit }

## Why these moves are the legal ones

cuatrola-why-bid = Puede pasar o declarar
cuatrola-why-overcall = Solo vale una declaración más alta que { $bid }
cuatrola-why-cap = Ninguna declaración puede llevar a la pareja más allá de { $target }
cuatrola-why-lead = Sale con cualquier carta
cuatrola-why-beat = Tiene que montar { $card }
cuatrola-why-follow = Tiene que asistir a { $suit }
cuatrola-why-trump = No lleva { $suit } y tiene que fallar
cuatrola-why-overtrump = Tiene que pisar { $card }
cuatrola-why-cannot-overtrump = No puede pisar { $card }: vale cualquier carta
cuatrola-why-void = No lleva { $suit } ni triunfo: vale cualquier carta
cuatrola-why-partner = Va ganando su compañero: vale cualquier carta
cuatrola-why-forty = Puede cantar las cuarenta, que van primero
cuatrola-why-cante = Puede cantar las veinte

## What happens

cuatrola-section-bidding = Subasta
cuatrola-section-trick = Baza { $number }
cuatrola-stakes = La partida es a { $target } y va { $first } a { $second }
cuatrola-deals = Reparte el asiento { $seat }: pintan { $trump }
cuatrola-deals-and-shows = Reparte el asiento { $seat } y enseña { $card }: pintan { $trump }
cuatrola-thrown-in = Una mano es demasiado floja y se anula el reparto
cuatrola-no-contract = Nadie declara, así que juegan los cuatro
cuatrola-contract = El asiento { $seat } juega { $bid } y el asiento { $partner } se queda fuera
cuatrola-takes = El asiento { $seat } se lleva la baza: { $points } tantos
cuatrola-sings = El asiento { $seat } canta las { $points } en { $suit }
cuatrola-last-trick = La pareja { $team } suma { $points ->
    [10] las diez de últimas
   *[other] { $points } por la última baza
}
cuatrola-count = Pareja { $team }: { $tricks ->
    [one] { $tricks } baza
   *[other] { $tricks } bazas
}, { $cards } tantos en cartas, { $cantes } en cantes
cuatrola-made = El asiento { $seat } cumple su declaración de { $bid }
cuatrola-failed = El asiento { $seat } no cumple su declaración de { $bid }
cuatrola-scores = La pareja { $team } se anota { $points ->
    [one] { $points } punto
   *[other] { $points } puntos
} de partida
cuatrola-nobody-scores = Hay empate a tantos y nadie puntúa
cuatrola-wins-match = La pareja { $team } gana la partida

## The rows of a picture

cuatrola-row-table = Mesa (triunfo: { $trump })
cuatrola-row-hand = Mano
cuatrola-row-trick = Baza { $number }, para el asiento { $seat }
cuatrola-row-unseen = Sin jugar por los demás
