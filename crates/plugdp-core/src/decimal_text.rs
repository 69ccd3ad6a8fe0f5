//! The syntax of decimal numbers, shared by weights and probabilities.

/// A decimal number as written: `digits * 10^exponent`, with a sign.
#[derive(PartialEq, Eq)]
pub struct DecimalText {
    pub is_negative: bool,
    /// The significant digits, including trailing zeros. Empty for 0.
    pub digits: String,
    pub exponent: i64,
}

impl DecimalText {
    /// Parses a text such as `-12`, `.25` or `1.5e3`. The written exponent must fit an `i32`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let unsigned = number.trim_prefix(['-', '−', '+']);
        let (integer, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let mut digits = [integer, fraction].concat();
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        digits.drain(..digits.len() - digits.trim_start_matches('0').len());
        Some(Self {
            is_negative: number.starts_with(['-', '−']),
            digits,
            exponent: i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64,
        })
    }

    /// The exponent of the most significant digit.
    pub fn scientific_exponent(&self) -> i64 {
        self.exponent + self.digits.len() as i64 - 1
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        let sign = if self.is_negative { "-" } else { "" };
        let text = format!("{sign}0{}e{}", self.digits, self.exponent);
        text.parse().unwrap_or_else(|_| panic!("`{text}` is not in the syntax of an f64"))
    }
}
