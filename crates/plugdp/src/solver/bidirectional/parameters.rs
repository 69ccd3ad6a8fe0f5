//! The tuned constants of the choice between a bidirectional search and a sweep.

/// Work is measured in states processed. No parameter affects a count.
pub struct SelectionParameters {
    /// The work that is allowed before any sweep is planned: a constant, and a part for each edge.
    pub initial_work: f64,
    pub initial_work_per_edge: f64,
    /// The factor by which the work may exceed its expected value before the sweep is planned again.
    pub round_growth_factor: f64,
    /// A search starts with at least this multiple of its expected work, so that it seldom restarts.
    pub work_margin: f64,
    /// The work of each round's order search, per unit of expected work.
    pub order_search_ratio: f64,
    /// The budget per estimated state of the sweep, indexed by the number of terminals.
    /// The estimate ignores free endpoints, which multiply the states.
    pub work_per_state: [f64; 3],
    /// The costs of a plan with joins are this much lower for the same time.
    pub tree_cost_factor: f64,
    /// Several hours of work.
    pub max_work: f64,
    /// The expected work above which a warning says that the search writes no checkpoint.
    pub checkpoint_warning_work: f64,
    /// The growth of the probes is extrapolated only after this much work, or this fraction of the budget.
    pub min_extrapolated_work: f64,
    pub min_extrapolated_fraction: f64,
    /// The exponent of the extrapolated growth, which is below 1 because the rate falls with the limit.
    pub growth_damping_exponent: f64,
    /// Without a length limit, the search needs this mean degree, and at most this many vertex sets.
    pub min_unlimited_degree: usize,
    pub max_unlimited_vertex_sets: f64,
    /// It also needs this fraction of all possible edges, or at most this logarithm of the vertex sets per vertex.
    pub min_unlimited_density: f64,
    pub max_unlimited_bits_per_vertex: f64,
}

pub const PARAMETERS: SelectionParameters = SelectionParameters {
    initial_work: 1e4,
    initial_work_per_edge: 30.0,
    round_growth_factor: 16.0,
    work_margin: 4.0,
    order_search_ratio: 1.0,
    work_per_state: [1.0, 0.2, 0.04],
    tree_cost_factor: 25.0,
    max_work: 1e12,
    checkpoint_warning_work: 2e7,
    min_extrapolated_work: 2e5,
    min_extrapolated_fraction: 0.03,
    growth_damping_exponent: 0.8,
    min_unlimited_degree: 8,
    max_unlimited_vertex_sets: 1e9,
    min_unlimited_density: 0.7,
    max_unlimited_bits_per_vertex: 0.7,
};
