//! `renuncio completions`

use super::{Verdict, output};
use crate::base::error::Error;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  renuncio completions bash > ~/.local/share/bash-completion/completions/renuncio
  renuncio completions zsh > ~/.zfunc/_renuncio
  renuncio completions fish > ~/.config/fish/completions/renuncio.fish")]
pub struct Args {
    /// The shell to write it for
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

pub fn run(args: Args, mut definition: clap::Command) -> Result<Verdict, Error> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut definition, "renuncio", &mut script);
    output::print(script)?;
    Ok(Verdict::Holds)
}
