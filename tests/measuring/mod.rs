//! `perft`, `stats` and `arena` on a maker's own game, and which game a command takes.
//!
//! The game is that of `fixtures/adapters/takeaway.sh`: take 1 or 2 from 5, and the last take wins.

mod arena;
mod choice;
mod perft;
mod stats;
mod winners;

use crate::support::{Folder, paste, repo};
use serde_json::Value;

const PROTOCOLS: [&str; 2] = ["stepwise", "whole"];

const DOCUMENT: &str = "\
# Takeaway

```yaml
game: {name: takeaway, seats: 2}
```

## Taking [decision: take.most]

Take one or two. Whoever takes the last wins.

```yaml
value: 2
ours: A game made for tests.
```

```js rule
rule.start(() => ({ seat: 0, heap: 5 }));
rule.offer((p) => [1, 2, 3].filter((n) => n <= p.heap && n <= rule.value('take.most')));
rule.effect((p, n) => { p.heap -= n; p.seat = 1 - p.seat; });
rule.result((p) => (p.heap === 0 ? { scores: [p.seat, 1 - p.seat] } : null));
rule.view((p) => p.heap);
```
";

/// An empty folder but for the adapter.
fn folder() -> Folder {
    let folder = Folder::new();
    let adapter = std::fs::read(repo("fixtures/adapters/takeaway.sh")).unwrap();
    folder.write("t.sh", adapter);
    folder
}

/// A project whose document is the whole game.
fn documented() -> Folder {
    let folder = folder();
    folder.write("spec/rules.md", DOCUMENT);
    folder
}

fn report(folder: &Folder, words: &str, code: i32) -> Value {
    let run = folder.shell(&format!("{words} --format json"));
    run.exits(code).json()
}

/// The one failure of a run, once its command has been seen to fail in the same way.
fn failure(folder: &Folder, words: &str) -> Value {
    let found = report(folder, words, 1)["failures"][0].take();
    let again = format!("{} --format json", found["reproduce"].as_str().unwrap());
    let again = paste(&again, folder.root()).exits(1).json();
    for field in ["decision", "cause", "record"] {
        assert_eq!(again["failures"][0][field], found[field]);
    }
    found
}
