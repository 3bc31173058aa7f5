//! Each kind of step passes on a server that obeys it, and fails on one that is off by the least.

use super::puppet::{TOKEN, check, decision, status};

/// Steps with `?` in them, then what makes them hold, then each thing that must not.
const CASES: &[(&str, &str, &[&str])] = &[
    (
        "ana sends: {say: {a: 1, b: 2}}\nana gets: {a: ?}",
        "1",
        &["2"],
    ),
    ("ana hears: 1\nana hears: 2\nana gets next: ?", "1", &["2"]),
    (
        "ana hears: 1\nana hears: 2\nana gets: ?\nana gets: 2",
        "1",
        &["2"],
    ),
    (
        "ana hears: 1\nana hears: 2\nana gets last: as $n\ncheck $n: ?",
        "2",
        &["1"],
    ),
    ("ana hears: 1\nana gets no: ?", "2", &["1"]),
    (
        "ana hears: 1\n?\nana gets nothing",
        "ana catches up",
        &["mark"],
    ),
    (
        "ana sends text: not json\nana gets: ?",
        "not json",
        &["json"],
    ),
    (
        "ana hears: {frame: 1, delay: ?}\nat 20s, ana gets: 1",
        "20000",
        &["19999", "20001"],
    ),
    (
        "wait 5s\nana hears: {frame: 1, delay: ?}\nafter 8s, ana gets: 1",
        "8000",
        &["7999", "8001", "3000"],
    ),
    (
        "ana hears: {frame: 1, delay: ?}\nwithin 30m, ana gets: 1",
        "1800000",
        &["1800001"],
    ),
    (
        "ana hears: {frame: 1, delay: ?}\nfor 10s, ana gets nothing",
        "10001",
        &["10000"],
    ),
    (
        "ana hears: {frame: 1, delay: ?}\nwait until just before 4s\nana gets nothing\nwait until 4s\nana gets: 1",
        "4000",
        &["3999", "4001"],
    ),
    (
        "wait 1s\nmark x\nwait 1s\nmark\nana hears: {frame: 1, delay: 2000}\nat 3s?, ana gets: 1",
        " after x",
        &[""],
    ),
    (
        "ana sends: {close: 1009}\nana is dropped: {code: ?}",
        "1009",
        &["1000"],
    ),
    (
        "ana hears: 1\nana drops\nana connects\n?",
        "ana gets nothing",
        &["ana gets: 1"],
    ),
    (
        "ana hears: 7\nana gets: as $n\ncheck $n + 1: ?",
        "8",
        &["7"],
    ),
    (
        "ben connects\nall hear: $me\nall get: as $me.word\ncheck $ben.word: ?",
        "ben",
        &["ana"],
    ),
    (
        "ben connects\nana hears: 1\n? get: 1",
        "ana",
        &["all", "ben"],
    ),
    (
        "repeat ?: [ana hears: 1]\nana gets: 1\nana gets: 1\nana gets nothing",
        "2",
        &["1", "3"],
    ),
    ("for $x in 1, 2: [ana hears: $x]\nana gets: ?", "2", &["3"]),
    (
        "ana answers: {on: {q: as $q}, with: {say: {a: $q}}}\n?\nana sends: {say: {q: 5}}\nana gets: {a: 5}",
        "mark",
        &["ana stops answering"],
    ),
];

#[test]
fn every_step_tells_right_from_wrong() {
    let mut document = String::new();
    let mut expected = Vec::new();
    for (steps, right, wrongs) in CASES {
        let fillings = wrongs.iter().map(|wrong| (wrong, "fail"));
        for (filling, verdict) in fillings.chain([(right, "pass")]) {
            let (id, steps) = (format!("n{}", expected.len()), steps.replace('?', filling));
            document += &decision(&id, &steps);
            expected.push((id, steps, verdict));
        }
    }
    let report = check(&document, TOKEN, &["--format", "json"])
        .exits(1)
        .json();
    for (id, steps, verdict) in expected {
        assert_eq!(status(&report, &id), verdict, "{steps}");
    }
}

#[test]
fn a_failure_shows_the_step_the_frames_and_not_the_token() {
    let steps = "ana hears: {frame: {turn: over}, delay: 19999}\nat 20s, ana gets: {turn: over}";
    check(&decision("timer", steps), TOKEN, &[])
        .exits(1)
        .says("at 20s, ana gets (rules.md:")
        .says("1 ms early")
        .says(r#"19.999 s ana <- {"turn":"over"}"#)
        .never_says(TOKEN);
}

#[test]
fn a_failure_points_at_what_the_eye_would_miss() {
    let fails = |steps: &str| check(&decision("wrong", steps), TOKEN, &[]).exits(1);
    fails("ana sends: {say: {seat: '1'}}\nana gets: {seat: 1}")
        .says("only the type differs")
        .never_says("(barrier)");
    fails("ana sends: {say: 1, in: 1}\nana gets: 2").never_says("(barrier)");
    let watch = "\n```yaml\nserver:\n  watch: [{decision: puppet.long, secrets: [KH]}]\n```\n";
    let long = "ana sends: {say: {log: {$repeat: [x, 5000]}, hands: [[], [KH]]}}";
    check(&(watch.to_owned() + &decision("long", long)), TOKEN, &[])
        .exits(1)
        .says("got KH at `hands[1][0]`")
        .says(r#""hands":[[],["KH"]]}"#);
}

#[test]
fn a_watch_fails_its_own_decision_whichever_scenario_leaks() {
    let watch = "
```yaml
server:
  watch:
    - decision: puppet.hidden
      secrets: [AH, KH]
      reset: [{deal: $any}]
      own: [{deal: as $round, hand: as $shown}]
      public: [{laid: as $shown}]
      never: [{seed: $any}]
```
";
    let verdict = |frames: &str| {
        let steps = format!("ben connects\nana sends: {{say: {{deal: 1, hand: [AH]}}}}\n{frames}");
        let document = [
            watch,
            &decision("hidden", "mark"),
            &decision("other", &steps),
        ]
        .concat();
        let report = check(&document, TOKEN, &["--format", "json"]).json();
        assert_eq!(status(&report, "other"), "pass");
        status(&report, "hidden")
    };
    assert_eq!(
        verdict("ana hears: you hold AH\nben sends: {say: {laid: KH}}\nben hears: KH"),
        "pass"
    );
    for leak in [
        "ana sends: {say: {debug: [{note: 'next: KH.'}]}}",
        "ben sends: {say: {AH: true}}",
        "ben sends: {say: {deal: 1, hand: [AH]}}",
        "ana sends: {say: {deal: 2, hand: []}}\nana hears: AH",
        "ana sends: {say: {seed: 7}}",
    ] {
        assert_eq!(verdict(leak), "fail", "{leak}");
    }
}
