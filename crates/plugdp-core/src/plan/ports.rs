//! Tracks which ports of each vertex have been decided.

use super::frontier::FrontierSnapshot;
use crate::graph::{Hypergraph, Vertex};

pub struct PortTracker<'a> {
    graph: &'a Hypergraph,
    decided_ports: Vec<u8>,
}

impl<'a> PortTracker<'a> {
    /// Returns `None` if `graph` has no ports.
    pub fn new(graph: &'a Hypergraph) -> Option<Self> {
        (!graph.ports.is_empty()).then(|| Self { graph, decided_ports: vec![0; graph.roles.len()] })
    }

    /// Decides the edges of a step, and returns their ports at its eliminated vertex and at their far ends.
    pub fn apply_step(&mut self, snapshot: &FrontierSnapshot) -> Vec<[u8; 2]> {
        let decide_edge = |&item: &u32| {
            let members = self.graph.item(item);
            let mut ports = self.graph.ports[item as usize];
            for (&vertex, port) in members.iter().zip(ports) {
                self.decided_ports[vertex as usize] |= 1 << port;
            }
            if members[0] != snapshot.eliminated {
                ports.reverse();
            }
            ports
        };
        snapshot.items.iter().map(decide_edge).collect()
    }

    pub fn get_decided_ports(&self, vertex: Vertex) -> u8 {
        self.decided_ports[vertex as usize]
    }
}
