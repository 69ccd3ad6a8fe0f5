//! Owns the pattern tables and the window caches of a sweep, and reserves their memory.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::class::{Class, ClassLayout};
use super::pattern_tables::PatternTables;
use super::trace::WindowTrace;
use super::window::Window;
use super::window_cache::WindowCache;
use crate::backend::SweepContext;
use crate::block::parameters::CompilerParameters;
use crate::error::Result;
use crate::plan::Step;
use crate::runtime::Reservation;
use crate::state::bits::Bits;

/// The estimated memory of an interned step.
const STEP_BYTES: usize = 512;

/// The results of compilation. They depend on no plan and no value, so later sweeps with the same rule reuse them.
#[derive(Default)]
pub struct ProgramCache<const W: usize> {
    pub tables: PatternTables,
    /// The layout of the initial state, which is the output of a window with no steps.
    pub initial_layout: Arc<ClassLayout<W>>,
    /// The total size of `windows`.
    pub window_bytes: usize,
    /// The window caches that are not in use, keyed by the IDs of their steps.
    windows: HashMap<Vec<u32>, WindowCache<W>>,
    step_ids: HashMap<Arc<Step>, u32>,
}

impl<const W: usize> ProgramCache<W> {
    fn new(context: SweepContext) -> Result<Self> {
        let mut tables = PatternTables::default();
        let window = Window::new(context, 0..0);
        let trace = Arc::new(WindowTrace::new(context, &window, &mut [], &[Bits::ZERO], false)?);
        let initial_layout = Class::new(trace, &window, Bits::ZERO, &mut tables).get_layout(&tables)?;
        Ok(Self { tables, initial_layout, ..Self::default() })
    }
}

/// A [`ProgramCache`] in use by one sweep.
pub struct Compiler<'a, const W: usize> {
    pub cache: ProgramCache<W>,
    context: SweepContext<'a>,
    parameters: CompilerParameters,
    /// The ID in `cache` of each distinct step of the plan.
    plan_step_ids: Vec<u32>,
    /// The last position at which each distinct window starts.
    last_starts: HashMap<&'a [u32], usize>,
    table_reservation: Reservation<'a>,
    window_reservation: Reservation<'a>,
}

impl<'a, const W: usize> Compiler<'a, W> {
    /// Takes the program cache out of the rule cache of `context`, or creates one.
    pub fn new(
        context: SweepContext<'a>,
        windows: &[Range<usize>],
        parameters: CompilerParameters,
    ) -> Result<Self> {
        let plan = context.plan;
        let cached = context
            .cache
            .and_then(|(cache, weight_key)| cache.take([context.packing.slot_count, weight_key as usize]));
        let mut cache = cached.map_or_else(|| ProgramCache::new(context), Ok)?;
        let intern_step = |step: &Arc<Step>| {
            let next_id = cache.step_ids.len() as u32;
            *cache.step_ids.entry(step.clone()).or_insert(next_id)
        };
        Ok(Self {
            plan_step_ids: plan.steps.iter().map(intern_step).collect(),
            last_starts: windows
                .iter()
                .map(|window| (&plan.sequence[window.clone()], window.start))
                .collect(),
            table_reservation: context.runtime.reserve(cache.tables.size_bytes)?,
            window_reservation: context.runtime.reserve(cache.window_bytes)?,
            cache,
            context,
            parameters,
        })
    }

    /// Moves the program cache into the rule cache, if there is one.
    pub fn return_to_rule_cache(self) {
        if let Some((rule_cache, weight_key)) = self.context.cache {
            let cache = self.cache;
            let bytes = cache.window_bytes + cache.tables.size_bytes + cache.step_ids.len() * STEP_BYTES;
            rule_cache.insert([self.context.packing.slot_count, weight_key as usize], cache, bytes);
        }
    }

    /// Removes the cache of the window at `positions`, or creates one. Pass it to [`Self::return_window`] after use.
    pub fn take_window(&mut self, positions: Range<usize>) -> WindowCache<W> {
        let Some(window) = self.cache.windows.remove(&self.get_window_key(positions.clone())) else {
            return WindowCache::new(self.context, positions);
        };
        self.cache.window_bytes -= window.size_bytes;
        window
    }

    /// Keeps `window` if it may be used again.
    pub fn return_window(&mut self, positions: Range<usize>, window: WindowCache<W>) {
        let plan = self.context.plan;
        let recurs = self.last_starts[&plan.sequence[positions.clone()]] > positions.start;
        if recurs || plan.strip.is_some() || self.context.cache.is_some() {
            self.cache.window_bytes += window.size_bytes;
            self.cache.windows.insert(self.get_window_key(positions), window);
        }
        // A tape keeps the traces alive, so eviction would free little.
        if self.cache.window_bytes > self.parameters.max_cached_window_bytes && !self.context.is_reversible {
            self.cache.windows = HashMap::default();
            self.cache.window_bytes = 0;
        }
        self.window_reservation.resize_unchecked(self.cache.window_bytes);
    }

    /// Reserves the current memory of the program cache and of `window`, which is in use.
    pub fn update_reservations(&self, window: &WindowCache<W>) -> Result<()> {
        self.table_reservation.resize_unchecked(self.cache.tables.size_bytes);
        self.window_reservation.resize(self.cache.window_bytes + window.size_bytes)
    }

    /// Extends the index maps of the classes of `window` at `class_indices`, and returns their layouts.
    pub fn compute_layouts(
        &mut self,
        window: &mut WindowCache<W>,
        class_indices: &[usize],
    ) -> Result<Vec<Arc<ClassLayout<W>>>> {
        let tables = &mut self.cache.tables;
        for step_offset in 0..window.window.steps.len() {
            let mut map_ids =
                class_indices.iter().map(|&index| window.classes[index].get_step_maps(step_offset));
            tables.extend_maps(&mut map_ids, &self.parameters, self.context, &self.table_reservation)?;
        }
        tables.finish_maps(&self.parameters, self.context.runtime)?;
        class_indices.iter().map(|&index| window.classes[index].get_layout(tables)).collect()
    }

    fn get_window_key(&self, positions: Range<usize>) -> Vec<u32> {
        self.context.plan.sequence[positions].iter().map(|&step| self.plan_step_ids[step as usize]).collect()
    }
}
