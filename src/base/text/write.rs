//! Writing a file so that a failure or a reader never meets half of it.

use std::fs::{self, OpenOptions, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Like [`fs::write`], but on failure the file keeps what it held.
///
/// A symbolic link stays a link, and the file keeps its permissions. What cannot be replaced is
/// written in place: a pipe, `/dev/stdout`, a file mounted on its own, or one in a read-only folder.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let contents = contents.as_ref();
    let Some(target) = replaceable_file(path) else {
        return fs::write(path, contents);
    };
    match replace(&target, contents) {
        Err(error) if forbids_replacing(&error) => fs::write(path, contents),
        outcome => outcome,
    }
}

fn forbids_replacing(error: &io::Error) -> bool {
    use ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
    matches!(
        error.kind(),
        PermissionDenied | ReadOnlyFilesystem | ResourceBusy
    )
}

/// Where `path` leads, if that is a plain file or nothing yet.
fn replaceable_file(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        // These name a stream that is open already, even if it ends in a plain file.
        if path.starts_with("/dev/fd") || path.starts_with("/proc") {
            return None;
        }
        match fs::read_link(&path) {
            Ok(target) => path = path.parent()?.join(target),
            Err(_) if path.exists() && !path.is_file() => return None,
            Err(_) => return Some(path),
        }
    }
    None
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    // Opening it first keeps a read-only file from being replaced.
    let permissions = match OpenOptions::new().write(true).open(path) {
        Ok(file) => Some(file.metadata()?.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    // The name is hidden, so that `check --watch` does not see it.
    let mut draft = tempfile::Builder::new()
        .prefix(".renuncio-")
        .permissions(permissions.clone().unwrap_or(Permissions::from_mode(0o666)))
        .tempfile_in(path.parent().unwrap_or(Path::new("")))
        .map_err(|error| io::Error::from(error.kind()))?;
    let file = draft.as_file_mut();
    if let Some(permissions) = permissions {
        // The umask may have taken some away.
        file.set_permissions(permissions)?;
    }
    file.write_all(contents)?;
    file.sync_all()?;
    draft.persist(path).map(drop).map_err(|failed| failed.error)
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn the_old_contents_are_never_touched() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("known.txt");
        fs::write(&path, "old").unwrap();
        let mut reader = fs::File::open(&path).unwrap();

        write_atomically(&path, "new").unwrap();

        let mut seen = String::new();
        reader.read_to_string(&mut seen).unwrap();
        assert_eq!(seen, "old");
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_link_and_the_permissions_stay() {
        let folder = tempfile::tempdir().unwrap();
        let (link, file) = (folder.path().join("link"), folder.path().join("file"));
        symlink("file", &link).unwrap();
        write_atomically(&link, "first").unwrap();
        fs::set_permissions(&file, Permissions::from_mode(0o660)).unwrap();

        write_atomically(&link, "second").unwrap();

        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), "second");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o660);
    }
}
