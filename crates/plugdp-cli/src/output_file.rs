//! Writes the files that `--svg` and `--dot` name.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::iter::successors;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use crate::error::CliError;

/// Linux's limit on the length of a chain of symbolic links.
const MAX_SYMLINK_DEPTH: usize = 40;

/// Fails if `path` cannot be written, or is the same file as one of `inputs` or standard input.
pub fn check_target<'a>(path: &Path, inputs: impl Iterator<Item = &'a Path>) -> Result<(), CliError> {
    let input_handles = inputs.filter(|&input| input != "-").map(open_regular_file);
    let mut input_handles = input_handles.chain([Handle::stdin().ok()]).flatten();
    let target = follow_symlinks(path).last().unwrap_or_default();
    let cause = if open_regular_file(path).is_some_and(|handle| input_handles.any(|input| input == handle)) {
        "it is an input".into()
    } else if path.is_dir() {
        "it is a directory".into()
    } else if !get_parent_directory(&target).is_dir() {
        format!("the directory {} does not exist", get_parent_directory(&target).display())
    } else if let Err(error) = fs::metadata(path)
        && error.kind() != ErrorKind::NotFound
    {
        error.to_string()
    } else {
        return Ok(());
    };
    Err(CliError::invalid_input(format!("cannot write {}: {cause}; give it another name", path.display())))
}

/// Whether two output paths resolve to one file, which may not exist yet.
pub fn is_same_target(first: &Path, second: &Path) -> bool {
    let resolve = |path: &Path| {
        let target = follow_symlinks(path).last()?;
        Some(get_parent_directory(&target).canonicalize().ok()?.join(target.file_name()?))
    };
    first == second || resolve(first).is_some_and(|target| resolve(second) == Some(target))
}

/// Replaces a regular file atomically, following symbolic links. Appends to a device, a pipe or an open descriptor.
pub fn write_file(path: &Path, text: &str) -> Result<(), CliError> {
    write_bytes(path, text.as_bytes())
        .map_err(|error| CliError::invalid_input(format!("cannot write {}: {error}", path.display())))
}

fn write_bytes(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Reopening a redirected stream would give a second file offset, and the two writers would overwrite each other.
    if let Some(handle) = open_regular_file(path) {
        if Handle::stdout().is_ok_and(|stdout| stdout == handle) {
            return io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
        }
        if Handle::stderr().is_ok_and(|stderr| stderr == handle) {
            return io::stderr().write_all(bytes);
        }
    }
    if (path.exists() && !path.is_file()) || follow_symlinks(path).any(|link| is_descriptor_path(&link)) {
        return File::options().append(true).open(path)?.write_all(bytes);
    }
    let mut file = AtomicWriteFile::open(follow_symlinks(path).last().unwrap_or_default())?;
    file.write_all(bytes)?;
    file.commit()
}

/// Opens no other kind of file, because opening a named pipe blocks.
fn open_regular_file(path: &Path) -> Option<Handle> {
    if path.is_file() { Handle::from_path(path).ok() } else { None }
}

/// Yields `path`, and then the target of each symbolic link in turn. The last one need not exist.
fn follow_symlinks(path: &Path) -> impl Iterator<Item = PathBuf> {
    successors(Some(path.to_owned()), |link| Some(link.with_file_name(link.read_link().ok()?)))
        .take(MAX_SYMLINK_DEPTH + 1)
}

/// Whether `path` names a descriptor of this process, as `/dev/fd/3` does.
fn is_descriptor_path(path: &Path) -> bool {
    let Ok(descriptor_directory) = fs::canonicalize("/dev/fd") else { return false };
    get_parent_directory(path).canonicalize().is_ok_and(|directory| directory == descriptor_directory)
}

fn get_parent_directory(path: &Path) -> &Path {
    path.parent().filter(|directory| !directory.is_empty()).unwrap_or(Path::new("."))
}
