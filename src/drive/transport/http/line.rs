//! One HTTP/1.1 connection. Every request goes out here, a WebSocket's upgrade too.

use std::future::poll_fn;
use std::io;
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::Method;
use hyper::body::{Bytes, Incoming};
use hyper::client::conn::http1::{Builder, Connection, SendRequest};
use hyper::ext::ReasonPhrase;
use hyper::header::{CONTENT_LENGTH, HOST, HeaderValue, UPGRADE};
use hyper_util::rt::TokioIo;
use url::{Position, Url};

use super::super::{MAX_MESSAGE_BYTES, stream};
use super::tap::Tap;
use super::{Cause, Cookies, Request, Response};

/// A refused upgrade is often written by hand, with no length and no close to end its body.
const REFUSAL_PATIENCE: Duration = Duration::from_secs(1);

pub struct Line {
    pub tap: Tap,
    sender: SendRequest<Full<Bytes>>,
    /// `None` once HTTP is over on it.
    connection: Option<Connection<TokioIo<Tap>, Full<Bytes>>>,
    /// What came after that: the first messages of a WebSocket.
    pub rest: Bytes,
}

impl Line {
    pub async fn open(url: &Url) -> io::Result<Self> {
        let tap = Tap::new(stream::connect(url).await?);
        let mut builder = Builder::new();
        let opening = (builder.title_case_headers(true)).handshake(TokioIo::new(tap.clone()));
        let (sender, connection) = opening.await.map_err(io::Error::other)?;
        Ok(Self {
            tap,
            sender,
            connection: Some(connection),
            rest: Bytes::new(),
        })
    }

    pub fn can_be_reused(&self) -> bool {
        self.connection.is_some() && self.tap.is_quiet()
    }

    /// Sends the cookies that are due, and keeps those that come.
    pub async fn exchange(
        &mut self,
        request: &Request,
        cookies: &Cookies,
    ) -> Result<Response, Cause> {
        let Self {
            tap,
            sender,
            connection,
            rest,
        } = self;
        tap.begin_exchange();
        let mut response = pin!(async {
            sender.ready().await?;
            let response = sender.send_request(outgoing(request, cookies)?).await?;
            read(response, request.headers.contains_key(UPGRADE)).await
        });
        let response = poll_fn(|context| {
            if let Poll::Ready(response) = response.as_mut().poll(context) {
                return Poll::Ready(response);
            }
            // Its errors show in the response.
            if let Some(ended) =
                connection.take_if(|it| it.poll_without_shutdown(context).is_ready())
            {
                *rest = ended.into_parts().read_buf;
            }
            response.as_mut().poll(context)
        })
        .await?;
        if let Some(upgraded) = connection.take_if(|_| response.status == 101) {
            *rest = upgraded.into_parts().read_buf;
        }
        cookies.keep(&request.url, &response.headers);
        Ok(response)
    }
}

fn outgoing(request: &Request, cookies: &Cookies) -> Result<hyper::Request<Full<Bytes>>, Cause> {
    let Request { method, url, .. } = request;
    let mut outgoing = hyper::Request::builder()
        .method(method)
        .uri(&url[Position::BeforePath..Position::AfterQuery])
        .body(Full::new(Bytes::from(request.body.clone())))?;
    let headers = outgoing.headers_mut();
    let host = HeaderValue::try_from(&url[Position::BeforeHost..Position::AfterPort])?;
    headers.insert(HOST, host);
    headers.extend(request.headers.clone());
    // The library leaves out a length of 0, and some servers then answer 411.
    if [Method::POST, Method::PUT, Method::PATCH].contains(method) && request.body.is_empty() {
        headers.entry(CONTENT_LENGTH).or_insert(0.into());
    }
    cookies.offer(url, headers);
    Ok(outgoing)
}

/// What came of the body of a refused upgrade is kept, however that ends.
async fn read(incoming: hyper::Response<Incoming>, is_upgrade: bool) -> Result<Response, Cause> {
    let (head, body) = incoming.into_parts();
    let reason = head.extensions.get::<ReasonPhrase>();
    let mut response = Response {
        status: head.status.as_u16(),
        reason: reason.map(|words| String::from_utf8_lossy(words.as_bytes()).into()),
        headers: head.headers,
        body: Vec::new(),
    };
    let mut body = Limited::new(body, MAX_MESSAGE_BYTES);
    let whole = async {
        while let Some(frame) = body.frame().await.transpose()? {
            if let Some(bytes) = frame.data_ref() {
                response.body.extend_from_slice(bytes);
            }
            for (name, value) in frame.trailers_ref().into_iter().flatten() {
                response.headers.append(name, value.clone());
            }
        }
        Ok::<_, Cause>(response.decompress()?)
    };
    match is_upgrade {
        true => drop(tokio::time::timeout(REFUSAL_PATIENCE, whole).await),
        false => whole.await?,
    }
    Ok(response)
}
