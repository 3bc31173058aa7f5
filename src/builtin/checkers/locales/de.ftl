checkers-seat = { $seat ->
    [0] Schwarz
   *[1] Weiß
}
checkers-black = Schwarz
checkers-white = Weiß
checkers-start = { $side } beginnt
checkers-set-up = Aufgebaute Stellung { $fen } – { $side } am Zug
checkers-free = Nichts zu schlagen – freier Zug
checkers-may-capture = Darf schlagen oder ziehen
checkers-must-take = Muss den Stein auf { $square } schlagen
checkers-must-finish = Muss schlagen – { $count } Steine in einem Zug
checkers-must-choose = Muss schlagen – der Weg ist frei wählbar
checkers-must-take-most = { $count ->
    [one] Muss schlagen – kein Schlag nimmt mehr als einen Stein
   *[other] Muss die meisten Steine schlagen – { $count }
}
checkers-takes = { $count ->
    [one] { $side } schlägt einen Stein
   *[other] { $side } schlägt { $count } Steine
}
checkers-crowns = { $side } bekommt eine Dame
checkers-took-all = { $side } gewinnt – der Gegner hat keine Steine mehr
checkers-blocked = { $side } gewinnt – der Gegner kann nicht ziehen
checkers-no-crowning = { $count ->
    [one] Remis – je ein Zug ohne Schlag oder neue Dame
   *[other] Remis – je { $count } Züge ohne Schlag oder neue Dame
}
checkers-no-advance = { $count ->
    [one] Remis – je ein Damenzug ohne Schlag
   *[other] Remis – je { $count } Damenzüge ohne Schlag
}
checkers-repetition = Remis – zum dritten Mal dieselbe Stellung
