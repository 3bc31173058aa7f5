//! Every account, what its owner is doing now, and the indexes that find it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::{Index, IndexMut};

use unicode_normalization::UnicodeNormalization;

use super::entropy::SecretDigest;
use super::protocol::{ConnectionId, Event, Friendship, Millis, PlayerId, Refusal, TableId};
use super::storage::Account;

pub struct Player {
    /// Private, so that every change goes through [`Players::edit`] and is stored.
    account: Account,
    pub connection: Option<ConnectionId>,
    pub activity: Activity,
    pub watching: Option<TableId>,
    pub friends: BTreeMap<PlayerId, Friendship>,
    pub group: Option<Group>,
    /// The friend last invited to a group.
    pub invited: Option<PlayerId>,
    pub moderator: bool,
    /// When each recent password attempt began, unless a later one was right.
    pub login_attempts: Vec<Millis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    pub leader: PlayerId,
    pub member: PlayerId,
}

impl Group {
    pub fn both(self) -> [PlayerId; 2] {
        [self.leader, self.member]
    }
}

impl From<Group> for Event {
    fn from(group: Group) -> Self {
        Self::Group {
            leader: Some(group.leader),
            member: Some(group.member),
        }
    }
}

impl Player {
    pub fn account(&self) -> &Account {
        &self.account
    }

    pub fn is_online(&self) -> bool {
        self.connection.is_some()
    }

    pub fn table(&self) -> Result<TableId, Refusal> {
        match self.activity {
            Activity::Playing(table) => Ok(table),
            _ => Err(Refusal::NotSeated),
        }
    }

    /// Whether the player may start something. A rematch on offer does not stand in the way.
    pub fn ensure_free(&self) -> Result<(), Refusal> {
        match self.activity {
            Activity::Idle | Activity::Offered(_) => Ok(()),
            Activity::Searching { .. } => Err(Refusal::AlreadySearching),
            Activity::InRoom(_) => Err(Refusal::InRoom),
            Activity::Playing(_) => Err(Refusal::InMatch),
        }
    }
}

/// One value, so that an account cannot have two seats, or a seat and a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Activity {
    Idle,
    Searching {
        leader: PlayerId,
    },
    InRoom(String),
    Playing(TableId),
    /// A rematch of this table is on offer.
    Offered(TableId),
}

/// What an account can be found by.
#[derive(PartialEq, Eq, Hash)]
pub enum Key {
    Token(SecretDigest),
    RecoveryCode(SecretDigest),
    Login(String),
}

impl Key {
    /// A username or an email, in any case. A username may be typed with its `@`.
    pub fn login(text: &str) -> Self {
        let login = text.trim().trim_start_matches('@').to_lowercase();
        // An address is kept as typed: two that differ only in encoding may both be stored already.
        match login.contains('@') {
            true => Self::Login(login),
            false => Self::Login(login.nfc().collect()),
        }
    }

    fn all_of(account: &Account) -> impl Iterator<Item = Self> {
        let logins = account.username.iter().chain(&account.email);
        let recovery = account.recovery.as_ref().map(|recovery| recovery.code);
        logins
            .map(|login| Self::login(login))
            .chain(account.token.map(Self::Token))
            .chain(recovery.map(Self::RecoveryCode))
    }
}

#[derive(Default)]
pub struct Players {
    by_id: HashMap<PlayerId, Player>,
    by_key: HashMap<Key, PlayerId>,
    unsaved: BTreeSet<PlayerId>,
    last_id: u32,
}

impl Players {
    pub fn restore(accounts: Vec<Account>, last_id: u32) -> Self {
        let mut players = Self {
            last_id,
            ..Self::default()
        };
        for account in accounts {
            players.insert(account);
        }
        players
    }

    pub fn create(&mut self, account: impl FnOnce(PlayerId) -> Account) -> PlayerId {
        self.last_id += 1;
        let id = PlayerId(self.last_id);
        self.insert(account(id));
        self.unsaved.insert(id);
        id
    }

    fn insert(&mut self, account: Account) {
        let id = account.id;
        self.by_key
            .extend(Key::all_of(&account).map(|key| (key, id)));
        let player = Player {
            account,
            connection: None,
            activity: Activity::Idle,
            watching: None,
            friends: BTreeMap::new(),
            group: None,
            invited: None,
            moderator: false,
            login_attempts: Vec::new(),
        };
        self.by_id.insert(id, player);
    }

    pub fn edit(&mut self, id: PlayerId, change: impl FnOnce(&mut Account)) {
        self.edit_unstored(id, change);
        self.unsaved.insert(id);
    }

    pub fn edit_unstored(&mut self, id: PlayerId, change: impl FnOnce(&mut Account)) {
        self.unindex(id);
        change(&mut self[id].account);
        let keys = Key::all_of(&self.by_id[&id].account);
        self.by_key.extend(keys.map(|key| (key, id)));
    }

    pub fn remove(&mut self, id: PlayerId) {
        self.unindex(id);
        self.by_id.remove(&id);
        self.unsaved.remove(&id);
    }

    fn unindex(&mut self, id: PlayerId) {
        for key in Key::all_of(&self.by_id[&id].account) {
            self.by_key.remove(&key);
        }
    }

    pub fn take_unsaved(&mut self) -> impl Iterator<Item = Account> {
        let ids = std::mem::take(&mut self.unsaved);
        ids.into_iter().map(|id| self.by_id[&id].account.clone())
    }

    /// For a number that came from a client.
    pub fn get(&self, id: PlayerId) -> Result<&Player, Refusal> {
        self.by_id.get(&id).ok_or(Refusal::NoSuchPlayer)
    }

    pub fn find(&self, key: &Key) -> Option<PlayerId> {
        self.by_key.get(key).copied()
    }

    /// In order, so that a seeded run repeats.
    pub fn ids(&self) -> BTreeSet<PlayerId> {
        self.by_id.keys().copied().collect()
    }
}

impl Index<PlayerId> for Players {
    type Output = Player;

    fn index(&self, id: PlayerId) -> &Player {
        &self.by_id[&id]
    }
}

impl IndexMut<PlayerId> for Players {
    fn index_mut(&mut self, id: PlayerId) -> &mut Player {
        self.by_id.get_mut(&id).expect("a known player")
    }
}
