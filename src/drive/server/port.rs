//! The loopback port that a server is told to listen on.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream, UdpSocket};
use std::ops::Range;
use std::time::{Duration, Instant};

use tokio::net::TcpSocket;

const CLOSE_TIMEOUT: Duration = Duration::from_secs(5);
/// Below the ports that Linux and macOS hand out. Until its server listened, one of those could go
/// to any program that asks for a free port or opens a connection.
const PORTS: Range<u16> = 20_000..30_000;
/// A port is claimed by holding the UDP port that lies so far below it. Every Renuncio process on
/// the machine sees that, it ends with its process, and it leaves the port itself to the server.
const CLAIM_OFFSET: u16 = 10_000;
const LOOPBACKS: [IpAddr; 2] = [
    IpAddr::V4(Ipv4Addr::LOCALHOST),
    IpAddr::V6(Ipv6Addr::LOCALHOST),
];

pub struct Port {
    number: u16,
    _claim: UdpSocket,
}

impl Port {
    pub fn reserve() -> io::Result<Self> {
        let first = getrandom::u32()? as usize % PORTS.len();
        Self::first_free(PORTS.cycle().skip(first).take(PORTS.len()))
    }

    fn first_free(numbers: impl IntoIterator<Item = u16>) -> io::Result<Self> {
        for number in numbers {
            match UdpSocket::bind((Ipv4Addr::LOCALHOST, number - CLAIM_OFFSET)) {
                Ok(_claim) if !is_bound(number) => return Ok(Self { number, _claim }),
                Err(error) if error.kind() != io::ErrorKind::AddrInUse => return Err(error),
                _ => {}
            }
        }
        let Range { start, end } = PORTS;
        let cause = format!("no port from {start} to {} is free for the server", end - 1);
        Err(io::Error::new(io::ErrorKind::AddrInUse, cause))
    }

    pub fn number(&self) -> u16 {
        self.number
    }

    /// A killed server's own children may hold the port for a moment longer.
    pub fn await_silence(&self) {
        let killed = Instant::now();
        while listener_on(self.number).is_some() && killed.elapsed() < CLOSE_TIMEOUT {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

fn is_bound(port: u16) -> bool {
    let sockets = [TcpSocket::new_v4(), TcpSocket::new_v6()];
    LOOPBACKS.into_iter().zip(sockets).any(|(host, socket)| {
        let bound = socket.and_then(|socket| socket.bind(SocketAddr::new(host, port)));
        bound.is_err_and(|error| error.kind() == io::ErrorKind::AddrInUse)
    })
}

/// The loopback address at which something listens on `port`.
pub fn listener_on(port: u16) -> Option<SocketAddr> {
    LOOPBACKS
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

#[cfg(test)]
mod tests {
    use std::net::{TcpListener, UdpSocket};

    use super::Port;

    #[test]
    fn a_port_is_not_given_again_before_its_server_listens() {
        let port = Port::reserve().unwrap();
        assert!(Port::first_free([port.number()]).is_err());
    }

    #[test]
    fn a_port_on_which_another_program_listens_is_passed_over() {
        let port = Port::reserve().unwrap();
        let number = port.number();
        let _other = TcpListener::bind(("127.0.0.1", number)).unwrap();
        drop(port);
        assert!(Port::first_free([number]).is_err());
    }

    #[test]
    fn the_system_gives_the_port_to_nobody_and_the_server_has_all_of_it() {
        let port = Port::reserve().unwrap();
        // The lowest that Linux hands out by default.
        assert!(port.number() < 32_768);
        assert!(UdpSocket::bind(("127.0.0.1", port.number())).is_ok());
    }
}
