//! Runs the block sweep of plugdp on a GPU, through wgpu and Vulkan.
//!
//! This crate implements [`Device`](plugdp_core::runtime::device::Device). It receives the same programs and index
//! maps as the CPU's kernel, and knows no plan, rule or state.
//!
//! ```text
//! adapter, layout < memory, kernel < schedule, maps < window < batch < sweep
//! ```
//!
//! Use the `plugdp` crate with its `gpu` feature instead. Everything here may change in any release.

#![allow(missing_docs)]

mod adapter;
mod allocator;
mod batch;
mod kernel;
mod layout;
mod maps;
mod memory;
mod parameters;
mod schedule;
mod sweep;
mod window;

pub use adapter::Gpu;
pub use parameters::GpuParameters;
