//! Linear recurrences of a strip's counts: derived from its transfer matrix, proven, and evaluated at distant terms.

mod berlekamp_massey;
mod dependence;
mod exact;
mod growth;
mod linear_recurrence;
mod query;
mod ring;
mod term;
pub mod transfer;

pub use dependence::DependenceSearch;
pub use growth::estimate_count_bits;
pub use linear_recurrence::Recurrence;
