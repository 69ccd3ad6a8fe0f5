//! The backward pass over a tree, which gives the sum over the solutions that make each choice.

use plugdp_kernel::ScaledFloat;

use super::layers::TreeLayers;
use crate::backend::{MarginalAccumulator, MarginalSink};
use crate::error::Result;
use crate::hashed::with_weights;
use crate::plan::TreeOp;
use crate::value::{ProductSums, StateArc, ValueArray};

impl<const W: usize> TreeLayers<'_, W> {
    /// As [`Traversal::accumulate_products`](crate::backend::Traversal::accumulate_products).
    pub fn accumulate_products(
        &mut self,
        accumulator: &MarginalAccumulator,
        sink: MarginalSink,
    ) -> Result<()> {
        let words_per_value = self.accepted_value.len();
        let final_indices = 0..self.layers[self.layers.len() - 1].states.len() as u32;
        let words = final_indices.flat_map(|index| {
            let mask = if self.is_accepted(index) { u64::MAX } else { 0 };
            self.accepted_value.iter().map(move |word| word & mask)
        });
        // The backward values of each open branch.
        let mut stack = vec![ValueArray { words_per_value, words: words.collect() }];
        for (op, tree_op) in self.tree.ops.iter().enumerate().rev() {
            let mut next_values = stack.pop().expect("each operation is in a branch");
            match tree_op {
                TreeOp::Fork => {}
                &TreeOp::Step(position) => {
                    stack.push(self.step_backward(op, position, &mut next_values, accumulator, sink)?)
                }
                TreeOp::Join(join) => stack.extend(self.join_backward(op, join.left_op, &next_values)?),
            }
        }
        Ok(())
    }

    /// The backward values before a step, from those after it. It also emits the sums of its choices.
    fn step_backward(
        &mut self,
        op: usize,
        position: usize,
        next_values: &mut ValueArray,
        accumulator: &MarginalAccumulator,
        sink: MarginalSink,
    ) -> Result<ValueArray> {
        let value = self.value;
        let mut values = ValueArray::default();
        self.for_each_arc_batch(op, &list_nonzero_indices(next_values), &mut |forward, arcs| {
            let transitions = &forward.transition_caches[&forward.context.plan.sequence[position]];
            let forward_values = &forward.layers[op - 1].values;
            let mut sums = vec![ScaledFloat::ZERO; transitions.transitions.len()];
            with_weights(value, position, transitions, arcs.len(), &mut |get_weight| {
                for &StateArc { from, to, transition } in arcs {
                    let [forward_value, backward_value] =
                        [forward_values.get(from as usize), next_values.get(to as usize)];
                    accumulator.accumulate_values(
                        &mut sums[transition as usize],
                        forward_value,
                        backward_value,
                        &get_weight(transition),
                    );
                }
                let reversed_arcs =
                    Vec::from_iter(arcs.iter().map(|&arc| StateArc { from: arc.to, to: arc.from, ..arc }));
                next_values.sum_along_arcs(
                    value,
                    &reversed_arcs,
                    get_weight,
                    forward_values.len(),
                    &mut values,
                );
            });
            for (transition, sum) in transitions.transitions.iter().zip(sums) {
                sink(position, &transition.choice, sum);
            }
            Ok(())
        })?;
        Ok(values)
    }

    /// The backward values of the left and the right side of a join, from those after it.
    fn join_backward(
        &mut self,
        op: usize,
        left_op: usize,
        next_values: &ValueArray,
    ) -> Result<[ValueArray; 2]> {
        let mut sums = [(); 2].map(|()| ProductSums::new(self.value, self.accepted_value.len()));
        self.for_each_arc_batch(op, &list_nonzero_indices(next_values), &mut |forward, arcs| {
            for &StateArc { from: left, to, transition: right } in arcs {
                let backward_value = next_values.get(to as usize);
                sums[0].add_product(left, backward_value, forward.layers[op - 1].values.get(right as usize));
                sums[1].add_product(right, backward_value, forward.layers[left_op].values.get(left as usize));
            }
            Ok(())
        })?;
        Ok(sums.map(ProductSums::finish))
    }
}

fn list_nonzero_indices(values: &ValueArray) -> Vec<u32> {
    (0..values.len() as u32)
        .filter(|&index| values.get(index as usize).iter().any(|&word| word != 0))
        .collect()
}
