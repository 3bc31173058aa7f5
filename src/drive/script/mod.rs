//! The scenario language: from YAML to steps. Nothing here touches a socket.

mod coincidence;
mod crowd;
mod dry_run;
mod environment;
mod flow;
mod phrase;
mod protocol;
mod step;
mod table;
mod together;
mod watch;

pub use coincidence::{SIGHTINGS_TO_BELIEVE, Sightings};
pub use crowd::Crowd;
pub use dry_run::{CrowdDemands, Demands, dry_run, dry_run_crowd, dry_run_protocol, dry_run_table};
pub use environment::{ENVIRONMENT, Variable, read_environment};
pub use flow::{Halt, Marks, Stage, walk, walk_move, walk_on};
pub use protocol::{Barrier, CONTROL, Protocol, SOCKET_ID, Script};
pub use step::{Act, Body, Expectation, Framing, REQUEST_KEYS, Span, Step, Timing, Wait};
pub use table::TableSetting;
pub use watch::{Breach, Filled, Watcher};
