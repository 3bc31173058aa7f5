//! The SQLite file: opening it, bringing its schema up to date, and the three things it is asked.

mod columns;
mod read;
mod write;

use std::fmt::Display;
use std::fs::{File, OpenOptions, TryLockError};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::base::error::Error;
use crate::builtin::online::Rules;
use crate::builtin::online::protocol::Event;
use crate::builtin::online::storage::{Change, Query, Saved};

/// `user_version` counts those that have run. A released one is never edited.
const MIGRATIONS: &[&str] = &[include_str!("001-first.sql")];

/// "Rnnc", which marks the file as ours.
const APPLICATION_ID: i32 = 0x526e_6e63;

/// How often we try again for a write lock that another program holds, and how often we say so.
const BUSY_PAUSE: Duration = Duration::from_millis(20);
const TRIES_PER_WARNING: i32 = 250;

pub struct Database {
    connection: Connection,
    name: String,
    /// Keeps a second server out, until after the connection is closed.
    _claim: Option<File>,
}

type AnyError = Box<dyn std::error::Error>;

impl Database {
    /// Opens the file, or makes it. With no path the database is in memory.
    pub fn open(path: Option<&Path>) -> Result<Self, Error> {
        let name = path.map_or("the database".into(), |path| path.display().to_string());
        let open = || -> Result<_, AnyError> {
            let claim = path.map(claim).transpose()?;
            let mut connection = match path {
                // An absolute path cannot be mistaken for `:memory:` or a URI.
                Some(path) => Connection::open_with_flags(
                    std::path::absolute(path)?,
                    OpenFlags::SQLITE_OPEN_READ_WRITE,
                )?,
                None => Connection::open_in_memory()?,
            };
            migrate(&mut connection, MIGRATIONS)?;
            Ok((connection, claim))
        };
        let (connection, claim) = open().map_err(|cause| failed(&name, cause))?;
        Ok(Self {
            connection,
            name,
            _claim: claim,
        })
    }

    /// What a server starts from. Matches that were in play are marked as interrupted.
    pub fn load(&mut self) -> Result<Saved, Error> {
        write::interrupt_matches(&self.connection)
            .and_then(|()| read::saved(&self.connection))
            .map_err(|cause| failed(&self.name, cause))
    }

    /// Stores all of the changes or none, and returns once they would survive a power cut.
    pub fn apply(&mut self, changes: &[Change]) -> Result<(), Error> {
        let written = self.connection.transaction().and_then(|transaction| {
            changes
                .iter()
                .try_for_each(|change| write::apply(&transaction, change))?;
            transaction.commit()
        });
        written.map_err(|cause| failed(&self.name, cause))
    }

    pub fn answer(&self, query: Query, rules: &Rules) -> Result<Event, Error> {
        read::answer(&self.connection, query, rules).map_err(|cause| failed(&self.name, cause))
    }
}

fn failed(name: &str, cause: impl Display) -> Error {
    Error::new(format!("{name}: {cause}"))
}

/// Makes the database if it is missing, and locks a file beside it. A lock on the database itself
/// would block SQLite's own on macOS, where the two kinds of lock are one.
fn claim(path: &Path) -> Result<File, AnyError> {
    open_private(path)?;
    // Every link to the database must lead to the same lock.
    let mut beside = path.canonicalize()?.into_os_string();
    beside.push(".lock");
    let claim = open_private(Path::new(&beside))
        .map_err(|cause| format!("cannot make {}: {cause}", beside.display()))?;
    match claim.try_lock() {
        Ok(()) => Ok(claim),
        Err(TryLockError::WouldBlock) => Err("another server is using it".into()),
        Err(TryLockError::Error(cause)) => Err(cause.into()),
    }
}

/// A new file is for its owner alone, since a database holds password hashes and recovery codes.
fn open_private(path: &Path) -> std::io::Result<File> {
    OpenOptions::new()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .mode(0o600)
        .open(path)
}

/// Whoever sends the outbox holds the write lock meanwhile. That is no failure, however long it takes.
fn wait_for_other_writer(tries: i32) -> bool {
    if tries > 0 && tries % TRIES_PER_WARNING == 0 {
        tracing::warn!("another program holds the database, and writes are waiting for it");
    }
    std::thread::sleep(BUSY_PAUSE);
    true
}

fn migrate(connection: &mut Connection, migrations: &[&str]) -> Result<(), AnyError> {
    // Until the file is known to be ours to change, not even closing it may write.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let number = |sql| connection.query_row(sql, [], |row| row.get::<_, i32>(0));
    let (owner, version) = (
        number("PRAGMA application_id")?,
        number("PRAGMA user_version")?,
    );
    let is_new = owner == 0 && version == 0 && number("SELECT count(*) FROM sqlite_schema")? == 0;
    if owner != APPLICATION_ID && !is_new {
        return Err("this is another program's database".into());
    }
    let latest = migrations.len();
    let Some(pending) = usize::try_from(version)
        .ok()
        .and_then(|done| migrations.get(done..))
    else {
        return Err(format!(
            "a newer Renuncio wrote it: its version is {version}, and this one knows {latest}"
        )
        .into());
    };
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    connection.busy_handler(Some(wait_for_other_writer))?;
    // SQLite does not wait for the lock in a transaction that began by reading.
    connection.set_transaction_behavior(TransactionBehavior::Immediate);
    // On macOS a plain sync leaves the data in the drive's cache. Elsewhere `fullfsync` does nothing.
    connection.execute_batch(
        "PRAGMA fullfsync = ON; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
         PRAGMA foreign_keys = ON;",
    )?;
    let transaction = connection.transaction()?;
    pending
        .iter()
        .try_for_each(|sql| transaction.execute_batch(sql))?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", latest as i32)?;
    Ok(transaction.commit()?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtin::online::protocol::{Kind, TableId};

    const FIRST: &str = "CREATE TABLE t (a); INSERT INTO t VALUES (1);";
    const SECOND: &str = "INSERT INTO t VALUES (2);";

    fn total(connection: &Connection) -> i32 {
        connection
            .query_row("SELECT sum(a) FROM t", [], |row| row.get(0))
            .unwrap()
    }

    #[test]
    fn each_migration_runs_once_and_a_failed_upgrade_changes_nothing() {
        let mut connection = Connection::open_in_memory().unwrap();
        migrate(&mut connection, &[FIRST]).unwrap();
        migrate(&mut connection, &[FIRST, SECOND, "nonsense"]).unwrap_err();
        assert_eq!(total(&connection), 1);
        migrate(&mut connection, &[FIRST, SECOND]).unwrap();
        migrate(&mut connection, &[FIRST, SECOND]).unwrap();
        assert_eq!(total(&connection), 3);
    }

    #[test]
    fn a_commit_reaches_the_drive_itself() {
        let folder = tempfile::tempdir().unwrap();
        let database = Database::open(Some(&folder.path().join("game.db"))).unwrap();
        let pragma = |name| {
            database
                .connection
                .pragma_query_value(None, name, |row| row.get(0))
        };
        assert_eq!((pragma("fullfsync"), pragma("synchronous")), (Ok(1), Ok(2)));
    }

    #[test]
    fn changes_are_stored_all_or_none() {
        let mut database = Database::open(None).unwrap();
        let start = |table| Change::MatchStarted {
            table: TableId(table),
            kind: Kind::Ranked,
            target: 5,
            at: 0,
        };
        database.apply(&[start(1)]).unwrap();
        database.apply(&[start(2), start(1)]).unwrap_err();
        assert_eq!(database.load().unwrap().last_table, 1);
    }
}
