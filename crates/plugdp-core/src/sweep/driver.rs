//! The loop that runs any back end through the schedule of a plan.

use std::ops::ControlFlow;

use super::checkpoint::checkpoint_if_due;
use crate::backend::schedule::{self, ScheduleOp};
use crate::backend::{Backend, FinalStates, SweepContext};
use crate::error::Result;

/// Receives the final states of a sweep. For a strip it is called for each length, until it breaks.
pub type FinalStatesCallback<'a> = &'a mut dyn FnMut(FinalStates) -> ControlFlow<()>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SweepOutcome {
    Completed,
    StateLimitExceeded,
}

/// Runs `backend` to the end of the plan, or until a layer has more than `max_states`.
///
/// Checkpoints identify the back end by `max_states`, so it must be `Some` for the hashed sweep and `None` for the
/// block sweep.
pub fn run_schedule(
    context: SweepContext,
    mut backend: Box<dyn Backend + '_>,
    max_states: Option<usize>,
    on_final_states: FinalStatesCallback,
) -> Result<SweepOutcome> {
    let windows = backend.windows().to_vec();
    for op in schedule::build_schedule(context.plan, &windows) {
        match op {
            ScheduleOp::RunWindow(pair) => {
                if max_states.is_some_and(|max_states| backend.state_count() > max_states) {
                    return Ok(SweepOutcome::StateLimitExceeded);
                }
                let window = pair.window.clone();
                checkpoint_if_due(context, window.start, max_states, |sink| backend.write_checkpoint(sink))?;
                backend.run_window(pair)?;
                if context.runtime.observer.is_some()
                    && let Some(statistics) = backend.collect_statistics(window)
                {
                    context.runtime.report_statistics(|| statistics)?;
                }
            }
            ScheduleOp::SaveLayer => backend.save_layer()?,
            ScheduleOp::EmitAndRestore => {
                if on_final_states(backend.take_final_states()?).is_break() {
                    break;
                }
            }
        }
    }
    backend.close();
    Ok(SweepOutcome::Completed)
}
