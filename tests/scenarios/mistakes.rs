//! A mistake in a scenario stops the run before it starts, and names its line.

use super::puppet::{TOKEN, check, decision};

#[test]
fn each_mistake_is_named_at_its_line() {
    for (step, cause) in [
        ("ana snds: 1", "unknown step or sequence `snds`"),
        ("ben gets: 1", "unknown client `ben`"),
        ("ana sends: $nothing", "unknown value `nothing`"),
        ("ana gets: {$matches: '(a'}", "in `$matches`"),
        ("ana gets: {$matches: 'a{1000}{1000}'}", "size limit"),
        ("ana gets: {$matches: ''}", "every text matches"),
        ("ana gets: {$ana.socket_id: 1}", "has no `socket_id`"),
        ("ana gets: {$mim: 1}", "unknown matcher `$mim`"),
        ("ana sends", "needs a value"),
        ("ana hears", "needs a value for `frame`"),
        (
            "ana hears: {frame: 1, dealy: 2}",
            "unknown parameter `dealy`",
        ),
        ("wait 20", "is not a duration"),
        ("wait until 1s after never", "unknown mark `never`"),
        ("at 1s, ana drops", "go with `gets`"),
        ("repeat 999999999999: [mark]", "at most 100000 steps"),
        ("ana sends: {$repeat: [x, 99999999999]}", "over 16 MiB"),
    ] {
        check(&decision("wrong", step), TOKEN, &[])
            .exits(2)
            .complains("rules.md:30")
            .complains(cause);
    }
}

#[test]
fn a_sequence_that_calls_itself_is_refused() {
    let block = "\n```yaml\nserver:\n  sequences:\n    loops: [loops]\n```\n";
    check(&(block.to_owned() + &decision("loop", "loops")), TOKEN, &[])
        .exits(2)
        .complains("does a sequence call itself?");
}
