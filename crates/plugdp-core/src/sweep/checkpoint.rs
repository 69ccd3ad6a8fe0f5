//! Writes a checkpoint between two windows, and reads its header to resume.
//!
//! A window consumes its input layer incrementally, so a complete layer exists only between windows.

use crate::backend::SweepContext;
use crate::backend::checkpoint::{RecordSink, SavedSweep};
use crate::error::{Error, Result};
use crate::graph::Vertex;
use crate::record::{RecordDecoder, RecordEncoder, invalid_field};

/// Takes the saved sweep out of the checkpoint context, if there is one, and validates its header.
pub fn take_saved_sweep(context: SweepContext) -> Result<Option<SavedSweep>> {
    let records =
        context.checkpoint_context.and_then(|checkpoint| checkpoint.saved_records.lock().ok()?.take());
    let Some(mut records) = records else { return Ok(None) };
    let header = records.read_record()?;
    let [position, is_hashed, max_states] = RecordDecoder(&header).read_sizes()?;
    let max_states = (is_hashed == 1).then_some(max_states);
    let positions = 1..context.plan.sequence.len();
    if !positions.contains(&position) {
        return Err(invalid_field("the sweep position", position, format!("one in {positions:?}")));
    }
    let expected_header = encode_header(context, position, max_states).0;
    if header != expected_header {
        return Err(invalid_field("the sweep header", format!("{header:?}"), format!("{expected_header:?}")));
    }
    Ok(Some(SavedSweep { position, max_states, records }))
}

/// Encodes the position, the back end, and the vertex in each slot at that position.
fn encode_header(context: SweepContext, position: usize, max_states: Option<usize>) -> RecordEncoder {
    let mut slot_vertices = vec![Vertex::MAX; context.plan.slot_count];
    for earlier_position in 0..position {
        context.plan.update_slot_vertices(earlier_position, &mut slot_vertices);
    }
    let mut header = RecordEncoder::default();
    header.write_sizes([position, max_states.is_some().into(), max_states.unwrap_or(0)]);
    header.write_list(slot_vertices);
    header
}

/// Writes a checkpoint if one is due or the sweep was cancelled, and fails in the second case. Every rank calls it
/// before each window, and the root rank decides for all.
pub fn checkpoint_if_due(
    context: SweepContext,
    position: usize,
    max_states: Option<usize>,
    mut write_layer: impl FnMut(RecordSink) -> Result<()>,
) -> Result<()> {
    let SweepContext { checkpoint_context, communicator, runtime, .. } = context;
    if checkpoint_context.is_none() && communicator.is_single_process() {
        return Ok(());
    }
    runtime.defer_cancellation();
    let is_cancelled = runtime.settings.check_cancelled().is_err();
    let should_save = position > 0
        && checkpoint_context.is_some_and(|checkpoint| is_cancelled || checkpoint.store.is_due());
    let decision = communicator.broadcast(vec![should_save.into(), is_cancelled.into()])?;
    let [should_save, is_cancelled] = RecordDecoder(&decision).read_sizes()?.map(|flag| flag == 1);
    if should_save {
        match checkpoint_context {
            Some(checkpoint) => checkpoint.store.save_layer(runtime.settings, &mut |sink| {
                for record in &checkpoint.header_records {
                    sink(&record.0);
                }
                sink(&encode_header(context, position, max_states).0);
                write_layer(sink)
            })?,
            // The other ranks send their states to the root.
            None => write_layer(&mut |_| {})?,
        }
    }
    if is_cancelled { Err(Error::cancelled()) } else { Ok(()) }
}
