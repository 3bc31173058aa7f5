use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStderr, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use super::{RULES, project};
use crate::support::{Folder, command, renuncio, run};

fn commands() -> Vec<String> {
    let help = renuncio(&["--help"]).exits(0).stdout;
    let listed = help.lines().take_while(|line| *line != "Options:");
    let names: Vec<String> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .map(str::to_owned)
        .collect();
    assert!(names.len() >= 19, "{help}");
    names
}

#[test]
fn every_command_has_a_manual_page_and_completes() {
    let folder = Folder::new();
    folder.renuncio(&["man", "--out", "man1"]).exits(0);
    let script = renuncio(&["completions", "fish"]).exits(0).stdout;
    for name in commands() {
        assert!(
            folder
                .read(&format!("man1/renuncio-{name}.1"))
                .contains("SYNOPSIS")
        );
        assert!(script.contains(&format!("-a \"{name}\"")), "{name}");
    }
}

#[test]
fn a_near_miss_gets_a_suggestion() {
    for (args, meant) in [
        (&["chekc"][..], "check"),
        (&["fuzz", "--game", "chekers"], "checkers"),
        (&["fuzz", "--set", "cante.per-trik=2"], "cante.per-trick"),
        (&["check", "--only", "cante.per-trik"], "cante.per-trick"),
        (&["list", "--profile", "tornament"], "tournament"),
    ] {
        renuncio(args).exits(2).complains(meant);
    }
}

#[test]
fn a_pipe_gets_no_colour_and_no_bar_unless_asked() {
    let fuzz = ["fuzz", "--hands", "200"];
    let piped = renuncio(&fuzz).exits(0).never_says("\u{1b}");
    assert_eq!(piped.stderr, "");
    let with = |variables: &[&str]| {
        let mut command = command(&fuzz);
        command.envs(variables.iter().map(|name| (name, "1")));
        run(command, "").exits(0)
    };
    with(&["CLICOLOR_FORCE"]).says("\u{1b}[");
    with(&["CLICOLOR_FORCE", "NO_COLOR"]).never_says("\u{1b}");
}

#[test]
fn a_closed_pipe_ends_quietly_and_keeps_the_exit_code() {
    let folder = project();
    for (name, code) in [("list", 0), ("check", 1), ("man", 0), ("--help", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(&[name]).stdout(writer).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert_eq!(output.status.code(), Some(code), "{name}");
    }
}

/// A `check --watch` that is stopped even if the test fails.
struct Watcher(Child, Lines<BufReader<ChildStderr>>);

impl Watcher {
    /// What it says on stderr until it is waiting again.
    fn round(&mut self) -> String {
        let lines = self.1.by_ref().map(Result::unwrap);
        lines.take_while(|line| !line.contains("waiting")).collect()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn watch_outlasts_a_broken_document_and_ends_on_ctrl_c() {
    let folder = project();
    let save = |text: &str| {
        let draft = folder.write(".draft", text);
        std::fs::rename(draft, folder.path("spec/rules.md")).unwrap();
    };
    let mut command = folder.command(&["check", "--watch", "--junit", "junit.xml"]);
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let stderr = BufReader::new(child.stderr.take().unwrap()).lines();
    let mut watcher = Watcher(child, stderr);
    watcher.round();
    assert!(folder.read("junit.xml").contains("<failure"));

    save(&RULES.replace("examples", "exampels"));
    assert!(watcher.round().contains("exampels"));

    save(&RULES.replace("[1c, 3c,", "[11c, 3c,"));
    assert!(watcher.round().contains("rules.md changed"));
    assert!(!folder.read("junit.xml").contains("<failure"));

    kill_process(Pid::from_child(&watcher.0), Signal::INT).unwrap();
    assert_eq!(watcher.0.wait().unwrap().code(), Some(130));
}
