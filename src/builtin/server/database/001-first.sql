-- Times are milliseconds since 1970. Columns marked JSON hold a value that nothing searches.

CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- a deleted guest's number is never given again
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL,
    avatar TEXT NOT NULL,
    username TEXT,
    email TEXT,
    password_hash TEXT, -- a guest has none
    token_sha256 BLOB,
    rating INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    idle_since INTEGER,
    recovery TEXT NOT NULL, -- JSON
    early_leaves TEXT NOT NULL, -- JSON
    mute TEXT NOT NULL, -- JSON
    suspension TEXT NOT NULL, -- JSON
    season_resets TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX accounts_by_name ON accounts (folded_name);
CREATE INDEX accounts_by_rating ON accounts (rating DESC);
CREATE INDEX accounts_by_games ON accounts (wins + losses DESC);

CREATE VIEW ranked_accounts AS
SELECT id, name, avatar, rating, wins, losses FROM accounts
WHERE password_hash IS NOT NULL OR wins + losses > 0;

CREATE TABLE friendships (
    asker INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    asked INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    accepted INTEGER NOT NULL,
    PRIMARY KEY (asker, asked)
) STRICT, WITHOUT ROWID;
CREATE INDEX friendships_by_asked ON friendships (asked);

CREATE TABLE matches (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    target INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    ending TEXT, -- null while it is played
    score TEXT, -- JSON
    seed TEXT,
    records TEXT -- JSON
) STRICT;
CREATE INDEX matches_in_play ON matches (id) WHERE ending IS NULL;

-- The key makes a second result for one person and match an error.
CREATE TABLE results (
    player INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    match_id INTEGER NOT NULL REFERENCES matches,
    outcome TEXT NOT NULL,
    rated INTEGER NOT NULL,
    change INTEGER NOT NULL,
    rating INTEGER NOT NULL,
    settled_at INTEGER NOT NULL,
    PRIMARY KEY (player, match_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE seasons (
    season INTEGER PRIMARY KEY,
    closed_at INTEGER NOT NULL
) STRICT;

CREATE TABLE snapshots (
    season INTEGER NOT NULL REFERENCES seasons,
    id INTEGER NOT NULL,
    name TEXT NOT NULL,
    avatar TEXT NOT NULL,
    rating INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    PRIMARY KEY (season, id)
) STRICT, WITHOUT ROWID;

-- Mail that is waiting to be sent. Whoever sends it deletes the row.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    recipient TEXT NOT NULL,
    recovery_code TEXT NOT NULL,
    queued_at INTEGER NOT NULL
) STRICT;
