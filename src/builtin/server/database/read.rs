//! What a server starts from, and each [`Query`] as SQL.

use rusqlite::{Connection, Params, Result, Row};
use serde::de::DeserializeOwned;

use super::columns::{Json, Word};
use crate::builtin::online::Rules;
use crate::builtin::online::protocol::{
    Event, HistoryEntry, Mail, PAGE, PlayerId, PlayerResult, RankingOrder, Refusal, Standing,
    TableId,
};
use crate::builtin::online::storage::{Account, FriendLink, Query, Saved, fold};

fn rows<T>(
    connection: &Connection,
    sql: &str,
    values: impl Params,
    read: impl Fn(&Row) -> Result<T>,
) -> Result<Vec<T>> {
    connection
        .prepare_cached(sql)?
        .query_map(values, read)?
        .collect()
}

fn json<T: DeserializeOwned>(row: &Row, column: &str) -> Result<T> {
    row.get(column).map(|Json(value)| value)
}

fn word<T: DeserializeOwned>(row: &Row, column: &str) -> Result<T> {
    row.get(column).map(|Word(value)| value)
}

pub fn saved(connection: &Connection) -> Result<Saved> {
    let highest = |sql| {
        connection
            .query_row(sql, [], |row| row.get::<_, Option<u32>>(0))
            .map(Option::unwrap_or_default)
    };
    Ok(Saved {
        accounts: rows(connection, "SELECT * FROM accounts", [], account)?,
        friendships: rows(connection, "SELECT * FROM friendships", [], friend_link)?,
        season: highest("SELECT max(season) FROM seasons")? + 1,
        last_player: highest("SELECT max(seq) FROM sqlite_sequence WHERE name = 'accounts'")?,
        last_table: highest("SELECT max(id) FROM matches")?,
    })
}

pub fn answer(connection: &Connection, query: Query, rules: &Rules) -> Result<Event> {
    let standing = |row: &Row| standing(row, rules);
    Ok(match query {
        Query::Players { name } => {
            let sql = format!(
                "SELECT * FROM accounts WHERE folded_name >= ?1 AND folded_name < ?1 || char(0x10ffff)
                ORDER BY folded_name, id LIMIT {PAGE}"
            );
            Event::Players {
                players: rows(connection, &sql, [fold(&name)], standing)?,
            }
        }
        Query::Ranking {
            by,
            season,
            closed,
            offset,
        } => {
            let source = match closed {
                true => format!("snapshots WHERE season = {season}"),
                false => "ranked_accounts".to_owned(),
            };
            let key = match by {
                RankingOrder::Rating => "rating",
                RankingOrder::Games => "wins + losses",
            };
            let sql =
                format!("SELECT * FROM {source} ORDER BY {key} DESC, id LIMIT {PAGE} OFFSET ?");
            Event::Ranking {
                season,
                players: rows(connection, &sql, [offset], standing)?,
            }
        }
        Query::History { player, before } => {
            let sql = format!(
                "SELECT results.*, kind, target, ending FROM results JOIN matches ON id = match_id
                WHERE player = ? AND match_id < ? ORDER BY match_id DESC LIMIT {PAGE}"
            );
            let before = before.map_or(u32::MAX, |table| table.0);
            Event::History {
                matches: rows(connection, &sql, [player.0, before], history_entry)?,
            }
        }
        Query::Match { player, table } => {
            let sql = "SELECT matches.* FROM results JOIN matches ON id = match_id
                WHERE player = ? AND match_id = ? AND seed IS NOT NULL";
            let found = rows(connection, sql, [player.0, table.0], finished_match)?.pop();
            found.unwrap_or_else(|| Refusal::NoSuchMatch.into())
        }
        Query::Outbox => {
            let mail = |row: &Row| {
                Ok(Mail {
                    to: row.get("recipient")?,
                    code: row.get("recovery_code")?,
                })
            };
            Event::Outbox {
                mails: rows(connection, "SELECT * FROM outbox ORDER BY id", [], mail)?,
            }
        }
    })
}

fn account(row: &Row) -> Result<Account> {
    Ok(Account {
        id: PlayerId(row.get("id")?),
        name: row.get("name")?,
        avatar: row.get("avatar")?,
        username: row.get("username")?,
        email: row.get("email")?,
        password_hash: row.get("password_hash")?,
        token: row.get("token_sha256")?,
        recovery: json(row, "recovery")?,
        rating: row.get("rating")?,
        wins: row.get("wins")?,
        losses: row.get("losses")?,
        early_leaves: json(row, "early_leaves")?,
        idle_since: row
            .get::<_, Option<i64>>("idle_since")?
            .map(i64::cast_unsigned),
        mute: json(row, "mute")?,
        suspension: json(row, "suspension")?,
        season_resets: json(row, "season_resets")?,
    })
}

fn friend_link(row: &Row) -> Result<FriendLink> {
    Ok(FriendLink {
        asker: PlayerId(row.get("asker")?),
        asked: PlayerId(row.get("asked")?),
        accepted: row.get("accepted")?,
    })
}

fn standing(row: &Row, rules: &Rules) -> Result<Standing> {
    let rating = row.get("rating")?;
    Ok(Standing {
        player: PlayerId(row.get("id")?),
        name: row.get("name")?,
        avatar: row.get("avatar")?,
        rating,
        league: rules.league(rating),
        wins: row.get("wins")?,
        losses: row.get("losses")?,
    })
}

fn history_entry(row: &Row) -> Result<HistoryEntry> {
    Ok(HistoryEntry {
        result: PlayerResult {
            table: TableId(row.get("match_id")?),
            outcome: word(row, "outcome")?,
            rated: row.get("rated")?,
            change: row.get("change")?,
            rating: row.get("rating")?,
        },
        kind: word(row, "kind")?,
        target: row.get("target")?,
        ending: row
            .get::<_, Option<_>>("ending")?
            .map(|Word(ending)| ending),
        settled_at: row.get::<_, i64>("settled_at")?.cast_unsigned(),
    })
}

fn finished_match(row: &Row) -> Result<Event> {
    Ok(Event::Match {
        table: TableId(row.get("id")?),
        ending: word(row, "ending")?,
        score: json(row, "score")?,
        seed: word(row, "seed")?,
        records: json(row, "records")?,
    })
}
