checkers-seat = { $seat ->
    [0] Black
   *[1] White
}
checkers-black = Black
checkers-white = White
checkers-start = { $side } moves first
checkers-set-up = Set-up position { $fen }: { $side } to move
checkers-free = No capture is waiting: any step
checkers-may-capture = May capture or step
checkers-must-take = Must take the piece on { $square }
checkers-must-finish = Must capture, and take { $count } pieces
checkers-must-choose = Must capture, and may choose which way
checkers-must-take-most = { $count ->
    [one] Must capture: no capture takes more than one piece
   *[other] Must capture the most pieces: { $count }
}
checkers-takes = { $count ->
    [one] { $side } takes one piece
   *[other] { $side } takes { $count } pieces
}
checkers-crowns = { $side } crowns a man
checkers-took-all = { $side } wins: the opponent has no pieces left
checkers-blocked = { $side } wins: the opponent cannot move
checkers-no-crowning = { $count ->
    [one] Draw: one move each with no capture or crowning
   *[other] Draw: { $count } moves each with no capture or crowning
}
checkers-no-advance = { $count ->
    [one] Draw: one move each with no capture and no man moved
   *[other] Draw: { $count } moves each with no capture and no man moved
}
checkers-repetition = Draw: the same position for the third time
