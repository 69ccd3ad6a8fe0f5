//! The options of a problem, as text from a front end or resolved against a board.

use plugdp_core::error::{Argument, Error, Parameter, Result};
use serde::{Deserialize, Deserializer, Serialize};

use crate::board::{Board, Place, Tiles};
use crate::constraint::Constraint;

/// The options of a [`Problem`](crate::Problem) as data. Each field has the meaning of its builder method.
///
/// Cells are text that [`Board::place`] accepts. Deserialization defaults missing keys and rejects unknown ones.
///
/// ```
/// # use plugdp::*;
/// let spec: ProblemSpec = serde_json::from_str(r#"{"start": "0,0", "end": "bottom-right"}"#).unwrap();
/// assert_eq!(Problem::from_spec(Family::Path, Board::new(3, 3), spec)?.count()?, 12_u8.into());
/// assert!(serde_json::from_str::<ProblemSpec>(r#"{"begin": "0,0"}"#).is_err());
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[serde(bound(deserialize = "C: Deserialize<'de>, T: Deserialize<'de>, ProblemSpec<C, T>: Default"))]
pub struct ProblemSpec<C = String, T = TileSpec> {
    /// Whether a solution must use every open cell.
    pub cover: bool,
    /// The cells that a solution must use.
    pub require: Vec<C>,
    /// For `path`: the cells at which it may start. In JSON, one cell needs no list.
    #[serde(deserialize_with = "deserialize_cells")]
    pub start: Vec<C>,
    /// For `path`: the cells at which it may end, as for `start`.
    #[serde(deserialize_with = "deserialize_cells")]
    pub end: Vec<C>,
    /// For `path`: the cells that it visits in this order.
    pub via: Vec<C>,
    /// For `path`, `cycle`, `loops` and `links`: whether the edges are directed, even if the graph does not say so.
    pub directed: bool,
    /// For `links`: the pairs of terminals.
    pub pairs: Vec<[C; 2]>,
    /// For `loops`: the exact number of loops.
    pub loops: Option<usize>,
    /// For `loops`: whether a loop must not enclose another.
    pub no_nesting: bool,
    /// For `tiling`: the tile set.
    pub tiles: Option<T>,
    /// For `tiling`: whether tiles are neither rotated nor reflected.
    pub fixed: bool,
    /// For `tiling`: how many times named shapes are placed, each as `NAME=RANGE`.
    pub tile_count: Vec<String>,
    /// For `reliability`: the survival probability of each vertex that is not required.
    pub vertex_p: Option<String>,
    /// For `coloring`: the number of colors.
    pub colors: Option<usize>,
    /// The minimum size of a solution.
    pub min_size: Option<usize>,
    /// The maximum size of a solution.
    pub max_size: Option<usize>,
    /// The minimum weight of a solution, as a decimal.
    pub min_weight: Option<String>,
    /// The maximum weight of a solution, as a decimal.
    pub max_weight: Option<String>,
    /// The cells that a solution must not use.
    pub forbid: Vec<C>,
    /// The edges that a solution must use.
    pub require_edge: Vec<[C; 2]>,
    /// The edges that a solution must not use.
    pub forbid_edge: Vec<[C; 2]>,
    /// Conditions that hold throughout the board, each as `SCOPE=RANGE`.
    pub each: Vec<String>,
    /// Whether every edge between two cells of one component must be used.
    pub induced: bool,
    /// Conditions on listed cells and edges.
    pub constraints: Vec<Constraint<C>>,
    /// The range of the number of components.
    pub components: Option<String>,
    /// The cells of which each component has exactly one.
    pub root: Vec<C>,
    /// The cells that must be in one component.
    pub connect: Vec<C>,
    /// The range of the number of cells in each component.
    pub component_size: Option<String>,
    /// The range of the sum of the cell weights in each component.
    pub component_weight: Option<String>,
    /// Whether a solution counts as the product of the weights of its cells and edges.
    pub weighted: bool,
    /// The factor for each unit of size, as a decimal.
    pub fugacity: Option<String>,
    /// The factor for each component, as a decimal.
    pub component_fugacity: Option<String>,
}

/// A [`ProblemSpec`] whose cells and tiles have been parsed.
pub type ResolvedSpec = ProblemSpec<Place, Tiles>;

/// The tile set of a [`ProblemSpec`]. In JSON it is `{"names": "domino,2x2"}` or `{"drawing": [35, 35]}`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TileSpec {
    /// Tile names, separated by commas.
    Names(String),
    /// The bytes of a file of drawn shapes, as for [`Tiles::read`].
    Drawing(Vec<u8>),
    /// The tiles of several sets together.
    Union(Vec<TileSpec>),
    /// A tile set that is already parsed. It has no serialized form.
    #[serde(skip)]
    Parsed(Tiles),
}

/// Accepts a list of cells, one cell, or null.
fn deserialize_cells<'de, D: Deserializer<'de>, C: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<C>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a cell or a list of cells")]
    enum Cells<C> {
        List(Vec<C>),
        Single(Option<C>),
    }
    Ok(match Cells::deserialize(deserializer)? {
        Cells::List(cells) => cells,
        Cells::Single(cell) => Vec::from_iter(cell),
    })
}

impl Default for ProblemSpec {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<C, T> ProblemSpec<C, T> {
    pub(crate) const EMPTY: Self = Self {
        cover: false,
        require: Vec::new(),
        start: Vec::new(),
        end: Vec::new(),
        via: Vec::new(),
        directed: false,
        pairs: Vec::new(),
        loops: None,
        no_nesting: false,
        tiles: None,
        fixed: false,
        tile_count: Vec::new(),
        vertex_p: None,
        colors: None,
        min_size: None,
        max_size: None,
        min_weight: None,
        max_weight: None,
        forbid: Vec::new(),
        require_edge: Vec::new(),
        forbid_edge: Vec::new(),
        each: Vec::new(),
        induced: false,
        constraints: Vec::new(),
        components: None,
        root: Vec::new(),
        connect: Vec::new(),
        component_size: None,
        component_weight: None,
        weighted: false,
        fugacity: None,
        component_fugacity: None,
    };
}

impl TileSpec {
    fn parse(self) -> Result<Tiles> {
        match self {
            Self::Names(names) => names.parse(),
            Self::Drawing(bytes) => Tiles::read(&bytes),
            Self::Union(specs) => {
                Tiles::union(specs.into_iter().map(Self::parse).collect::<Result<Vec<_>>>()?)
            }
            Self::Parsed(tiles) => Ok(tiles),
        }
    }
}

impl ProblemSpec {
    /// The two cells of a pair or an edge that `text` writes as `A:B`. A vertex name may contain colons, so `text` is
    /// split at the first colon that has a cell of `board` on each side.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(ProblemSpec::split_pair(&Board::new(2, 2), "0,0:1,1")?, ["0,0", "1,1"]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `text` has no such colon.
    pub fn split_pair(board: &Board, text: &str) -> Result<[String; 2]> {
        let split_at = |index: usize| {
            let pair = [&text[..index], &text[index + 1..]];
            board.place(pair[0])?;
            board.place(pair[1])?;
            Ok(pair.map(String::from))
        };
        text.match_indices(':').map(|(index, _)| split_at(index)).min_by_key(Result::is_err).unwrap_or_else(
            || {
                Err(Error::input(format!(
                    "`{text}` is not a pair; put a colon between two cells, as in 0,0:2,3"
                )))
            },
        )
    }

    pub(crate) fn resolve(self, board: &Board) -> Result<ResolvedSpec> {
        let parse_cell = |text: String| board.place(&text);
        let parse_cells = |texts: Vec<String>| texts.into_iter().map(parse_cell).collect::<Result<_>>();
        let parse_pair = |[a, b]: [String; 2]| Ok([parse_cell(a)?, parse_cell(b)?]);
        let parse_pairs = |texts: Vec<[String; 2]>| texts.into_iter().map(parse_pair).collect::<Result<_>>();
        let parse_constraint = |(index, constraint): (usize, Constraint<String>)| {
            let name = constraint.get_name(index);
            constraint.convert_cells(parse_cell).map_err(|error| error.in_file(name))
        };
        Ok(ProblemSpec {
            cover: self.cover,
            require: parse_cells(self.require)?,
            start: parse_cells(self.start)?,
            end: parse_cells(self.end)?,
            via: parse_cells(self.via)?,
            directed: self.directed,
            pairs: parse_pairs(self.pairs)?,
            loops: self.loops,
            no_nesting: self.no_nesting,
            tiles: self.tiles.map(TileSpec::parse).transpose()?,
            fixed: self.fixed,
            tile_count: self.tile_count,
            vertex_p: self.vertex_p,
            colors: self.colors,
            min_size: self.min_size,
            max_size: self.max_size,
            min_weight: self.min_weight,
            max_weight: self.max_weight,
            forbid: parse_cells(self.forbid)?,
            require_edge: parse_pairs(self.require_edge)?,
            forbid_edge: parse_pairs(self.forbid_edge)?,
            each: self.each,
            induced: self.induced,
            components: self.components,
            root: parse_cells(self.root)?,
            connect: parse_cells(self.connect)?,
            component_size: self.component_size,
            component_weight: self.component_weight,
            weighted: self.weighted,
            fugacity: self.fugacity,
            component_fugacity: self.component_fugacity,
            constraints: self
                .constraints
                .into_iter()
                .enumerate()
                .map(parse_constraint)
                .collect::<Result<_>>()?,
        })
    }
}

impl ResolvedSpec {
    /// The options that are set, except those that every family accepts.
    pub(crate) fn list_family_options(&self) -> impl Iterator<Item = Parameter> {
        let Self {
            cover: _,
            require: _,
            min_size: _,
            max_size: _,
            min_weight: _,
            max_weight: _,
            forbid: _,
            require_edge: _,
            forbid_edge: _,
            each: _,
            constraints: _,
            components: _,
            root: _,
            connect: _,
            component_size: _,
            component_weight: _,
            weighted: _,
            fugacity: _,
            component_fugacity,
            induced,
            start,
            end,
            via,
            directed,
            pairs,
            loops,
            no_nesting,
            tiles,
            fixed,
            tile_count,
            vertex_p: _,
            colors,
        } = self;
        let options = [
            (Parameter::Start, !start.is_empty()),
            (Parameter::End, !end.is_empty()),
            (Parameter::Via, !via.is_empty()),
            (Parameter::Directed, *directed),
            (Parameter::Pairs, !pairs.is_empty()),
            (Parameter::Loops, loops.is_some()),
            (Parameter::NoNesting, *no_nesting),
            (Parameter::Tiles, tiles.is_some()),
            (Parameter::Fixed, *fixed),
            (Parameter::Colors, colors.is_some()),
            (Parameter::TileCount, !tile_count.is_empty()),
            (Parameter::Induced, *induced),
            (Parameter::ComponentFugacity, component_fugacity.is_some()),
        ];
        let options = options.into_iter().filter_map(|(parameter, is_set)| is_set.then_some(parameter));
        options.chain(self.find_component_option())
    }

    /// The first option on components that is set. A family accepts all of them or none.
    pub(crate) fn find_component_option(&self) -> Option<Parameter> {
        let options = [
            (Parameter::ComponentWeight, self.component_weight.is_some()),
            (Parameter::ComponentSize, self.component_size.is_some()),
            (Parameter::Connect, !self.connect.is_empty()),
            (Parameter::Root, !self.root.is_empty()),
            (Parameter::Components, self.components.is_some()),
        ];
        options.into_iter().find_map(|(parameter, is_set)| is_set.then_some(parameter))
    }

    /// Every cell that an option refers to.
    pub(crate) fn cells_mut(&mut self) -> impl Iterator<Item = &mut Place> {
        self.require
            .iter_mut()
            .chain(&mut self.start)
            .chain(&mut self.end)
            .chain(&mut self.via)
            .chain(self.pairs.iter_mut().flatten())
            .chain(&mut self.forbid)
            .chain(&mut self.root)
            .chain(&mut self.connect)
            .chain(self.require_edge.iter_mut().chain(&mut self.forbid_edge).flatten())
            .chain(self.constraints.iter_mut().flat_map(Constraint::cells_mut))
    }

    /// The first option that is set, among those that compile into constraints.
    pub(crate) fn find_constraint_option(&self) -> Option<Parameter> {
        let options = [
            (Parameter::Forbid, !self.forbid.is_empty()),
            (Parameter::RequireEdge, !self.require_edge.is_empty()),
            (Parameter::ForbidEdge, !self.forbid_edge.is_empty()),
            (Parameter::Each, !self.each.is_empty()),
            (Parameter::TileCount, !self.tile_count.is_empty()),
            (Parameter::Induced, self.induced),
            (Parameter::Constraints, !self.constraints.is_empty()),
        ];
        options.into_iter().find_map(|(parameter, is_set)| is_set.then_some(parameter))
    }

    /// Whether solutions are induced and have several components, so that the sweep must keep those apart.
    pub(crate) fn separates_components(&self) -> bool {
        self.induced && !self.pairs.is_empty()
    }

    /// Whether the options bound the size or the weight. A `min_size` of 0 excludes no solution.
    pub(crate) fn is_bounded(&self) -> bool {
        self.find_bound().is_some()
    }

    pub(crate) fn has_weight_bound(&self) -> bool {
        self.min_weight.is_some() || self.max_weight.is_some()
    }

    /// The option that makes [`Self::is_bounded`] true, for an error message.
    pub(crate) fn find_bound(&self) -> Option<Argument> {
        match (self.min_size, self.max_size) {
            (_, Some(size)) => Some(Parameter::MaxSize.with_number(size)),
            (Some(size @ 1..), None) => Some(Parameter::MinSize.with_number(size)),
            _ => match (&self.min_weight, &self.max_weight) {
                (_, Some(weight)) => Some(Parameter::MaxWeight.with_number(weight)),
                (weight, None) => Some(Parameter::MinWeight.with_number(weight.as_ref()?)),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Graph;

    #[test]
    fn split_pair_splits_between_vertex_names_that_contain_colons() {
        let board = Board::from(Graph::from_edges([("a:1", "b:2")]));
        assert_eq!(ProblemSpec::split_pair(&board, "a:1:b:2").unwrap(), ["a:1", "b:2"]);
        assert!(ProblemSpec::split_pair(&board, "a:1").is_err());
        assert!(ProblemSpec::split_pair(&board, "a").unwrap_err().to_string().contains("colon"));
    }
}
