//! The per-window measurements from which the cost of a sweep is estimated.

/// The measurements of one window. All but `seconds` are deterministic for a given thread count.
#[derive(Clone, Copy, Default)]
pub struct WindowStatistics {
    /// The position in the plan at which the window ends.
    pub position: usize,
    /// The number of steps in the window. In a plan with joins, the states or pairs that the next operation reads.
    pub step_count: usize,
    /// The number of states in the layer after the window.
    pub state_count: f64,
    /// The memory that each word of the value width costs.
    pub word_bytes: f64,
    /// The memory that does not depend on the value width.
    pub other_bytes: f64,
    /// The number of words in a value.
    pub value_width: usize,
    /// The bit length of the largest value.
    pub max_bit_length: u32,
    /// The bound on the growth of values in this window, in bits, for which storage was allocated in advance.
    pub bit_growth: u32,
    /// The number of groups in the layer before the window; 0 in the hashed sweep.
    pub group_count: usize,
    /// The bytes of programs and gather plans that were built for this window, not reused, and half those of tables.
    pub compiled_bytes: usize,
    /// The time spent on arithmetic, excluding pattern tables and compilation.
    pub seconds: f64,
}

/// Receives the statistics of each window. Returning `false` cancels the sweep.
pub type WindowObserver<'a> = &'a (dyn Fn(WindowStatistics) -> bool + Sync);

/// Returns the seconds since an arbitrary fixed time.
pub type Clock<'a> = &'a (dyn Fn() -> f64 + Sync);
