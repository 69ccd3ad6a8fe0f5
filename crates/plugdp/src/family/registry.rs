//! The list of families.

use std::fmt;
use std::str::FromStr;

use plugdp_core::error::{Error, Result, parse_enum_name};

use super::descriptor::Descriptor;

/// Passes the built-in families to the macro `$define`. An entry has the documentation, the variant, the name of
/// both the descriptor's module and the public constructor, and the operands of the constructor's doctest.
macro_rules! for_all_families {
    ($define:ident) => {
        $define! {
            /// One simple cycle. The size is the number of edges.
            Cycle cycle "cycle(Board::new(3, 3)).count()?, 13",
            /// Zero or more vertex-disjoint cycles. The size is the number of edges.
            Loops loops "loops(Board::new(2, 4)).count()?, 8",
            /// One simple path. The size is the number of edges. It is at least 1, unless `min_size` is 0, `start`
            /// equals `end`, or the path covers a board of one open cell.
            Path path "path(Board::new(2, 2)).count()?, 12",
            /// Vertex-disjoint paths, one for each pair of terminals. The size is the number of edges.
            Links links "links(Board::new(2, 2)).pair((0, 0), (0, 1)).count()?, 2",
            /// An exact cover of the open cells by tiles, which default to dominoes. The size is the number of tiles.
            Tiling tiling "tiling(Board::new(2, 4)).count()?, 5",
            /// Zero or more edges that share no cell. The size is the number of edges.
            Matching matching "matching(Board::new(2, 2)).count()?, 7",
            /// Zero or more cells, no two of which are adjacent. The size is the number of cells.
            Independent independent "independent(Board::new(2, 2)).count()?, 7",
            /// One tree. The size is the number of edges. It is at least 1, unless `min_size` is 0 or the tree
            /// covers a board of one open cell.
            Tree tree "tree(Board::new(2, 2)).cover().count()?, 4",
            /// Zero or more edges that contain no cycle. The size is the number of edges.
            Forest forest "forest(Board::new(2, 2)).count()?, 15",
            /// An edge set that connects the required cells, or all cells if none is required. The size is the
            /// number of edges.
            Connected connected "connected(Board::new(2, 2)).count()?, 5",
            /// A non-empty connected set of cells. The size is the number of cells.
            Region region "region(Board::new(2, 2)).count()?, 13",
            /// Any set of cells, which is useful with constraints. The size is the number of cells.
            Cells cells "cells(Board::new(2, 2)).count()?, 16",
            /// Any set of edges, which is useful with constraints. The size is the number of edges.
            Edges edges "edges(Board::new(2, 3)).count()?, 128",
            /// All open cells, split into unlabelled connected sets. The size is the number of sets.
            Partition partition "partition(Board::new(2, 2)).count()?, 12",
            /// A color for each open cell, which differs between neighbours. The size is the number of cells.
            Coloring coloring "coloring(Board::new(2, 2)).colors(3).count()?, 18",
        }
    };
}
pub(crate) use for_all_families;

macro_rules! define_enum {
    ($($(#[$doc:meta])* $variant:ident $name:ident $example:literal,)*) => {
        /// The kind of solution. Its reverse is the same solution, a cycle has no starting point, and mirror images are
        /// distinct.
        ///
        /// ```
        /// assert_eq!("cycle".parse(), Ok(plugdp::Family::Cycle));
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Family {
            $($(#[$doc])* $variant,)*
            /// The solutions of a user-defined [`Rule`](crate::rule::Rule). The size is the number of edges.
            Custom,
            /// The solutions of a [`PlugRule`](crate::PlugRule). The size is the number of edges.
            Plugs,
        }

        impl Family {
            /// Every built-in family, with its name.
            pub const NAMES: &[(&str, Self)] = &[$((stringify!($name), Self::$variant),)*];

            pub(crate) fn descriptor(self) -> &'static Descriptor {
                match self {
                    $(Self::$variant => &super::$name::DESCRIPTOR,)*
                    Self::Custom => &super::custom::DESCRIPTOR,
                    Self::Plugs => &super::plugs::DESCRIPTOR,
                }
            }
        }

        impl fmt::Display for Family {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => stringify!($name),)* Self::Custom => "custom", Self::Plugs => "plugs" })
            }
        }
    };
}
for_all_families!(define_enum);

impl FromStr for Family {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        parse_enum_name("family", name, Self::NAMES)
    }
}
