//! Classes: groups with the same marks inside a window and the same number of endpoints in each gap. They run the
//! same program on blocks of the same sizes.

use std::sync::Arc;

use plugdp_kernel::{BlockLayout, BoundProgram, MapId, Op, Register};

use super::pattern_tables::{PatternTables, TableId, TableKey};
use super::trace::WindowTrace;
use super::window::Window;
use crate::error::{Error, Result};
use crate::state::bits::Bits;

/// The estimated memory of a class and its layout, excluding their lists.
const CLASS_BYTES: usize = 256;

/// A trace, bound to the tables and index maps for the endpoints outside its window.
pub struct Class<const W: usize> {
    id: u64,
    trace: Arc<WindowTrace<W>>,
    table_ids: Arc<[TableId]>,
    map_ids: Arc<[MapId]>,
    /// The latest layout, and the version of the tables for which it was computed.
    cached_layout: Option<(u64, Arc<ClassLayout<W>>)>,
}

/// A class with the offsets of its registers, which depend on the current sizes of the tables.
#[derive(Default)]
pub struct ClassLayout<const W: usize> {
    /// Unique among the classes that share a [`PatternTables`].
    pub class_id: u64,
    pub trace: Arc<WindowTrace<W>>,
    /// The table of each block type.
    pub table_ids: Arc<[TableId]>,
    /// The index map of each pattern transition.
    pub map_ids: Arc<[MapId]>,
    /// Register `i` holds the values `offsets[i]..offsets[i + 1]`.
    pub offsets: Vec<u32>,
    /// No count in the window has more than this many bits more than the largest input.
    pub bit_growth: u32,
}

impl<const W: usize> Class<W> {
    /// `group_key` is the marks outside the window of any group of the class.
    pub fn new(
        trace: Arc<WindowTrace<W>>,
        window: &Window<W>,
        group_key: Bits<W>,
        tables: &mut PatternTables,
    ) -> Self {
        let outside_count = (group_key & window.endpoint_mask).count_ones();
        let intern_table = |&key: &TableKey| {
            tables.intern_table(TableKey { endpoint_count: key.endpoint_count + outside_count, ..key })
        };
        let table_ids: Arc<[TableId]> = trace.table_keys.iter().map(intern_table).collect();
        let mut map_ids = Vec::with_capacity(trace.pattern_transitions.len());
        for (step, &[start, end]) in window.steps.iter().zip(trace.step_offsets.array_windows()) {
            for transition in &trace.pattern_transitions[start..end] {
                map_ids.push(
                    tables.intern_map(
                        table_ids[transition.source_type as usize],
                        table_ids[transition.target_type as usize],
                        transition
                            .update
                            .map(|update| step.convert_to_ranks(update, transition.marks | group_key)),
                    ),
                );
            }
        }
        Self {
            id: tables.allocate_class_id(),
            trace,
            table_ids,
            map_ids: map_ids.into(),
            cached_layout: None,
        }
    }

    /// The index maps of the step at `step_offset` in the window.
    pub fn get_step_maps(&self, step_offset: usize) -> &[MapId] {
        &self.map_ids[self.trace.step_offsets[step_offset]..self.trace.step_offsets[step_offset + 1]]
    }

    pub fn get_layout(&mut self, tables: &PatternTables) -> Result<Arc<ClassLayout<W>>> {
        if let Some((version, layout)) = &self.cached_layout
            && *version == tables.version
        {
            return Ok(layout.clone());
        }
        let offsets = tables.compute_offsets(&self.trace.program.register_types, &self.table_ids);
        if offsets.last() == Some(&u32::MAX) {
            return Err(Error::too_large(format!(
                "too large: one group has at least {} states; reduce the frontier width",
                u32::MAX
            )));
        }
        let layout = Arc::new(ClassLayout {
            class_id: self.id,
            trace: self.trace.clone(),
            table_ids: self.table_ids.clone(),
            map_ids: self.map_ids.clone(),
            offsets,
            bit_growth: self.compute_bit_growth(tables),
        });
        self.cached_layout = Some((tables.version, layout.clone()));
        Ok(layout)
    }

    /// Runs the program on an upper bound for each register, with all inputs bounded by 1.
    fn compute_bit_growth(&self, tables: &PatternTables) -> u32 {
        let program = &self.trace.program;
        let mut bounds = vec![1.0_f64; program.register_types.len()];
        let mut max_bound = 1.0_f64;
        for &op in &program.ops {
            let get_bound = |register: Register| bounds[register as usize];
            let (to, bound) = match op {
                Op::Clear { to } => (to, 0.0),
                Op::Copy { to, from } => (to, get_bound(from)),
                Op::Add { to, a, b } => (to, get_bound(a) + get_bound(b)),
                Op::Scatter { to, from, args } => {
                    let map = program.scatter_args[args as usize].map;
                    let fan_in = map.map_or(1, |map| tables.get_max_fan_in(self.map_ids[map as usize]));
                    (to, get_bound(to) + get_bound(from) * f64::from(fan_in))
                }
            };
            bounds[to as usize] = bound;
            max_bound = max_bound.max(bound);
        }
        // The factor covers the rounding errors of the bounds.
        (max_bound * 1.001).log2() as u32 + 1
    }

    pub fn size_bytes(&self) -> usize {
        let id_count = self.table_ids.len() + self.map_ids.len() + self.trace.program.register_types.len();
        CLASS_BYTES + id_count * size_of::<u32>()
    }
}

impl<const W: usize> ClassLayout<W> {
    pub fn bound_program(&self) -> BoundProgram<'_> {
        BoundProgram { program: &self.trace.program, offsets: &self.offsets, map_ids: &self.map_ids }
    }

    /// The positions of the blocks of `trace.outputs` in a stored group.
    pub fn block_layout(&self) -> BlockLayout<'_> {
        BlockLayout { registers: &self.trace.program.outputs, offsets: &self.offsets }
    }
}
