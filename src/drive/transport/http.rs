//! HTTP requests, each on a connection of its own, and the cookies that a client keeps.

use cookie_store::{CookieStore, RawCookie};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Bytes;
use hyper::ext::ReasonPhrase;
use hyper::header::{self, HeaderValue};
use hyper::{HeaderMap, Method};
use hyper_util::rt::TokioIo;
use serde_json::{Map, Value, json};
use url::{Position, Url};

use super::codec::{Codec, Received};
use super::{MAX_MESSAGE_BYTES, aside, stream};

const MAX_REDIRECTS: usize = 10;

type Cause = Box<dyn std::error::Error + Send + Sync>;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    /// The origins to which a redirect is followed. Any other redirect is the response.
    pub follows: Vec<url::Origin>,
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    /// The words after the status, if they are not the usual ones.
    pub reason: Option<String>,
    /// With the trailers.
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

/// One client's cookies.
#[derive(Clone, Debug, Default)]
pub struct Cookies(CookieStore);

impl Cookies {
    pub fn keep(&mut self, url: &Url, response: &HeaderMap) {
        let lines = response.get_all(header::SET_COOKIE).iter();
        let cookies = lines.filter_map(|line| RawCookie::parse(text_of(line)).ok());
        self.0.store_response_cookies(cookies, &as_http(url));
    }

    /// Adds the cookies that are due to `url`, unless the request has a `Cookie` of its own.
    pub fn offer(&self, url: &Url, request: &mut HeaderMap) {
        let mut pairs: Vec<_> = (self.0.get_request_values(&as_http(url)))
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        pairs.sort();
        if let (false, Ok(line)) = (pairs.is_empty(), HeaderValue::try_from(pairs.join("; "))) {
            request.entry(header::COOKIE).or_insert(line);
        }
    }

    /// Names and values.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter_any().map(|cookie| cookie.name_value())
    }
}

/// The same place, with `http` for `ws` and `https` for `wss`.
pub fn as_http(url: &Url) -> Url {
    let mut url = url.clone();
    let is_secure = matches!(url.scheme(), "wss" | "https");
    // These four schemes can always stand in for each other.
    let _ = url.set_scheme(if is_secure { "https" } else { "http" });
    url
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
    /// The responses in order, each with its URL: the redirects, then the last one.
    pub async fn send(mut self, mut cookies: Cookies) -> Result<Vec<(Url, Response)>, Cause> {
        let mut responses = Vec::new();
        while responses.len() <= MAX_REDIRECTS {
            let response = self.exchange(&cookies).await?;
            cookies.keep(&self.url, &response.headers);
            let (status, next) = (response.status, self.redirect(&response));
            responses.push((self.url.clone(), response));
            let Some(next) = next else {
                return Ok(responses);
            };
            // As a browser does.
            if status == 303 || (status <= 302 && self.method == Method::POST) {
                (self.method, self.body) = (Method::GET, Vec::new());
                self.headers.remove(header::CONTENT_TYPE);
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
        let is_redirect = matches!(response.status, 301..=303 | 307 | 308);
        (is_redirect && self.follows.contains(&next.origin())).then_some(next)
    }

    async fn exchange(&self, cookies: &Cookies) -> Result<Response, Cause> {
        let mut request = hyper::Request::builder()
            .method(&self.method)
            .uri(&self.url[Position::BeforePath..Position::AfterQuery])
            .body(Full::new(Bytes::from(self.body.clone())))?;
        let headers = request.headers_mut();
        headers.extend(self.headers.clone());
        let host = HeaderValue::try_from(&self.url[Position::BeforeHost..Position::AfterPort])?;
        headers.entry(header::HOST).or_insert(host);
        cookies.offer(&self.url, headers);
        let stream = TokioIo::new(stream::connect(&self.url).await?);
        let (mut sender, connection) = hyper::client::conn::http1::handshake(stream).await?;
        let response = async move {
            let (mut head, body) = sender.send_request(request).await?.into_parts();
            let body = Limited::new(body, MAX_MESSAGE_BYTES).collect().await?;
            for (name, value) in body.trailers().into_iter().flatten() {
                head.headers.append(name, value.clone());
            }
            let reason = head.extensions.get::<ReasonPhrase>();
            Ok(Response {
                status: head.status.as_u16(),
                reason: reason.map(|words| String::from_utf8_lossy(words.as_bytes()).into()),
                headers: head.headers,
                body: body.to_bytes().into(),
            })
        };
        // The connection ends when the sender is dropped. Its errors show in the response.
        tokio::join!(response, connection).0
    }
}

impl Response {
    /// `status`, `headers`, and the body as `json`, `text` or `hex`.
    pub fn frame(&self) -> Received {
        let mut frame = json!({"status": self.status});
        let kind = self.headers.get(header::CONTENT_TYPE).map(text_of);
        let mut is_opaque = false;
        let reasons = self.reason.iter();
        let mut asides = Vec::from_iter(reasons.map(|reason| json!({"reason": reason})));
        if kind.is_some_and(|kind| kind.contains("msgpack")) {
            let body = Codec::MessagePack.decode(&self.body);
            (frame["json"], is_opaque) = (body.value, body.is_opaque);
        } else if let Ok(text) = str::from_utf8(&self.body) {
            let unmarked = text.trim_start_matches('\u{feff}');
            match serde_json::from_str(unmarked) {
                Ok(json) => {
                    asides.extend(aside::of_repeats(unmarked, &json));
                    frame["json"] = json;
                }
                Err(_) => frame["text"] = text.into(),
            }
        } else {
            (frame["hex"], is_opaque) = (hex::encode(&self.body).into(), true);
        }
        frame["headers"] = headers_as_json(&self.headers);
        Received {
            value: frame,
            is_opaque,
            bytes: self.body.len(),
            asides,
        }
    }
}
