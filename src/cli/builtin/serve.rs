//! `renuncio serve`.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use tracing::Level;

use crate::base::error::Error;
use crate::builtin::online::{Rules, TestControl};
use crate::builtin::server::{self, Settings};
use crate::cli::{Context, Verdict};
use crate::drive::TOKEN_VARIABLE;

/// The exit code that Rust gives to a panic.
const PANIC_EXIT_CODE: i32 = 101;

/// Run the Cuatrola server, which plays whole matches over WebSocket
#[derive(clap::Args)]
#[command(after_help = "Examples:
  renuncio serve --db cuatrola.db
  renuncio serve --listen 127.0.0.1:9000 --set online.turn-seconds=30")]
pub struct Args {
    /// The address to bind; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7878", value_parser = address)]
    listen: SocketAddr,
    /// The SQLite file, made if it is missing [default: in memory]
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// Give a registered account the moderator's rights for this run; may be repeated
    #[arg(long, value_name = "USERNAME")]
    moderator: Vec<String>,
    /// Let whoever holds $RENUNCIO_CONTROL_TOKEN set the clock, deals, scores and ratings
    #[arg(long, conflicts_with = "db")]
    test_control: bool,
    /// Keep the wall clock under test control
    #[arg(long, requires = "test_control")]
    realtime: bool,
    /// Play a decision by another value, or with a named fault; may be repeated
    #[arg(long, value_name = "ID=VALUE", requires = "test_control")]
    plant: Vec<String>,
}

/// Reads `127.0.0.1:7878` and `[::1]:7878`, and on loopback `localhost:7878` or a bare port.
fn address(text: &str) -> Result<SocketAddr, String> {
    match text.strip_prefix("localhost:").unwrap_or(text).parse() {
        Ok(port) => Ok(SocketAddr::new(Ipv4Addr::LOCALHOST.into(), port)),
        Err(_) => text
            .parse()
            .map_err(|_| "write an IP address and a port, such as 127.0.0.1:7878".into()),
    }
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    let values = context.project.plant(&context.values, &args.plant)?;
    let settings = Settings {
        rules: Arc::new(Rules::read(&values)?),
        control: args.test_control.then(|| test_control(&args)).transpose()?,
        listen: args.listen,
        database: args.db,
        moderators: args.moderator,
    };
    let level = if args.test_control {
        Level::WARN
    } else {
        Level::INFO
    };
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_target(false)
        .with_max_level(level)
        .init();
    exit_on_panic();
    server::run(settings, |address| {
        context.print(&format!("listening on ws://{address}\n"))
    })?;
    Ok(Verdict::Holds)
}

fn test_control(args: &Args) -> Result<TestControl, Error> {
    if !args.listen.ip().is_loopback() {
        return Err(Error::new(
            "--test-control needs a loopback address in --listen",
        ));
    }
    match std::env::var(TOKEN_VARIABLE) {
        Ok(token) if !token.is_empty() => Ok(TestControl::new(&token, !args.realtime)),
        _ => Err(Error::new(format!(
            "--test-control needs a token in {TOKEN_VARIABLE}"
        ))),
    }
}

/// A task that panics may have left the state half changed. The database has not, so start again from it.
fn exit_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::exit(PANIC_EXIT_CODE);
    }));
}
