//! Network reliability, against a sum over every set of edges.

use plugdp::{Board, Family, Graph, Probability, Problem, Sweep, connected};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::case::Case;
use crate::settings_for_sweep;

fn compute_reliability(problem: &Problem, p: &str) -> (f64, f64) {
    let reliability = problem.reliability(Some(p.parse().unwrap())).unwrap();
    (reliability.connected, reliability.cut)
}

#[test]
fn reliability_of_a_bridge_network_keeps_its_digits() {
    let all = connected(Graph::from_edges([(1, 2), (1, 3), (2, 3), (2, 4), (3, 4)]).into());
    let ends = all.clone().require((0, 0)).require((3, 0));
    assert_eq!(compute_reliability(&ends, "0.9"), (0.97848, 0.02152));
    assert_eq!(compute_reliability(&all, "0.9"), (0.97686, 0.02314));
    assert_eq!([compute_reliability(&all, "1"), compute_reliability(&all, "0")], [(1.0, 0.0), (0.0, 1.0)]);
    assert_eq!(compute_reliability(&ends, "0.999999999").1, 2.000000002e-18);
    assert_eq!(compute_reliability(&ends, "0.99999999999999999999999").1, 2e-46);
}

#[test]
fn probability_accepts_only_numbers_from_0_to_1() {
    for text in ["1.1", "-0.1", "1.00000000000000000000001", "nan", "90%", ""] {
        assert!(text.parse::<Probability>().is_err(), "{text}");
    }
    assert_eq!(
        ["9.5e-1", ".95", "+95E-2"].map(|text| text.parse::<Probability>().unwrap().of_failure()),
        [0.05; 3]
    );
    let error =
        connected(Board::parse("source target p\na b 0.5\nb c 1.5").unwrap()).reliability(None).unwrap_err();
    assert!(error.to_string().starts_with("line 3, column 5: `1.5` is not a probability"), "{error}");
}

#[test]
fn reliability_prefers_the_probability_column() {
    let board = Board::parse("source,target,weight,probability\na,b,1,0.5\nb,c,1,0.5").unwrap();
    assert_eq!(connected(board).reliability(None).unwrap().connected, 0.25);
}

#[test]
fn reliability_matches_brute_force() {
    for seed in 0..300 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let Case { graph: edges, required, cells, .. } = Case::random_graph(rng, Family::Connected, 11);
        let edges: Vec<_> =
            edges.unwrap().into_iter().map(|edge| (edge, f64::from(rng.random_range(0..=8)) / 8.0)).collect();
        let terminals = if required.is_empty() { (0..cells.len()).collect() } else { required.clone() };

        let mut expected = [0.0, 0.0];
        for outcome in 0..1 << edges.len() {
            let mut components = Vec::from_iter(0..cells.len());
            let mut probability = 1.0;
            for (index, &([a, b], p)) in edges.iter().enumerate() {
                let survives = outcome >> index & 1 == 1;
                let [a, b] = [components[a], components[b]];
                components
                    .iter_mut()
                    .filter(|component| survives && **component == a)
                    .for_each(|component| *component = b);
                probability *= if survives { p } else { 1.0 - p };
            }
            expected[usize::from(
                terminals.iter().any(|&vertex| components[vertex] != components[terminals[0]]),
            )] += probability;
        }

        let mut graph = Graph::default();
        (0..cells.len()).for_each(|vertex| _ = graph.add_vertex(&vertex.to_string()));
        edges.iter().for_each(|([a, b], p)| _ = graph.add_weighted_edge(&a.to_string(), &b.to_string(), p));
        let problem =
            required.iter().fold(connected(graph.into()), |problem, &vertex| problem.require((vertex, 0)));
        for (_, sweep) in Sweep::NAMES {
            let actual = problem.clone().settings(settings_for_sweep(sweep)).reliability(None).unwrap();
            let is_close = |actual: f64, expected: f64| (actual - expected).abs() <= 1e-11 * expected;
            assert!(
                is_close(actual.connected, expected[0]) && is_close(actual.cut, expected[1]),
                "seed {seed}: {actual:?}"
            );
        }
    }
}

#[test]
fn reliability_at_one_half_matches_the_count() {
    for problem in [connected(Board::new(7, 7)), connected(Board::new(7, 7)).require((0, 0)).require((3, 4))]
    {
        let expected = problem.count().unwrap().to_string().parse::<f64>().unwrap() / 84_f64.exp2();
        let (connected, cut) = compute_reliability(&problem, "0.5");
        assert!((connected / expected - 1.0).abs() < 1e-11 && (connected + cut - 1.0).abs() < 1e-11);
    }
}

#[test]
fn reliability_keeps_digits_below_the_f64_range() {
    let nines = format!("0.{}", "9".repeat(400));
    for (_, sweep) in Sweep::NAMES {
        let format_results = |rows, cols, p: &str| {
            let problem = connected(Board::new(rows, cols)).settings(settings_for_sweep(sweep));
            let reliability = problem.reliability(Some(p.parse().unwrap())).unwrap();
            [reliability.connected_wide, reliability.cut_wide].map(|result| result.to_string())
        };
        assert_eq!(format_results(1, 1000, "0.4"), ["2.87032673819e-398", "1"]);
        assert_eq!(format_results(1, 2, "1e-400"), ["1e-400", "1"]);
        assert_eq!(format_results(1, 3, "1.23456e-160"), ["1.5241383936e-320", "1"]);
        // The 4x4 grid has 100352 spanning trees of 15 edges (OEIS A007341), and 4 cuts of 2 edges.
        assert_eq!(format_results(4, 4, "1e-400"), ["1.00352e-5995", "1"]);
        assert_eq!(format_results(4, 4, "1e-99"), ["1.00352e-1480", "1"]);
        assert_eq!(format_results(4, 4, &nines), ["1", "4e-800"]);
    }
    assert!("-1e-400".parse::<Probability>().is_err());
}

#[test]
fn reliability_obstacle_names_the_disconnected_vertex() {
    let find_obstacle = |edges: &str| {
        let problem = connected(Board::parse(&format!("source,target,probability\n{edges}")).unwrap());
        let reason = problem.reliability_obstacle(None).unwrap();
        assert_eq!(problem.reliability(None).unwrap().connected_wide.is_zero(), reason.is_some());
        reason
    };
    assert_eq!(find_obstacle("a,b,1e-400\nb,c,0.5"), None);
    assert_eq!(
        find_obstacle("a,b,0\nb,c,0.5").unwrap(),
        "`a` is cut off from `b`: every path between them has an edge of probability 0"
    );
    assert_eq!(find_obstacle("a,b,0.5\nc,d,0.5").unwrap(), "`c` is cut off from `a`: no path joins them");
}
