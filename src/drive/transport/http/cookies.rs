//! The cookies that a client keeps, as a browser would (RFC 6265), but by the scenario's clock.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::rc::Rc;

use cookie_store::{Cookie, RawCookie};
use hyper::HeaderMap;
use hyper::header::{COOKIE, HeaderValue, SET_COOKIE};
use url::Url;

use super::{as_http, text_of};
use crate::drive::socket::is_loopback;

/// Past this the oldest are forgotten.
const MAX_COOKIES: usize = 3000;
const THIS_MACHINE: &str = "localhost";

/// Gives the date in milliseconds since 1970.
#[derive(Clone, Debug, Default)]
pub enum Calendar {
    #[default]
    Real,
    Virtual(Rc<Cell<i64>>),
}

impl Calendar {
    pub fn now_ms(&self) -> i64 {
        match self {
            Self::Real => chrono::Utc::now().timestamp_millis(),
            Self::Virtual(date_ms) => date_ms.get(),
        }
    }
}

/// One client's cookies. A clone is the same jar.
#[derive(Clone, Debug, Default)]
pub struct Cookies {
    /// Oldest first, each with the date at which it expires.
    jar: Rc<RefCell<Vec<(Cookie<'static>, i64)>>>,
    calendar: Calendar,
}

impl Cookies {
    pub fn new(calendar: Calendar) -> Self {
        let jar = Rc::default();
        Self { jar, calendar }
    }

    pub fn keep(&self, url: &Url, response: &HeaderMap) {
        for mut raw in set_by(response) {
            let (url, now_ms) = (place_of(url), self.calendar.now_ms());
            if raw.domain() == Some("127.0.0.1") {
                raw.set_domain(THIS_MACHINE);
            }
            let by_age = raw
                .max_age()
                .map(|age| age.whole_seconds().saturating_mul(1000));
            let by_date = raw.expires_datetime().map(|it| it.unix_timestamp() * 1000);
            let end_ms = by_age.map(|age_ms| now_ms.saturating_add(age_ms));
            let Ok(cookie) = Cookie::try_from_raw_cookie(&raw, &url) else {
                continue;
            };
            let mut jar = self.jar.borrow_mut();
            let is_replaced = |old: &Cookie| {
                (old.name(), &*old.path, old.domain.as_cow())
                    == (cookie.name(), &*cookie.path, cookie.domain.as_cow())
            };
            jar.retain(|(old, end_ms)| now_ms < *end_ms && !is_replaced(old));
            jar.push((cookie, end_ms.or(by_date).unwrap_or(i64::MAX)));
            if jar.len() > MAX_COOKIES {
                jar.remove(0);
            }
        }
    }

    /// Adds the cookies that are due to `url`, but for those that the request names itself.
    pub fn offer(&self, url: &Url, request: &mut HeaderMap) {
        let jar = self.jar.borrow();
        if jar.is_empty() {
            return;
        }
        let (url, now_ms, own) = (place_of(url), self.calendar.now_ms(), sent_by(request));
        let is_due = |(cookie, end_ms): &&(Cookie, i64)| {
            now_ms < *end_ms
                && cookie.matches(&url)
                && own.iter().all(|pair| name_in(pair) != cookie.name())
        };
        let mut due = Vec::from_iter(jar.iter().filter(is_due).map(|(cookie, _)| cookie));
        due.sort_by_key(|cookie| Reverse(cookie.path.len()));
        let due = due.iter().map(|it| format!("{}={}", it.name(), it.value()));
        send(request, own.iter().cloned().chain(due).collect());
    }

    /// Names and values, of those that have not expired.
    pub fn pairs(&self) -> Vec<(String, String)> {
        let (jar, now_ms) = (self.jar.borrow(), self.calendar.now_ms());
        let live = jar.iter().filter(|(_, end_ms)| now_ms < *end_ms);
        Vec::from_iter(live.map(|(it, _)| (it.name().to_owned(), it.value().to_owned())))
    }
}

/// Takes the cookies that `response` sets out of the `Cookie` header that a step wrote.
pub fn drop_replaced(request: &mut HeaderMap, response: &HeaderMap) {
    for cookie in set_by(response) {
        let mut own = sent_by(request);
        own.retain(|pair| name_in(pair) != cookie.name());
        send(request, own);
    }
}

/// A server that is started here is reached by its address, and its maker calls it `localhost`.
fn place_of(url: &Url) -> Url {
    let mut url = as_http(url);
    if is_loopback(&url) {
        url.set_host(Some(THIS_MACHINE)).expect("a sound host");
    }
    url
}

fn set_by(response: &HeaderMap) -> impl Iterator<Item = RawCookie<'static>> {
    let lines = response.get_all(SET_COOKIE).iter();
    lines.filter_map(|line| RawCookie::parse(text_of(line)).ok())
}

fn sent_by(request: &HeaderMap) -> Vec<String> {
    let line = request.get(COOKIE).map(text_of).unwrap_or_default();
    let pairs = line.split(';').map(str::trim).filter(|it| !it.is_empty());
    pairs.map(str::to_owned).collect()
}

fn name_in(pair: &str) -> &str {
    pair.split('=').next().unwrap_or_default()
}

fn send(request: &mut HeaderMap, pairs: Vec<String>) {
    match HeaderValue::try_from(pairs.join("; ")) {
        Ok(line) if !pairs.is_empty() => request.insert(COOKIE, line),
        _ => request.remove(COOKIE),
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 2001-09-09 01:46:40 UTC.
    const START_MS: i64 = 1_000_000_000_000;

    /// What is sent to `to`, `after_ms` after `from` has set `lines`.
    fn sent(from: &str, lines: &[&str], after_ms: i64, to: &str) -> String {
        let date_ms = Rc::new(Cell::new(START_MS));
        let cookies = Cookies::new(Calendar::Virtual(Rc::clone(&date_ms)));
        let lines = lines.iter().map(|it| (SET_COOKIE, it.parse().unwrap()));
        cookies.keep(&from.parse().unwrap(), &lines.collect());
        date_ms.set(START_MS + after_ms);
        let mut request = HeaderMap::new();
        cookies.offer(&to.parse().unwrap(), &mut request);
        request.get(COOKIE).map(text_of).unwrap_or_default()
    }

    #[test]
    fn a_cookie_expires_by_the_calendar_that_it_is_given() {
        let lines = [
            "age=1; Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:00 GMT",
            "date=2; Expires=Sun, 09 Sep 2001 01:48:40 GMT",
            "session=3",
            "gone=4",
            "gone=; Max-Age=0",
        ];
        for (after_ms, expected) in [
            (59_999, "age=1; date=2; session=3"),
            (60_000, "date=2; session=3"),
            (119_999, "date=2; session=3"),
            (120_000, "session=3"),
        ] {
            let site = "http://game.invalid";
            assert_eq!(sent(site, &lines, after_ms, site), expected);
        }
    }

    #[test]
    fn a_cookie_goes_only_to_its_domain_and_path() {
        let lines = [
            "name=1; Domain=localhost",
            "address=2; Domain=127.0.0.1",
            "wide=3; Domain=game.invalid",
            "deep=4; Path=/api",
            "safe=5; Secure",
        ];
        for (from, to, expected) in [
            (
                "http://127.0.0.1",
                "ws://127.0.0.1/api/x",
                "deep=4; name=1; address=2; safe=5",
            ),
            (
                "http://[::1]",
                "http://[::1]/apix",
                "name=1; address=2; safe=5",
            ),
            ("http://127.0.0.1", "https://game.invalid/api", ""),
            (
                "https://a.game.invalid",
                "http://b.game.invalid/api",
                "wide=3",
            ),
            ("https://a.game.invalid", "http://localhost/api", ""),
        ] {
            assert_eq!(sent(from, &lines, 0, to), expected, "{to}");
        }
    }
}
