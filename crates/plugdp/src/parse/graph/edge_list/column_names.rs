//! Recognises the endpoint columns of a table by their names.

use crate::parse::graph::attributes::{is_weight_or_probability_name, normalize_column_name};
use crate::parse::records::Field;

/// What distinguishes the two endpoint columns, as a prefix or suffix of any stem: `from_bus,to_bus`.
const ENDPOINT_MARKERS: [[&str; 2]; 6] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["source", "destination"],
    ["origin", "destination"],
    ["src", "dest"],
];

/// Markers that suffice alone or with one of [`VERTEX_STEMS`].
const WEAK_MARKERS: [[&str; 2]; 3] = [["u", "v"], ["start", "end"], ["head", "tail"]];

/// Markers that need one of [`VERTEX_STEMS`]: `node1,node2`, or `nodeID,nodeID`.
const SERIAL_MARKERS: [[&str; 2]; 3] = [["1", "2"], ["a", "b"], ["", ""]];

const VERTEX_STEMS: [&str; 9] =
    ["node", "vertex", "end", "endpoint", "name", "city", "site", "bus", "station"];

/// Whether `name` suggests that its table lists the edges of a graph.
pub fn is_graph_column_name(name: &str) -> bool {
    let normalized = normalize_column_name(name);
    let stems = ["node", "vertex", "site", "link", "edge", "source", "target", "from"];
    (normalized.len() > 1 && is_weight_or_probability_name(name))
        || stems.iter().any(|stem| normalized.contains(stem))
}

/// The pairs of columns whose names mark them as endpoints, of the most specific kind that `record` has.
pub fn find_endpoint_pairs(record: &[Field]) -> Vec<[usize; 2]> {
    type StemFilter<'a> = &'a dyn Fn(&str) -> bool;

    let names = Vec::from_iter(record.iter().map(|field| normalize_column_name(&field.text)));
    let is_vertex_stem = |stem: &str| stem == "id" || VERTEX_STEMS.contains(&stem.trim_suffix("id"));
    // `node1,node2,node3` numbers the columns of a matrix.
    let is_pair_stem =
        |stem: &str| is_vertex_stem(stem) && names.iter().filter(|name| name.starts_with(stem)).count() <= 2;
    // Further right, `start` and `end` are more likely to be times, and `u` and `v` letters of a series.
    let starts_with_weak_markers = WEAK_MARKERS.iter().any(|markers| names.iter().take(2).eq(markers));
    let is_weak_stem = |stem: &str| is_vertex_stem(stem) || (stem.is_empty() && starts_with_weak_markers);
    let searches: [(&[[&str; 2]], StemFilter); 5] = [
        (&ENDPOINT_MARKERS, &str::is_empty),
        (&ENDPOINT_MARKERS, &is_vertex_stem),
        (&ENDPOINT_MARKERS, &|_| true),
        (&SERIAL_MARKERS, &is_pair_stem),
        (&WEAK_MARKERS, &is_weak_stem),
    ];
    let mut results =
        searches.into_iter().map(|(markers, accepts_stem)| find_marked_pairs(&names, markers, accepts_stem));
    results.find(|pairs| !pairs.is_empty()).unwrap_or_default()
}

/// The pairs of `names` that are one accepted stem with a pair of `markers`, both as prefixes or both as suffixes.
fn find_marked_pairs(
    names: &[String],
    markers: &[[&str; 2]],
    accepts_stem: impl Fn(&str) -> bool,
) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    for (first, name) in names.iter().enumerate() {
        let mut add_pair = |partner: String| {
            let is_partner =
                |&second: &usize| names[second] == partner && (partner != *name || second > first);
            pairs.extend((0..names.len()).find(is_partner).map(|second| [first, second]));
        };
        for &[first_marker, second_marker] in markers {
            if let Some(stem) = name.strip_prefix(first_marker)
                && accepts_stem(stem)
            {
                add_pair(format!("{second_marker}{stem}"));
            }
            if let Some(stem) = name.strip_suffix(first_marker)
                && accepts_stem(stem)
            {
                add_pair(format!("{stem}{second_marker}"));
            }
        }
    }
    pairs.dedup();
    pairs
}
