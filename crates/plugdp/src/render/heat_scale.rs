//! Converts a marginal, from 0 to 1, to a colour or a percentage.

/// RGB values at evenly spaced marginals. The luminance decreases, so the scale is also legible in greyscale.
pub const GRADIENT_STOPS: [[f64; 3]; 4] =
    [[255.0, 248.0, 225.0], [250.0, 180.0, 85.0], [215.0, 75.0, 50.0], [95.0, 15.0, 55.0]];

pub fn to_heat_colour(marginal: f64) -> String {
    let position = marginal.clamp(0.0, 1.0) * (GRADIENT_STOPS.len() - 1) as f64;
    let index = (position as usize).min(GRADIENT_STOPS.len() - 2);
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let low = GRADIENT_STOPS[index][channel];
        let high = GRADIENT_STOPS[index + 1][channel];
        (low + (high - low) * (position - index as f64)).round() as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Rounds to an integer, which is 0 or 100 only if `marginal` is exactly 0 or 1.
pub fn to_percentage(marginal: f64) -> f64 {
    if marginal > 0.0 && marginal < 1.0 {
        (100.0 * marginal).round().clamp(1.0, 99.0)
    } else {
        100.0 * marginal
    }
}
