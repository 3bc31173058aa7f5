checkers-seat = { $seat ->
    [0] Nero
   *[1] Bianco
}
checkers-black = Il Nero
checkers-white = Il Bianco
checkers-start = { $side } muove per primo
checkers-set-up = Posizione impostata { $fen }. { $side } ha il tratto
checkers-free = Nessuna presa – mossa libera
checkers-may-capture = Può prendere o muovere
checkers-must-take = Deve prendere il pezzo in { $square }
checkers-must-finish = Deve prendere – tutti e { $count } i salti
checkers-must-choose = Deve prendere – la presa è a scelta
checkers-must-take-most = { $count ->
    [one] Deve prendere – nessuna presa supera un pezzo
   *[other] Deve prendere il maggior numero di pezzi – { $count }
}
checkers-takes = { $count ->
    [one] { $side } prende un pezzo
   *[other] { $side } prende { $count } pezzi
}
checkers-crowns = { $side } va a dama
checkers-took-all = { $side } vince – l’avversario non ha più pezzi
checkers-blocked = { $side } vince – l’avversario non può muovere
checkers-no-crowning = { $count ->
    [one] Patta – una mossa per parte senza prese né promozioni
   *[other] Patta – { $count } mosse per parte senza prese né promozioni
}
checkers-no-advance = { $count ->
    [one] Patta – una mossa per parte senza prese né mosse di pedina
   *[other] Patta – { $count } mosse per parte senza prese né mosse di pedina
}
checkers-repetition = Patta – la stessa posizione per la terza volta
