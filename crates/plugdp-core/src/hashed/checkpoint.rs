//! The checkpoint format of a hashed layer: for each shard, a record of its size, value width, states and values.

use super::shard::Shard;
use crate::backend::SweepContext;
use crate::backend::checkpoint::{RecordReader, RecordSink};
use crate::error::Result;
use crate::record::{RecordDecoder, RecordEncoder, invalid_field};
use crate::state::bits::Bits;
use crate::value::ValueArray;

pub fn write_layer<const W: usize>(context: SweepContext, layer: &[Shard<W>], sink: RecordSink) {
    let state_words = context.packing.state_words();
    for Shard { states, values } in layer {
        let mut record = RecordEncoder::default();
        record.write_sizes([states.len(), values.words_per_value]);
        for state in states {
            record.0.extend_from_slice(&state.words()[..state_words]);
        }
        record.0.extend_from_slice(&values.words);
        sink(&record.0);
    }
}

pub fn read_layer<const W: usize>(context: SweepContext, mut records: RecordReader) -> Result<Vec<Shard<W>>> {
    let mut layer = Vec::new();
    let reservation = context.runtime.reserve(0)?;
    while let record = records.read_record()?
        && !record.is_empty()
    {
        let mut fields = RecordDecoder(&record);
        let [state_count, width] = fields.read_sizes()?;
        if !(1..record.len()).contains(&state_count) {
            return Err(invalid_field(
                "the state count of a shard",
                state_count,
                format!("one in 1..{}", record.len()),
            ));
        }
        let mut states = Vec::with_capacity(state_count);
        for _ in 0..state_count {
            states.push(Bits::from_words(fields.read_words(context.packing.state_words())?));
        }
        let shard = Shard { states, values: ValueArray { words_per_value: width, words: fields.0.to_vec() } };
        if shard.values.len() != state_count {
            return Err(invalid_field("the value count of a shard", shard.values.len(), state_count));
        }
        reservation.grow(shard.bytes())?;
        layer.push(shard);
    }
    Ok(layer)
}
