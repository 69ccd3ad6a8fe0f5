//! The tuned constants of the order search.

/// Work is measured in edges visited. A change to any default changes the orders that are found.
#[derive(Clone, Copy, Debug)]
pub struct OrderSearchParameters {
    /// The work budget for each estimated state of the sweep.
    pub work_per_state: f64,
    /// The same in a planar graph, where states are fewer and much cheaper.
    pub work_per_planar_state: f64,
    /// The work charged for an initial order, in passes over the graph.
    pub initial_order_passes: f64,
    /// The factor by which an annealed order of a planar graph must beat a straight one, which fills the block
    /// sweep's windows better.
    pub annealed_order_penalty: f64,
    /// Below this frontier width, nested links gain nothing.
    pub min_shelling_width: usize,
    /// Above this frontier width, no search can make a sweep feasible.
    pub max_search_width: usize,
    /// The number of orders that each round anneals.
    pub candidate_count: usize,
    /// The number of sifting passes in the first round. Each round doubles it.
    pub first_round_passes: usize,
    /// The temperature decays from `final_temperature + temperature_range`. The unit is the mean cost of a step.
    pub temperature_range: f64,
    pub final_temperature: f64,
    /// The beam search copies each prefix at each step, so its work is quadratic in the vertex count.
    pub max_beam_vertices: usize,
    /// The beam search scores a prefix as if its state count persisted for this many steps.
    pub beam_lookahead_steps: f64,
}

impl Default for OrderSearchParameters {
    fn default() -> Self {
        Self {
            work_per_state: 0.15,
            work_per_planar_state: 0.001,
            initial_order_passes: 10.0,
            annealed_order_penalty: 1.6,
            min_shelling_width: 7,
            max_search_width: 100,
            candidate_count: 3,
            first_round_passes: 4,
            temperature_range: 1.5,
            final_temperature: 0.02,
            max_beam_vertices: 2000,
            beam_lookahead_steps: 20.0,
        }
    }
}
