//! Runs prepared windows on a device. The host keeps only the index of a layer, and runs ahead of the device.

use std::collections::VecDeque;
use std::mem::take;
use std::ops::Range;

use plugdp_kernel::KernelContext;

use super::executor::{PeakMemory, WindowExecutor};
use super::prepare::{PartitionWork, PreparedWindow};
use crate::block::storage::{
    ExtentWriter, GroupSource, GroupVisitor, Layer, LayerLayout, LayerStorage, PagePool, Partition,
    download_groups,
};
use crate::error::Result;
use crate::runtime::Runtime;
use crate::runtime::device::{DeviceBatch, DeviceClass, DeviceJob, DeviceSweep};

/// The host waits while more batches than this are incomplete. They cover the time to prepare the next window.
const MAX_PENDING_BATCHES: usize = 32;

pub struct DeviceExecutor<'a> {
    runtime: &'a Runtime<'a>,
    device: Box<dyn DeviceSweep>,
    /// For each incomplete batch, the steps of its window and the fraction of the window that it completes.
    pending_batches: VecDeque<(Range<usize>, f64)>,
}

impl<'a> DeviceExecutor<'a> {
    pub fn new(runtime: &'a Runtime<'a>, device: Box<dyn DeviceSweep>) -> Self {
        Self { runtime, device, pending_batches: VecDeque::new() }
    }

    /// Reports progress until at most `max_count` batches are incomplete, or the sweep is cancelled.
    fn wait_for_batches(&mut self, max_count: usize) -> Result<()> {
        loop {
            let pending_count = self.device.poll(max_count)?;
            let completed_count = self.pending_batches.len() - pending_count;
            if let Some((steps, fraction)) = self.pending_batches.drain(..completed_count).next_back() {
                self.runtime.report_progress(&steps, fraction);
            }
            self.runtime.check_cancelled()?;
            if pending_count <= max_count {
                return Ok(());
            }
        }
    }

    fn load_window<const W: usize>(
        &mut self,
        window: &PreparedWindow<W>,
        kernel: &KernelContext,
    ) -> Result<()> {
        let programs = window.new_layout.classes.iter().map(|class| class.bound_program());
        let mut classes = Vec::from_iter(programs.map(|program| DeviceClass { program, max_group_count: 0 }));
        for work in &window.partitions {
            for (bundle, &class_index) in work.gather_plan.bundles.iter().zip(&work.class_indices) {
                let class = &mut classes[class_index as usize];
                class.max_group_count = class.max_group_count.max(bundle.group_keys.len());
            }
        }
        let runtime = self.runtime;
        self.device.load_window(&classes, kernel, &|count, run_task| {
            let workers = &mut vec![(); runtime.select_thread_count(count / 2)];
            runtime.for_each_parallel(workers, 0..count, |(), index| {
                run_task(index);
                Ok(())
            })
        })
    }

    /// Allocates the new groups of `partitions` in `writer`, submits their programs, and releases the old groups.
    fn submit_batch<const W: usize>(
        &mut self,
        partitions: &[PartitionWork<W>],
        window: &PreparedWindow<W>,
        writer: &mut ExtentWriter<W>,
    ) -> Result<()> {
        let old_layouts = Vec::from_iter(window.old_layout.classes.iter().map(|class| class.block_layout()));
        let mut batch = DeviceBatch { old_layouts: &old_layouts, ..DeviceBatch::default() };
        for PartitionWork { partition, gather_plan, class_indices, .. } in partitions {
            let first_old_group = batch.old_groups.len();
            batch.old_groups.extend(partition.groups.iter().map(|group| partition.get_device_address(group)));
            batch.old_class_indices.extend(partition.groups.iter().map(|group| group.class_index));
            for (bundle, &class_index) in gather_plan.bundles.iter().zip(class_indices) {
                let len = window.new_layout.count_group_values(class_index);
                // Groups without values are not created.
                if len == 0 {
                    continue;
                }
                let first_new_group = writer.pending_group_count();
                for &outgoing_marks in &bundle.group_keys {
                    let key = outgoing_marks | partition.key;
                    writer.add_group(key & window.partition_mask, key, class_index, len);
                }
                batch.jobs.push(DeviceJob {
                    class_index: class_index as usize,
                    indices: &bundle.indices,
                    first_old_group,
                    new_groups: first_new_group..writer.pending_group_count(),
                });
            }
        }
        batch.new_groups = writer.allocate_pending(&mut *self.device)?;
        self.device.submit(&batch)?;
        for &extent in partitions.iter().flat_map(|work| &work.partition.extents) {
            self.device.release(extent);
        }
        Ok(())
    }
}

impl<const W: usize> WindowExecutor<W> for DeviceExecutor<'_> {
    fn run(
        &mut self,
        mut window: PreparedWindow<W>,
        steps: &Range<usize>,
        kernel: Option<&KernelContext>,
    ) -> Result<Layer<W>> {
        self.load_window(&window, kernel.expect("a dry run uses the CPU executor"))?;
        let min_batch_len = self.device.min_batch_len();
        let min_batch_words = window.new_layout.format.count_stored_words(min_batch_len);
        let mut writer = ExtentWriter::new(min_batch_len);
        let mut partitions = take(&mut window.partitions).into_iter().peekable();
        let mut submitted_words = 0;
        while partitions.peek().is_some() {
            let end_words = submitted_words + min_batch_words;
            let mut batch = Vec::new();
            while submitted_words < end_words
                && let Some(work) = partitions.next()
            {
                submitted_words += work.new_word_count;
                batch.push(work);
            }
            self.submit_batch(&batch, &window, &mut writer)?;
            let fraction = submitted_words as f64 / window.new_word_count.max(1) as f64;
            self.pending_batches.push_back((steps.clone(), fraction));
            self.wait_for_batches(MAX_PENDING_BATCHES)?;
        }
        // An observer times each window.
        if self.runtime.observer.is_some() {
            self.wait_for_batches(0)?;
        }
        Ok(Layer { partitions: writer.finish(self.runtime)?, layout: window.new_layout, max_bit_length: 0 })
    }

    fn last_peak(&self) -> PeakMemory {
        PeakMemory { value_bytes: 0, other_bytes: self.runtime.reserved_bytes() }
    }

    fn page_pool(&self) -> Option<&PagePool<'_>> {
        None
    }
}

impl<const W: usize> LayerStorage<W> for DeviceExecutor<'_> {
    fn store_groups(&mut self, layout: &LayerLayout<W>, source: GroupSource<W>) -> Result<Vec<Partition<W>>> {
        let mut writer = ExtentWriter::new(self.device.min_batch_len());
        source(&mut |group| writer.upload_group(group, layout, &mut *self.device))?;
        writer.flush_uploads(layout, &mut *self.device)?;
        writer.finish(self.runtime)
    }

    fn for_each_group(&mut self, layer: &Layer<W>, visit: GroupVisitor<W>) -> Result<()> {
        self.wait_for_batches(0)?;
        let mut download = |partition| download_groups(partition, &layer.layout, &mut *self.device, visit);
        layer.partitions.iter().try_for_each(&mut download)
    }
}
