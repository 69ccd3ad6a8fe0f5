//! Long strips, series and recurrences, against published values and against the plain sweep.

use plugdp::{
    Argument, BigInt, BigUint, Board, ErrorKind, Family, Lattice, Place, Problem, Recurrence, Sweep, Wrap,
    cycle, loops, matching, path, tiling,
};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::{parse_board, settings_for_sweep};

fn parse_size(size: &str) -> Board {
    size.parse().unwrap()
}

fn convert_numbers<T: From<i64>>(numbers: &[i64]) -> Vec<T> {
    numbers.iter().map(|&number| number.into()).collect()
}

fn compute_series(problem: &Problem, terms: usize) -> Vec<BigInt> {
    problem.series(terms).unwrap().into_iter().map(Into::into).collect()
}

#[test]
fn count_mod_handles_a_billion_lines_in_either_orientation() {
    for size in ["6x1000000000", "1000000000x6"] {
        assert_eq!(cycle(parse_size(size)).cover().count_mod(1_000_000_007), Ok(755_691_473));
    }
    let tours = |size| path(parse_size(size)).cover().start(Place::TopLeft).end(Place::BottomLeft);
    assert_eq!(
        compute_series(&tours("4xn"), 10),
        convert_numbers(&[1, 1, 4, 8, 23, 55, 144, 360, 921, 2329])
    );
    assert_eq!(tours("4x1000000000000").count_mod(100_000_000), Ok(15_836_928));
}

/// OEIS A006864, A145401, A145418, A180504; A006865, A145416, A160149; A180586; A070030; A210662.
#[test]
fn recurrence_orders_match_published_values() {
    let order = |problem: Problem| problem.recurrence().unwrap().coefficients.len();
    for (width, expected) in [(4, 4), (6, 14), (8, 66), (10, 346), (5, 2 * 3), (7, 2 * 18), (9, 2 * 104)] {
        assert_eq!(order(cycle(parse_size(&format!("{width}xn"))).cover()), expected, "width {width}");
    }
    assert_eq!(order(cycle(parse_size("nx10").wrap(Wrap::Cols)).cover()), 74);
    assert_eq!(order(cycle(parse_size("3xn").lattice(Lattice::Knight)).cover()), 2 * 21);
    for (width, expected) in (1..).zip([2, 3, 6, 9, 20, 36, 72]) {
        assert_eq!(order(matching(parse_size(&format!("{width}xn")))), expected, "width {width}");
    }
}

#[test]
fn recurrence_has_known_coefficients_and_start() {
    let flat = cycle(parse_size("6xn")).cover().recurrence().unwrap();
    assert_eq!(
        flat.coefficients,
        convert_numbers(&[5, 14, -63, 12, 90, -35, -66, 118, -8, -82, 42, 28, -4, 2])
    );
    let cylinder = cycle(parse_size("nx6").wrap(Wrap::Cols)).cover();
    assert_eq!(
        compute_series(&cylinder, 8),
        convert_numbers(&[1, 8, 86, 776, 7010, 63674, 578_090, 5_247_824])
    );
    let Recurrence { coefficients, valid_from, .. } = cylinder.recurrence().unwrap();
    assert_eq!((coefficients, valid_from), (convert_numbers(&[9, 0, 10, -28, -36, -32, -12]), 9));

    let none = cycle(parse_size("1xn")).recurrence().unwrap();
    assert_eq!((none.to_string(), none.generating_function()), ("a(n) = 0".into(), "(0)/(1)".into()));
}

#[test]
fn series_handles_squares_and_size_bounds() {
    assert_eq!(compute_series(&cycle(parse_size("nxn")).cover(), 6), convert_numbers(&[0, 1, 0, 6, 0, 1072]));
    assert_eq!(
        compute_series(&cycle(parse_size("3xn")).max_size(4), 12),
        Vec::from_iter((0..12).map(|n| (2 * n).into()))
    );
    assert_eq!(compute_series(&path(parse_size("1xn")).start((0, 2)), 5), convert_numbers(&[0, 0, 2, 3, 4]));
}

#[test]
fn count_has_no_length_limit_under_polynomial_growth() {
    let n = BigUint::from(10_u64.pow(18));
    assert_eq!(cycle(parse_size("2x1000000000000000000")).count(), Ok(&n * (&n - 1_u8) / 2_u8));
    assert_eq!(cycle(parse_size("5x1000000001")).cover().count(), Ok(BigUint::ZERO));
    assert_eq!(
        tiling(parse_size("4x1000000000")).tiles("tromino".parse().unwrap()).count(),
        Ok(BigUint::ZERO)
    );
    assert_eq!(loops(parse_size("2x1000000000")).cover().loops(2).count(), Ok(999_999_997_u32.into()));
    let choices = (0..16_u32).fold(BigUint::from(1_u8), |product, k| product * (1_000_000_000 - k) / (k + 1));
    assert_eq!(loops(parse_size("2x1000000000")).loops(8).count(), Ok(choices));
    let far = path(parse_size("1x1000000000")).start((0, 999_999_997)).require((0, 3));
    assert_eq!(far.count(), Ok(4_u8.into()));
}

#[test]
fn strip_queries_reject_problems_without_a_recurrence() {
    #[track_caller]
    fn assert_error<T: std::fmt::Debug>(result: plugdp::Result<T>, kind: ErrorKind, expected_message: &str) {
        let error = result.unwrap_err();
        assert!(
            error.kind() == kind && error.format_with(Argument::to_flag).contains(expected_message),
            "{error}"
        );
    }
    let long = || parse_size("6x1000000000");
    assert_error(cycle(parse_size("nxn")).recurrence(), ErrorKind::Input, "two directions");
    assert_error(cycle(parse_board("..#\n...")).recurrence(), ErrorKind::Input, "a map");
    assert_error(cycle(parse_size("4xn")).max_size(9).recurrence(), ErrorKind::Input, "bound on the size");
    assert_error(cycle(parse_size("4xn")).count(), ErrorKind::Input, "sequence of boards");
    assert_error(
        cycle(parse_size("4xn").lattice(Lattice::Hex).wrap(Wrap::Cols)).series(3),
        ErrorKind::Input,
        "cannot wrap",
    );
    assert_error(cycle(parse_size("4xn")).require((4, 0)).series(3), ErrorKind::Input, "off the board");
    assert_error(cycle(long()).require((0, 1_000_000_000)).count_mod(7), ErrorKind::Input, "off the board");
    assert_error(cycle(long()).cover().count(), ErrorKind::TooLarge, "--mod");
    assert_error(cycle(long()).max_size(20).count_mod(7), ErrorKind::TooLarge, "bound on the size");
    assert_error(cycle(long().block((1, 1))).count_mod(7), ErrorKind::TooLarge, "blocked cells");
    assert_error(cycle(long()).require((0, 500_000)).count_mod(7), ErrorKind::TooLarge, "from an end");
    assert_error(cycle(long()).count_by_size(), ErrorKind::TooLarge, "4000000 cells");
    assert_error(cycle(parse_size("20x1000000000")).count_mod(7), ErrorKind::TooLarge, "states");
    assert_error(cycle(parse_size("2x1000000000000000001")).count_mod(7), ErrorKind::TooLarge, "10^18");
}

/// A random problem on a narrow strip, for any length.
fn random_strip(seed: u64, family: Family) -> impl Fn(&str) -> Problem {
    move |length| {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let lattices =
            [Lattice::Hex, Lattice::Triangular, Lattice::Honeycomb, Lattice::King, Lattice::Knight];
        let lattice = if rng.random_bool(0.4) { Lattice::Square } else { *lattices.choose(rng).unwrap() };
        let is_nonplanar = matches!(lattice, Lattice::King | Lattice::Knight);
        let width = rng.random_range(1..=if is_nonplanar { 3 } else { 4 });
        let is_vertical = rng.random();
        let is_periodic =
            !matches!(lattice, Lattice::Hex | Lattice::Honeycomb) || (is_vertical && width % 2 == 0);
        let may_wrap = is_periodic && (width <= 2 || is_vertical) && lattice != Lattice::Knight;
        let wraps = [Wrap::None, Wrap::Cols, if width <= 2 { Wrap::Both } else { Wrap::Cols }];
        let wrap = if may_wrap { *wraps.choose(rng).unwrap() } else { Wrap::None };
        let is_box = lattice == Lattice::Square && wrap == Wrap::None && rng.random_bool(0.15);
        let size = match is_vertical {
            _ if is_box => format!("2x2x{length}"),
            true => format!("{length}x{width}"),
            false => format!("{width}x{length}"),
        };
        let mut problem = Problem::new(family, parse_size(&size).lattice(lattice).wrap(wrap));

        let cell_in_line = |line: usize| {
            Place::from(if is_box {
                (1, 0, line)
            } else if is_vertical {
                (line, 0, 0)
            } else {
                (0, line, 0)
            })
        };
        let mut cells = vec![cell_in_line(1), cell_in_line(2), cell_in_line(3)];
        cells.extend([Place::TopLeft, Place::BottomRight].into_iter().filter(|_| !is_box));
        cells.shuffle(rng);
        problem = if rng.random_bool(0.4) { problem.cover() } else { problem };
        problem = if rng.random_bool(0.3) { problem.require(cells[2]) } else { problem };
        match (family, rng.random_range(0..4)) {
            (Family::Path, 0) => problem.start(cells[0]),
            (Family::Path, 1 | 2) => problem.start(cells[0]).end(cells[1]),
            (Family::Tree, 0) => problem.min_size(0),
            (Family::Links, _) => problem.pair(cells[0], cells[1]),
            (Family::Loops, 0) => problem.loops(2),
            (Family::Loops, 1) if !is_nonplanar && !is_box && wrap == Wrap::None => problem.no_nesting(),
            (Family::Tiling, 0..=2) if lattice == Lattice::Square && !is_box => problem
                .tiles(["tromino", "domino,2x2", "1x4,l-tromino"].choose(rng).unwrap().parse().unwrap()),
            _ => problem,
        }
    }
}

#[test]
fn strip_queries_match_the_plain_sweep() {
    for (seed, family) in (0..165).zip(crate::list_block_families().cycle()) {
        let problem = random_strip(seed, family);
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let sweep = *[Sweep::Block, Sweep::Hashed].choose(rng).unwrap();
        let mut terms = compute_series(&problem("n").settings(settings_for_sweep(sweep)), 36);
        for n in (5..=20).chain([35, 36]) {
            assert_eq!(
                problem(&n.to_string()).count().map(Into::into),
                Ok(terms[n - 1].clone()),
                "seed {seed}, {n}"
            );
        }

        let Recurrence { coefficients, valid_from, .. } = problem("n").recurrence().unwrap();
        let compute_next_term = |before: &[BigInt]| {
            coefficients.iter().zip(before.iter().rev()).map(|(c, a)| c * a).sum::<BigInt>()
        };
        let term_count = 2 * valid_from.max(120) + rng.random_range(0..4);
        terms = compute_series(&problem("n"), term_count);
        assert!(
            (valid_from..=term_count).all(|n| compute_next_term(&terms[..n - 1]) == terms[n - 1]),
            "seed {seed}"
        );
        let earlier = valid_from - 1;
        assert!(
            earlier <= coefficients.len() || compute_next_term(&terms[..earlier - 1]) != terms[earlier - 1],
            "seed {seed}"
        );

        // This is long enough for `count` to use the recurrence.
        let length = (30 * valid_from).min(2000).max(term_count) + rng.random_range(0..6);
        (term_count..length).for_each(|_| terms.push(compute_next_term(&terms)));
        let long = problem(&length.to_string());
        let last = terms[length - 1].magnitude();
        assert_eq!(long.count().as_ref(), Ok(last), "seed {seed}");
        for modulus in [1, 2, 8, 360, 7_777_777, 3_u64.pow(39), 1 << 63, rng.random_range(1..1 << 63)] {
            assert_eq!(
                long.count_mod(modulus).map(Into::into),
                Ok(last % modulus),
                "seed {seed}, mod {modulus}"
            );
        }
    }
}
