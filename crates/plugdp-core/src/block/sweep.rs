//! The block sweep as a [`Backend`], and its dry run.

use std::mem::{replace, take};
use std::ops::Range;

use plugdp_kernel::{KernelContext, ValueFormat};

use super::compile::{Compiler, WindowCache, split_into_windows};
use super::execute::{CpuExecutor, DeviceExecutor, PeakMemory, PreparedWindow, WindowExecutor};
use super::parameters::BlockParameters;
use super::storage::{
    Destination, Layer, LayerLayout, NewGroup, PageAllocator, read_layer, redistribute, write_layer,
};
use crate::backend::checkpoint::{RecordSink, SavedSweep};
use crate::backend::schedule::{self, WindowPair, remaining_windows};
use crate::backend::{Backend, DeviceRequest, FinalStates, SweepContext};
use crate::error::Result;
use crate::runtime::device::DeviceFormat;
use crate::runtime::statistics::WindowStatistics;
use crate::state::bits::Bits;
use crate::state::packing::Packing;
use crate::value::Accumulator;

/// Starts or resumes a block sweep, with the narrowest type of marks that fits. Every rank must call it, and only the
/// root has `saved`.
pub fn new_backend<'a>(
    context: SweepContext<'a>,
    accumulator: &'a dyn Accumulator,
    saved: Option<SavedSweep>,
    parameters: BlockParameters,
) -> Result<Box<dyn Backend + 'a>> {
    match context.packing.mark_words() {
        ..=1 => BlockSweep::<1>::start(context, accumulator, saved, parameters),
        _ => BlockSweep::<{ Packing::MAX_MARK_WORDS }>::start(context, accumulator, saved, parameters),
    }
}

/// Runs the sweep without values, which takes little time and memory, and fails if even one word per state exceeds
/// the memory limit.
///
/// Returns the maximum number of states in a layer, or `None` if the pattern tables outgrow the layers. That happens
/// in a maze, where each table accumulates the patterns of many steps, and few of them occur at any one step.
pub fn dry_run(context: SweepContext, parameters: BlockParameters) -> Result<Option<usize>> {
    match context.packing.mark_words() {
        ..=1 => BlockSweep::<1>::dry_run(context, parameters),
        _ => BlockSweep::<{ Packing::MAX_MARK_WORDS }>::dry_run(context, parameters),
    }
}

pub struct BlockSweep<'a, const W: usize> {
    pub layer: Layer<W>,
    pub compiler: Compiler<'a, W>,
    /// The memory of all window caches so far, including dropped ones.
    pub compiled_bytes: usize,
    context: SweepContext<'a>,
    /// `None` in a dry run.
    accumulator: Option<&'a dyn Accumulator>,
    windows: Vec<Range<usize>>,
    saved_layer: Layer<W>,
    executor: Box<dyn WindowExecutor<W> + 'a>,
    /// `None` if the last window was skipped.
    last_window_cost: Option<WindowCost>,
}

/// The statistics of a window that cannot be derived from the layer after it.
#[derive(Clone, Copy)]
struct WindowCost {
    old_group_count: usize,
    compiled_bytes: usize,
    seconds: f64,
}

impl<'a, const W: usize> BlockSweep<'a, W> {
    /// A sweep whose layer is the initial state.
    pub fn new(
        context: SweepContext<'a>,
        accumulator: Option<&'a dyn Accumulator>,
        mut executor: Box<dyn WindowExecutor<W> + 'a>,
        windows: Vec<Range<usize>>,
        parameters: BlockParameters,
    ) -> Result<Self> {
        let compiler = Compiler::new(context, &windows, parameters.compiler)?;
        let one = accumulator.map_or(vec![0], |accumulator| accumulator.one());
        let one = one.repeat(context.device.map_or(1, |request| request.moduli.len()));
        let format = ValueFormat { words_per_value: one.len(), fits_u32: context.fits_u32 };
        let layout = LayerLayout { classes: vec![compiler.cache.initial_layout.clone()], format };
        let words = &format.pack(&one);
        let group = NewGroup { partition_key: Bits::ZERO, key: Bits::ZERO, class_index: 0, words };
        let partitions = executor.store_groups(&layout, &mut |store_group| store_group(group))?;
        Ok(Self {
            layer: Layer { partitions, layout, max_bit_length: 1 },
            compiler,
            compiled_bytes: 0,
            context,
            accumulator,
            windows,
            saved_layer: Layer::default(),
            executor,
            last_window_cost: None,
        })
    }

    fn start(
        context: SweepContext<'a>,
        accumulator: &'a dyn Accumulator,
        saved: Option<SavedSweep>,
        parameters: BlockParameters,
    ) -> Result<Box<dyn Backend + 'a>> {
        let root_position = saved.as_ref().map_or(0, |saved| saved.position);
        let position = context.communicator.broadcast(vec![root_position as u64])?[0] as usize;
        let windows = remaining_windows(split_into_windows(context, &parameters.window), position);
        let executor: Box<dyn WindowExecutor<W>> = match context.device {
            None => Box::new(CpuExecutor::new(context.runtime, parameters.executor)),
            Some(DeviceRequest { device, moduli }) => {
                let coefficient_count = accumulator.coefficient_count();
                let format =
                    DeviceFormat { moduli, coefficient_count, is_linked: context.packing.shape.linked };
                Box::new(DeviceExecutor::new(context.runtime, device.clone().start_sweep(format)?))
            }
        };
        let mut sweep = Self::new(context, Some(accumulator), executor, windows, parameters)?;
        if position > 0 {
            let records = saved.map(|saved| saved.records);
            let partition_mask = !context.access_mask(sweep.windows[0].clone());
            sweep.layer = read_layer(
                context,
                records,
                partition_mask,
                &mut sweep.compiler.cache.tables,
                &mut *sweep.executor,
            )?;
        } else if !context.communicator.is_root() {
            sweep.layer.partitions.clear();
        }
        sweep.redistribute(sweep.windows.first().cloned().unwrap_or_default())?;
        Ok(Box::new(sweep))
    }

    fn dry_run(context: SweepContext<'a>, parameters: BlockParameters) -> Result<Option<usize>> {
        let windows = split_into_windows(context, &parameters.window);
        // An observer measures the sweep, which then need not fit this machine.
        let is_observed = context.runtime.observer.is_some();
        let mut executor = CpuExecutor::new(context.runtime, parameters.executor);
        executor.remote_fraction =
            if is_observed { 1.0 } else { 1.0 - 1.0 / context.communicator.size() as f64 };
        let mut sweep = Self::new(context, None, Box::new(executor), windows.clone(), parameters)?;
        let mut max_states = 0;
        for pair in schedule::window_pairs(&windows)
            .take_while(|pair| pair.window.end <= context.plan.linear_step_count())
        {
            sweep.advance(&pair, &mut |_, _| {})?;
            if is_observed && let Some(statistics) = sweep.collect_statistics(pair.window) {
                context.runtime.report_statistics(|| statistics)?;
            }
            max_states = max_states.max(sweep.layer.state_count());
            let max_table_bytes = parameters.compiler.small_table_bytes.max(max_states * size_of::<u64>());
            if !is_observed && sweep.compiler.cache.tables.size_bytes > max_table_bytes {
                return Ok(None);
            }
        }
        Ok(Some(max_states))
    }

    /// Balances the layer over all ranks, or collects it on the root if `next_window` is empty.
    fn redistribute(&mut self, next_window: Range<usize>) -> Result<()> {
        let Some(pool) = self.executor.page_pool() else { return Ok(()) };
        let destination = if next_window.is_empty() { Destination::Root } else { Destination::AllRanks };
        redistribute(&mut self.layer, self.context.communicator, destination, &mut PageAllocator::new(pool))
    }

    /// Runs `pair.window`, unless the layer is empty. `observe` is called just before it runs.
    pub fn advance(
        &mut self,
        pair: &WindowPair,
        observe: &mut dyn FnMut(&PreparedWindow<W>, &WindowCache<W>),
    ) -> Result<()> {
        if self.layer.partitions.is_empty() {
            self.last_window_cost = None;
            return Ok(());
        }
        let context = self.context;
        let runtime = context.runtime;
        let positions = &pair.window;
        let arithmetic = self.accumulator.map(Accumulator::arithmetic);
        let mut window = self.compiler.take_window(positions.clone());
        let old_window_bytes = window.size_bytes;
        let old_table_bytes = self.compiler.cache.tables.size_bytes;
        let next_access_mask = context.access_mask(pair.next.clone());
        let layer = take(&mut self.layer);
        let old_group_count = layer.partitions.iter().map(|partition| partition.groups.len()).sum();
        let prepared = PreparedWindow::new(
            context,
            layer,
            &mut self.compiler,
            &mut window,
            next_access_mask,
            arithmetic,
        )?;
        self.compiled_bytes += window.size_bytes - old_window_bytes;
        observe(&prepared, &window);

        let words_per_value = prepared.new_layout.format.words_per_value;
        runtime.set_value_bits(
            64 * words_per_value / arithmetic.map_or(1, |arithmetic| arithmetic.coefficient_count),
        );
        let kernel = self.accumulator.map(|accumulator| KernelContext {
            arithmetic: accumulator.arithmetic(),
            words_per_value,
            weights: window.map_transitions(|step_offset, choice| {
                let position = positions.start + step_offset;
                accumulator.get_transition_weight(position, context.plan.step(position), choice)
            }),
            maps: &self.compiler.cache.tables.maps,
        });
        let start_seconds = runtime.read_clock();
        self.layer = self.executor.run(prepared, positions, kernel.as_ref())?;
        let seconds = runtime.read_clock() - start_seconds;
        // It measures work, and a byte of the tables takes half as long as a byte of the programs.
        let compiled_bytes = window.size_bytes - old_window_bytes
            + (self.compiler.cache.tables.size_bytes - old_table_bytes) / 2;
        self.last_window_cost = Some(WindowCost { old_group_count, compiled_bytes, seconds });
        self.compiler.return_window(positions.clone(), window);
        Ok(())
    }
}

impl<const W: usize> Backend for BlockSweep<'_, W> {
    fn windows(&self) -> &[Range<usize>] {
        &self.windows
    }

    fn state_count(&self) -> usize {
        self.layer.state_count()
    }

    fn run_window(&mut self, pair: WindowPair) -> Result<()> {
        // A redistributed layer lists the partitions of all ranks, so the ranks agree on whether it is empty.
        let was_empty = self.layer.partitions.is_empty();
        self.advance(&pair, &mut |_, _| {})?;
        if was_empty { Ok(()) } else { self.redistribute(pair.next) }
    }

    fn collect_statistics(&self, window: Range<usize>) -> Option<WindowStatistics> {
        let cost = self.last_window_cost?;
        let PeakMemory { value_bytes, other_bytes } = self.executor.last_peak();
        let words_per_value = self.layer.layout.format.words_per_value;
        Some(WindowStatistics {
            position: window.end,
            step_count: window.len(),
            state_count: self.layer.state_count() as f64,
            word_bytes: value_bytes as f64 / words_per_value as f64,
            other_bytes: other_bytes as f64,
            value_width: words_per_value,
            max_bit_length: self.layer.max_bit_length,
            bit_growth: self.layer.layout.max_bit_growth(),
            group_count: cost.old_group_count,
            compiled_bytes: cost.compiled_bytes,
            seconds: cost.seconds,
        })
    }

    fn save_layer(&mut self) -> Result<()> {
        let pool = self.executor.page_pool().expect("a strip is swept on the CPU");
        self.saved_layer = self.layer.try_clone(&mut PageAllocator::new(pool))?;
        Ok(())
    }

    fn take_final_states(&mut self) -> Result<FinalStates> {
        let layer = replace(&mut self.layer, take(&mut self.saved_layer));
        let mut final_states = FinalStates::new();
        layer.for_each_block(&mut *self.executor, |marks, words| {
            final_states.push((self.context.packing.counters(marks), words.to_vec()))
        })?;
        if let Some(pool) = self.executor.page_pool() {
            layer.partitions.into_iter().for_each(|partition| pool.release_buffers(partition.buffers));
        }
        Ok(final_states)
    }

    fn write_checkpoint(&mut self, sink: RecordSink) -> Result<()> {
        write_layer(self.context, &self.layer, &mut *self.executor, &self.compiler.cache.tables, sink)
    }

    fn close(self: Box<Self>) {
        self.compiler.return_to_rule_cache();
    }
}
