//! Runs the rule over a window on marks alone, and records the additions of blocks that this implies.

use foldhash::HashMap;
use plugdp_kernel::Program;

use super::pattern_tables::TableKey;
use super::transition_graph::{NodeId, TransitionEdge, TransitionGraph};
use super::window::Window;
use crate::backend::SweepContext;
use crate::error::Result;
use crate::state::bits::Bits;
use crate::state::pattern_update::PatternUpdate;
use crate::state::transitions::{Transition, TransitionCache};

/// The peak memory of tracing and compiling, as a multiple of the size of the transition graph.
const PEAK_TO_GRAPH_RATIO: usize = 6;

const EDGES_PER_MEMORY_CHECK: usize = 1 << 14;

/// A change of link pattern within a window. Its index map also depends on the endpoints outside.
pub struct PatternTransition<const W: usize> {
    /// The marks inside the window before the step.
    pub marks: Bits<W>,
    /// Its positions are sites of the step. With `None`, only the counters change.
    pub update: Option<PatternUpdate>,
    pub source_type: u32,
    pub target_type: u32,
}

/// The effect of a window on all groups that have the same list of marks inside it.
#[derive(Default)]
pub struct WindowTrace<const W: usize> {
    /// The marks inside the window after its last step.
    pub outputs: Vec<Bits<W>>,
    /// The table key of each block type, counting only the endpoints inside.
    pub table_keys: Vec<TableKey>,
    /// Those of step `i` are at `step_offsets[i]..step_offsets[i + 1]`.
    pub pattern_transitions: Vec<PatternTransition<W>>,
    pub step_offsets: Vec<usize>,
    pub program: Program,
    /// Empty unless the sweep is reversible.
    pub graph: TransitionGraph,
    /// The outputs with their indices, in ascending order. Empty unless the sweep is reversible.
    pub sorted_outputs: Vec<(Bits<W>, u32)>,
}

/// An edge whose target node does not exist yet.
#[derive(Clone, Copy)]
struct PendingEdge<const W: usize> {
    target_marks: Bits<W>,
    target_type: u32,
    edge: TransitionEdge,
}

impl<const W: usize> WindowTrace<W> {
    /// Traces `window` from the marks `inputs`. `transition_caches` has an entry for each step.
    pub fn new(
        context: SweepContext,
        window: &Window<W>,
        transition_caches: &mut [TransitionCache<W>],
        inputs: &[Bits<W>],
        has_endpoints_outside: bool,
    ) -> Result<Self> {
        let mut table_keys = Vec::new();
        let mut intern_block_type = |marks: Bits<W>| {
            let key = TableKey::new(context.packing, marks, (marks & window.endpoint_mask).count_ones());
            table_keys.iter().position(|&known_key| known_key == key).unwrap_or_else(|| {
                table_keys.push(key);
                table_keys.len() - 1
            }) as u32
        };
        let mut graph = TransitionGraph {
            block_types: inputs.iter().map(|&marks| intern_block_type(marks)).collect(),
            input_count: inputs.len(),
            ..TransitionGraph::default()
        };
        let mut nodes: Vec<(Bits<W>, NodeId)> = inputs.iter().copied().zip(0..).collect();
        let mut previous_nodes = Vec::new();
        let mut pending_edges = Vec::new();
        let mut pattern_transitions = Vec::new();
        let mut map_indices = HashMap::default();
        let mut step_offsets = vec![0];
        let mut next_check_edge_count = EDGES_PER_MEMORY_CHECK;

        for (step_offset, (step, transitions)) in window.steps.iter().zip(transition_caches).enumerate() {
            std::mem::swap(&mut nodes, &mut previous_nodes);
            nodes.clear();
            // Only blocks with equal marks outside the step are added together, so this order keeps them in cache.
            let unchanged_mask = !transitions.access_mask;
            previous_nodes.sort_unstable_by_key(|&(marks, _)| marks & unchanged_mask);
            for sources in previous_nodes.chunk_by(|a, b| a.0 & unchanged_mask == b.0 & unchanged_mask) {
                for &(marks, from) in sources {
                    // One step can multiply the edges many times.
                    if graph.edges.len() + pending_edges.len() >= next_check_edge_count {
                        let bytes =
                            PEAK_TO_GRAPH_RATIO * graph.size_bytes() + 2 * size_of_val(&pending_edges[..]);
                        context.runtime.check_memory_alone(bytes + transitions.bytes())?;
                        next_check_edge_count += EDGES_PER_MEMORY_CHECK;
                    }
                    for index in transitions.lookup(marks) {
                        let Transition { pattern_update: update, ref choice, marks: step_marks, .. } =
                            transitions.transitions[index];
                        let target_marks = marks & unchanged_mask | step_marks;
                        let has_endpoints =
                            has_endpoints_outside || target_marks & window.endpoint_mask != Bits::ZERO;
                        if update.is_some_and(|update| !update.is_possible(has_endpoints)) {
                            continue;
                        }
                        let source_type = graph.block_types[from as usize];
                        let target_type = intern_block_type(target_marks);
                        let preserves_pattern = source_type == target_type
                            && update.is_none_or(|update| {
                                step.preserves_pattern(update, marks, window.access_mask)
                            });
                        let map = (!preserves_pattern).then(|| {
                            let ranks = update.map(|update| step.convert_to_ranks(update, marks));
                            *map_indices.entry((update, ranks, source_type, target_type)).or_insert_with(
                                || {
                                    pattern_transitions.push(PatternTransition {
                                        marks,
                                        update,
                                        source_type,
                                        target_type,
                                    });
                                    pattern_transitions.len() as u32 - 1
                                },
                            )
                        });
                        let transition_id = window.get_transition_id(step_offset, index) as u32;
                        let is_weighted = (context.is_weighted)(&step.step, choice);
                        let edge = TransitionEdge { from, to: 0, map, transition_id, is_weighted };
                        pending_edges.push(PendingEdge { target_marks, target_type, edge });
                    }
                }
                add_target_nodes(&mut pending_edges, &mut graph, &mut nodes);
            }
            map_indices.clear();
            step_offsets.push(pattern_transitions.len());
            context.runtime.check_memory_alone(PEAK_TO_GRAPH_RATIO * graph.size_bytes())?;
        }

        // The next window loads blocks of one type into parallel lanes, and this order makes them contiguous.
        nodes.sort_unstable_by_key(|&(marks, id)| {
            (table_keys[graph.block_types[id as usize] as usize], marks)
        });
        let (outputs, output_ids) = nodes.into_iter().unzip();
        graph.outputs = output_ids;
        let program = graph.compile_forward();
        let mut trace =
            Self { outputs, table_keys, pattern_transitions, step_offsets, program, ..Self::default() };
        if context.is_reversible {
            trace.graph = graph;
            trace.sorted_outputs = trace.outputs.iter().copied().zip(0..).collect();
            trace.sorted_outputs.sort_unstable();
        }
        Ok(trace)
    }

    /// The index of `marks` among the outputs. The sweep must be reversible.
    pub fn find_output(&self, marks: Bits<W>) -> Option<usize> {
        let index = self.sorted_outputs.binary_search_by_key(&marks, |&(marks, _)| marks).ok()?;
        Some(self.sorted_outputs[index].1 as usize)
    }

    pub fn size_bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&self.outputs[..])
            + size_of_val(&self.sorted_outputs[..])
            + size_of_val(&self.pattern_transitions[..])
            + self.program.size_bytes()
            + self.graph.size_bytes()
    }
}

/// Moves `pending_edges` into `graph`, and adds a node for each distinct target to `graph` and `nodes`.
fn add_target_nodes<const W: usize>(
    pending_edges: &mut Vec<PendingEdge<W>>,
    graph: &mut TransitionGraph,
    nodes: &mut Vec<(Bits<W>, NodeId)>,
) {
    pending_edges.sort_by_key(|pending| pending.target_marks);
    // A sum that can overwrite a source's register comes after the other sums that read that source.
    for is_in_place in [false, true] {
        for sum in pending_edges.chunk_by(|a, b| a.target_marks == b.target_marks) {
            if sum.iter().any(|pending| pending.edge.map.is_none() && !pending.edge.is_weighted)
                == is_in_place
            {
                let to = graph.block_types.len() as NodeId;
                graph.block_types.push(sum[0].target_type);
                graph.edges.extend(sum.iter().map(|pending| TransitionEdge { to, ..pending.edge }));
                nodes.push((sum[0].target_marks, to));
            }
        }
    }
    pending_edges.clear();
}
