//! What `init` writes passes as it is written, and fails once its rules are broken.

use std::path::Path;
use std::process::Command;

use super::in_folder;
use crate::support::{BINARY, Folder, Run, run};

#[test]
fn nothing_is_overwritten() {
    let folder = Folder::new();
    folder.write("adapter.py", "mine");
    folder.write("spec/rules.md", "mine too");
    folder
        .renuncio(&["init", "--lang", "python"])
        .exits(0)
        .says("kept adapter.py")
        .says("2 files written");
    assert_eq!(folder.read("adapter.py"), "mine");
    assert_eq!(folder.read("spec/rules.md"), "mine too");
    assert!(folder.read("renuncio.toml").contains("python3 adapter.py"));
}

#[test]
fn an_adapter_that_imports_the_library_gets_it() {
    let folder = Folder::new();
    folder.write("adapter.py", "from renuncio import Game, serve");
    (folder.shell("init --lang python").exits(0))
        .says("kept adapter.py")
        .says("wrote renuncio.py");
}

#[test]
fn a_folder_that_cannot_be_made_is_an_error() {
    let folder = Folder::new();
    folder.write("taken", "");
    folder
        .renuncio(&["init", "taken"])
        .exits(2)
        .complains("cannot write taken/spec/rules.md");
}

const TAGGED: &str = "\u{feff}# Nim\r
## Taking [Decision: nim.take]\r
```js rule\r
rule.answer('nim \"take\"', ({ heap }) => ({ left: heap - 1 }));\r
```\r
```yaml\r
examples: [{ask: {op: 'nim \"take\"', heap: 3}, expect: {left: 2}}]\r
```\r
";

#[test]
fn a_tagged_rulebook_is_used_where_it_lies() {
    for arguments in [
        "",
        "--from docs/Nim.MD",
        "docs/Nim.MD",
        "--spec docs/Nim.MD",
    ] {
        let folder = Folder::new();
        folder.write("README.md", "Write `[decision: x]` to tag a rule.");
        folder.write("docs/Nim.MD", TAGGED);
        folder
            .shell(&format!("init {arguments}"))
            .exits(0)
            .says("kept docs/Nim.MD")
            .says("fill in adapter.mjs");
        assert_eq!(folder.read("docs/Nim.MD"), TAGGED);
        assert!(!folder.root().join("spec").exists());
        let adapter = folder.read("adapter.mjs");
        assert!(adapter.contains(r#"ops = {"nim \"take\"": unwritten}"#));
        folder.shell("check").exits(0).says("pass nim.take");
    }
}

#[test]
fn a_rulebook_of_plain_prose_gets_a_model_beside_it() {
    for (rulebook, model) in [
        ("Règles.md", "spec/rules.md"),
        ("spec/rules.md", "spec/starter.md"),
    ] {
        let folder = Folder::new();
        folder.write(rulebook, "Take one.");
        folder.shell("init").exits(0).says("is tagged yet");
        assert_eq!(folder.read(rulebook), "Take one.");
        assert!(folder.read(model).contains("Five Tricks"));
        folder.shell("init").exits(0).says("0 files written");
        folder.shell("list").exits(0).says("trick.winner");
    }
}

#[test]
fn each_example_passes_with_no_engine() {
    for example in ["Hearts", "uno", "holdem", "tic-tac-toe"] {
        let folder = Folder::new();
        folder
            .renuncio(&["init", "--from", example])
            .exits(0)
            .says("renuncio check");
        folder.shell("check --hands 1").exits(0);
    }
}

#[test]
fn an_example_is_not_mixed_with_other_rules() {
    let folder = Folder::new();
    folder
        .shell("init --from haerts")
        .exits(2)
        .complains("hearts, uno");
    folder.shell("init --from uno").exits(0);
    folder
        .shell("init --from uno")
        .exits(0)
        .says("0 files written");
    folder
        .shell("init --from hearts")
        .exits(2)
        .complains("holds other rules");
}

/// Runs the steps of the workflow that come after the install.
fn run_workflow(folder: &Folder) -> Run {
    let workflow = folder.read(".github/workflows/renuncio.yml");
    let lines = workflow
        .lines()
        .skip_while(|line| !line.contains("cargo install"));
    let commands = lines.skip(1).filter_map(|line| {
        (line.strip_prefix("      - run: ")).or(line.strip_prefix("          "))
    });
    let bin = Path::new(BINARY).parent().unwrap().display();
    let mut bash = Command::new("bash");
    bash.args(["-ec", &commands.collect::<Vec<_>>().join("\n")])
        .current_dir(folder.root())
        .env("GITHUB_ACTIONS", "false")
        .env("PATH", format!("{bin}:/usr/bin:/bin"));
    run(bash, "")
}

#[test]
fn the_workflow_asks_no_game_of_rules_that_only_answer() {
    let folder = Folder::new();
    folder.write("RULES.md", TAGGED);
    folder.shell("init").exits(0).never_says("fuzz");
    run_workflow(&folder).exits(0).says("pass nim.take");
    folder.write("RULES.md", TAGGED.replace("heap - 1", "heap"));
    run_workflow(&folder).exits(1).says("FAIL nim.take");
}

#[test]
fn the_workflow_of_examples_that_nothing_answers_waits_for_the_engine() {
    let code = &TAGGED[TAGGED.find("```js").unwrap()..TAGGED.find("```yaml").unwrap()];
    for other_code in ["", &code.replace("take", "put")] {
        let folder = Folder::new();
        folder.write("RULES.md", TAGGED.replace(code, other_code));
        folder.shell("init").exits(0);
        (run_workflow(&folder).exits(0))
            .says("::warning::No rule was tested")
            .never_says("pass");
        let settings = folder.read("renuncio.toml");
        folder.write(
            "renuncio.toml",
            settings.replace("# engine = \"node", "engine = \"false"),
        );
        run_workflow(&folder).exits(1).never_says("::warning::");
    }
}

/// Runs the commands of the starter's own workflow, and then breaks the rule of the trick.
fn starter_passes_until_broken(language: &str, adapter: &str, right: &str, wrong: &str) {
    let folder = Folder::new();
    folder.renuncio(&["init", "--lang", language]).exits(0);
    assert!(folder.read("rule.d.ts").contains("declare const rule"));
    let workflow = folder.read(".github/workflows/renuncio.yml");
    let steps = workflow
        .lines()
        .filter_map(|line| line.trim().strip_prefix("- run: "));
    let steps: Vec<&str> = steps.filter(|step| step.starts_with("renuncio")).collect();
    assert_eq!(steps.len(), 2);
    for step in steps {
        let run = in_folder(folder.root(), step)
            .exits(0)
            .never_says("cuatrola");
        // The engine deals, so a fuzz has no use for the code of the deal.
        let mut skipped = run.stdout.lines().filter(|line| line.starts_with("skip"));
        assert!(skipped.all(|line| line.contains("deal.cards")), "{run}");
    }
    in_folder(folder.root(), "renuncio audit").exits(0);
    in_folder(folder.root(), "renuncio mutants").exits(0);
    folder.write(adapter, folder.read(adapter).replace(right, wrong));
    in_folder(folder.root(), "renuncio check")
        .exits(1)
        .says("FAIL trick.winner");
}

#[test]
#[ignore = "needs Node"]
fn the_javascript_starter() {
    starter_passes_until_broken(
        "js",
        "adapter.mjs",
        "reply[0] > led[0]",
        "reply[0] < led[0]",
    );
}

#[test]
#[ignore = "needs Python"]
fn the_python_starter() {
    starter_passes_until_broken(
        "python",
        "adapter.py",
        "reply[0] > led[0]",
        "reply[0] < led[0]",
    );
}
