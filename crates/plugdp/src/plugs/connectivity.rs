//! Conditions on the connectivity of a plug rule's edges. Each is a built-in rule.

use std::str::FromStr;
use std::sync::Arc;

use plugdp_core::error::{Error, Result, parse_enum_name};
use plugdp_core::rule::{
    DistanceLowerBound, IncidenceTracking, Loops, Marks, Move, PathOrCycle, Role, Rule, Shape, Step,
    Subgraph, Tree,
};

/// The form that the edges of a solution must have.
///
/// ```
/// # use plugdp::*;
/// assert_eq!("cycle".parse(), Ok(Connectivity::Cycle));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Connectivity {
    /// One simple cycle.
    Cycle,
    /// One simple path, with at least one edge.
    Path,
    /// Zero or more disjoint cycles.
    Loops,
    /// One tree, with at least one edge.
    Tree,
    /// Any form, whose [components](crate::Problem::components) can be bounded and counted. A cell with a label and no
    /// edge is a component too.
    Components,
}

impl Connectivity {
    /// Every connectivity, with its name.
    pub const NAMES: [(&str, Self); 5] = [
        ("cycle", Self::Cycle),
        ("path", Self::Path),
        ("loops", Self::Loops),
        ("tree", Self::Tree),
        ("components", Self::Components),
    ];

    /// Whether every component has at most two endpoints on the frontier.
    pub(crate) fn has_paths(self) -> bool {
        matches!(self, Self::Cycle | Self::Path | Self::Loops)
    }

    /// The rule for these edge sets, or `None` if it would allow all and need no links.
    pub(super) fn build_rule(self, tracks_components: bool) -> Option<Arc<dyn Rule>> {
        let inner: Arc<dyn Rule> = match self {
            Self::Cycle => Arc::new(PathOrCycle::cycle(false, DistanceLowerBound::default())),
            Self::Path => Arc::new(PathOrCycle::free_path()),
            Self::Loops => Arc::new(Loops::undirected(tracks_components)),
            Self::Tree => Arc::new(Tree::with_edges(IncidenceTracking::None)),
            Self::Components if tracks_components => {
                Arc::new(Subgraph { is_acyclic: false, is_rooted: false, tracking: IncidenceTracking::All })
            }
            Self::Components => return None,
        };
        Some(Arc::new(OptionalLoneCells { inner, connectivity: self }))
    }
}

impl FromStr for Connectivity {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        parse_enum_name("connectivity", name, &Self::NAMES)
    }
}

/// The edge sets of `inner`, in which a cell with no edge may be used or not, since a label can use it.
struct OptionalLoneCells {
    inner: Arc<dyn Rule>,
    connectivity: Connectivity,
}

impl Rule for OptionalLoneCells {
    fn shape(&self) -> Shape {
        self.inner.shape()
    }

    fn key(&self) -> Option<String> {
        Some(format!("{:?} {}", self.connectivity, self.shape().linked))
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        // The roles and the labels are for the move tables.
        let mut step = step.clone();
        for site in &mut step.sites {
            site.role = Role::Optional;
            site.label = 0;
        }
        self.inner.moves(&step, marks, &mut |mut rule_move| {
            if !rule_move.choice.vertex {
                // The rule for components links a lone cell, which is one only if it is used.
                let link = rule_move.link.filter(|_| self.connectivity != Connectivity::Components);
                emit(Move { link, ..rule_move.clone() });
                rule_move.choice.vertex = true;
            }
            emit(rule_move);
        });
    }

    fn accepts(&self, counters: u32) -> bool {
        self.inner.accepts(counters)
    }

    fn describe(&self, counters: u32) -> String {
        self.inner.describe(counters)
    }
}
