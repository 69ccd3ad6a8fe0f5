//! Randomly damaged files give a board or an error, never a panic.

use plugdp::{Format, MapFormat};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::graph_formats::{ADJACENCY, DIMACS, GML, HCP, PACE, STP};
use super::graphs::GRAPHML;

const TABLES: [&str; 5] = [
    "Roads\nsource,target,cost\n\"a, b\",c,1.5\nc,d,2\ne\n",
    "(0, 0) (0, 1) {'weight': 2}\n(0, 1) (1, 1) {'weight': 3}\n",
    "a;b;c;d\n1,5;2;;4\n5;6;#;8\n",
    "2 3\nA.A\n%.%\n1 2\nBB\n",
    ":Fa@x^\nDQc\n",
];
const FRAGMENTS: [&str; 16] =
    ["\n", "\r", " ", "\t", ",", ";", "\"", "#", "[", "]", "(", "{", "0", "-1", "99999", "e\u{301}"];

#[test]
fn mutated_files_never_panic_or_leak_control_characters() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for sample in [ADJACENCY, DIMACS, GML, GRAPHML, HCP, PACE, STP].into_iter().chain(TABLES) {
        for _ in 0..500 {
            let mut text = String::from(sample);
            for _ in 0..rng.random_range(1..4) {
                let start = text.floor_char_boundary(rng.random_range(0..=text.len()));
                let end = text.floor_char_boundary(start + rng.random_range(0..4));
                text.replace_range(start..end, FRAGMENTS.choose(rng).unwrap());
            }
            let format = MapFormat {
                format: if rng.random() { Format::Detect } else { Format::NAMES.choose(rng).unwrap().1 },
                terminals: rng.random(),
                memory: Some(8 << 20),
                ..MapFormat::default()
            };
            let boards =
                format.read_all(text.as_bytes()).and_then(Iterator::collect::<plugdp::Result<Vec<_>>>);
            match boards {
                Ok(boards) => assert!(!boards.is_empty(), "{text:?}"),
                Err(error) => assert!(!error.to_string().contains(char::is_control), "{text:?}: {error:?}"),
            }
        }
    }
}
