//! How a move updates the link pattern.

/// Merges some of a step's sites, and the components that they are in, into one component.
///
/// ```text
///     ╭───╮ ╭───╮                         ╭─────────╮
///     p   v b   q      sites = {v, b}     p         q      v and b stop being endpoints
/// ```
///
/// A site that stops being an endpoint must be in `sites`. A site that becomes an endpoint without being in
/// `sites` is a new component of its own. A rule cannot read the pattern, so it states conditions instead, and
/// the move applies to exactly those states whose pattern satisfies them.
///
/// ```
/// use plugdp::rule::{Fate, Link};
/// // Joins sites 0 and 2, unless that closes a cycle.
/// let link = Link { acyclic: true, ..Link::new(0b101, Fate::Open) };
/// assert_eq!(link.sites.count_ones(), 2);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// The bit mask of the sites to merge.
    pub sites: u64,
    /// The condition on the merged component.
    pub fate: Fate,
    /// Whether the sites must have been in distinct components.
    pub acyclic: bool,
    /// The tag to give the merged component, or 0 to add none. Components with different tags cannot merge.
    ///
    /// A tag above 1 requires a component with a single endpoint. When a second component gets the same tag, the
    /// two become one component with tag 1, as if they were connected behind the frontier.
    pub tag: u8,
}

impl Link {
    /// The maximum `tag`.
    pub const MAX_TAG: u8 = 129;

    /// A link whose only condition is `fate`.
    ///
    /// ```
    /// use plugdp::rule::{Fate, Link};
    /// assert_eq!(Link::new(0b11, Fate::Last).tag, 0);
    /// ```
    pub fn new(sites: u64, fate: Fate) -> Self {
        Self { sites, fate, acyclic: false, tag: 0 }
    }
}

/// A condition on the component that a [`Link`] produces.
///
/// After the step, the component is *open* if it has an endpoint on the frontier, and *closed* if it has none, so
/// that it can never grow. It is *tagged* if [`Link::tag`] is not 0 or one of the merged components was tagged.
/// To count every solution once, moves with the same [`Choice`](super::Choice) need disjoint conditions.
///
/// ```
/// use plugdp::rule::{Fate, Link};
/// // A single cycle either continues, or closes with no other endpoint left.
/// let [extend, close] = [Fate::Open, Fate::Last].map(|fate| Link::new(0b111, fate));
/// assert_ne!(extend.fate, close.fate);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fate {
    /// The component is open, tagged or not.
    Open,
    /// The component is closed and untagged.
    Sealed,
    /// The component is closed and tagged.
    SealedTagged,
    /// Either `Open` or `Sealed` holds.
    OpenOrSealed,
    /// Either `Open` or `SealedTagged` holds, and at most one of the merged components was tagged before the step.
    Paired,
    /// None of the merged components was tagged before the step. The result is open or closed, and becomes one with the
    /// component that has [`Link::tag`], which must be 1, as if they were connected behind the frontier.
    Rooted,
    /// The component is closed, tagged or not, and an even number of endpoints precede it along the frontier.
    Outermost,
    /// The component is closed, tagged or not, and the frontier has no endpoint after the step.
    Last,
    /// The component is closed, tagged or not, and the frontier still has an endpoint. The link pattern is then
    /// cleared, so every later link must be `Forgotten`.
    Early,
    /// No condition. The link pattern is cleared, which merges states that differ only in connectivity, so every
    /// later link must be `Forgotten` too.
    Forgotten,
}

impl Fate {
    pub(crate) fn allows_open(self) -> bool {
        matches!(self, Self::Open | Self::OpenOrSealed | Self::Paired | Self::Rooted | Self::Forgotten)
    }

    pub(crate) fn allows_closed(self, is_tagged: bool) -> bool {
        match self {
            Self::Open => false,
            Self::Sealed | Self::OpenOrSealed => !is_tagged,
            Self::SealedTagged | Self::Paired => is_tagged,
            Self::Rooted | Self::Outermost | Self::Last | Self::Early | Self::Forgotten => true,
        }
    }
}
