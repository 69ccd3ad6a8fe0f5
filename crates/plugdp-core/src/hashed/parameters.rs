//! The tuning parameters of the hashed sweep. None changes a sum.

#[derive(Clone, Copy, Debug)]
pub struct HashedParameters {
    /// The maximum number of steps in a window. Each step may multiply the states of a shard.
    pub max_window_steps: usize,
    /// The mean number of states in a shard at the start of a window, chosen so that its tables fit the L2 cache.
    pub states_per_shard: usize,
    /// The number of arcs added between two checks of the memory limit and the cancel flag.
    pub memory_check_interval: usize,
    /// A worker clears its transition caches once they exceed this many bytes plus all reserved memory divided by
    /// `transition_cache_divisor`.
    pub transition_cache_bytes: usize,
    pub transition_cache_divisor: usize,
    /// The number of states in one task of a backward step.
    pub states_per_backward_task: usize,
}

impl Default for HashedParameters {
    fn default() -> Self {
        Self {
            max_window_steps: 6,
            states_per_shard: 2048,
            memory_check_interval: 1 << 15,
            transition_cache_bytes: 2 << 20,
            transition_cache_divisor: 8,
            states_per_backward_task: 4096,
        }
    }
}
