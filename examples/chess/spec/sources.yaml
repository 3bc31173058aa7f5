millennium:
  title: Millennium, Europe Chess Champion, user manual, page 16
  url: https://manualshive.com/en/manual/millennium/europe-chess-champion-m800/europe-chess-champion-m800_user-manual_1795730-16.html
fide:
  title: FIDE Laws of Chess, as copied by ChessHere
  url: https://www.chesshere.com/resources/chess_rules.html
  note: Only Article 1 was read.
beginners-gambit:
  title: The Beginner's Gambit, Draws
  url: https://the-beginners-gambit.vercel.app/docs/rules/draws
