//! Counts length-limited paths by a bidirectional search, for graphs far too wide to sweep.
//!
//! The first halves of all paths grow from the start, and the second halves from the end, one edge at a time. The
//! *state* of a half is its last vertex and its *relevant* vertices: the visited ones that the rest of a path could
//! still reach. Under a tight length limit those are few, so many halves share a state. At each middle vertex, a join
//! then counts the pairs of halves that are disjoint, without enumerating them.
//!
//! See Björklund, Husfeldt, Kaski and Koivisto, "Counting paths and packings in halves", ESA 2009.

mod context;
mod count;
mod counter;
mod join;
mod layer;
mod multiset;
mod parameters;
mod quotient;
#[cfg(test)]
mod tests;

pub use context::StopReason;
pub use counter::PathCounter;
pub use parameters::BidirectionalParameters;
