//! The public `Recurrence` type and its formatting.

use std::fmt::{self, Write};

use num_bigint::{BigInt, Sign};

/// The shortest linear recurrence of a sequence `a(1), a(2), ...` over the integers. It displays as
/// `a(n) = a(n-1) + 2*a(n-3)`.
///
/// ```
/// let fibonacci = plugdp::tiling("2xn".parse()?).recurrence()?;
/// assert_eq!(fibonacci.to_string(), "a(n) = a(n-1) + a(n-2)");
/// assert_eq!(fibonacci.valid_from, 3);
/// assert_eq!(fibonacci.generating_function(), "(x + x^2)/(1 - x - x^2)");
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recurrence {
    /// The coefficients of `a(n-1)`, `a(n-2)` and so on. The last is not 0, so their number is the order.
    pub coefficients: Vec<BigInt>,
    /// The minimum `n` from which the recurrence holds and uses no term before `a(1)`.
    pub valid_from: usize,
    /// The coefficients of `x`, `x^2` and so on in the numerator of the generating function.
    pub(super) numerator: Vec<BigInt>,
}

impl Recurrence {
    /// The sum of `a(n) * x^n` from `n = 1`, in lowest terms, in the syntax of PARI/GP and SymPy.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(tiling("1xn".parse()?).recurrence()?.generating_function(), "(x^2)/(1 - x^2)");
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn generating_function(&self) -> String {
        let format_power = |degree| if degree == 1 { "x".into() } else { format!("x^{degree}") };
        let numerator = format_sum("", self.numerator.iter().cloned(), format_power);
        let denominator =
            format_sum("1", self.coefficients.iter().map(|coefficient| -coefficient), format_power);
        format!("({numerator})/({denominator})")
    }
}

impl fmt::Display for Recurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a(n) = {}", format_sum("", self.coefficients.iter().cloned(), |lag| format!("a(n-{lag})")))
    }
}

/// Formats `constant` plus each coefficient times `format_factor(i)`, where `i` counts from 1.
fn format_sum(
    constant: &str,
    coefficients: impl Iterator<Item = BigInt>,
    format_factor: impl Fn(usize) -> String,
) -> String {
    let mut text = constant.to_owned();
    for (index, coefficient) in (1..).zip(coefficients) {
        text += match (coefficient.sign(), text.is_empty()) {
            (Sign::NoSign, _) => continue,
            (Sign::Plus, true) => "",
            (Sign::Plus, false) => " + ",
            (Sign::Minus, true) => "-",
            (Sign::Minus, false) => " - ",
        };
        if coefficient.bits() > 1 {
            let _ = write!(text, "{}*", coefficient.magnitude());
        }
        text += &format_factor(index);
    }
    if text.is_empty() { "0".into() } else { text }
}
