//! The contribution of one step to a solution.

use smallvec::SmallVec;

/// What one step adds to a solution: the eliminated vertex or not, and some of the step's items.
///
/// ```
/// use plugdp::rule::Choice;
/// assert_eq!(Choice::default(), Choice::vertex(false));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// Whether the solution uses the eliminated vertex.
    pub vertex: bool,
    /// What the solution shows on the eliminated vertex, such as its color, or 0 for nothing.
    pub label: u32,
    /// The chosen items, as indices into `Step::items`.
    #[doc(hidden)]
    pub items: SmallVec<u16, 4>,
    /// Whether the step completes a component. Only `ComponentCount` sets it.
    #[doc(hidden)]
    pub closes_component: bool,
    /// The number of the graph's tallies that end at the step and hold. Rules leave it at 0.
    pub(crate) tally: u16,
}

impl Choice {
    /// The eliminated vertex if `is_used`, and `items`, which are indices into [`Step::items`](super::Step::items).
    ///
    /// ```
    /// use plugdp::rule::Choice;
    /// assert_ne!(Choice::new(true, [0, 1]), Choice::vertex(true));
    /// ```
    #[inline]
    pub fn new(is_used: bool, items: impl IntoIterator<Item = usize>) -> Self {
        let mut choice = Self::vertex(is_used);
        for item in items {
            choice.items.push(item as u16);
        }
        choice
    }

    /// The eliminated vertex if `is_used`, and no item.
    ///
    /// ```
    /// use plugdp::rule::Choice;
    /// assert!(Choice::vertex(true).vertex);
    /// ```
    pub fn vertex(is_used: bool) -> Self {
        Self { vertex: is_used, ..Self::default() }
    }

    /// The chosen items, as indices into [`Step::items`](super::Step::items).
    ///
    /// ```
    /// use plugdp::rule::Choice;
    /// assert!(Choice::new(true, [0, 2]).edges().eq([0, 2]));
    /// ```
    pub fn edges(&self) -> impl Iterator<Item = usize> + Clone {
        self.items.iter().map(|&item| item.into())
    }

    /// Whether `other` chooses the same vertex and items, in any order.
    pub(super) fn has_same_elements(&self, other: &Self) -> bool {
        self.vertex == other.vertex
            && self.items.len() == other.items.len()
            && self.items.iter().all(|item| other.items.contains(item))
    }

    /// A copy with `label`. Moves that differ only in their labels are different solutions.
    ///
    /// ```
    /// use plugdp::rule::Choice;
    /// assert_eq!(Choice::vertex(true).with_label(2).label, 2);
    /// ```
    #[must_use]
    pub fn with_label(self, label: u32) -> Self {
        Self { label, ..self }
    }
}
