//! Where a path starts and ends, and the stops that it visits in between.

use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::graph::{Hypergraph, Role, Vertex};
use plugdp_core::message;
use plugdp_core::rule::{Via, encode_end_label};

use super::spec::ResolvedSpec;
use crate::board::VertexIndex;

/// The options `start`, `end` and `via`, as vertices.
pub struct Route {
    /// The vertices at which the path may start, in ascending order. If it is empty, that is any vertex.
    pub starts: Vec<Vertex>,
    /// As `starts`.
    pub ends: Vec<Vertex>,
    pub stops: Vec<Vertex>,
}

impl Route {
    pub fn resolve(options: &ResolvedSpec, vertex_index: &VertexIndex) -> Result<Self> {
        let route = Self {
            starts: vertex_index.resolve_vertex_set(&options.start, "the start")?,
            ends: vertex_index.resolve_vertex_set(&options.end, "the end")?,
            stops: vertex_index.resolve_vertices(&options.via, "the stop")?,
        };
        route.check_stops(vertex_index)?;
        Ok(route)
    }

    fn check_stops(&self, vertex_index: &VertexIndex) -> Result<()> {
        let cause = Cause::InvalidValue(Parameter::Via);
        if self.stops.len() > Via::MAX_STOPS {
            let counts =
                format!(" has {} cells, and the limit is {}; remove some", self.stops.len(), Via::MAX_STOPS);
            return Err(Error::too_large(message!["too large: ", Parameter::Via, counts]).with_cause(cause));
        }
        let mut visited = Vec::from_iter(self.terminals());
        for &stop in &self.stops {
            if visited.contains(&stop) {
                let cell = vertex_index.format_vertex(stop);
                let message = message![
                    format!(
                        "a path visits {cell} only once, and it is already the start, the end or a stop; remove it from "
                    ),
                    Parameter::Via
                ];
                return Err(Error::input(message).with_cause(cause));
            }
            visited.push(stop);
        }
        Ok(())
    }

    /// The start and then the end, each if it is the only one.
    pub fn terminals(&self) -> impl Iterator<Item = Vertex> {
        [&self.starts, &self.ends].into_iter().filter(|set| set.len() == 1).map(|set| set[0])
    }

    /// Whether the only start is the only end.
    pub fn is_single_vertex(&self) -> bool {
        self.starts.len() == 1 && self.starts == self.ends
    }

    /// Whether the order of the stops matters. A single stop is only a required vertex.
    pub fn has_ordered_stops(&self) -> bool {
        self.stops.len() > 1
    }

    pub fn can_start_at(&self, vertex: Vertex) -> bool {
        self.starts.is_empty() || self.starts.binary_search(&vertex).is_ok()
    }

    pub fn can_end_at(&self, vertex: Vertex) -> bool {
        self.ends.is_empty() || self.ends.binary_search(&vertex).is_ok()
    }

    /// Whether `path`, the vertices of a solution in one of its two directions, follows the route.
    pub fn is_followed_by(&self, path: &[Vertex]) -> bool {
        path.first().is_none_or(|&first| self.can_start_at(first))
            && path.last().is_none_or(|&last| self.can_end_at(last))
            && path.iter().find(|vertex| self.stops.contains(vertex)) == self.stops.first()
    }

    /// Gives the stops their roles, and labels the vertices if the terminals alone do not say where paths may start and
    /// end. In a directed graph, a path leads from the first terminal of each of `pairs` to the second.
    pub fn mark_vertices(&self, graph: &mut Hypergraph, pairs: &[[Vertex; 2]]) {
        for (&stop, index) in self.stops.iter().zip(0..) {
            graph.roles[stop as usize] =
                if self.has_ordered_stops() { Role::Stop(index) } else { Role::Required };
        }
        if graph.is_directed || self.has_ordered_stops() || self.starts.len() > 1 || self.ends.len() > 1 {
            let vertices = 0..graph.roles.len() as Vertex;
            graph.labels = vertices
                .map(|vertex| encode_end_label(self.can_start_at(vertex), self.can_end_at(vertex)))
                .collect();
            for &[source, target] in pairs {
                graph.labels[source as usize] = encode_end_label(true, false);
                graph.labels[target as usize] = encode_end_label(false, true);
            }
        }
    }
}
