//! Compiles a dataflow graph of block sums into a [`Program`] with few registers.

use crate::program::{Op, Program, Register, ScatterArgs};

/// A block in a [`Dataflow`]: an input, or a sum of earlier nodes.
pub type Node = u32;

/// One operand of a sum.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub source: Node,
    pub args: ScatterArgs,
}

struct NodeData {
    block_type: u32,
    /// The end of the node's range in [`Dataflow::operands`].
    operand_end: u32,
}

/// Nodes in topological order. All inputs must be added before the first sum.
#[derive(Default)]
pub struct Dataflow {
    input_count: usize,
    nodes: Vec<NodeData>,
    operands: Vec<Operand>,
}

impl Dataflow {
    #[inline]
    pub fn add_input(&mut self, block_type: u32) -> Node {
        self.input_count += 1;
        self.push_node(block_type)
    }

    /// `operands` must not be empty. A sum of one identity operand adds no node, and returns that operand's source.
    #[inline]
    pub fn add_sum(&mut self, block_type: u32, operands: &[Operand]) -> Node {
        if let [operand] = operands
            && operand.args.is_identity()
        {
            return operand.source;
        }
        self.operands.extend(operands.iter().copied());
        self.push_node(block_type)
    }

    #[inline]
    fn push_node(&mut self, block_type: u32) -> Node {
        self.nodes.push(NodeData { block_type, operand_end: self.operands.len() as u32 });
        self.nodes.len() as Node - 1
    }

    fn get_operands(&self, sum: usize) -> &[Operand] {
        &self.operands[self.nodes[sum - 1].operand_end as usize..self.nodes[sum].operand_end as usize]
    }

    /// The number of uses of each node. It is 0 for the nodes on which no output depends.
    fn count_uses(&self, outputs: &[Node]) -> Vec<u32> {
        let mut use_counts = vec![0; self.nodes.len()];
        for &node in outputs {
            use_counts[node as usize] += 1;
        }
        for sum in (self.input_count..self.nodes.len()).rev() {
            if use_counts[sum] > 0 {
                for operand in self.get_operands(sum) {
                    use_counts[operand.source as usize] += 1;
                }
            }
        }
        use_counts
    }

    /// The program that computes the nodes `outputs`.
    pub fn compile(&self, outputs: &[Node]) -> Program {
        let mut use_counts = self.count_uses(outputs);
        let mut allocator = RegisterAllocator::default();
        let mut node_registers = vec![0; self.nodes.len()];
        let mut program = Program {
            ops: Vec::with_capacity(self.operands.len()),
            inputs: vec![None; self.input_count],
            ..Program::default()
        };
        for input in (0..self.input_count).filter(|&input| use_counts[input] > 0) {
            node_registers[input] = allocator.allocate(self.nodes[input].block_type);
            program.inputs[input] = Some(node_registers[input]);
        }

        let mut operands = Vec::new();
        for sum in self.input_count..self.nodes.len() {
            if use_counts[sum] == 0 {
                continue;
            }
            operands.clear();
            operands.extend_from_slice(self.get_operands(sum));
            operands.sort_unstable_by_key(|operand| {
                (!operand.args.is_identity(), use_counts[operand.source as usize])
            });
            let get_register = |operand: &Operand| node_registers[operand.source as usize];
            // On its last use, an identity operand passes its register on to the sum.
            let is_in_place = operands[0].args.is_identity() && use_counts[operands[0].source as usize] == 1;
            let to = if is_in_place {
                get_register(&operands[0])
            } else {
                allocator.allocate(self.nodes[sum].block_type)
            };

            let identity_count = operands.partition_point(|operand| operand.args.is_identity());
            let ops = &mut program.ops;
            match &operands[..identity_count] {
                [] => ops.push(Op::Clear { to }),
                [_] if is_in_place => {}
                [operand] => ops.push(Op::Copy { to, from: get_register(operand) }),
                [a, b, others @ ..] => {
                    ops.push(Op::Add { to, a: get_register(a), b: get_register(b) });
                    ops.extend(others.iter().map(|operand| Op::Add { to, a: to, b: get_register(operand) }));
                }
            }
            for operand in &operands[identity_count..] {
                ops.push(Op::Scatter {
                    to,
                    from: get_register(operand),
                    args: program.scatter_args.len() as u32,
                });
                program.scatter_args.push(operand.args);
            }

            for operand in &operands[usize::from(is_in_place)..] {
                use_counts[operand.source as usize] -= 1;
                if use_counts[operand.source as usize] == 0 {
                    allocator.release(get_register(operand));
                }
            }
            node_registers[sum] = to;
        }

        program.outputs = outputs.iter().map(|&node| node_registers[node as usize]).collect();
        renumber_registers(&mut program, &allocator.register_types);
        program
    }
}

/// Numbers the output registers first, in the order of the outputs, so that the result is contiguous in memory.
fn renumber_registers(program: &mut Program, old_types: &[u32]) {
    let mut new_registers = vec![None; old_types.len()];
    let mut new_types = Vec::with_capacity(old_types.len());
    let mut renumber = |register: &mut Register| {
        *register = *new_registers[*register as usize].get_or_insert_with(|| {
            new_types.push(old_types[*register as usize]);
            new_types.len() as Register - 1
        });
    };
    program.outputs.iter_mut().for_each(&mut renumber);
    program.inputs.iter_mut().flatten().for_each(&mut renumber);
    for op in &mut program.ops {
        match op {
            Op::Clear { to } => renumber(to),
            Op::Copy { to, from } | Op::Scatter { to, from, .. } => {
                [to, from].into_iter().for_each(&mut renumber)
            }
            Op::Add { to, a, b } => [to, a, b].into_iter().for_each(&mut renumber),
        }
    }
    program.register_types = new_types;
    program.output_register_count = program.outputs.iter().max().map_or(0, |&last| last as usize + 1);
}

/// Reuses the most recently released register of a block type, which is the most likely to be in cache.
#[derive(Default)]
struct RegisterAllocator {
    register_types: Vec<u32>,
    free_lists: Vec<Vec<Register>>,
}

impl RegisterAllocator {
    fn allocate(&mut self, block_type: u32) -> Register {
        self.free_lists.get_mut(block_type as usize).and_then(Vec::pop).unwrap_or_else(|| {
            self.register_types.push(block_type);
            self.register_types.len() as Register - 1
        })
    }

    fn release(&mut self, register: Register) {
        let block_type = self.register_types[register as usize] as usize;
        if self.free_lists.len() <= block_type {
            self.free_lists.resize_with(block_type + 1, Vec::new);
        }
        self.free_lists[block_type].push(register);
    }
}
