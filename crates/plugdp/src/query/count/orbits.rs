//! Counts up to symmetry. By Burnside's lemma, the number of orbits is the mean number of solutions that a symmetry fixes.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;
use plugdp_core::error::{Cause, Error, Message, Parameter, Result};
use plugdp_core::message;
use plugdp_core::modulus::Modulus;
use plugdp_core::runtime::settings::{Settings, Sweep};
use plugdp_core::value::Residue;

use super::collective::run_collective;
use super::driver::CountDriver;
use super::evaluation::compute_counts;
use super::lazy_model::LazyModel;
use crate::board::{ConjugacyClass, list_conjugacy_classes};
use crate::long_run::request::{CountRequest, Counts};
use crate::problem::{Model, Problem};
use crate::statistic::column::decode_keys;
use crate::statistic::{CountTable, Statistic};

/// The limit on the cells of a board, blocked ones included.
const MAX_CELL_COUNT: usize = 100_000;

/// The family options that the search for symmetries accounts for.
const SUPPORTED_OPTIONS: [Parameter; 16] = [
    Parameter::Colors,
    Parameter::Start,
    Parameter::End,
    Parameter::Via,
    Parameter::Pairs,
    Parameter::Loops,
    Parameter::NoNesting,
    Parameter::Tiles,
    Parameter::Fixed,
    Parameter::TileCount,
    Parameter::Induced,
    Parameter::Components,
    Parameter::Root,
    Parameter::Connect,
    Parameter::ComponentSize,
    Parameter::ComponentWeight,
];

/// The solutions of a [`Problem`], where those that a symmetry maps to one another count once.
///
/// ```
/// # use plugdp::*;
/// let orbits = cycle(Board::new(6, 6)).cover().up_to_symmetry()?;
/// assert_eq!(orbits.count(None)?, 149_u32.into());
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone)]
pub struct Orbits {
    problem: Problem,
    /// The first is that of the identity.
    classes: Vec<ConjugacyClass>,
}

impl Problem {
    /// Finds the rotations and reflections of the lattice that map the open cells, terminals, tiles and constraints to
    /// themselves. On a wrapped board they include the shifts. Weights are ignored unless an option bounds them.
    /// [`Orbits`] has an example.
    ///
    /// # Errors
    /// If the options are invalid for the board, if it is a graph or too large, or with a custom rule or a checkpoint.
    pub fn up_to_symmetry(&self) -> Result<Orbits> {
        let reject = |reason: Message| {
            let error = Error::input(message![Parameter::UpToSymmetry, " ", reason, "; remove it"]);
            Err(error.with_cause(Cause::InapplicableOption(Parameter::UpToSymmetry)))
        };
        if self.board.graph().is_some() {
            return reject("needs a board, since a graph has no rotations or reflections".into());
        }
        if self.custom_rule.is_some() {
            return reject("needs a built-in family, since a custom rule may depend on direction".into());
        }
        if let Some(option) = self.options.find_factor_option() {
            return reject(message!["is not supported with ", option]);
        }
        if self.settings.checkpoint.is_some() {
            return reject(message!["takes several counts, and ", Parameter::Checkpoint, " saves only one"]);
        }
        if let Some(option) =
            self.options.list_family_options().find(|option| !SUPPORTED_OPTIONS.contains(option))
        {
            return reject(message!["is not supported with ", option]);
        }
        if self.board.cell_count() > MAX_CELL_COUNT {
            return Err(Error::too_large(message![
                "too large: with ",
                Parameter::UpToSymmetry,
                format!(", a board may have {MAX_CELL_COUNT} cells; use a smaller board"),
            ]));
        }
        let classes = list_conjugacy_classes(&Model::new(self)?.find_symmetry_group()?);
        Ok(Orbits { problem: self.clone(), classes })
    }
}

impl Orbits {
    /// The number of symmetries, including the identity. Those that move every cell alike count once.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(4, 6)).up_to_symmetry()?.symmetry_count(), 4);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn symmetry_count(&self) -> usize {
        self.classes.iter().map(|class| class.member_count).sum()
    }

    /// The number of orbits, modulo `modulus` if that is given. It takes at most one count for each conjugacy class.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(6, 6)).cover().up_to_symmetry()?.count(Some(100))?, 49_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Problem::count_mod`].
    pub fn count(&self, modulus: Option<u64>) -> Result<BigUint> {
        Ok(self.compute_counts(&self.problem, modulus)?.remove(&0).unwrap_or_default())
    }

    /// As [`Self::count`], for each size that has a solution.
    ///
    /// ```
    /// # use plugdp::*;
    /// let by_size = cycle(Board::new(3, 3)).up_to_symmetry()?.count_by_size(None)?;
    /// assert_eq!(Vec::from_iter(by_size), [(4, 1_u8.into()), (6, 1_u8.into()), (8, 2_u8.into())]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Problem::count_mod`].
    pub fn count_by_size(&self, modulus: Option<u64>) -> Result<BTreeMap<usize, BigUint>> {
        self.compute_counts(&self.problem.with_statistics(&[Statistic::Size]), modulus)
    }

    /// As [`Self::count`], for each combination of `statistics` that has a solution.
    ///
    /// ```
    /// # use plugdp::*;
    /// let by_turns = cycle(Board::new(3, 3)).up_to_symmetry()?.count_by(&[Statistic::Turns], None)?;
    /// assert_eq!(Vec::from_iter(by_turns.into_values()), [3_u8.into(), 1_u8.into()]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Problem::count_by_mod`], and for [`Statistic::Weight`] unless every symmetry preserves the weights.
    pub fn count_by(&self, statistics: &[Statistic], modulus: Option<u64>) -> Result<CountTable> {
        let problem = self.problem.with_statistics(statistics);
        let model = Model::new(&problem)?;
        if statistics.contains(&Statistic::Weight)
            && model.find_symmetry_group()?.len() < self.symmetry_count()
        {
            let error = Error::input(message![
                "a symmetry changes the weights, so an orbit has no single weight; remove ",
                Parameter::UpToSymmetry,
                " or ",
                Parameter::By.with_text("weight"),
            ]);
            return Err(error.with_cause(Cause::InapplicableOption(Parameter::UpToSymmetry)));
        }
        Ok(decode_keys(&model.list_columns(), self.compute_counts(&problem, modulus)?))
    }

    /// `problem` is that of the orbits, with any statistics.
    fn compute_counts(&self, problem: &Problem, modulus: Option<u64>) -> Result<Counts> {
        modulus.map(Residue::new).transpose()?;
        let division = ExactDivision::new(self.symmetry_count() as u64, modulus);
        let request = CountRequest { modulus: division.dividend_modulus, share: None };
        let with_settings = |settings| problem.clone().settings(settings);
        let identity_problem = with_settings(self.get_class_settings(0));
        let mut sums = compute_counts(
            &LazyModel::new(&identity_problem.for_count(&problem.statistics)),
            request.modulus,
        )?;
        // The root rank counts the fixed solutions by itself.
        let mut results = run_collective(&LazyModel::new(problem), request, || {
            for (index, class) in self.classes.iter().enumerate().skip(1) {
                let problem = with_settings(self.get_class_settings(index));
                let mut model = Model::new(&problem)?;
                model.restrict_to_fixed_solutions(&class.representative)?;
                for (key, count) in CountDriver::new(&problem, &model, request)?.count(request.modulus)? {
                    *sums.entry(key).or_default() += count * class.member_count;
                }
            }
            Ok(vec![sums.into_iter().map(|(key, sum)| (key, division.divide(sum))).collect()])
        })?;
        Ok(results.remove(0))
    }

    /// The settings for the count of the class at `index`, which has an equal share of the progress.
    fn get_class_settings(&self, index: usize) -> Settings {
        let mut settings = self.problem.settings.clone();
        let report_progress = settings.progress.take();
        if index > 0 {
            // Few of the link patterns of a symmetric frontier occur, so blocks would be mostly zeros.
            settings = Settings { sweep: settings.sweep.or(Some(Sweep::Hashed)), ..settings.for_subquery() };
        }
        if let Some(report_progress) = report_progress {
            let class_count = self.classes.len() as f64;
            settings.progress =
                Some(Arc::new(move |fraction| report_progress((index as f64 + fraction) / class_count)));
        }
        settings
    }
}

/// Finds the quotient, modulo `modulus`, of a multiple of a divisor that need not be coprime to `modulus`.
struct ExactDivision {
    modulus: Option<u64>,
    /// The dividend is needed only modulo this.
    dividend_modulus: Option<u64>,
    /// The largest factor of the divisor that is coprime to `modulus`. It has an inverse.
    invertible_factor: u64,
    /// The rest of the divisor.
    remaining_factor: u64,
}

impl ExactDivision {
    fn new(divisor: u64, modulus: Option<u64>) -> Self {
        let Some(quotient_modulus) = modulus else {
            return Self { modulus, dividend_modulus: None, invertible_factor: 1, remaining_factor: divisor };
        };
        let mut invertible_factor = divisor;
        while let common_factor @ 2.. = invertible_factor.gcd(&quotient_modulus) {
            invertible_factor /= common_factor;
        }
        let remaining_factor = divisor / invertible_factor;
        // If no residue can hold this modulus, the dividend is exact.
        let dividend_modulus =
            quotient_modulus.checked_mul(remaining_factor).filter(|&product| Residue::new(product).is_ok());
        Self { modulus, dividend_modulus, invertible_factor, remaining_factor }
    }

    fn divide(&self, dividend: BigUint) -> BigUint {
        let quotient = dividend / self.remaining_factor;
        let Some(modulus) = self.modulus else { return quotient };
        let inverse = Modulus(modulus).invert(self.invertible_factor).expect("the factor is coprime");
        quotient * inverse % modulus
    }
}
