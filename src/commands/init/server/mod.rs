//! `init --server`: rules for any game server, under a `server` block that the maker rewrites.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::StarterFile;
use crate::base::error::Error;

pub(super) const PATH: &str = "spec/table.md";
const NO_DRAWS: &str = "## Draws\n\nThe game of Renuncio's own server has no draws. \
                        If yours has, take this decision out of its fence.";

#[derive(Clone, Copy, Debug, Serialize)]
pub enum Transport {
    #[serde(rename = "websocket")]
    WebSocket,
    #[serde(rename = "socket.io")]
    SocketIo,
}

#[derive(Serialize)]
pub struct Rulebook {
    pub folder: PathBuf,
    pub transport: Transport,
    pub files: [StarterFile; 1],
}

/// Writes the document, unless `folder` has it.
pub fn write(folder: &Path, transport: Transport) -> Result<Rulebook, Error> {
    let draws = include_str!("draws.md");
    let (server_block, draws) = match transport {
        Transport::WebSocket => (
            include_str!("websocket.md"),
            format!("{NO_DRAWS}\n\n````markdown\n{draws}````\n"),
        ),
        Transport::SocketIo => (include_str!("socket-io.md"), draws.to_owned()),
    };
    let text = [
        include_str!("introduction.md"),
        server_block,
        include_str!("decisions.md"),
        "\n",
        &draws,
    ];
    let purpose = "rules for timers, leaving, ratings and hidden cards";
    let file = StarterFile::write(folder, PATH, purpose, &text.concat())?;
    Ok(Rulebook {
        folder: folder.to_owned(),
        transport,
        files: [file],
    })
}
