//! Keeps credentials out of reports, which end up in CI logs.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::Value;
use url::form_urlencoded;

use super::super::server::Server;
use super::super::socket::unescaped;
use super::super::transport::aside::cookies_set_by;
use super::credentials::{self, DISTINCT_BYTES};
use crate::base::error::Error;
use crate::spec::pattern::{children, text_of};

/// This much of a secret is hidden where a report cuts through it.
const TELLING_BYTES: usize = 3;
const HIDDEN: &str = "***";

#[derive(Clone, Debug, Default)]
pub struct Mask {
    /// What stands for each secret, in each spelling that a report may give it.
    labels: BTreeMap<String, String>,
    /// Those that were found are numbered, so that a reader can still tell two sessions apart.
    found: usize,
    /// What [`credentials::shortest_under`] said of each name, since frames repeat them.
    names: FxHashMap<String, Option<usize>>,
}

impl Mask {
    /// Learns the credentials in the flags that name a server.
    pub fn learn_flags(&mut self, server: &Server) {
        let Some(outside) = server.outside() else {
            return;
        };
        let url = (!server.is_command()).then_some(&outside.target);
        for address in url.into_iter().chain(&outside.http) {
            credentials::in_address(address).for_each(|secret| self.add_escaped(secret));
        }
        ([&outside.target].into_iter().chain(&outside.client)).for_each(|it| self.learn_text(it));
    }

    pub fn add(&mut self, secret: &str, label: &str) {
        if secret.is_empty() || self.labels.contains_key(secret) {
            return;
        }
        let json = Value::from(secret).to_string();
        let in_query: String = form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        let (in_json, in_path) = (&json[1..json.len() - 1], secret.replace(' ', "%20"));
        for spelling in [secret, in_json, &in_query, &in_path] {
            self.labels.insert(spelling.to_owned(), label.to_owned());
        }
    }

    fn add_found(&mut self, secret: &str) {
        if !secret.is_empty() && !self.labels.contains_key(secret) {
            self.found += 1;
            match self.found {
                1 => self.add(secret, HIDDEN),
                number => self.add(secret, &format!("{HIDDEN}{number}")),
            }
        }
    }

    fn add_escaped(&mut self, secret: &str) {
        self.add_found(secret);
        if let Some(label) = self.labels.get(secret).cloned() {
            self.add(&unescaped(secret), &label);
            self.add(&unescaped(&secret.replace('+', " ")), &label);
        }
    }

    pub fn add_cookie(&mut self, name: &str, value: &str) {
        match value.len() {
            0 => {}
            DISTINCT_BYTES.. => self.add_escaped(value),
            _ => {
                for sign in ["=", "\":\""] {
                    self.add(
                        &format!("{name}{sign}{value}"),
                        &format!("{name}{sign}{HIDDEN}"),
                    );
                }
            }
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.labels.extend(other.labels.clone());
    }

    /// Learns the credentials in a frame, or in the value of a step.
    pub fn learn(&mut self, value: &Value) {
        if let Some(text) = value.as_str().filter(|text| text.contains(['=', ':'])) {
            self.learn_text(text);
        }
        for (name, field) in value.as_object().into_iter().flatten() {
            let is_called = |header: &str| name.eq_ignore_ascii_case(header);
            match field.as_str() {
                Some(text) if is_called("cookie") => self.learn_cookies(text.split(';')),
                Some(text) if is_called("set-cookie") => self.learn_cookies(cookies_set_by(text)),
                _ => {
                    let shortest = self.shortest_under(name);
                    shortest
                        .into_iter()
                        .for_each(|bytes| self.learn_all(field, bytes));
                }
            }
        }
        children(value).for_each(|child| self.learn(child));
    }

    fn shortest_under(&mut self, name: &str) -> Option<usize> {
        self.names.get(name).copied().unwrap_or_else(|| {
            let shortest = credentials::shortest_under(name);
            self.names.insert(name.to_owned(), shortest);
            shortest
        })
    }

    fn learn_cookies<'t>(&mut self, pairs: impl Iterator<Item = &'t str>) {
        for pair in pairs {
            let (name, value) = pair.trim().split_once('=').unwrap_or(("", pair));
            self.add_cookie(name, value);
        }
    }

    /// Every text and number in `value`, at any depth.
    fn learn_all(&mut self, value: &Value, shortest: usize) {
        if value.is_string() || value.is_number() {
            let text = text_of(value);
            let secret = credentials::without_scheme(&text);
            if secret.len() >= shortest {
                self.add_found(secret);
            }
        }
        children(value).for_each(|child| self.learn_all(child, DISTINCT_BYTES));
    }

    fn learn_text(&mut self, text: &str) {
        (credentials::in_text(text).into_iter()).for_each(|secret| self.add_escaped(secret));
    }

    /// Also hides what only `text` itself shows to be a credential, as a line of a log may.
    pub fn hide(&self, text: &str) -> String {
        let mut own = Self::default();
        let known = self.hide_known(text);
        for secret in credentials::in_text(&known) {
            if !secret.contains(HIDDEN) {
                own.add(secret, HIDDEN);
            }
        }
        own.hide_known(&known)
    }

    fn hide_known(&self, text: &str) -> String {
        let is_cut = text.contains('…');
        let labels = self.labels.iter();
        let mut longest_first =
            Vec::from_iter(labels.filter(|(it, _)| is_cut || text.contains(*it)));
        longest_first.sort_by_key(|(secret, _)| std::cmp::Reverse(secret.len()));
        let hide = |text: String, (secret, label): (&String, &String)| match secret.len() {
            DISTINCT_BYTES.. => hide_cut(text.replace(secret, label), secret, label),
            _ => hide_word(&text, secret, label),
        };
        longest_first.into_iter().fold(text.to_owned(), hide)
    }

    pub fn hide_error(&self, error: Error) -> Error {
        Error::new(self.hide(&error.to_string()))
    }
}

/// Hides the start of `secret` before an ellipsis, and its end after one.
fn hide_cut(text: String, secret: &str, label: &str) -> String {
    if !text.contains('…') {
        return text;
    }
    let cuts = || secret.char_indices().map(|(at, _)| secret.split_at(at));
    let mut pieces: Vec<_> = text.split('…').map(str::to_owned).collect();
    for cut in 1..pieces.len() {
        let starts = cuts().rev().map(|(start, _)| start);
        let mut starts = starts.filter(|start| start.len() >= TELLING_BYTES);
        if let Some(rest) = starts.find_map(|start| pieces[cut - 1].strip_suffix(start)) {
            pieces[cut - 1] = format!("{rest}{label}");
        }
        let mut ends = cuts()
            .map(|(_, end)| end)
            .filter(|end| end.len() >= TELLING_BYTES);
        if let Some(rest) = ends.find_map(|end| pieces[cut].strip_prefix(end)) {
            pieces[cut] = format!("{label}{rest}");
        }
    }
    pieces.join("…")
}

fn hide_word(text: &str, secret: &str, label: &str) -> String {
    let (mut hidden, mut from) = (String::new(), 0);
    for (start, _) in text.match_indices(secret) {
        let end = start + secret.len();
        if !text[..start].ends_with(char::is_alphanumeric)
            && !text[end..].starts_with(char::is_alphanumeric)
        {
            hidden.extend([&text[from..start], label]);
            from = end;
        }
    }
    hidden + &text[from..]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_secret_is_hidden_however_it_is_spelt_or_cut() {
        let mut mask = Mask::default();
        mask.add("open \"sesame\"", "$env.KEY");
        mask.add("42", "$env.PIN");
        mask.learn(&json!([{"accessToken": "abcdefghij", "token": "red", "Cookie": "a=1; sid=0123456789"}]));
        for (text, hidden) in [
            (r#"{"k":"open \"sesame\""}"#, r#"{"k":"$env.KEY"}"#),
            ("/?k=open+%22sesame%22", "/?k=$env.KEY"),
            ("42 of 1420", "$env.PIN of 1420"),
            ("…ghij and abcde… (900 bytes)", "…*** and ***… (900 bytes)"),
            ("a=1; sid=0123456789, red", "a=***; sid=***2, red"),
            ("db_password=hunter2 or hunter2", "db_password=*** or ***"),
        ] {
            assert_eq!(mask.hide(text), hidden);
        }
    }
}
