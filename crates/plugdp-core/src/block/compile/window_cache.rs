//! Memoizes the gather plans, traces and classes of one window, for all its occurrences in a plan.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::class::Class;
use super::gather_plan::{Bundle, GatherPlan, OldGroup};
use super::pattern_tables::PatternTables;
use super::trace::WindowTrace;
use super::window::Window;
use crate::backend::SweepContext;
use crate::error::Result;
use crate::rule::Choice;
use crate::state::bits::Bits;
use crate::state::transitions::{Positions, TransitionCache};

/// The estimated memory of one step's transition cache.
const STEP_BYTES: usize = 2048;

/// The estimated memory of an interned input list, excluding its marks.
const INPUT_LIST_BYTES: usize = 64;

#[derive(Default)]
pub struct WindowCache<const W: usize> {
    pub window: Window<W>,
    pub classes: Vec<Class<W>>,
    pub size_bytes: usize,
    transition_caches: Vec<TransitionCache<W>>,
    /// Keyed by the incoming marks and the class ID of each old group.
    gather_plans: HashMap<Box<[(Bits<W>, u64)]>, Arc<GatherPlan<W>>>,
    /// A reusable buffer for keys of `gather_plans`.
    signature: Vec<(Bits<W>, u64)>,
    /// Each list of marks with which a group has entered the window.
    input_lists: Vec<Arc<[Bits<W>]>>,
    input_list_ids: HashMap<Arc<[Bits<W>]>, u32>,
    /// Keyed by the input list ID, and whether there are endpoints outside.
    traces: HashMap<(u32, bool), Arc<WindowTrace<W>>>,
    /// Keyed by the input list ID and the gap counts.
    class_indices: HashMap<(u32, u64), usize>,
}

impl<const W: usize> WindowCache<W> {
    pub fn new(context: SweepContext, positions: Range<usize>) -> Self {
        let window = Window::new(context, positions);
        let transition_caches = window
            .steps
            .iter()
            .map(|step| context.new_transition_cache(&step.step, Positions::Sites))
            .collect();
        Self { size_bytes: STEP_BYTES * window.steps.len(), window, transition_caches, ..Self::default() }
    }

    /// The gather plan for a partition with `old_groups`.
    pub fn get_gather_plan<'a>(
        &mut self,
        old_groups: impl Iterator<Item = OldGroup<'a, W>> + Clone,
    ) -> Arc<GatherPlan<W>> {
        self.signature.clear();
        self.signature.extend(
            old_groups.clone().map(|group| (group.key & self.window.access_mask, group.layout.class_id)),
        );
        if let Some(plan) = self.gather_plans.get(&self.signature[..]) {
            return plan.clone();
        }
        let plan = Arc::new(GatherPlan::new(&Vec::from_iter(old_groups), &self.window, |marks| {
            if let Some(&id) = self.input_list_ids.get(marks) {
                return id;
            }
            let id = self.input_lists.len() as u32;
            self.size_bytes += size_of_val(marks) + INPUT_LIST_BYTES;
            self.input_list_ids.insert(self.input_lists.push_mut(marks.into()).clone(), id);
            id
        }));
        self.size_bytes += plan.size_bytes() + size_of_val(&self.signature[..]);
        self.gather_plans.insert(self.signature[..].into(), plan.clone());
        plan
    }

    /// The index of the class of `bundle`'s groups in the partition with `partition_key`.
    pub fn intern_class(
        &mut self,
        context: SweepContext,
        bundle: &Bundle<W>,
        partition_key: Bits<W>,
        tables: &mut PatternTables,
    ) -> Result<usize> {
        let gap_counts = bundle.gap_counts + self.window.encode_gap_counts(partition_key);
        if let Some(&index) = self.class_indices.get(&(bundle.input_list_id, gap_counts)) {
            return Ok(index);
        }
        let trace = self.get_trace(context, bundle.input_list_id, gap_counts > 0)?;
        let class = Class::new(trace, &self.window, bundle.group_keys[0] | partition_key, tables);
        let index = self.classes.len();
        self.size_bytes += class.size_bytes();
        self.classes.push(class);
        self.class_indices.insert((bundle.input_list_id, gap_counts), index);
        Ok(index)
    }

    /// Calls `convert` on the step offset and the choice of each traced transition. The results are indexed by
    /// transition ID, with the default for unused IDs.
    pub fn map_transitions<T: Clone + Default>(&self, convert: impl Fn(usize, &Choice) -> T) -> Vec<T> {
        let max_count = self.transition_caches.iter().map(|cache| cache.transitions.len()).max().unwrap_or(0);
        let mut results = vec![T::default(); self.window.get_transition_id(0, max_count)];
        for (step_offset, cache) in self.transition_caches.iter().enumerate() {
            for (index, transition) in cache.transitions.iter().enumerate() {
                results[self.window.get_transition_id(step_offset, index)] =
                    convert(step_offset, &transition.choice);
            }
        }
        results
    }

    fn get_trace(
        &mut self,
        context: SweepContext,
        input_list_id: u32,
        has_endpoints_outside: bool,
    ) -> Result<Arc<WindowTrace<W>>> {
        let key = (input_list_id, has_endpoints_outside);
        if let Some(trace) = self.traces.get(&key) {
            return Ok(trace.clone());
        }
        let inputs = &self.input_lists[input_list_id as usize];
        let trace = Arc::new(WindowTrace::new(
            context,
            &self.window,
            &mut self.transition_caches,
            inputs,
            has_endpoints_outside,
        )?);
        self.size_bytes += trace.size_bytes();
        self.traces.insert(key, trace.clone());
        Ok(trace)
    }
}
