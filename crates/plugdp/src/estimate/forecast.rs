//! The public result of `Problem::plan`, and its text form.

use std::fmt;

use plugdp_core::runtime::memory::format_bytes;

/// The accuracy of a [`Forecast`].
///
/// ```
/// # use plugdp::*;
/// assert_eq!(cycle(Board::new(9, 9)).plan(None, false)?.basis, Basis::Close);
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// The layers were measured, or extrapolated from narrower planar boards whose growth rates agree. Expect the
    /// memory within a factor of 1.25, and the time within 2.
    Close,
    /// The figures are extrapolated from the first steps or from much smaller boards, and may be off by a large factor.
    Estimate,
    /// The figures are for a sweep that keeps every state. A bound on the size may let the count prune most of them.
    Bound,
}

/// The predicted cost of a count. It displays as a few lines. Only `seconds` depends on the load of the machine.
///
/// ```
/// let forecast = plugdp::matching(plugdp::Board::new(12, 12)).plan(None, false)?;
/// assert_eq!((forecast.width, forecast.residue_bits, forecast.fits), (12, None, true));
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The name of the algorithm that replaces the sweep, if one does. There is then no frontier, so `width` and
    /// `states` are 0.
    pub solver: Option<&'static str>,
    /// The maximum number of vertices on the frontier.
    pub width: usize,
    /// The number of joins of branches; 0 for one linear sweep.
    pub joins: usize,
    /// The maximum number of states in a layer.
    pub states: f64,
    /// The peak memory of the process, or of each rank of a cluster.
    pub memory_bytes: f64,
    /// The time on this machine, with these threads.
    pub seconds: f64,
    /// The accuracy of these figures.
    pub basis: Basis,
    /// The bit length of the residues that the count would use, or `None` for big integers.
    pub residue_bits: Option<u32>,
    /// The number of residues, including one for each point if a table is interpolated; 1 for big integers.
    pub passes: usize,
    /// Whether the count fits the memory limits. If not, the figures are for the smallest representation.
    pub fits: bool,
    /// The peak memory on the GPU, or `None` if the count runs on the CPU.
    pub device_memory_bytes: Option<f64>,
    /// How many of the residues a GPU counts at a time; 1 on the CPU.
    pub residues_per_sweep: usize,
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Close => "close",
            Self::Estimate => "estimate",
            Self::Bound => "bound",
        })
    }
}

impl fmt::Display for Forecast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, states, memory_bytes, seconds, basis, residue_bits, passes, fits, .. } = *self;
        let states = if states < 1e7 { states.to_string() } else { format!("{states:.2e}") };
        let memory = match self.device_memory_bytes {
            None => format_memory(memory_bytes),
            Some(device_bytes) => format!(
                "{} on the host and {} on the GPU",
                format_memory(memory_bytes),
                format_memory(device_bytes)
            ),
        };
        let limit_note = if fits { "" } else { ", more than is allowed" };
        if let Some(solver) = self.solver {
            writeln!(f, "solver   {solver}")?;
        } else {
            writeln!(f, "width    {width}")?;
            if self.joins > 0 {
                writeln!(f, "joins    {}", self.joins)?;
            }
            writeln!(f, "states   {states}")?;
        }
        writeln!(f, "memory   {memory}{limit_note}\ntime     {}", format_duration(seconds))?;
        match (residue_bits, passes) {
            (None, _) => writeln!(f, "numbers  whole")?,
            (Some(bits), 1) => writeln!(f, "numbers  one residue of {bits} bits")?,
            (Some(bits), _) if self.residues_per_sweep > 1 => {
                writeln!(
                    f,
                    "numbers  {passes} residues of {bits} bits, {} at a time",
                    self.residues_per_sweep
                )?;
            }
            (Some(bits), _) => writeln!(f, "numbers  {passes} residues of {bits} bits, one after another")?,
        }
        let description = match basis {
            Basis::Close => "expect the memory within 1.25x, and the time within 2x",
            Basis::Estimate if self.solver.is_some() => {
                "from the solver's operation count, and may be far off"
            }
            Basis::Estimate => "extrapolated from a smaller sweep, and may be far off",
            Basis::Bound => "the limit on the size or weight may let the count prune most states",
        };
        writeln!(f, "basis    {basis}: {description}")
    }
}

fn format_memory(bytes: f64) -> String {
    if bytes < 1e19 { format_bytes(bytes as u64) } else { format!("{bytes:.1e} B") }
}

fn format_duration(seconds: f64) -> String {
    let units = [("years", 31_557_600.0), ("days", 86_400.0), ("h", 3600.0), ("min", 60.0), ("s", 1.0)];
    let (unit, unit_seconds) =
        units.into_iter().find(|&(_, unit_seconds)| seconds >= 2.0 * unit_seconds).unwrap_or(("ms", 0.001));
    let amount = seconds / unit_seconds;
    if amount < 1e4 { format!("{amount:.1} {unit}") } else { format!("{amount:.1e} {unit}") }
}
