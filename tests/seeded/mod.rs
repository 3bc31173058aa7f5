//! The server's own chance, under the preload. `ci/servers.sh` runs the tests that are ignored here.

mod chance;
mod supposing;
