//! Regroups states from one window to the next, without visiting them individually.
//!
//! ```text
//!     | outgoing |  shared  | incoming | partition key |
//!     |-- previous window --|
//!                |---- next window ----|
//! ```
//!
//! A *partition* is the states with equal marks outside both windows. Its old groups differ in their incoming marks
//! and its new groups in their outgoing marks, so regrouping is a transposition within each partition. That depends
//! only on the incoming marks and the classes of the old groups, so one gather plan serves many partitions.

use foldhash::HashMap;
use plugdp_kernel::{GatherIndices, InputSource};

use super::class::ClassLayout;
use super::window::Window;
use crate::state::bits::Bits;

/// A group that the previous window produced.
#[derive(Clone, Copy)]
pub struct OldGroup<'a, const W: usize> {
    /// The marks outside the previous window.
    pub key: Bits<W>,
    pub layout: &'a ClassLayout<W>,
}

/// Maps the input blocks of a partition's new groups to the output blocks of its old groups.
pub struct GatherPlan<const W: usize> {
    pub bundles: Vec<Bundle<W>>,
}

/// New groups of one class whose inputs come from the same old groups, so that they can run in parallel lanes.
pub struct Bundle<const W: usize> {
    /// The outgoing marks of each new group.
    pub group_keys: Vec<Bits<W>>,
    /// Identifies the list of marks inside the next window.
    pub input_list_id: u32,
    /// The endpoints that the outgoing marks contribute to the gaps of the next window.
    pub gap_counts: u64,
    pub indices: GatherIndices,
}

/// The blocks with equal shared marks in the old groups of one class.
struct Port<'a, const W: usize> {
    shared_marks: Bits<W>,
    old_groups: &'a [u32],
}

/// One output of a class of old groups.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct OldBlock<const W: usize> {
    outgoing_marks: Bits<W>,
    port: u32,
    output: u32,
}

impl<const W: usize> GatherPlan<W> {
    /// `intern_inputs` must return equal IDs exactly for equal lists of marks.
    pub fn new(
        old_groups: &[OldGroup<W>],
        window: &Window<W>,
        mut intern_inputs: impl FnMut(&[Bits<W>]) -> u32,
    ) -> Self {
        let get_layout = |index: u32| old_groups[index as usize].layout;
        let mut groups_by_class = Vec::from_iter(0..old_groups.len() as u32);
        groups_by_class.sort_unstable_by_key(|&index| (get_layout(index).class_id, index));

        let mut ports = Vec::new();
        let mut blocks = Vec::new();
        let mut port_indices = HashMap::default();
        for class_groups in
            groups_by_class.chunk_by(|&a, &b| get_layout(a).class_id == get_layout(b).class_id)
        {
            port_indices.clear();
            for (output, &marks) in (0..).zip(&get_layout(class_groups[0]).trace.outputs) {
                let shared_marks = marks & window.access_mask;
                let port = *port_indices.entry(shared_marks).or_insert_with(|| {
                    ports.push(Port { shared_marks, old_groups: class_groups });
                    ports.len() as u32 - 1
                });
                blocks.push(OldBlock { outgoing_marks: marks & !window.access_mask, port, output });
            }
        }
        blocks.sort_unstable();

        let mut bundles = Vec::new();
        let mut bundle_indices = HashMap::<Box<[u64]>, usize>::default();
        let mut signature = Vec::new();
        let mut inputs = Vec::new();
        let mut input_marks = Vec::new();
        for blocks in blocks.chunk_by(|a, b| a.outgoing_marks == b.outgoing_marks) {
            let group_key = blocks[0].outgoing_marks;
            let gap_counts = window.encode_gap_counts(group_key);
            signature.clear();
            signature.extend(blocks.iter().map(|block| u64::from(block.port)).chain([gap_counts]));
            let bundle_index = bundle_indices.get(&signature[..]).copied().unwrap_or_else(|| {
                let bundle_ports = blocks.iter().map(|block| &ports[block.port as usize]);
                inputs.clear();
                for (index, port) in (0..).zip(bundle_ports.clone()) {
                    inputs.extend(port.old_groups.iter().map(|&old_group| {
                        let incoming_marks = old_groups[old_group as usize].key & window.access_mask;
                        (incoming_marks | port.shared_marks, InputSource { old_group, port: index })
                    }));
                }
                inputs.sort_unstable_by_key(|&(marks, _)| marks);
                input_marks.clear();
                input_marks.extend(inputs.iter().map(|&(marks, _)| marks));
                let indices = GatherIndices {
                    port_groups: bundle_ports.map(|port| port.old_groups[0]).collect(),
                    inputs: inputs.iter().map(|&(_, source)| source).collect(),
                    source_blocks: Vec::new(),
                };
                let input_list_id = intern_inputs(&input_marks);
                bundles.push(Bundle { group_keys: Vec::new(), input_list_id, gap_counts, indices });
                bundle_indices.insert(signature[..].into(), bundles.len() - 1);
                bundles.len() - 1
            });
            let bundle = &mut bundles[bundle_index];
            bundle.group_keys.push(group_key);
            bundle.indices.source_blocks.extend(blocks.iter().map(|block| block.output));
        }
        Self { bundles }
    }

    /// An estimate that includes spare capacity.
    pub fn size_bytes(&self) -> usize {
        let count_bytes = |Bundle { group_keys, indices, .. }: &Bundle<W>| {
            let index_count = indices.port_groups.len() + indices.inputs.len() + indices.source_blocks.len();
            2 * size_of::<Bundle<W>>() + size_of_val(&group_keys[..]) + 8 * index_count
        };
        self.bundles.iter().map(count_bytes).sum()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::super::trace::WindowTrace;
    use super::*;

    // Bits 0 to 2 are outgoing, bits 3 and 4 are shared, and bits 5 to 7 are incoming.
    const NEXT_WINDOW_MASK: u64 = 0b1111_1000;

    fn to_bits(word: u64) -> Bits<1> {
        Bits::from_words(&[word])
    }

    fn create_layout(class_id: u64, outputs: impl Iterator<Item = u64>) -> ClassLayout<1> {
        let trace = WindowTrace { outputs: outputs.map(to_bits).collect(), ..WindowTrace::default() };
        ClassLayout { class_id, trace: Arc::new(trace), ..ClassLayout::default() }
    }

    /// The gather plan, and the list of marks for each input list ID.
    fn create_plan(old_groups: &[OldGroup<1>]) -> (GatherPlan<1>, Vec<Vec<Bits<1>>>) {
        let mut window = Window::default();
        window.access_mask = to_bits(NEXT_WINDOW_MASK);
        let mut input_lists = Vec::new();
        let plan = GatherPlan::new(old_groups, &window, |marks| {
            input_lists.push(marks.to_vec());
            input_lists.len() as u32 - 1
        });
        (plan, input_lists)
    }

    #[test]
    fn gather_plan_maps_each_old_block_to_the_one_input_with_its_marks() {
        for seed in 0..100 {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let layouts = [0, 1, 2].map(|id| create_layout(id, (0..32).filter(|_| rng.random_bool(0.7))));
            let create_group =
                |key: u64| OldGroup { key: to_bits(key << 5), layout: &layouts[rng.random_range(0..3)] };
            let old_groups = Vec::from_iter((0..8).map(create_group));
            let (plan, input_lists) = create_plan(&old_groups);

            let mut gathered_marks = Vec::new();
            for Bundle { group_keys, input_list_id, indices, .. } in &plan.bundles {
                let input_marks = &input_lists[*input_list_id as usize];
                assert!(input_marks.is_sorted(), "seed = {seed}");
                for (&key, blocks) in
                    group_keys.iter().zip(indices.source_blocks.chunks(indices.port_groups.len()))
                {
                    for (&marks, source) in input_marks.iter().zip(&indices.inputs) {
                        let port = source.port as usize;
                        let layout = old_groups[indices.port_groups[port] as usize].layout;
                        let old_group = old_groups[source.old_group as usize];
                        assert_eq!(layout.class_id, old_group.layout.class_id, "seed = {seed}");
                        assert!(old_group.key | layout.trace.outputs[blocks[port] as usize] == key | marks);
                        gathered_marks.push(key | marks);
                    }
                }
            }
            let mut expected_marks = Vec::new();
            for group in &old_groups {
                expected_marks.extend(group.layout.trace.outputs.iter().map(|&marks| group.key | marks));
            }
            gathered_marks.sort();
            expected_marks.sort();
            assert!(gathered_marks == expected_marks, "seed = {seed}");
        }
    }

    #[test]
    fn gather_plan_bundles_new_groups_with_equal_sources() {
        // The outgoing marks 0 and 1 occur with the shared marks 0 and 8, and 2 occurs only with 0.
        let layout = create_layout(0, [0, 1, 2, 8, 9].into_iter());
        let (plan, _) = create_plan(&[OldGroup { key: Bits::ZERO, layout: &layout }]);
        let source_blocks =
            Vec::from_iter(plan.bundles.iter().map(|bundle| &bundle.indices.source_blocks[..]));
        assert_eq!(source_blocks, [&[0, 3, 1, 4][..], &[2]]);
    }
}
