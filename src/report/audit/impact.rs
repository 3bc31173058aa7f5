//! How a change alters one game: a position, exact counts, and paired play.

use crate::base::statistics::Estimate;
use crate::commands::audit::{Figure, Impact, InferenceChange, PairedPlay, Soundness};
use crate::report::finding::json;
use crate::report::{Interval, Outline, Status, Table, count, percent, plural};

pub fn outline(impact: &Impact) -> Outline {
    let mut outline = Outline::new();
    outline.heading(format!(
        "The smallest position that differs, in {}",
        impact.game
    ));
    if let Some(position) = &impact.position {
        if let Some(picture) = &position.picture {
            outline.picture(picture.clone());
        }
        if !position.settings.is_empty() {
            outline.fact("With", &position.settings);
        }
        outline
            .fact("Request", json(&position.request))
            .fact("Old", json(&position.old))
            .fact("New", json(&position.new));
    } else if impact.differs_by_chance {
        outline.paragraph("The rules differ only in what a draw can give.");
    } else if impact.searched == Some(0) {
        outline.status(Status::Skip, "there was no position or request to search");
    } else if let Some(searched) = impact.searched {
        outline.paragraph(format!(
            "In the {} positions and requests searched, the rules give the same answers.",
            count(searched as u64)
        ));
    } else {
        outline.paragraph("In the deals searched, the rules give the same answers.");
    }
    if let Some(census) = &impact.legal_inputs {
        let reasons = match census.differing_in_reason_only {
            0 => String::new(),
            number => format!(", and {} more only another reason", count(number)),
        };
        outline.paragraph(format!(
            "Of {} inputs of `legal()`, {} give other cards{reasons}.",
            count(census.inputs),
            count(census.differing)
        ));
    }
    add_play(&mut outline, impact);
    if let Some(inferences) = &impact.inferences {
        outline.heading("What a bot may infer");
        if inferences.is_empty() {
            outline.paragraph("No inference becomes unsound, or newly sound.");
        }
        for change in inferences {
            add_inference(&mut outline, change);
        }
    }
    outline
}

fn add_play(outline: &mut Outline, impact: &Impact) {
    let Some(play) = &impact.play else {
        outline.status(
            Status::Skip,
            "play is not measured, as that takes a `rule.start` in both versions",
        );
        return;
    };
    if play.hands == 0 {
        outline.status(
            Status::Skip,
            "play is not measured, as no deal ended under both rules",
        );
    } else {
        add_shares(outline, play);
        add_figures(outline, &play.figures);
    }
    if play.broken_hands > 0 {
        let hands = plural(play.broken_hands, "hand");
        outline.warning(format!(
            "{hands} broke a rule or did not end, and are left out: see `fuzz`."
        ));
    }
    for (label, command) in [
        ("A changed hand, before", &impact.replay_old),
        ("A changed hand, after", &impact.replay_new),
    ] {
        outline.command(label, command.clone().unwrap_or_default());
    }
}

fn add_shares(outline: &mut Outline, play: &PairedPlay) {
    outline.heading(format!(
        "The same {} under both rules, with 95 % intervals",
        plural(play.hands, "deal")
    ));
    let games = play
        .game_changes
        .map(|share| ("play or result changes", share));
    let shares = [
        ("play changes", play.play_changes),
        ("winner changes", play.winner_changes),
    ];
    outline.intervals(
        "Share of hands",
        games
            .into_iter()
            .chain(shares)
            .filter(|(_, share)| share.is_measured())
            .map(|(label, share)| Interval {
                label: label.to_owned(),
                estimate: share.value,
                low: share.low,
                high: share.high,
                reference: Some(0.0),
                text: share.percent(2),
            }),
    );
    if !play.winner_changes.is_measured() {
        outline.status(
            Status::Skip,
            "a change of winner is not measured, as the results have no `scores`, `winner` or `winners`",
        );
    }
}

/// A column that no figure fills is left out.
pub fn add_figures(outline: &mut Outline, figures: &[Figure]) {
    let row = |figure: &Figure| {
        let cell = |estimate: Option<Estimate>| match estimate {
            Some(share) if figure.is_share => share.percent(1),
            Some(amount) => amount.plain(2),
            None => String::new(),
        };
        let known = figure.benchmark.zip(figure.benchmark_origin.as_ref());
        let known = known.map(|(value, origin)| format!("{}, {origin}", percent(value)));
        [
            figure.name.clone(),
            cell(figure.old),
            cell(figure.new),
            cell(figure.change),
            known.unwrap_or_default(),
        ]
    };
    let rows: Vec<_> = figures.iter().map(row).collect();
    let is_filled = |column: usize| rows.iter().any(|row| !row[column].is_empty());
    let filled = |row: &[String; 5]| -> Vec<String> {
        (0..row.len())
            .filter(|&column| is_filled(column))
            .map(|column| row[column].clone())
            .collect()
    };
    let new = if is_filled(1) { "New" } else { "Measured" };
    let header = ["Figure", "Old", new, "Change", "Known"].map(str::to_owned);
    if !rows.is_empty() {
        outline.table(Table::new(filled(&header)).rows(rows.iter().map(filled)));
    }
}

fn add_inference(outline: &mut Outline, change: &InferenceChange) {
    let InferenceChange {
        inference,
        seed,
        story,
        ..
    } = change;
    match change.becomes {
        Soundness::Unsound => outline.warning(format!("\"{inference}\" becomes unsound. Seed {seed}: {story}.")),
        Soundness::NewlySound => outline.paragraph(format!(
            "\"{inference}\" is newly sound in these deals. Under the old rules, seed {seed}: {story}."
        )),
    };
    outline.command("See it", change.reproduce.clone().unwrap_or_default());
}
