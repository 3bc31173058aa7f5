//! The texts from which a preload draws the server's chance.

use std::collections::HashMap;

use serde::Serialize;

use crate::base::Seed;

#[derive(Serialize)]
pub struct Keys {
    numbers: String,
    ids: String,
}

#[derive(Default)]
pub struct Seeds {
    latest: Seed,
    /// Since that seed was given. A server that restarts must not deal as it did before.
    launches: u32,
    /// How often each key was given. A game that is dealt again must not have the same ids.
    uses: HashMap<String, u32>,
}

impl Seeds {
    pub fn new(seed: Seed) -> Self {
        Self {
            latest: seed,
            ..Self::default()
        }
    }

    /// For a process that is about to start. Its cryptographic chance is the system's until it
    /// listens, since it may then make a key and keep it.
    pub fn for_launch(&mut self) -> String {
        self.launches += 1;
        format!("{} launch {}", self.latest, self.launches)
    }

    pub fn for_listening(&mut self) -> Keys {
        self.keys(format!("{} listening {}", self.latest, self.launches))
    }

    pub fn for_game(&mut self, seed: Seed) -> Keys {
        (self.latest, self.launches) = (seed, 1);
        self.keys(format!("{seed} game"))
    }

    fn keys(&mut self, numbers: String) -> Keys {
        let uses = self.uses.entry(numbers.clone()).or_default();
        *uses += 1;
        let ids = format!("{numbers} use {uses}");
        Keys { numbers, ids }
    }
}
