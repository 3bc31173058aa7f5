//! A seed decides each way of drawing in `servers/`, but for those that must stay unique.

use serde_json::Value;

use crate::support::{Folder, Run, repo};

const SERVERS: [(&str, &str); 2] = [("node", "draws.mjs"), ("python3", "draws.py")];

const DRAWS: &str = "
```yaml
server: {clock: preload}
```

## Chance [decision: chance]

```yaml
scenarios:
  - {seed: 1, steps: [ana requests: /first, server restarts, ana requests: /restarted]}
  - {seed: 1, steps: [ana requests: /again]}
  - {seed: 1, steps: [ana requests: /id, ana requests: /after-an-id]}
  - {seed: 2, steps: [ana requests: /other]}
```
";

const CROWD: &str = "
```yaml
server:
  clock: preload
  crowd: {players: [ana], start: ana draws, actions: {draws: 1}}
  sequences:
    draws:
      - $me requests: /draw
      - $me gets: {json: {numbers: {random: {$min: 0.05}}}}
```

## Chance [decision: chance]
";

fn run(folder: &Folder, words: &str, (program, file): (&str, &str), argument: &str) -> Run {
    let file = repo(&format!("tests/seeded/servers/{file}"));
    let server = format!("{program} {} {argument}", shell_words::quote(&file));
    folder.shell(&format!(
        "{words} --server-cmd {}",
        shell_words::quote(&server)
    ))
}

fn drawn_by(server: (&str, &str), argument: &str) -> impl Fn(&str) -> Value + use<> {
    let folder = Folder::new();
    folder.write("spec/rules.md", DRAWS);
    folder.write("node_modules/pg/index.js", "");
    folder.write("node_modules/sqlite3/index.js", "");
    run(&folder, "check", server, argument).exits(0);
    move |name| serde_json::from_str(&folder.read(&format!("{name}.json"))).unwrap()
}

#[track_caller]
fn assert_all_differ(one: &Value, other: &Value) {
    for (way, value) in one.as_object().unwrap() {
        assert_ne!(value, &other[way], "{way}");
    }
}

#[test]
#[ignore = "needs Node and Python"]
fn a_seed_decides_every_way_of_drawing() {
    for server in SERVERS {
        let drawn = drawn_by(server, "");
        let first = drawn("first");
        for kind in ["numbers", "ids"] {
            assert_eq!(first[kind], drawn("again")[kind]);
            assert_all_differ(&first[kind], &drawn("other")[kind]);
            assert_all_differ(&first[kind], &drawn("restarted")[kind]);
        }
        assert_eq!(first["numbers"], drawn("after-an-id")["numbers"]);
        assert_all_differ(&first["system"], &drawn("again")["system"]);
        assert_eq!(first["chosen"], drawn("other")["chosen"]);

        assert_eq!(first["ids"]["uuid"].as_str().unwrap().as_bytes()[14], b'4');
        for (die, face) in (0..2).flat_map(|die| (1..=6).map(move |face| (die, face))) {
            let rolls = first["dice"].as_array().unwrap().iter();
            let times = rolls.filter(|roll| roll[die] == face).count();
            assert!((65..135).contains(&times), "{times} of 600 show {face}");
        }
    }
}

#[test]
#[ignore = "needs Node and Python"]
fn a_server_whose_data_outlives_it_is_not_seeded() {
    for (server, database) in SERVERS
        .into_iter()
        .flat_map(|it| [(it, "remote"), (it, "kept.db")])
    {
        let drawn = drawn_by(server, database);
        let (mut first, again) = (drawn("first"), drawn("again"));
        // This was drawn before anything was known of a database.
        first["numbers"]["early"].take();
        for kind in ["numbers", "ids"] {
            assert_all_differ(&first[kind], &again[kind]);
        }
    }
}

#[test]
#[ignore = "needs Node and Python"]
fn a_database_that_is_new_for_each_run_is_no_obstacle() {
    for (program, file) in SERVERS {
        let vouched = format!("env RENUNCIO_FRESH_STORE=1 {program}");
        for (program, database) in [(program, "{data}/new.db"), (&vouched, "remote")] {
            let drawn = drawn_by((program, file), database);
            for kind in ["numbers", "ids"] {
                assert_eq!(drawn("first")[kind], drawn("again")[kind]);
            }
        }
    }
}

#[test]
#[ignore = "needs Node and Python"]
fn what_simulate_prints_fails_again() {
    for server in SERVERS {
        let folder = Folder::new();
        folder.write("spec/rules.md", CROWD);
        let simulate = "simulate --runs 6 --actions 10 --format json";
        let report = run(&folder, simulate, server, "").exits(1).json();
        assert_eq!(report["failure"]["failed_replays"], 3, "{report}");
        let scenario = report["failure"]["scenario"].as_str().unwrap();
        folder.write(
            "spec/rules.md",
            format!("{CROWD}\n```yaml\n{scenario}```\n"),
        );
        let checked = run(&folder, "check", server, "").exits(1);
        checked.says(&format!(
            "seed: {}",
            report["failure"]["seed"].as_str().unwrap()
        ));
    }
}

#[test]
fn a_seed_that_is_no_number_is_refused() {
    let folder = Folder::new();
    folder.write("spec/rules.md", DRAWS.replace("seed: 2", "seed: two"));
    let checked = run(&folder, "check", SERVERS[0], "").exits(2);
    checked.complains("rules.md:13: `two` is not a seed");
}
