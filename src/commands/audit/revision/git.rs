//! A git repository, and the files of one of its commits.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use crate::base::error::Error;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub struct Repository {
    /// The top folder, with no symbolic link in its path.
    pub top: PathBuf,
}

impl Repository {
    pub fn around(folder: &Path) -> Result<Self, Error> {
        let top = git(folder, &["rev-parse", "--show-toplevel"])?;
        let top = path_of(top.strip_suffix(b"\n").unwrap_or(&top)).canonicalize()?;
        Ok(Self { top })
    }

    fn line(&self, args: &[&str]) -> Option<String> {
        let output = git(&self.top, args).ok()?;
        Some(String::from_utf8_lossy(&output).trim().to_owned())
    }

    pub fn commit(&self, revision: &str) -> Option<String> {
        let wanted = format!("{revision}^{{commit}}");
        self.line(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &wanted,
        ])
    }

    /// The last commit that `commit` shares with `HEAD`. A shallow clone may not have it.
    pub fn merge_base(&self, commit: &str) -> Option<String> {
        self.line(&["merge-base", commit, "HEAD"])
    }

    pub fn snapshot(&self, commit: &str) -> Result<Snapshot<'_>, Error> {
        let listing = git(&self.top, &["ls-tree", "-r", "-l", "-z", commit])?;
        let entries = listing.split(|&byte| byte == 0);
        Ok(Snapshot {
            repository: self,
            blobs: entries.filter_map(Blob::parse).collect(),
        })
    }
}

/// The files of a commit, by their paths from the top folder.
pub struct Snapshot<'a> {
    repository: &'a Repository,
    pub blobs: BTreeMap<PathBuf, Blob>,
}

pub struct Blob {
    id: String,
    pub bytes: usize,
    pub is_link: bool,
}

impl Blob {
    /// Reads one entry of `git ls-tree -l`.
    fn parse(entry: &[u8]) -> Option<(PathBuf, Self)> {
        let (details, path) = entry.split_at(entry.iter().position(|&byte| byte == b'\t')?);
        let details: Vec<_> = str::from_utf8(details).ok()?.split_whitespace().collect();
        let [mode, "blob", id, bytes] = details[..] else {
            return None;
        };
        let blob = Self {
            id: id.to_owned(),
            bytes: bytes.parse().ok()?,
            is_link: mode == "120000",
        };
        Some((path_of(&path[1..]), blob))
    }
}

impl Snapshot<'_> {
    pub fn read(&self, blob: &Blob) -> Result<Vec<u8>, Error> {
        git(&self.repository.top, &["cat-file", "blob", &blob.id])
    }

    /// The files under a folder, by their paths within it.
    pub fn within(&self, folder: &Path) -> impl Iterator<Item = (&Path, &Blob)> {
        let onwards = self.blobs.range(folder.to_owned()..);
        onwards.map_while(move |(path, blob)| Some((path.strip_prefix(folder).ok()?, blob)))
    }

    /// Follows the symbolic links in a path as they were at this commit.
    /// None if it leads out of the repository, or in a circle.
    pub fn resolve(&self, path: &Path) -> Result<Option<PathBuf>, Error> {
        let (mut reached, mut rest, mut links) = (PathBuf::new(), path.to_owned(), 0);
        loop {
            let mut parts = rest.components();
            let Some(part) = parts.next() else {
                return Ok(Some(reached));
            };
            let mut further = parts.as_path().to_owned();
            match part {
                Component::CurDir => {}
                Component::Normal(name) => reached.push(name),
                Component::ParentDir if reached.pop() => {}
                Component::RootDir if let Ok(inside) = rest.strip_prefix(&self.repository.top) => {
                    (reached, further) = (PathBuf::new(), inside.to_owned());
                }
                _ => return Ok(None),
            }
            if let Some(link) = self.blobs.get(&reached).filter(|blob| blob.is_link) {
                links += 1;
                if links > MAX_LINKS {
                    return Ok(None);
                }
                reached.pop();
                further = path_of(&self.read(link)?).join(further);
            }
            rest = further;
        }
    }
}

fn path_of(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// The output of a git command, or its complaint.
fn git(folder: &Path, args: &[&str]) -> Result<Vec<u8>, Error> {
    let output = Command::new("git")
        .args(args)
        .current_dir(folder)
        .env("LC_ALL", "C")
        .stdin(Stdio::null())
        .output()
        .map_err(|error| Error::new(format!("git cannot be run: {error}")))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(Error::new(if complaint.contains("not a git repository") {
        "the documents are not in a git repository, so there is no earlier version to compare with"
            .into()
    } else {
        format!("git says: {}", complaint.trim())
    }))
}
