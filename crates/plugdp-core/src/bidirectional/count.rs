//! The integer types that hold path counts.

use std::ops::{Div, Sub};

use num_bigint::BigUint;

use super::context::StopReason;

pub trait PathCount:
    Clone + Default + Send + Sync + From<u32> + Into<BigUint> + Sub<Output = Self> + Div<Output = Self>
{
    /// An estimate of the heap memory of one value.
    const HEAP_BYTES: usize;

    /// Adds `term`, or returns [`StopReason::CountOverflow`].
    fn try_add(&mut self, term: &Self) -> Result<(), StopReason>;

    /// The product, or [`StopReason::CountOverflow`].
    fn try_multiply(&self, factor: &Self) -> Result<Self, StopReason>;

    fn try_sum<'a>(terms: impl IntoIterator<Item = &'a Self>) -> Result<Self, StopReason>
    where
        Self: 'a,
    {
        let mut sum = Self::default();
        terms.into_iter().try_for_each(|term| sum.try_add(term))?;
        Ok(sum)
    }

    /// The number of subsets of `subset_size` elements among `set_size`, which must be at least as large.
    fn compute_binomial(set_size: u32, subset_size: u32) -> Result<Self, StopReason> {
        (0..subset_size).try_fold(Self::from(1), |binomial, index| {
            Ok(binomial.try_multiply(&(set_size - index).into())? / (index + 1).into())
        })
    }
}

impl PathCount for u128 {
    const HEAP_BYTES: usize = 0;

    #[inline]
    fn try_add(&mut self, term: &Self) -> Result<(), StopReason> {
        *self = self.checked_add(*term).ok_or(StopReason::CountOverflow)?;
        Ok(())
    }

    #[inline]
    fn try_multiply(&self, factor: &Self) -> Result<Self, StopReason> {
        self.checked_mul(*factor).ok_or(StopReason::CountOverflow)
    }
}

impl PathCount for BigUint {
    const HEAP_BYTES: usize = 64;

    fn try_add(&mut self, term: &Self) -> Result<(), StopReason> {
        *self += term;
        Ok(())
    }

    fn try_multiply(&self, factor: &Self) -> Result<Self, StopReason> {
        Ok(self * factor)
    }
}
