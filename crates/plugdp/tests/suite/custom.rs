//! Rules written against the public trait.

use plugdp::rule::{BuiltinRule, Choice, Fate, Link, Marks, Move, Rule, Shape, Step};
use plugdp::{
    BigUint, Board, Cache, Cell, Family, Goal, Lattice, Problem, Settings, Solution, custom, forest,
};

use crate::checkpoints::{run_with_cancellations, with_checkpoint};
use crate::{count_with_both_sweeps, fresh_temp_path};

/// Proper colourings, in which the top-left cell has the first colour. A mark is the set of colours ruled out.
struct Colouring(u32);

impl Rule for Colouring {
    fn shape(&self) -> Shape {
        Shape::marks(1 << self.0)
    }

    fn label(&self, cell: Cell) -> u32 {
        if cell == (0, 0).into() { 1 } else { self.0 }
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        for colour in (0..step.sites[0].label).filter(|colour| marks.get(0) >> colour & 1 == 0) {
            let marks = (1..step.sites.len())
                .fold(marks, |marks, site| marks.with(site, marks.get(site) | 1 << colour));
            emit(Move { choice: Choice::vertex(colour == 0), marks, link: None });
        }
    }
}

/// Every cell is an endpoint of its component, and no edge may close a cycle.
struct Acyclic;

impl Rule for Acyclic {
    fn shape(&self) -> Shape {
        Shape::linked(2, 0)
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let marks = (0..step.sites.len()).fold(marks, |marks, site| marks.with(site, 1));
        for subset in 0..1 << step.items.len() {
            let edges = (0..step.items.len()).filter(|edge| subset >> edge & 1 == 1);
            let sites = edges.clone().fold(1, |sites, edge| sites | 1 << step.far_end(edge));
            let link = Link { acyclic: true, ..Link::new(sites, Fate::OpenOrSealed) };
            emit(Move { choice: Choice::new(false, edges), marks, link: Some(link) });
        }
    }
}

/// OEIS A068253.
#[test]
fn custom_rule_receives_labels() {
    assert_eq!(count_with_both_sweeps(custom(Board::new(4, 4), Colouring(3))), (7812 / 3).to_string());
    let weighted = (0..3).fold(Board::new(1, 3), |board, col| board.weight((0, col), 10_i64.pow(col as u32)));
    assert_eq!(custom(weighted, Colouring(3)).optimum(Goal::Max), Ok(Some(101.into())));
}

#[test]
fn linked_custom_rule_matches_the_builtin_in_each_query() {
    for board in [Board::new(3, 4), Board::new(3, 3).lattice(Lattice::King)] {
        let custom_forests = custom(board.clone(), Acyclic);
        let builtin_forests = forest(board);
        assert_eq!(
            count_with_both_sweeps(custom_forests.clone()),
            count_with_both_sweeps(builtin_forests.clone())
        );
        assert_eq!(custom_forests.count_by_size(), builtin_forests.count_by_size());
        assert_eq!(custom_forests.clone().min_size(7).count(), builtin_forests.clone().min_size(7).count());
        assert_eq!(
            custom_forests.best(Goal::Max, 1).unwrap().unwrap().ties,
            builtin_forests.best(Goal::Max, 1).unwrap().unwrap().ties
        );
        assert_eq!(
            custom_forests.heat().unwrap().unwrap().edges,
            builtin_forests.heat().unwrap().unwrap().edges
        );
    }
    assert_eq!(custom("2xn".parse().unwrap(), Acyclic).series(12), forest("2xn".parse().unwrap()).series(12));
}

/// Independent sets that avoid the cells of the rows from `first_row` on that are multiples of `period`.
struct SparseRows {
    first_row: usize,
    period: usize,
}

impl Rule for SparseRows {
    fn shape(&self) -> Shape {
        BuiltinRule::independent().shape()
    }

    fn key(&self) -> Option<String> {
        Some(format!("sparse rows from {}, period {}", self.first_row, self.period))
    }

    fn label(&self, cell: Cell) -> u32 {
        (cell.row >= self.first_row && cell.row.is_multiple_of(self.period)).into()
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        BuiltinRule::independent().moves(step, marks, &mut |rule_move| {
            if !rule_move.choice.vertex || step.sites[0].label == 0 {
                emit(rule_move);
            }
        });
    }
}

fn count_sparse_rows(row_count: usize, first_row: usize) -> u64 {
    let rows = (first_row..row_count).filter(|row| row.is_multiple_of(3));
    let cells = rows.flat_map(|row| (0..3).map(move |col| (row, col)));
    plugdp::independent(cells.fold(Board::new(row_count, 3), Board::block)).count_mod(1_000_003).unwrap()
}

#[test]
fn builtin_rules_match_their_families() {
    let rules = [
        (Family::Cycle, BuiltinRule::cycle()),
        (Family::Path, BuiltinRule::path()),
        (Family::Loops, BuiltinRule::loops()),
        (Family::Matching, BuiltinRule::matching()),
        (Family::Independent, BuiltinRule::independent()),
        (Family::Tree, BuiltinRule::tree()),
        (Family::Forest, BuiltinRule::forest()),
        (Family::Region, BuiltinRule::region()),
        (Family::Cells, BuiltinRule::cells()),
        (Family::Edges, BuiltinRule::edges()),
    ];
    for (family, rule) in rules {
        for board in [Board::new(3, 4).block((1, 1)), Board::new(3, 3).lattice(Lattice::King)] {
            let constrain = |problem: Problem| problem.require((0, 1)).forbid((2, 2));
            let expected = constrain(Problem::new(family, board.clone()));
            let actual = constrain(custom(board, rule.clone()));
            assert_eq!(
                count_with_both_sweeps(actual.clone()),
                expected.count().unwrap().to_string(),
                "{family}"
            );
            assert_eq!(
                actual.heat().unwrap().map(|heat| heat.cells),
                expected.heat().unwrap().map(|heat| heat.cells),
                "{family}"
            );
        }
    }
}

#[test]
fn intersection_has_the_common_solutions() {
    let board = Board::new(4, 4);
    let perfect_forests = custom(board.clone(), BuiltinRule::forest().intersect(BuiltinRule::matching()));
    assert_eq!(
        count_with_both_sweeps(perfect_forests),
        plugdp::matching(board.clone()).count().unwrap().to_string()
    );
    let lone_cells = custom(board, BuiltinRule::region().intersect(SparseRows { first_row: 0, period: 3 }));
    assert_eq!(count_with_both_sweeps(lone_cells), "8");
}

#[test]
fn rule_with_a_key_is_counted_on_strips() {
    for first_row in [0, 10] {
        let rule = || SparseRows { first_row, period: 3 };
        let series = custom("nx3".parse().unwrap(), rule()).series(60).unwrap();
        for (row_count, count) in (1..).zip(series) {
            assert_eq!(count % 1_000_003_u32, count_sparse_rows(row_count, first_row).into(), "{row_count}");
        }
        assert_eq!(custom("nx3".parse().unwrap(), rule()).recurrence().unwrap().coefficients.len(), 3);
        for row_count in 3000..3003 {
            let count = custom(Board::new(row_count, 3), rule()).count_mod(1_000_003);
            assert_eq!(count, Ok(count_sparse_rows(row_count, first_row)));
        }
    }
    // Each period has the 17 independent sets of 2x3.
    let long_board = Board::new(3 * 100_000_000_000_000_000, 3);
    assert_eq!(custom(long_board.clone(), SparseRows { first_row: 0, period: 3 }).count_mod(101), Ok(1));
    let error = custom(long_board, SparseRows { first_row: 5000, period: 3 }).count_mod(101).unwrap_err();
    assert!(error.to_string().contains("labels do not repeat"), "{error}");
    let late_rows = custom(Board::new(3000, 3), SparseRows { first_row: 2000, period: 3 });
    assert_eq!(late_rows.count_mod(1_000_003), Ok(count_sparse_rows(3000, 2000)));
}

#[test]
fn strip_accepts_labels_up_to_the_limits_on_period_and_first_lines() {
    let long_board = Board::new(120_000_000_000_000_001, 1);
    let count =
        |first_row, period| custom(long_board.clone(), SparseRows { first_row, period }).count_mod(103);
    // A path of n vertices has F(n + 2) independent sets. There are 10^16 runs of 11 cells, or one of 64.
    let power = BigUint::from(233_u8).modpow(&10_u64.pow(16).into(), &103_u8.into());
    assert_eq!(count(0, 12).map(BigUint::from), Ok(power));
    assert_eq!(count(64, 1), Ok(27_777_890_035_288 % 103));
    for error in [count(0, 13).unwrap_err(), count(65, 1).unwrap_err()] {
        assert!(error.to_string().contains("labels do not repeat"), "{error}");
    }
}

/// Each cell passes 0 or the largest mark to its later neighbours, and the counters reach their largest value.
struct ExtremeValues(Shape);

impl Rule for ExtremeValues {
    fn shape(&self) -> Shape {
        self.0
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        for mark in [0, self.0.marks.saturating_sub(1)] {
            let mut marks = (1..step.sites.len()).fold(marks, |marks, site| marks.with(site, mark));
            marks.counters = (1_u64 << self.0.counter_bits.min(32)).wrapping_sub(1) as u32;
            emit(Move { choice: Choice::vertex(mark != 0), marks, link: None });
        }
    }
}

#[test]
fn shape_may_use_32_bits_for_marks_and_counters() {
    let count = |marks, counter_bits| {
        let mut shape = Shape::marks(marks);
        shape.counter_bits = counter_bits;
        custom(Board::new(3, 3), ExtremeValues(shape))
    };
    for (marks, counter_bits) in [(0, 0), (2, 32), (1 << 31, 0), (u32::MAX, 32)] {
        assert_eq!(count_with_both_sweeps(count(marks, counter_bits)), "512", "{marks}, {counter_bits}");
    }
    for counter_bits in [33, 320] {
        let error = count(2, counter_bits).count().unwrap_err();
        assert!(error.to_string().contains("the limit is 32"), "{error}");
    }
}

#[test]
fn rule_with_a_key_shares_a_cache_only_with_its_equals() {
    let cache = Cache::default();
    for _ in 0..3 {
        let count = |rule| custom(Board::new(4, 4), rule).cache(&cache).count().unwrap();
        assert_eq!(
            [count(BuiltinRule::cycle()), count(BuiltinRule::loops())],
            [213_u32.into(), 322_u32.into()]
        );
    }
}

#[test]
fn rule_with_a_key_resumes_only_its_own_checkpoint() {
    let problem = custom(Board::new(12, 3), SparseRows { first_row: 4, period: 3 });
    let count = |problem: Problem| problem.count_mod(1_000_003);
    let (actual, cancellation_count) =
        run_with_cancellations("key.checkpoint", &problem, &Settings::default(), count);
    assert_eq!(actual, count_sparse_rows(12, 4));
    assert!(cancellation_count > 0);

    let settings = with_checkpoint(&fresh_temp_path("other-key.checkpoint"), Settings::default());
    assert!(custom(Board::new(4, 4), BuiltinRule::cycle()).settings(settings.clone()).count().is_ok());
    assert!(custom(Board::new(4, 4), BuiltinRule::path()).settings(settings.clone()).count().is_err());
    let error = custom(Board::new(4, 4), Acyclic).settings(settings).count().unwrap_err();
    assert!(error.to_string().contains("give it a `key`"), "{error}");
}

#[test]
fn find_solution_keeps_the_edges_that_a_custom_rule_does_not_choose() {
    let problem = custom(Board::new(1, 2), BuiltinRule::independent());
    let mut neighbours = Solution::default();
    neighbours.cells = vec![(0, 0).into(), (0, 1).into()];
    assert_eq!(problem.find_solution(&neighbours), Ok(None));
    let regions = custom(Board::new(1, 2), BuiltinRule::region());
    assert_eq!(regions.find_solution(&neighbours).unwrap().unwrap().cells, neighbours.cells);
}
