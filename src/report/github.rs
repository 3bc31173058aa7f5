//! What GitHub Actions reads: annotations in the log, and a step summary.

use std::path::Path;

use super::{Case, Sheet, Status, markdown, one_line, plural, text};
use crate::base::text::abridged;

/// GitHub keeps this many errors for a step, and as many warnings. It drops the rest in silence.
const MAX_ANNOTATIONS: usize = 10;
const MAX_ANNOTATION_CHARS: usize = 4_000;
/// GitHub drops a step's whole summary past this size.
const MAX_SUMMARY_BYTES: usize = 1 << 20;

/// A workflow command for each failure and warning. Paths are made relative to `workspace`.
pub fn annotations(sheet: &Sheet, workspace: Option<&Path>) -> String {
    let of_status = |status| {
        sheet
            .outline
            .cases()
            .filter(move |case| case.status == status)
    };
    let mut lines = String::new();
    for (status, level, noun) in [
        (Status::Fail, "error", "more failure"),
        (Status::Warn, "warning", "more warning"),
    ] {
        let cases: Vec<_> = of_status(status).collect();
        // If they do not all fit, the last annotation names the rest.
        let (shown, rest) = cases.split_at(match cases.len() {
            all @ ..=MAX_ANNOTATIONS => all,
            _ => MAX_ANNOTATIONS - 1,
        });
        lines.extend(
            shown
                .iter()
                .map(|case| annotate(level, case, sheet, workspace)),
        );
        if !rest.is_empty() {
            let names: Vec<_> = rest.iter().map(|case| one_line(&case.name)).collect();
            let title = plural(rest.len() as u64, noun);
            lines += &annotation(
                level,
                &title,
                None,
                &format!("See the log for {}", names.join(", ")),
            );
        }
    }
    if !sheet.passed && of_status(Status::Fail).next().is_none() {
        let title = format!("renuncio {}", sheet.stamp.command);
        let verdict = one_line(sheet.outline.verdict_text().unwrap_or("failed"));
        lines += &annotation("error", &title, None, &verdict);
    }
    lines
}

fn annotate(level: &str, case: &Case, sheet: &Sheet, workspace: Option<&Path>) -> String {
    let place = (case.place.as_ref()).map(|(file, line)| (in_workspace(file, workspace), *line));
    let body = text::plain(&case.body.blocks, sheet.language);
    let message = format!("{}\n{body}", one_line(&case.summary));
    annotation(level, &case.name, place, message.trim())
}

fn annotation(level: &str, title: &str, place: Option<(String, usize)>, message: &str) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| {
        data(&one_line(text))
            .replace(':', "%3A")
            .replace(',', "%2C")
    };
    let place = match place {
        Some((file, 0)) => format!("file={},", property(&file)),
        Some((file, line)) => format!("file={},line={line},", property(&file)),
        None => String::new(),
    };
    format!(
        "::{level} {place}title={}::{}\n",
        property(title),
        data(&abridged(message, MAX_ANNOTATION_CHARS))
    )
}

/// GitHub finds a file by its path from the root of the checkout, wherever the step ran.
fn in_workspace(file: &str, workspace: Option<&Path>) -> String {
    let relative = || {
        let path = Path::new(file).canonicalize().ok()?;
        let inside = path.strip_prefix(workspace?.canonicalize().ok()?).ok()?;
        Some(inside.display().to_string())
    };
    relative().unwrap_or_else(|| file.to_owned())
}

/// The report for a step's summary that holds `used_bytes` already.
/// It takes half of what is left at most, since the step may run more commands.
pub fn summary(sheet: &Sheet, used_bytes: usize) -> String {
    markdown::render(sheet, MAX_SUMMARY_BYTES.saturating_sub(used_bytes) / 2)
}

/// The runner obeys a line that starts with `::` or holds `##[`, whoever wrote it. This keeps an
/// engine's words from being such a command. JSON still means the same afterwards.
pub fn disarm(output: &str) -> String {
    let disarm_line = |line: &str| match line.trim_start().starts_with("::") {
        true => line.replacen("::", "\\::", 1),
        false => line.to_owned(),
    };
    let lines: String = output.split_inclusive('\n').map(disarm_line).collect();
    lines.replace("##[", "##\\u005b")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_annotation_is_one_line_whatever_it_holds() {
        let line = annotation("error", "a, b: c", Some(("r,1.md".into(), 7)), "50 %\n::x");
        assert_eq!(
            line,
            "::error file=r%2C1.md,line=7,title=a%2C b%3A c::50 %25%0A::x\n"
        );
    }

    #[test]
    fn output_holds_no_command() {
        assert_eq!(disarm("a::b\n  ::error::x\n"), "a::b\n  \\::error::x\n");
        let json = disarm(r###""##[error]x""###);
        assert!(!json.contains("##["));
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), "##[error]x");
    }
}
