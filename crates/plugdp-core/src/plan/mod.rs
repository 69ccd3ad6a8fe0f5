//! Plans: the order in which vertices are eliminated, and the steps and frontier slots that follow from it.
//!
//! ```text
//!     . . . . . .      . is eliminated
//!     . . v b f f      this step eliminates v, and decides its edges to a and b
//!     f f a            f and b are on the frontier; a joins it, in the slot that v frees
//! ```
//!
//! A plan depends on no family and no value type. Of a rule it takes only a [`CostModel`].

mod arcs;
mod checks;
mod components;
mod cost;
mod cost_model;
mod detours;
mod frontier;
mod lookahead;
mod order;
mod ports;
mod selection;
mod slots;
mod step;
mod step_sequence;
mod step_splitting;
mod stops;
mod strip;
mod strip_layout;
mod tree;

pub use checks::AuxiliaryBits;
pub use cost::{Crossings, find_max_cost};
pub use cost_model::{CostModel, has_many_pairs};
pub use order::Order;
pub use selection::CostedOrder;
pub(crate) use step::{BitField, Check, PartitionFrontier, StepMeasure};
pub use step::{Site, Step};
pub use step_sequence::Plan;
pub use step_splitting::MAX_SUBSET_EDGES;
pub use strip::StripGenerator;
pub use strip_layout::StripLayout;
pub use tree::{BranchOp, JoinOp, JoinTree, TreeOp, TreeOrder};
