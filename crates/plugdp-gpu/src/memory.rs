//! The device memory of a sweep: *arenas*, which are the buffers that hold its layers, and growable tables.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use plugdp_core::error::Result;
use plugdp_core::runtime::device::{DeviceAddress, Extent, device_limit_error};
use wgpu::BufferUsages;

use crate::adapter::{Gpu, MAX_ARENA_COUNT};
use crate::allocator::ExtentAllocator;

const STORAGE_USAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

/// The most bytes in one transfer to or from the host, which needs a staging buffer of that size.
const MAX_TRANSFER_BYTES: usize = 32 << 20;

const MIN_TABLE_BYTES: u64 = 4096;

/// The size of the widest entry of a table.
const TABLE_ALIGNMENT: u64 = 16;

/// The longest wait without a check for cancellation.
pub const POLL_TIMEOUT: Duration = Duration::from_millis(2);

/// A buffer that the host writes and the kernel reads.
pub struct Table {
    pub buffer: wgpu::Buffer,
    /// In words.
    pub len: usize,
}

pub struct Memory {
    pub gpu: Arc<Gpu>,
    pub arenas: Vec<wgpu::Buffer>,
    pub limit_bytes: u64,
    /// Increases whenever a buffer is created, so that the bind groups are outdated.
    pub version: u64,
    value_bytes: u64,
    allocated_bytes: u64,
    allocator: ExtentAllocator,
}

impl Memory {
    pub fn new(gpu: Arc<Gpu>, value_bytes: u64) -> Self {
        Self {
            limit_bytes: gpu.query_usable_bytes(),
            gpu,
            arenas: Vec::new(),
            version: 0,
            value_bytes,
            allocated_bytes: 0,
            allocator: ExtentAllocator::default(),
        }
    }

    /// The number of values in an arena, unless one extent needs more.
    pub fn arena_len(&self) -> usize {
        (compute_arena_bytes(&self.gpu, self.limit_bytes) / self.value_bytes).max(1) as usize
    }

    pub fn allocate(&mut self, len: usize) -> Result<Extent> {
        if let Some(extent) = self.allocator.allocate(len) {
            return Ok(extent);
        }
        let available_len = (self.limit_bytes - self.allocated_bytes) / self.value_bytes;
        let arena_len = self.arena_len().min(available_len as usize).max(len);
        let arena_bytes = arena_len as u64 * self.value_bytes;
        if self.arenas.len() == MAX_ARENA_COUNT {
            let required_bytes = self.allocated_bytes + arena_bytes;
            return Err(device_limit_error(&self.gpu.name, self.allocated_bytes, "at least", required_bytes));
        }
        let start = DeviceAddress { buffer: self.arenas.len() as u32, offset: 0 };
        let arena = self.create_buffer(arena_bytes)?;
        self.arenas.push(arena);
        self.allocator.release(Extent { start, len: arena_len });
        self.allocate(len)
    }

    pub fn release(&mut self, extent: Extent) {
        self.allocator.release(extent);
    }

    pub fn write(&self, start: DeviceAddress, words: &[u32]) -> Result<()> {
        let offset = u64::from(start.offset) * self.value_bytes;
        self.write_buffer(&self.arenas[start.buffer as usize], offset, words);
        // The staging buffer is freed only after a submission.
        self.gpu.queue.submit([]);
        self.gpu.poll(Duration::ZERO)
    }

    pub fn read(&self, extent: Extent) -> Result<Vec<u32>> {
        let gpu = &self.gpu;
        let arena = &self.arenas[extent.start.buffer as usize];
        let start = u64::from(extent.start.offset) * self.value_bytes;
        let end = start + extent.len as u64 * self.value_bytes;
        let mut words = Vec::new();
        for offset in (start..end).step_by(MAX_TRANSFER_BYTES) {
            let size = (end - offset).min(MAX_TRANSFER_BYTES as u64);
            let staging = gpu.create_buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
            self.copy_buffer(arena, offset, &staging, size);
            let (sender, receiver) = mpsc::channel();
            staging.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
            let result = loop {
                gpu.poll(POLL_TIMEOUT)?;
                if let Ok(result) = receiver.try_recv() {
                    break result;
                }
            };
            result.map_err(|error| gpu.format_failure(&error.to_string()))?;
            let bytes =
                staging.get_mapped_range(..).map_err(|error| gpu.format_failure(&error.to_string()))?;
            words.extend_from_slice(bytemuck::cast_slice(&bytes));
        }
        gpu.check_failure().map(|()| words)
    }

    pub fn create_table(&mut self) -> Result<Table> {
        Ok(Table { buffer: self.create_buffer(MIN_TABLE_BYTES)?, len: 0 })
    }

    /// Writes `words` after the contents of `table`.
    pub fn append(&mut self, table: &mut Table, words: &[u32]) -> Result<()> {
        let used_bytes = (table.len * size_of::<u32>()) as u64;
        let required_bytes = used_bytes + size_of_val(words) as u64;
        if required_bytes > table.buffer.size() {
            // The driver frees the old buffer once the copy is complete.
            self.allocated_bytes -= table.buffer.size();
            let max_size = self.gpu.max_buffer_bytes().min(self.limit_bytes - self.allocated_bytes)
                & !(TABLE_ALIGNMENT - 1);
            let size = (required_bytes + required_bytes / 4).min(max_size).max(required_bytes);
            let buffer = self.create_buffer(size.next_multiple_of(TABLE_ALIGNMENT))?;
            self.copy_buffer(&table.buffer, 0, &buffer, used_bytes);
            table.buffer = buffer;
        }
        self.write_buffer(&table.buffer, used_bytes, words);
        table.len += words.len();
        Ok(())
    }

    /// Replaces the contents of `table`. Batches that are already submitted still see the old ones.
    pub fn overwrite(&mut self, table: &mut Table, words: &[u32]) -> Result<()> {
        table.len = 0;
        self.append(table, words)
    }

    fn create_buffer(&mut self, size: u64) -> Result<wgpu::Buffer> {
        let required_bytes = self.allocated_bytes + size;
        if required_bytes > self.limit_bytes {
            return Err(device_limit_error(&self.gpu.name, self.limit_bytes, "at least", required_bytes));
        }
        let buffer = self.gpu.create_buffer(size, STORAGE_USAGE)?;
        self.allocated_bytes = required_bytes;
        self.version += 1;
        Ok(buffer)
    }

    fn write_buffer(&self, buffer: &wgpu::Buffer, offset: u64, words: &[u32]) {
        for (index, bytes) in bytemuck::cast_slice(words).chunks(MAX_TRANSFER_BYTES).enumerate() {
            self.gpu.queue.write_buffer(buffer, offset + (index * MAX_TRANSFER_BYTES) as u64, bytes);
        }
    }

    /// Copies `size` bytes from `offset` in `source` to the start of `target`.
    fn copy_buffer(&self, source: &wgpu::Buffer, offset: u64, target: &wgpu::Buffer, size: u64) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(source, offset, target, 0, size);
        self.gpu.queue.submit([encoder.finish()]);
    }
}

/// It is a power of two, so that arenas fill the blocks from which wgpu allocates them.
pub fn compute_arena_bytes(gpu: &Gpu, limit_bytes: u64) -> u64 {
    1 << (limit_bytes / gpu.parameters.arenas_per_limit).clamp(1, gpu.max_buffer_bytes()).ilog2()
}
