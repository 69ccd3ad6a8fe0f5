//! How far the forecast of a problem can be trusted to reject it.

use plugdp_core::graph::Vertex;
use plugdp_core::plan::Plan;
use plugdp_core::runtime::settings::Sweep;

use super::forecast::Basis;
use super::resource_model::ResourceModel;
use super::subproblem::has_regular_growth;
use super::workload::Workload;
use crate::family::spec::ResolvedSpec;
use crate::problem::model::Model;

/// The most variables in a constraint that a subproblem is likely to keep: a cell and its neighbours on any lattice.
const MAX_LOCAL_VARIABLES: usize = 9;

/// Terminals this many rows or columns apart have no common neighbour.
const MIN_TERMINAL_DISTANCE: usize = 3;

/// How well the subproblems of a problem predict its memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predictability {
    /// The layers grow at a steady rate.
    Regular,
    /// The board is alike everywhere, but crossing links, constraints, component data or a bound make the rate drift.
    Drifting,
    /// Parts of the board that a subproblem omits may prune most states.
    Unknown,
}

impl Predictability {
    pub fn classify(workload: &Workload, plan: &Plan) -> Self {
        let model = workload.model;
        let is_block = || {
            let settings = workload.resolve_settings();
            workload.build_sweep_request(plan, &settings).predict_backend() == Sweep::Block
        };
        if has_regular_growth(model, &*workload.rule, plan)
            && !model.is_bounded()
            && !model.has_component_data()
            && !plan.has_constraints()
            && (is_plain_board(model) || is_block())
        {
            Self::Regular
        } else if is_homogeneous(workload) {
            Self::Drifting
        } else {
            Self::Unknown
        }
    }

    /// The factor by which `bytes`, the estimate of `resources`, must exceed a limit for the count to be rejected, or `None` if no factor suffices.
    pub fn find_rejection_margin(
        self,
        workload: &Workload,
        plan: &Plan,
        resources: &ResourceModel,
        bytes: f64,
    ) -> Option<f64> {
        let projection = &resources.projection;
        let extrapolation_factor = projection.extrapolation_factor.max(1.0);
        let rejection = &workload.parameters.rejection;
        let exponent = match self {
            Self::Regular if !is_plain_board(workload.model) && !projection.is_from_complete_runs => {
                return None;
            }
            Self::Regular if resources.basis == Basis::Close => {
                return Some(rejection.close_margin * extrapolation_factor.powf(rejection.close_exponent));
            }
            Self::Regular => rejection.estimate_exponent,
            Self::Drifting if projection.is_exponential => rejection.drifting_exponent,
            Self::Drifting | Self::Unknown => return None,
        };
        // Complete probes that agree on the rate bound the error more tightly than the distance does.
        let mut margin = extrapolation_factor.powf(exponent);
        if projection.is_from_complete_runs {
            // The values alone take 32 bits for each state.
            let value_bytes = size_of::<u32>() as f64 * projection.max_states / resources.rank_count;
            margin = margin
                .min(projection.error_factor.powi(2))
                .min(projection.state_error_factor.powi(2) * bytes / value_bytes);
        }
        // A subproblem omits most terminals, so the forecast of pairs is uncertain, but it has a lower bound.
        if self == Self::Drifting && has_only_scattered_pairs(workload.model, plan) {
            let min_states = rejection.min_pair_growth.powi(plan.frontier_width as i32);
            margin = margin.min((projection.max_states / min_states).max(1.0));
        }
        Some(rejection.estimate_margin * margin)
    }
}

/// Whether the problem is to link pairs in the plane, with no other option than a cover, and with terminals too far apart to
/// enclose a cell.
fn has_only_scattered_pairs(model: &Model, plan: &Plan) -> bool {
    let Model { options, terminals, .. } = model;
    let plain_options =
        ResolvedSpec { pairs: options.pairs.clone(), cover: options.cover, ..ResolvedSpec::EMPTY };
    if terminals.len() <= 2 || **options != plain_options || !plan.is_planar() || model.graph.is_directed {
        return false;
    }
    let cells = Vec::from_iter(model.vertex_index.cells());
    let are_distant = |a: Vertex, b: Vertex| {
        let [a, b] = [a, b].map(|vertex| cells[vertex as usize]);
        a.row.abs_diff(b.row).max(a.col.abs_diff(b.col)) >= MIN_TERMINAL_DISTANCE
    };
    terminals.iter().all(|&a| terminals.iter().all(|&b| a == b || are_distant(a, b)))
}

fn is_full_lattice(model: &Model) -> bool {
    model.board.graph().is_none() && !model.board.has_blocked_cells()
}

fn is_plain_board(model: &Model) -> bool {
    is_full_lattice(model) && model.terminals.len() <= 2
}

/// Whether every part of the board has about the conditions of its subproblems.
fn is_homogeneous(workload: &Workload) -> bool {
    let Workload { model, parameters, .. } = workload;
    let options = model.options;
    let vertex_count = model.graph.roles.len() as f64;
    let exception_count = model.terminals.len()
        + options.via.len()
        + options.root.len()
        + options.connect.len()
        + options.forbid.len()
        + options.require_edge.len()
        + options.forbid_edge.len();
    let min_size = parameters.rejection.min_size_per_vertex * vertex_count;
    is_full_lattice(model)
        && !model.has_custom_rule()
        && exception_count as f64 <= (parameters.rejection.max_exceptions_per_vertex * vertex_count).max(2.0)
        && options.constraints.is_empty()
        && model.graph.constraints.iter().all(|constraint| constraint.variables.len() <= MAX_LOCAL_VARIABLES)
        && options.max_size.is_none_or(|size| size as f64 >= min_size)
        && options.min_size.is_none_or(|size| size as f64 <= min_size)
        && !options.has_weight_bound()
}
