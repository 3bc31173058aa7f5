checkers-seat = { $seat ->
    [0] Negras
   *[1] Blancas
}
checkers-black = Las negras
checkers-white = Las blancas
checkers-start = { $side } salen
checkers-set-up = Posición preparada { $fen }. { $side } mueven
checkers-free = No hay captura: cualquier movimiento
checkers-may-capture = Puede comer o mover
checkers-must-take = Debe comer la ficha de la casilla { $square }
checkers-must-finish = Debe comer y dar los { $count } saltos
checkers-must-choose = Debe comer, y puede elegir por dónde
checkers-must-take-most = { $count ->
    [one] Debe comer: ninguna captura pasa de una ficha
   *[other] Debe comer el mayor número de fichas: { $count }
}
checkers-takes = { $count ->
    [one] { $side } comen una ficha
   *[other] { $side } comen { $count } fichas
}
checkers-crowns = { $side } coronan una dama
checkers-took-all = { $side } ganan: al rival no le quedan fichas
checkers-blocked = { $side } ganan: el rival no puede mover
checkers-no-crowning = { $count ->
    [one] Tablas: una jugada por bando sin comer ni coronar
   *[other] Tablas: { $count } jugadas por bando sin comer ni coronar
}
checkers-no-advance = { $count ->
    [one] Tablas: una jugada por bando sin comer ni mover un peón
   *[other] Tablas: { $count } jugadas por bando sin comer ni mover un peón
}
checkers-repetition = Tablas: la misma posición por tercera vez
