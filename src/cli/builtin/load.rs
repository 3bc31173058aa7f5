//! `renuncio load` on the built-in server.

use crate::base::error::Error;
use crate::builtin::online::Rules;
use crate::builtin::simulation::load;
use crate::cli::Context;
use crate::drive::{Server, Suite};

pub fn load_target(think_ms: u64, context: &Context) -> Result<(Suite, Server), Error> {
    let rules = Rules::read(&context.values)?;
    let longest_ms = rules.turn_ms.min(rules.short_turn_ms) / 2;
    if think_ms > longest_ms {
        return Err(Error::new(format!(
            "`--think-ms` may be at most {longest_ms}, half of the shortest turn"
        )));
    }
    let suite = Suite::compile(&load::document(&rules)?)?;
    Ok((suite, load::server(&context.rule_flags())?))
}
