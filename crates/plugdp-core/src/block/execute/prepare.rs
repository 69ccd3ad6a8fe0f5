//! Prepares a window for a layer: finds the gather plan and the classes of each partition, and sizes the result.

use std::sync::Arc;

use plugdp_kernel::Arithmetic;

use crate::backend::SweepContext;
use crate::block::compile::{Compiler, GatherPlan, OldGroup, WindowCache};
use crate::block::storage::{Group, Layer, LayerLayout, Partition};
use crate::error::Result;
use crate::runtime::Reservation;
use crate::state::bits::Bits;

/// The estimated memory of a partition, excluding its groups and their values.
pub(super) const PARTITION_BYTES: usize = 400;

/// A partition, with the plan for its new groups.
pub struct PartitionWork<const W: usize> {
    pub partition: Partition<W>,
    pub gather_plan: Arc<GatherPlan<W>>,
    /// For each bundle of `gather_plan`, the index of its class in the new layout.
    pub class_indices: Vec<u32>,
    old_word_count: usize,
    pub new_word_count: usize,
}

/// A window that is ready to run.
pub struct PreparedWindow<'a, const W: usize> {
    /// The local partitions, in the order of execution.
    pub partitions: Vec<PartitionWork<W>>,
    pub old_layout: LayerLayout<W>,
    pub new_layout: LayerLayout<W>,
    /// The marks by which the new groups are partitioned.
    pub partition_mask: Bits<W>,
    pub new_word_count: usize,
    /// Covers the lists of old and new groups.
    _index_reservation: Reservation<'a>,
}

impl<'a, const W: usize> PreparedWindow<'a, W> {
    /// `next_access_mask` is the access mask of the next window. A dry run has no `arithmetic`, and sizes each value
    /// as one word.
    pub fn new(
        context: SweepContext<'a>,
        layer: Layer<W>,
        compiler: &mut Compiler<W>,
        window: &mut WindowCache<W>,
        next_access_mask: Bits<W>,
        arithmetic: Option<Arithmetic>,
    ) -> Result<Self> {
        let old_layout = layer.layout;
        // Up to half of a vector's capacity is unused.
        let count_list_bytes = |group_count: usize| 2 * group_count * size_of::<Group<W>>();
        let old_index_bytes = layer
            .partitions
            .iter()
            .map(|partition| PARTITION_BYTES + count_list_bytes(partition.groups.len()));
        let index_reservation = context.runtime.reserve(old_index_bytes.sum())?;

        // The indices of the classes in use, and the inverse map.
        let mut used_classes = Vec::new();
        let mut layout_indices = Vec::new();
        let mut partitions = Vec::with_capacity(layer.partitions.len());
        for partition in layer.partitions {
            let old_groups = partition.groups.iter();
            let gather_plan =
                window.get_gather_plan(old_groups.map(|group| OldGroup {
                    key: group.key,
                    layout: old_layout.get_class(group.class_index),
                }));
            let mut class_indices = Vec::with_capacity(gather_plan.bundles.len());
            for bundle in &gather_plan.bundles {
                let class =
                    window.intern_class(context, bundle, partition.key, &mut compiler.cache.tables)?;
                if layout_indices.len() < window.classes.len() {
                    // One partition can have thousands of new classes, each with its own trace.
                    compiler.update_reservations(window)?;
                    layout_indices.resize(window.classes.len(), None);
                }
                class_indices.push(*layout_indices[class].get_or_insert_with(|| {
                    used_classes.push(class);
                    used_classes.len() as u32 - 1
                }));
            }
            let old_word_count =
                partition.groups.iter().map(|group| old_layout.count_group_words(group.class_index)).sum();
            partitions.push(PartitionWork {
                partition,
                gather_plan,
                class_indices,
                old_word_count,
                new_word_count: 0,
            });
            compiler.update_reservations(window)?;
        }

        let classes = compiler.compute_layouts(window, &used_classes)?;
        let format = old_layout.format;
        let mut new_layout = LayerLayout { classes, format };
        if let Some(arithmetic) = arithmetic {
            // Values never shrink: that would save little, and every change of size slows the gather down.
            let required_words =
                arithmetic.get_words_per_value(layer.max_bit_length + new_layout.max_bit_growth());
            new_layout.format.words_per_value = required_words.max(format.words_per_value);
        }

        // All ranks have now interned the same patterns and classes, so each continues with only its own partitions.
        partitions.retain(|work| work.partition.is_local());
        let mut new_group_count = 0;
        for work in &mut partitions {
            for (bundle, &class_index) in work.gather_plan.bundles.iter().zip(&work.class_indices) {
                work.new_word_count += bundle.group_keys.len() * new_layout.count_group_words(class_index);
                new_group_count += bundle.group_keys.len();
            }
        }
        index_reservation.resize_unchecked(index_reservation.bytes() + count_list_bytes(new_group_count));

        // A running partition holds its old and new groups, so the largest run while the layer is smallest.
        let new_word_count = partitions.iter().map(|work| work.new_word_count).sum();
        partitions.sort_by_key(|work| work.new_word_count);
        if new_word_count >= partitions.iter().map(|work| work.old_word_count).sum() {
            partitions.reverse();
        }
        let partition_mask = !(window.window.access_mask | next_access_mask);
        Ok(Self {
            partitions,
            old_layout,
            new_layout,
            partition_mask,
            new_word_count,
            _index_reservation: index_reservation,
        })
    }

    /// The peak memory of the values. A partition may still be in use while the next one runs.
    pub fn compute_peak_bytes(&self) -> usize {
        let mut live_words: usize = self.partitions.iter().map(|work| work.old_word_count).sum();
        let mut peak_words = live_words;
        let mut pending_free_words = 0;
        for work in &self.partitions {
            live_words += work.new_word_count;
            peak_words = peak_words.max(live_words);
            live_words -= pending_free_words;
            pending_free_words = work.old_word_count;
        }
        peak_words * size_of::<u64>()
    }
}
