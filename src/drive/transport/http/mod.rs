//! HTTP: the requests of steps, and those under a WebSocket and under long polling.

mod cookies;
mod lane;
mod line;
mod response;
mod tap;

use hyper::header::{self, HeaderValue};
use hyper::{HeaderMap, Method};
use serde_json::{Map, Value};
use url::Url;

use super::super::socket::is_loopback;
pub use cookies::{Calendar, Cookies};
pub(super) use lane::Lane;
pub(super) use line::Line;
pub use response::Response;
pub(super) use tap::Tap;

const MAX_REDIRECTS: usize = 10;

pub(super) type Cause = Box<dyn std::error::Error + Send + Sync>;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    /// The sites to which a redirect is followed. Any other redirect is the response.
    pub follows: Vec<Url>,
}

/// The same place, with `http` for `ws` and `https` for `wss`.
pub fn as_http(url: &Url) -> Url {
    let mut url = url.clone();
    let is_secure = matches!(url.scheme(), "wss" | "https");
    // These four schemes can always stand in for each other.
    let _ = url.set_scheme(if is_secure { "https" } else { "http" });
    url
}

/// `url`, if it has the origin of one of `sites`. `localhost` stands for a site on this machine.
pub fn on_one_of(sites: &[Url], url: &Url) -> Option<Url> {
    sites.iter().find_map(|site| {
        let mut url = url.clone();
        if url.host_str() == Some("localhost") && is_loopback(site) {
            url.set_host(site.host_str()).ok()?;
        }
        (url.origin() == site.origin()).then_some(url)
    })
}

fn text_of(value: &HeaderValue) -> String {
    String::from_utf8_lossy(value.as_bytes()).into_owned()
}

pub fn headers_as_json(headers: &HeaderMap) -> Value {
    let field = |name: &header::HeaderName| {
        let values: Vec<_> = headers.get_all(name).iter().map(text_of).collect();
        (name.to_string(), values.join(", ").into())
    };
    headers.keys().map(field).collect::<Map<_, _>>().into()
}

impl Request {
    pub(super) fn get(url: Url, headers: HeaderMap) -> Self {
        Self {
            method: Method::GET,
            url,
            headers,
            body: Vec::new(),
            follows: Vec::new(),
        }
    }

    /// The responses in order: the redirects, then the last one. Each has a connection of its own.
    pub async fn send(mut self, cookies: Cookies) -> Result<Vec<Response>, Cause> {
        let mut responses = Vec::new();
        while responses.len() <= MAX_REDIRECTS {
            let mut line = Line::open(&self.url).await?;
            let response = line.exchange(&self, &cookies).await?;
            cookies::drop_replaced(&mut self.headers, &response.headers);
            let (status, next) = (response.status, self.redirect(&response));
            responses.push(response);
            let Some(next) = next else {
                return Ok(responses);
            };
            // As a browser does.
            if status == 303 || (status <= 302 && self.method == Method::POST) {
                (self.method, self.body) = (Method::GET, Vec::new());
                self.headers.remove(header::CONTENT_TYPE);
                self.headers.remove(header::CONTENT_LENGTH);
            }
            if next.origin() != self.url.origin() {
                self.headers.remove(header::AUTHORIZATION);
                self.headers.remove(header::COOKIE);
            }
            self.url = next;
        }
        Err(format!("more than {MAX_REDIRECTS} redirects").into())
    }

    fn redirect(&self, response: &Response) -> Option<Url> {
        let location = text_of(response.headers.get(header::LOCATION)?);
        let next = self.url.join(&location).ok()?;
        on_one_of(&self.follows, &next).filter(|_| matches!(response.status, 301..=303 | 307 | 308))
    }
}

/// For the fuzzer: lines of `name: value`, an empty line, and the body.
#[cfg(any(test, fuzzing))]
pub fn read_any_response(bytes: &[u8]) {
    let end = bytes.windows(2).position(|pair| pair == b"\n\n");
    let (head, body) = end.map_or((bytes, &[][..]), |end| (&bytes[..end], &bytes[end + 2..]));
    let header = |line: &str| {
        let (name, value) = line.split_once(": ")?;
        (header::HeaderName::try_from(name).ok()).zip(HeaderValue::try_from(value).ok())
    };
    let mut response = Response {
        status: 302,
        headers: (String::from_utf8_lossy(head).lines().filter_map(header)).collect(),
        body: body.into(),
        reason: None,
    };
    let _ = response.decompress();
    super::aside::headers(&response.frame().value["headers"]);
    for site in ["http://127.0.0.1/a/b", "https://a.game.invalid"] {
        let mut request = Request::get(site.parse().expect("a URL"), response.headers.clone());
        request.follows.push(request.url.clone());
        let (cookies, next) = (Cookies::default(), request.redirect(&response));
        assert!(next.is_none_or(|next| next.origin() == request.url.origin()));
        cookies.keep(&request.url, &response.headers);
        cookies::drop_replaced(&mut request.headers, &response.headers);
        cookies.offer(&request.url, &mut request.headers);
    }
}
