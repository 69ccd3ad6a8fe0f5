//! Runs the block sweep backwards: a dry run records its structure, and its programs are then transposed.

mod block_tape;
mod recording;
mod replay;

pub use block_tape::BlockTape;
