use super::project;
use crate::support::{BINARY, renuncio, run};

#[test]
fn junit_names_the_failing_line() {
    let folder = project();
    folder
        .renuncio(&["check", "--junit", "out/junit.xml"])
        .exits(1);
    let xml = folder.read("out/junit.xml");
    let case = |name: &str| {
        let start = format!(" name=\"{name}\"");
        xml.split("<testcase")
            .find(|case| case.starts_with(&start))
            .expect(name)
    };
    assert!(!case("trump-wins").contains("<failure"), "{xml}");
    assert!(case("three-high").contains("<failure"), "{xml}");
    assert!(
        case("three-high").contains(r#"file="spec/rules.md" line="11""#),
        "{xml}"
    );
}

#[test]
fn github_gets_an_annotation_from_the_workspace_root_and_a_summary() {
    let folder = project();
    folder.write("summary.md", "An earlier command\n");
    let mut command = folder.command(&["check", "--spec", ".", "--format", "json"]);
    command
        .current_dir(folder.path("spec"))
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_WORKSPACE", folder.root())
        .env("GITHUB_STEP_SUMMARY", folder.path("summary.md"));
    let report = run(command, "")
        .exits(1)
        .complains("::error file=spec/rules.md,line=11,title=three-high::")
        .never_says("title=trump-wins")
        .json();
    assert_eq!(report["passed"], false);
    let summary = folder.read("summary.md");
    assert!(
        summary.starts_with("An earlier command\n") && summary.contains("three"),
        "{summary}"
    );
}

#[test]
fn the_fingerprint_follows_the_values_in_force() {
    let stamp = |flags: &[&str]| {
        let fuzz = ["fuzz", "--hands", "1", "--seed", "7", "--format", "json"];
        renuncio(&[&fuzz, flags].concat()).exits(0).json()
    };
    let usual = stamp(&[]);
    assert_eq!(usual["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(usual["seed"], "7");
    assert_eq!(
        usual["rules"],
        stamp(&["--set", "cante.per-trick=1"])["rules"]
    );
    assert_ne!(
        usual["rules"],
        stamp(&["--set", "cante.per-trick=2"])["rules"]
    );
}

#[test]
fn replay_warns_of_a_record_made_under_other_rules() {
    let folder = super::Folder::new();
    let record = folder
        .renuncio(&["replay", "7", "--format", "json"])
        .exits(0);
    folder.write("hand.json", record.stdout);
    folder
        .renuncio(&["replay", "hand.json"])
        .exits(0)
        .never_says("other rules");
    folder
        .renuncio(&["replay", "hand.json", "--set", "cante.per-trick=2"])
        .complains("other rules");
}

#[test]
fn a_page_that_cannot_be_written_stops_the_run_before_it_starts() {
    let run = project()
        .renuncio(&["check", "--html", "spec"])
        .exits(2)
        .complains("cannot write spec: it is a folder");
    assert_eq!(run.stdout, "");
}

/// The limit on a file's size stands for a disk that is full.
#[test]
fn a_write_that_fails_leaves_the_old_file_whole() {
    for flags in ["--html old", "--junit old", "--known old --write-known"] {
        let folder = project();
        folder.write("old", "# as it was\n");
        let mut limited = std::process::Command::new("sh");
        let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" check {flags}");
        limited
            .args(["-c", &script, BINARY])
            .current_dir(folder.root());
        run(limited, "").exits(2).complains("cannot write old");
        assert_eq!(folder.read("old"), "# as it was\n", "{flags}");
        assert_eq!(folder.root().read_dir().unwrap().count(), 2);
    }
}

#[test]
fn a_report_can_be_written_to_a_stream() {
    project()
        .shell("check --junit /dev/stdout")
        .says("<testsuites");
}
