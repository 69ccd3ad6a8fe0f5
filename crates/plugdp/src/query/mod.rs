//! The queries on a problem. Each module adds its methods to [`Problem`](crate::Problem).

mod best;
mod context;
pub mod count;
mod decode;
mod distribution;
mod fixed_choices;
mod inspect;
mod lookup;
mod marginals;
pub mod reliability;
mod sample;
mod series;
mod trace;
