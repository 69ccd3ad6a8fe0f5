//! The directed acyclic graph of the marks within a window, which can be summed in either direction.

use std::cmp::Reverse;

use plugdp_kernel::{Dataflow, Node, Operand, Program, ScatterArgs};

/// Identifies marks that are reachable after some step of the window. Each has one block.
pub type NodeId = u32;

#[derive(Clone, Copy)]
pub struct TransitionEdge {
    pub from: NodeId,
    pub to: NodeId,
    /// An index into the pattern transitions of the trace, or `None` if all patterns are preserved.
    pub map: Option<u32>,
    pub transition_id: u32,
    pub is_weighted: bool,
}

#[derive(Default)]
pub struct TransitionGraph {
    /// The block type of each node. The nodes are in topological order, and begin with the inputs.
    pub block_types: Vec<u32>,
    pub input_count: usize,
    pub outputs: Vec<NodeId>,
    /// In ascending order of `to`.
    pub edges: Vec<TransitionEdge>,
}

impl TransitionEdge {
    fn to_operand(self, source: Node, is_transposed: bool) -> Operand {
        let weight = self.is_weighted.then_some(self.transition_id);
        Operand { source, args: ScatterArgs { map: self.map, weight, is_transposed } }
    }
}

impl TransitionGraph {
    /// The program that computes the forward values of the outputs from those of the inputs.
    pub fn compile_forward(&self) -> Program {
        let mut dataflow = Dataflow::default();
        let inputs = self.add_inputs(&mut dataflow, 0..self.input_count as NodeId);
        let forward_values = self.add_forward_sums(&mut dataflow, inputs);
        dataflow.compile(&Vec::from_iter(self.outputs.iter().map(|&id| forward_values[id as usize])))
    }

    /// Adds an input to `dataflow` for each of `ids`.
    pub fn add_inputs(&self, dataflow: &mut Dataflow, ids: impl Iterator<Item = NodeId>) -> Vec<Node> {
        ids.map(|id| dataflow.add_input(self.block_types[id as usize])).collect()
    }

    /// Returns the forward values of all nodes, given those of the inputs.
    pub fn add_forward_sums(&self, dataflow: &mut Dataflow, input_values: Vec<Node>) -> Vec<Node> {
        let mut values = input_values;
        let mut operands = Vec::new();
        for edges in self.edges.chunk_by(|a, b| a.to == b.to) {
            operands.clear();
            operands.extend(edges.iter().map(|edge| edge.to_operand(values[edge.from as usize], false)));
            values.push(dataflow.add_sum(self.block_types[edges[0].to as usize], &operands));
        }
        values
    }

    /// Returns the backward values of all nodes that reach an output, given those of the outputs.
    pub fn add_backward_sums(&self, dataflow: &mut Dataflow, output_values: Vec<Node>) -> Vec<Option<Node>> {
        let mut values = vec![None; self.block_types.len()];
        for (&id, value) in self.outputs.iter().zip(output_values) {
            values[id as usize] = Some(value);
        }
        let mut edges = self.edges.clone();
        edges.sort_by_key(|edge| Reverse(edge.from));
        let mut operands = Vec::new();
        for edges in edges.chunk_by(|a, b| a.from == b.from) {
            operands.clear();
            operands.extend(
                edges.iter().filter_map(|edge| Some(edge.to_operand(values[edge.to as usize]?, true))),
            );
            if !operands.is_empty() {
                let id = edges[0].from as usize;
                values[id] = Some(dataflow.add_sum(self.block_types[id], &operands));
            }
        }
        values
    }

    pub fn size_bytes(&self) -> usize {
        (self.block_types.capacity() + self.outputs.capacity()) * size_of::<u32>()
            + self.edges.capacity() * size_of::<TransitionEdge>()
    }
}
