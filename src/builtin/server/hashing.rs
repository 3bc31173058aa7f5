//! Argon2id, on threads of its own and never on all cores at once.

use std::sync::LazyLock;

use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use argon2::{Argon2, Params};
use tokio::sync::Semaphore;

static PERMITS: LazyLock<Semaphore> = LazyLock::new(|| {
    let cores = crate::base::jobs::cores();
    Semaphore::new((cores / 2).max(1))
});

/// A `cheap` hash is for a server under test, whose passwords guard nothing.
pub async fn hash(password: String, cheap: bool) -> Option<String> {
    let params = match cheap {
        true => Params::new(Params::MIN_M_COST, 1, 1, None).ok()?,
        false => Params::default(),
    };
    let hash = aside(move || Argon2::from(params).hash_password(password.as_bytes()).ok());
    hash.await?.map(|hash: PasswordHash| hash.to_string())
}

pub async fn verify(password: String, hash: String) -> Option<bool> {
    let matches = move |hash: PasswordHash| {
        Argon2::default()
            .verify_password(password.as_bytes(), &hash)
            .is_ok()
    };
    aside(move || PasswordHash::new(&hash).is_ok_and(matches)).await
}

async fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let permit = PERMITS.acquire().await.ok()?;
    // The permit goes with the work, which runs on if its client hangs up.
    let task = tokio::task::spawn_blocking(move || (work(), permit).0);
    task.await.ok()
}
