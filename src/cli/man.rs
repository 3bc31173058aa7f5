//! `renuncio man`

use std::path::PathBuf;

use clap_mangen::Man;

use super::{Verdict, output};
use crate::base::error::Error;

/// Print the manual page, or write one for every command
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  renuncio man | man -l -
  renuncio man --out ~/.local/share/man/man1")]
pub struct Args {
    /// Write renuncio.1, renuncio-check.1 and the rest into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, definition: clap::Command) -> Result<Verdict, Error> {
    match args.out {
        Some(folder) => {
            output::prepare(&folder.join("renuncio.1"))?;
            clap_mangen::generate_to(definition, &folder)?;
        }
        None => {
            let mut page = Vec::new();
            Man::new(definition).render(&mut page)?;
            output::print(page)?;
        }
    }
    Ok(Verdict::Holds)
}
