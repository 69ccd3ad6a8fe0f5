//! The inputs of a sweep, as a caller gives them.

use std::sync::Arc;

use crate::backend::checkpoint::CheckpointContext;
use crate::backend::{DeviceRequest, SweepContext};
use crate::error::{Error, Message, Parameter, Result};
use crate::message;
use crate::plan::{Plan, Step};
use crate::rule::{Choice, Rule};
use crate::runtime::Runtime;
use crate::runtime::cache::RuleCache;
use crate::runtime::cluster::Communicator;
use crate::runtime::memory::format_width_hint;
use crate::runtime::settings::Settings;
use crate::runtime::statistics::{Clock, WindowObserver};
use crate::state::packing::Packing;
use crate::value::{Accumulator, BigCount};

/// What to sweep, and with which resources.
#[derive(Clone, Copy)]
pub struct SweepRequest<'a> {
    pub plan: &'a Plan,
    pub rule: &'a Arc<dyn Rule>,
    pub settings: &'a Settings,
    /// The memory that the caller uses throughout the sweep, such as the graph and the plan.
    pub caller_bytes: usize,
    /// The compiled windows that sweeps with the same rule share.
    pub cache: Option<&'a RuleCache>,
    /// The ranks that share a block sweep.
    pub communicator: Communicator<'a>,
    /// The record that the root rank broadcasts to start a block sweep on the other ranks.
    pub start_message: &'a [u64],
    /// Requires that [`Self::find_cpu_fallback_reason`] finds none, and a value that consists of residues.
    pub device: Option<DeviceRequest<'a>>,
    pub checkpoint_context: Option<&'a CheckpointContext<'a>>,
    pub observer: Option<WindowObserver<'a>>,
    /// The clock for the statistics of windows.
    pub clock: Option<Clock<'a>>,
}

impl<'a> SweepRequest<'a> {
    /// A request for a single process, with no cache, checkpoint or observer.
    pub fn new(plan: &'a Plan, rule: &'a Arc<dyn Rule>, settings: &'a Settings, caller_bytes: usize) -> Self {
        Self {
            plan,
            rule,
            settings,
            caller_bytes,
            cache: None,
            communicator: Communicator::default(),
            start_message: &[],
            device: None,
            checkpoint_context: None,
            observer: None,
            clock: None,
        }
    }

    /// Calls `work` with the context of a forward sweep that computes `value`.
    pub(crate) fn with_context<T>(self, value: &dyn Accumulator, work: impl FnOnce(SweepContext) -> T) -> T {
        let memory_hint = || self.format_memory_hint(value);
        let runtime = self.new_runtime(value, &memory_hint);
        work(SweepContext {
            plan: self.plan,
            rule: self.rule,
            packing: Packing::for_plan(self.rule.shape(), self.plan),
            is_weighted: &|step: &Step, choice: &Choice| value.is_weighted(step, choice),
            fits_u32: value.fits_u32(),
            is_reversible: false,
            cache: self.cache.map(|cache| (cache, value.weight_cache_key())),
            communicator: self.communicator,
            device: self.device,
            checkpoint_context: self.checkpoint_context,
            runtime: &runtime,
        })
    }

    fn new_runtime(
        self,
        value: &dyn Accumulator,
        memory_hint: &'a (dyn Fn() -> Message + Sync),
    ) -> Runtime<'a> {
        let mut runtime = Runtime::new(self.settings, self.caller_bytes, memory_hint);
        runtime.observer = self.observer;
        runtime.clock = self.clock;
        // Counts grow by about 0.7 bits a step, and the cost of a step is proportional to their width.
        let costs = self.plan.costs.iter().zip(0_u32..);
        runtime.set_step_costs(
            costs.map(|(&cost, position)| cost * value.get_words_per_value(position * 7 / 10 + 8) as f64),
        );
        runtime
    }

    fn format_memory_hint(self, value: &dyn Accumulator) -> Message {
        let mut hint = Message::from(format_width_hint(self.plan.frontier_width));
        let size_count = value.coefficient_count();
        if size_count > 1 {
            hint = hint
                .append(format!(", or track fewer than {size_count} values with a tighter bound or none"));
        }
        if self.plan.strip.is_some()
            && value.get_words_per_value(64) == BigCount.get_words_per_value(64) * size_count
        {
            hint = message![hint, ", or count with ", Parameter::Modulus, ", which keeps numbers short"];
        }
        message![hint, ", or raise ", Parameter::Memory]
    }
}

/// The maximum number of live vertices at one step.
pub fn max_live_vertices(rule: &dyn Rule) -> usize {
    Packing::max_live_vertices(rule.shape())
}

/// Whether the states of `plan` have room for its auxiliary bits.
pub fn fits_auxiliary_bits(rule: &dyn Rule, plan: &Plan) -> bool {
    Packing::for_plan(rule.shape(), plan).fits_state()
}

/// Returns `plan` if there is one and its states can be packed for `rule`. `min_found_width` is the smallest frontier
/// width that the order search found.
pub fn validate_plan(rule: &dyn Rule, plan: Option<Plan>, min_found_width: Option<usize>) -> Result<Plan> {
    let packing = Packing::new(rule.shape(), 0);
    if let Some(plan) = plan
        && plan.steps.iter().all(|step| packing.fits_step(step))
        && fits_auxiliary_bits(rule, &plan)
    {
        return Ok(plan);
    }
    let max_width = max_live_vertices(rule) - 2;
    let cause = match min_found_width {
        None => format!("every sweep has a frontier width above {max_width}, the limit for this family"),
        Some(width) if width > max_width => {
            format!(
                "the smallest frontier width found is {width}, and the limit for this family is {max_width}"
            )
        }
        Some(_) => {
            let max_neighbour_count = Step::MAX_SITES - 1;
            return Err(Error::too_large(format!(
                "too large: in every order found, some vertex has over {} edges to vertices that follow it, or more such \
                 neighbours than this family allows, which is at most {max_neighbour_count}; merge parallel edges, or remove edges",
                u16::MAX
            )));
        }
    };
    Err(Error::too_large(format!(
        "too large: {cause}; the work grows exponentially with the frontier width, so reduce the width"
    )))
}
