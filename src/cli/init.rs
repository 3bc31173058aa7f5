//! `renuncio init`.

use std::path::{Path, PathBuf};

use super::{Context, Verdict};
use crate::base::error::Error;
use crate::commands::init::server::{self, Transport};
use crate::commands::init::{self, Runtime};

/// Write a rules document, an adapter and a CI step, keeping any that you have
#[derive(clap::Args)]
#[command(after_help = "Examples:
  renuncio init && renuncio check && renuncio fuzz
  renuncio init --lang python my-game
  renuncio init --from RULES.md
  renuncio init --from hearts my-hearts
  renuncio init --server socket.io")]
pub struct Args {
    /// Where to write them
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Start from your own rulebook, or from a copy of hearts, uno, holdem or tic-tac-toe
    #[arg(long, value_name = "FILE|EXAMPLE", conflicts_with = "server")]
    from: Option<PathBuf>,
    /// The language of the adapter
    #[arg(long, value_enum, default_value = "js", ignore_case = true)]
    lang: AdapterLanguage,
    /// Write rules for a game server instead: turn timer, kick, reconnect, ratings and hidden cards
    #[arg(
        long,
        value_enum,
        value_name = "TRANSPORT",
        ignore_case = true,
        conflicts_with = "lang"
    )]
    server: Option<ServerTransport>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ServerTransport {
    #[value(name = "websocket", alias = "ws")]
    WebSocket,
    #[value(name = "socket.io", aliases = ["socketio", "socket-io"])]
    SocketIo,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AdapterLanguage {
    #[value(aliases = ["javascript", "node"])]
    Js,
    #[value(alias = "py")]
    Python,
}

pub fn run(args: Args, context: &Context) -> Result<Verdict, Error> {
    if let Some(transport) = args.server {
        let transport = match transport {
            ServerTransport::WebSocket => Transport::WebSocket,
            ServerTransport::SocketIo => Transport::SocketIo,
        };
        return context.emit(&server::write(&args.folder, transport)?);
    }
    let runtime = match args.lang {
        AdapterLanguage::Js => Runtime::NODE,
        AdapterLanguage::Python => Runtime::PYTHON,
    };
    let from = args.from.as_deref().or(context.rules.spec.as_deref());
    // `renuncio init RULES.md` can only mean that rulebook.
    let (folder, from) = match args.folder.is_file() && init::is_document(&args.folder) {
        true => (Path::new("."), from.or(Some(args.folder.as_path()))),
        false => (args.folder.as_path(), from),
    };
    context.emit(&init::write(
        folder,
        &runtime,
        from,
        &context.project.built_ins.documents,
    )?)
}
