//! Rules in the textbook form, against a brute force and against the built-in families.

mod random_rule;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use plugdp::{
    BigUint, Board, Connectivity, Decimal, ErrorKind, Goal, Lattice, MapFormat, PlugMove, PlugRule, Problem,
    Settings, Side, Solution, Statistic, Weight, Wrap, plugs,
};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use self::random_rule::{NaiveSolution, RandomCase};
use crate::checkpoints::run_with_cancellations;
use crate::{count_with_both_sweeps, list_linear_sweeps, settings_for_sweep};

/// The edge sets in which every cell has one of `degrees`.
fn build_degree_rule<const N: usize>(degrees: &'static [u32]) -> PlugRule<u32, N> {
    PlugRule::new(move |_, inputs: [u32; N]| {
        let subsets = (0..1_u32 << N)
            .filter(move |subset| degrees.contains(&(subset.count_ones() + inputs.iter().sum::<u32>())));
        subsets.map(|subset| std::array::from_fn(|side| subset >> side & 1))
    })
}

/// Arrows that point right or down are 1.
fn build_ice_rule() -> PlugRule<u8, 2> {
    PlugRule::new(|_, [left, up]: [u8; 2]| {
        [[0, 0], [0, 1], [1, 0], [1, 1]].into_iter().filter(move |[right, down]| right + down == left + up)
    })
}

fn to_naive_form(solution: &Solution, labels: &[String]) -> NaiveSolution {
    let to_pair = |cell: &plugdp::Cell| (cell.row, cell.col);
    let colored_cells = solution.cells.iter().zip(&solution.colors).filter(|&(_, &color)| color > 0);
    NaiveSolution {
        weight: solution.weight.to_f64() as i64,
        cells: solution.cells.iter().map(to_pair).collect(),
        edges: solution.edges.iter().map(|edge| edge.each_ref().map(to_pair)).collect(),
        labels: colored_cells
            .map(|(cell, &color)| (to_pair(cell), labels[color as usize - 1].clone()))
            .collect(),
    }
}

fn tabulate<K: Ord>(keys: impl Iterator<Item = K>) -> BTreeMap<K, BigUint> {
    let mut table = BTreeMap::new();
    keys.for_each(|key| *table.entry(key).or_default() += 1_u8);
    table
}

fn check_queries(case: &RandomCase, problem: &Problem, expected: &[random_rule::Enumerated]) {
    assert_eq!(problem.count(), Ok(expected.len().into()));
    let labels = problem.labels().unwrap();
    let listed = problem.list(usize::MAX).unwrap();
    let forms = listed.iter().map(|solution| to_naive_form(solution, &labels));
    assert_eq!(tabulate(forms), tabulate(expected.iter().map(|entry| entry.solution.clone())));
    if let Some(solution) = listed.last() {
        let found = problem.find_solution(solution).unwrap().unwrap();
        assert_eq!(
            (&found.cells, &found.edges, &found.colors),
            (&solution.cells, &solution.edges, &solution.colors)
        );
    }

    let weights = expected.iter().map(|entry| entry.solution.weight);
    for (goal, optimum) in [(Goal::Min, weights.clone().min()), (Goal::Max, weights.clone().max())] {
        let ties = weights.clone().filter(|&weight| Some(weight) == optimum).count();
        let best = problem.best(goal, 2).unwrap().map(|best| (best.solutions[0].weight, best.ties));
        assert_eq!(best, optimum.map(|weight| (weight.into(), ties.into())));
    }
    let to_key = |entry: &random_rule::Enumerated| {
        vec![Weight::from(entry.solution.weight), (entry.solution.edges.len() as i64).into()]
    };
    assert_eq!(
        problem.count_by(&[Statistic::Weight, Statistic::Size]),
        Ok(tabulate(expected.iter().map(to_key)))
    );
    for bound in [-1, 3] {
        let count_within =
            |predicate: &dyn Fn(&i64) -> bool| Ok(weights.clone().filter(predicate).count().into());
        assert_eq!(problem.clone().max_weight(bound).count(), count_within(&|&weight| weight <= bound));
        assert_eq!(problem.clone().min_weight(bound).count(), count_within(&|&weight| weight >= bound));
    }
    let factor_sum: i64 = expected.iter().map(|entry| entry.factor).sum();
    assert_eq!(problem.clone().weighted().count_weighted(), Ok(Decimal::from(Weight::from(factor_sum))));
    if case.connectivity.is_some() {
        let to_key = |entry: &random_rule::Enumerated| vec![Weight::from(entry.component_sizes.len() as i64)];
        assert_eq!(problem.count_by(&[Statistic::Components]), Ok(tabulate(expected.iter().map(to_key))));
    }
    for (cell, marginal) in problem.heat().unwrap().into_iter().flat_map(|heat| heat.cells) {
        let use_count =
            expected.iter().filter(|entry| entry.solution.cells.contains(&(cell.row, cell.col))).count();
        assert!((marginal * expected.len() as f64 - use_count as f64).abs() < 1e-6, "{cell}");
    }
}

#[test]
fn random_rules_match_brute_force_in_every_query() {
    let mut nontrivial_counts = BTreeMap::new();
    for seed in 0..360 {
        let case = RandomCase::generate(seed);
        let Some(expected) = case.enumerate() else { continue };
        println!("{case:?}");
        *nontrivial_counts.entry(format!("{:?}", case.connectivity)).or_insert(0) +=
            usize::from(expected.len() > 1);
        for sweep in list_linear_sweeps(plugdp::Family::Cycle) {
            check_queries(&case, &case.to_problem().settings(settings_for_sweep(sweep)), &expected);
        }
        if case.connectivity == Some(Connectivity::Components) {
            let has_small_components =
                |entry: &&random_rule::Enumerated| entry.component_sizes.iter().all(|&size| size <= 2);
            let expected_count = expected.iter().filter(has_small_components).count();
            assert_eq!(case.to_problem().component_size(..=2).count(), Ok(expected_count.into()));
        }
    }
    assert!(nontrivial_counts.values().all(|&count| count >= 10), "{nontrivial_counts:?}");
}

#[test]
fn textbook_rules_match_the_builtin_families_on_random_maps() {
    fn check<const N: usize>(board: Board) {
        let pairs = [
            (build_degree_rule::<N>(&[1]), plugdp::matching(board.clone()).cover()),
            (build_degree_rule(&[2]), plugdp::loops(board.clone()).cover()),
            (build_degree_rule(&[0, 2]).connectivity(Connectivity::Cycle), plugdp::cycle(board.clone())),
            (build_degree_rule(&[0, 1, 2]).connectivity(Connectivity::Path), plugdp::path(board.clone())),
            (
                build_degree_rule(&[0, 1, 2, 3, 4, 5, 6]).connectivity(Connectivity::Tree),
                plugdp::tree(board.clone()),
            ),
        ];
        for (rule, builtin) in pairs {
            let expected = builtin.count().unwrap().to_string();
            assert_eq!(count_with_both_sweeps(plugs(board.clone(), rule)), expected, "{board:?}");
        }
    }
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for wrap in [Wrap::None, Wrap::None, Wrap::Cols, Wrap::Both].into_iter().cycle().take(24) {
        let max_half_side = if wrap == Wrap::Both { 2 } else { 3 };
        let [row_count, col_count] =
            [rng.random_range(1..=2 * max_half_side), 2 * rng.random_range(1..=max_half_side)];
        let mut board = Board::new(row_count, col_count).wrap(wrap);
        for _ in 0..2 * rng.random_range(0..2) {
            board = board.block((rng.random_range(0..row_count), rng.random_range(0..col_count)));
        }
        check::<2>(board.clone());
        check::<3>(board.lattice(Lattice::Hex));
    }
}

#[test]
fn function_is_called_once_for_each_situation() {
    let count_calls = |reads_row: bool| {
        let call_count = Arc::new(AtomicUsize::new(0));
        let counter = call_count.clone();
        let rule = PlugRule::new(move |cell, [left, up]: [u8; 2]| {
            counter.fetch_add(1, Relaxed);
            match left + up {
                0 => vec![[1, 0], [0, 1]],
                1 => vec![[0, 0]],
                _ => vec![[0, 0]; usize::from(reads_row && cell.row() == usize::MAX)],
            }
        });
        let problem = plugs(Board::new(8, 8), rule);
        assert_eq!(problem.count(), Ok(12_988_816_u32.into()));
        assert_eq!(problem.sample(1, 0).unwrap()[0].edges.len(), 32);
        call_count.load(Relaxed)
    };
    assert_eq!([count_calls(false), count_calls(true)], [4, 3 + 7]);
}

#[test]
fn strips_match_direct_sweeps() {
    for seed in 0..48 {
        let case = RandomCase::generate_plain(seed);
        for (size, is_weighted) in [("nx2", false), ("2xn", true), ("nx4", false)] {
            if case.wrap != Wrap::None && case.lattice == Lattice::Hex && size == "2xn" {
                continue;
            }
            let build = |size: &str| {
                let problem = case.to_problem_on(size.parse().unwrap());
                if is_weighted { problem.weighted() } else { problem }
            };
            let mut series = Vec::new();
            let result = build(size).series_each(24, Some(1_000_003), |_, count| {
                series.push(count);
                std::ops::ControlFlow::Continue(())
            });
            result.unwrap();
            for n in [1, 2, 3, 23, 24] {
                let expected = build(&size.replace('n', &n.to_string())).count_mod(1_000_003).unwrap();
                assert_eq!(series[n - 1], expected.into(), "n = {n} of {size}: {case:?}");
            }
        }
    }
}

#[test]
fn long_boards_follow_their_recurrence() {
    let board = Board::new(Board::MAX_LENGTH, 6);
    let tours = plugs(board.clone(), build_degree_rule::<2>(&[2]).connectivity(Connectivity::Cycle));
    assert_eq!(tours.count_mod(1_000_000_007), plugdp::cycle(board).cover().count_mod(1_000_000_007));
    let hexagons = Board::new(3, Board::MAX_LENGTH - 1).lattice(Lattice::Hex);
    let loops = plugs(hexagons.clone(), build_degree_rule::<3>(&[2]));
    assert_eq!(loops.count_mod(1_000_000_007), plugdp::loops(hexagons).cover().count_mod(1_000_000_007));

    let coin = || PlugRule::new(|_, _: [u8; 2]| [2, 3].map(|factor| PlugMove::new([0, 0]).weight(factor)));
    assert_eq!(
        plugs("nx2".parse().unwrap(), coin()).weighted().recurrence().unwrap().coefficients,
        [25.into()]
    );
    assert_eq!(plugs(Board::new(Board::MAX_LENGTH + 1 - 100, 1), coin()).weighted().count_mod(101), Ok(5));
}

#[test]
fn function_that_reads_the_row_is_swept_directly() {
    let build_rule =
        || PlugRule::new(|cell, _: [u8; 2]| vec![[0, 0]; if cell.row() % 100 == 99 { 2 } else { 1 }]);
    assert_eq!(plugs(Board::new(1000, 1), build_rule()).count(), Ok(1024_u32.into()));
    assert_eq!(
        plugs("nx1".parse().unwrap(), build_rule()).series(100).unwrap()[98..],
        [1_u8, 2].map(BigUint::from)
    );
    let error = plugs(Board::new(Board::MAX_LENGTH, 1), build_rule()).count().unwrap_err();
    assert!(error.to_string().contains("reads the row"), "{error}");
}

/// OEIS A054759.
#[test]
fn plugs_that_only_circulate_must_be_listed() {
    let torus = Board::new(3, 3).wrap(Wrap::Both);
    assert_eq!(plugs(torus.clone(), build_ice_rule().values([1])).count(), Ok(148_u8.into()));
    assert!(
        plugs(torus, build_ice_rule())
            .count()
            .unwrap_err()
            .to_string()
            .contains("list the plugs in `values`")
    );
    assert!(plugs("nxn".parse::<Board>().unwrap().wrap(Wrap::Both), build_ice_rule()).series(3).is_err());
}

#[test]
fn counts_resume_from_a_checkpoint() {
    let problem = plugs(Board::new(8, 8), build_degree_rule::<2>(&[2]).connectivity(Connectivity::Cycle));
    let (count, cancellation_count) =
        run_with_cancellations("plugs.checkpoint", &problem, &Settings::default(), |problem| problem.count());
    assert_eq!(count, 4_638_576_u32.into());
    assert!(cancellation_count > 1);
}

#[test]
fn trace_shows_the_plugs_of_the_function() {
    let rule = PlugRule::new(|_, [left, up]: [Option<char>; 2]| match (left, up) {
        (None, None) => vec![[Some('h'), None], [None, Some('v')]],
        (Some(_), Some(_)) => vec![],
        _ => vec![[None, None]],
    });
    let trace = plugs(Board::new(2, 2), rule).trace().unwrap();
    let states = Vec::from_iter(trace.steps[0].states.iter().map(|state| &state.plugs[..]));
    assert_eq!(states, ["None Some('h') None", "Some('v') None None"]);

    let board = Board::new(3, 4);
    let tours = plugs(board.clone(), build_degree_rule::<2>(&[2]).connectivity(Connectivity::Cycle));
    let expected_steps = plugdp::cycle(board).cover().trace().unwrap().steps;
    let actual_steps = tours.trace().unwrap().steps;
    assert_eq!(actual_steps[0].states[0].plugs, "1( 1) 0 0 0");
    assert_eq!(actual_steps[4].states.len(), expected_steps[4].states.len());
}

#[test]
fn maps_keep_their_symbols() {
    let format = MapFormat { symbols: true, ..MapFormat::default() };
    let build_rule = || PlugRule::new(|cell, _: [u8; 2]| [PlugMove::new([0, 0]).label(cell.symbol())]);
    for text in ["LTo\nS#.\n", "2 3\r\nL,T,o\r\n\r\nS,#,.\r\n", "A title\nL T o\nS # .\n"] {
        let problem = plugs(format.parse(text).unwrap(), build_rule());
        assert_eq!(problem.labels().unwrap().concat(), "LToS.", "{text}");
    }
    assert_eq!(plugs(format.parse("01\n10\n").unwrap(), build_rule()).labels().unwrap(), ["0", "1"]);
    let markup = plugs(format.parse("<\n").unwrap(), build_rule());
    let solutions = markup.list(1).unwrap();
    assert_eq!(markup.picture().unwrap().text(&solutions[0], false), "<\n");
    assert!(markup.picture().unwrap().svg(&solutions).contains(">&#60;</text>"));
}

#[test]
fn invalid_rules_are_rejected_with_their_cause() {
    let square = || Board::new(3, 3);
    let dominoes = || build_degree_rule::<2>(&[1]);
    let with_move =
        |plug_move: PlugMove<u8, 2>| plugs(square(), PlugRule::new(move |_, _| [plug_move.clone()]));
    let unbounded = PlugRule::new(|cell, [left, _]: [u64; 2]| {
        [[(left + 1) * u64::from(cell.has_neighbour(Side::Right)), 0]]
    });
    let cases = [
        (plugs(square().lattice(Lattice::Hex), dominoes()), "takes 2 plugs, but 3"),
        (plugs(square().lattice(Lattice::King), dominoes()), "square or hex"),
        (plugs(square().symbol((1, 2), '*'), dominoes()), "cell 1,2 is `*`"),
        (plugdp::cycle(square().symbol((1, 2), '*')), "only `plugs` reads symbols"),
        (plugs(square().weight((0, 0), 1), dominoes()).max_weight(1), "never reads the weight"),
        (plugs(square(), dominoes()).components(1), "connectivity = "),
        (plugs(square(), dominoes().values([1])), "only to a wrapped board"),
        (plugs(square(), dominoes().counter("a", 1).counter("a", 2)), "`a` is given twice"),
        (plugs(square(), dominoes().counter("a", 1 << 20).counter("b", 1 << 20)), "42 bits"),
        (with_move(PlugMove::new([0, 0]).increment("ls", 1)), "at cell 0,0, a move increments `ls`"),
        (with_move(PlugMove::new([0, 0]).label("\x1b[2J")), "control character"),
        (plugs(square(), PlugRule::new(|_, _| (0..).map(|plug: u32| [plug, 0]))), "the newest is 1024"),
        (plugs(square(), PlugRule::new(|_, _| std::iter::repeat([0_u8, 0]))), "more than 65536 moves"),
        (plugs(square().wrap(Wrap::Cols), unbounded), "the newest is 1024"),
    ];
    for (problem, expected_text) in cases {
        let error = problem.count().unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::Input | ErrorKind::TooLarge));
        assert!(error.to_string().contains(expected_text), "{error}");
    }
}
