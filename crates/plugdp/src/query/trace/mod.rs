//! Traces the sweep of a small board in the textbook notation for plug DP.

mod layers;
mod notation;
