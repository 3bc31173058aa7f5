//! A server with a database on disk, killed at any moment or beset by bad clients.

mod crashes;
mod hostile;
mod moderators;
mod sharing;
mod stage;
