//! The core's only source of chance. A real server gives it the system's.

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

/// No I, O, 0 or 1, which people confuse. 32 symbols, so that a byte picks one with no bias.
const CODE_SYMBOLS: &[u8; 32] = b"ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
const ROOM_CODE_LENGTH: usize = 8;
const SECRET_LENGTH: usize = 32;

pub trait Entropy: Send {
    fn fill(&mut self, bytes: &mut [u8]);
}

impl dyn Entropy {
    pub(super) fn seed(&mut self) -> u64 {
        let mut bytes = [0; 8];
        self.fill(&mut bytes);
        u64::from_le_bytes(bytes)
    }

    /// 160 bits, for a token or a recovery code.
    pub(super) fn secret(&mut self) -> String {
        self.code::<SECRET_LENGTH>()
    }

    pub(super) fn room_code(&mut self) -> String {
        self.code::<ROOM_CODE_LENGTH>()
    }

    fn code<const LENGTH: usize>(&mut self) -> String {
        let mut bytes = [0; LENGTH];
        self.fill(&mut bytes);
        let symbol = |byte: &u8| char::from(CODE_SYMBOLS[usize::from(*byte) % CODE_SYMBOLS.len()]);
        bytes.iter().map(symbol).collect()
    }
}

/// Repeatable chance, for tests and simulations.
pub struct Seeded(ChaCha20Rng);

impl Seeded {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha20Rng::seed_from_u64(seed))
    }
}

impl Entropy for Seeded {
    fn fill(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
    }
}

/// Secrets are kept only as digests, so that a copy of the database signs nobody in.
pub type SecretDigest = [u8; 32];

pub fn digest(secret: &str) -> SecretDigest {
    Sha256::digest(secret).into()
}
