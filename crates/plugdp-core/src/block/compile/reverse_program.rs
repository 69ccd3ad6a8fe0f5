//! The programs that run a window backwards, or in both directions at once.

use plugdp_kernel::{Dataflow, Product, Program};

use super::transition_graph::{NodeId, TransitionGraph};

/// A program whose last inputs are the backward values of a window's outputs.
pub struct ReverseProgram {
    pub program: Program,
    /// For a backward program, the input of the window whose backward value each output is.
    pub target_inputs: Vec<u32>,
    /// For a forward-backward program, the inner product across each selected edge.
    pub products: Vec<Product>,
}

impl ReverseProgram {
    pub fn compile_backward(graph: &TransitionGraph) -> Self {
        let mut dataflow = Dataflow::default();
        let output_values = graph.add_inputs(&mut dataflow, graph.outputs.iter().copied());
        let backward_values = graph.add_backward_sums(&mut dataflow, output_values);
        let input_values = (0..).zip(&backward_values[..graph.input_count]);
        let (target_inputs, results): (Vec<_>, Vec<_>) =
            input_values.filter_map(|(input, &value)| Some((input, value?))).unzip();
        Self { program: dataflow.compile(&results), target_inputs, products: Vec::new() }
    }

    /// The first inputs and outputs are the forward values of the window's inputs and outputs. The other outputs are
    /// the factors of a product for each edge whose transition ID satisfies `is_selected`.
    pub fn compile_forward_backward(graph: &TransitionGraph, is_selected: impl Fn(u32) -> bool) -> Self {
        let mut dataflow = Dataflow::default();
        let input_values = graph.add_inputs(&mut dataflow, 0..graph.input_count as NodeId);
        let output_values = graph.add_inputs(&mut dataflow, graph.outputs.iter().copied());
        let forward_values = graph.add_forward_sums(&mut dataflow, input_values);
        let backward_values = graph.add_backward_sums(&mut dataflow, output_values);

        let mut results = Vec::from_iter(graph.outputs.iter().map(|&id| forward_values[id as usize]));
        let mut selected_edges = Vec::new();
        for edge in graph.edges.iter().filter(|edge| is_selected(edge.transition_id)) {
            if let Some(backward_value) = backward_values[edge.to as usize] {
                results.extend([forward_values[edge.from as usize], backward_value]);
                selected_edges.push(edge);
            }
        }
        let program = dataflow.compile(&results);
        let factors = program.outputs[graph.outputs.len()..].as_chunks().0;
        let products = selected_edges.iter().zip(factors).map(|(edge, &[forward, backward])| Product {
            forward,
            backward,
            map: edge.map,
            transition: edge.transition_id,
        });
        Self { products: products.collect(), program, target_inputs: Vec::new() }
    }
}
