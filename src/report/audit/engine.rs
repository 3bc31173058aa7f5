//! Which rules an outside engine plays by.

use super::VALUE_WIDTH;
use crate::base::text::abridged;
use crate::commands::audit::{Played, Survey, Verdict};
use crate::report::{Case, Outline, Status, Table, finding, plural};
use crate::spec::show;

pub fn outline(survey: &Survey) -> Outline {
    let mut outline = Outline::new();
    let shown = |value| abridged(&show(value), VALUE_WIDTH);
    let rows: Vec<_> = (survey.decisions.iter())
        .filter_map(|played| {
            let plays = match &played.verdict {
                Verdict::Plays { plays } => shown(plays),
                Verdict::NoOption { .. } => "no option".to_owned(),
                Verdict::NotTested => return None,
            };
            let ours = played.value.as_ref().map(shown).unwrap_or_default();
            let mark = if follows_the_rules(played) {
                ""
            } else {
                "differs"
            };
            Some([played.id.clone(), ours, plays, mark.to_owned()])
        })
        .collect();
    if !rows.is_empty() {
        let answers = plural(survey.replies, "answer");
        outline
            .heading(format!("What {} plays, from {answers}", survey.name))
            .table(Table::new(["Decision", "The rules", "The engine", ""]).rows(rows));
    }
    for played in &survey.decisions {
        outline.case(case(played));
    }
    let untested = survey
        .decisions
        .iter()
        .filter(|played| matches!(played.verdict, Verdict::NotTested));
    let untested: Vec<_> = untested.map(|played| played.id.as_str()).collect();
    if !untested.is_empty() {
        outline.status(
            Status::Skip,
            format!(
                "not tested, as nothing that it was asked shows the value: {}",
                untested.join(", ")
            ),
        );
    }
    for nearest in &survey.nearest_profiles {
        let title = nearest
            .title
            .as_ref()
            .map(|title| format!(" ({title})"))
            .unwrap_or_default();
        let except = match nearest.differs_in.join(", ") {
            none if none.is_empty() => none,
            ids => format!(", except in {ids}"),
        };
        outline.paragraph(format!(
            "Nearest profile of {}: `{}`{title}{except}",
            nearest.game, nearest.profile
        ));
    }
    for found in &survey.failures {
        outline.case(finding::case(found));
    }
    outline
}

pub fn verdict(survey: &Survey) -> String {
    if survey.failures.iter().any(|found| found.trouble.is_some()) {
        return "The engine broke down".to_owned();
    }
    let number = |wanted| {
        survey
            .decisions
            .iter()
            .filter(|played| status(played) == wanted)
            .count()
    };
    let mut verdict = format!(
        "The engine plays {} as ruled, {} by another option and {} by no option",
        plural(number(Status::Pass) as u64, "value"),
        number(Status::Warn),
        number(Status::Fail)
    );
    if let untested @ 1.. = number(Status::Skip) {
        verdict += &format!(", with {untested} not tested");
    }
    if let faults @ 1.. = survey.failures.len() as u64 {
        verdict += &format!("; it has {}", plural(faults, "other fault"));
    }
    verdict
}

fn follows_the_rules(played: &Played) -> bool {
    matches!(&played.verdict, Verdict::Plays { plays } if Some(plays) == played.value.as_ref())
}

fn status(played: &Played) -> Status {
    match played.verdict {
        Verdict::Plays { .. } if follows_the_rules(played) => Status::Pass,
        Verdict::Plays { .. } => Status::Warn,
        Verdict::NoOption { .. } => Status::Fail,
        Verdict::NotTested => Status::Skip,
    }
}

fn case(played: &Played) -> Case {
    let case = Case::new(status(played), &played.id).at(&played.file, played.line);
    match &played.verdict {
        Verdict::Plays { plays } => case.summary(finding::plays(plays)).quiet(),
        Verdict::NotTested => case
            .summary("not tested: nothing that the engine was asked shows the value")
            .quiet(),
        Verdict::NoOption {
            request,
            expected,
            under,
            actual,
            untested,
            cause,
            reproduce,
        } => {
            let mut body = Outline::new();
            if let Some(cause) = cause {
                body.fact("Cause", cause);
            }
            body.fact("Request", finding::json(request))
                .fact("Expected", finding::json(expected.as_ref()));
            if !under.is_empty() {
                let values = under
                    .iter()
                    .map(|(id, value)| format!("{id}={}", show(value)));
                body.fact("Under", values.collect::<Vec<_>>().join(", "));
            }
            body.fact("Actual", finding::json(actual.as_ref()));
            if let Some(command) = reproduce {
                body.command("Reproduce", command);
            }
            if untested.is_empty() {
                return case.summary("this engine matches no option").body(body);
            }
            let options: Vec<_> = untested.iter().map(show).collect();
            body.fact(
                "Not tested",
                format!("{}, for want of a `when` example", options.join(", ")),
            );
            case.summary("this engine matches no option that has examples")
                .body(body)
        }
    }
}
