//! A pass: one sweep of a count, and its encoding in checkpoints and cluster messages.

use num_bigint::BigUint;
use plugdp_core::error::Result;
use plugdp_core::modulus::Modulus;
use plugdp_core::record::{RecordDecoder, RecordEncoder, invalid_field};
use plugdp_core::sweep::{self, DeviceRequest, SweepRequest};
use plugdp_core::value::{
    Accumulator, BigCount, Factors, Grading, PointPowers, Residue, ResidueFactors, Support,
    TruncatedPolynomial, WeightedResidue,
};

use super::sums::reduce_factors;

/// Set in the stored layout code of a pass with a point, which is stored instead of the maximum degree.
const POINT_FLAG: usize = 1 << 32;

/// The methods that run it take the grading of the layout that it names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CountPass {
    pub modulus: Option<u64>,
    /// The code of the layout by whose degree the solutions are grouped. If it is 0, so is `max_degree`.
    pub layout_code: u32,
    pub max_degree: usize,
    /// If present, the only coefficient is the value of the polynomial at this point, and there is a `modulus`.
    pub point: Option<u32>,
}

impl CountPass {
    /// The `modulus` of a pass that returns 1 for each degree that has a solution and 0 for the others. It is
    /// outside the range of valid moduli, and is sent to other ranks but never saved in a checkpoint.
    pub const SUPPORT: u64 = u64::MAX;

    /// Returns one coefficient for each degree up to `max_degree`. With `factors`, it must have a modulus.
    pub fn run(
        self,
        request: SweepRequest,
        grading: &Grading,
        factors: Option<&Factors>,
    ) -> Result<Vec<BigUint>> {
        match self.modulus {
            None => self.run_with(request, grading, &BigCount),
            Some(Self::SUPPORT) => {
                let support = Support { grading: grading.bind(request.plan), max_degree: self.max_degree };
                Ok(sweep::sum_accepted(request, &support)?.into_iter().map(BigUint::from).collect())
            }
            Some(modulus) if factors.is_none() && self.point.is_none() => {
                self.run_with(request, grading, &Residue::new(modulus)?)
            }
            Some(modulus) => {
                let residues =
                    factors.map(|factors| reduce_factors(factors, modulus, request.plan)).transpose()?;
                let mut factors =
                    Vec::from_iter(residues.as_ref().map(|residues| residues as &dyn ResidueFactors));
                let modulus = Modulus(modulus);
                let Some(point) = self.point else {
                    return self.run_with(request, grading, &WeightedResidue { modulus, factors: &factors });
                };
                let powers =
                    PointPowers { grading: grading.bind(request.plan), point: point.into(), modulus };
                factors.push(&powers);
                Ok(vec![
                    sweep::sum_accepted(request, &WeightedResidue { modulus, factors: &factors })?.into(),
                ])
            }
        }
    }

    /// Runs this pass on `device`, and returns the coefficients for each of its moduli.
    pub fn run_on_device(
        self,
        request: SweepRequest,
        grading: &Grading,
        device: DeviceRequest,
    ) -> Result<Vec<Vec<BigUint>>> {
        let request = SweepRequest { device: Some(device), ..request };
        let residues =
            device.moduli.iter().map(|&modulus| Residue::new(modulus)).collect::<Result<Vec<_>>>()?;
        let results = if grading.is_empty() {
            sweep::sum_accepted_per_modulus(request, &residues)?.into_iter().map(|sum| vec![sum]).collect()
        } else {
            let polynomials = residues.iter().map(|residue| self.to_polynomial(request, grading, residue));
            sweep::sum_accepted_per_modulus(request, &Vec::from_iter(polynomials))?
        };
        Ok(results.into_iter().map(|sums| sums.into_iter().map(BigUint::from).collect()).collect())
    }

    /// Whether the CPU is faster than a device, because the maximum degree lets it prune most states.
    pub fn is_pruning_faster_than_device(self, request: SweepRequest, grading: &Grading) -> Result<bool> {
        Ok(!grading.is_empty()
            && sweep::is_pruning_faster_than_device(
                request,
                &self.to_polynomial(request, grading, &BigCount),
            )?)
    }

    fn to_polynomial<'a, V>(
        self,
        request: SweepRequest<'a>,
        grading: &'a Grading,
        inner: &'a V,
    ) -> TruncatedPolynomial<'a, V> {
        TruncatedPolynomial { inner, grading: grading.bind(request.plan), max_degree: self.max_degree }
    }

    fn run_with(
        self,
        request: SweepRequest,
        grading: &Grading,
        accumulator: &impl Accumulator<Output: Into<BigUint>>,
    ) -> Result<Vec<BigUint>> {
        if grading.is_empty() {
            return Ok(vec![sweep::sum_accepted(request, accumulator)?.into()]);
        }
        let polynomial = self.to_polynomial(request, grading, accumulator);
        Ok(sweep::sum_accepted(request, &polynomial)?.into_iter().map(Into::into).collect())
    }

    /// The pass that evaluates this one's polynomial, without truncation, at `point`.
    pub fn with_point(self, point: usize) -> Self {
        Self { max_degree: 0, point: Some(point as u32), ..self }
    }

    pub fn coefficient_count(self) -> usize {
        self.max_degree + 1
    }

    pub fn write(self, writer: &mut RecordEncoder) {
        writer.0.push(self.modulus.unwrap_or(0));
        let layout_code = self.layout_code as usize;
        writer.write_sizes(match self.point {
            Some(point) => [layout_code | POINT_FLAG, point as usize],
            None => [layout_code, self.max_degree],
        });
    }

    pub fn read(reader: &mut RecordDecoder) -> Result<Self> {
        let modulus = Some(reader.read_words(1)?[0]).filter(|&modulus| modulus > 0);
        let [layout_code, max_degree] = reader.read_sizes()?;
        if layout_code == 0 {
            return Ok(Self { modulus, ..Self::default() });
        }
        let has_point = layout_code & POINT_FLAG != 0;
        let Ok(layout_code) = u32::try_from(layout_code & !POINT_FLAG) else {
            return Err(invalid_field("the layout code", layout_code, "less than 2^33"));
        };
        if u32::try_from(max_degree).is_err() {
            return Err(invalid_field("the maximum degree", max_degree, "less than 2^32"));
        }
        let pass = Self { modulus, layout_code, max_degree, point: None };
        Ok(if has_point { pass.with_point(max_degree) } else { pass })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn read_names_the_invalid_field_and_its_value() {
        let read_error =
            |words: [u64; 3]| CountPass::read(&mut RecordDecoder(&words)).unwrap_err().to_string();
        assert!(read_error([0, 1 << 33, 3]).contains("layout code is 8589934592"));
        assert!(read_error([0, 1, u64::MAX]).contains("maximum degree is 18446744073709551615"));
    }
}
