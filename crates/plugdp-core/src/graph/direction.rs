//! The direction of an edge at one of its endpoints.

/// Whether a path leaves a vertex along an edge, or enters it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Incoming,
    Outgoing,
}

impl Direction {
    pub const ALL: [Self; 2] = [Self::Incoming, Self::Outgoing];

    /// The set of both directions, as the union of their [masks](Self::to_mask).
    pub const ALL_MASK: u32 = 0b11;

    /// The direction at the other endpoint.
    #[must_use]
    pub fn reverse(self) -> Self {
        match self {
            Self::Incoming => Self::Outgoing,
            Self::Outgoing => Self::Incoming,
        }
    }

    /// The set of this direction alone.
    pub const fn to_mask(self) -> u32 {
        1 << self as u32
    }
}
