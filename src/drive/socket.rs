//! Where a server is.

use std::io;

use url::{Host, Position, Url, form_urlencoded};

use crate::base::error::Error;

#[derive(Clone, Debug)]
pub struct Address {
    /// With `ws` or `wss` as its scheme.
    url: Url,
    /// The secret of its test control, if we have it.
    pub token: Option<String>,
}

impl Address {
    /// Also takes `http://` and `https://`, as Socket.IO's own client does.
    pub fn parse(text: &str, token: Option<String>) -> Result<Self, Error> {
        let url = Url::parse(text).ok().and_then(|mut url| {
            let scheme = match url.scheme() {
                "ws" | "http" => "ws",
                "wss" | "https" => "wss",
                _ => return None,
            };
            url.set_scheme(scheme).ok().map(|()| url)
        });
        let url = url.ok_or_else(|| {
            Error::new(format!(
                "`{text}` is not a WebSocket address, such as ws://127.0.0.1:7878 or wss://example.com/play"
            ))
        })?;
        Ok(Self { url, token })
    }

    pub fn has_path(&self) -> bool {
        &self.url[Position::BeforePath..Position::AfterQuery] != "/"
    }

    /// The address, with another path if one is given.
    pub fn url(&self, path: Option<&str>) -> Url {
        match path {
            Some(path) => under(&self.url[..Position::BeforePath], path),
            None => self.url.clone(),
        }
    }
}

/// `path` below `base`, which is a URL. Whatever `path` holds, the host stays the same.
pub fn under(base: &str, path: &str) -> Url {
    let (base, path) = (
        base.trim_end_matches('/'),
        path.strip_prefix('/').unwrap_or(path),
    );
    Url::parse(&format!("{base}/{path}")).expect("any text is a path")
}

/// Judged by the URL alone, with no name looked up.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// Reads the base URL of HTTP requests.
pub fn http_base(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https") && url.query().is_none())
        .ok_or_else(|| format!("`{text}` is not a base URL, such as https://example.com/api"))
}

/// With each `%2F` and the like decoded.
pub fn unescaped(text: &str) -> String {
    let one_name = (text.replace('+', "%2B").replace('&', "%26")).replace('=', "%3D");
    let names = form_urlencoded::parse(one_name.as_bytes());
    names.map(|(name, _)| name).collect()
}

pub fn runtime() -> io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
}

/// Letters and digits from the system's random source.
pub fn random_word(length: usize) -> io::Result<String> {
    const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    let letter = |byte: &u8| char::from(ALPHABET[usize::from(*byte) % ALPHABET.len()]);
    Ok(bytes.iter().map(letter).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_is_loopback() {
        let judge = |text| is_loopback(&Address::parse(text, None).unwrap().url(None));
        for here in [
            "ws://127.0.0.1:1",
            "ws://127.8.8.8",
            "http://LOCALHOST:1",
            "wss://[::1]",
        ] {
            assert!(judge(here), "{here}");
        }
        for away in [
            "ws://localhost.invalid",
            "ws://127.0.0.1.invalid",
            "ws://127.0.0.1@a.invalid",
        ] {
            assert!(!judge(away), "{away}");
        }
    }

    #[test]
    fn no_path_changes_the_host() {
        for path in [
            "//a.invalid",
            "@a.invalid",
            "\\a.invalid",
            ".invalid",
            ":1",
            "http://a.invalid",
        ] {
            assert_eq!(
                under("ws://localhost", path).authority(),
                "localhost",
                "{path}"
            );
        }
    }
}
