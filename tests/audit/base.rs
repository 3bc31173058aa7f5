//! Which earlier documents `--base` compares with.

use std::fs;
use std::os::unix::fs::symlink;

use super::{RULES, committed, git, project};
use crate::support::{Folder, column};

fn rename(folder: &Folder, from: &str, to: &str) {
    let to = folder.root().join(to);
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    fs::rename(folder.path(from), to).unwrap();
}

/// Nothing has changed; and then an unbacked value in `document` is the one change.
#[track_caller]
fn finds_only_an_edit(folder: &Folder, flags: &str, document: &str) {
    let audit = || folder.shell(&format!("audit --base main --format json {flags}"));
    assert_eq!(column(&audit().exits(0).json()["changes"], "id"), [""; 0]);
    folder.edit(document, "value: 3", "value: 9");
    assert_eq!(
        column(&audit().exits(1).json()["changes"], "id"),
        ["take.most"]
    );
}

#[test]
fn what_the_base_has_gained_since_is_not_this_branchs_change() {
    let folder = committed(project());
    git(&folder, "branch topic");
    folder.edit("spec/rules.md", "younger", "older");
    git(&folder, "commit -qam older");
    git(&folder, "checkout -q topic");
    finds_only_an_edit(&folder, "", "spec/rules.md");
}

#[test]
fn with_no_shared_history_the_ref_itself_is_used_with_a_warning() {
    let folder = committed(project());
    git(&folder, "checkout -q --orphan shallow");
    git(&folder, "commit -qm alone");
    folder
        .shell("audit --base main")
        .exits(0)
        .complains("shares no commit with HEAD");
    finds_only_an_edit(&folder, "", "spec/rules.md");
}

#[test]
fn a_folder_is_followed_through_a_move_whether_or_not_git_was_told() {
    for is_committed in [false, true] {
        let folder = committed(project());
        git(&folder, "checkout -qb topic");
        rename(&folder, "spec", "docs/rules");
        if is_committed {
            git(&folder, "add -A");
            git(&folder, "commit -qm move");
        }
        finds_only_an_edit(&folder, "--spec docs/rules", "docs/rules/rules.md");
    }
}

#[test]
fn a_moved_folder_is_found_from_a_document_deep_inside_it() {
    let folder = project();
    rename(&folder, "spec/rules.md", "spec/play/rules.md");
    let folder = committed(folder);
    rename(&folder, "spec", "rules");
    finds_only_an_edit(&folder, "--spec ./rules/", "rules/play/rules.md");
}

#[test]
fn a_single_document_is_followed_through_a_new_name() {
    let folder = committed(project());
    rename(&folder, "spec/rules.md", "spec/nim.md");
    finds_only_an_edit(&folder, "--spec spec/nim.md", "spec/nim.md");
}

#[test]
fn a_link_to_a_document_or_to_a_folder_is_followed() {
    for (link, target) in [
        ("spec/rules.md", "../docs/rules.md"),
        ("spec/more", "../docs"),
    ] {
        let folder = project();
        rename(&folder, "spec/rules.md", "docs/rules.md");
        symlink(target, folder.path(link)).unwrap();
        symlink("../spec", folder.path("docs/circle")).unwrap();
        finds_only_an_edit(&committed(folder), "", "docs/rules.md");
    }
}

#[test]
fn a_link_is_followed_as_it_was_then() {
    let folder = project();
    rename(&folder, "spec", "first");
    for name in ["rules.md", "sources.yaml", "club.txt"] {
        folder.write(
            &format!("second/{name}"),
            folder.read(&format!("first/{name}")),
        );
    }
    folder.edit("second/rules.md", "value: 3", "value: 9");
    symlink("first", folder.path("spec")).unwrap();
    let folder = committed(folder);
    fs::remove_file(folder.path("spec")).unwrap();
    symlink("second", folder.path("spec")).unwrap();
    let report = folder
        .shell("audit --base main --format json")
        .exits(1)
        .json();
    assert_eq!(column(&report["changes"], "id"), ["take.most"]);
}

#[test]
fn a_document_outside_the_repository_has_no_earlier_version() {
    let (folder, elsewhere) = (project(), Folder::new());
    fs::remove_file(folder.path("spec/rules.md")).unwrap();
    symlink(
        elsewhere.write("rules.md", RULES),
        folder.path("spec/rules.md"),
    )
    .unwrap();
    committed(folder)
        .shell("audit --base main")
        .exits(2)
        .complains("spec/rules.md is a link that leads to no file of the repository");
}
