title: How pyhtzee 1.2.7 plays, with its default rules
game: yahtzee
values:
  roll.later-turns: 4
  joker.box: free
  joker.points: any-five
