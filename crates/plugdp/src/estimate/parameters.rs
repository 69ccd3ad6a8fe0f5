//! The tuned parameters of the estimates. The counts that they were fitted to are in `docs/benchmarks.md`.

#[derive(Clone, Copy, Default)]
pub struct EstimateParameters {
    pub probe: ProbeParameters,
    pub growth: GrowthParameters,
    pub resources: ResourceParameters,
    pub rejection: RejectionParameters,
}

/// The budgets of probes, and the work that they charge. A work unit is about a nanosecond of one idle core.
#[derive(Clone, Copy)]
pub struct ProbeParameters {
    /// The budget of the largest probe that measures layer sizes.
    pub sizing_budget: f64,
    /// The budget of the largest probe with values: for a forecast, and for a pre-check, which needs no speed.
    pub timing_budget: f64,
    pub precheck_budget: f64,
    /// A probe that has started is stopped at this multiple of its budget.
    pub max_overrun: f64,
    /// The range of the assumed ratio between the next probe's work and the last one's.
    pub min_work_ratio: f64,
    pub max_work_ratio: f64,
    /// A complete probe with fewer states is less informative than an incomplete one with four times as many.
    pub min_reliable_states: f64,
    /// The memory limit of a probe.
    pub max_bytes: u64,
    /// The work of routing one group through a window, and of compiling one byte of programs or tables.
    pub group_work: f64,
    pub compiled_byte_work: f64,
    /// The work of one word of one state in one step.
    pub block_word_work: f64,
    pub hashed_word_work: f64,
    /// The fixed cost of a state in a step, in words.
    pub block_state_words: f64,
    pub hashed_state_words: f64,
    /// The further factor for a hashed state with component data, or with a move for each subset of its edges.
    pub branching_slowdown: f64,
}

impl Default for ProbeParameters {
    fn default() -> Self {
        Self {
            sizing_budget: 5e8,
            timing_budget: 5e8,
            precheck_budget: 4e7,
            max_overrun: 1.2,
            min_work_ratio: 2.0,
            max_work_ratio: 12.0,
            min_reliable_states: 5000.0,
            max_bytes: 512 << 20,
            group_work: 90.0,
            compiled_byte_work: 10.0,
            block_word_work: 1.1,
            hashed_word_work: 8.0,
            block_state_words: 0.5,
            hashed_state_words: 12.0,
            branching_slowdown: 3.0,
        }
    }
}

/// How a probe's figures are extrapolated. Each is modelled as a power of the plan's estimated cost.
#[derive(Clone, Copy)]
pub struct GrowthParameters {
    /// The range to which a fitted exponent is clamped.
    pub min_exponent: f64,
    pub max_exponent: f64,
    /// A probe with fewer states may have died out, so growth from it rejects no count.
    pub min_baseline_states: f64,
    /// If the only probe has this many states, component data grow at least at the assumed rate.
    pub min_lone_probe_states: f64,
    /// With only one probe, growth is measured from where its layer was smaller than its peak by this factor.
    pub baseline_ratio: f64,
    /// The bytes per word of a large layer. The excess in a small one decays as this power of the states.
    pub bytes_per_word: f64,
    pub overhead_decay_exponent: f64,
    /// The assumed ratio between two extrapolations, if there are too few probes for a second one.
    pub default_disagreement: f64,
    /// The largest error bound of a close forecast. The bound is pessimistic, since growth rates converge.
    pub max_close_error: f64,
}

impl Default for GrowthParameters {
    fn default() -> Self {
        Self {
            min_exponent: 0.2,
            max_exponent: 1.6,
            min_baseline_states: 30.0,
            min_lone_probe_states: 5e4,
            baseline_ratio: 30.0,
            bytes_per_word: 8.2,
            overhead_decay_exponent: 0.45,
            default_disagreement: 2.0,
            max_close_error: 1.5,
        }
    }
}

/// How layer sizes translate into memory and time.
#[derive(Clone, Copy)]
pub struct ResourceParameters {
    /// The cost of a process that runs a trivial count.
    pub idle_bytes: f64,
    pub idle_seconds: f64,
    /// The host memory of a GPU driver.
    pub driver_bytes: f64,
    /// The typical factor that SIMD scratch buffers and the allocator add.
    pub allocator_overhead: f64,
    /// The uncertainty of the bit length of values: an absolute term, and a relative one.
    pub uncertain_bits: f64,
    pub uncertain_bit_fraction: f64,
    /// Up to this many states, throughput grows as this power of the states, since longer blocks fill vectors
    /// better. A layer of one group loses as much to cache misses.
    pub saturation_states: f64,
    pub size_speedup_exponent: f64,
    /// This many states keep one thread busy, and throughput grows as this power of the busy threads.
    pub states_per_thread: f64,
    pub thread_speedup_exponent: f64,
}

impl Default for ResourceParameters {
    fn default() -> Self {
        Self {
            idle_bytes: 10.0 * 1024.0 * 1024.0,
            idle_seconds: 0.001,
            driver_bytes: 2e8,
            allocator_overhead: 1.06,
            uncertain_bits: 3.0,
            uncertain_bit_fraction: 0.02,
            saturation_states: 4e6,
            size_speedup_exponent: 0.1,
            states_per_thread: 3e4,
            thread_speedup_exponent: 0.8,
        }
    }
}

/// A count is rejected if its estimate, divided by `margin * extrapolation_factor^exponent`, exceeds the limit.
#[derive(Clone, Copy)]
pub struct RejectionParameters {
    /// For a close forecast.
    pub close_margin: f64,
    pub close_exponent: f64,
    /// For any other.
    pub estimate_margin: f64,
    pub estimate_exponent: f64,
    /// The exponent if the growth rate drifts.
    pub drifting_exponent: f64,
    /// Scattered pairs on a planar lattice are seen to have at least `min_pair_growth^width / estimate_margin` states.
    pub min_pair_growth: f64,
    /// A problem whose rate drifts may be quick, so it starts as soon as the probes of one of these budgets forecast that it fits.
    pub screening_budgets: [f64; 2],
    /// From this frontier width on, data on the components may multiply the states past any limit.
    pub min_component_data_width: usize,
    /// With more terminals and listed cells or edges, or a tighter bound on the size, a count is never rejected.
    pub max_exceptions_per_vertex: f64,
    pub min_size_per_vertex: f64,
}

impl Default for RejectionParameters {
    fn default() -> Self {
        Self {
            close_margin: 1.25,
            close_exponent: 0.1,
            estimate_margin: 4.0,
            estimate_exponent: 0.3,
            drifting_exponent: 0.45,
            min_pair_growth: 2.55,
            screening_budgets: [3e6, 4e7],
            min_component_data_width: 11,
            max_exceptions_per_vertex: 0.015,
            min_size_per_vertex: 0.25,
        }
    }
}
