//! A layered graph of state indices, which is trimmed to the states that lead to a solution and compiled to additions.

use super::addition_program::AdditionProgram;
use crate::csr::CsrLists;
use crate::graph::breadth_first_search;

pub struct LayeredArcs {
    /// The number of states before each step, and after the last.
    pub layer_sizes: Vec<usize>,
    /// The source and the target of each arc of each step.
    pub steps: Vec<Vec<[u32; 2]>>,
    /// The index of the factor of each arc of each step. A list is empty if its step has no factors.
    pub factor_indices: Vec<Vec<u16>>,
}

impl LayeredArcs {
    pub fn bytes(&self) -> usize {
        self.steps.iter().map(|arcs| arcs.capacity() * size_of::<[u32; 2]>()).sum::<usize>()
            + self.factor_indices.iter().map(|indices| indices.capacity() * size_of::<u16>()).sum::<usize>()
    }

    /// Appends a step that maps each state of the last layer to at most one of `target_count` targets.
    pub fn push_mapping(&mut self, targets: impl IntoIterator<Item = Option<u32>>, target_count: usize) {
        self.steps.push((0..).zip(targets).filter_map(|(from, to)| Some([from, to?])).collect());
        self.factor_indices.push(Vec::new());
        self.layer_sizes.push(target_count);
    }

    /// For each layer, whether each state reaches a state of the last layer that is set in `is_output`.
    fn mark_coreachable(&self, is_output: &[bool]) -> Vec<Vec<bool>> {
        let mut layers = vec![is_output.to_vec()];
        for (arcs, &size) in self.steps.iter().zip(&self.layer_sizes).rev() {
            let next_layer = &layers[layers.len() - 1];
            let mut layer = vec![false; size];
            for &[from, to] in arcs {
                layer[from as usize] |= next_layer[to as usize];
            }
            layers.push(layer);
        }
        layers.reverse();
        layers
    }

    /// With the last layer identified with the first, whether each state of that layer reaches the end of a tail.
    pub fn find_live_states(&self, tails: &[Self]) -> Vec<bool> {
        let mut layer_offsets = Vec::new();
        let mut state_count = 0;
        for &size in &self.layer_sizes[..self.steps.len()] {
            layer_offsets.push(state_count as u32);
            state_count += size;
        }
        layer_offsets.push(0);
        let reversed_arcs =
            self.steps.iter().zip(layer_offsets.windows(2)).flat_map(|(arcs, offsets)| {
                arcs.iter().map(|&[from, to]| [offsets[1] + to, offsets[0] + from])
            });
        let predecessors = CsrLists::from_pairs(state_count, reversed_arcs);
        let mut distances = vec![u32::MAX; state_count];
        for tail in tails {
            for (state, &is_coreachable) in (0..).zip(&tail.mark_coreachable(&[true])[0]) {
                if is_coreachable && distances[state as usize] == u32::MAX {
                    breadth_first_search(&predecessors, state, &mut distances);
                }
            }
        }
        distances[..self.layer_sizes[0]].iter().map(|&distance| distance != u32::MAX).collect()
    }

    /// The linear map from the first layer's states in `is_input` to the last layer's states in `is_output`.
    pub fn compile(&self, is_input: &[bool], is_output: &[bool]) -> AdditionProgram {
        let mut input_count = 0;
        let mut registers = Vec::with_capacity(is_input.len());
        for &is_input in is_input {
            input_count += u32::from(is_input);
            registers.push(if is_input { input_count } else { 0 });
        }
        let mut additions = Vec::new();
        let mut factor_indices = Vec::new();
        let live_layers = self.mark_coreachable(is_output);
        for ((arcs, arc_factors), is_live) in
            self.steps.iter().zip(&self.factor_indices).zip(&live_layers[1..])
        {
            let mut next_registers = vec![0; is_live.len()];
            for (index, &[from, to]) in arcs.iter().enumerate().filter(|&(_, &[_, to])| is_live[to as usize])
            {
                let factor_index = arc_factors.get(index).copied().unwrap_or(0);
                next_registers[to as usize] = match [next_registers[to as usize], registers[from as usize]] {
                    [register, 0] => register,
                    [0, register] if factor_index == 0 => register,
                    operands => {
                        if factor_index != 0 {
                            factor_indices.resize(additions.len(), 0);
                            factor_indices.push(factor_index);
                        }
                        additions.push(operands);
                        input_count + additions.len() as u32
                    }
                };
            }
            registers = next_registers;
        }
        let outputs = registers.into_iter().zip(is_output).filter(|&(_, &is_output)| is_output);
        let output_registers = outputs.map(|(register, _)| register).collect();
        AdditionProgram { input_count: input_count as usize, additions, factor_indices, output_registers }
    }
}
