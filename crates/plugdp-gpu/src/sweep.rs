//! Implements the device traits: encodes batches into commands, and submits them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use plugdp_core::error::Result;
use plugdp_core::runtime::device::{
    Device, DeviceBatch, DeviceClass, DeviceFormat, DeviceSweep, Extent, MemoryDemand, ParallelFor,
};
use plugdp_kernel::KernelContext;

use crate::adapter::Gpu;
use crate::batch::{BatchEncoder, StageDispatch, measure_scratch};
use crate::kernel::{Dispatch, get_pipeline};
use crate::layout::Layout;
use crate::memory::{Memory, POLL_TIMEOUT, Table, compute_arena_bytes};
use crate::window::WindowTables;

/// The memory of the arenas relative to the values in them, which accounts for gaps between extents.
const FRAGMENTATION_FACTOR: f64 = 1.03;

impl Device for Gpu {
    fn name(&self) -> &str {
        &self.name
    }

    fn query_memory_limit(&self) -> u64 {
        self.query_usable_bytes()
    }

    fn is_lost(&self) -> bool {
        self.poll(Duration::ZERO).is_err()
    }

    fn is_software(&self) -> bool {
        self.has_software_driver()
    }

    fn estimate_memory(&self, format: DeviceFormat, demand: MemoryDemand, limit_bytes: u64) -> f64 {
        let value_bytes = demand.value_count * Layout::new(format, &self.parameters).value_bytes() as f64;
        let arena_bytes = compute_arena_bytes(self, limit_bytes) as f64;
        // The new groups of a batch and its scratch memory each take up to an arena.
        let bytes = FRAGMENTATION_FACTOR * value_bytes + 2.0 * value_bytes.min(arena_bytes);
        (bytes / arena_bytes).ceil() * arena_bytes + demand.index_bytes
    }

    fn start_sweep(self: Arc<Self>, format: DeviceFormat) -> Result<Box<dyn DeviceSweep>> {
        let layout = Layout::new(format, &self.parameters);
        let pipeline = get_pipeline(&self, &layout)?;
        let mut memory = Memory::new(self, layout.value_bytes());
        let mut biases = memory.create_table()?;
        memory.append(&mut biases, &layout.encode_biases())?;
        Ok(Box::new(GpuSweep {
            window: WindowTables::new(&mut memory)?,
            batch_table: memory.create_table()?,
            scratch: memory.allocate(1)?,
            batch_words: Vec::new(),
            bind_groups: None,
            pending_count: Arc::default(),
            layout,
            pipeline,
            memory,
            biases,
        }))
    }
}

struct GpuSweep {
    layout: Layout,
    pipeline: wgpu::ComputePipeline,
    memory: Memory,
    biases: Table,
    window: WindowTables,
    batch_table: Table,
    /// A reusable buffer for the contents of `batch_table`.
    batch_words: Vec<u32>,
    scratch: Extent,
    /// With the version of `memory` whose buffers they bind.
    bind_groups: Option<(u64, [wgpu::BindGroup; 2])>,
    /// The number of incomplete batches.
    pending_count: Arc<AtomicUsize>,
}

impl GpuSweep {
    fn reserve_scratch(&mut self, batch: &DeviceBatch) -> Result<()> {
        let lens = measure_scratch(batch, &self.window.classes);
        let len = lens.end.min(self.memory.arena_len()).max(lens.start);
        if len > self.scratch.len {
            self.memory.release(self.scratch);
            self.scratch = self.memory.allocate(len)?;
        }
        Ok(())
    }

    fn get_bind_groups(&mut self) -> [wgpu::BindGroup; 2] {
        if let Some((version, bind_groups)) = &self.bind_groups
            && *version == self.memory.version
        {
            return bind_groups.clone();
        }
        let create_group = |index, entries: &[_]| {
            let layout = &self.pipeline.get_bind_group_layout(index);
            self.memory.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries,
            })
        };
        let arenas = Vec::from_iter(self.memory.arenas.iter().map(wgpu::Buffer::as_entire_buffer_binding));
        let arenas =
            [wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::BufferArray(&arenas) }];
        let WindowTables { records, maps, map_starts, .. } = &self.window;
        let tables = (0..).zip([&self.biases, records, maps, map_starts, &self.batch_table]);
        let tables = tables.map(|(binding, table)| wgpu::BindGroupEntry {
            binding,
            resource: table.buffer.as_entire_binding(),
        });
        let bind_groups = [create_group(0, &arenas), create_group(1, &Vec::from_iter(tables))];
        self.bind_groups = Some((self.memory.version, bind_groups.clone()));
        bind_groups
    }

    /// Cuts `stages` into dispatches and submissions of a bounded number of workgroups.
    fn submit_stages(&mut self, stages: &[StageDispatch]) {
        let max_count = self.memory.gpu.parameters.max_workgroup_count;
        let mut dispatches = Vec::new();
        let mut total_count = 0;
        for &StageDispatch { dispatch, workgroup_count } in stages {
            for first_workgroup in (0..workgroup_count).step_by(max_count) {
                let count = max_count.min(workgroup_count - first_workgroup);
                dispatches
                    .push((Dispatch { first_workgroup: first_workgroup as u32, ..dispatch }, count as u32));
                total_count += count;
                if total_count >= max_count {
                    self.submit_dispatches(&std::mem::take(&mut dispatches));
                    total_count = 0;
                }
            }
        }
        self.submit_dispatches(&dispatches);
    }

    /// Each of `dispatches` has its number of workgroups. wgpu puts a barrier between any two.
    fn submit_dispatches(&mut self, dispatches: &[(Dispatch, u32)]) {
        let bind_groups = self.get_bind_groups();
        let gpu = &self.memory.gpu;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        for (index, bind_group) in (0..).zip(&bind_groups) {
            pass.set_bind_group(index, bind_group, &[]);
        }
        for (dispatch, workgroup_count) in dispatches {
            pass.set_immediates(0, bytemuck::bytes_of(dispatch));
            pass.dispatch_workgroups(*workgroup_count, 1, 1);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}

impl DeviceSweep for GpuSweep {
    fn min_batch_len(&self) -> usize {
        self.memory.arena_len()
    }

    fn allocate(&mut self, len: usize) -> Result<Extent> {
        self.memory.allocate(len)
    }

    fn release(&mut self, extent: Extent) {
        self.memory.release(extent);
    }

    fn write(&mut self, extent: Extent, block_lens: &[u32], words: &[u64]) -> Result<()> {
        self.memory.write(extent.start, &self.layout.encode_blocks(block_lens, words))
    }

    fn read(&mut self, extent: Extent, block_lens: &[u32]) -> Result<Vec<u64>> {
        Ok(self.layout.decode_blocks(block_lens, &self.memory.read(extent)?))
    }

    fn load_window(
        &mut self,
        classes: &[DeviceClass],
        kernel: &KernelContext,
        parallel_for: ParallelFor,
    ) -> Result<()> {
        self.window.load(classes, kernel, &self.layout, &mut self.memory, parallel_for)
    }

    fn submit(&mut self, batch: &DeviceBatch) -> Result<()> {
        self.reserve_scratch(batch)?;
        let stages = BatchEncoder::encode(
            batch,
            &self.window.classes,
            &self.layout,
            self.scratch,
            &mut self.batch_words,
        );
        self.memory.overwrite(&mut self.batch_table, &self.batch_words)?;
        self.submit_stages(&stages);
        self.pending_count.fetch_add(1, Relaxed);
        let pending_count = self.pending_count.clone();
        self.memory.gpu.queue.on_submitted_work_done(move || {
            pending_count.fetch_sub(1, Relaxed);
        });
        self.memory.gpu.check_failure()
    }

    fn poll(&mut self, max_count: usize) -> Result<usize> {
        let should_wait = self.pending_count.load(Relaxed) > max_count;
        self.memory.gpu.poll(if should_wait { POLL_TIMEOUT } else { Duration::ZERO })?;
        Ok(self.pending_count.load(Relaxed))
    }
}
