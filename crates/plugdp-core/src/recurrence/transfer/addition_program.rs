//! Linear maps with integer coefficients, as straight-line programs of additions.

use super::semiring::Semiring;

/// Register 0 holds zero, the next registers hold the inputs, and each addition writes one more. Most arcs lead to a
/// state with no other predecessor, and need no addition.
pub struct AdditionProgram {
    pub(super) input_count: usize,
    /// The operand registers of each addition.
    pub(super) additions: Vec<[u32; 2]>,
    /// The index of the factor of each addition's second operand. Missing ones are 0, for the factor 1.
    pub(super) factor_indices: Vec<u16>,
    pub(super) output_registers: Vec<u32>,
}

impl AdditionProgram {
    /// Replaces `vector` by its image. `registers` is a scratch buffer.
    pub fn apply(&self, vector: &mut Vec<u64>, registers: &mut Vec<u64>, semiring: &impl Semiring) {
        registers.resize(self.register_count().max(registers.len()), 0);
        registers[0] = 0;
        registers[1..=self.input_count].copy_from_slice(vector);
        let (weighted, unweighted) = self.additions.split_at(self.factor_indices.len());
        for (index, &[a, b]) in weighted.iter().enumerate() {
            let operand = self.apply_factor(index, registers[b as usize], semiring);
            registers[1 + self.input_count + index] = semiring.add(registers[a as usize], operand);
        }
        for (target, &[a, b]) in (1 + self.input_count + weighted.len()..).zip(unweighted) {
            registers[target] = semiring.add(registers[a as usize], registers[b as usize]);
        }
        vector.clear();
        vector.extend(self.output_registers.iter().map(|&register| registers[register as usize]));
    }

    /// The coefficient of each input in the first output, computed by the transposed program.
    pub fn first_row(&self, semiring: &impl Semiring) -> Vec<u64> {
        let mut registers = vec![0; self.register_count()];
        registers[self.output_registers[0] as usize] = semiring.one();
        for (index, &[a, b]) in self.additions.iter().enumerate().rev() {
            let coefficient = registers[1 + self.input_count + index];
            for (operand, summand) in [(a, coefficient), (b, self.apply_factor(index, coefficient, semiring))]
            {
                registers[operand as usize] = semiring.add(registers[operand as usize], summand);
            }
        }
        registers[1..=self.input_count].to_vec()
    }

    /// `value` times the factor of the addition at `index`.
    #[inline(always)]
    fn apply_factor(&self, index: usize, value: u64, semiring: &impl Semiring) -> u64 {
        match self.factor_indices.get(index) {
            None | Some(0) => value,
            Some(&factor_index) => semiring.multiply(factor_index, value),
        }
    }

    /// The memory of the program and of one execution.
    pub fn bytes(&self) -> usize {
        2 * size_of::<u64>() * (self.register_count() + self.output_registers.len())
    }

    fn register_count(&self) -> usize {
        1 + self.input_count + self.additions.len()
    }
}
