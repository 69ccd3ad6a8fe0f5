//! Arithmetic modulo a number of up to 63 bits, primality testing and factorization.

use num_bigint::BigInt;
use num_integer::{ExtendedGcd, Integer};

/// A number from 1 to 2^63. Operands must be reduced, unless a method states otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Modulus(pub u64);

impl Modulus {
    #[inline(always)]
    pub fn add(self, a: u64, b: u64) -> u64 {
        (a + b).min((a + b).wrapping_sub(self.0))
    }

    pub fn negate(self, a: u64) -> u64 {
        (self.0 - a) % self.0
    }

    /// The operands need not be reduced.
    pub fn multiply(self, a: u64, b: u64) -> u64 {
        (u128::from(a) * u128::from(b) % u128::from(self.0)) as u64
    }

    pub fn power(self, base: u64, exponent: u64) -> u64 {
        let mut result = 1 % self.0;
        for bit in (0..exponent.bit_width()).rev() {
            result = self.multiply(result, result);
            if exponent >> bit & 1 == 1 {
                result = self.multiply(result, base);
            }
        }
        result
    }

    /// The inverse of `number`, which need not be reduced, or `None` if it has a factor in common with the modulus.
    pub fn invert(self, number: u64) -> Option<u64> {
        let modulus = i128::from(self.0);
        let ExtendedGcd { gcd, x, .. } = i128::from(number).extended_gcd(&modulus);
        (gcd == 1).then_some(x.rem_euclid(modulus) as u64)
    }

    /// The dot product, with one reduction at the end. The operands need not be reduced.
    #[inline(always)]
    pub fn dot<'a>(self, pairs: impl Iterator<Item = (&'a u64, &'a u64)>) -> u64 {
        // A 192-bit accumulator.
        let mut low = 0_u128;
        let mut high = 0_u64;
        for (&a, &b) in pairs {
            let (sum, carry) = low.overflowing_add(u128::from(a) * u128::from(b));
            low = sum;
            high += u64::from(carry);
        }
        let reduce = |high: u128, word: u64| (high << 64 | u128::from(word)) % u128::from(self.0);
        reduce(reduce(high.into(), (low >> 64) as u64), low as u64) as u64
    }

    /// Adds `factor` times each of `terms` to `sums`. Shoup's method needs only one division.
    pub fn add_multiple(self, sums: &mut [u64], factor: u64, terms: &[u64]) {
        let scaled = (u128::from(factor) << 64) / u128::from(self.0);
        for (sum, &term) in sums.iter_mut().zip(terms) {
            // The quotient is exact or one too small, so the remainder is below twice the modulus.
            let quotient = ((scaled * u128::from(term)) >> 64) as u64;
            let remainder = factor.wrapping_mul(term).wrapping_sub(quotient.wrapping_mul(self.0));
            *sum = self.add(*sum, self.add(remainder, 0));
        }
    }

    pub fn reduce(self, number: &BigInt) -> u64 {
        let magnitude = (number.magnitude() % self.0).iter_u64_digits().next().unwrap_or(0);
        if *number < BigInt::ZERO { self.negate(magnitude) } else { magnitude }
    }

    /// One step of Garner's algorithm, for a prime modulus. Each of `values` pairs an integer with a residue. The
    /// integer becomes the one of least magnitude that has that residue and is unchanged modulo `product`.
    /// `product` is then multiplied by the modulus.
    pub fn apply_crt_step<'a>(
        self,
        values: impl Iterator<Item = (&'a mut BigInt, u64)>,
        product: &mut BigInt,
    ) {
        let inverse = self.power(self.reduce(product), self.0 - 2);
        for (value, residue) in values {
            let digit = self.multiply(self.add(residue, self.negate(self.reduce(value))), inverse);
            if digit > self.0 / 2 {
                *value -= &*product * (self.0 - digit);
            } else if digit > 0 {
                *value += &*product * digit;
            }
        }
        *product *= self.0;
    }

    /// The prime factors in ascending order, each with its exponent.
    pub fn factorize(self) -> Vec<(u64, u32)> {
        let mut primes = Vec::new();
        let mut unfactored = vec![self.0];
        while let Some(number) = unfactored.pop() {
            if is_prime(number) {
                primes.push(number);
            } else if number > 1 {
                let divisor = find_divisor(number);
                unfactored.extend([divisor, number / divisor]);
            }
        }
        primes.sort_unstable();
        primes.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)).collect()
    }
}

/// As Miller-Rabin bases, these detect every 64-bit composite.
const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// The primes below `2^bits`, in descending order.
pub fn primes_below(bits: u32) -> impl Iterator<Item = Modulus> {
    (0..1 << bits).rev().filter(|&number| is_prime(number)).map(Modulus)
}

fn is_prime(number: u64) -> bool {
    if number < 2 || SMALL_PRIMES.iter().any(|&prime| number.is_multiple_of(prime)) {
        return SMALL_PRIMES.contains(&number);
    }
    let modulus = Modulus(number);
    let two_exponent = (number - 1).trailing_zeros();
    SMALL_PRIMES.iter().all(|&base| {
        let first = modulus.power(base, (number - 1) >> two_exponent);
        let squares = std::iter::successors(Some(first), |&root| Some(modulus.multiply(root, root)));
        first == 1 || squares.take(two_exponent as usize).any(|square| square == number - 1)
    })
}

/// A proper divisor of `composite`, by trial division and then Pollard's rho with Floyd's cycle detection.
fn find_divisor(composite: u64) -> u64 {
    if let Some(prime) = SMALL_PRIMES.into_iter().find(|&prime| composite.is_multiple_of(prime)) {
        return prime;
    }
    let modulus = Modulus(composite);
    let mut increment = 0;
    loop {
        increment += 1;
        let advance = |number| modulus.add(modulus.multiply(number, number), increment);
        let mut slow = 0;
        let mut fast = 0;
        let mut divisor = 1;
        while divisor == 1 {
            slow = advance(slow);
            fast = advance(advance(fast));
            divisor = num_integer::gcd(slow.abs_diff(fast), composite);
        }
        if divisor < composite {
            return divisor;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn factorize_returns_primes_with_exponents() {
        assert_eq!(Modulus(1).factorize(), []);
        assert_eq!(Modulus(1 << 63).factorize(), [(2, 63)]);
        assert_eq!(Modulus(7_777_777).factorize(), [(7, 1), (239, 1), (4649, 1)]);
        assert_eq!(Modulus(41 * 41 * 41).factorize(), [(41, 3)]);
        assert_eq!(Modulus(1_000_000_007 * 1_000_000_007).factorize(), [(1_000_000_007, 2)]);
        // A strong pseudoprime to the first nine bases.
        assert_eq!(
            Modulus(3_825_123_056_546_413_051).factorize(),
            [(149_491, 1), (747_451, 1), (34_233_211, 1)]
        );
        assert_eq!(primes_below(63).next().map(|prime| prime.0), Some((1 << 63) - 25));
    }
}
