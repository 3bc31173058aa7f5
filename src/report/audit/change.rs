//! Each decision that changed, and the tests that the change breaks.

use super::{VALUE_WIDTH, standing, witness};
use crate::base::text::abridged;
use crate::commands::audit::{Aspect, Backing, Breakage, Change, Comparison};
use crate::commands::decision_tests::Kind;
use crate::report::{Case, Outline, Status, Table, plural};
use crate::spec::show;

pub fn outline(comparison: &Comparison) -> Outline {
    let mut outline = Outline::new();
    for change in &comparison.changes {
        outline.case(case(change));
    }
    if comparison.shared_code_changed {
        outline.warning("Review: rule code that stands under no decision changed.");
    }
    if !comparison.changes.is_empty() || !comparison.games.is_empty() {
        add_breakage(&mut outline, &comparison.breakage);
    }
    outline
}

pub fn verdict(comparison: &Comparison) -> String {
    let changes = &comparison.changes;
    if changes.is_empty() {
        return match comparison.shared_code_changed
            || comparison.games.iter().any(|game| game.searched.is_some())
        {
            true => "No decision changed, but the rule code did".to_owned(),
            false => "No decision changed".to_owned(),
        };
    }
    let kinds = [
        (Status::Fail, "against the sources"),
        (Status::Warn, "to review"),
        (Status::Pass, "sound"),
    ];
    let counts = kinds.into_iter().filter_map(|(wanted, words)| {
        let number = changes
            .iter()
            .filter(|change| status(change) == wanted)
            .count();
        (number > 0).then(|| format!("{number} {words}"))
    });
    let counts: Vec<_> = counts.collect();
    format!(
        "{} changed: {}",
        plural(changes.len() as u64, "decision"),
        counts.join(", ")
    )
}

fn status(change: &Change) -> Status {
    if !change.is_allowed() {
        Status::Fail
    } else if change.review.is_some() || change.objection.is_some() {
        Status::Warn
    } else {
        Status::Pass
    }
}

fn case(change: &Change) -> Case {
    let mut body = Outline::new();
    let moved = change.changed.contains(&Aspect::Value);
    let old = change
        .old
        .as_ref()
        .filter(|_| moved || change.new.is_none());
    let is_new = moved || change.old.is_none();
    for (label, backing) in [
        ("Old", old),
        (if is_new { "New" } else { "Standing" }, change.new.as_ref()),
    ] {
        if let Some(backing) = backing {
            add_backing(&mut body, label, backing);
        }
    }
    if let Some([before, after]) = &change.wording {
        body.note("It said:")
            .quote(before)
            .note("It says:")
            .quote(after);
    }
    if let Some(review) = change.review {
        body.warning(format!("Review: {review}."));
    }
    if !change.is_allowed() {
        body.note("To keep it, write the value in the document with an `override:` that gives the reason.");
    }
    Case::new(status(change), &change.id)
        .at(&change.file, change.line)
        .summary(summary(change))
        .body(body)
}

fn summary(change: &Change) -> String {
    let value = |backing: &Option<Backing>| {
        let value = backing.as_ref().and_then(|backing| backing.value.as_ref());
        abridged(&value.map_or("none".to_owned(), show), 2 * VALUE_WIDTH)
    };
    let describe = |aspect: &Aspect| match aspect {
        Aspect::Added => "added".to_owned(),
        Aspect::Removed => "removed".to_owned(),
        Aspect::Value => format!("from `{}` to `{}`", value(&change.old), value(&change.new)),
        Aspect::Wording => "reworded".to_owned(),
        Aspect::Code => "other code".to_owned(),
        Aspect::Tests => "other tests".to_owned(),
        Aspect::Options => "other options".to_owned(),
        Aspect::Sources => "other sources".to_owned(),
    };
    let aspects = change
        .changed
        .iter()
        .map(describe)
        .collect::<Vec<_>>()
        .join(", ");
    match (change.objection, &change.override_reason) {
        (None, _) => aspects,
        (Some(objection), None) => format!("{aspects}: {objection}"),
        (Some(objection), Some(_)) => {
            format!("{aspects}: {objection}, and an override records why")
        }
    }
}

fn add_backing(body: &mut Outline, label: &str, backing: &Backing) {
    let value = backing
        .value
        .as_ref()
        .map(|value| format!("`{}`, ", show(value)));
    body.fact(
        label,
        format!("{}{}", value.unwrap_or_default(), standing(backing)),
    );
    for (side, witnesses) in [
        ("  for", &backing.in_favour),
        ("  against", &backing.against),
    ] {
        for (place, each) in witnesses.iter().enumerate() {
            let at = each
                .at
                .as_ref()
                .map(|at| format!(", at {at}"))
                .unwrap_or_default();
            body.fact(if place == 0 { side } else { "" }, witness(each) + &at);
        }
    }
    if let Some(reason) = &backing.reason {
        body.fact("  reason", reason);
    }
}

fn add_breakage(outline: &mut Outline, breakage: &Breakage) {
    outline.heading("What breaks");
    if breakage.failing_tests.is_empty() {
        outline.paragraph("No example or scenario that was run fails.");
    } else {
        let rows = breakage.failing_tests.iter().map(|broken| {
            let test = &broken.test;
            let kind = if test.kind == Kind::Example {
                "example"
            } else {
                "scenario"
            };
            [
                test.decision.clone(),
                format!("{kind} at {}:{}", test.file, test.line),
                (if broken.replaced {
                    "is replaced"
                } else {
                    "fails"
                })
                .to_owned(),
            ]
        });
        outline.table(
            Table::new(["Decision", "Test that no longer holds", "In `check` it"]).rows(rows),
        );
    }
    if breakage.skipped_tests > 0 {
        let tests = plural(breakage.skipped_tests, "test");
        outline.status(
            Status::Skip,
            format!("{tests} that only `check` can run, with your engine or server"),
        );
    }
    let records = &breakage.failing_records;
    if breakage.records_replayed > 0 {
        let replayed = plural(breakage.records_replayed, "pinned record");
        outline.paragraph(format!("Of {replayed}, {} diverge.", records.len()));
    }
    if let Some(skipped) = breakage.records_skipped {
        let records = plural(skipped, "pinned record");
        outline.status(
            Status::Skip,
            format!("{records} that the old documents cannot play alone: run `check`"),
        );
    }
    if !records.is_empty() {
        outline.bullets(records.iter().map(|record| {
            let seed = record
                .seed
                .map(|seed| format!(", seed {seed}"))
                .unwrap_or_default();
            format!("{}{seed}: {}", record.id, record.cause)
        }));
    }
}
