//! The tuned constants of the bidirectional search.

/// Work is measured in states processed. No parameter affects a count.
#[derive(Clone, Copy, Debug)]
pub struct BidirectionalParameters {
    /// The work of one list of states, apart from its elements.
    pub list_work: u64,
    /// The number of edges that a breadth-first search visits in one unit of work.
    pub edges_per_work: u64,
    /// The work that justifies one more thread.
    pub min_thread_work: u64,
    /// The maximum work of a join between checks of the work limit and the cancel flag.
    pub check_interval_work: u64,
    /// A join uses bit masks instead of recursion if one list has at most this many states. The maximum is 64.
    pub max_masked_states: usize,
    /// A list of states is merged before it is complete only if it is longer than this.
    pub min_merged_states: usize,
    /// The fraction of the reported progress that precedes the joins.
    pub layer_progress: f64,
}

impl Default for BidirectionalParameters {
    fn default() -> Self {
        Self {
            list_work: 4,
            edges_per_work: 8,
            min_thread_work: 1 << 14,
            check_interval_work: 1 << 16,
            max_masked_states: 64,
            min_merged_states: 1 << 20,
            layer_progress: 0.1,
        }
    }
}
