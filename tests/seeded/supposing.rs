//! `suppose` plays a scenario again until chance suits it.

use crate::support::{Folder, Run};

fn check(steps: &str) -> Run {
    let folder = Folder::new();
    let draws = "
    draws:
      - ana connects
      - ana sends: {type: guest}
      - ana gets: {type: welcome, token: as $token_of_ana}";
    folder.write(
        "spec/rules.md",
        format!(
            "```yaml\nserver:\n  sequences:{draws}\n```\n\n## Chance [decision: chance]\n\n\
             ```yaml\nscenarios:\n  - steps: [draws, {steps}]\n```\n"
        ),
    );
    folder.shell("check")
}

const LOW: &str = "$token_of_ana: {$matches: '^[A-P]'}";

#[test]
fn the_steps_after_it_are_taken_where_it_holds() {
    for _ in 0..4 {
        check(&format!("suppose {LOW}, check {LOW}")).exits(0);
    }
    check(&format!("suppose {LOW}, check $world: never"))
        .exits(1)
        .says("check $world");
}

#[test]
fn what_never_comes_about_is_untested() {
    check("suppose $world: never")
        .exits(1)
        .says("held in none of 100 tries");
}
