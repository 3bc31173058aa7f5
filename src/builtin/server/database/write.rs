//! Each [`Change`] as SQL.

use rusqlite::{Connection, Params, Result, params};

use super::columns::{Json, Word};
use crate::builtin::online::protocol::Ending;
use crate::builtin::online::storage::{Account, Change, fold};

fn run(connection: &Connection, sql: &str, values: impl Params) -> Result<()> {
    connection.prepare_cached(sql)?.execute(values).map(drop)
}

pub fn interrupt_matches(connection: &Connection) -> Result<()> {
    run(
        connection,
        "UPDATE matches SET ending = ? WHERE ending IS NULL",
        [Word(Ending::Interrupted)],
    )
}

pub fn apply(connection: &Connection, change: &Change) -> Result<()> {
    match change {
        Change::Account(account) => save_account(connection, account),
        Change::AccountDeleted(player) => {
            run(connection, "DELETE FROM accounts WHERE id = ?", [player.0])
        }
        Change::Friendship(link) => run(
            connection,
            "INSERT OR REPLACE INTO friendships VALUES (?, ?, ?)",
            (link.asker.0, link.asked.0, link.accepted),
        ),
        Change::FriendshipEnded(one, other) => run(
            connection,
            "DELETE FROM friendships WHERE (asker = ?1 AND asked = ?2) OR (asker = ?2 AND asked = ?1)",
            [one.0, other.0],
        ),
        Change::MatchStarted {
            table,
            kind,
            target,
            at,
        } => run(
            connection,
            "INSERT INTO matches (id, kind, target, started_at) VALUES (?, ?, ?, ?)",
            (table.0, Word(kind), target, at.cast_signed()),
        ),
        Change::MatchEnded {
            table,
            ending,
            score,
            seed,
            hands,
        } => {
            let records: Vec<_> = hands.iter().map(|hand| hand.record(*seed)).collect();
            run(
                connection,
                "UPDATE matches SET ending = ?, score = ?, seed = ?, records = ? WHERE id = ?",
                (
                    Word(ending),
                    Json(score),
                    Word(seed),
                    Json(records),
                    table.0,
                ),
            )
        }
        Change::Result { player, result, at } => run(
            connection,
            "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                player.0,
                result.table.0,
                Word(result.outcome),
                result.rated,
                result.change,
                result.rating,
                at.cast_signed(),
            ),
        ),
        Change::SeasonClosed { season, at } => {
            run(
                connection,
                "INSERT INTO seasons VALUES (?, ?)",
                (season, at.cast_signed()),
            )?;
            run(
                connection,
                "INSERT INTO snapshots SELECT ?, * FROM ranked_accounts",
                [season],
            )
        }
        Change::Mail { mail, at } => run(
            connection,
            "INSERT INTO outbox (recipient, recovery_code, queued_at) VALUES (?, ?, ?)",
            (&mail.to, &mail.code, at.cast_signed()),
        ),
    }
}

fn save_account(connection: &Connection, account: &Account) -> Result<()> {
    // `OR REPLACE` would delete the row first, and its results and friendships with it.
    let sql = "INSERT INTO accounts
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17)
        ON CONFLICT (id) DO UPDATE SET
            name = ?2, folded_name = ?3, avatar = ?4, username = ?5, email = ?6, password_hash = ?7,
            token_sha256 = ?8, rating = ?9, wins = ?10, losses = ?11, idle_since = ?12,
            recovery = ?13, early_leaves = ?14, mute = ?15, suspension = ?16, season_resets = ?17";
    let values = params![
        account.id.0,
        account.name,
        fold(&account.name),
        account.avatar,
        account.username,
        account.email,
        account.password_hash,
        account.token,
        account.rating,
        account.wins,
        account.losses,
        account.idle_since.map(u64::cast_signed),
        Json(&account.recovery),
        Json(&account.early_leaves),
        Json(&account.mute),
        Json(&account.suspension),
        Json(&account.season_resets),
    ];
    run(connection, sql, values)
}
