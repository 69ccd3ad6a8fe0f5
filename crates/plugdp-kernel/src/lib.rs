//! The inner loops of plugdp: programs, index maps, value arithmetic and SIMD execution.
//!
//! This crate knows no plan, rule or state. Its entry points, [`execute_batch`] and the methods of [`Arithmetic`],
//! are not generic, so each loop is compiled once, here.
//!
//! Use the `plugdp` crate instead. Everything here may change in any release.

#![allow(missing_docs)]

mod arithmetic;
mod batch;
mod compiler;
mod interpreter;
mod number;
mod parallel;
mod prime_lanes;
mod products;
mod program;
mod simd;
mod transpose;
mod word;

pub use arithmetic::{Arithmetic, NumberType, StateArc, widen};
pub use batch::{
    Batch, BlockLayout, Buffer, Direction, GatherIndices, GroupValues, InputSource, LANE_COUNTS, MAX_LANES,
    PAGE_WORDS, Scratch, Source, ValueFormat, execute_batch, write_to_pages,
};
pub use compiler::{Dataflow, Node, Operand};
pub use interpreter::KernelContext;
pub use number::{
    LIMB_BITS, MAX_SCORE_LIMBS, RoundUpFactor, RoundUpFloat, SET_WORD_BITS, ScaledFloat, TransitionWeight,
    encode_residue_factor,
};
pub use parallel::Parallelism;
pub use prime_lanes::{LaneResidues, PrimeLanes};
pub use products::{Product, ProductSums};
pub use program::{BoundProgram, IndexMap, MapId, Op, Program, Register, ScatterArgs};
