//! Reliability with failing vertices, and the importance of edges, against a sum over every outcome.

use plugdp::{Board, Cause, Family, Graph, Parameter, Problem, Sweep, connected};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::case::Case;
use crate::{parse_board, settings_for_sweep};

/// The probabilities that a part fails and that it survives.
type Odds = [f64; 2];

struct Network {
    edges: Vec<([usize; 2], Odds)>,
    vertices: Vec<Odds>,
    terminals: Vec<usize>,
}

impl Network {
    /// Bit `i` of `outcome` says whether edge `i` survives. Those of the vertices follow.
    fn is_connected(&self, outcome: usize) -> bool {
        let works = |vertex: usize| outcome >> (self.edges.len() + vertex) & 1 == 1;
        let mut reached = 1 << self.terminals[0];
        for _ in 0..self.vertices.len() {
            for (index, &([a, b], _)) in self.edges.iter().enumerate() {
                let ends: usize = 1 << a | 1 << b;
                if outcome >> index & 1 == 1 && works(a) && works(b) && reached & ends != 0 {
                    reached |= ends;
                }
            }
        }
        self.terminals.iter().all(|terminal| reached >> terminal & 1 == 1)
    }

    /// The probabilities of a cut and of connection, and for each edge, that its outcome decides between them. Nothing
    /// is subtracted.
    fn sum_outcomes(&self) -> (Odds, Vec<f64>) {
        let odds = Vec::from_iter(self.edges.iter().map(|edge| edge.1).chain(self.vertices.iter().copied()));
        let compute_probability = |outcome: usize, skipped_index: usize| -> f64 {
            let indices = (0..odds.len()).filter(|&index| index != skipped_index);
            indices.map(|index| odds[index][outcome >> index & 1]).product()
        };
        let certain_mask: usize =
            (self.edges.len()..odds.len()).map(|index| usize::from(odds[index][0] == 0.0) << index).sum();
        let mut totals = [0.0; 2];
        let mut importances = vec![0.0; self.edges.len()];
        for outcome in (0..1 << odds.len()).filter(|outcome| outcome & certain_mask == certain_mask) {
            let is_connected = self.is_connected(outcome);
            totals[usize::from(is_connected)] += compute_probability(outcome, usize::MAX);
            for (index, importance) in importances.iter_mut().enumerate() {
                if is_connected && !self.is_connected(outcome & !(1 << index)) {
                    *importance += compute_probability(outcome, index);
                }
            }
        }
        (totals, importances)
    }

    /// A DIMACS file, which numbers the vertices from 1.
    fn to_problem(&self) -> Problem {
        let vertex_lines = self.vertices.iter().zip(1..).map(|([_, p], number)| format!("n {number} {p}\n"));
        let mut graph = format!("p edge {} {}\n", self.vertices.len(), self.edges.len());
        graph.extend(vertex_lines);
        graph.extend(self.edges.iter().map(|([a, b], [_, p])| format!("e {} {} {p}\n", a + 1, b + 1)));
        self.terminals
            .iter()
            .fold(connected(parse_board(&graph)), |problem, &vertex| problem.require((vertex, 0)))
    }
}

fn generate_network(rng: &mut ChaCha8Rng, choices: &[Odds]) -> Network {
    let Case { graph, cells, .. } = Case::random_graph(rng, Family::Connected, 8);
    let vertex_count = cells.len().min(6);
    let terminal_count = [1, 2, 2, 3, vertex_count][rng.random_range(0..5)];
    let terminals = (0..vertex_count).sample(rng, terminal_count);
    // DIMACS merges an edge with its mirror, so parallel edges have one direction.
    let ends = graph.unwrap().into_iter().map(|edge| edge.map(|vertex| vertex % vertex_count));
    let edges = ends.map(|[a, b]| ([a.min(b), a.max(b)], *choices.choose(rng).unwrap())).collect();
    let get_odds =
        |vertex| if terminals.contains(&vertex) { [0.0, 1.0] } else { *choices.choose(rng).unwrap() };
    Network { edges, vertices: (0..vertex_count).map(get_odds).collect(), terminals }
}

#[track_caller]
fn assert_close(actual: f64, expected: f64, absolute_error: f64) {
    assert!((actual - expected).abs() <= 1e-11 * expected + absolute_error, "{actual:e} is not {expected:e}");
}

#[test]
fn importance_and_reliability_match_brute_force() {
    let mixed = [[1.0, 0.0], [0.0, 1.0], [0.5, 0.5], [0.125, 0.875], [0.75, 0.25], [0.1, 0.9]];
    let reliable = [[1e-9, 0.999_999_999], [3e-7, 0.999_999_7], [0.0, 1.0]];
    let unreliable = reliable.map(|[failure, success]| [success, failure]);
    let mut positive_count = 0;
    for (seed, choices) in (0..320).zip([&mixed[..], &mixed, &reliable, &unreliable].into_iter().cycle()) {
        let network = generate_network(&mut ChaCha8Rng::seed_from_u64(seed), choices);
        let ([cut, connected], importances) = network.sum_outcomes();
        positive_count += importances.iter().filter(|&&importance| importance > 0.0).count();
        for (_, sweep) in Sweep::NAMES {
            println!("seed = {seed}, {sweep:?}");
            let problem = network.to_problem().settings(settings_for_sweep(sweep));
            let has_fallible_vertex = problem
                .importance(None)
                .is_err_and(|error| error.cause() == Cause::InapplicableOption(Parameter::Sweep));
            if sweep == Sweep::Joined && has_fallible_vertex {
                continue;
            }
            let actual = problem.importance(None).unwrap();
            for reliability in [actual.reliability, problem.reliability(None).unwrap()] {
                assert_close(reliability.connected, connected, 0.0);
                assert_close(reliability.cut, cut, 0.0);
            }
            assert_eq!(actual.edges.len(), importances.len());
            for ((_, actual), &expected) in actual.edges.iter().zip(&importances) {
                assert_close(actual.to_f64(), expected, 1e-12 * cut.min(connected));
                assert!(expected > 0.0 || actual.is_zero(), "{actual}");
            }
        }
    }
    assert!(positive_count > 300, "{positive_count}");
}

#[test]
fn importance_keeps_digits_below_the_f64_range() {
    let nines = format!("0.{}", "9".repeat(400));
    for (_, sweep) in Sweep::NAMES {
        let format_first = |rows, cols, p: &str| {
            let problem = connected(Board::new(rows, cols)).settings(settings_for_sweep(sweep));
            problem.importance(Some(p.parse().unwrap())).unwrap().edges[0].1.to_string()
        };
        assert_eq!(format_first(1, 1001, "0.4"), "2.87032673819e-398");
        // An edge of a square decides if exactly two of the other three survive.
        assert_eq!(format_first(2, 2, "1e-400"), "3e-800");
        assert_eq!(format_first(2, 2, &nines), "3e-400");
    }
}

#[test]
fn vertex_p_equals_a_probability_on_each_other_vertex() {
    let ends = |board| connected(board).require((0, 0)).require((3, 3));
    let compute = |problem: Problem| problem.reliability(Some("0.9".parse().unwrap())).unwrap();
    let weighted_board = parse_board(&"0.7 0.7 0.7 0.7\n".repeat(4));
    assert_eq!(compute(ends(Board::new(4, 4)).vertex_p(0.7)), compute(ends(weighted_board.clone())));
    assert_eq!(compute(ends(weighted_board).vertex_p(1)), compute(ends(Board::new(4, 4))));
}

#[test]
fn vertex_p_is_rejected_where_it_has_no_effect() {
    let problem = connected(Graph::from_edges([(1, 2), (2, 3)]).into()).vertex_p(0.5);
    let get_cause = |problem: Problem| problem.reliability(Some("0.9".parse().unwrap())).unwrap_err().cause();
    let option = Parameter::VertexProbability;
    assert_eq!(get_cause(problem.clone()), Cause::InapplicableOption(option));
    assert_eq!(get_cause(problem.clone().require((0, 0)).vertex_p(1.5)), Cause::InvalidValue(option));
    assert_eq!(problem.require((0, 0)).count().unwrap_err().cause(), Cause::InapplicableOption(option));
}
