//! Locks a checkpoint file against other runs, and replaces it atomically.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::iter::successors;
use std::path::{Path, PathBuf};

use plugdp_core::error::{Error, Result};
use plugdp_core::runtime::settings::Settings;

use super::framing::read_error;

/// Linux's limit on the length of a chain of symbolic links.
const MAX_SYMLINK_DEPTH: usize = 40;

/// Opens and locks the checkpoint at `path`. Returns `None` if it does not exist.
pub fn open_and_lock(path: &Path, settings: &Settings) -> Result<Option<File>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Ok(metadata) if !metadata.is_file() => {
            return Err(Error::input("a checkpoint must be a regular file; name one"));
        }
        _ => {}
    }
    // NFS grants an exclusive lock only on a writable descriptor. A read-only checkpoint is still usable.
    let writable_file = File::options().read(true).write(true).open(path);
    let file = writable_file.or_else(|_| File::open(path)).map_err(read_error)?;
    lock_current_file(&file, path, settings)?;
    Ok(Some(file))
}

/// Locks `file`, which was opened at `path`. Fails if another run holds it or has replaced it since.
fn lock_current_file(file: &File, path: &Path, settings: &Settings) -> Result<()> {
    let lock_result = match file.try_lock() {
        // A shared lock needs no write access, and still conflicts with an exclusive one.
        Err(TryLockError::Error(_)) => file.try_lock_shared(),
        result => result,
    };
    match lock_result {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Err(locked_error()),
        Err(TryLockError::Error(error)) => warn_unlocked(path, &error, settings),
    }
    // A run that saves releases its lock on the file that it replaces.
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let current_inode = fs::metadata(path).map_err(read_error)?.ino();
        if file.metadata().map_err(read_error)?.ino() != current_inode {
            return Err(locked_error());
        }
    }
    Ok(())
}

pub fn locked_error() -> Error {
    Error::input("another run is using this checkpoint; wait for it, or name another file")
}

/// Some cluster file systems support no locks, so a failure to lock is not an error.
pub fn warn_unlocked(path: &Path, error: &io::Error, settings: &Settings) {
    settings.warn(&format!("cannot lock {}: {error}; make sure that no other run uses it", path.display()));
}

/// The end of the chain of symbolic links that starts at `path`. It need not exist.
pub fn resolve_symlinks(path: &Path) -> PathBuf {
    let chain = successors(Some(path.to_owned()), |link| Some(link.with_file_name(link.read_link().ok()?)));
    chain.take(MAX_SYMLINK_DEPTH + 1).last().unwrap_or_default()
}

/// Creates `temporary_path` with the permissions and ownership of `path`, if that exists.
pub fn create_replacement(temporary_path: &Path, path: &Path) -> io::Result<File> {
    let Ok(metadata) = fs::metadata(path) else { return File::create_new(temporary_path) };
    let file = File::create_new(temporary_path)?;
    // Only root can change the owner, and some file systems store no modes. Neither is worth losing a save.
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(&file, None, Some(metadata.gid()));
        let _ = fchown(&file, Some(metadata.uid()), None);
    }
    let _ = file.set_permissions(metadata.permissions());
    Ok(file)
}

/// Moves `temporary_path` to `path`. With `must_be_new`, fails with `AlreadyExists` rather than replace a file.
pub fn commit_file(temporary_path: &Path, path: &Path, must_be_new: bool) -> io::Result<()> {
    // Unlike renaming, linking fails if `path` exists. Not every file system supports hard links.
    match must_be_new.then(|| fs::hard_link(temporary_path, path)) {
        Some(Ok(())) => {}
        Some(Err(error)) if error.kind() == ErrorKind::AlreadyExists => return Err(error),
        _ => fs::rename(temporary_path, path)?,
    }
    // Syncing the directory makes the new entry durable, where the system allows it.
    let _ = File::open(path.with_file_name(".")).and_then(|directory| directory.sync_all());
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn open_and_lock_holds_an_exclusive_lock_on_a_writable_descriptor() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let file = open_and_lock(&path, &Settings::default()).unwrap().unwrap();
        file.set_len(0).expect("the descriptor is writable");
        assert!(matches!(File::open(&path).unwrap().try_lock_shared(), Err(TryLockError::WouldBlock)));
    }

    #[test]
    fn lock_current_file_rejects_a_replaced_file() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let stale_file = File::open(&path).unwrap();
        tempfile::NamedTempFile::new().unwrap().persist(&path).unwrap();
        assert_eq!(lock_current_file(&stale_file, &path, &Settings::default()), Err(locked_error()));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn lock_current_file_warns_if_locking_is_unsupported() {
        use std::os::unix::fs::OpenOptionsExt;
        use std::sync::{Arc, OnceLock};

        // Every lock on a descriptor opened with this flag fails.
        const O_PATH: i32 = 0o10_000_000;
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let file = File::options().read(true).custom_flags(O_PATH).open(&path).unwrap();
        let warning = Arc::new(OnceLock::new());
        let recorder = warning.clone();
        let on_warning = Arc::new(move |line: &str| _ = recorder.set(line.to_owned()));
        let settings = Settings { remark: Some(on_warning), ..Settings::default() };
        assert_eq!(lock_current_file(&file, &path, &settings), Ok(()));
        assert!(warning.get().unwrap().starts_with(&format!("cannot lock {}: ", path.display())));
    }
}
