//! `renuncio adapter`.

use std::io::{self, ErrorKind};

use crate::adapter;
use crate::base::error::Error;
use crate::cli::{Context, Verdict};
use crate::project::NativeAdapter;

/// Serve the built-in engines and bots over the adapter protocol, on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  echo '{"id":1,"op":"cuatrola.winner","trump":"o","trick":["1c","10o"]}' | renuncio adapter
  renuncio check --engine 'renuncio adapter --plant play.cannot-overtrump=must-trump'
  renuncio adapter --schema > adapter.schema.json"#)]
pub struct Args {
    /// Play a decision by another value, or with a named fault; may be repeated
    #[arg(long, value_name = "ID=VALUE")]
    plant: Vec<String>,
    /// Print the JSON Schema of every request and reply, and exit
    #[arg(long)]
    schema: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    if args.schema {
        context.print(&format!(
            "{:#}\n",
            adapter::schema(&context.project.built_ins.operations)
        ))?;
        return Ok(Verdict::Holds);
    }
    let planted = context.project.plant(&context.values, &args.plant)?;
    let built_in = NativeAdapter::new(&context.project, &context.values, &planted);
    let (input, output) = (io::stdin().lock(), io::stdout().lock());
    match adapter::serve(|request| built_in.answer(request), input, output) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(Verdict::Holds),
    }
}
