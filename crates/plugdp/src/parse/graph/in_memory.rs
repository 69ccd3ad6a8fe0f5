//! Applies the parsers' rule for repeated edges to a graph that a binding built in memory.

use plugdp_core::error::Result;

use super::parallel_edges::resolve_parallel_edges;
use crate::board::Graph;
use crate::parse::context::Context;
use crate::parse::options::MapFormat;

impl MapFormat {
    /// Applies [`Self::parallel_edges`] to `graph`, as to a table of edges.
    #[doc(hidden)]
    pub fn apply_parallel_edges(&self, graph: &mut Graph) -> Result<()> {
        resolve_parallel_edges(&Context::new("", self), graph, false)
    }
}
