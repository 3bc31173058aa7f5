use serde_json::json;

use super::project;
use crate::support::{Folder, column, item, shell};

#[test]
fn our_own_documents_are_supported_and_cite_every_source() {
    let report = shell("audit --format json").exits(0).json();
    assert_eq!(report["sources"], json!([]));
    let standing = |id| &item(&report["decisions"], "id", id)["standing"];
    assert_eq!(
        ["deck.order", "cante.per-trick", "cante.once"].map(standing),
        ["agreed", "contested", "ours"]
    );
    Folder::new().shell("audit").exits(0).says("0 unsupported");
}

#[test]
fn copies_are_one_witness_and_second_hand_ones_are_marked() {
    project()
        .shell("audit")
        .exits(0)
        .says("take.most 3 contested for: club (one witness with leaflet), book; against: aunt (says 4; second-hand, through book)")
        .says("start ours reason: Somebody has to.");
}

#[test]
fn ids_in_another_case_and_numbers_in_quotes_change_nothing() {
    let folder = project();
    let clean = folder.shell("audit").exits(0).stdout;
    folder.edit("spec/sources.yaml", "copy_of: club", "copy_of: CLUB");
    folder.edit("spec/rules.md", "book: 3", "Book: '3'");
    assert_eq!(folder.shell("audit").exits(0).stdout, clean);
}

#[test]
fn a_ruling_with_no_source_and_no_reason_fails() {
    let folder = project();
    folder.edit("spec/rules.md", "ours: Somebody has to.\n", "");
    folder
        .shell("audit")
        .exits(1)
        .says("FAIL start spec/rules.md:17 unsupported");
}

#[test]
fn a_value_that_its_sources_all_deny_is_unsupported() {
    let folder = project();
    folder.edit("spec/rules.md", "value: 3", "value: 5");
    let report = folder.shell("audit --format json").exits(1).json();
    assert_eq!(report["decisions"][0]["standing"], "unsupported");
    assert_eq!(
        column(&report["decisions"][0]["against"], "source"),
        ["club", "book", "aunt"]
    );
}

#[test]
fn a_source_that_nothing_cites_is_a_warning() {
    let folder = project();
    folder.edit("spec/sources.yaml", "book:", "forum: A forum\nbook:");
    folder
        .shell("audit")
        .exits(0)
        .says("warn forum spec/sources.yaml:3 nothing cites this source");
}

#[test]
fn a_quote_must_be_in_the_local_copy() {
    let folder = project();
    folder.edit("spec/rules.md", "hasta tres", "hasta dos");
    folder
        .shell("audit")
        .exits(1)
        .says("spec/rules.md:9")
        .says("which is not in club.txt");
    std::fs::remove_file(folder.path("spec/club.txt")).unwrap();
    folder.shell("audit").exits(1).says("cannot be read");
}

#[test]
fn a_copy_that_has_changed_is_reported_and_other_line_ends_are_no_change() {
    let folder = project();
    folder.write("spec/club.txt", "hasta tres fichas del monton\r\n");
    // From `sha256sum`, of the same line with a line feed.
    let pinned =
        "file: club.txt, sha256: 70f2a671f324d251b0f053c48f21e3d7b22c935238a4bf4d055ef06b602d9d51";
    folder.edit("spec/sources.yaml", "file: club.txt", pinned);
    folder.shell("audit").exits(0).never_says("club.txt");
    folder.write("spec/club.txt", "hasta tres fichas del monton, o cuatro\n");
    folder
        .shell("audit")
        .exits(0)
        .says("club.txt has changed since it was cited");
}
