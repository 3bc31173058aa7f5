//! `audit` and `mutants`, through the real commands.

mod base;
mod changes;
mod code;
mod cover;
mod engines;
mod mutants;
mod sources;
mod stories;

use std::process::Command;

use crate::support::{Folder, run};

const SOURCES: &str = "\
club: {title: The club's rules, file: club.txt}
leaflet: {title: A leaflet, copy_of: club}
book: A book
aunt: {title: How an aunt plays, reported_by: book}
";

const RULES: &str = "\
## Taking [decision: take.most]

A player takes at most three
counters from the heap.

```yaml
value: 3
sources:
  club: {supports: 3, at: §2, quote: hasta tres fichas del monton}
  leaflet: 3
  book: 3
  aunt: 4
examples:
  - {ask: {op: most}, expect: {most: 3}}
```

## Starting [decision: start]

The younger player starts.

```yaml
ours: Somebody has to.
examples:
  - {ask: {op: first}, expect: {seat: 0}}
```
";

/// A maker's own game, with a local copy of one source.
fn project() -> Folder {
    let folder = Folder::new();
    folder.write("spec/rules.md", RULES);
    folder.write("spec/sources.yaml", SOURCES);
    folder.write(
        "spec/club.txt",
        "§2. Se toman HASTA TRES\r\n   fichas del montón.\r\n",
    );
    folder
}

#[track_caller]
fn git(folder: &Folder, words: &str) {
    let mut git = Command::new("git");
    git.args("-c user.name=t -c user.email=t@example.org -c commit.gpgsign=false".split(' '));
    git.args(words.split(' ')).current_dir(folder.root());
    run(git, "").exits(0);
}

/// The folder as a repository, with all that it holds in one commit on `main`.
fn committed(folder: Folder) -> Folder {
    for words in ["init -q -b main", "add .", "commit -qm rules"] {
        git(&folder, words);
    }
    folder
}
