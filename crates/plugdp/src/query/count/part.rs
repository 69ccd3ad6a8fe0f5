//! Counts one part of a job array.

use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::message;

use super::collective::run_collective;
use super::driver::CountDriver;
use super::lazy_model::LazyModel;
use super::solvers::count_by_solver;
use crate::estimate::Workload;
use crate::long_run::fingerprint;
use crate::long_run::part::Part;
use crate::long_run::request::{CountRequest, NARROW_RESIDUE_BITS, Share};
use crate::long_run::residues::generate_moduli;
use crate::problem::Problem;
use crate::statistic::Statistic;

impl Problem {
    /// A subset of the residues of the exact count, for [`combine`](crate::combine). The primes depend only on the
    /// problem and `share.residue_bits`, so the parts may run on any machines. Each needs the memory of
    /// [`Self::count_mod`].
    ///
    /// ```
    /// # use plugdp::*;
    /// let tours = cycle(Board::new(8, 8)).cover();
    /// let parts = [tours.count_part("1/2".parse()?)?, tours.count_part("2/2".parse()?)?];
    /// assert_eq!(combine(&parts)?, Combined::Count(4_638_576_u32.into()));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count`]; if there are more parts than residues; and for a custom family.
    pub fn count_part(&self, share: Share) -> Result<Part> {
        self.count_part_by(&[], share)
    }

    /// As [`Self::count_part`], for [`Self::count_by`].
    ///
    /// ```
    /// # use plugdp::*;
    /// let cycles = cycle(Board::new(3, 3));
    /// let statistics = vec![Statistic::Turns];
    /// let whole = cycles.count_part_by(&statistics, "1/1".parse()?)?;
    /// assert_eq!(combine(&[whole])?, Combined::By { counts: cycles.count_by(&statistics)?, statistics });
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count_part`], if the family lacks a statistic, and if `share.by_size` is set too.
    pub fn count_part_by(&self, statistics: &[Statistic], share: Share) -> Result<Part> {
        match (share.by_size, statistics) {
            (true, []) => self.for_count(&[Statistic::Size]).compute_part(share),
            (true, _) => Err(Error::input(message![
                Parameter::BySize,
                " and ",
                Parameter::By,
                " both select the statistics; remove one"
            ])),
            (false, _) => self.for_count(statistics).compute_part(share),
        }
    }

    fn compute_part(&self, share: Share) -> Result<Part> {
        let Share { of: part_count, residue_bits, by_size, .. } = share.validate()?;
        let lazy_model = LazyModel::new(self);
        let model = lazy_model.get()?;
        if model.has_custom_rule() {
            return Err(Error::input(
                "a part needs a built-in family, since the count of a custom rule has no known bound; count it whole",
            ));
        }
        let fingerprint = fingerprint::hash_problem(model);
        let bound = model.bound_sum(Workload::for_count(model).bit_bound())?;
        let columns = if by_size { Vec::new() } else { model.list_columns() };

        let all_moduli = generate_moduli(bound.bit_bound, residue_bits);
        let modulus_count = all_moduli.len();
        if part_count > modulus_count {
            let message = format!(
                "this count has {modulus_count} residues of {residue_bits} bits, so it cannot have {part_count} \
                 parts; ask for at most {modulus_count}"
            );
            return Err(Error::input(message).with_cause(Cause::InvalidValue(Parameter::Part)));
        }
        let moduli = share.select_moduli(&all_moduli);
        let request = CountRequest { modulus: None, share: Some(share) };
        let results = run_collective(&lazy_model, request, || {
            if let Some(mut results) = count_by_solver(model, moduli.iter().copied().map(Some))? {
                // A part omits the residues that are 0.
                results.iter_mut().for_each(|counts| counts.retain(|_, residue| residue.bits() > 0));
                return Ok(results);
            }
            let hint = message!["give every part ", Parameter::ResidueBits.with_number(NARROW_RESIDUE_BITS)];
            CountDriver::new(self, model, request)?.count_with_moduli(&moduli, hint)
        })?;
        Ok(Part { fingerprint, share, columns, bound, residues: moduli.into_iter().zip(results).collect() })
    }
}
