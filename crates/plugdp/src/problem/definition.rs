//! [`Problem`] and its builder methods.

use plugdp_core::constraint::CountRange;
use plugdp_core::error::{Parameter, Result};
use plugdp_core::runtime::cache::Cache;
use plugdp_core::runtime::settings::Settings;

use super::custom_rule::CustomRule;
use crate::board::{Board, Feature, Graph, Place, Tiles};
use crate::constraint::{Constraint, Scope};
use crate::family::registry::Family;
use crate::family::spec::{ProblemSpec, ResolvedSpec};
use crate::statistic::Statistic;

/// The solutions of one [`Family`] on one [`Board`].
///
/// The builder methods never fail. Each query validates the options against the family and the board.
///
/// ```
/// # use plugdp::*;
/// let cycles = cycle(Board::new(3, 3));
/// assert_eq!(cycles.clone().require((1, 1)).count()?, 12_u32.into());
/// assert_eq!(cycles.list(20)?.len(), 13);
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Problem {
    pub(crate) family: Family,
    pub(crate) custom_rule: Option<CustomRule>,
    pub(crate) board: Board,
    pub(crate) options: ResolvedSpec,
    /// Whether `options.start` is that of the board, which the first call of [`Self::start`] replaces.
    pub(crate) has_default_start: bool,
    pub(crate) has_default_end: bool,
    /// What a count tabulates. Only a query sets them, on its own copy.
    pub(crate) statistics: Vec<Statistic>,
    pub(crate) settings: Settings,
    pub(crate) cache: Option<Cache>,
}

impl Problem {
    /// The maximum number of pairs for `links`.
    pub const MAX_PAIRS: usize = plugdp_core::rule::Link::MAX_TAG as usize - 1;

    /// All the solutions of `family` that use the board's required cells. For `path`, the terminals and the
    /// maximum length in a DIMACS file are the defaults of `start`, `end` and `max_size`.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(Problem::new("cycle".parse()?, Board::new(3, 3)).count()?, 13_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn new(family: Family, board: Board) -> Self {
        Self::from_resolved_spec(family, board, ResolvedSpec::EMPTY)
    }

    /// As [`Self::new`], followed by the builder method of each option in `spec`. [`ProblemSpec`] has an example.
    ///
    /// # Errors
    /// If a cell or the tile set of `spec` cannot be parsed. As with the builder methods, a query validates the rest.
    pub fn from_spec(family: Family, board: Board, spec: ProblemSpec) -> Result<Self> {
        let spec = spec.resolve(&board)?;
        Ok(Self::from_resolved_spec(family, board, spec))
    }

    /// Merges `options` with those that `board` specifies.
    fn from_resolved_spec(family: Family, board: Board, mut options: ResolvedSpec) -> Self {
        let find_cells = |feature| board.cells_with_feature(feature).map(Place::At);
        options.require.splice(..0, find_cells(Feature::Required));
        options.pairs.splice(..0, board.terminal_pairs().into_iter().map(|pair| pair.map(Place::At)));
        let graph = board.graph();
        options.directed |= graph.is_some_and(Graph::is_directed);
        let query_graph = graph.filter(|_| family.descriptor().accepts(Parameter::Start));
        options.max_size = options.max_size.or(query_graph.and_then(|graph| graph.max_path_length));
        let terminals = query_graph.and_then(|graph| graph.terminals).map(|pair| pair.map(Place::At));
        let has_default_start = options.start.is_empty();
        if has_default_start {
            options.start.extend(find_cells(Feature::Start).next().or(terminals.map(|[start, _]| start)));
        }
        let has_default_end = options.end.is_empty();
        if has_default_end {
            options.end.extend(find_cells(Feature::End).next().or(terminals.map(|[_, end]| end)));
        }
        Self {
            family,
            custom_rule: None,
            board,
            options,
            has_default_start,
            has_default_end,
            statistics: Vec::new(),
            settings: Settings::default(),
            cache: None,
        }
    }

    pub(super) fn update_options(mut self, update: impl FnOnce(&mut ResolvedSpec)) -> Self {
        update(&mut self.options);
        self
    }

    /// Keeps the solutions that use every open cell.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(4, 4)).cover().count()?, 6_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn cover(self) -> Self {
        self.update_options(|options| options.cover = true)
    }

    /// Keeps the solutions that use `cell`: that select it, or an edge incident to it.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(3, 3)).require(Place::TopLeft).count()?, 7_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn require(self, cell: impl Into<Place>) -> Self {
        self.update_options(|options| options.require.push(cell.into()))
    }

    /// Keeps the solutions whose size is at least `size`.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(3, 3)).min_size(8).count()?, 5_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn min_size(self, size: usize) -> Self {
        self.update_options(|options| options.min_size = Some(size))
    }

    /// Keeps the solutions whose size is at most `size`.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(3, 3)).max_size(4).count()?, 4_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn max_size(self, size: usize) -> Self {
        self.update_options(|options| options.max_size = Some(size))
    }

    /// Keeps the solutions that do not use `cell`. Unlike a blocked cell, it is still an open cell for [`Self::each`].
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(3, 3)).forbid((1, 1)).count()?, 1_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn forbid(self, cell: impl Into<Place>) -> Self {
        self.update_options(|options| options.forbid.push(cell.into()))
    }

    /// Keeps the solutions that use an edge between `a` and `b`.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(2, 3)).require_edge((0, 1), (1, 1)).count()?, 2_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn require_edge(self, a: impl Into<Place>, b: impl Into<Place>) -> Self {
        self.update_options(|options| options.require_edge.push([a.into(), b.into()]))
    }

    /// Keeps the solutions that use no edge between `a` and `b`.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(2, 3)).forbid_edge((0, 1), (1, 1)).count()?, 1_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn forbid_edge(self, a: impl Into<Place>, b: impl Into<Place>) -> Self {
        self.update_options(|options| options.forbid_edge.push([a.into(), b.into()]))
    }

    /// Keeps the solutions in which every count of `scope` is in `range`.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cells(Board::new(4, 4)).each(Scope::Neighborhood, 1..).count()?, 28_661_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn each(self, scope: Scope, range: impl Into<CountRange>) -> Self {
        self.update_options(|options| options.each.push(format!("{scope}={}", range.into())))
    }

    /// Keeps the solutions in which no unused edge joins two cells of one component.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(3, 3)).induced().count()?, 5_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn induced(self) -> Self {
        self.update_options(|options| options.induced = true)
    }

    /// Keeps the solutions that satisfy all of `constraints`. [`Constraint`] has an example.
    pub fn constraints(self, constraints: impl IntoIterator<Item = Constraint>) -> Self {
        self.update_options(|options| options.constraints.extend(constraints))
    }

    /// For `path`: adds `cell` to those at which it may start. They override a start drawn on the map.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(path(Board::new(2, 2)).start((0, 0)).count()?, 6_u32.into());
    /// assert_eq!(path(Board::new(2, 2)).start((0, 0)).start((0, 1)).end((1, 1)).count()?, 4_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn start(mut self, cell: impl Into<Place>) -> Self {
        if std::mem::take(&mut self.has_default_start) {
            self.options.start.clear();
        }
        self.update_options(|options| options.start.push(cell.into()))
    }

    /// For `path`: adds `cell` to those at which it may end. They override an end drawn on the map.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(path(Board::new(3, 3)).start((0, 0)).end((2, 2)).count()?, 12_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn end(mut self, cell: impl Into<Place>) -> Self {
        if std::mem::take(&mut self.has_default_end) {
            self.options.end.clear();
        }
        self.update_options(|options| options.end.push(cell.into()))
    }

    /// For `path`: keeps the solutions that visit `cell` after the cells of all earlier calls.
    ///
    /// ```
    /// # use plugdp::*;
    /// let paths = path(Board::new(3, 3)).start((0, 0)).end((2, 2));
    /// assert_eq!(paths.via((2, 0)).via((0, 2)).count()?, 1_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn via(self, cell: impl Into<Place>) -> Self {
        self.update_options(|options| options.via.push(cell.into()))
    }

    /// For `path`, `cycle`, `loops` and `links` on a graph: each edge leads only from its first endpoint to its second.
    /// That is the default for a [directed graph](Graph::directed).
    ///
    /// ```
    /// # use plugdp::*;
    /// let graph = Graph::from_edges([(1, 2), (3, 2)]);
    /// assert_eq!(path(graph.into()).directed().count()?, 2_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn directed(self) -> Self {
        self.update_options(|options| options.directed = true)
    }

    /// For `links`: adds a pair of terminals to those drawn on the map.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(links(Board::new(2, 2)).pair((0, 0), (1, 1)).count()?, 2_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn pair(self, a: impl Into<Place>, b: impl Into<Place>) -> Self {
        self.update_options(|options| options.pairs.push([a.into(), b.into()]))
    }

    /// For `loops`: keeps the solutions with exactly `count` loops.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(loops(Board::new(2, 4)).loops(2).count()?, 1_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn loops(self, count: usize) -> Self {
        self.update_options(|options| options.loops = Some(count))
    }

    /// For `loops` on a flat board: keeps the solutions in which no loop encloses another.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(loops(Board::new(4, 4)).cover().no_nesting().count()?, 17_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn no_nesting(self) -> Self {
        self.update_options(|options| options.no_nesting = true)
    }

    /// For `tiling`: sets the tile set.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(tiling(Board::new(2, 3)).tiles("l-tromino".parse()?).count()?, 2_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn tiles(self, tiles: Tiles) -> Self {
        self.update_options(|options| options.tiles = Some(tiles))
    }

    /// For `tiling`: uses the shapes only as they are drawn, neither rotated nor reflected.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(tiling(Board::new(2, 2)).fixed().count()?, 1_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn fixed(self) -> Self {
        self.update_options(|options| options.fixed = true)
    }

    /// For `tiling`: keeps the solutions in which the number of tiles with `name` is in `range`. The name is a title
    /// in a drawing, or else one that [`Tiles`] parses. If it has several shapes, they are counted together.
    ///
    /// ```
    /// # use plugdp::*;
    /// let tilings = tiling(Board::new(2, 2)).tiles("domino,monomino".parse()?);
    /// assert_eq!(tilings.tile_count("domino", 1).count()?, 4_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn tile_count(self, name: &str, range: impl Into<CountRange>) -> Self {
        self.update_options(|options| options.tile_count.push(format!("{name}={}", range.into())))
    }

    /// The board that the solutions are on.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(3, 3)).board(), &Board::new(3, 3));
    /// ```
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Sets the threads, memory limit, progress callback and other run settings of its queries.
    ///
    /// ```
    /// # use plugdp::*;
    /// let one_thread = Settings { threads: 1.try_into().ok(), ..Settings::default() };
    /// assert_eq!(cycle(Board::new(3, 3)).settings(one_thread).count()?, 13_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Shares plans and compiled steps with the other problems that use `cache`. A custom rule needs a key.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(3, 3)).cache(&Cache::default()).count()?, 13_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn cache(self, cache: &Cache) -> Self {
        Self { cache: Some(cache.clone()), ..self }
    }

    /// A copy whose settings are for a count that is part of another query.
    pub(crate) fn for_subquery(&self) -> Self {
        self.clone().settings(self.settings.for_subquery())
    }
}
