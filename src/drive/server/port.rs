//! The loopback port that a server is told to listen on.

use std::collections::BTreeSet;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const CLOSE_TIMEOUT: Duration = Duration::from_secs(5);

/// Until its server listens, the system takes a port for free and may offer it again.
static RESERVED: Mutex<BTreeSet<u16>> = Mutex::new(BTreeSet::new());

fn reserved() -> MutexGuard<'static, BTreeSet<u16>> {
    RESERVED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Port(u16);

impl Port {
    pub fn reserve() -> io::Result<Self> {
        loop {
            let free = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
            let number = free.local_addr()?.port();
            if reserved().insert(number) {
                return Ok(Self(number));
            }
        }
    }

    pub fn number(&self) -> u16 {
        self.0
    }

    /// A killed server's own children may hold the port for a moment longer.
    pub fn await_silence(&self) {
        let killed = Instant::now();
        while listener_on(self.0).is_some() && killed.elapsed() < CLOSE_TIMEOUT {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        reserved().remove(&self.0);
    }
}

/// The loopback address at which something listens on `port`.
pub fn listener_on(port: u16) -> Option<SocketAddr> {
    [
        IpAddr::from(Ipv4Addr::LOCALHOST),
        Ipv6Addr::LOCALHOST.into(),
    ]
    .map(|host| SocketAddr::new(host, port))
    .into_iter()
    .find(|address| TcpStream::connect(address).is_ok())
}

/// Whether the host of `url` says that nothing listens at its port.
pub fn is_closed(url: &url::Url) -> bool {
    let mut is_refused = false;
    for address in url.socket_addrs(|| None).unwrap_or_default() {
        match TcpStream::connect_timeout(&address, CLOSE_TIMEOUT) {
            Ok(_) => return false,
            Err(error) => is_refused |= error.kind() == io::ErrorKind::ConnectionRefused,
        }
    }
    is_refused
}

pub fn of(url: &str) -> Option<u16> {
    url::Url::parse(url).ok()?.port_or_known_default()
}
