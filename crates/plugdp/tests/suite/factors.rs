//! Multiplicative weights, against products over the naive solutions.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::channel;

use plugdp::{
    BigInt, Board, Cause, Cell, Combined, Decimal, ErrorKind, Family, Goal, Lattice, Parameter, Part,
    Problem, Settings, Share, Statistic, Sweep, Weight, cells, combine_weighted, cycle, edges, forest,
    independent, loops, matching, tiling,
};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::case::Case;
use crate::checkpoints::run_with_cancellations;
use crate::clusters::run_on_ranks;
use crate::naive::{self, NaiveSolution, to_cell_set};
use crate::solutions::to_naive_solution;
use crate::statistics::{SMALL_MEMORY_BYTES, parse_grid};
use crate::{list_sweeps, list_uncolored_families, settings_for_sweep};

/// No product in a random case has more decimal places.
const SCALE: u32 = 64;

fn parse_weight(text: &str) -> Weight {
    text.parse().unwrap()
}

/// A case whose weights are factors, with fugacities in tenths.
#[derive(Debug)]
struct WeightedCase {
    case: Case,
    fugacity_tenths: Option<i64>,
    component_tenths: Option<i64>,
}

impl WeightedCase {
    fn random(rng: &mut ChaCha8Rng, family: Family, factors: &[i64], max_edges: usize) -> Self {
        let mut case = match Lattice::NAMES.choose(rng).filter(|_| rng.random_bool(0.8)) {
            Some(&(_, lattice)) => Case::random(rng, family, lattice, max_edges),
            None => Case::random_graph(rng, family, max_edges),
        };
        if rng.random_bool(0.6) {
            case.cell_weights = case.cells.iter().map(|_| *factors.choose(rng).unwrap()).collect();
        }
        let has_edges = !matches!(family, Family::Independent | Family::Region | Family::Cells);
        if has_edges && case.graph.is_none() && rng.random_bool(0.5) {
            let weighted_edges = Vec::from_iter(case.edges().into_iter().filter(|_| rng.random_bool(0.8)));
            case.edge_weights =
                weighted_edges.into_iter().map(|edge| (edge, *factors.choose(rng).unwrap())).collect();
        }
        let has_components = matches!(
            family,
            Family::Edges | Family::Forest | Family::Partition | Family::Loops | Family::Cells
        );
        let mut random_tenths =
            || rng.random_bool(0.6).then(|| factors.choose(rng).unwrap() * [3, 5, 10].choose(rng).unwrap());
        Self {
            case,
            fugacity_tenths: random_tenths(),
            component_tenths: random_tenths().filter(|_| has_components),
        }
    }

    fn to_problem(&self, sweep: Sweep) -> Problem {
        let to_weight = |tenths: i64| parse_weight(&format!("{tenths}e-1"));
        let mut problem = self.case.to_problem().settings(settings_for_sweep(sweep));
        problem = self.fugacity_tenths.map(to_weight).into_iter().fold(problem, Problem::fugacity);
        problem = self.component_tenths.map(to_weight).into_iter().fold(problem, Problem::component_fugacity);
        let has_weights = !self.case.cell_weights.is_empty() || !self.case.edge_weights.is_empty();
        if has_weights { problem.weighted() } else { problem }
    }

    /// The product of the factors of `solution`, times `10^SCALE`.
    fn compute_product(&self, solution: &NaiveSolution) -> BigInt {
        let mut product = BigInt::from(10).pow(SCALE);
        for (cell, &weight) in self.case.cell_weights.iter().enumerate() {
            product *= if solution.cells >> cell & 1 == 1 { weight } else { 1 };
        }
        for &(edge, weight) in &self.case.edge_weights {
            product *= if uses_cells_together(solution, to_cell_set(edge)) { weight } else { 1 };
        }
        let component_count = naive::list_components(&self.case, solution).len();
        for (tenths, count) in
            [(self.fugacity_tenths, solution.size), (self.component_tenths, component_count)]
        {
            product = (0..count).fold(product, |product, _| product * tenths.unwrap_or(10) / 10);
        }
        product
    }

    /// Each solution with its product. Parallel edges make some repeat.
    fn list_products(&self) -> Vec<(NaiveSolution, BigInt)> {
        let solutions = naive::enumerate_solutions(&self.case).into_iter();
        solutions.map(|solution| (solution.clone(), self.compute_product(&solution))).collect()
    }
}

fn uses_cells_together(solution: &NaiveSolution, cells: u64) -> bool {
    solution.items.iter().any(|item| item & cells == cells)
}

/// Each random case of each family, on each sweep.
fn list_cases(
    seed_count: u64,
    factors: &[i64],
    max_edges: usize,
) -> impl Iterator<Item = (WeightedCase, Sweep)> {
    list_uncolored_families().flat_map(move |family| {
        (0..seed_count).flat_map(move |seed| {
            let generate_case = move || {
                let rng = &mut ChaCha8Rng::seed_from_u64(100 * seed + family as u64);
                WeightedCase::random(rng, family, factors, max_edges)
            };
            list_sweeps(family, &generate_case().to_problem(Sweep::Joined))
                .into_iter()
                .map(move |sweep| (generate_case(), sweep))
        })
    })
}

fn to_float(scaled: &BigInt) -> f64 {
    Decimal::new(scaled.clone(), SCALE).to_f64()
}

/// Pearson's test of pairs of an observed and an expected count. It fails by chance about once in a million.
#[track_caller]
fn check_chi_square(bins: impl Iterator<Item = (usize, f64)>, context: &dyn std::fmt::Debug) {
    let (mut bins, rare_bins): (Vec<_>, Vec<_>) = bins.partition(|&(_, expected)| expected >= 10.0);
    let observed_rare: usize = rare_bins.iter().map(|&(observed, _)| observed).sum();
    let expected_rare: f64 = rare_bins.iter().map(|&(_, expected)| expected).sum();
    // The padding makes the normal approximation valid for the merged bin.
    bins.push((observed_rare + 10, expected_rare + 10.0));
    let statistic: f64 =
        bins.iter().map(|&(observed, expected)| (observed as f64 - expected).powi(2) / expected).sum();
    // The approximation of Wilson and Hilferty, at 4.75 standard deviations.
    let variance = 2.0 / (9.0 * bins.len() as f64);
    let limit = bins.len() as f64 * (1.0 - variance + 4.75 * variance.sqrt()).powi(3);
    assert!(statistic < limit, "statistic = {statistic}, limit = {limit}, {context:?}");
}

#[test]
fn weighted_counts_match_the_naive_sums() {
    let mut nonzero_count = 0;
    for (weighted, sweep) in list_cases(12, &[-7, -1, 0, 1, 1, 2, 3, 1_000_003], 12) {
        let problem = weighted.to_problem(sweep);
        let mut by_size = BTreeMap::<usize, BigInt>::new();
        for (solution, product) in weighted.list_products() {
            *by_size.entry(solution.size).or_default() += product;
        }
        let total: BigInt = by_size.values().sum();
        nonzero_count += usize::from(total != BigInt::ZERO);
        assert_eq!(problem.count_weighted(), Ok(Decimal::new(total.clone(), SCALE)), "{weighted:?}");
        let by_size = by_size.into_iter().map(|(size, sum)| (size, Decimal::new(sum, SCALE))).collect();
        assert_eq!(problem.count_weighted_by_size(), Ok(by_size), "{weighted:?}");
        for modulus in [21, 1_000_000_007, (1 << 63) - 1] {
            let scaled_residue = BigInt::from(10).pow(SCALE) * problem.count_mod(modulus).unwrap();
            assert_eq!(
                (scaled_residue - &total) % modulus,
                BigInt::ZERO,
                "modulus = {modulus}, {weighted:?}"
            );
        }
    }
    assert!(nonzero_count > 100, "nonzero_count = {nonzero_count}");
}

#[test]
fn marginals_match_the_naive_ratios() {
    for (weighted, sweep) in list_cases(10, &[0, 1, 1, 2, 3, 7, 1_000_003], 12) {
        let products = weighted.list_products();
        let sum_products = |predicate: &dyn Fn(&NaiveSolution) -> bool| {
            to_float(
                &products
                    .iter()
                    .filter(|(solution, _)| predicate(solution))
                    .map(|(_, product)| product)
                    .sum(),
            )
        };
        let total = sum_products(&|_| true);
        let heat = weighted.to_problem(sweep).heat().unwrap();
        assert_eq!(heat.is_some(), total > 0.0, "{weighted:?}");
        let Some(heat) = heat else { continue };
        let find_index =
            |cell: Cell| weighted.case.cells.iter().position(|&other| cell == other.into()).unwrap();
        let check_marginal = |actual: f64, predicate: &dyn Fn(&NaiveSolution) -> bool| {
            let expected = sum_products(predicate) / total;
            assert!((actual - expected).abs() <= 1e-7 * expected, "{actual} != {expected}, {weighted:?}");
        };
        for &(cell, actual) in &heat.cells {
            check_marginal(actual, &|solution| solution.cells >> find_index(cell) & 1 == 1);
        }
        // The naive solutions do not tell parallel edges apart.
        for &(edge, actual) in heat.edges.iter().filter(|_| weighted.case.graph.is_none()) {
            check_marginal(actual, &|solution| {
                uses_cells_together(solution, to_cell_set(edge.map(find_index)))
            });
        }
    }
}

#[test]
fn samples_pass_a_chi_square_test() {
    const SAMPLE_COUNT: usize = 1500;
    for (weighted, sweep) in list_cases(4, &[0, 1, 1, 1, 2, 2, 2, 3, 3, 3], 9) {
        let mut products = BTreeMap::<NaiveSolution, f64>::new();
        for (solution, product) in weighted.list_products() {
            *products.entry(solution).or_default() += to_float(&product);
        }
        let total: f64 = products.values().sum();
        let samples = weighted.to_problem(sweep).sample(SAMPLE_COUNT, 1).unwrap();
        assert_eq!(samples.len(), if total > 0.0 { SAMPLE_COUNT } else { 0 }, "{weighted:?}");
        let mut observed = BTreeMap::<NaiveSolution, usize>::new();
        for sample in &samples {
            *observed.entry(to_naive_solution(&weighted.case, sample)).or_default() += 1;
        }
        assert!(observed.keys().all(|solution| products[solution] > 0.0), "{weighted:?}");
        let bins = products.iter().filter(|&(_, &product)| product > 0.0).map(|(solution, product)| {
            (observed.get(solution).copied().unwrap_or(0), product / total * SAMPLE_COUNT as f64)
        });
        check_chi_square(bins, &weighted);
    }
}

#[test]
fn factors_of_extreme_magnitudes_cancel_exactly() {
    // A solution has both cells of a column or neither, so the columns have the factors 2, 0.3, 0, 1 and 1e-300.
    let board = parse_grid("2e300 1e-300 1e300 1e-300 1e-300\n1e-300 3e299 0 1e300 1\n");
    let even_columns =
        cells(board).each("col".parse().unwrap(), "even".parse::<plugdp::CountRange>().unwrap());
    let probabilities = [2.0 / 3.0, 0.3 / 1.3, 0.0, 0.5, 1e-300];
    for (_, sweep) in Sweep::NAMES {
        let problem = even_columns.clone().weighted().settings(settings_for_sweep(sweep));
        assert_eq!(problem.count_weighted().unwrap().to_string(), format!("7.8{}78", "0".repeat(298)));
        for (cell, actual) in problem.heat().unwrap().unwrap().cells {
            let expected = probabilities[cell.col];
            assert!((actual - expected).abs() <= 1e-7 * expected, "{cell}: {actual} != {expected}");
        }
        let mut observed = [0; 32];
        for sample in problem.sample(3000, 2).unwrap() {
            observed[sample.cells.iter().fold(0, |set, cell| set | 1 << cell.col)] += 1;
        }
        let compute_expected = |set: usize| {
            let select = |(col, &p): (usize, &f64)| if set >> col & 1 == 1 { p } else { 1.0 - p };
            3000.0 * probabilities.iter().enumerate().map(select).product::<f64>()
        };
        check_chi_square((0..32).map(|set| (observed[set], compute_expected(set))), &sweep);
    }
}

#[test]
fn a_tiny_fugacity_samples_the_smallest_solutions_uniformly() {
    let mut observed = BTreeMap::<Cell, usize>::new();
    for square in cycle(Board::new(4, 5)).fugacity(parse_weight("1e-300")).sample(1200, 3).unwrap() {
        assert_eq!(square.cells.len(), 4);
        *observed.entry(square.cells.into_iter().min().unwrap()).or_default() += 1;
    }
    assert_eq!(observed.len(), 12);
    check_chi_square(observed.values().map(|&count| (count, 100.0)), &observed);
}

#[test]
fn long_strips_and_series_match_the_size_polynomial() {
    let board = |length: &str| format!("2x{length}").parse::<Board>().unwrap();
    for build in [cycle, matching, independent, tiling] {
        let by_size = build(board("200")).count_by_size().unwrap();
        for tenths in [30, -20, 5, -13, 0] {
            let with_fugacity = |length| build(board(length)).fugacity(parse_weight(&format!("{tenths}e-1")));
            let terms = by_size.iter().map(|(&size, count)| {
                BigInt::from(count.clone())
                    * BigInt::from(tenths).pow(size as u32)
                    * BigInt::from(10).pow(400 - size as u32)
            });
            assert_eq!(with_fugacity("200").count_weighted(), Ok(Decimal::new(terms.sum(), 400)), "{tenths}");
            let mut last_residue = None;
            let series = with_fugacity("n").series_each(200, Some(1_000_000_007), |_, residue| {
                last_residue = Some(residue);
                ControlFlow::Continue(())
            });
            assert_eq!(series, Ok(()));
            assert_eq!(last_residue, with_fugacity("200").count_mod(1_000_000_007).ok().map(Into::into));
        }
    }
}

#[test]
fn strips_give_the_chromatic_polynomial_of_a_ladder() {
    // A ladder of n rungs has q (q - 1) (q^2 - 3 q + 3)^(n - 1) colorings.
    let colorings = |size: &str| edges(size.parse().unwrap()).fugacity(-1).component_fugacity(4);
    assert_eq!(colorings("2xn").series(4).unwrap(), [12_u32, 84, 588, 4116].map(Into::into));
    assert_eq!(colorings("2xn").recurrence().unwrap().coefficients, [7.into()]);
    assert_eq!(colorings("2x300").count_weighted(), Ok(Decimal::from(BigInt::from(7).pow(299) * 12_u32)));
    let power = BigInt::from(7).modpow(&999_999_999_999_u64.into(), &1000.into());
    assert_eq!(colorings("2x1000000000000").count_mod(1000).map(BigInt::from), Ok(12 * power % 1000));
}

fn build_signed_problem() -> Problem {
    forest(Board::new(4, 5))
        .fugacity(parse_weight("-1.7"))
        .component_fugacity(parse_weight("0.3"))
        .max_size(15)
}

#[test]
fn parts_checkpoints_and_ranks_give_the_same_sum() {
    let problem = build_signed_problem();
    let expected = problem.count_weighted().unwrap();
    assert!(expected.scale() > 0 && expected.to_f64() < 0.0, "{expected}");

    let count_part = |index| problem.count_part(Share { index, of: 2, residue_bits: 32, by_size: false });
    let parts = [1, 2].map(|index| count_part(index).unwrap().to_string().parse::<Part>().unwrap());
    assert_eq!(combine_weighted(&parts), Ok(Combined::Count(expected.clone())));
    assert!(plugdp::combine(&parts).unwrap_err().to_string().contains("combine_weighted"));

    for sweep in [Sweep::Block, Sweep::Hashed] {
        let settings = settings_for_sweep(sweep);
        let (sum, cancellation_count) =
            run_with_cancellations("factors.checkpoint", &problem, &settings, |problem| {
                problem.count_weighted()
            });
        assert!(sum == expected && cancellation_count > 1, "{sum}, {cancellation_count}");
    }
    let sums = run_on_ranks(2, &settings_for_sweep(Sweep::Block), |_, settings| {
        problem.clone().settings(settings).count_weighted()
    });
    assert_eq!(sums, vec![Ok(expected); 2]);
}

#[test]
fn an_interpolated_table_has_the_factors() {
    let statistics = [Statistic::Size, Statistic::Components];
    let problem = edges(Board::new(4, 4)).fugacity(parse_weight("-0.5")).component_fugacity(3);
    let (sender, warnings) = channel();
    let remark = Arc::new(move |warning: &str| sender.send(warning.to_owned()).unwrap());
    let settings = Settings { memory: Some(SMALL_MEMORY_BYTES), remark: Some(remark), ..Settings::default() };
    let limited = problem.clone().settings(settings);
    assert_eq!(limited.count_by_mod(&statistics, 1_000_003), problem.count_by_mod(&statistics, 1_000_003));
    // The differences of the points have no inverse modulo 21, so this interpolates the exact sums.
    assert_eq!(limited.count_by_mod(&statistics, 21), problem.count_by_mod(&statistics, 21));
    assert!(warnings.try_iter().any(|warning| warning.contains("interpolates")));
}

#[test]
fn each_factor_changes_the_fingerprint() {
    let plain = loops(parse_grid("1 2 3\n4 5 6\n"));
    let problems = [
        plain.clone(),
        plain.clone().weighted(),
        loops(parse_grid("1 2 3\n4 5 7\n")).weighted(),
        plain.clone().fugacity(2),
        plain.clone().fugacity(3),
        plain.component_fugacity(2),
    ];
    let parts = problems.map(|problem| problem.count_part("1/1".parse().unwrap()).unwrap());
    for (index, part) in parts.iter().enumerate() {
        for other in &parts[..index] {
            let error = combine_weighted(&[part.clone(), other.clone()]).unwrap_err();
            assert!(error.to_string().contains("different problems"), "{error}");
        }
    }
}

#[test]
fn a_table_has_a_row_whose_solutions_cancel() {
    let table =
        cells(parse_grid("1 -1\n2 -2\n")).weighted().max_weight(0).count_weighted_by(&[Statistic::Size]);
    assert_eq!(Vec::from_iter(table.unwrap().values().map(Decimal::to_f64)), [1.0, -3.0, -5.0, 6.0, 4.0]);
    let by_size = cells(parse_grid("1 -1\n2 -2\n")).weighted().count_weighted_by_size().unwrap();
    assert_eq!(Vec::from_iter(by_size.values().map(Decimal::to_f64)), [1.0, 0.0, -5.0, 0.0, 4.0]);
}

#[test]
fn invalid_factors_and_queries_are_named() {
    let half = || matching(Board::new(3, 3)).fugacity(parse_weight("0.5"));
    let signed = || cycle(parse_grid("1 2 3\n4 -5 6\n")).weighted();
    let strip = || matching("2xn".parse().unwrap()).fugacity(parse_weight("0.5"));
    let inapplicable = Cause::InapplicableOption;
    let cases = [
        (signed().sample(1, 0).err(), Cause::InvalidValue(Parameter::Weighted), "-5 of 1,1"),
        (half().fugacity(-2).heat().err(), Cause::InvalidValue(Parameter::Fugacity), "fugacity = -2"),
        (signed().count().err(), inapplicable(Parameter::Weighted), "count_weighted"),
        (strip().series(3).err(), inapplicable(Parameter::Weighted), "series_weighted"),
        (half().count_mod(1000).err(), Cause::InvalidValue(Parameter::Modulus), "inverse of 10"),
        (strip().recurrence().err(), Cause::InvalidValue(Parameter::Fugacity), "has a fraction"),
        (half().weighted().count().err(), inapplicable(Parameter::Weighted), "no cell or edge has one"),
        (half().component_fugacity(2).count().err(), inapplicable(Parameter::ComponentFugacity), "`loops`"),
        (half().best(Goal::Max, 1).err(), inapplicable(Parameter::Fugacity), "an optimum"),
        (half().list(1).err(), inapplicable(Parameter::Fugacity), "a list"),
        (half().trace().err(), inapplicable(Parameter::Fugacity), "a trace"),
        (half().up_to_symmetry().err(), inapplicable(Parameter::UpToSymmetry), "fugacity"),
    ];
    for (error, cause, fragment) in cases {
        let error = error.expect(fragment);
        assert!(error.cause() == cause && error.to_string().contains(fragment), "{error:?}");
    }
    let huge = cells(Board::new(100, 100)).fugacity(parse_weight("1e-999"));
    assert_eq!(huge.count_weighted().unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(huge.sample(1, 0).unwrap_err().kind(), ErrorKind::TooLarge);
}
