//! Serializes a layer. The records identify the marks and the pattern of every state, so a run with other windows,
//! threads or ranks can read them.
//!
//! The header record has the layouts of the classes. One record for each pattern table follows, and then records of
//! groups. Only the root rank accesses the file.

use std::sync::Arc;

use plugdp_kernel::{Program, ValueFormat};

use super::layer::{Layer, LayerLayout, LayerStorage, NewGroup};
use crate::backend::SweepContext;
use crate::backend::checkpoint::{RecordReader, RecordSink};
use crate::block::compile::{ClassLayout, MAX_PATTERN_LEN, PatternTables, TableKey, WindowTrace};
use crate::error::Result;
use crate::record::{RecordDecoder, RecordEncoder, invalid_field};
use crate::state::bits::Bits;

/// A record of groups ends once it has this many words.
const MIN_RECORD_WORDS: usize = 1 << 15;

pub fn write_layer<const W: usize>(
    context: SweepContext,
    layer: &Layer<W>,
    storage: &mut dyn LayerStorage<W>,
    tables: &PatternTables,
    sink: RecordSink,
) -> Result<()> {
    let communicator = context.communicator;
    let mark_words = context.packing.mark_words();
    let ValueFormat { words_per_value, fits_u32 } = layer.layout.format;
    let tables = tables.export_tables();
    let mut header = RecordEncoder::default();
    header.write_sizes([words_per_value, fits_u32.into(), layer.max_bit_length as usize, tables.len()]);
    for class in &layer.layout.classes {
        let program = &class.trace.program;
        header.write_list(class.offsets[..=program.output_register_count].iter().copied());
        header.write_list(program.outputs.iter().copied());
        for marks in &class.trace.outputs {
            header.0.extend(&marks.words()[..mark_words]);
        }
    }
    sink(&header.0);
    for (key, patterns) in tables {
        let mut record = RecordEncoder(vec![key.endpoint_count.into(), key.counters.into()]);
        record.write_bytes(patterns);
        sink(&record.0);
    }

    let mut flush_record = |record: &mut Vec<u64>| -> Result<()> {
        if communicator.is_root() {
            sink(record);
        } else {
            communicator.send(0, record)?;
        }
        record.clear();
        Ok(())
    };
    let mut record = Vec::new();
    storage.for_each_group(layer, &mut |group, words| {
        record.push(group.class_index.into());
        record.extend(&group.key.words()[..mark_words]);
        record.extend(words);
        if record.len() < MIN_RECORD_WORDS { Ok(()) } else { flush_record(&mut record) }
    })?;
    if !record.is_empty() {
        flush_record(&mut record)?;
    }
    if !communicator.is_root() {
        return communicator.send(0, &[]);
    }
    for rank in 1..communicator.size() {
        while let record = communicator.receive(rank)?
            && !record.is_empty()
        {
            sink(&record);
        }
    }
    Ok(())
}

/// Reads this rank's groups, partitioned by their marks in `partition_mask`. Only the root rank has `records`.
pub fn read_layer<const W: usize>(
    context: SweepContext,
    mut records: Option<RecordReader>,
    partition_mask: Bits<W>,
    tables: &mut PatternTables,
    storage: &mut dyn LayerStorage<W>,
) -> Result<Layer<W>> {
    let communicator = context.communicator;
    let mark_words = context.packing.mark_words();
    let mut read_record = || records.as_mut().map_or(Ok(Vec::new()), |records| records.read_record());
    let header = communicator.broadcast(read_record()?)?;
    let mut header = RecordDecoder(&header);
    let [words_per_value, fits_u32, max_bit_length, table_count] = header.read_sizes()?;
    if fits_u32 != usize::from(context.fits_u32) {
        return Err(invalid_field("a word size flag", fits_u32, usize::from(context.fits_u32).to_string()));
    }
    let format = ValueFormat { words_per_value, fits_u32: context.fits_u32 };
    let mut layout = LayerLayout { classes: Vec::new(), format };
    while !header.is_empty() {
        layout.classes.push(Arc::new(read_class(&mut header, mark_words, tables.allocate_class_id())?));
    }
    for _ in 0..table_count {
        let record = communicator.broadcast(read_record()?)?;
        let mut fields = RecordDecoder(&record);
        let [endpoint_count, counters] = fields.read_sizes()?.map(|field| field as u32);
        if endpoint_count as usize > MAX_PATTERN_LEN {
            return Err(invalid_field(
                "an endpoint count",
                endpoint_count,
                format!("at most {MAX_PATTERN_LEN}"),
            ));
        }
        tables.import_table(TableKey { endpoint_count, counters }, fields.read_bytes()?);
    }

    let _table_reservation = context.runtime.reserve(tables.size_bytes)?;
    let partitions = storage.store_groups(&layout, &mut |store_group| {
        // The root distributes the records round-robin, until its own is empty.
        let mut is_finished = false;
        while !is_finished {
            let record = if communicator.is_root() { read_record()? } else { communicator.receive(0)? };
            if communicator.is_root() {
                for rank in 1..communicator.size() {
                    communicator.send(rank, &read_record()?)?;
                }
            }
            is_finished = communicator.broadcast(vec![record.is_empty().into()])? == [1];
            let mut fields = RecordDecoder(&record);
            while !fields.is_empty() {
                store_group(read_group(&mut fields, &layout, mark_words, partition_mask)?)?;
            }
        }
        Ok(())
    })?;
    Ok(Layer { partitions, layout, max_bit_length: max_bit_length as u32 })
}

fn read_group<'a, const W: usize>(
    fields: &mut RecordDecoder<'a>,
    layout: &LayerLayout<W>,
    mark_words: usize,
    partition_mask: Bits<W>,
) -> Result<NewGroup<'a, W>> {
    let [class_index] = fields.read_sizes()?;
    if class_index >= layout.classes.len() {
        return Err(invalid_field("class index", class_index, format!("below {}", layout.classes.len())));
    }
    let class_index = class_index as u32;
    let key = Bits::from_words(fields.read_words(mark_words)?);
    let words = fields.read_words(layout.count_group_words(class_index))?;
    Ok(NewGroup { partition_key: key & partition_mask, key, class_index, words })
}

/// Reads a class layout that has the marks and the positions of its blocks, but no operations.
fn read_class<const W: usize>(
    fields: &mut RecordDecoder,
    mark_words: usize,
    class_id: u64,
) -> Result<ClassLayout<W>> {
    let offsets = fields.read_u32_list()?;
    let registers = fields.read_u32_list()?;
    if offsets.is_empty() || !offsets.is_sorted() {
        return Err(invalid_field("block offset list", format!("{offsets:?}"), "a non-empty sorted list"));
    }
    let output_register_count = offsets.len() - 1;
    if let Some(register) = registers.iter().find(|&&register| register as usize >= output_register_count) {
        return Err(invalid_field("output register", register, format!("below {output_register_count}")));
    }
    let outputs = registers
        .iter()
        .map(|_| fields.read_words(mark_words).map(Bits::from_words))
        .collect::<Result<_>>()?;
    let program = Program { outputs: registers, output_register_count, ..Program::default() };
    let trace = Arc::new(WindowTrace { outputs, program, ..WindowTrace::default() });
    Ok(ClassLayout { class_id, trace, offsets, ..ClassLayout::default() })
}
