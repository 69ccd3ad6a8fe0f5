//! The number types: addition and weighting of `L` independent numbers at once.

mod big_count;
mod degree_set;
mod float;
mod interface;
mod max_plus;
mod residue;
mod residue_pair;
mod round_up_factor;
mod round_up_float;
mod weighted;

pub use big_count::{BigCount, LIMB_BITS, find_max_bit_length};
pub use degree_set::{DegreeSet, SET_WORD_BITS};
pub use float::{Float, ScaledFloat, WideFloat};
pub use interface::{Fixed, Lanes, Number, TransitionWeight, add_shifted, as_lanes};
pub use max_plus::{MAX_SCORE_LIMBS, MaxPlus, WideMaxPlus};
pub use residue::{Residue, encode_residue_factor};
pub use residue_pair::ResiduePair;
pub use round_up_factor::RoundUpFactor;
pub use round_up_float::RoundUpFloat;
pub use weighted::Weighted;
