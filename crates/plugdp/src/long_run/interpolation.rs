//! Recovers a polynomial from its values at 0, 1, 2 and so on, modulo a number.

use num_integer::Integer;
use plugdp_core::modulus::Modulus;

/// Whether the points up to `max_degree` determine a polynomial: their differences must be invertible.
pub fn is_modulus_suitable(modulus: u64, max_degree: usize) -> bool {
    (2..=max_degree as u64).all(|difference| difference.gcd(&modulus) == 1)
}

/// The coefficients of the polynomial that has `values`, in quadratic time. `modulus` must be
/// [suitable](is_modulus_suitable).
pub fn interpolate_coefficients(mut values: Vec<u64>, modulus: Modulus) -> Vec<u64> {
    // Afterwards `values[k]` is the k-th forward difference at 0.
    for order in 1..values.len() {
        for index in (order..values.len()).rev() {
            values[index] = modulus.add(values[index], modulus.negate(values[index - 1]));
        }
    }
    // Horner's rule in Newton's basis. `coefficients` is in descending order, so a push multiplies it by x.
    let max_degree = values.len() as u64 - 1;
    let factorial = (1..=max_degree).fold(1, |product, factor| modulus.multiply(product, factor));
    let mut inverse_factorial = modulus.invert(factorial).expect("the modulus is suitable");
    let mut coefficients = Vec::new();
    for (point, &difference) in values.iter().enumerate().rev() {
        let previous = coefficients.clone();
        coefficients.push(modulus.multiply(difference, inverse_factorial));
        modulus.add_multiple(&mut coefficients[1..], modulus.negate(point as u64 % modulus.0), &previous);
        inverse_factorial = modulus.multiply(inverse_factorial, point as u64);
    }
    coefficients.reverse();
    coefficients
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn interpolate_coefficients_inverts_evaluation_for_every_suitable_modulus() {
        let coefficients = [9, 0, 31, 4, 0, 17, 0];
        let moduli = Vec::from_iter((1..80).filter(|&modulus| is_modulus_suitable(modulus, 6)));
        assert!(moduli.contains(&77) && !moduli.contains(&35));
        for modulus in moduli {
            let evaluate =
                |point: u64| coefficients.iter().rfold(0, |sum, term| sum * point + term) % modulus;
            let actual = interpolate_coefficients((0..7).map(evaluate).collect(), Modulus(modulus));
            assert_eq!(actual, coefficients.map(|coefficient| coefficient % modulus), "modulus = {modulus}");
        }
    }
}
