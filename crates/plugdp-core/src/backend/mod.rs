//! The interface between the back ends (`block`, `hashed`, `joined`) and the code that runs them (`sweep`, `backward`).

pub mod checkpoint;
mod context;
mod forward;
mod layer_cache;
mod marginals;
pub mod schedule;
mod tape;
mod traversal;

pub use context::{DeviceRequest, SweepContext};
pub use forward::{Backend, FinalStates};
pub use layer_cache::{LayerCacheParameters, RecomputingLayerCache};
pub use marginals::MarginalAccumulator;
pub use tape::{LayerBuffers, MarginalSink, State, Tape};
pub use traversal::{Extension, Node, ScoreFunction, Traversal, VisitExtension};
