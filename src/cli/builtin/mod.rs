//! The part of the command line that serves only what is built in.

mod bench;
mod cuatrola;
mod daily;
mod find_seed;
mod load;
mod serve;
mod simulate;
mod solve;
mod stats;

use include_dir::Dir;

pub use self::load::load_target;
pub use self::simulate::simulate;
pub use self::stats::StatsParts;
use super::{Context, Verdict};
use crate::base::error::Error;
use crate::builtin::{self, Files};
use crate::project::BuiltIns;

pub fn built_ins(spec: &'static Dir<'_>, pinned: &'static Dir<'_>) -> BuiltIns {
    builtin::built_ins(Files::embedded(spec, pinned))
}

#[derive(clap::Subcommand)]
pub enum Command {
    Serve(serve::Args),
    Solve(solve::Args),
    Daily(daily::Args),
    FindSeed(find_seed::Args),
    Bench(bench::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Verdict, Error> {
        match self {
            Self::Serve(args) => serve::run(args, context),
            Self::Solve(args) => solve::run(args, context),
            Self::Daily(args) => daily::run(args, context),
            Self::FindSeed(args) => find_seed::run(args, context),
            Self::Bench(args) => bench::run(args, context),
        }
    }
}
