//! The built-in rules, as values that a custom rule can wrap or intersect.

use std::sync::Arc;

use plugdp_core::rule::{
    DistanceLowerBound, EdgeSets, IncidenceTracking, Independent, Intersection, Loops, Marks, Move, Outlook,
    PathOrCycle, Region, Rule, SetPacking, Shape, Step, Subgraph, Tree, VertexSets,
};

/// The rule of a built-in family, with its default options. Its choices report exactly which cells they use.
///
/// A rule of your own can call one, and filter or extend its moves, or else be [intersected](Self::intersect) with it.
/// The rules for trees, forests and edge sets take time exponential in the degree of a vertex.
///
/// ```
/// use plugdp::rule::BuiltinRule;
/// assert_eq!(plugdp::custom(plugdp::Board::new(4, 4), BuiltinRule::cycle()).cover().count()?, 6_u8.into());
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone)]
pub struct BuiltinRule {
    inner: Arc<dyn Rule>,
    name: &'static str,
}

macro_rules! define_rules {
    ($($name:ident $rule:expr,)*) => {
        impl BuiltinRule {$(
            #[doc = concat!("The rule of [`", stringify!($name), "`](crate::", stringify!($name), "()).")]
            pub fn $name() -> Self {
                Self { inner: Arc::new($rule), name: stringify!($name) }
            }
        )*}
    };
}

define_rules! {
    cycle PathOrCycle::cycle(false, DistanceLowerBound::default()),
    path PathOrCycle::free_path(),
    loops Loops::undirected(false),
    matching SetPacking,
    independent Independent,
    tree Tree::with_edges(IncidenceTracking::RequiredOnly),
    forest Subgraph { is_acyclic: true, is_rooted: false, tracking: IncidenceTracking::All },
    region Region { is_connected: true },
    cells VertexSets,
    edges EdgeSets { tracks_all_vertices: true },
}

impl BuiltinRule {
    /// The solutions that `condition` has too: each of its moves is paired with those of this rule that choose the same
    /// cell and edges. It has its own marks, counters and labels. Panics if it is linked.
    ///
    /// The [module's documentation](crate::rule#building-on-a-built-in-rule) has an example.
    pub fn intersect(self, condition: impl Rule + 'static) -> impl Rule {
        Intersection::new(Arc::new(self), Arc::new(condition))
    }
}

impl Rule for BuiltinRule {
    fn shape(&self) -> Shape {
        let mut shape = self.inner.shape();
        // Otherwise a rule that wraps this one would get the steps of auxiliary vertices.
        shape.enumerates_edge_subsets = false;
        shape
    }

    fn key(&self) -> Option<String> {
        Some(format!("plugdp::{}", self.name))
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        if step.sites.iter().all(|site| site.label == 0) {
            return self.inner.moves(step, marks, emit);
        }
        // The labels are those of a rule that wraps this one.
        let mut step = step.clone();
        step.sites.iter_mut().for_each(|site| site.label = 0);
        self.inner.moves(&step, marks, emit);
    }

    fn accepts(&self, counters: u32) -> bool {
        self.inner.accepts(counters)
    }

    fn describe(&self, counters: u32) -> String {
        self.inner.describe(counters)
    }

    fn items_to_come(&self, state: &Outlook) -> u32 {
        self.inner.items_to_come(state)
    }
}
