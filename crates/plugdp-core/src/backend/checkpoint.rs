//! The storage to which a sweep writes its checkpoints, and from which it resumes.

use std::sync::Mutex;

use crate::error::Result;
use crate::record::RecordEncoder;
use crate::runtime::settings::Settings;

/// Receives the records of a checkpoint. It cannot fail, so that an I/O error never interrupts a sweep.
pub type RecordSink<'a> = &'a mut dyn FnMut(&[u64]);

/// The destination of a sweep's checkpoints.
pub trait CheckpointStore: Sync {
    /// Whether the checkpoint interval has elapsed.
    fn is_due(&self) -> bool;

    /// Replaces the checkpoint by the records that `write` emits.
    fn save_layer(&self, settings: &Settings, write: &mut dyn FnMut(RecordSink) -> Result<()>) -> Result<()>;
}

/// The records of an existing checkpoint.
pub trait RecordSource: Send {
    /// The next record, or an empty one after the last.
    fn read_record(&mut self) -> Result<Vec<u64>>;
}

pub type RecordReader = Box<dyn RecordSource>;

/// The part of a checkpoint that belongs to one sweep.
pub struct CheckpointContext<'a> {
    pub store: &'a dyn CheckpointStore,
    /// The records that precede those of the sweep.
    pub header_records: Vec<RecordEncoder>,
    /// The records from which the sweep resumes, until it takes them.
    pub saved_records: Mutex<Option<RecordReader>>,
}

/// A sweep that an earlier run saved.
pub struct SavedSweep {
    /// The number of completed steps.
    pub position: usize,
    /// The state limit if it is a hashed sweep, or `None` if it is a block sweep.
    pub max_states: Option<usize>,
    /// The layer, in the format of the back end that wrote it.
    pub records: RecordReader,
}
