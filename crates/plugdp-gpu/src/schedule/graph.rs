//! Recovers the sums of a program from its operations. The program reuses registers to stay in a CPU's cache, which
//! would order sums that are independent.

use plugdp_kernel::{Op, Program, Register, TransitionWeight};

/// An input of the program, or a sum of earlier nodes.
pub type Node = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operand {
    pub source: Node,
    /// An index into the maps of the class. `None` is the identity.
    pub map: Option<u32>,
    pub degree_shift: u32,
}

impl Operand {
    pub fn identity(source: Node) -> Self {
        Self { source, map: None, degree_shift: 0 }
    }
}

/// Nodes in topological order, beginning with the inputs.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct SumGraph {
    pub input_count: usize,
    /// The register of each node, which determines its length. An unused input has none.
    pub registers: Vec<Option<Register>>,
    /// The sum in each output register.
    pub outputs: Vec<Node>,
    operand_ends: Vec<u32>,
    operands: Vec<Operand>,
}

impl SumGraph {
    pub fn new(program: &Program, weights: &[TransitionWeight]) -> Self {
        let input_count = program.inputs.len();
        let mut graph = Self {
            input_count,
            registers: program.inputs.clone(),
            operand_ends: vec![0; input_count],
            ..Self::default()
        };
        let mut nodes = vec![0; program.register_types.len()];
        for (input, register) in (0..).zip(&program.inputs) {
            if let Some(register) = register {
                nodes[*register as usize] = input;
            }
        }
        for &op in &program.ops {
            let get_operand = |register: Register| Operand::identity(nodes[register as usize]);
            let (to, base, term) = match op {
                Op::Clear { to } => (to, None, None),
                Op::Copy { to, from } => (to, None, Some(get_operand(from))),
                Op::Add { to, a, b } => (to, Some(a), Some(get_operand(b))),
                Op::Scatter { to, from, args } => {
                    let args = program.scatter_args[args as usize];
                    let degree_shift =
                        args.weight.map_or(0, |weight| weights[weight as usize].degree_shift as u32);
                    (to, Some(to), Some(Operand { map: args.map, degree_shift, ..get_operand(from) }))
                }
            };
            // The last sum has no reader yet, so an operation that overwrites it can extend it instead.
            let last_node = graph.registers.len() as Node - 1;
            let extends_last_sum = base == Some(to)
                && nodes[to as usize] == last_node
                && graph.is_sum(last_node)
                && term.is_none_or(|term| term.source != last_node);
            if !extends_last_sum {
                let base = base.map(get_operand);
                nodes[to as usize] = graph.push_sum(to);
                base.into_iter().for_each(|base| graph.push_operand(base));
            }
            term.into_iter().for_each(|term| graph.push_operand(term));
        }
        for (register, &node) in (0..).zip(&nodes[..program.output_register_count]) {
            let mut output = node;
            if !graph.is_sum(node) {
                output = graph.push_sum(register);
                graph.push_operand(Operand::identity(node));
            }
            graph.outputs.push(output);
        }
        graph
    }

    pub fn is_sum(&self, node: Node) -> bool {
        node as usize >= self.input_count
    }

    pub fn get_operands(&self, sum: Node) -> &[Operand] {
        let sum = sum as usize;
        &self.operands[self.operand_ends[sum - 1] as usize..self.operand_ends[sum] as usize]
    }

    /// The number of operands that read each node.
    pub fn count_uses(&self) -> Vec<u32> {
        let mut use_counts = vec![0; self.registers.len()];
        self.operands.iter().for_each(|operand| use_counts[operand.source as usize] += 1);
        use_counts
    }

    pub fn size_bytes(&self) -> usize {
        size_of_val(&self.registers[..])
            + size_of_val(&self.operand_ends[..])
            + size_of_val(&self.operands[..])
    }

    fn push_sum(&mut self, register: Register) -> Node {
        self.registers.push(Some(register));
        self.operand_ends.push(self.operands.len() as u32);
        self.registers.len() as Node - 1
    }

    fn push_operand(&mut self, operand: Operand) {
        self.operands.push(operand);
        self.operand_ends[self.registers.len() - 1] += 1;
    }
}
