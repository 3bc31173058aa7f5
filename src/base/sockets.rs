//! The system's limit on open sockets, which both ends of a load test run into.

use rustix::process::{Resource, getrlimit, setrlimit};

/// Allows as many open sockets as the system does, and gives that number.
pub fn raise_socket_limit() -> u64 {
    let mut limit = getrlimit(Resource::Nofile);
    limit.current = limit.maximum;
    // If it is refused, the old limit stays.
    let _ = setrlimit(Resource::Nofile, limit);
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}
