//! Reports, `renuncio.toml`, `merge` and the habits of the command line.

mod action;
mod api;
#[cfg(target_os = "linux")]
mod children;
mod config;
mod formats;
mod habits;
mod languages;
mod merge;
mod project;

use crate::support::Folder;

/// Its second decision, on line 11, is wrong: the ace of copas beats the three.
const RULES: &str = "\
# Rules

## Trumps win [decision: trump-wins]

```yaml
examples:
  - ask: {op: cuatrola.winner, trump: o, trick: [1c, 10o, 3c, 12c]}
    expect: {index: 1}
```

## Threes are high [decision: three-high]

```yaml
examples:
  - ask: {op: cuatrola.winner, trump: o, trick: [1c, 3c, 10c, 12c]}
    expect: {index: 1}
```
";

fn project() -> Folder {
    let folder = Folder::new();
    folder.write("spec/rules.md", RULES);
    folder
}
