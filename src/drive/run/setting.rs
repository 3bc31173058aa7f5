//! What a scenario is played against, and how the values of `connects` and `requests` address that.

use hyper::header::{CONTENT_TYPE, HeaderName, HeaderValue};
use hyper::{HeaderMap, Method};
use serde_json::{Map, Value};
use url::{Position, Url, form_urlencoded};

use super::super::Clock;
use super::super::script::{ENVIRONMENT, Protocol, REQUEST_KEYS};
use super::super::server::Running;
use super::super::socket::{random_word, under};
use super::super::transport::http::{Cookies, Request, as_http, on_one_of};
use super::super::transport::{Handshake, SOCKET_IO_PATH, Transport};
use super::invariants::Invariants;
use super::mask::Mask;
use super::onlooker::TableCode;
use crate::base::Seed;
use crate::spec::pattern::{Scope, text_of, unknown};

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub protocol: &'a Protocol,
    pub server: &'a Running,
    /// The document's, or the bridge that `--client` names.
    pub transport: &'a Transport,
    /// Where requests go, if not to the server's own address.
    pub http: Option<&'a Url>,
    /// The variables that the document reads.
    pub environment: &'a Map<String, Value>,
    pub invariants: Option<&'a Invariants>,
    /// For the steps that go through the table.
    pub code: Option<&'a TableCode>,
    pub seed: Seed,
    pub clock: Clock,
    pub under_control: bool,
    /// Of the credentials that are known before any scenario.
    pub mask: &'a Mask,
}

/// The value of a step, with its keys checked. Text alone is its `path`.
struct Fields(Map<String, Value>);

impl Fields {
    fn of(value: &Value, known: &[&str]) -> Result<Self, String> {
        let fields = match value {
            Value::Object(fields) => fields.clone(),
            path => Map::from_iter([("path".to_owned(), path.clone())]),
        };
        match fields.keys().find(|key| !known.contains(&key.as_str())) {
            Some(key) => Err(unknown("key", key, known.iter().copied())),
            None => Ok(Self(fields)),
        }
    }

    fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key).filter(|value| !value.is_null())
    }

    fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(text_of)
    }

    fn pairs(&self, key: &str) -> Result<Vec<(&str, String)>, String> {
        match self.get(key) {
            None => Ok(Vec::new()),
            Some(Value::Object(pairs)) => {
                let pairs = pairs.iter();
                Ok(pairs
                    .map(|(name, value)| (name.as_str(), text_of(value)))
                    .collect())
            }
            Some(_) => Err(format!("`{key}` takes names and values")),
        }
    }

    fn headers(&self) -> Result<HeaderMap, String> {
        let header = |(name, value): (&str, String)| {
            let header = HeaderName::try_from(name)
                .ok()
                .zip(HeaderValue::try_from(value).ok());
            header
                .ok_or_else(|| format!("the header `{name}` holds a sign that HTTP does not allow"))
        };
        self.pairs("headers")?.into_iter().map(header).collect()
    }

    fn with_query(&self, mut url: Url) -> Result<Url, String> {
        for (name, value) in self.pairs("query")? {
            url.query_pairs_mut().append_pair(name, &value);
        }
        Ok(url)
    }
}

impl Setting<'_> {
    pub fn token(&self) -> &str {
        self.server.address.token.as_deref().unwrap_or_default()
    }

    /// The values that a scenario starts with.
    pub fn scope(&self) -> std::io::Result<Scope> {
        let mut scope = Scope::default();
        scope.set("world", random_word(12)?);
        // Any language can hold it.
        scope.set("seed", self.seed.0 % (1 << 31));
        scope.set("token", self.token());
        scope.set("clock", self.clock.name());
        scope.set(ENVIRONMENT, self.environment.clone());
        Ok(scope)
    }

    pub fn usual_path(&self, client: &str, scope: &Scope) -> Result<Option<String>, String> {
        let (protocol, address) = (self.protocol, &self.server.address);
        let special = protocol.special_path(client).filter(|_| self.under_control);
        let usual = protocol.path.as_ref().map(|path| &path.it);
        let is_socket_io = *self.transport == Transport::SocketIo;
        Ok(match special.or(usual.filter(|_| !address.has_path())) {
            Some(path) => Some(text_of(&path.fill(scope)?)),
            None if is_socket_io && !address.has_path() => Some(SOCKET_IO_PATH.into()),
            None => None,
        })
    }

    /// `usual_path` is for a step that gives none.
    pub fn handshake(&self, step: &Value, usual_path: Option<String>) -> Result<Handshake, String> {
        let fields = Fields::of(step, self.transport.connect_keys())?;
        let path = fields.text("path").or(usual_path);
        Ok(Handshake {
            url: fields.with_query(self.server.address.url(path.as_deref()))?,
            has_own_path: fields.get("path").is_some(),
            patience: self.protocol.timeout,
            headers: fields.headers()?,
            cookies: Cookies::default(),
            protocols: match fields.get("protocols") {
                Some(Value::Array(names)) => names.iter().map(text_of).collect(),
                one => one.map(text_of).into_iter().collect(),
            },
            namespace: fields.text("namespace"),
            auth: fields.get("auth").cloned(),
            options: fields.get("options").cloned(),
        })
    }

    pub fn request(&self, step: &Value) -> Result<Request, String> {
        let fields = Fields::of(step, &REQUEST_KEYS)?;
        let own = as_http(&self.server.address.url(Some("/")));
        let base = self.http.unwrap_or(&own);
        let sites = vec![base.clone(), own.clone()];
        let path = fields.text("path").unwrap_or_default();
        let url = match Url::parse(&path).ok().filter(Url::has_host) {
            Some(url) => on_one_of(&sites, &url).ok_or_else(|| {
                format!(
                    "{} is not the server under test: name it with `http` in the server block, or with `--http`",
                    &url[..Position::BeforePath]
                )
            })?,
            None => under(base.as_str(), &path),
        };
        let mut headers = fields.headers()?;
        let body = body(&fields)?;
        let usual_method = if body.is_some() { "POST" } else { "GET" };
        let method = fields
            .text("method")
            .unwrap_or(usual_method.into())
            .to_uppercase();
        if let Some((kind, _)) = body {
            (headers.entry(CONTENT_TYPE)).or_insert(HeaderValue::from_static(kind));
        }
        Ok(Request {
            method: Method::try_from(method.as_str())
                .map_err(|_| format!("`{method}` is not an HTTP method"))?,
            url: fields.with_query(url)?,
            headers,
            body: body.map(|(_, text)| text.into()).unwrap_or_default(),
            follows: match fields.get("follow") {
                None | Some(Value::Bool(true)) => sites,
                Some(Value::Bool(false)) => Vec::new(),
                Some(_) => return Err("`follow` is `true` or `false`".into()),
            },
        })
    }
}

/// Its content type and its text.
fn body(fields: &Fields) -> Result<Option<(&'static str, String)>, String> {
    Ok(
        match (
            fields.0.get("json"),
            fields.get("form"),
            fields.text("text"),
        ) {
            (None, None, None) => None,
            (Some(json), None, None) => Some(("application/json", json.to_string())),
            (None, Some(_), None) => {
                let mut form = form_urlencoded::Serializer::new(String::new());
                let form = form.extend_pairs(fields.pairs("form")?).finish();
                Some(("application/x-www-form-urlencoded", form))
            }
            (None, None, Some(text)) => Some(("text/plain; charset=utf-8", text)),
            _ => return Err("a request has one of `json`, `form` and `text`".into()),
        },
    )
}
