//! Byte counts for messages.

/// Formats `bytes` with a binary prefix, such as `1.5 GiB`.
pub fn format_bytes(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10) as usize;
    let unit = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power];
    format!("{:.1} {unit}", bytes as f64 / (1_u64 << (10 * power)) as f64)
}
