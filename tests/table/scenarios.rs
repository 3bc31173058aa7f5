//! Scenarios and crowds that move through the table.

use super::{project, server};
use crate::support::Run;

const MORE: &str = "
## The end [decision: end]

```yaml
scenarios:
  - name: the game ends
    steps:
      - a game begins
      - the game is played out
      - ana gets: {type: over}
```

```yaml
server:
  crowd: {players: [ana, ben], start: a game begins, actions: {makes a legal move: 1}, until: {type: over}}
```
";

fn run(words: &str, habits: &str) -> Run {
    let folder = project("tricks");
    folder.write("RULES.md", folder.read("RULES.md") + MORE);
    folder.shell(&format!("{words} {}", server(habits)))
}

#[test]
#[ignore = "needs Node"]
fn a_scenario_plays_a_game_out_by_the_rules() {
    run("check --only end", "tricks").exits(0).says("pass end");
    let wrong = run("check --only end", "tricks bonus-2").exits(1);
    wrong
        .says("Step the game is played out")
        .says("a game that goes by the rules");
}

#[test]
#[ignore = "needs Node"]
fn a_crowd_finishes_its_games() {
    run("simulate --runs 6", "tricks")
        .exits(0)
        .says("6 of 6 games were played out");
}
