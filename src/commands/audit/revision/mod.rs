//! The documents as they were before a change, read from git.

mod git;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use self::git::{Repository, Snapshot};
use crate::base::error::Error;
use crate::base::text::{self, MIB};
use crate::spec::{DataFile, MAX_SPEC_BYTES, Spec, belongs_beside_document, belongs_in_folder};

const SHORT_HASH_CHARS: usize = 7;

/// What `--base` compares with.
pub struct Base {
    /// Empty if the documents did not exist then.
    pub spec: Spec,
    pub warning: Option<String>,
}

impl Base {
    /// The same document or folder as `spec`, at the merge base of `revision` and `HEAD`.
    /// What `revision` has gained since is not this branch's change.
    pub fn load(spec: &Spec, revision: &str) -> Result<Self, Error> {
        Self::read(spec, revision)
            .map_err(|cause| Error::new(format!("--base {revision}: {cause}")))
    }

    fn read(spec: &Spec, revision: &str) -> Result<Self, Error> {
        let root = spec.root.as_deref().unwrap_or(Path::new(""));
        let repository = Repository::around(&Path::new(".").join(root))?;
        let path = spec.path.as_deref().ok_or_else(|| {
            Error::new("there is no ./spec to compare; name the documents with --spec")
        })?;
        let tip = repository
            .commit(revision)
            .ok_or_else(|| Error::new("unknown git ref; in a shallow clone, fetch it first"))?;
        let merge_base = repository.merge_base(&tip);
        let warning = merge_base.is_none().then(|| {
            format!(
                "`{revision}` shares no commit with HEAD here, so its own changes count as yours. In a shallow clone, fetch the history"
            )
        });
        let commit = merge_base.as_ref().unwrap_or(&tip);
        let earlier = Earlier {
            snapshot: repository.snapshot(commit)?,
            top: &repository.top,
            label: if *commit == tip {
                revision
            } else {
                &commit[..SHORT_HASH_CHARS]
            },
            spec,
            is_folder: path.is_dir(),
        };
        Ok(Self {
            spec: Spec::from_files(earlier.files(path)?, spec.fallback)?,
            warning,
        })
    }
}

/// A search for today's documents in an earlier commit.
struct Earlier<'a> {
    snapshot: Snapshot<'a>,
    top: &'a Path,
    /// The commit, as messages name it.
    label: &'a str,
    spec: &'a Spec,
    /// Whether the documents are a folder, and not one file.
    is_folder: bool,
}

/// Paths from the top of the repository, by the names that they have in a spec.
type Listing = BTreeMap<String, PathBuf>;

impl Earlier<'_> {
    /// Looks under the name that was given, then where that leads today, then for a former name.
    fn files(&self, path: &Path) -> Result<Vec<DataFile>, Error> {
        for place in [std::path::absolute(path)?, path.canonicalize()?] {
            if let Ok(place) = place.strip_prefix(self.top)
                && let Some(listing) = self.list(place)?
            {
                return self.read(listing);
            }
        }
        let listing = self.former_place()?.map(|place| self.list(&place));
        self.read(listing.transpose()?.flatten().unwrap_or_default())
    }

    /// The files of the spec at `place`. None if there was no document.
    fn list(&self, place: &Path) -> Result<Option<Listing>, Error> {
        let mut listing = Listing::new();
        let folder = match self.is_folder {
            true => place,
            false => place.parent().unwrap_or(place),
        };
        let own_name = place.file_name().unwrap_or_default().to_string_lossy();
        let belongs = |name: &str| match self.is_folder {
            true => belongs_in_folder(name),
            false => belongs_beside_document(name) || name == own_name,
        };
        let mut entered = Vec::new();
        let mut pending = Vec::from_iter(
            self.snapshot
                .resolve(folder)?
                .map(|top| (PathBuf::new(), top)),
        );
        while let Some((prefix, folder)) = pending.pop() {
            for (inner, blob) in self.snapshot.within(&folder) {
                let name = prefix.join(inner).display().to_string();
                let target = match blob.is_link {
                    true => self.snapshot.resolve(&folder.join(inner))?,
                    false => Some(folder.join(inner)),
                };
                match target {
                    Some(file) if self.snapshot.blobs.contains_key(&file) => {
                        listing.extend(belongs(&name).then_some((name, file)));
                    }
                    // A folder is entered once, so that links cannot lead in a circle.
                    Some(linked) if !linked.starts_with(&folder) && !entered.contains(&linked) => {
                        entered.push(linked.clone());
                        pending.push((name.into(), linked));
                    }
                    None if belongs(&name) => {
                        return Err(Error::new(format!(
                            "{} is a link that leads to no file of the repository, so its earlier text is not known",
                            folder.join(inner).display()
                        )));
                    }
                    _ => {}
                }
            }
            entered.push(folder);
        }
        let has_document = match self.is_folder {
            true => listing.keys().any(|name| is_document(Path::new(name))),
            false => listing.contains_key(own_name.as_ref()),
        };
        Ok(has_document.then_some(listing))
    }

    fn read(&self, listing: Listing) -> Result<Vec<DataFile>, Error> {
        let blob = |path: &PathBuf| &self.snapshot.blobs[path];
        if listing.values().map(|path| blob(path).bytes).sum::<usize>() > MAX_SPEC_BYTES {
            return Err(Error::new(format!(
                "the files are larger than the limit of {} MiB",
                MAX_SPEC_BYTES / MIB
            )));
        }
        let read = |(name, path): (String, PathBuf)| {
            Ok(DataFile {
                path: name,
                file: format!("{}:{}", self.label, path.display()),
                text: text::decode(&self.snapshot.read(blob(&path))?),
            })
        };
        listing.into_iter().map(read).collect()
    }

    /// Where the documents were before a move: at the file, now gone, that tags most of today's
    /// decisions. Git's own search for renames misses a move that is not staged, or much edited.
    fn former_place(&self) -> Result<Option<PathBuf>, Error> {
        let mut best: Option<(Vec<&str>, &Path)> = None;
        for (path, blob) in &self.snapshot.blobs {
            if !is_document(path) || blob.bytes > MAX_SPEC_BYTES || self.top.join(path).exists() {
                continue;
            }
            let homes = self.homes_of_tags(&text::decode(&self.snapshot.read(blob)?));
            if homes.len() > best.as_ref().map_or(0, |(most, _)| most.len()) {
                best = Some((homes, path));
            }
        }
        Ok(best.and_then(|(homes, path)| {
            // The folder is as far above that file as today's is above its successor.
            let root = self.spec.root.as_deref()?;
            let home = Path::new(homes[0]);
            let within = home.strip_prefix(root.strip_prefix(".").unwrap_or(root));
            let depth = within.map_or(1, |within| within.components().count());
            let levels = if self.is_folder { depth } else { 0 };
            path.ancestors().take(levels + 1).last().map(Path::to_owned)
        }))
    }

    /// For each of today's decisions that `document` tags, the file that holds it now.
    fn homes_of_tags(&self, document: &str) -> Vec<&str> {
        let document = text::fold(document);
        let ids = document.split("decision").skip(1).filter_map(|after| {
            let tag = after.trim_start().strip_prefix(':')?;
            Some(tag.split(']').next()?.trim())
        });
        let decisions = ids.filter_map(|id| self.spec.decision(id));
        decisions.map(|decision| decision.file.as_str()).collect()
    }
}

fn is_document(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["md", "markdown"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}
