cuatrola-suit = { $suit ->
    [oros] oros
    [copas] copas
    [espadas] espadas
   *[bastos] bastos
}
cuatrola-card = { $number ->
    [1] the as
    [10] the sota
    [11] the caballo
    [12] the rey
   *[3] the 3
} of { $suit }

## Why these moves are the legal ones

cuatrola-why-bid = May pass or bid
cuatrola-why-overcall = Only a bid above { $bid } counts
cuatrola-why-cap = No bid may take the pair past { $target }
cuatrola-why-lead = Leads any card
cuatrola-why-beat = Must beat { $card }
cuatrola-why-follow = Must follow { $suit }
cuatrola-why-trump = Has no { $suit }, and must trump
cuatrola-why-overtrump = Must overtrump { $card }
cuatrola-why-cannot-overtrump = Cannot overtrump { $card }, so any card will do
cuatrola-why-void = Has no { $suit } and no trump, so any card will do
cuatrola-why-partner = The partner is winning, so any card will do
cuatrola-why-forty = May sing the forty, which comes first
cuatrola-why-cante = May sing a twenty

## What happens

cuatrola-section-bidding = Bidding
cuatrola-section-trick = Trick { $number }
cuatrola-stakes = The match is to { $target }, and stands at { $first } to { $second }
cuatrola-deals = Seat { $seat } deals, and { $trump } are trumps
cuatrola-deals-and-shows = Seat { $seat } deals and shows { $card }: { $trump } are trumps
cuatrola-thrown-in = A hand is too weak, and the deal is thrown in
cuatrola-no-contract = Nobody bids, so all four play
cuatrola-contract = Seat { $seat } plays { $bid }, and seat { $partner } sits out
cuatrola-takes = Seat { $seat } takes the trick: { $points } points
cuatrola-sings = Seat { $seat } sings { $points } in { $suit }
cuatrola-last-trick = Team { $team } adds { $points } for the last trick
cuatrola-count = Team { $team }: { $tricks ->
    [one] { $tricks } trick
   *[other] { $tricks } tricks
}, { $cards } card points, { $cantes } in cantes
cuatrola-made = Seat { $seat } makes the { $bid }
cuatrola-failed = Seat { $seat } fails the { $bid }
cuatrola-scores = Team { $team } scores { $points ->
    [one] { $points } match point
   *[other] { $points } match points
}
cuatrola-nobody-scores = The points are tied, and nobody scores
cuatrola-wins-match = Team { $team } wins the match

## The rows of a picture

cuatrola-row-table = Table (trumps: { $trump })
cuatrola-row-hand = Hand
cuatrola-row-trick = Trick { $number }, to seat { $seat }
cuatrola-row-unseen = Not yet played by the others
