//! Compares pattern updates with a model that stores a partition as explicit sets.

use std::collections::BTreeSet;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::*;

const FATES: [Fate; 9] = [
    Fate::Open,
    Fate::Sealed,
    Fate::SealedTagged,
    Fate::OpenOrSealed,
    Fate::Paired,
    Fate::Outermost,
    Fate::Last,
    Fate::Early,
    Fate::Forgotten,
];

/// The positions in use, which include the highest.
const POSITIONS: [usize; 8] = [0, 1, 2, 3, 4, 31, 62, 63];

#[derive(Clone, Debug)]
struct Component {
    endpoints: BTreeSet<usize>,
    tag: u8,
}

#[derive(Debug)]
struct Case {
    components: Vec<Component>,
    link: Link,
    old_endpoints: u64,
    new_endpoints: u64,
}

fn encode_partition(components: &[Component]) -> [u8; 64] {
    let mut pattern = [0; 64];
    for Component { endpoints, tag } in components {
        for (&position, &next) in endpoints.iter().zip(endpoints.iter().cycle().skip(1)) {
            pattern[position] = match tag {
                0 => next as u8,
                1 => next as u8 + 64,
                _ => 126 + tag,
            };
        }
    }
    pattern
}

fn generate_subset(rng: &mut ChaCha8Rng, probability: f64) -> u64 {
    POSITIONS.iter().filter(|_| rng.random_bool(probability)).map(|position| 1 << position).sum()
}

fn generate_case(rng: &mut ChaCha8Rng) -> Case {
    let old_endpoints = generate_subset(rng, 0.6);
    let mut components = vec![Component { endpoints: BTreeSet::new(), tag: 0 }; 4];
    for position in iter_set_bits(old_endpoints) {
        components[rng.random_range(0..4)].endpoints.insert(position);
    }
    components.retain(|component| !component.endpoints.is_empty());
    for (component, high_tag) in components.iter_mut().zip([2, Link::MAX_TAG, 3, 4]) {
        component.tag = match rng.random_range(0..4) {
            0 => 1,
            1 if component.endpoints.len() == 1 => high_tag,
            _ => 0,
        };
    }
    let sites = generate_subset(rng, 0.3);
    let closes = sites & old_endpoints & generate_subset(rng, 0.8);
    let added = !old_endpoints & generate_subset(rng, 0.4);
    let link = Link {
        sites,
        fate: FATES[rng.random_range(0..FATES.len())],
        acyclic: rng.random_bool(0.3),
        tag: [0, 0, 0, 1, 2, Link::MAX_TAG][rng.random_range(0..6)],
    };
    Case { components, link, old_endpoints, new_endpoints: old_endpoints & !closes | added }
}

enum Expected {
    Accepted(Vec<Component>),
    Rejected,
    /// The link violates a precondition on tags above 1.
    Undefined,
}

/// Implements the documentation of [`Link`] and [`Fate`], except for the conditions on other components.
fn apply_to_model(case: &Case) -> Expected {
    let Case { link, old_endpoints, new_endpoints, .. } = *case;
    let contains = |set: u64, position: usize| set >> position & 1 == 1;
    if link.fate == Fate::Forgotten {
        return Expected::Accepted(Vec::new());
    }
    let (inputs, mut others): (Vec<_>, Vec<_>) =
        case.components.iter().cloned().partition(|component| {
            component.endpoints.iter().any(|&position| contains(link.sites, position))
        });
    let input_tags = Vec::from_iter(inputs.iter().map(|input| input.tag).filter(|&tag| tag != 0));
    let tags = BTreeSet::from_iter(input_tags.iter().copied().chain([link.tag]).filter(|&tag| tag != 0));
    let has_cycle = inputs.len() < (link.sites & old_endpoints).count_ones() as usize;
    if (link.acyclic && has_cycle) || tags.len() > 1 || (link.fate == Fate::Paired && input_tags.len() > 1) {
        return Expected::Rejected;
    }

    let added = new_endpoints & !old_endpoints;
    let endpoints =
        inputs.into_iter().flat_map(|input| input.endpoints).chain(iter_set_bits(added & link.sites));
    let mut merged = Component {
        endpoints: endpoints.filter(|&position| contains(new_endpoints, position)).collect(),
        tag: tags.first().copied().unwrap_or(0),
    };
    let is_open = !merged.endpoints.is_empty();
    let is_accepted = match link.fate {
        Fate::Open => is_open,
        Fate::Sealed => !is_open && merged.tag == 0,
        Fate::SealedTagged => !is_open && merged.tag != 0,
        Fate::OpenOrSealed => is_open || merged.tag == 0,
        Fate::Paired => is_open || merged.tag != 0,
        _ => !is_open,
    };
    if !is_accepted {
        return Expected::Rejected;
    }
    if link.fate == Fate::Early {
        return Expected::Accepted(Vec::new());
    }
    if (merged.tag > 1 && merged.endpoints.len() > 1) || (link.tag > 1 && !input_tags.is_empty()) {
        return Expected::Undefined;
    }
    if is_open
        && link.tag > 1
        && let Some(index) = others.iter().position(|other| other.tag == link.tag)
    {
        merged.endpoints.extend(others.remove(index).endpoints);
        merged.tag = 1;
    }
    others.push(merged);
    others.extend(
        iter_set_bits(added & !link.sites).map(|position| Component { endpoints: [position].into(), tag: 0 }),
    );
    Expected::Accepted(others)
}

#[test]
fn apply_matches_the_partition_model() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut accepted_fates = Vec::new();
    for _ in 0..30_000 {
        let case = generate_case(&mut rng);
        let update = PatternUpdate::new(case.link, case.old_endpoints, case.new_endpoints);
        let old_pattern = encode_partition(&case.components);
        let mut pattern = old_pattern;
        let is_accepted = update.apply(&mut pattern);
        match apply_to_model(&case) {
            Expected::Accepted(components) => {
                assert!(is_accepted && !update.always_fails(), "{case:?}");
                assert_eq!(pattern, encode_partition(&components), "{case:?}");
                assert!(!update.is_identity() || pattern == old_pattern, "{case:?}");
                accepted_fates.push(case.link.fate);
            }
            Expected::Rejected => {
                assert!(!is_accepted, "{case:?}");
                assert!(!update.is_identity() || update.always_fails(), "{case:?}");
            }
            Expected::Undefined => {}
        }
    }
    for fate in FATES {
        assert!(accepted_fates.iter().filter(|&&accepted| accepted == fate).count() > 100, "{fate:?}");
    }
}

#[test]
fn moving_endpoints_permutes_the_partition() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..1000 {
        let Case { mut components, old_endpoints, .. } = generate_case(&mut rng);
        let offset = rng.random_range(0..64);
        let permute = |position: usize| (5 * position + offset) % 64;
        let moves =
            Vec::from_iter(iter_set_bits(old_endpoints).map(|position| (position, permute(position))));
        let mut output = [0; 64];
        move_endpoints(&encode_partition(&components), moves.into_iter(), &mut output);
        for component in &mut components {
            component.endpoints = component.endpoints.iter().map(|&position| permute(position)).collect();
        }
        assert_eq!(output, encode_partition(&components));
    }
}

#[test]
#[should_panic(expected = "sites 0b10 even, but Link::sites = 0b1 does not")]
fn new_rejects_an_endpoint_that_closes_outside_the_link() {
    PatternUpdate::new(Link::new(0b1, Fate::Open), 0b11, 0b01);
}
