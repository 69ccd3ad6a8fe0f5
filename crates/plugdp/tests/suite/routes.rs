//! Directed edges, sets of ends and stops, against a brute force over all edge subsets.

use std::collections::{BTreeMap, BTreeSet};

use plugdp::{
    Board, Cache, Cause, Cell, Family, Goal, Graph, Parameter, Place, Problem, Scope, Solution, Sweep, Wrap,
};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::{corner_paths, count_with_both_sweeps, parse_board, settings_for_sweep};

/// A problem on the vertices from 0. The weight of an edge is its index.
#[derive(Debug)]
struct RouteCase {
    family: Family,
    is_directed: bool,
    vertex_count: usize,
    edges: Vec<[usize; 2]>,
    starts: Vec<usize>,
    ends: Vec<usize>,
    stops: Vec<usize>,
    pairs: Vec<[usize; 2]>,
    required: Vec<usize>,
    required_edge: Option<[usize; 2]>,
    loop_count: Option<usize>,
    max_size: Option<usize>,
}

/// The vertices of a path or cycle in order. A cycle ends with its first vertex.
type Walk = Vec<usize>;

impl RouteCase {
    fn generate(rng: &mut ChaCha8Rng, family: Family, is_directed: bool) -> Self {
        let vertex_count = rng.random_range(4..8);
        let edges = Vec::from_iter(
            (0..rng.random_range(8..14)).map(|_| [0; 2].map(|_| rng.random_range(0..vertex_count))),
        );
        let mut choose_vertices = |counts: &[usize], applies: bool| {
            let mut vertices = Vec::from_iter(0..vertex_count);
            vertices.shuffle(rng);
            vertices.truncate(if applies { counts[rng.random_range(0..counts.len())] } else { 0 });
            vertices
        };
        let starts = choose_vertices(&[0, 1, 1, 2, 3], family == Family::Path);
        let ends = choose_vertices(&[0, 1, 1, 2, 3], family == Family::Path);
        let mut stops = choose_vertices(&[0, 0, 1, 2, 3, 4], family == Family::Path);
        stops.retain(|&stop| starts != [stop] && ends != [stop]);
        let pairs = choose_vertices(&[2, 4], family == Family::Links).as_chunks().0.to_vec();
        let required = choose_vertices(&[0, 0, 0, 1, 2, 7], true);
        Self {
            required_edge: Some(edges[0]).filter(|[a, b]| a != b && rng.random_bool(0.2)),
            loop_count: (family == Family::Loops && rng.random()).then(|| rng.random_range(1..3)),
            max_size: rng.random_bool(0.3).then(|| rng.random_range(2..5)),
            family,
            is_directed,
            vertex_count,
            edges,
            starts,
            ends,
            stops,
            pairs,
            required,
        }
    }

    fn to_problem(&self) -> Problem {
        let mut graph = Graph::default().directed(self.is_directed);
        for vertex in 0..self.vertex_count {
            graph.add_vertex(&vertex.to_string());
        }
        for (weight, [a, b]) in self.edges.iter().enumerate() {
            graph.add_weighted_edge(&a.to_string(), &b.to_string(), weight);
        }
        let to_cell = |&vertex: &usize| Cell::from((vertex, 0));
        let mut problem = Problem::new(self.family, graph.into());
        problem = self.starts.iter().map(to_cell).fold(problem, Problem::start);
        problem = self.ends.iter().map(to_cell).fold(problem, Problem::end);
        problem = self.stops.iter().map(to_cell).fold(problem, Problem::via);
        problem = self.required.iter().map(to_cell).fold(problem, Problem::require);
        problem = self.pairs.iter().fold(problem, |problem, [a, b]| problem.pair(to_cell(a), to_cell(b)));
        if let Some([a, b]) = &self.required_edge {
            problem = problem.require_edge(to_cell(a), to_cell(b));
        }
        problem = self.loop_count.into_iter().fold(problem, Problem::loops);
        self.max_size.into_iter().fold(problem, Problem::max_size)
    }

    fn is_single_vertex(&self) -> bool {
        self.starts.len() == 1 && self.starts == self.ends
    }

    /// Whether `walks`, which are vertex-disjoint, are a solution in the direction in which they are listed.
    fn accepts(&self, walks: &[Walk]) -> bool {
        let get_ends = |walk: &Walk| [walk[0], walk[walk.len() - 1]];
        let is_cycle = |walk: &Walk| walk.len() > 1 && walk[0] == walk[walk.len() - 1];
        let is_in = |set: &[usize], vertex| set.is_empty() || set.contains(&vertex);
        let is_of_family = match (self.family, walks) {
            (Family::Path, [walk]) => {
                let [start, end] = get_ends(walk);
                !is_cycle(walk)
                    && is_in(&self.starts, start)
                    && is_in(&self.ends, end)
                    && walk.iter().filter(|vertex| self.stops.contains(vertex)).eq(&self.stops)
            }
            (Family::Cycle, [walk]) => is_cycle(walk),
            (Family::Loops, _) => {
                walks.iter().all(is_cycle) && self.loop_count.is_none_or(|count| count == walks.len())
            }
            (Family::Links, _) => {
                BTreeSet::from_iter(walks.iter().map(get_ends)) == self.pairs.iter().copied().collect()
            }
            _ => false,
        };
        let steps = Vec::from_iter(walks.iter().flat_map(|walk| walk.array_windows().copied()));
        is_of_family
            && self.required.iter().all(|vertex| walks.concat().contains(vertex))
            && self.max_size.is_none_or(|max_size| steps.len() <= max_size)
            && self.required_edge.is_none_or(|edge| steps.iter().any(|&step| self.is_along(step, edge)))
    }

    fn is_along(&self, [from, to]: [usize; 2], edge: [usize; 2]) -> bool {
        edge == [from, to] || (!self.is_directed && edge == [to, from])
    }

    /// The edge indices of each solution. An undirected case must be a path.
    fn enumerate_solutions(&self) -> BTreeSet<Vec<usize>> {
        if self.is_single_vertex() {
            return self.accepts(std::slice::from_ref(&self.starts)).then(Vec::new).into_iter().collect();
        }
        let is_solution = |ids: &Vec<usize>| {
            let edges = Vec::from_iter(ids.iter().map(|&id| self.edges[id]));
            let is_accepted = |walks: Option<Vec<Walk>>| walks.is_some_and(|walks| self.accepts(&walks));
            if self.is_directed {
                return is_accepted(split_into_walks(&edges));
            }
            (0..self.vertex_count)
                .any(|start| is_accepted(orient_path(&edges, start).and_then(|arcs| split_into_walks(&arcs))))
        };
        let masks =
            (0_u32..1 << self.edges.len()).filter(|mask| mask.count_ones() as usize <= self.vertex_count);
        masks
            .map(|mask| (0..self.edges.len()).filter(|id| mask >> id & 1 == 1).collect())
            .filter(is_solution)
            .collect()
    }

    /// Asserts that `solution` is listed in walking order, and returns its sorted edge indices.
    fn validate(&self, solution: &Solution) -> Vec<usize> {
        let steps = Vec::from_iter(solution.edges.iter().map(|edge| edge.map(|cell| cell.row)));
        assert_eq!(steps.len(), solution.edge_ids.len());
        assert!(
            steps.iter().zip(&solution.edge_ids).all(|(&step, &id)| self.is_along(step, self.edges[id])),
            "{self:?}"
        );
        let to_walk = |steps: &[[usize; 2]]| {
            steps.iter().map(|step| step[0]).chain([steps[steps.len() - 1][1]]).collect()
        };
        let walks: Vec<Walk> = steps.chunk_by(|a, b| a[1] == b[0]).map(to_walk).collect();
        if !self.is_single_vertex() {
            assert!(self.accepts(&walks), "{self:?} {walks:?}");
            let mut seen = BTreeSet::new();
            let cells = walks.concat().into_iter().filter(|&vertex| seen.insert(vertex));
            assert!(cells.eq(solution.cells.iter().map(|cell| cell.row)), "{self:?}");
        }
        Vec::from_iter(BTreeSet::from_iter(solution.edge_ids.iter().copied()))
    }
}

/// `edges` as consecutive arcs from `start`, if they can be followed greedily.
fn orient_path(edges: &[[usize; 2]], start: usize) -> Option<Vec<[usize; 2]>> {
    let mut remaining = edges.to_vec();
    let mut current = start;
    let follow_edge = |_| {
        let [a, b] = remaining.swap_remove(remaining.iter().position(|edge| edge.contains(&current))?);
        let next = a + b - current;
        Some([std::mem::replace(&mut current, next), next])
    };
    edges.iter().map(follow_edge).collect()
}

/// The walks of `arcs`, or `None` if there is a self-loop or two arcs share a tail or a head.
fn split_into_walks(arcs: &[[usize; 2]]) -> Option<Vec<Walk>> {
    let mut successors = BTreeMap::from_iter(arcs.iter().map(|&[tail, head]| (tail, head)));
    let heads = BTreeSet::from_iter(arcs.iter().map(|arc| arc[1]));
    if successors.len() < arcs.len()
        || heads.len() < arcs.len()
        || arcs.iter().any(|[tail, head]| tail == head)
    {
        return None;
    }
    let mut walks = Vec::new();
    while let Some(&start) = successors.keys().min_by_key(|tail| heads.contains(tail)) {
        walks.push(std::iter::successors(Some(start), |vertex| successors.remove(vertex)).collect());
    }
    Some(walks)
}

/// Returns whether the case has a solution.
fn check_all_queries(case: &RouteCase, sweep: Sweep, cache: &Cache) -> bool {
    let expected = case.enumerate_solutions();
    let problem = case.to_problem().cache(cache);
    assert_eq!(problem.count().unwrap(), expected.len().into(), "{case:?}");
    let problem = problem.settings(settings_for_sweep(sweep));
    let mut expected_by_size = BTreeMap::new();
    for ids in &expected {
        *expected_by_size.entry(ids.len()).or_default() += 1_u8;
    }
    assert_eq!(problem.count_by_size().unwrap(), expected_by_size, "{case:?}");
    let solutions = problem.list(expected.len() + 1).unwrap();
    assert_eq!(solutions.len(), expected.len(), "{case:?}");
    assert_eq!(BTreeSet::from_iter(solutions.iter().map(|solution| case.validate(solution))), expected);
    let Some(max_weight) = expected.iter().map(|ids| ids.iter().sum::<usize>() as i64).max() else {
        return false;
    };
    let best = problem.best(Goal::Max, 1).unwrap().unwrap().solutions.remove(0);
    assert_eq!(best.weight, max_weight.into(), "{case:?}");
    assert_eq!(problem.find_solution(&best).unwrap(), Some(best), "{case:?}");
    assert!(expected.contains(&case.validate(&problem.sample(1, 0).unwrap()[0])));
    for (id, (_, marginal)) in problem.heat().unwrap().unwrap().edges.into_iter().enumerate() {
        let use_count = expected.iter().filter(|ids| ids.contains(&id)).count();
        assert!((marginal * expected.len() as f64 - use_count as f64).abs() < 1e-6, "{case:?}");
    }
    true
}

fn check_random_cases(family: Family, is_directed: bool, case_count: u64) {
    let cache = Cache::default();
    let check_case = |&seed: &u64| {
        let case = RouteCase::generate(&mut ChaCha8Rng::seed_from_u64(seed), family, is_directed);
        if let Some(sweep) = crate::find_joined_sweep(&case.to_problem()) {
            check_all_queries(&case, sweep, &cache);
        }
        check_all_queries(&case, if seed % 2 == 0 { Sweep::Block } else { Sweep::Hashed }, &cache)
    };
    let solvable_count = (0..case_count).filter(check_case).count() as u64;
    assert!(6 * solvable_count > case_count, "only {solvable_count} cases have a solution");
}

#[test]
fn directed_cycles_loops_and_links_match_brute_force() {
    for family in [Family::Cycle, Family::Loops, Family::Links] {
        check_random_cases(family, true, 100);
    }
}

#[test]
fn directed_paths_match_brute_force() {
    check_random_cases(Family::Path, true, 400);
}

#[test]
fn undirected_paths_match_brute_force() {
    check_random_cases(Family::Path, false, 300);
}

#[test]
fn orders_of_the_stops_partition_the_paths_through_them() {
    let [a, b, c] = [(1, 3), (2, 3), (4, 0)];
    let orders = [[a, b, c], [a, c, b], [b, a, c], [b, c, a], [c, a, b], [c, b, a]];
    let count_order = |order: [_; 3]| {
        count_with_both_sweeps(order.into_iter().fold(corner_paths(6), Problem::via)).parse::<u64>().unwrap()
    };
    let expected = corner_paths(6).require(a).require(b).require(c).count().unwrap();
    assert_eq!(expected, orders.map(count_order).iter().sum::<u64>().into());
}

#[test]
fn series_matches_separate_counts() {
    let constrain: [fn(Problem) -> Problem; _] = [
        |paths| paths.start(Place::TopLeft).start(Place::BottomRight).end((1, 0)).end(Place::TopRight),
        |paths| paths.start(Place::TopLeft).via(Place::BottomRight).via((1, 0)),
        |paths| paths.start((1, 0)).via(Place::TopRight).via(Place::TopLeft).each(Scope::Face, ..=2),
    ];
    for (constrain, wrap) in
        constrain.into_iter().flat_map(|constrain| [(constrain, Wrap::None), (constrain, Wrap::Cols)])
    {
        let build_problem = |size: &str| constrain(plugdp::path(size.parse::<Board>().unwrap().wrap(wrap)));
        let series = build_problem("3xn").series(40).unwrap();
        for length in [2, 5, 38, 39, 40] {
            assert_eq!(series[length - 1], build_problem(&format!("3x{length}")).count().unwrap());
        }
    }
}

#[test]
fn start_replaces_that_of_the_map_and_then_accumulates() {
    let paths = plugdp::path(parse_board("S...E\n"));
    assert_eq!(paths.clone().start((0, 1)).count().unwrap(), 1_u8.into());
    assert_eq!(paths.start((0, 1)).start((0, 2)).start((0, 2)).count().unwrap(), 2_u8.into());
}

#[test]
fn a_single_vertex_must_be_in_both_sets() {
    let paths = plugdp::path(Board::new(1, 3)).start((0, 0)).start((0, 1)).end((0, 1)).end((0, 2));
    assert_eq!(paths.count().unwrap(), 3_u8.into());
    assert_eq!(paths.min_size(0).count().unwrap(), 4_u8.into());
}

#[test]
fn constraints_distinguish_opposite_edges() {
    let paths = plugdp::path(parse_board("a -> b\nb -> a\nb -> c\n"));
    let [a, b, c] = [0, 1, 2].map(|vertex| Cell::from((vertex, 0)));
    assert_eq!(paths.clone().forbid_edge(a, b).count().unwrap(), 2_u8.into());
    assert_eq!(paths.clone().each(Scope::Degree, 1..).count().unwrap(), 1_u8.into());
    assert!(paths.require_edge(c, b).count().unwrap_err().to_string().contains("only the reverse"));
}

#[test]
fn parts_of_different_routes_do_not_combine() {
    let graph = Graph::from_edges([(0, 1), (1, 2), (0, 2), (2, 3)]);
    let paths = plugdp::path(graph.into());
    let variants = [
        paths.clone(),
        paths.clone().directed(),
        paths.clone().start((0, 0)).start((1, 0)),
        paths.clone().start((0, 0)).start((2, 0)),
        paths.clone().via((0, 0)).via((1, 0)).via((2, 0)),
        paths.via((1, 0)).via((0, 0)).via((2, 0)),
    ];
    let count_part = |problem: &Problem, share: &str| problem.count_part(share.parse().unwrap()).unwrap();
    for (index, first) in variants.iter().enumerate() {
        for (other_index, second) in variants.iter().enumerate() {
            let combined = plugdp::combine(&[count_part(first, "1/2"), count_part(second, "2/2")]);
            assert_eq!(combined.is_ok(), index == other_index);
        }
    }
}

#[test]
fn meaningless_combinations_are_rejected() {
    let get_cause = |problem: Problem| problem.count().unwrap_err().cause();
    let inapplicable = Cause::InapplicableOption(Parameter::Directed);
    assert_eq!(get_cause(plugdp::cycle(Board::new(2, 2)).directed()), inapplicable);
    assert_eq!(get_cause(plugdp::tree(parse_board("a -> b\n"))), inapplicable);
    assert_eq!(
        plugdp::connected(parse_board("a -> b 0.5\n")).reliability(None).unwrap_err().cause(),
        inapplicable
    );
    assert_eq!(get_cause(corner_paths(3).via((1, 1)).via((1, 1))), Cause::InvalidValue(Parameter::Via));
    assert_eq!(get_cause(corner_paths(3).via((2, 2))), Cause::InvalidValue(Parameter::Via));
    let all_cells = (1..199).map(|col| (0, col));
    let error = all_cells.fold(plugdp::path(Board::new(1, 199)), Problem::via).count().unwrap_err();
    assert!(error.to_string().contains("the limit is 127"));
}

#[test]
fn pictures_have_arrows() {
    let cycles = plugdp::cycle(parse_board("a -> b\nb -> c\nc -> a\n"));
    let solutions = cycles.list(1).unwrap();
    let picture = cycles.picture().unwrap();
    assert!(picture.dot(&solutions).starts_with("digraph {") && picture.dot(&solutions).contains("2 -> 0"));
    assert_eq!(picture.svg(&solutions).matches("<polygon").count(), 3);
}
