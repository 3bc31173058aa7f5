shedding-suit = { $suit ->
        [clubs] trèfle
        [diamonds] carreau
        [hearts] cœur
       *[spades] pique
    }
shedding-on-nothing = sur le tapis vide
shedding-on-card = sur { $card }
shedding-on-named = sur { $card }, qui demande { $suit }
shedding-must-play = A une carte à poser { $target } – doit jouer
shedding-may-draw = Peut jouer { $target } ou piocher
shedding-must-draw = N’a rien à poser { $target } – pioche
shedding-must-pass = N’a rien à poser { $target } et ne peut pas piocher
shedding-may-play-drawn = Peut jouer la carte piochée ou la garder
shedding-must-take-penalty = Doit piocher une pénalité de { $count }
shedding-may-stack = Peut alourdir la pénalité de { $count } ou la piocher
shedding-skipped = Passe son tour
shedding-may-pass-skip-on = Peut renvoyer le saut au suivant ou passer son tour
shedding-dealt = La donne est de { $count } par place, et la retourne est { $card }
shedding-new-stock = La pioche est épuisée – la défausse en forme une nouvelle
shedding-takes = La place { $seat } prend { $count ->
        [one] une carte
       *[other] { $count } cartes
    }
shedding-skip = Un tour est sauté – à la place { $seat } de jouer
shedding-reverse = Le jeu change de sens – à la place { $seat } de jouer
shedding-again = La place { $seat } rejoue
shedding-cleared = Le tapis est vidé
shedding-blocked = Personne ne peut jouer ni piocher – la plus petite main gagne
shedding-won = La place { $seat } gagne et marque { $points }
shedding-tied = La manche est nulle
shedding-row-top = Carte du dessus
shedding-row-named = Carte du dessus, qui demande { $suit }
shedding-row-hand = Main
shedding-row-seat = Place { $seat }
shedding-row-discards = Défausse
shedding-row-stock = Pioche
