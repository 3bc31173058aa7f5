# The words of Briscola.

cuatrola-suit = { $suit ->
    [oros] denari
    [copas] coppe
    [espadas] spade
   *[bastos] bastoni
}
cuatrola-card = { $number ->
    [1] l’asso
    [10] il fante
    [11] il cavallo
    [12] il re
   *[3] il tre
} di { $suit }

## Why these moves are the legal ones

cuatrola-why-bid = Può passare o dichiarare
cuatrola-why-overcall = Vale solo una dichiarazione più alta di { $bid }
cuatrola-why-cap = Nessuna dichiarazione può portare la coppia oltre { $target }
cuatrola-why-lead = Esce con una carta qualsiasi
cuatrola-why-beat = Deve superare { $card }
cuatrola-why-follow = Deve rispondere a { $suit }
cuatrola-why-trump = Non ha { $suit } e deve tagliare
cuatrola-why-overtrump = Deve surtagliare { $card }
cuatrola-why-cannot-overtrump = Non può surtagliare { $card } – va bene qualsiasi carta
cuatrola-why-void = Non ha { $suit } né briscole – va bene qualsiasi carta
cuatrola-why-partner = La presa è del compagno – va bene qualsiasi carta
cuatrola-why-forty = Può cantare quaranta, che ha la precedenza
cuatrola-why-cante = Può cantare venti

## What happens

cuatrola-section-bidding = Asta
cuatrola-section-trick = Presa { $number }
cuatrola-stakes = La partita è a { $target } – il punteggio è { $first } a { $second }
cuatrola-deals = Il posto { $seat } dà le carte – la briscola è { $trump }
cuatrola-deals-and-shows = Il posto { $seat } dà le carte e mostra { $card } – la briscola è { $trump }
cuatrola-thrown-in = Una mano è troppo debole – si va a monte
cuatrola-no-contract = Nessuno dichiara – si gioca in quattro
cuatrola-contract = Il posto { $seat } gioca { $bid } e il posto { $partner } resta fuori
cuatrola-takes = Il posto { $seat } fa la presa – { $points } punti
cuatrola-sings = Il posto { $seat } canta { $points } a { $suit }
cuatrola-last-trick = La coppia { $team } aggiunge { $points ->
    [10] i dieci dell’ultima
   *[other] { $points } per l’ultima presa
}
cuatrola-count = Coppia { $team }: { $tricks ->
    [one] { $tricks } presa
   *[other] { $tricks } prese
}, { $cards } punti di carte, { $cantes } di canti
cuatrola-made = Il posto { $seat } mantiene la dichiarazione di { $bid }
cuatrola-failed = Il posto { $seat } non mantiene la dichiarazione di { $bid }
cuatrola-scores = La coppia { $team } segna { $points ->
    [one] { $points } punto
   *[other] { $points } punti
} partita
cuatrola-nobody-scores = Parità – nessuno segna
cuatrola-wins-match = La coppia { $team } vince la partita

## The rows of a picture

cuatrola-row-table = Tavolo (briscola: { $trump })
cuatrola-row-hand = Mano
cuatrola-row-trick = Presa { $number }, al posto { $seat }
cuatrola-row-unseen = Non ancora giocate dagli altri
