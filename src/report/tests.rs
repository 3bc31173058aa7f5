//! One outline with a block of every kind goes through every renderer.

use serde::Serialize;

use super::*;
use crate::play::language::{Locale, Messages};
use crate::play::{Board, Face, Phrase, Picture, Row, Square};

#[derive(Serialize)]
struct Sample {
    seed: &'static str,
    #[serde(skip)]
    outline: Outline,
    #[serde(skip)]
    passed: bool,
}

impl Report for Sample {
    fn outline(&self, _: Language) -> Outline {
        self.outline.clone()
    }

    fn passed(&self) -> bool {
        self.passed
    }
}

fn sheet(passed: bool, draw: impl FnOnce(&mut Outline) -> &mut Outline) -> Sheet {
    let mut outline = Outline::new();
    draw(&mut outline);
    let sample = Sample {
        seed: "7",
        outline,
        passed,
    };
    Sheet::new(&sample, "check", "abc", english()).unwrap()
}

/// Every field of every block holds `text`.
fn everywhere(text: &'static str) -> Sheet {
    let card = Face {
        notation: text.into(),
        rank: text.into(),
        suit: "oros",
        dimmed: true,
        marked: true,
    };
    let square = Square {
        name: Some(text.into()),
        ..Square::default()
    };
    let picture = Picture {
        rows: vec![Row {
            label: Phrase::new(text),
            cards: vec![card],
        }],
        board: Some(Board {
            width: 1,
            squares: vec![square],
        }),
    };
    let chart = Chart::new(text).bar(text, 1.0, text);
    let interval = Interval {
        label: text.into(),
        estimate: 1.0,
        low: 0.0,
        high: 2.0,
        reference: None,
        text: text.into(),
    };
    let step = Step {
        section: Some(text.into()),
        actor: text.into(),
        action: text.into(),
        legal: vec![text.into()],
        reason: text.into(),
        remarks: vec![text.into()],
        picture: Some(picture.clone()),
        broken: true,
    };
    let event = Event {
        at_ms: 0,
        lane: text.into(),
        kind: EventKind::Sent,
        text: text.into(),
    };
    let mut body = Outline::new();
    body.heading(text).paragraph(text).note(text).warning(text);
    body.quote(text)
        .bullets([text])
        .fact(text, text)
        .code(text)
        .command(text, text);
    body.status(Status::Warn, text)
        .table(Table::new([text]).row([text]));
    body.histogram(chart).intervals(text, [interval]);
    body.picture(picture).replay([step]).timeline([event]);
    let case = Case::new(Status::Fail, text)
        .at(text, 3)
        .summary(text)
        .body(body.clone());
    sheet(false, |outline| {
        outline.case(case).details(text, body).verdict(text)
    })
}

fn html(sheet: &Sheet) -> String {
    let spec = Spec::parse("rules.md", "# A [decision: a]").unwrap();
    sheet.html(&spec, &Values::of(&spec))
}

#[test]
fn no_format_lets_a_control_character_through() {
    let sheet = everywhere("a\u{1b}[2J\u{7}\r\u{9b}\u{202e}b");
    let annotations = github::annotations(&sheet, None);
    for output in [
        sheet.text(false),
        sheet.markdown(),
        sheet.junit(),
        html(&sheet),
        annotations,
    ] {
        assert!(output.contains("u{1b}"), "{output}");
        let steers = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
        assert!(!output.contains(steers), "{output}");
    }
}

#[test]
fn markup_stays_text() {
    let sheet = everywhere("\"><marquee x=\"\n```\n]]></details><marquee>");
    for output in [html(&sheet), sheet.junit()] {
        assert!(output.contains("&lt;marquee"));
        assert!(!output.contains("<marquee"), "{output}");
    }
    let markdown = sheet.markdown();
    for event in pulldown_cmark::Parser::new(&markdown) {
        if let pulldown_cmark::Event::Html(raw) | pulldown_cmark::Event::InlineHtml(raw) = event {
            assert!(!raw.contains("<marquee"), "{markdown}");
        }
    }
}

#[test]
fn a_failure_reads_as_one_block() {
    let hand = vec![
        copa(1),
        Face {
            dimmed: true,
            ..copa(10)
        },
    ];
    let row = Row {
        label: Phrase::new("seat").with("seat", 2),
        cards: hand,
    };
    let mut body = Outline::new();
    body.quote("Beat it if you can.");
    body.picture(Picture {
        rows: vec![row],
        board: None,
    });
    body.command("Reproduce", "renuncio replay 7");
    let failure = Case::new(Status::Fail, "play.beat")
        .at("rules.md", 12)
        .summary("3 hands");
    let sheet = sheet(false, |outline| {
        outline
            .case(Case::new(Status::Pass, "play.follow").quiet())
            .case(failure.body(body))
            .histogram(Chart::counts(
                "Reasons",
                [("FREE", 1_600), ("MUST_BEAT", 100), ("NONE", 0)],
            ))
            .verdict("1 decision fails")
    });
    let expected = "\
FAIL  play.beat  rules.md:12
      3 hands
      | Beat it if you can.
      Seat 2  1c (10c)
      Reproduce: renuncio replay 7

Reasons
  FREE       1,600  ████████████████████████████████
  MUST_BEAT    100  ██
  NONE           0

renuncio VERSION, seed 7, rules abc
1 decision fails
";
    assert_eq!(
        sheet.text(false),
        expected.replace("VERSION", env!("CARGO_PKG_VERSION"))
    );
    assert!(sheet.text(true).contains('\u{1b}'));
}

#[test]
fn a_failed_run_fails_in_ci_even_when_no_case_does() {
    let sheet = sheet(false, |outline| {
        outline
            .case(Case::new(Status::Pass, "a"))
            .verdict("The engine crashed")
    });
    let junit = sheet.junit();
    assert!(
        junit.contains(r#"tests="2""#) && junit.contains(r#"failures="1""#),
        "{junit}"
    );
    assert_eq!(
        github::annotations(&sheet, None),
        "::error title=renuncio check::The engine crashed\n"
    );
}

#[test]
fn known_and_skipped_cases_are_not_passes_in_junit() {
    let sheet = sheet(true, |outline| {
        outline
            .case(Case::new(Status::Known, "a"))
            .case(Case::new(Status::Skip, "b"))
    });
    assert_eq!(sheet.junit().matches("<skipped").count(), 2);
}

/// A long table and some warnings, and only then the failures, each with much evidence.
fn long_report(failures: usize) -> Sheet {
    let mut body = Outline::new();
    body.code("a línea of stderr\n".repeat(1_000))
        .command("Reproduce", "renuncio replay 7");
    sheet(false, |outline| {
        outline.table(Table::new(["Row"]).rows((0..20_000).map(|row| [format!("row {row}")])));
        for number in 0..12 {
            outline.case(Case::new(Status::Warn, format!("odd.{number}")));
        }
        for number in 0..failures {
            outline.case(Case::new(Status::Fail, format!("broken.{number}")).body(body.clone()));
        }
        outline.verdict("it fails")
    })
}

#[test]
fn a_comment_fits_github_and_names_every_failure_before_any_evidence() {
    for failures in [1, 300] {
        let comment = long_report(failures).markdown();
        assert!(comment.len() <= 65_536);
        assert_eq!(comment.matches("**broken.").count(), failures);
        assert!(comment.contains("it fails") && comment.contains("cut to fit"));
        assert!(comment.contains("renuncio replay 7"));
        // A fence that was left open would swallow the stamp.
        let mut events = pulldown_cmark::Parser::new(&comment);
        assert!(events.any(|event| matches!(event, pulldown_cmark::Event::InlineHtml(_))));
    }
    let comment = long_report(1).markdown();
    let places = ["broken.0", "odd.0", "row 0"].map(|text| comment.find(text).unwrap());
    assert!(places.is_sorted(), "{places:?}");
}

#[test]
fn a_comment_says_how_many_failures_it_could_not_name() {
    let comment = sheet(false, |outline| {
        (0..9_000).fold(outline, |outline, _| {
            outline.case(Case::new(Status::Fail, "broken"))
        })
    })
    .markdown();
    let named = count(comment.matches("**broken**").count() as u64);
    assert!(comment.len() <= 65_536);
    assert!(comment.contains(&format!("It names {named} of the 9,000.")));
}

#[test]
fn several_long_reports_fit_one_step_summary() {
    let sheet = long_report(100);
    let mut summary = String::new();
    for _ in 0..6 {
        summary += &github::summary(&sheet, summary.len());
    }
    assert!(summary.len() <= 1 << 20);
    assert_eq!(summary.matches("**broken.99**").count(), 6);
}

#[test]
fn the_tenth_annotation_names_the_failures_that_github_would_drop() {
    let ten = github::annotations(&long_report(10), None);
    assert!(ten.contains("title=broken.9::") && !ten.contains("more failure"));

    let lines = github::annotations(&long_report(11), None);
    assert_eq!(lines.matches("::error ").count(), 10);
    assert_eq!(lines.matches("::warning ").count(), 10);
    assert!(lines.contains("::error title=2 more failures::See the log for broken.9, broken.10\n"));
    assert!(lines.lines().next().unwrap().ends_with("renuncio replay 7"));
}

#[test]
fn a_junit_class_is_named_after_its_document_and_not_its_extension() {
    for (file, class) in [
        ("spec/rules.md", "spec.rules"),
        ("../spec/v1.2.md", "spec.v1_2"),
        ("./rules.md", "rules"),
    ] {
        let case = Case::new(Status::Pass, "a").at(file, 1);
        let junit = sheet(true, |outline| outline.case(case)).junit();
        assert!(
            junit.contains(&format!(r#"classname="{class}""#)),
            "{junit}"
        );
    }
}

#[test]
fn csv_prefers_the_data_to_the_first_table() {
    let shown = || Table::new(["shown"]).row(["1"]);
    let both = sheet(true, |outline| {
        outline.table(shown()).data(Table::new(["data"]).row(["2"]))
    });
    assert_eq!(both.csv().unwrap(), "data\n2\n");
    assert_eq!(
        sheet(true, |outline| outline.table(shown())).csv().unwrap(),
        "shown\n1\n"
    );
    assert!(sheet(true, |outline| outline).csv().is_err());
}

fn copa(rank: u8) -> crate::play::Face {
    crate::play::Face {
        notation: format!("{rank}c"),
        rank: rank.to_string(),
        suit: "copas",
        dimmed: false,
        marked: false,
    }
}

fn english() -> Language {
    Box::leak(Box::<Messages>::default()).language(Locale::En)
}
