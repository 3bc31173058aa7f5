checkers-seat = { $seat ->
    [0] Pretas
   *[1] Brancas
}
checkers-black = As pretas
checkers-white = As brancas
checkers-start = { $side } começam
checkers-set-up = Posição montada { $fen }. { $side } jogam
checkers-free = Não há captura – lance livre
checkers-may-capture = Pode capturar ou mover
checkers-must-take = Tem de capturar a peça da casa { $square }
checkers-must-finish = Tem de capturar – os { $count } saltos, até ao fim
checkers-must-choose = Tem de capturar – pode escolher por onde
checkers-must-take-most = { $count ->
    [one] Tem de capturar – nenhuma captura passa de uma peça
   *[other] Tem de capturar o maior número de peças – { $count }
}
checkers-takes = { $count ->
    [one] { $side } capturam uma peça
   *[other] { $side } capturam { $count } peças
}
checkers-crowns = { $side } fazem dama
checkers-took-all = { $side } ganham – o adversário ficou sem peças
checkers-blocked = { $side } ganham – o adversário não pode mover
checkers-no-crowning = { $count ->
    [one] Empate – um lance de cada lado sem captura nem coroação
   *[other] Empate – { $count } lances de cada lado sem captura nem coroação
}
checkers-no-advance = { $count ->
    [one] Empate – um lance de cada lado sem captura nem lance de pedra
   *[other] Empate – { $count } lances de cada lado sem captura nem lance de pedra
}
checkers-repetition = Empate – a mesma posição pela terceira vez
