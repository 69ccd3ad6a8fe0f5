//! The `Rule` trait and the built-in rules. The module `plugdp::rule` introduces the terms.
//!
//! Checkpoints store raw marks and counters, so the encodings of the built-in rules must not change.

mod choice;
mod coloring;
mod component_count;
mod connected;
mod definition;
mod degree_two;
mod distance_bound;
mod edge_subsets;
mod end_label;
mod independent;
mod induced;
mod intersection;
mod join;
mod link;
mod links;
mod loops;
mod marks;
mod path_or_cycle;
mod region;
mod reliability;
mod set_packing;
mod shape;
mod subdivided;
mod subgraph;
mod subsets;
mod tree;
mod via;

pub use choice::Choice;
pub use coloring::Coloring;
pub use component_count::ComponentCount;
pub use connected::Connected;
pub use definition::{Move, Outlook, Rule};
pub use distance_bound::DistanceLowerBound;
pub use edge_subsets::IncidenceTracking;
pub use end_label::encode_end_label;
pub use independent::Independent;
pub use induced::Induced;
pub use intersection::Intersection;
pub(crate) use join::MergeRule;
pub use join::{Branch, Join};
pub use link::{Fate, Link};
pub use links::Links;
pub use loops::Loops;
pub use marks::Marks;
pub use path_or_cycle::PathOrCycle;
pub use region::Region;
pub use reliability::Reliability;
pub use set_packing::SetPacking;
pub use shape::Shape;
pub use subdivided::Subdivided;
pub use subgraph::Subgraph;
pub use subsets::{EdgeSets, VertexSets};
pub use tree::Tree;
pub use via::Via;

pub use crate::graph::Role;
pub use crate::plan::{Site, Step};
