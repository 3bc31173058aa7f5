//! The thread that owns the database. Whatever is waiting when it wakes shares one commit.

use std::sync::{Arc, mpsc};

use tokio::sync::{oneshot, watch};

use super::Database;
use crate::base::error::Error;
use crate::builtin::online::storage::{Change, Query};
use crate::builtin::online::{Done, Rules};

/// Counts the steps that changed something, from 1.
pub type Batch = u64;

enum Work {
    Write(Batch, Vec<Change>),
    Answer(Query, oneshot::Sender<Done>),
    Reload(oneshot::Sender<Done>),
    Close,
}

pub struct Disk {
    work: mpsc::Sender<Work>,
    committed: watch::Receiver<Batch>,
    /// Set when the thread ends, with the error that ended it.
    ending: watch::Receiver<Option<Result<(), String>>>,
}

impl Disk {
    pub fn start(database: Database, rules: Arc<Rules>) -> Result<Self, Error> {
        let (work, queue) = mpsc::channel();
        let (commit, committed) = watch::channel(0);
        let (end, ending) = watch::channel(None);
        std::thread::Builder::new()
            .name("disk".into())
            .spawn(move || {
                let result = work_through(database, &rules, &queue, &commit)
                    .map_err(|error| error.to_string());
                end.send_replace(Some(result));
            })?;
        Ok(Self {
            work,
            committed,
            ending,
        })
    }

    /// Work for a thread that has ended is dropped: it is never committed, so never acknowledged.
    fn submit(&self, work: Work) {
        let _ = self.work.send(work);
    }

    pub fn write(&self, batch: Batch, changes: Vec<Change>) {
        self.submit(Work::Write(batch, changes));
    }

    pub fn has(&self, batch: Batch) -> bool {
        *self.committed.borrow() >= batch
    }

    /// None if the batch will never be on disk.
    pub async fn wait_for(&self, batch: Batch) -> Option<()> {
        self.committed
            .clone()
            .wait_for(|&committed| committed >= batch)
            .await
            .ok()
            .map(drop)
    }

    pub async fn answer(&self, query: Query) -> Option<Done> {
        let (reply, done) = oneshot::channel();
        self.submit(Work::Answer(query, reply));
        done.await.ok()
    }

    pub async fn reload(&self) -> Option<Done> {
        let (reply, done) = oneshot::channel();
        self.submit(Work::Reload(reply));
        done.await.ok()
    }

    /// Finishes the writes that are waiting, and closes the database.
    pub async fn close(&self) -> Result<(), Error> {
        self.submit(Work::Close);
        self.ended().await
    }

    pub async fn failure(&self) -> Error {
        self.ended()
            .await
            .err()
            .unwrap_or_else(|| Error::new("the database was closed"))
    }

    async fn ended(&self) -> Result<(), Error> {
        let mut ending = self.ending.clone();
        let result = ending
            .wait_for(Option::is_some)
            .await
            .ok()
            .and_then(|result| result.clone());
        result.unwrap_or(Ok(())).map_err(Error::new)
    }
}

fn work_through(
    mut database: Database,
    rules: &Rules,
    queue: &mpsc::Receiver<Work>,
    commit: &watch::Sender<Batch>,
) -> Result<(), Error> {
    while let Ok(first) = queue.recv() {
        let (mut changes, mut last_batch, mut others) = (Vec::new(), None, Vec::new());
        for work in std::iter::once(first).chain(queue.try_iter()) {
            match work {
                Work::Write(batch, more) => {
                    changes.extend(more);
                    last_batch = Some(batch);
                }
                other => others.push(other),
            }
        }
        if let Some(batch) = last_batch {
            database.apply(&changes)?;
            commit.send_replace(batch);
        }
        for work in others {
            // Whoever asked may have hung up since.
            let _ = match work {
                Work::Answer(query, reply) => {
                    reply.send(Done::Answered(database.answer(query, rules)?))
                }
                Work::Reload(reply) => reply.send(Done::Reloaded(database.load()?)),
                Work::Write(..) | Work::Close => return Ok(()),
            };
        }
    }
    Ok(())
}
