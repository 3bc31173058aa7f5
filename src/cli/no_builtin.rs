//! Takes the place of `builtin/` in a build without that feature.

use include_dir::Dir;

use super::{Context, Verdict};
use crate::base::error::Error;
use crate::drive::{Server, Suite};
use crate::project::{BuiltIns, GameChoice, Harness};

const NO_SERVER: &str =
    "this build has no server of its own: name yours with --server-cmd or --server";

pub fn built_ins(_: &Dir<'_>, _: &Dir<'_>) -> BuiltIns {
    BuiltIns::default()
}

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _: &Context) -> Result<Verdict, Error> {
        match self {}
    }
}

#[derive(clap::Args)]
pub struct StatsParts {}

impl StatsParts {
    pub fn run(
        &self,
        _: &super::stats::Args,
        _: &Harness<'_>,
        _: &GameChoice,
        _: &Context,
    ) -> Result<Option<Verdict>, Error> {
        Ok(None)
    }
}

pub fn simulate(_: &super::simulate::Args, _: &Context) -> Result<Verdict, Error> {
    Err(Error::new(NO_SERVER))
}

pub fn load_target(_: u64, _: &Context) -> Result<(Suite, Server), Error> {
    Err(Error::new(NO_SERVER))
}
