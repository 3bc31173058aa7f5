//! The steps of `action.yml`, run by bash as GitHub's runner would run them.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{Folder, repo, run};

/// The script of the step whose name starts with `name`.
fn script(name: &str) -> String {
    let action = fs::read_to_string(repo("action.yml")).unwrap();
    let step = action.split_once(&format!("name: {name}")).unwrap().1;
    let lines = step.split_once("run: |\n").unwrap().1.lines();
    let lines = lines.map_while(|line| line.strip_prefix("        "));
    lines.collect::<Vec<_>>().join("\n")
}

fn write_tool(folder: &Folder, name: &str, script: &str) {
    let path = folder.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_binary_is_cached_for_one_system_and_one_way_of_building_it() {
    let folder = Folder::new();
    for path in "Cargo.toml Cargo.lock src/a spec/a fixtures/a examples/a packages/a".split(' ') {
        folder.write(path, "");
    }
    let key = |[glibc, mac, flags, build]: [&str; 4]| {
        write_tool(&folder, "getconf", &format!("echo {glibc}"));
        write_tool(&folder, "sw_vers", &format!("echo {mac}"));
        folder.write(".cargo/config.toml", flags);
        folder.write("build.rs", build);
        let mut bash = Command::new("bash");
        bash.args(["-eo", "pipefail", "-c", &script("Identify this version")])
            .env("PATH", format!("{}:/usr/bin:/bin", folder.path("bin")))
            .env("GITHUB_ACTION_PATH", folder.root())
            .env("GITHUB_OUTPUT", folder.write("output", ""));
        run(bash, "").exits(0);
        folder.read("output")
    };
    let first = key(["1"; 4]);
    assert_eq!(key(["1"; 4]), first);
    for changed in 0..4 {
        let mut parts = ["1"; 4];
        parts[changed] = "2";
        assert_ne!(key(parts), first, "{parts:?}");
    }
}

#[test]
fn a_version_with_no_release_goes_on_to_the_build() {
    let folder = Folder::new();
    let mut bash = Command::new("bash");
    bash.args(["-eo", "pipefail", "-c", &script("Fetch renuncio")])
        .env("GITHUB_ACTION_PATH", repo(""))
        .env("RELEASE", format!("file://{}", folder.path("none")))
        .env("RUNNER_TEMP", folder.root());
    run(bash, "").exits(0);
    assert!(!folder.root().join("renuncio/bin/renuncio").exists());
}

#[test]
fn the_build_sees_nothing_of_the_games_own_toolchain() {
    let folder = Folder::new();
    folder.write(
        "checkout/rust-toolchain.toml",
        "[toolchain]\nchannel = \"1.60\"\n",
    );
    folder.write("temp/path", "");
    for tool in ["cargo", "rustup"] {
        let says = r#"echo "${0##*/} $1 in ${PWD##*/} with [$RUSTUP_TOOLCHAIN] [$RUSTFLAGS]""#;
        write_tool(&folder, tool, says);
    }
    let mut bash = Command::new("bash");
    bash.args(["-eo", "pipefail", "-c", &script("Build renuncio")])
        .current_dir(folder.path("checkout"))
        .env("PATH", format!("{}:/usr/bin:/bin", folder.path("bin")))
        .env("GITHUB_ACTION_PATH", repo(""))
        .env("GITHUB_PATH", folder.path("temp/path"))
        .env("RUNNER_TEMP", folder.path("temp"))
        .envs([("RUSTUP_TOOLCHAIN", "1.60"), ("RUSTFLAGS", "-Dwarnings")]);
    let ours = env!("CARGO_PKG_RUST_VERSION");
    run(bash, "")
        .exits(0)
        .says(&format!("cargo install in temp with [{ours}] []"));
}
