//! The tuning parameters of the block sweep. None changes an exact count.

#[derive(Clone, Copy, Debug, Default)]
pub struct BlockParameters {
    pub window: WindowParameters,
    pub compiler: CompilerParameters,
    pub executor: ExecutorParameters,
}

/// Determines the lengths of windows. Short windows keep a group in cache, and long ones need fewer passes over the
/// layer.
#[derive(Clone, Copy, Debug)]
pub struct WindowParameters {
    /// The maximum estimated number of distinct marks inside a window, for a rule with links.
    pub max_linked_local_states: f64,
    /// The same for a rule without links, whose blocks have only one value.
    pub max_unlinked_local_states: f64,
    /// That limit is multiplied by this for a line that would have more than three windows, and so very small groups.
    pub long_line_factor: f64,
    /// A step with more sites than this almost fills a window by itself, which would create many tiny groups. So
    /// `max_linked_local_states` is multiplied by one of the following two factors.
    pub max_short_step_sites: usize,
    pub wide_frontier_factor: f64,
    pub planar_frontier_factor: f64,
    /// The frontier width from which a layer with links exceeds the CPU cache.
    pub wide_frontier_width: usize,
    /// Narrower frontiers count as this wide when window lengths are limited.
    pub min_frontier_width: usize,
    /// The maximum number of choice sequences through a window of a reversible sweep. Reconstructing a solution
    /// enumerates all of them.
    pub max_paths_per_window: f64,
    /// Without links, one sequence is also allowed for this many estimated states.
    pub states_per_path: f64,
}

impl Default for WindowParameters {
    fn default() -> Self {
        Self {
            max_linked_local_states: 400.0,
            max_unlinked_local_states: 1600.0,
            long_line_factor: 3.0,
            max_short_step_sites: 3,
            wide_frontier_factor: 10.0,
            planar_frontier_factor: 3.0,
            wide_frontier_width: 13,
            min_frontier_width: 8,
            max_paths_per_window: 1000.0,
            states_per_path: 30.0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct CompilerParameters {
    /// All cached windows are evicted when together they exceed this size.
    pub max_cached_window_bytes: usize,
    /// A dry run rejects the block sweep if the pattern tables exceed both this size and the largest layer.
    pub small_table_bytes: usize,
    /// The number of source patterns in one task of extending index maps.
    pub patterns_per_task: usize,
    /// The number of those tasks that each of several threads runs before their results are committed.
    pub tasks_per_thread: usize,
}

impl Default for CompilerParameters {
    fn default() -> Self {
        Self {
            max_cached_window_bytes: 24 << 20,
            small_table_bytes: 8 << 20,
            patterns_per_task: 1 << 12,
            tasks_per_thread: 6,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ExecutorParameters {
    /// The scratch limits of a forward batch.
    pub forward_limits: ScratchLimits,
    /// All threads together may raise their `vector_bytes` to the size of the layer divided by this.
    pub layer_to_scratch_ratio: usize,
    /// The scratch limits of a batch on a tape. They do not depend on the thread count, so neither does rounding.
    pub tape_limits: ScratchLimits,
    /// The minimum size of a task, in words of output.
    pub min_task_words: usize,
    /// A group that has most of the values of a layer is split into this many ranges for each thread.
    pub ranges_per_thread: usize,
}

/// The maximum size of the registers of a batch.
#[derive(Clone, Copy, Debug)]
pub struct ScratchLimits {
    /// For lanes that fit one machine vector, which are faster even outside the core's own cache.
    pub vector_bytes: usize,
    /// For more lanes, which only amortize the interpretation of the program, and so must stay in cache.
    pub multi_vector_bytes: usize,
}

impl Default for ExecutorParameters {
    fn default() -> Self {
        Self {
            forward_limits: ScratchLimits { vector_bytes: 1 << 20, multi_vector_bytes: 256 << 10 },
            layer_to_scratch_ratio: 24,
            tape_limits: ScratchLimits { vector_bytes: 6 << 20, multi_vector_bytes: 0 },
            min_task_words: 1 << 15,
            ranges_per_thread: 2,
        }
    }
}
