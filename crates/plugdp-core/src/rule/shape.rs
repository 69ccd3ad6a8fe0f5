//! The layout of a rule's states.

use crate::plan::CostModel;

/// The layout of a rule's states, and hints about their number.
///
/// A state is one mark for each frontier vertex, the counters and, if `linked`, a link pattern. The first three
/// fields bound what a move may emit. `growth` and `sparse` affect speed only.
///
/// ```
/// use plugdp::rule::Shape;
/// let mut shape = Shape::marks(3);
/// shape.counter_bits = 2;
/// assert_eq!((shape.marks, shape.growth), (3, 3.0));
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Shape {
    /// The number of mark values: every mark is in `0..marks`.
    pub marks: u32,
    /// The bit width of the counters, at most 32.
    pub counter_bits: u32,
    /// Whether states have a link pattern: a partition of the *endpoints* into connected components. A frontier
    /// vertex is an endpoint exactly when its mark is odd.
    pub linked: bool,
    /// The approximate factor by which each frontier vertex multiplies the number of distinct mark assignments.
    pub growth: f64,
    /// Whether few of the representable states are reachable, so that the hashed sweep beats the block sweep.
    pub sparse: bool,
    /// The number of marks of a vertex that one step has touched. Each further step adds about one, up to `growth`.
    #[doc(hidden)]
    pub first_touch_marks: f64,
    /// Whether the rule enumerates every subset of a step's edges, and handles `Role::Interlude`.
    #[doc(hidden)]
    pub enumerates_edge_subsets: bool,
    /// Whether the sweep rejects the solutions in which an unused edge joins two vertices of one component. Only the
    /// hashed sweep can.
    ///
    /// The rule must be `linked`, merge exactly the ends of its chosen edges, and report `Choice::vertex` exactly. It
    /// must never choose an edge at a vertex with an even mark above 0, merge two tagged components, or clear the pattern.
    #[doc(hidden)]
    pub separates_components: bool,
    /// Whether an endpoint may turn out not to be in its component, so that only `Choice::vertex` adds it to one.
    #[doc(hidden)]
    pub has_tentative_endpoints: bool,
    /// The most components in a solution, if the counters are the number of closed ones.
    #[doc(hidden)]
    pub max_components: Option<u32>,
}

impl Shape {
    /// Independent marks in `0..marks`, with no counters and no link pattern. The fields can be changed afterwards.
    ///
    /// ```
    /// use plugdp::rule::Shape;
    /// assert!(!Shape::marks(2).linked);
    /// ```
    pub const fn marks(marks: u32) -> Self {
        Self {
            marks,
            counter_bits: 0,
            linked: false,
            growth: marks as f64,
            sparse: false,
            first_touch_marks: 2.0,
            enumerates_edge_subsets: false,
            separates_components: false,
            has_tentative_endpoints: false,
            max_components: None,
        }
    }

    /// As [`Self::marks`], with a link pattern and `counter_bits` of counters.
    ///
    /// ```
    /// use plugdp::rule::Shape;
    /// assert!(Shape::linked(3, 1).linked);
    /// ```
    pub const fn linked(marks: u32, counter_bits: u32) -> Self {
        Self { counter_bits, linked: true, ..Self::marks(marks) }
    }

    /// The model that ranks vertex orders for this rule.
    #[doc(hidden)]
    pub fn cost_model(self) -> CostModel {
        const MIN_GROWTH: f64 = 1.5;
        let mut model = CostModel::default();
        if !self.linked {
            let path_growth = model.vertex_growth[1];
            model.exponent = self.growth.clamp(MIN_GROWTH, path_growth).ln() / path_growth.ln();
        }
        model
    }

    /// The power that converts a plan's costs to this rule's state counts.
    #[doc(hidden)]
    pub fn cost_exponent(self) -> f64 {
        self.cost_model().exponent
    }

    /// The additional exponent, at least 1, for marks that grow faster than the cost model allows, as those of many colors do.
    #[doc(hidden)]
    pub fn excess_exponent(self) -> f64 {
        let path_growth = CostModel::default().vertex_growth[1];
        if self.linked { 1.0 } else { self.first_touch_marks.log(path_growth).max(1.0) }
    }

    /// Converts the cost of a step to a state count that is rarely too low, and often far too high.
    #[doc(hidden)]
    pub fn overestimate_states(self, cost: f64) -> f64 {
        // The cost is about fifty times the states of paths. Those of trees grow as 4^width, not 3^width.
        if self.linked {
            cost.powf(if self.enumerates_edge_subsets { 1.26 } else { 1.0 }) / 16.0
        } else {
            cost.powf(self.cost_exponent())
        }
    }

    /// The bit width of one mark. It is a power of two, so that no mark straddles a word.
    pub(crate) fn mark_bits(self) -> u32 {
        (self.marks.max(2) - 1).bit_width().next_power_of_two()
    }
}
