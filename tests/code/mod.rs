//! Rule code as a maker meets it: in `check`, `fuzz` and `prove`.

mod alone;
mod chance;
mod climbing;
mod following;
mod gauges;
mod like_node;
mod memo;
mod operations;
mod replay;
mod secrets;

use crate::support::Folder;

/// The whole game that the manual gives, so that the manual is tested too.
fn high_card() -> &'static str {
    let manual = include_str!("../../docs/rule-code.md");
    let (_, section) = manual.split_once("## A whole game").unwrap();
    let (_, rest) = section.split_once("````markdown\n").unwrap();
    rest.split_once("````").unwrap().0
}

fn project(rules: &str) -> Folder {
    let folder = Folder::new();
    folder.write("spec/rules.md", rules);
    folder
}

fn decision(id: &str, code: &str) -> String {
    format!("\n## A rule [decision: {id}]\n\n```js rule\n{code}\n```\n")
}
