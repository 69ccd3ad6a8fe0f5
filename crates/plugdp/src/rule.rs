//! Rules, which define the legal choices at each step of a sweep. Each family is one rule.
//!
//! A state consists of *marks* and a *link pattern*. The marks are a small integer for each frontier vertex, and a
//! few counters. The link pattern records which frontier vertices are endpoints of the same component of the
//! partial solution. A rule reads and writes only marks. It describes each change to the link pattern as a
//! [`Link`], which the sweep applies.
//!
//! To define a family, implement [`Rule`] and pass it to [`custom`](crate::custom). This rule counts the edge sets
//! in which each cell has an even degree:
//!
//! ```
//! use plugdp::rule::{Choice, Marks, Move, Rule, Shape, Step};
//!
//! /// A mark is the parity of a cell's degree so far.
//! struct Even;
//!
//! impl Rule for Even {
//!     fn shape(&self) -> Shape {
//!         Shape::marks(2)
//!     }
//!
//!     fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
//!         for subset in (0..1_u32 << step.items.len()).filter(|subset| subset.count_ones() % 2 == marks.get(0)) {
//!             let edges = (0..step.items.len()).filter(|edge| subset >> edge & 1 == 1);
//!             let neighbours = edges.clone().map(|edge| step.far_end(edge));
//!             let marks = neighbours.fold(marks, |marks, site| marks.with(site, marks.get(site) ^ 1));
//!             emit(Move { choice: Choice::new(true, edges), marks, link: None });
//!         }
//!     }
//! }
//!
//! // The cycle space of a 5x5 grid has dimension 16.
//! assert_eq!(plugdp::custom(plugdp::Board::new(5, 5), Even).count()?, (1_u32 << 16).into());
//! # Ok::<(), plugdp::Error>(())
//! ```
//!
//! On a square or hex board, [`plugs`](crate::plugs()) is usually shorter.
//!
//! # Building on a built-in rule
//!
//! A [`BuiltinRule`] supplies the connectivity, and a rule of your own adds a condition. This one wraps the rule for
//! edge sets, and is then intersected with that for cycles:
//!
//! ```
//! use plugdp::rule::{BuiltinRule, Marks, Move, Rule, Shape, Step};
//!
//! /// Any edge set whose size is a multiple of 4. The counters are its size so far, modulo 4.
//! struct MultipleOfFour(BuiltinRule);
//!
//! impl Rule for MultipleOfFour {
//!     fn shape(&self) -> Shape {
//!         let mut shape = self.0.shape();
//!         shape.counter_bits = 2;
//!         shape
//!     }
//!
//!     fn key(&self) -> Option<String> {
//!         Some("multiple of four, version 1".into())
//!     }
//!
//!     fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
//!         self.0.moves(step, marks, &mut |mut edge_move| {
//!             edge_move.marks.counters = (marks.counters + edge_move.choice.edges().count() as u32) % 4;
//!             emit(edge_move);
//!         });
//!     }
//!
//!     fn accepts(&self, counters: u32) -> bool {
//!         counters == 0
//!     }
//! }
//!
//! let rule = BuiltinRule::cycle().intersect(MultipleOfFour(BuiltinRule::edges()));
//! assert_eq!(plugdp::custom(plugdp::Board::new(3, 3), rule).count()?, 9_u8.into());
//! # Ok::<(), plugdp::Error>(())
//! ```
//!
//! # Supported queries
//!
//! | Feature | With a custom rule |
//! |---|---|
//! | `count`, `count_mod`, `count_by_size`, `plan`, `order` | yes, on every lattice and graph |
//! | `best`, `optimum`, `sample`, `list`, `heat`, `find_solution`, `picture` | yes |
//! | `trace` | yes, with cells as the frontier |
//! | `series` | yes; without a [key](Rule::key), with a separate sweep for each term |
//! | `obstacle` | checks only the bounds on the size |
//! | `cache` | with a key |
//! | `recurrence`, and strips of more than [`Board::MAX_CELLS`](crate::Board::MAX_CELLS) cells | with a key, if the labels repeat within 12 lines after the first 64 |
//! | checkpoints | with a key |
//! | `count_part`, `up_to_symmetry` | an error |
//! | `reliability` | an error: it is defined only for `connected` |
//!
//! The options are `cover` and `require`, which the rule itself must enforce through [`Site::role`], and `min_size`
//! and `max_size`, which bound the number of edges.

pub use plugdp_core::rule::{
    Branch, Choice, Fate, Join, Link, Marks, Move, Outlook, Role, Rule, Shape, Site, Step,
};

pub use crate::builtin_rule::BuiltinRule;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, Cache, ErrorKind, Goal, custom};

    /// Every subset of the cells.
    struct AnyCells;

    impl Rule for AnyCells {
        fn shape(&self) -> Shape {
            Shape::marks(1)
        }

        fn moves(&self, _: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
            for is_used in [false, true] {
                emit(Move { choice: Choice::vertex(is_used), marks, link: None });
            }
        }
    }

    #[test]
    fn custom_rule_supports_the_documented_queries() {
        let problem = custom(Board::new(2, 2), AnyCells).cache(&Cache::default());
        let solutions = problem.list(usize::MAX).unwrap();
        assert_eq!(solutions.len(), 16);
        assert_eq!(problem.find_solution(&solutions[5]), Ok(Some(solutions[5].clone())));
        assert_eq!(problem.best(Goal::Max, 1).unwrap().unwrap().ties, 16_u8.into());
        assert_eq!(problem.trace().unwrap().count, 16_u8.into());
        assert!(problem.plan(None, false).unwrap().fits);
        let series = custom("2xn".parse().unwrap(), AnyCells).series(2);
        assert_eq!(series, Ok(vec![4_u8.into(), 16_u8.into()]));
    }

    #[test]
    fn custom_rule_is_rejected_by_the_documented_queries() {
        let problem = custom(Board::new(2, 2), AnyCells);
        let errors = [
            custom("2xn".parse().unwrap(), AnyCells).recurrence().unwrap_err(),
            custom(Board::new(2, Board::MAX_CELLS), AnyCells).count().unwrap_err(),
            problem.count_part("1/2".parse().unwrap()).unwrap_err(),
        ];
        for error in errors {
            assert!(error.to_string().contains("custom rule"), "{error}");
        }
        assert_eq!(problem.reliability("0.5".parse().ok()).unwrap_err().kind(), ErrorKind::Input);
    }
}
