//! Programs: straight-line operations on registers, each of which holds one block of values.

use std::ops::Range;

pub type Register = u32;

/// An index into [`KernelContext::maps`](crate::KernelContext::maps).
pub type MapId = u32;

/// A sparse 0-1 matrix between two blocks, as `[source index, target index]` pairs.
pub type IndexMap = Vec<[u32; 2]>;

/// How the values of an operand are moved and weighted before they are added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScatterArgs {
    /// An index into [`BoundProgram::map_ids`]. `None` is the identity map.
    pub map: Option<u32>,
    /// An index into [`KernelContext::weights`](crate::KernelContext::weights). `None` is the unit weight.
    pub weight: Option<u32>,
    /// Whether the map is applied from target to source.
    pub is_transposed: bool,
}

impl ScatterArgs {
    #[inline]
    pub fn is_identity(&self) -> bool {
        self.map.is_none() && self.weight.is_none()
    }
}

/// An operation on whole blocks.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    /// `to = 0`
    Clear { to: Register },
    /// `to = from`
    Copy { to: Register, from: Register },
    /// `to = a + b`
    Add { to: Register, a: Register, b: Register },
    /// `to[j] += weight * from[i]` for each pair `[i, j]` of the map. `args` indexes [`Program::scatter_args`].
    Scatter { to: Register, from: Register, args: u32 },
}

impl Op {
    pub(crate) fn get_target(self) -> Register {
        let (Self::Clear { to } | Self::Copy { to, .. } | Self::Add { to, .. } | Self::Scatter { to, .. }) =
            self;
        to
    }
}

/// The work of one window on one group. It contains no block sizes, maps or weights, so many groups share it.
#[derive(Default)]
pub struct Program {
    pub ops: Vec<Op>,
    pub scatter_args: Vec<ScatterArgs>,
    /// The block type of each register. Blocks of one type are equally long.
    pub register_types: Vec<u32>,
    /// The register of each input, or `None` if no output depends on that input.
    pub inputs: Vec<Option<Register>>,
    /// The register of each output. Equal outputs may share a register.
    pub outputs: Vec<Register>,
    /// The outputs occupy the registers `0..output_register_count`.
    pub output_register_count: usize,
}

impl Program {
    pub fn size_bytes(&self) -> usize {
        size_of_val(&self.ops[..])
            + size_of_val(&self.scatter_args[..])
            + size_of_val(&self.register_types[..])
            + size_of_val(&self.inputs[..])
            + size_of_val(&self.outputs[..])
    }
}

/// A program with the block sizes and index maps of one class of groups.
#[derive(Clone, Copy)]
pub struct BoundProgram<'a> {
    pub program: &'a Program,
    /// Register `i` holds the values `offsets[i]..offsets[i + 1]`.
    pub offsets: &'a [u32],
    pub map_ids: &'a [MapId],
}

impl BoundProgram<'_> {
    /// The number of values in the output registers.
    #[inline]
    pub fn output_len(&self) -> usize {
        self.offsets[self.program.output_register_count] as usize
    }

    /// The number of values in all registers.
    #[inline]
    pub fn scratch_len(&self) -> usize {
        self.offsets[self.offsets.len() - 1] as usize
    }

    #[inline(always)]
    pub(crate) fn get_word_range(&self, register: Register, words_per_value: usize) -> Range<usize> {
        let register = register as usize;
        self.offsets[register] as usize * words_per_value
            ..self.offsets[register + 1] as usize * words_per_value
    }
}
