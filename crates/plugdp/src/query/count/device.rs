//! Runs the passes of a count on a device, several residues at a time.

use std::sync::Arc;

use num_bigint::BigUint;
use plugdp_core::error::{Error, ErrorKind, Parameter, Result};
use plugdp_core::plan::Plan;
use plugdp_core::runtime::device::Device;
use plugdp_core::sweep::{DeviceRequest, SweepRequest};
use plugdp_core::value::Grading;

use crate::estimate::{DeviceBudget, Workload, divide_evenly};
use crate::long_run::pass::CountPass;

pub struct DevicePasses {
    device: Arc<dyn Device>,
    /// The most moduli in one sweep.
    max_modulus_count: usize,
    /// The results that a sweep computed before they were requested.
    finished_passes: Vec<(CountPass, Vec<BigUint>)>,
}

impl DevicePasses {
    /// The passes for `moduli`, or `None` if the count runs on the CPU. A resumed count is known to fit.
    pub fn select(
        workload: &Workload,
        plan: &Plan,
        moduli: &[u64],
        is_resumed: bool,
    ) -> Result<Option<Self>> {
        let Some(budget) = DeviceBudget::new(workload, plan)? else { return Ok(None) };
        let max_modulus_count = if is_resumed { 1 } else { budget.select_modulus_count(moduli)? };
        Ok(Some(Self { device: budget.device.clone(), max_modulus_count, finished_passes: Vec::new() }))
    }

    /// Removes the result of `pass`, if an earlier sweep computed it.
    pub fn take_finished(&mut self, pass: CountPass) -> Option<Vec<BigUint>> {
        let index = self.finished_passes.iter().position(|(finished, _)| *finished == pass)?;
        Some(self.finished_passes.swap_remove(index).1)
    }

    /// The number of moduli in the next sweep, if `remaining_count` are left.
    pub fn count_next_moduli(&self, remaining_count: usize) -> usize {
        divide_evenly(remaining_count, self.max_modulus_count)
    }

    /// Runs `pass` for all `moduli`, and returns the result for the first. If they do not fit the device together, it
    /// returns `None` and takes fewer from then on.
    pub fn run(
        &mut self,
        pass: CountPass,
        request: SweepRequest,
        grading: &Grading,
        moduli: &[u64],
    ) -> Result<Option<Vec<BigUint>>> {
        let mut results =
            match pass.run_on_device(request, grading, DeviceRequest { device: &self.device, moduli }) {
                Err(error) if is_device_memory_error(&error) && moduli.len() > 1 => {
                    request.settings.warn(&format!(
                        "{} residues do not fit the device together, so this starts again with fewer",
                        moduli.len()
                    ));
                    self.max_modulus_count = moduli.len() / 2;
                    return Ok(None);
                }
                results => results?.into_iter(),
            };
        let first_result = results.next();
        let later_passes = moduli[1..].iter().map(|&modulus| CountPass { modulus: Some(modulus), ..pass });
        self.finished_passes.extend(later_passes.zip(results));
        Ok(first_result)
    }
}

pub fn is_device_memory_error(error: &Error) -> bool {
    error.kind() == ErrorKind::TooLarge
        && error.arguments().any(|argument| argument.parameter == Parameter::Device)
}
