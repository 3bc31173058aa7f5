//! `renuncio daily`.

use chrono::{NaiveDate, Utc};

use super::solve::Question;
use crate::base::Seed;
use crate::base::error::Error;
use crate::builtin::cuatrola::solver::{daily_seed, parse_date};
use crate::cli::{Context, Verdict};

/// Solve the Cuatrola hand of the day
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  renuncio daily
  renuncio daily 2026-08-23 --all")]
pub struct Args {
    /// Year-month-day [default: today, in UTC]
    #[arg(value_parser = parse_date)]
    date: Option<NaiveDate>,
    #[command(flatten)]
    question: Question,
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    let date = args.date.unwrap_or_else(|| Utc::now().date_naive());
    args.question
        .answer(Seed(daily_seed(date)), Some(date), context)
}
