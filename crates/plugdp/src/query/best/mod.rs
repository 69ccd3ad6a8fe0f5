//! The queries for optimal solutions.

mod bounded;
mod optimum;
