checkers-seat = { $seat ->
    [0] Noirs
   *[1] Blancs
}
checkers-black = Les Noirs
checkers-white = Les Blancs
checkers-start = { $side } commencent
checkers-set-up = Position composée { $fen }. { $side } ont le trait
checkers-free = Aucune prise – déplacement libre
checkers-may-capture = Peut prendre ou se déplacer
checkers-must-take = Doit prendre la pièce en { $square }
checkers-must-finish = Doit prendre – rafle de { $count } pièces, jusqu’au bout
checkers-must-choose = Doit prendre – la prise est au choix
checkers-must-take-most = { $count ->
    [one] Doit prendre – aucune prise ne dépasse une pièce
   *[other] Doit prendre le plus de pièces – { $count }
}
checkers-takes = { $count ->
    [one] { $side } prennent une pièce
   *[other] { $side } prennent { $count } pièces
}
checkers-crowns = { $side } vont à dame
checkers-took-all = { $side } gagnent – l’adversaire n’a plus de pièces
checkers-blocked = { $side } gagnent – l’adversaire ne peut plus jouer
checkers-no-crowning = { $count ->
    [one] Partie nulle – un coup chacun sans prise ni promotion
   *[other] Partie nulle – { $count } coups chacun sans prise ni promotion
}
checkers-no-advance = { $count ->
    [one] Partie nulle – un coup chacun sans prise ni coup de pion
   *[other] Partie nulle – { $count } coups chacun sans prise ni coup de pion
}
checkers-repetition = Partie nulle – la même position pour la troisième fois
