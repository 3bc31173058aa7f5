yahtzee-online:
  title: Yahtzee Online, Yahtzee Rules
  url: http://www.yahtzeeonline.org/yahtzee-rules.php
yahtzee-uk:
  title: yahtzee.co.uk, Rules and Scoring
  url: http://yahtzee.co.uk/rules.htm
open-yahtzee:
  title: Open Yahtzee, How to Play
  url: http://openyahtzee.org/wiki/HowToPlay/
  note: Only the opening part was read, up to the bonuses.
manifesto:
  title: The Yahtzee Manifesto, Yahtzee Rules
  url: http://www.yahtzeemanifesto.nl/rules.php
  note: Only the opening part was read, up to the bonus chips.
