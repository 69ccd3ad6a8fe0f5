//! Compiles windows into programs, index maps and gather plans. Nothing here depends on values.

mod class;
mod compiler;
mod gather_plan;
mod map_task;
mod pattern_table;
mod pattern_tables;
mod reverse_program;
mod split;
mod trace;
mod transition_graph;
mod window;
mod window_cache;

pub use class::ClassLayout;
pub use compiler::Compiler;
pub use gather_plan::{GatherPlan, OldGroup};
pub use pattern_table::MAX_PATTERN_LEN;
pub use pattern_tables::{PatternTables, TableKey};
pub use reverse_program::ReverseProgram;
pub use split::split_into_windows;
pub use trace::WindowTrace;
pub use transition_graph::TransitionGraph;
pub use window_cache::WindowCache;
