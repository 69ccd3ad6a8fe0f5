//! A checkpoint file: when to save it, and how to replace it atomically.

mod framing;
mod storage;

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use plugdp_core::error::{Error, Result};
use plugdp_core::runtime::settings::{Checkpoint, Settings};
use plugdp_core::sweep::{CheckpointStore, RecordReader, RecordSink};

use framing::{FrameReader, FrameWriter, read_error};
use storage::{
    commit_file, create_replacement, locked_error, open_and_lock, resolve_symlinks, warn_unlocked,
};

const DEFAULT_INTERVAL: Duration = Duration::from_secs(600);

/// By default, the interval is at least this multiple of the duration of the last save.
const MIN_INTERVAL_TO_SAVE_RATIO: u32 = 25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SaveMode {
    /// The first save. An I/O error other than a full disk fails the count.
    Create,
    /// After an I/O error, the previous file remains and the count continues.
    Replace,
}

pub struct CheckpointFile {
    options: Checkpoint,
    fingerprint: u128,
    state: Mutex<SaveState>,
}

struct SaveState {
    /// Holds the lock that excludes other runs.
    locked_file: Option<File>,
    /// `None` if the interval overflows the clock.
    next_save_time: Option<Instant>,
}

impl CheckpointFile {
    /// Also returns the records of the file, if it exists.
    pub fn open(
        options: &Checkpoint,
        fingerprint: u128,
        settings: &Settings,
    ) -> Result<(Self, Option<RecordReader>)> {
        if cfg!(target_endian = "big") {
            return Err(Error::input("checkpoints need a little-endian machine; count without one"));
        }
        let locked_file = open_and_lock(&options.path, settings)?;
        let mut records: Option<RecordReader> = None;
        if let Some(file) = &locked_file {
            let file = file.try_clone().map_err(read_error)?;
            records = Some(Box::new(FrameReader::new(file, fingerprint, settings)?));
        }
        let next_save_time = Instant::now().checked_add(options.every.unwrap_or(DEFAULT_INTERVAL));
        let state = Mutex::new(SaveState { locked_file, next_save_time });
        Ok((Self { options: options.clone(), fingerprint, state }, records))
    }

    /// Replaces the file with the records that `write_records` passes to its sink.
    pub fn save(
        &self,
        mode: SaveMode,
        settings: &Settings,
        write_records: impl FnOnce(RecordSink) -> Result<()>,
    ) -> Result<()> {
        let start_time = Instant::now();
        let is_new = mode == SaveMode::Create;
        let path = &resolve_symlinks(&self.options.path);
        // Until there is a file to lock, another run may be creating it concurrently.
        let suffix = if is_new { std::process::id().to_string() } else { String::new() };
        let temporary_path = &path.with_added_extension(format!("plugdp-partial{suffix}"));
        // A run that was killed during a save leaves its temporary file.
        let _ = fs::remove_file(temporary_path);
        let mut writer = create_replacement(temporary_path, path)
            .and_then(|file| FrameWriter::new(file, self.fingerprint));
        let encoding_result = write_records(&mut |record| {
            if let Ok(open_writer) = &mut writer
                && let Err(error) = open_writer.write_record(record)
            {
                writer = Err(error);
            }
        });
        let commit_result = encoding_result.map(|()| {
            let file = writer?.finish()?;
            // Locking before the commit ensures that `path` never names an unlocked file.
            let lock_result = file.try_lock();
            commit_file(temporary_path, path, is_new)?;
            if is_new && let Err(error) = lock_result {
                warn_unlocked(&self.options.path, &error.into(), settings);
            }
            io::Result::Ok(file)
        });
        let _ = fs::remove_file(temporary_path);

        let default_interval = DEFAULT_INTERVAL.max(start_time.elapsed() * MIN_INTERVAL_TO_SAVE_RATIO);
        self.lock_state().next_save_time =
            Instant::now().checked_add(self.options.every.unwrap_or(default_interval));
        match commit_result? {
            Ok(file) => self.lock_state().locked_file = Some(file),
            Err(error) => self.report_save_error(&error, mode, settings)?,
        }
        Ok(())
    }

    fn report_save_error(&self, error: &io::Error, mode: SaveMode, settings: &Settings) -> Result<()> {
        let path = self.options.path.display();
        match (mode, error.kind()) {
            (SaveMode::Replace, _)
            | (_, ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge) => {
                settings.warn(&format!("cannot save to {path}: {error}; the last save is kept"));
                Ok(())
            }
            (_, ErrorKind::AlreadyExists) => Err(locked_error().in_file(path.to_string())),
            _ => Err(Error::input(format!("cannot write {path}: {error}; name another file"))),
        }
    }

    fn lock_state(&self) -> MutexGuard<'_, SaveState> {
        self.state.lock().expect("no thread panics while it holds the save state")
    }
}

impl CheckpointStore for CheckpointFile {
    fn is_due(&self) -> bool {
        self.lock_state().next_save_time.is_some_and(|time| Instant::now() >= time)
    }

    fn save_layer(&self, settings: &Settings, write: &mut dyn FnMut(RecordSink) -> Result<()>) -> Result<()> {
        self.save(SaveMode::Replace, settings, write)
    }
}
