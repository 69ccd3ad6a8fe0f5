//! Extrapolates the layer sizes of probes to a larger plan.

use plugdp_core::plan::{Plan, find_max_cost};
use plugdp_core::sweep::WindowStatistics;

use super::parameters::GrowthParameters;
use super::probe::Probe;
use super::subproblem::total_cost;

/// The most windows in a projection. A longer plan gets longer windows.
const MAX_WINDOWS: usize = 4096;

/// The predicted windows of a plan.
pub struct Projection {
    pub windows: Vec<WindowStatistics>,
    pub max_states: f64,
    /// The ratio of `max_states` to that of the largest probe.
    pub extrapolation_factor: f64,
    /// Whether it is based on a complete sweep of the plan itself, or on complete sweeps of two subproblems.
    pub is_from_complete_runs: bool,
    /// An estimated bound on the factor by which the memory is off, if it is from complete runs.
    pub error_factor: f64,
    /// The same for the states alone, whose growth is steadier than that of programs and tables.
    pub state_error_factor: f64,
    /// Whether the states of the probes grow as a substantial power of their cost, so that the extrapolation holds.
    pub is_exponential: bool,
    /// The time for compilation and pattern tables.
    pub setup_seconds: f64,
}

pub struct GrowthModel<'a> {
    pub parameters: &'a GrowthParameters,
    /// The exponent to assume if the probes show no growth.
    pub default_exponent: f64,
    /// The factor for `default_exponent` and `parameters.max_exponent`.
    pub excess_exponent: f64,
    /// Whether a layer is split into many groups, whose overhead per state vanishes as the layer grows.
    pub has_many_groups: bool,
    pub has_component_data: bool,
    /// The fewest states to assume in the largest layer.
    pub min_states: f64,
}

/// The maximum of each figure over some windows, and of the plan's estimated cost up to the last of them.
#[derive(Clone, Copy)]
struct Peak {
    cost: f64,
    states: f64,
    word_bytes: f64,
    other_bytes: f64,
}

impl Peak {
    fn new(plan: &Plan, windows: &[WindowStatistics]) -> Self {
        let find_max = |figure: fn(&WindowStatistics) -> f64| windows.iter().map(figure).fold(1.0, f64::max);
        Self {
            cost: find_max_cost(&plan.costs[..windows.last().map_or(0, |window| window.position)]),
            states: find_max(|window| window.state_count),
            word_bytes: find_max(|window| window.word_bytes),
            other_bytes: find_max(|window| window.other_bytes),
        }
    }

    /// Whether `self` is far enough below `larger` for a growth rate to be fitted to the two.
    fn is_well_below(&self, larger: &Self) -> bool {
        self.cost * 2.0 < larger.cost && self.states < larger.states
    }

    /// The same peak with at least `min_states`, whose values take as many bytes each.
    fn raise_to(self, min_states: f64) -> Self {
        let states = self.states.max(min_states);
        Self { states, word_bytes: self.word_bytes * states / self.states, ..self }
    }

    fn total_bytes(&self) -> f64 {
        self.word_bytes + self.other_bytes
    }
}

impl GrowthModel<'_> {
    /// `probes` must be in increasing order of size, and not empty.
    pub fn project(&self, probes: &[Probe], plan: &Plan) -> Projection {
        let last = &probes[probes.len() - 1];
        if last.is_complete && std::ptr::eq(last.plan, plan) {
            return Projection {
                windows: last.windows.clone(),
                max_states: last.max_states(),
                extrapolation_factor: 1.0,
                is_from_complete_runs: true,
                error_factor: 1.0,
                state_error_factor: 1.0,
                is_exponential: true,
                setup_seconds: last.setup_seconds(),
            };
        }
        let mut peaks =
            Vec::from_iter(probes.iter().rev().map(|probe| Peak::new(probe.plan, &probe.windows)));
        peaks.dedup_by(|smaller, larger| !smaller.is_well_below(larger));
        let largest = peaks[0];
        let is_from_complete_runs = last.is_complete && peaks.len() > 1;
        if peaks.len() == 1 {
            let is_early = |window: &&WindowStatistics| {
                window.state_count * self.parameters.baseline_ratio < largest.states
            };
            let early_peak =
                Peak::new(last.plan, &last.windows[..last.windows.iter().take_while(is_early).count()]);
            if early_peak.is_well_below(&largest) {
                peaks.push(early_peak);
            }
        }
        let target = self.extrapolate(&peaks, find_max_cost(&plan.costs)).raise_to(self.min_states);
        let length_ratio =
            (total_cost(plan) / target.cost) / (total_cost(last.plan) / find_max_cost(&last.plan.costs));
        let exponent = self.fit_exponent(&peaks, |peak| peak.states);
        let is_exponential = match peaks.get(1) {
            Some(baseline) => {
                baseline.states >= self.parameters.min_baseline_states
                    && exponent > self.parameters.min_exponent
            }
            None => self.has_component_data && largest.states >= self.parameters.min_lone_probe_states,
        };
        Projection {
            windows: build_windows(last, plan, &target, exponent),
            is_exponential,
            max_states: target.states,
            extrapolation_factor: target.states / largest.states,
            is_from_complete_runs,
            error_factor: self.estimate_error_factor(&peaks, &target, Peak::total_bytes),
            state_error_factor: self.estimate_error_factor(&peaks, &target, |peak| peak.states),
            setup_seconds: last.setup_seconds() * target.other_bytes / largest.other_bytes
                * length_ratio.sqrt(),
        }
    }

    /// The growth of `figure` between the first two of `peaks`, which are in decreasing order.
    fn fit_exponent(&self, peaks: &[Peak], figure: fn(&Peak) -> f64) -> f64 {
        let [larger, smaller, ..] = peaks else { return self.default_exponent * self.excess_exponent };
        let exponent = (figure(larger) / figure(smaller)).log(larger.cost / smaller.cost);
        exponent.clamp(self.parameters.min_exponent, self.parameters.max_exponent * self.excess_exponent)
    }

    /// The peak of a plan whose maximum estimated cost is `cost`.
    fn extrapolate(&self, peaks: &[Peak], cost: f64) -> Peak {
        let GrowthParameters { bytes_per_word, overhead_decay_exponent, .. } = *self.parameters;
        let largest = &peaks[0];
        let cost_ratio = cost / largest.cost;
        let state_ratio = cost_ratio.powf(self.fit_exponent(peaks, |peak| peak.states));
        let mut other_exponent = self.fit_exponent(peaks, |peak| peak.other_bytes);
        let mut excess_bytes_per_word = largest.word_bytes / largest.states - bytes_per_word;
        if self.has_many_groups {
            excess_bytes_per_word *= state_ratio.powf(-overhead_decay_exponent);
            // The compiled programs jump in size at the widths where the windows get longer. Compounding one such
            // jump would swamp the layer, so a rate counts only if two consecutive intervals show it.
            if peaks.len() > 2 {
                other_exponent = other_exponent.min(self.fit_exponent(&peaks[1..], |peak| peak.other_bytes));
            }
        }
        let states = largest.states * state_ratio;
        Peak {
            cost,
            states,
            word_bytes: states * (bytes_per_word + excess_bytes_per_word),
            other_bytes: largest.other_bytes * cost_ratio.powf(other_exponent),
        }
    }

    /// Compares `target` with the extrapolation that omits the largest probe. If the logarithm of the growth rate
    /// drifts by `d` per interval, then `k` intervals past that probe the two differ by `(k + 1) d`, and `target` is
    /// off by `k (k + 1) d / 2`.
    fn estimate_error_factor(&self, peaks: &[Peak], target: &Peak, figure: fn(&Peak) -> f64) -> f64 {
        let disagreement = match peaks.len() {
            ..=1 => return f64::INFINITY,
            2 => self.parameters.default_disagreement,
            _ => figure(target) / figure(&self.extrapolate(&peaks[1..], target.cost)),
        };
        let interval_count = (target.cost / peaks[0].cost).log(peaks[0].cost / peaks[1].cost);
        disagreement.max(disagreement.recip()).powf(interval_count / 2.0)
    }
}

/// Scales `target` at each position of `plan` by its relative cost there, to the power `exponent`.
fn build_windows(probe: &Probe, plan: &Plan, target: &Peak, exponent: f64) -> Vec<WindowStatistics> {
    // The first and last lines have smaller layers than their costs imply. A complete probe shows by how much.
    let probe_costs = &probe.plan.costs[..probe.completed_steps()];
    let probe_max_cost = find_max_cost(probe_costs);
    let modelled_steps: f64 = probe_costs.iter().map(|&cost| (cost / probe_max_cost).powf(exponent)).sum();
    let state_steps: f64 =
        probe.windows.iter().map(|window| window.state_count * window.step_count as f64).sum();
    let occupancy = if probe.is_complete && modelled_steps > 0.0 {
        state_steps / probe.max_states() / modelled_steps
    } else {
        1.0
    };

    let gain = probe.windows.iter().map(|window| window.bit_growth).max().unwrap_or(0);
    let window_length = plan.costs.len().div_ceil(MAX_WINDOWS).max(1);
    let build_window = |(index, costs): (usize, &[f64])| {
        let scale = (find_max_cost(costs) / target.cost).powf(exponent);
        WindowStatistics {
            position: index * window_length + costs.len(),
            step_count: costs.len(),
            state_count: target.states * scale * occupancy,
            word_bytes: target.word_bytes * scale,
            other_bytes: target.other_bytes,
            bit_growth: gain,
            ..WindowStatistics::default()
        }
    };
    plan.costs.chunks(window_length).enumerate().map(build_window).collect()
}
