//! Splits a prepared window into tasks, and runs them on the threads of a sweep.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use plugdp_kernel::{Batch, Direction, KernelContext, MAX_LANES, Parallelism, Scratch};

use super::batch::{BatchRange, run_batch, split_into_batches};
use super::executor::{PeakMemory, WindowExecutor};
use super::prepare::{PARTITION_BYTES, PartitionWork, PreparedWindow};
use crate::block::parameters::{ExecutorParameters, ScratchLimits};
use crate::block::storage::{
    GroupAddress, GroupSource, GroupVisitor, Layer, LayerLayout, LayerStorage, NewGroup, PageAllocator,
    PagePool, Partition, PartitionWriter,
};
use crate::error::Result;
use crate::runtime::{Reservation, Runtime};

/// A reservation that all threads contend for grows only by this much at a time.
const RESERVATION_STEP_BYTES: usize = 1 << 18;

/// Some batches of one partition. The task that finishes last frees the partition.
struct Task<const W: usize> {
    work: Arc<PartitionWork<W>>,
    /// Each batch with the index of its bundle.
    batches: Vec<(usize, BatchRange)>,
    word_count: usize,
}

/// The buffers that a thread keeps from one window to the next.
#[derive(Default)]
struct ThreadBuffers<const W: usize> {
    scratch: Scratch,
    writer: PartitionWriter<W>,
}

/// The state of a thread during one window.
struct Worker<'a, const W: usize> {
    buffers: &'a mut ThreadBuffers<W>,
    allocator: PageAllocator<'a>,
    /// Covers the new partitions, whose number is not known in advance. A sparse layer has one for almost every group.
    partition_reservation: Reservation<'a>,
    max_bit_length: u32,
}

pub struct CpuExecutor<'a, const W: usize> {
    /// For a dry run, the fraction of the values that is exempt from the memory limit of this process.
    pub remote_fraction: f64,
    /// Whether threads may share the program of one group. That is fast only if the index maps are sorted by target.
    pub shares_groups: bool,
    pool: PagePool<'a>,
    /// With one lane of registers for each thread.
    last_peak: PeakMemory,
    runtime: &'a Runtime<'a>,
    parameters: ExecutorParameters,
    thread_buffers: Vec<ThreadBuffers<W>>,
}

impl<'a, const W: usize> CpuExecutor<'a, W> {
    pub fn new(runtime: &'a Runtime<'a>, parameters: ExecutorParameters) -> Self {
        Self {
            remote_fraction: 0.0,
            shares_groups: true,
            pool: PagePool::new(runtime),
            last_peak: PeakMemory::default(),
            runtime,
            parameters,
            thread_buffers: Vec::new(),
        }
    }
}

impl<const W: usize> LayerStorage<W> for CpuExecutor<'_, W> {
    fn store_groups(&mut self, _: &LayerLayout<W>, source: GroupSource<W>) -> Result<Vec<Partition<W>>> {
        let mut writer = PartitionWriter::default();
        let allocator = &mut PageAllocator::new(&self.pool);
        source(&mut |NewGroup { partition_key, key, class_index, words }| {
            let address = writer.allocate_group(partition_key, key, class_index, words.len(), allocator)?;
            writer.write(address, 0, bytemuck::cast_slice(words));
            Ok(())
        })?;
        PartitionWriter::merge_writers(&mut [&mut writer], self.runtime)
    }

    fn for_each_group(&mut self, layer: &Layer<W>, visit: GroupVisitor<W>) -> Result<()> {
        let mut words = Vec::new();
        for partition in layer.partitions.iter().filter(|partition| partition.is_local()) {
            for group in &partition.groups {
                let buffer = &partition.buffers[group.buffer_index as usize];
                words.clear();
                buffer.read_into(group.start, layer.layout.count_group_words(group.class_index), &mut words);
                visit(group, &words)?;
            }
        }
        Ok(())
    }
}

impl<const W: usize> WindowExecutor<W> for CpuExecutor<'_, W> {
    fn run(
        &mut self,
        mut window: PreparedWindow<W>,
        steps: &Range<usize>,
        kernel: Option<&KernelContext>,
    ) -> Result<Layer<W>> {
        let Self { runtime, parameters, .. } = *self;
        let peak_bytes = window.compute_peak_bytes();
        let available_thread_count =
            runtime.select_thread_count(window.new_word_count / (2 * parameters.min_task_words));
        // If one group has most of the values, the threads share its program instead of taking groups.
        let class_indices = 0..window.new_layout.classes.len() as u32;
        let max_group_words =
            class_indices.clone().map(|index| window.new_layout.count_group_words(index)).max();
        let is_shared = self.shares_groups
            && available_thread_count > 1
            && 2 * max_group_words.unwrap_or(0) > window.new_word_count;
        let thread_count = if is_shared { 1 } else { available_thread_count };
        let mut limits = parameters.forward_limits;
        limits.vector_bytes =
            limits.vector_bytes.max(peak_bytes / parameters.layer_to_scratch_ratio / thread_count);
        let lane_bytes =
            class_indices.map(|index| window.new_layout.count_lane_bytes(index)).max().unwrap_or(0);
        self.last_peak = PeakMemory {
            value_bytes: peak_bytes + thread_count * lane_bytes,
            other_bytes: runtime.reserved_bytes() - self.pool.allocated_bytes(),
        };

        let get_local_bytes = |bytes: usize| (bytes as f64 * (1.0 - self.remote_fraction)) as usize;
        let scratch_bytes = thread_count * limits.vector_bytes.clamp(lane_bytes, lane_bytes * MAX_LANES);
        let scratch_bytes = get_local_bytes(scratch_bytes);
        runtime.check_memory(
            scratch_bytes + get_local_bytes(peak_bytes).saturating_sub(self.pool.allocated_bytes()),
        )?;
        let _scratch_reservation = runtime.reserve(scratch_bytes)?;

        // Tasks are issued in the order of their partitions, so that few partitions are in progress at once.
        let has_values = kernel.is_some();
        let mut issued_words = 0;
        let tasks = std::mem::take(&mut window.partitions)
            .into_iter()
            .flat_map(|work| split_into_tasks(work, &window.new_layout, limits, parameters.min_task_words))
            .inspect(|task| {
                if has_values {
                    runtime.report_progress(steps, issued_words as f64 / window.new_word_count.max(1) as f64);
                }
                issued_words += task.word_count;
            });
        self.thread_buffers.resize_with(self.thread_buffers.len().max(thread_count), ThreadBuffers::default);
        let mut workers: Vec<_> = (self.thread_buffers[..thread_count].iter_mut())
            .map(|buffers| Worker {
                buffers,
                allocator: PageAllocator::new(&self.pool),
                partition_reservation: Reservation::new(runtime),
                max_bit_length: 0,
            })
            .collect();
        runtime.for_each_parallel(&mut workers, tasks, |worker, task| {
            if !is_shared {
                return worker.run_task(task, &window, kernel, None);
            }
            share_among_threads(runtime, available_thread_count, &parameters, |parallelism| {
                worker.run_task(task, &window, kernel, Some(parallelism))
            })
        })?;

        let max_bit_length = workers.iter().map(|worker| worker.max_bit_length).max().unwrap_or(0);
        let mut writers = Vec::from_iter(workers.iter_mut().map(|worker| &mut worker.buffers.writer));
        let partitions = PartitionWriter::merge_writers(&mut writers, runtime)?;
        Ok(Layer { partitions, layout: window.new_layout, max_bit_length })
    }

    fn last_peak(&self) -> PeakMemory {
        self.last_peak
    }

    fn page_pool(&self) -> Option<&PagePool<'_>> {
        Some(&self.pool)
    }
}

impl<const W: usize> Worker<'_, W> {
    fn run_task(
        &mut self,
        task: Task<W>,
        window: &PreparedWindow<W>,
        kernel: Option<&KernelContext>,
        parallelism: Option<Parallelism>,
    ) -> Result<()> {
        let ThreadBuffers { scratch, writer } = self.buffers;
        let PreparedWindow { old_layout, new_layout, partition_mask, .. } = window;
        let PartitionWork { partition, gather_plan, class_indices, .. } = &*task.work;
        let sources = if kernel.is_some() { partition.collect_sources() } else { Vec::new() };
        let mut addresses = [GroupAddress::default(); 2 * MAX_LANES];
        for (bundle_index, BatchRange { groups, lane_count }) in task.batches {
            let bundle = &gather_plan.bundles[bundle_index];
            let class_index = class_indices[bundle_index];
            let word_count = if kernel.is_some() { new_layout.count_group_words(class_index) } else { 0 };
            for (address, &outgoing_marks) in addresses.iter_mut().zip(&bundle.group_keys[groups.clone()]) {
                let key = outgoing_marks | partition.key;
                *address = writer.allocate_group(
                    key & *partition_mask,
                    key,
                    class_index,
                    word_count,
                    &mut self.allocator,
                )?;
            }
            let partition_bytes = writer.partition_count() * PARTITION_BYTES;
            if partition_bytes > self.partition_reservation.bytes() + RESERVATION_STEP_BYTES {
                self.partition_reservation.resize(partition_bytes)?;
            }
            let Some(kernel) = kernel else { continue };
            let batch = Batch {
                program: new_layout.get_class(class_index).bound_program(),
                indices: &bundle.indices,
                groups,
                lane_count,
                get_old_layout: &|group| {
                    old_layout.get_class(partition.groups[group as usize].class_index).block_layout()
                },
            };
            let direction = Direction::Forward {
                sources: &sources,
                source_format: old_layout.format,
                parallelism,
                store: &mut |group, offset, bytes| writer.write(addresses[group], offset, bytes),
            };
            self.max_bit_length = self.max_bit_length.max(run_batch(kernel, &batch, direction, scratch)?);
        }
        if let Some(work) = Arc::into_inner(task.work) {
            self.allocator.pool.release_buffers(work.partition.buffers);
        }
        Ok(())
    }
}

/// Calls `work` with the means to run each of its programs on `thread_count` threads.
fn share_among_threads(
    runtime: &Runtime,
    thread_count: usize,
    parameters: &ExecutorParameters,
    work: impl FnOnce(Parallelism) -> Result<()>,
) -> Result<()> {
    let first_error = OnceCell::new();
    let run_tasks = |task_count: usize, run_task: &(dyn Fn() + Sync)| {
        let workers = &mut vec![(); thread_count.min(task_count)];
        let result = runtime.for_each_parallel(workers, 0..task_count, |(), _| {
            run_task();
            Ok(())
        });
        if let Err(error) = result {
            first_error.get_or_init(|| error);
        }
    };
    let max_task_count = thread_count * parameters.ranges_per_thread;
    work(Parallelism { max_task_count, min_task_words: parameters.min_task_words, run_tasks: &run_tasks })?;
    first_error.into_inner().map_or(Ok(()), Err)
}

/// Returns at least one task, so that the partition is freed even if it has no new groups.
fn split_into_tasks<const W: usize>(
    work: PartitionWork<W>,
    layout: &LayerLayout<W>,
    limits: ScratchLimits,
    min_task_words: usize,
) -> Vec<Task<W>> {
    let work = Arc::new(work);
    let create_task = || Task { work: work.clone(), batches: Vec::new(), word_count: 0 };
    let mut tasks = Vec::new();
    let mut task = create_task();
    for (bundle_index, (bundle, &class_index)) in
        work.gather_plan.bundles.iter().zip(&work.class_indices).enumerate()
    {
        let group_words = layout.count_group_words(class_index);
        // Groups without values are not created.
        if group_words == 0 {
            continue;
        }
        let lane_bytes = layout.count_lane_bytes(class_index);
        for batch in split_into_batches(bundle.group_keys.len(), layout.format, lane_bytes, limits) {
            if task.word_count >= min_task_words {
                tasks.push(std::mem::replace(&mut task, create_task()));
            }
            task.word_count += batch.groups.len() * group_words;
            task.batches.push((bundle_index, batch));
        }
    }
    tasks.push(task);
    tasks
}
