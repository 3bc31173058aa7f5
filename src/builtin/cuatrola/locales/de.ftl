# The words of Skat and Schnapsen. Every sentence takes a card in the accusative.

cuatrola-suit = { $suit ->
    [oros] Münzen
    [copas] Kelche
    [espadas] Schwerter
   *[bastos] Stäbe
}
cuatrola-card = { $number ->
    [1] das Ass
    [10] den Buben
    [11] den Reiter
    [12] den König
   *[3] die Drei
} der { $suit }

## Why these moves are the legal ones

cuatrola-why-bid = Darf passen oder ansagen
cuatrola-why-overcall = Nur eine Ansage über { $bid } zählt
cuatrola-why-cap = Keine Ansage darf die Partei über { $target } hinausbringen
cuatrola-why-lead = Spielt eine beliebige Karte aus
cuatrola-why-beat = Muss { $card } überbieten
cuatrola-why-follow = Muss { $suit } bedienen
cuatrola-why-trump = Hat keine { $suit } und muss trumpfen
cuatrola-why-overtrump = Muss { $card } übertrumpfen
cuatrola-why-cannot-overtrump = Kann { $card } nicht übertrumpfen – jede Karte ist erlaubt
cuatrola-why-void = Hat weder { $suit } noch Trumpf – jede Karte ist erlaubt
cuatrola-why-partner = Der Stich gehört dem Partner – jede Karte ist erlaubt
cuatrola-why-forty = Darf den Vierziger melden, der Vorrang hat
cuatrola-why-cante = Darf einen Zwanziger melden

## What happens

cuatrola-section-bidding = Ansagen
cuatrola-section-trick = Stich { $number }
cuatrola-stakes = Die Partie geht bis { $target } – es steht { $first } zu { $second }
cuatrola-deals = Platz { $seat } gibt – { $trump } sind Trumpf
cuatrola-deals-and-shows = Platz { $seat } gibt und zeigt { $card } – { $trump } sind Trumpf
cuatrola-thrown-in = Ein Blatt ist zu schwach – die Karten werden zusammengeworfen
cuatrola-no-contract = Alle passen – es wird zu viert gespielt
cuatrola-contract = Platz { $seat } spielt { $bid }, Platz { $partner } setzt aus
cuatrola-takes = Platz { $seat } macht den Stich – { $points } Augen
cuatrola-sings = Platz { $seat } meldet { $points ->
    [20] einen Zwanziger
    [40] den Vierziger
   *[other] { $points }
} ({ $suit })
cuatrola-last-trick = Partei { $team } erhält { $points } Augen für den letzten Stich
cuatrola-count = Partei { $team }: { $tricks ->
    [one] { $tricks } Stich
   *[other] { $tricks } Stiche
}, { $cards } Augen, { $cantes } aus Meldungen
cuatrola-made = Platz { $seat } erfüllt die Ansage { $bid }
cuatrola-failed = Platz { $seat } verfehlt die Ansage { $bid }
cuatrola-scores = Partei { $team } schreibt { $points ->
    [one] { $points } Spielpunkt
   *[other] { $points } Spielpunkte
}
cuatrola-nobody-scores = Gleich viele Augen – niemand schreibt
cuatrola-wins-match = Partei { $team } gewinnt die Partie

## The rows of a picture

cuatrola-row-table = Tisch (Trumpf: { $trump })
cuatrola-row-hand = Blatt
cuatrola-row-trick = Stich { $number }, an Platz { $seat }
cuatrola-row-unseen = Von den anderen noch nicht gespielt
