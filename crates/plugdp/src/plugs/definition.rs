//! [`PlugRule`]: a closure over plugs of any type, with its options.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

use plugdp_core::constraint::CountRange;
use plugdp_core::error::Result;
use plugdp_core::interner::Interner;

use super::cell::{CellAttributes, PlugCell};
use super::connectivity::Connectivity;
use super::function::{PlugFunction, PlugIds, PlugMove, PlugOptions, PlugValue, Reply};

type ListMoves<P, const N: usize> = Box<dyn Fn(&PlugCell, [P; N]) -> Vec<PlugMove<P, N>> + Send + Sync>;

/// A rule in the textbook form, for [`plugs`](crate::plugs()), which has an example.
///
/// `P::default()` is no plug, which is all that may cross a border or enter a blocked cell. On a square board `N` is 2:
/// the function maps `[left, up]` to `[right, down]`. On a hex board it is 3: the function maps
/// `[up_left, up, up_right]` to `[down_left, down, down_right]`.
#[must_use]
pub struct PlugRule<P, const N: usize> {
    function: ListMoves<P, N>,
    is_edge: Box<dyn Fn(&P) -> bool + Send + Sync>,
    plugs: Mutex<Interner<P>>,
    pub(crate) options: PlugOptions,
}

impl<P: Clone + Debug + Default + Eq + Hash + Send + 'static, const N: usize> PlugRule<P, N> {
    /// `function` returns the moves of a cell, given the plugs that enter it. They must depend on its arguments only.
    /// It may be called for plugs that can each enter the cell, but not together.
    pub fn new<I>(function: impl Fn(&PlugCell, [P; N]) -> I + Send + Sync + 'static) -> Self
    where
        I: IntoIterator<Item: Into<PlugMove<P, N>>>,
    {
        Self {
            function: Box::new(move |cell, plugs| {
                function(cell, plugs).into_iter().take(Reply::MAX_MOVES + 1).map(Into::into).collect()
            }),
            is_edge: Box::new(|_| true),
            plugs: Mutex::new(Interner::from_iter([P::default()])),
            options: PlugOptions::default(),
        }
    }

    /// Keeps the solutions whose edges have this form.
    pub fn connectivity(mut self, connectivity: Connectivity) -> Self {
        self.options.connectivity = Some(connectivity);
        self
    }

    /// Keeps the solutions in which the [increments](PlugMove::increment) of `name` have a sum in `range`.
    pub fn counter(mut self, name: impl Into<String>, range: impl Into<CountRange>) -> Self {
        self.options.counters.push((name.into(), range.into()));
        self
    }

    /// Only the plugs that satisfy `predicate` are edges of a solution, and connect cells. The others only pass
    /// information. By default every plug is an edge.
    pub fn is_edge(self, predicate: impl Fn(&P) -> bool + Send + Sync + 'static) -> Self {
        Self { is_edge: Box::new(predicate), ..self }
    }

    /// On a wrapped board: plugs that can circle it although no move starts them, so that they cannot be discovered.
    pub fn values(mut self, plugs: impl IntoIterator<Item = P>) -> Self {
        let ids = plugs.into_iter().map(|plug| self.lock_plugs().intern(plug)).collect();
        self.options.values = Some(ids);
        self
    }

    fn lock_plugs(&self) -> MutexGuard<'_, Interner<P>> {
        self.plugs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn intern_plugs(&self, plugs: [P; N]) -> PlugIds {
        let mut ids = PlugIds::default();
        for (id, plug) in ids.iter_mut().zip(plugs) {
            *id = self.lock_plugs().intern(plug);
        }
        ids
    }
}

impl<P: Clone + Debug + Default + Eq + Hash + Send + 'static, const N: usize> PlugFunction
    for PlugRule<P, N>
{
    fn find_arity(&self) -> Option<usize> {
        Some(N)
    }

    fn call(&self, attributes: &CellAttributes, _: usize, inputs: &[PlugIds], _: bool) -> Result<Vec<Reply>> {
        let cell = PlugCell::new(*attributes);
        let plugs = std::array::from_fn(|index| self.lock_plugs()[inputs[0][index]].clone());
        let moves = (self.function)(&cell, plugs).into_iter();
        let moves = moves.map(|plug_move| plug_move.map_plugs(|plugs| self.intern_plugs(plugs))).collect();
        Ok(vec![Reply { read_attributes: cell.get_read_attributes(), moves }])
    }

    fn describe_plug(&self, id: u32) -> PlugValue {
        let plug = self.lock_plugs()[id].clone();
        PlugValue { text: format!("{plug:?}"), is_edge: id != 0 && (self.is_edge)(&plug) }
    }
}
