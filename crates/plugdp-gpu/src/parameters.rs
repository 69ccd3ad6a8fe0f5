//! The tuning parameters of the GPU. None changes a count.

#[derive(Clone, Copy, Debug)]
pub struct GpuParameters {
    /// An arena, a batch and the scratch memory each take at most the memory limit divided by this.
    pub arenas_per_limit: u64,
    /// The most workgroup memory that a tile uses.
    pub max_tile_bytes: usize,
    /// The number of threads in a workgroup.
    pub thread_count: usize,
    /// The number of words of a long block that a thread sums at a time.
    pub words_per_thread: usize,
    /// The bytes that the lanes of a tile span, if each block has one value.
    pub scalar_lane_bytes: usize,
    /// The widest element, in words, for long blocks and for blocks of one value.
    pub max_element_words: usize,
    pub max_scalar_element_words: usize,
    /// A tile takes no more independent sums once each team has about this many operands to add.
    pub operands_per_team: usize,
    /// The most workgroups in a dispatch, and about the most in a submission. Each runs for microseconds, so no
    /// submission comes near the seconds after which a desktop driver resets the device.
    pub max_workgroup_count: usize,
    /// Cached schedules and index maps are evicted when together they exceed the memory limit divided by this.
    pub caches_per_limit: u64,
}

impl Default for GpuParameters {
    fn default() -> Self {
        Self {
            arenas_per_limit: 64,
            max_tile_bytes: 48 << 10,
            thread_count: 256,
            words_per_thread: 8,
            scalar_lane_bytes: 64,
            max_element_words: 1,
            max_scalar_element_words: 4,
            operands_per_team: 32,
            max_workgroup_count: 65_535,
            caches_per_limit: 32,
        }
    }
}
