//! `renuncio find-seed`.

use clap::value_parser;
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use super::cuatrola::CuatrolaArgs;
use crate::base::Seed;
use crate::base::error::Error;
use crate::builtin::cuatrola::instruments::find_seed::{Conditions, Search, Sung};
use crate::builtin::cuatrola::solver::Moment;
use crate::builtin::cuatrola::{Bid, Bot, Card, Cards, CuatrolaTable, Reason, Seat, instruments};
use crate::builtin::reports::find_seed::{Hit, SeedsReport};
use crate::cli::{Context, Verdict};
use crate::play::{Seating, Setting};
use crate::report::plural;

const CARDS_IN_A_HAND: usize = 5;

/// Find a Cuatrola seed whose hand meets some conditions, as `replay` plays it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  renuncio find-seed --reason MUST_OVERTRUMP --cante forty
  renuncio find-seed --seat 2 --holds 1o,3o --contract solo --count 3
  renuncio find-seed --tutorial")]
#[command(group = clap::ArgGroup::new("conditions").required(true).multiple(true))]
pub struct Args {
    /// The seat plays a card under each of these, such as MUST_BEAT
    #[arg(long, value_name = "REASON,...", value_delimiter = ',', value_parser = reason, group = "conditions")]
    reason: Vec<Reason>,
    /// The seat sings: `forty` in trumps, `twenty` in another suit, or `any`
    #[arg(long, value_name = "WHICH,...", value_delimiter = ',', num_args = 0..=1, default_missing_value = "any", value_parser = cante, group = "conditions")]
    cante: Vec<Sung>,
    /// The hand is played under this contract, whoever bid it; `pass` for none
    #[arg(long, value_name = "BID", group = "conditions")]
    contract: Option<Bid>,
    /// The seat is dealt these cards
    #[arg(
        long,
        value_name = "CARD,...",
        value_delimiter = ',',
        group = "conditions"
    )]
    holds: Vec<Card>,
    /// The seat meets these teaching moments, such as last-trick
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = moment, group = "conditions")]
    moment: Vec<Moment>,
    /// The seat meets all nine teaching moments, among strong bots
    #[arg(long, group = "conditions")]
    tutorial: bool,
    /// The seat that the conditions speak of
    #[arg(long, value_name = "N", default_value = "0", value_parser = super::solve::seat)]
    seat: Seat,
    /// Draw each seat's bot from these [default: the fuzz's own mix]
    #[arg(
        long,
        value_name = "NAME,...",
        value_delimiter = ',',
        default_value_if("tutorial", "true", "strong")
    )]
    bots: Vec<Bot>,
    /// The first seed to try
    #[arg(long, default_value = "0")]
    seed: Seed,
    /// Give up after this many seeds
    #[arg(long, value_name = "N", default_value_t = 10_000_000, value_parser = value_parser!(u64).range(1..))]
    tries: u64,
    /// How many seeds to find
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=100_000))]
    count: u32,
    #[command(flatten)]
    game: CuatrolaArgs,
}

/// A variant by its name in JSON. The error lists the names.
fn variant<T: DeserializeOwned>(name: &str) -> Result<T, value::Error> {
    T::deserialize(name.trim().into_deserializer())
}

fn reason(text: &str) -> Result<Reason, value::Error> {
    variant(&text.to_uppercase().replace('-', "_"))
}

fn moment(text: &str) -> Result<Moment, value::Error> {
    variant(&text.to_lowercase().replace('_', "-"))
}

fn cante(text: &str) -> Result<Sung, &'static str> {
    match text.trim().to_lowercase().as_str() {
        "any" => Ok(Sung::Any),
        "forty" | "40" => Ok(Sung::Trumps),
        "twenty" | "20" => Ok(Sung::PlainSuit),
        _ => Err("write forty, twenty or any"),
    }
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    let values = args.game.values(context)?;
    let conditions = Conditions {
        seat: args.seat,
        holds: Cards::from(args.holds.as_slice()),
        contract: args.contract,
        reasons: args.reason,
        cantes: args.cante,
        moments: if args.tutorial {
            Moment::ALL.into()
        } else {
            args.moment
        },
    };
    if conditions.holds.len() > CARDS_IN_A_HAND {
        return Err(Error::new(
            "--holds names more cards than the five of a hand",
        ));
    }
    let bots: Vec<usize> = args.bots.iter().map(|&bot| bot as usize).collect();
    let search = Search {
        table: &CuatrolaTable::read(&Setting::plain(&context.project.spec, &values))?,
        seating: if bots.is_empty() {
            Seating::Usual
        } else {
            Seating::Drawn(&bots)
        },
        first_seed: args.seed.0,
        tries: args.tries,
        wanted: args.count as usize,
    };
    let bar = context.progress(args.tries);
    let found = search.run(&conditions, &|seeds| bar.inc(seeds));
    drop(bar);
    if found.seeds.is_empty() {
        return Err(Error::new(format!(
            "nothing meets the conditions in {} from {}: drop one, or raise --tries",
            plural(found.tried, "seed"),
            args.seed
        )));
    }
    let hit = |&seed: &Seed| Hit {
        seed,
        replay: replay_command(seed, &args.bots, &args.game, context),
    };
    context.emit(&SeedsReport {
        game: instruments::NAME,
        tried: found.tried,
        wanted: args.count,
        seeds: found.seeds.iter().map(hit).collect(),
    })
}

fn replay_command(seed: Seed, bots: &[Bot], game: &CuatrolaArgs, context: &Context) -> String {
    let mut words = vec!["renuncio".to_owned(), "replay".to_owned(), seed.to_string()];
    if !bots.is_empty() {
        let names: Vec<_> = bots.iter().map(|bot| bot.name()).collect();
        words.extend(["--bots".to_owned(), names.join(",")]);
    }
    words.extend(game.flags());
    shell_words::join(words.into_iter().chain(context.rule_flags()))
}
