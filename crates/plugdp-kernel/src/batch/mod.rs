//! Runs a program on a *batch* of groups, one group in each lane, in either direction.

mod buffer;
mod executor;
mod gather;
mod indices;

pub use buffer::{Buffer, PAGE_WORDS, write_to_pages};
pub use executor::{Direction, GroupValues, LANE_COUNTS, MAX_LANES, Scratch, execute_batch};
pub use gather::{Source, ValueFormat};
pub use indices::{Batch, BlockLayout, GatherIndices, InputSource};
