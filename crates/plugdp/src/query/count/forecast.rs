//! The forecast of a count.

use plugdp_core::error::Result;
use plugdp_core::value::Residue;

use super::solvers::forecast_solver;
use crate::estimate::{
    Forecast, build_timed_model, estimate_recurrence_order, forecast_recurrence, forecast_sweep,
};
use crate::problem::Problem;
use crate::statistic::Statistic;

impl Problem {
    /// The predicted cost of [`Self::count`] with these settings, modulo `modulus` if that is given, or by size.
    /// It takes about a second on an idle machine, plus the search for a graph's vertex order.
    ///
    /// ```
    /// # use plugdp::*;
    /// let forecast = cycle(Board::new(40, 40)).plan(Some(1_000_000_007), false)?;
    /// assert!(!forecast.fits && forecast.states > 1e15);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the options are invalid for the board, or if the problem exceeds a limit other than the memory limit.
    pub fn plan(&self, modulus: Option<u64>, by_size: bool) -> Result<Forecast> {
        self.plan_by(if by_size { &[Statistic::Size] } else { &[] }, modulus)
    }

    /// As [`Self::plan`], for [`Self::count_by`].
    ///
    /// ```
    /// # use plugdp::*;
    /// assert!(edges(Board::new(4, 4)).plan_by(&[Statistic::Size, Statistic::Components], None)?.fits);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::plan`], and if the family lacks a statistic.
    pub fn plan_by(&self, statistics: &[Statistic], modulus: Option<u64>) -> Result<Forecast> {
        self.for_count(statistics).forecast_count(modulus)
    }

    fn forecast_count(&self, modulus: Option<u64>) -> Result<Forecast> {
        modulus.map(Residue::new).transpose()?;
        if self.statistics.is_empty()
            && let Some((short_strip, length)) = self.to_shortened()?
        {
            let short_strip = short_strip.for_subquery();
            let (model, baseline) = build_timed_model(&short_strip)?;
            let sweep = forecast_sweep(&model, Some(u64::MAX >> 1), baseline)?;
            if estimate_recurrence_order(&sweep.forecast) <= self.max_recurrence_order(length, modulus) as f64
            {
                self.settings.warn_cpu_fallback("follows a recurrence");
                let short_count =
                    if sweep.is_cheap && modulus.is_none() { short_strip.count().ok() } else { None };
                let short_count_bits = short_count.map(|count| count.bits());
                return Ok(forecast_recurrence(
                    &short_strip,
                    sweep.forecast,
                    short_count_bits,
                    length,
                    modulus,
                ));
            }
        }
        let (model, baseline) = build_timed_model(self)?;
        match forecast_solver(&model, modulus, &baseline)? {
            Some(forecast) => Ok(forecast),
            None => Ok(forecast_sweep(&model, modulus, baseline)?.forecast),
        }
    }
}
