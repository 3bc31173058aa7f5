# The words of Belote. Each suit brings its own "de", because one of them elides it.

cuatrola-suit = { $suit ->
    [oros] de deniers
    [copas] de coupes
    [espadas] d’épées
   *[bastos] de bâtons
}
cuatrola-card = { $number ->
    [1] l’as
    [10] le valet
    [11] le cavalier
    [12] le roi
   *[3] le trois
} { $suit }

## Why these moves are the legal ones

cuatrola-why-bid = Peut passer ou enchérir
cuatrola-why-overcall = Seule compte une enchère plus forte que { $bid }
cuatrola-why-cap = Aucune enchère ne peut mener l’équipe au-delà de { $target }
cuatrola-why-lead = Entame librement
cuatrola-why-beat = Doit monter sur { $card }
cuatrola-why-follow = Doit fournir une carte { $suit }
cuatrola-why-trump = N’a pas { $suit } – doit couper
cuatrola-why-overtrump = Doit surcouper { $card }
cuatrola-why-cannot-overtrump = Ne peut pas surcouper { $card } – toute carte est permise
cuatrola-why-void = N’a pas { $suit } ni d’atout – toute carte est permise
cuatrola-why-partner = Son partenaire est maître – toute carte est permise
cuatrola-why-forty = Peut annoncer le mariage d’atout, qui passe en premier
cuatrola-why-cante = Peut annoncer un mariage

## What happens

cuatrola-section-bidding = Enchères
cuatrola-section-trick = Pli { $number }
cuatrola-stakes = La partie se joue en { $target } – le score est de { $first } à { $second }
cuatrola-deals = La place { $seat } distribue – atout { $trump }
cuatrola-deals-and-shows = La place { $seat } distribue et retourne { $card } – atout { $trump }
cuatrola-thrown-in = Une main est trop faible – la donne est annulée
cuatrola-no-contract = Tout le monde passe – on joue à quatre
cuatrola-contract = La place { $seat } joue { $bid } – la place { $partner } ne joue pas
cuatrola-takes = La place { $seat } remporte le pli – { $points ->
    [one] { $points } point
   *[other] { $points } points
}
cuatrola-sings = La place { $seat } annonce le mariage { $suit } – { $points } points
cuatrola-last-trick = L’équipe { $team } compte { $points ->
    [10] le dix de der
   *[other] { $points } pour le dernier pli
}
cuatrola-count = Équipe { $team } – { $tricks ->
    [one] { $tricks } pli
   *[other] { $tricks } plis
}, { $cards } en cartes, { $cantes } en mariages
cuatrola-made = La place { $seat } réussit son contrat de { $bid }
cuatrola-failed = La place { $seat } chute son contrat de { $bid }
cuatrola-scores = L’équipe { $team } marque { $points ->
    [one] { $points } point
   *[other] { $points } points
} de partie
cuatrola-nobody-scores = Égalité – personne ne marque
cuatrola-wins-match = L’équipe { $team } gagne la partie

## The rows of a picture

cuatrola-row-table = Tapis (atout { $trump })
cuatrola-row-hand = Main
cuatrola-row-trick = Pli { $number }, à la place { $seat }
cuatrola-row-unseen = Pas encore jouées par les autres
