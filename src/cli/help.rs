//! The first page of `--help`, with the everyday commands first.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Every day", &["init", "check", "fuzz", "replay", "list"]),
    (
        "Testing the rules themselves",
        &["audit", "mutants", "prove"],
    ),
    ("Testing a server", &["simulate", "load"]),
    ("Measuring a game", &["stats", "arena", "perft"]),
    (
        "For the built-in games",
        &["adapter", "serve", "solve", "daily", "find-seed"],
    ),
    ("Other", &["merge", "completions", "man"]),
];

const EXAMPLES: &str = "\
Examples:
  renuncio init --lang python                 Start on a game of your own
  renuncio check                              Test every decision of the rules
  renuncio check --engine 'node adapter.js'   Test your engine against the rules
  renuncio replay 918273                      See the game of a bug report
  renuncio audit --base origin/main           Weigh a change of rule

`renuncio COMMAND --help` gives the flags of a command, and more examples.

Exit codes:
  0    Everything that was checked holds
  1    Something under test does not conform
  2    The run could not be made
  130  The run was interrupted";

/// clap puts all commands under one heading, so the list is written here.
pub fn with_groups(root: Command) -> Command {
    let styles = root.get_styles();
    let (heading, literal) = (*styles.get_header(), *styles.get_literal());
    let mut page = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (title, names) in GROUPS {
        let _ = write!(page, "\n{heading}{title}:{heading:#}\n");
        for command in names.iter().filter_map(|name| root.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about());
            let about = about.map(ToString::to_string).unwrap_or_default();
            let _ = writeln!(page, "  {literal}{name:<11}{literal:#}  {about}");
        }
    }
    let _ = write!(
        page,
        "\n{heading}Options:{heading:#}\n{{options}}{{after-help}}"
    );
    root.help_template(page).after_help(EXAMPLES)
}

#[cfg(test)]
mod tests {
    use super::super::definition;

    #[test]
    fn every_command_is_listed_once_on_a_line_that_fits() {
        let page = definition().render_help().to_string();
        for command in definition().get_subcommands() {
            let start = format!("  {} ", command.get_name());
            let lines: Vec<_> = page.lines().filter(|it| it.starts_with(&start)).collect();
            assert_eq!(lines.len(), usize::from(!command.is_hide_set()), "{start}");
            assert!(lines.iter().all(|line| line.len() <= 100), "{lines:?}");
        }
        assert!(page.find("  check ") < page.find("  audit "));
        assert!(page.contains("--spec"), "{page}");
    }
}
