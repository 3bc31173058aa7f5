//! Tells a credential by its name or its place.

use url::Url;

/// Anything shorter could be part of another word, or a game's own token.
pub const DISTINCT_BYTES: usize = 8;
/// A part of a path that is so long, and has a digit, is taken for a token.
const RANDOM_BYTES: usize = 16;
/// People choose short passwords.
const SHORTEST_PASSWORD: usize = 3;

const PASSWORD_PARTS: [&str; 3] = ["passw", "passphrase", "pwd"];
/// A name that holds one of these, in any letter case and with any `_` or `-`, is a credential's.
const NAME_PARTS: [&str; 14] = [
    "accesskey",
    "apikey",
    "authcode",
    "authkey",
    "authoriz",
    "bearer",
    "cookie",
    "credential",
    "jwt",
    "privatekey",
    "secret",
    "session",
    "ticket",
    "token",
];
/// These count only at the end of a name, since `author` and `side` are no credentials.
const NAME_ENDINGS: [&str; 7] = ["auth", "csrf", "otp", "pass", "sid", "signature", "xsrf"];
const SCHEMES: [&str; 3] = ["Basic ", "Bearer ", "Token "];
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// How far into a list or an object a text is read.
const LONGEST_NEST: usize = 2000;

/// The length from which a value under `name` is a credential, if any is.
pub fn shortest_under(name: &str) -> Option<usize> {
    let letters = name.chars().filter(char::is_ascii_alphanumeric);
    let name: String = letters.map(|c| c.to_ascii_lowercase()).collect();
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    if has(&PASSWORD_PARTS) {
        return Some(SHORTEST_PASSWORD);
    }
    (has(&NAME_PARTS) || NAME_ENDINGS.iter().any(|it| name.ends_with(it))).then_some(DISTINCT_BYTES)
}

pub fn without_scheme(value: &str) -> &str {
    let mut rests = SCHEMES.iter().filter_map(|it| value.strip_prefix(it));
    rests.next().unwrap_or(value)
}

/// In the address of a server, where a credential may have any name. It need not be a sound URL.
pub fn in_address(address: &str) -> impl Iterator<Item = &str> {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let (place, query) = rest.split_once(['?', '#']).unwrap_or((rest, ""));
    let values = query.split(['&', '#']).filter_map(|pair| {
        let (name, value) = pair.split_once('=').unwrap_or(("", pair));
        let is_long = value.len() >= DISTINCT_BYTES && name != "transport";
        let is_named = name == "key" || shortest_under(name).is_some();
        (is_long || (is_named && value.len() >= SHORTEST_PASSWORD)).then_some(value)
    });
    let is_random =
        |part: &&str| part.len() >= RANDOM_BYTES && part.contains(|c: char| c.is_ascii_digit());
    let segments = place.split('/').skip(1).filter(is_random);
    // A password with a bare `/` or `#` in it spoils the URL, which an error then quotes.
    let spoilt = rest
        .rsplit_once('@')
        .filter(|_| Url::parse(address).is_err());
    let login = spoilt
        .map(|(login, _)| login)
        .into_iter()
        .chain(login_in(place));
    login.chain(segments).chain(values)
}

/// The password of `user:password@host`, and the user if that could be a token.
fn login_in(rest: &str) -> impl Iterator<Item = &str> {
    let authority = rest.split(['/', '"', '\'', ' ', '\n']).next();
    let login = authority.and_then(|it| it.rsplit_once('@'));
    let login = login.map_or("", |(login, _)| login);
    let (user, password) = login.split_once(':').unwrap_or(("", login));
    let user = (user.len() >= DISTINCT_BYTES || password.is_empty()).then_some(user);
    user.into_iter()
        .chain([password])
        .filter(|it| !it.is_empty())
}

/// In free text: `name=value`, `name: 'value'`, `--name value`, and the login of a URL.
pub fn in_text(text: &str) -> Vec<&str> {
    let mut found = Vec::from_iter(text.split("://").skip(1).flat_map(login_in));
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    for name in text.split(|c| !is_in_name(c)).filter(|it| !it.is_empty()) {
        let end = name.as_ptr().addr() - text.as_ptr().addr() + name.len();
        let rest = text[end..].trim_start_matches(['"', '\'', '\\']);
        let rest = match rest.strip_prefix([':', '=']) {
            Some(rest) => rest,
            None if name.starts_with("--") && rest.starts_with(' ') => rest,
            None => continue,
        };
        if let Some(shortest) = shortest_under(name) {
            let values = values_at(rest.trim_start_matches([' ', '\\'])).into_iter();
            found.extend(values.filter(|it| it.len() >= shortest && !stands_for_another(it)));
        }
    }
    found
}

/// A path, a flag, a variable or a word of JSON.
fn stands_for_another(value: &str) -> bool {
    let starts = ["./", "/", "--", "$", "as $"];
    starts.iter().any(|it| value.starts_with(it))
        || ["null", "true", "false", "undefined", "None"].contains(&value)
}

/// The value that `text` begins with, or the quoted ones inside it if it is a list or an object.
fn values_at(text: &str) -> Vec<&str> {
    if let Some((value, _)) = quoted(text) {
        return vec![without_scheme(value)];
    }
    if !text.starts_with(['{', '[']) {
        let is_end = |c: char| c.is_whitespace() || "&,;\"'`)]}…\\".contains(c);
        return Vec::from_iter(without_scheme(text).split(is_end).next());
    }
    let mut rest = &text[..text.floor_char_boundary(LONGEST_NEST)];
    let (mut values, mut depth) = (Vec::new(), 0);
    while let Some(sign) = rest.chars().next() {
        if let Some((value, after)) = quoted(rest) {
            values.extend((!after.starts_with(':')).then_some(value));
            rest = after;
            continue;
        }
        depth += i32::from("{[".contains(sign)) - i32::from("}]".contains(sign));
        rest = if depth == 0 {
            ""
        } else {
            &rest[sign.len_utf8()..]
        };
    }
    values
}

/// What stands in the quotes that `text` begins with, and what follows them.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|c| QUOTES.contains(c))?;
    let (value, after) = text[1..]
        .split_once([quote, '\n'])
        .unwrap_or((&text[1..], ""));
    // JSON within a JSON string has a backslash before each quote.
    Some((value.trim_end_matches('\\'), after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credential_is_found_in_the_usual_ways_of_writing_one() {
        for text in [
            "GET /play?room=1&access_token=0123456789&x=1",
            "{ client_secret: '0123456789', name: 'alexandra' }",
            r#"{"token": {"expires_at": 1, "value": "0123456789"}, "name": "alexandra"}"#,
            r#""{\"sessionId\":\"0123456789\"}""#,
            "Authorization: Bearer 0123456789",
            "node server.js --api-key 0123456789 --token-file ./tokens.json",
            "cannot reach postgres://game:0123456789@db/game",
        ] {
            assert_eq!(in_text(text), ["0123456789"], "{text}");
        }
        assert_eq!(
            in_text("author: alexandra, token: red, password: null"),
            [""; 0]
        );
    }

    #[test]
    fn an_address_may_hold_one_under_any_name() {
        let address = "wss://ana:p@ss@game.invalid/play?t=0123456789&key=k12&session=1&EIO=4&transport=websocket";
        assert_eq!(
            Vec::from_iter(in_address(address)),
            ["p@ss", "0123456789", "k12"]
        );
    }
}
