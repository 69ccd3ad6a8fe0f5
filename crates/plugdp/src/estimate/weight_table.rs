//! Rejects early a table of weights that neither fits the memory limit nor can be interpolated.

use plugdp_core::error::{ErrorKind, Parameter, Result};
use plugdp_core::message;
use plugdp_core::runtime::memory::MemoryBudget;
use plugdp_core::runtime::settings::Settings;
use plugdp_core::sweep::{self, SweepRequest};
use plugdp_core::value::Support;

use super::precheck::overestimate_states;
use crate::problem::model::Model;
use crate::statistic::layout::DegreeLayout;

/// With fewer coefficients, the keys of the states would be a large part of the probe's memory.
const MIN_COEFFICIENT_COUNT: usize = 1 << 12;

/// The probe has one bit for each count of at least 32 bits. Half of that ratio is left as a margin.
const MEMORY_DIVISOR: u64 = 16;

/// What the probe may use beyond its part of the limit.
const FIXED_PROBE_BYTES: usize = 32 << 20;

/// No forecast knows how many states a bound prunes. So this runs the sweep itself, with a bit instead of each count,
/// in a fraction of the memory.
pub fn precheck_weight_table(model: &Model, layout: &DegreeLayout, request: SweepRequest) -> Result<()> {
    let Some(scale) = model.find_excessive_scale(layout) else { return Ok(()) };
    let budget = MemoryBudget::new(request.settings.memory, model.bytes);
    let value_bytes = (layout.coefficient_count() * size_of::<u64>()) as f64;
    if layout.coefficient_count() < MIN_COEFFICIENT_COUNT
        || budget.fits((overestimate_states(request.rule.shape(), request.plan) * value_bytes) as usize)
    {
        return Ok(());
    }
    let probe_bytes = budget.limit_bytes() / MEMORY_DIVISOR + budget.with_overhead(FIXED_PROBE_BYTES);
    let settings =
        Settings { memory: Some(probe_bytes.min(budget.limit_bytes())), ..request.settings.for_subquery() };
    let support = Support { grading: layout.grading.bind(request.plan), max_degree: layout.max_degree };
    match sweep::sum_accepted(SweepRequest::new(request.plan, request.rule, &settings, model.bytes), &support)
    {
        Err(error) if error.kind() == ErrorKind::TooLarge => {
            Err(scale.too_fine_error(layout).with_hint(message!["raise ", Parameter::Memory]))
        }
        result => result.map(drop),
    }
}
