//! One function for each family, which creates a problem of that family.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use plugdp_core::rule::Rule;

use super::custom_rule::CustomRule;
use super::definition::Problem;
use crate::board::Board;
use crate::family::registry::{Family, for_all_families};
use crate::plugs::PlugRule;

macro_rules! define_constructors {
    ($($(#[$doc:meta])* $variant:ident $name:ident $example:literal,)*) => {$(
        $(#[$doc])*
        #[doc = concat!(
            "\n```\n# use plugdp::*;\nassert_eq!(", $example, "_u8.into());\n# Ok::<(), plugdp::Error>(())\n```"
        )]
        pub fn $name(board: Board) -> Problem {
            Problem::new(Family::$variant, board)
        }
    )*};
}
for_all_families!(define_constructors);

/// The solutions of a user-defined [`Rule`], which chooses among the board's cells and edges. The
/// [`rule`](crate::rule) module lists the queries that it supports.
///
/// ```
/// # use plugdp::*;
/// use plugdp::rule::{Choice, Marks, Move, Rule, Shape, Step};
///
/// struct AnyCells;
///
/// impl Rule for AnyCells {
///     fn shape(&self) -> Shape {
///         Shape::marks(1)
///     }
///
///     fn moves(&self, _: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
///         for used in [false, true] {
///             emit(Move { choice: Choice::vertex(used), marks, link: None });
///         }
///     }
/// }
/// assert_eq!(custom(Board::new(2, 3), AnyCells).count()?, 64_u32.into());
/// # Ok::<(), plugdp::Error>(())
/// ```
pub fn custom(board: Board, rule: impl Rule + 'static) -> Problem {
    Problem { custom_rule: Some(CustomRule::Direct(Arc::new(rule))), ..Problem::new(Family::Custom, board) }
}

/// The solutions of a rule in the textbook form: each cell maps the plugs from its left and from above to those that
/// it sends right and down. A solution is a move for each open cell, such that neighbours agree on their plugs.
///
/// ```
/// # use plugdp::*;
/// let dominoes = PlugRule::new(|_, [left, up]: [u8; 2]| match left + up {
///     0 => vec![[1, 0], [0, 1]],
///     1 => vec![[0, 0]],
///     _ => vec![],
/// });
/// assert_eq!(plugs(Board::new(8, 8), dominoes).count()?, 12_988_816_u32.into());
///
/// // The cycles through every cell, by their number of turns.
/// let turns = PlugRule::new(|_, [left, up]: [bool; 2]| {
///     let moves = if left == up { vec![[!left, !up]] } else { vec![[left, up], [up, left]] };
///     moves.into_iter().map(move |[right, down]| PlugMove::new([right, down]).weight(i64::from(left != right)))
/// });
/// let tours = plugs(Board::new(4, 4), turns.connectivity(Connectivity::Cycle));
/// assert_eq!(tours.optimum(Goal::Min)?, Some(8.into()));
/// # Ok::<(), plugdp::Error>(())
/// ```
pub fn plugs<P, const N: usize>(board: Board, mut rule: PlugRule<P, N>) -> Problem
where
    P: Clone + Debug + Default + Eq + Hash + Send + 'static,
{
    let options = std::mem::take(&mut rule.options);
    Problem::new(Family::Plugs, board).plug_function(Box::new(rule), options)
}
