//! Exact counting, optimising and sampling of paths, loops, tilings, trees and independent sets on boards and
//! sparse graphs, by plug DP: the method also known as broken-profile DP,
//! frontier-based search and the transfer-matrix method.
//!
//! Select a family, set its options, and run a query:
//!
//! ```
//! use plugdp::{Board, Place};
//!
//! let cycle_count = plugdp::cycle(Board::new(8, 8)).cover().count()?;
//! assert_eq!(cycle_count.to_string(), "4638576");
//!
//! let paths = plugdp::path(Board::new(5, 5)).start(Place::TopLeft).end(Place::BottomRight);
//! assert_eq!(paths.count_mod(1000)?, 512);
//! # Ok::<(), plugdp::Error>(())
//! ```
//!
//! The library never prints and keeps no global state. [`Settings`] holds threads, memory, progress and
//! cancellation.

mod board;
mod builtin_rule;
mod component_finder;
mod constraint;
mod device;
mod estimate;
mod family;
mod long_run;
mod parse;
mod plugs;
mod problem;
mod query;
mod render;
pub mod rule;
mod solution;
mod solver;
mod statistic;
mod text;
mod trace;
mod weight;

pub use num_bigint::{BigInt, BigUint};
pub use plugdp_core::constraint::CountRange;
pub use plugdp_core::decimal::Decimal;
pub use plugdp_core::error::{Argument, ArgumentValue, Cause, Error, ErrorKind, Parameter, Result};
pub use plugdp_core::probability::{Probability, Reliability};
pub use plugdp_core::recurrence::Recurrence;
pub use plugdp_core::runtime::cache::Cache;
pub use plugdp_core::runtime::cluster::Cluster;
pub use plugdp_core::runtime::device::Device;
pub use plugdp_core::runtime::settings::{Checkpoint, Settings, Sweep};
pub use plugdp_core::wide_float::WideFloat;

pub use board::{Board, Cell, Graph, Lattice, Place, Side, Tiles, Wrap};
pub use constraint::{Constraint, Scope, WeightRange};
pub use device::DeviceSpec;
pub use estimate::{Basis, Forecast};
pub use family::registry::Family;
pub use family::spec::{ProblemSpec, TileSpec};
pub use long_run::combination::{Combined, combine, combine_weighted};
pub use long_run::part::Part;
pub use long_run::request::Share;
pub use parse::{Boards, Format, MapFormat, ParallelEdges, VertexWeights};
#[doc(hidden)]
pub use plugs::{CellAttributes, PlugFunction, PlugIds, PlugOptions, PlugValue, Reply};
pub use plugs::{Connectivity, PlugCell, PlugMove, PlugRule};
pub use problem::Problem;
pub use problem::constructors::{
    cells, coloring, connected, custom, cycle, edges, forest, independent, links, loops, matching, partition,
    path, plugs, region, tiling, tree,
};
#[doc(hidden)]
pub use query::count::CountQuery;
pub use query::count::Orbits;
pub use query::reliability::Importance;
pub use render::Picture;
pub use solution::{Best, Goal, Heat, Solution};
pub use statistic::{CountTable, Statistic};
pub use trace::{Trace, TracedState, TracedStep};
pub use weight::Weight;

#[cfg(doctest)]
#[doc = include_str!("../guide.md")]
struct Guide;
