//! Registering, logging in and recovering a password.
//!
//! Hashing is slow, so each request is checked, handed out as a [`Job`], and checked again when the
//! job is done: the world has moved on meanwhile.

use unicode_normalization::UnicodeNormalization;

use super::entropy::{SecretDigest, digest};
use super::players::Key;
use super::protocol::{CloseReason, ConnectionId, Mail, PlayerId, Refusal};
use super::reply::{Handled, OK, Pending, Registration, Reply};
use super::storage::{Change, Recovery};
use super::{Core, Done, Job};

/// The longest address that mail can carry.
const LONGEST_EMAIL: usize = 254;

impl Core {
    pub(super) fn resume_after(
        &mut self,
        connection: ConnectionId,
        pending: Pending,
        done: Done,
    ) -> Handled {
        match (pending, done) {
            (_, Done::Answered(event)) => Ok(Reply::Now(event)),
            (Pending::Register(registration), Done::Hashed(hash)) => {
                self.finish_registration(connection, registration, hash)
            }
            (Pending::Login { player, hash }, Done::Verified(true)) => {
                self.finish_login(connection, player, &hash)
            }
            (Pending::Reset { code }, Done::Hashed(hash)) => self.finish_reset(code, hash),
            _ => Err(Refusal::BadCredentials),
        }
    }

    pub(super) fn register(
        &mut self,
        connection: ConnectionId,
        username: Option<String>,
        email: Option<String>,
        password: String,
        name: Option<String>,
    ) -> Handled {
        // A form sends the fields that were left blank, too.
        let filled = |field: Option<String>| field.filter(|text| !text.trim().is_empty());
        let registration = Registration {
            username: filled(username)
                .map(|text| self.valid_username(&text))
                .transpose()?,
            email: filled(email).map(|text| valid_email(&text)).transpose()?,
            name: self.valid_name(filled(name))?,
        };
        self.ensure_may_register(connection, &registration)?;
        Ok(Reply::After(
            self.hashing(password)?,
            Pending::Register(registration),
        ))
    }

    fn ensure_may_register(
        &self,
        connection: ConnectionId,
        registration: &Registration,
    ) -> Result<(), Refusal> {
        let taken = |login: &Option<String>| {
            login
                .as_ref()
                .is_some_and(|login| self.players.find(&Key::login(login)).is_some())
        };
        let signed_in = self.sessions[&connection].player;
        if signed_in.is_some_and(|player| !self.players[player].account().is_guest()) {
            Err(Refusal::AlreadySignedIn)
        } else if registration.username.is_none() && registration.email.is_none() {
            Err(Refusal::LoginNeeded)
        } else if taken(&registration.username) {
            Err(Refusal::UsernameTaken)
        } else if taken(&registration.email) {
            Err(Refusal::EmailTaken)
        } else {
            Ok(())
        }
    }

    fn finish_registration(
        &mut self,
        connection: ConnectionId,
        registration: Registration,
        hash: String,
    ) -> Handled {
        self.ensure_may_register(connection, &registration)?;
        let guest = self.sessions[&connection].player;
        let player = guest.unwrap_or_else(|| self.create_account(None));
        self.players.edit(player, |account| {
            account.username = registration.username;
            account.email = registration.email;
            account.password_hash = Some(hash);
            if let Some(name) = registration.name {
                account.name = name;
            }
        });
        self.welcome_with_new_token(connection, player)
    }

    pub(super) fn log_in(&mut self, login: &str, password: String) -> Handled {
        let player = self
            .players
            .find(&Key::login(login))
            .ok_or(Refusal::BadCredentials)?;
        let hash = self.players[player].account().password_hash.clone();
        let hash = hash.ok_or(Refusal::BadCredentials)?;
        // Counted before it is judged, so that many connections at once get no more tries than one.
        let (now, window_ms) = (self.now, self.rules.login_window_ms);
        let attempts = &mut self.players[player].login_attempts;
        attempts.retain(|&at| now < at + window_ms);
        if attempts.len() >= self.rules.login_attempts {
            return Err(Refusal::TooManyAttempts {
                until: attempts[0] + window_ms,
            });
        }
        attempts.push(now);
        let job = Job::Verify {
            password,
            hash: hash.clone(),
        };
        Ok(Reply::After(job, Pending::Login { player, hash }))
    }

    fn finish_login(&mut self, connection: ConnectionId, player: PlayerId, hash: &str) -> Handled {
        if self.players.get(player)?.account().password_hash.as_deref() != Some(hash) {
            return Err(Refusal::BadCredentials);
        }
        self.players[player].login_attempts.clear();
        self.ensure_not_suspended(player)?;
        self.welcome_with_new_token(connection, player)
    }

    /// Answers alike whether or not a mail goes out. One live code at a time keeps the mail down.
    pub(super) fn recover(&mut self, login: &str) -> Handled {
        let Some(player) = self.players.find(&Key::login(login)) else {
            return OK;
        };
        let email = self.players[player].account().email.clone();
        if let Some(to) = email.filter(|_| !self.has_live_code(player)) {
            let code = self.entropy.secret();
            let recovery = Recovery {
                code: digest(&code),
                until: self.now + self.rules.recovery_ms,
            };
            self.players
                .edit(player, |account| account.recovery = Some(recovery));
            self.store(Change::Mail {
                mail: Mail { to, code },
                at: self.now,
            });
        }
        OK
    }

    fn has_live_code(&self, player: PlayerId) -> bool {
        let recovery = &self.players[player].account().recovery;
        recovery
            .as_ref()
            .is_some_and(|recovery| self.now < recovery.until)
    }

    fn holder_of(&self, code: SecretDigest) -> Result<PlayerId, Refusal> {
        let holder = self.players.find(&Key::RecoveryCode(code));
        holder
            .filter(|&player| self.has_live_code(player))
            .ok_or(Refusal::BadCredentials)
    }

    pub(super) fn reset_password(&mut self, code: &str, password: String) -> Handled {
        let code = digest(&code.trim().to_uppercase());
        self.holder_of(code)?;
        Ok(Reply::After(
            self.hashing(password)?,
            Pending::Reset { code },
        ))
    }

    fn finish_reset(&mut self, code: SecretDigest, hash: String) -> Handled {
        let player = self.holder_of(code)?;
        self.players.edit(player, |account| {
            account.password_hash = Some(hash);
            account.recovery = None;
            account.token = None;
        });
        self.players[player].login_attempts.clear();
        if let Some(connection) = self.players[player].connection {
            self.close(connection, CloseReason::PasswordReset);
        }
        OK
    }

    fn hashing(&self, password: String) -> Result<Job, Refusal> {
        let shortest = self.rules.shortest_password;
        if password.chars().count() < shortest {
            return Err(Refusal::BadPassword { shortest });
        }
        Ok(Job::Hash { password })
    }

    fn valid_username(&self, text: &str) -> Result<String, Refusal> {
        let username = text.trim();
        let username: String = username
            .strip_prefix('@')
            .unwrap_or(username)
            .nfc()
            .collect();
        let allowed = |symbol: char| {
            symbol.is_alphabetic() || symbol.is_ascii_digit() || ".-_".contains(symbol)
        };
        let length = &self.rules.username_length;
        if length.contains(&username.chars().count()) && username.chars().all(allowed) {
            return Ok(username);
        }
        Err(Refusal::BadUsername {
            shortest: *length.start(),
            longest: *length.end(),
        })
    }
}

/// Refuses whatever could add a recipient or a header when the address is put in a mail.
fn valid_email(text: &str) -> Result<String, Refusal> {
    let email = text.trim();
    let plain = |part: &str| {
        part.starts_with(char::is_alphanumeric)
            && part
                .chars()
                .all(|symbol| symbol.is_alphanumeric() || ".-_+'".contains(symbol))
    };
    match email.split_once('@') {
        Some((local, domain))
            if email.len() <= LONGEST_EMAIL
                && plain(local)
                && plain(domain)
                && domain.contains('.') =>
        {
            Ok(email.to_owned())
        }
        _ => Err(Refusal::BadEmail),
    }
}
