//! Accumulators: what a sweep computes over the solutions.
//!
//! An [`Accumulator`] selects an [`Arithmetic`] of the kernel crate, assigns weights to choices and decodes the
//! result. It knows nothing about states, and contains no inner loop.

mod accumulator;
mod array;
mod count;
mod degree;
mod evaluation;
mod factors;
mod grading;
mod max_plus;
mod polynomial;
mod probability;
mod product;
mod score_floor;
mod support;
mod weighted_bound;
mod weighted_residue;

pub use plugdp_kernel::{Arithmetic, RoundUpFloat, StateArc, TransitionWeight};

pub use accumulator::Accumulator;
pub use array::ValueArray;
pub use count::{BigCount, Residue};
pub use degree::DegreeMetric;
pub use evaluation::PointPowers;
pub use factors::{Factors, ReducedFactors};
pub use grading::{DegreeFilter, DegreeWeights, Grading, PlanGrading};
pub use max_plus::{MaxPlus, MaxPlusCount};
pub use polynomial::TruncatedPolynomial;
pub use probability::ProbabilitySum;
pub use product::{ProductSums, find_scale_bits};
pub use score_floor::ScoreFloor;
pub use support::Support;
pub use weighted_bound::WeightedBound;
pub use weighted_residue::{ResidueFactors, WeightedResidue};
