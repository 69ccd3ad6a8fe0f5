//! The baseline for plug functions: the usual contest program for L-shaped floor tiles, with a hash table of profiles.
//!
//! Usage: l_tiles SIDE MODULUS

use std::time::Instant;

use foldhash::HashMap;

fn main() {
    let arguments: Vec<u64> =
        std::env::args().skip(1).map(|text| text.parse().expect("it is a number")).collect();
    let [side, modulus] = arguments[..] else { panic!("usage: l_tiles SIDE MODULUS") };
    let start_time = Instant::now();
    // A profile has two bits for each plug: 1 for an arm that has yet to turn, and 2 for one that has turned.
    let mut layer = HashMap::from_iter([(0_u64, 1_u64)]);
    let mut next_layer = HashMap::default();
    for row in 0..side {
        for col in 0..side {
            for (profile, count) in layer.drain() {
                let profile = if col == 0 { profile << 2 } else { profile };
                let mut add = |right: u64, down: u64| {
                    if (right == 0 || col + 1 < side) && (down == 0 || row + 1 < side) {
                        let sum = next_layer
                            .entry(profile & !(15 << (2 * col)) | (down | right << 2) << (2 * col))
                            .or_insert(0);
                        *sum += count;
                        *sum -= if *sum >= modulus { modulus } else { 0 };
                    }
                };
                match [profile >> (2 * col) & 3, profile >> (2 * col + 2) & 3] {
                    [0, 0] => [[1, 0], [0, 1], [2, 2]].into_iter().for_each(|[right, down]| add(right, down)),
                    [1, 1] => add(0, 0),
                    [left, up] if left == 0 || up == 0 => {
                        add(left, up);
                        if left + up == 1 { add(2 * up, 2 * left) } else { add(0, 0) }
                    }
                    _ => {}
                }
            }
            std::mem::swap(&mut layer, &mut next_layer);
        }
    }
    println!("{} seconds={}", layer.get(&0).unwrap_or(&0), start_time.elapsed().as_secs_f64());
}
