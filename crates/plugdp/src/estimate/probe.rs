//! Runs sweeps of increasing size within a budget of work, and records the statistics of their windows.

use std::sync::Mutex;
use std::time::Instant;

use plugdp_core::error::{ErrorKind, Result};
use plugdp_core::plan::Plan;
use plugdp_core::runtime::settings::Sweep;
use plugdp_core::sweep::{DeviceRequest, SweepRequest, WindowStatistics};
use plugdp_core::value::Grading;

use super::parameters::ProbeParameters;
use crate::long_run::pass::CountPass;

#[derive(Clone, Copy)]
pub enum ProbeKind<'a> {
    /// The block sweep without values.
    DryRun,
    Count(Sweep, CountPass, &'a Grading),
    /// It measures only the speed of the device, so its work is its time in nanoseconds.
    DeviceCount(DeviceRequest<'a>, CountPass, &'a Grading),
}

pub struct Probe<'a> {
    pub plan: &'a Plan,
    pub windows: Vec<WindowStatistics>,
    pub is_complete: bool,
    /// Wall time, for the time estimate only.
    seconds: f64,
    work: f64,
}

/// Probes `requests` in order, while the work of the next is predicted to be within `budget`. Returns at least one
/// probe.
pub fn run_probes<'a>(
    requests: &[SweepRequest<'a>],
    kind: ProbeKind,
    budget: f64,
    parameters: &ProbeParameters,
) -> Result<Vec<Probe<'a>>> {
    let mut probes: Vec<Probe> = Vec::new();
    for &request in requests {
        if let [.., previous, last] = &probes[..] {
            let ratio =
                (last.work / previous.work).clamp(parameters.min_work_ratio, parameters.max_work_ratio);
            if last.work * ratio > budget {
                break;
            }
        }
        let probe = Probe::run(request, kind, budget * parameters.max_overrun, parameters)?;
        if !probe.is_complete {
            let min_states = parameters.min_reliable_states.min(probe.max_states() / 4.0);
            if probes.last().is_none_or(|last| last.max_states() < min_states) {
                probes.push(probe);
            }
            break;
        }
        probes.push(probe);
    }
    Ok(probes)
}

/// The work of the arithmetic in `window`, if a value has `words_per_value` words.
pub fn count_arithmetic_work(
    backend: Sweep,
    window: &WindowStatistics,
    words_per_value: f64,
    parameters: &ProbeParameters,
) -> f64 {
    let state_work = match backend {
        Sweep::Block => parameters.block_word_work * (parameters.block_state_words + words_per_value),
        Sweep::Hashed | Sweep::Joined => {
            parameters.hashed_word_work * (parameters.hashed_state_words + words_per_value)
        }
    };
    window.state_count * window.step_count as f64 * state_work
}

impl<'a> Probe<'a> {
    /// Stops after the window that exceeds `max_work`, or at the memory limit.
    fn run(
        request: SweepRequest<'a>,
        kind: ProbeKind,
        max_work: f64,
        parameters: &ProbeParameters,
    ) -> Result<Self> {
        let start_time = Instant::now();
        let read_clock = || start_time.elapsed().as_secs_f64();
        let probe =
            Self { plan: request.plan, windows: Vec::new(), is_complete: false, seconds: 0.0, work: 1.0 };
        let probe = Mutex::new(probe);
        let observe_window = |window: WindowStatistics| {
            let mut probe = probe.lock().expect("the observer does not panic");
            let index_work = window.group_count as f64 * parameters.group_work
                + window.compiled_bytes as f64 * parameters.compiled_byte_work;
            probe.work += match kind {
                ProbeKind::DryRun => index_work,
                ProbeKind::Count(backend, ..) => {
                    index_work
                        + count_arithmetic_work(backend, &window, window.value_width as f64, parameters)
                }
                ProbeKind::DeviceCount(..) => {
                    window.compiled_bytes as f64 * parameters.compiled_byte_work + window.seconds * 1e9
                }
            };
            probe.windows.push(window);
            probe.work < max_work
        };
        let observed_request =
            SweepRequest { observer: Some(&observe_window), clock: Some(&read_clock), ..request };
        let result = match kind {
            ProbeKind::DryRun => observed_request.dry_run(),
            ProbeKind::Count(_, pass, grading) => pass.run(observed_request, grading, None).map(drop),
            ProbeKind::DeviceCount(device, pass, grading) => {
                pass.run_on_device(observed_request, grading, device).map(drop)
            }
        };
        // The observer also stops a sweep with `Cancelled`, so the user's flag is checked separately.
        request.settings.check_cancelled()?;
        let is_complete = match result {
            Ok(()) => true,
            Err(error) if matches!(error.kind(), ErrorKind::Cancelled | ErrorKind::TooLarge) => false,
            Err(error) => return Err(error),
        };
        Ok(Self {
            is_complete,
            seconds: read_clock(),
            ..probe.into_inner().expect("the observer does not panic")
        })
    }

    pub fn completed_steps(&self) -> usize {
        self.windows.last().map_or(0, |window| window.position)
    }

    pub fn max_states(&self) -> f64 {
        self.windows.iter().map(|window| window.state_count).fold(1.0, f64::max)
    }

    /// The time spent on compilation and pattern tables.
    pub fn setup_seconds(&self) -> f64 {
        self.seconds - self.windows.iter().map(|window| window.seconds).sum::<f64>()
    }
}
