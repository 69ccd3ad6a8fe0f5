//! Divides the program of a class among workgroups, so that most additions happen in workgroup memory.
//!
//! A group seldom fits workgroup memory, but a few consecutive steps connect only a few of its blocks. So a program
//! runs in *stages*, one dispatch each. A stage has independent *tiles*, one workgroup each. A tile loads some blocks,
//! sums them in *levels* with a barrier after each, and stores what later stages need. A sum that fits no tile is
//! sliced among many workgroups, and reads its operands from device memory.
//!
//! A tile runs in several *lanes* at once if it is small. Each lane is one plane of one group.

mod encode;
mod graph;
mod slots;
mod stage;

pub use encode::{Schedule, build_schedule};
pub use graph::SumGraph;
