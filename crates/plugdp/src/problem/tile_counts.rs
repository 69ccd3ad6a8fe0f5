//! The variables of the constraints that count tiles: the placements of some shapes.

use plugdp_core::constraint::{CountRange, Variable};
use plugdp_core::error::{Cause, Error, Parameter, Result};

use super::item_index::ItemIndex;
use crate::board::Tiles;
use crate::family::view::ModelView;

pub struct Placements<'a> {
    model: &'a ModelView<'a>,
    tiles: Tiles,
    item_index: ItemIndex<'a>,
}

impl<'a> Placements<'a> {
    /// `model` must be a tiling.
    pub fn new(model: &'a ModelView<'a>) -> Self {
        let tiles = model.options.tiles.clone().unwrap_or_default();
        Self { model, tiles, item_index: ItemIndex::new(model.graph) }
    }

    /// The placements of each distinct shape.
    pub fn list_by_shape(&self) -> impl Iterator<Item = Vec<Variable>> {
        self.tiles.split_by_shape(self.model.options.fixed).map(|tiles| self.list_variables(&tiles))
    }

    /// The placements that `text` counts, and their range. It has the form `NAME=RANGE`.
    pub fn parse_count(&self, text: &str) -> Result<(Vec<Variable>, CountRange)> {
        let parse = || {
            let (name, range) = text.rsplit_once('=').ok_or_else(|| {
                Error::input(format!("`{text}` has no range; write NAME=RANGE, such as monomino=..2"))
            })?;
            let tiles = self.tiles.select_by_name(name.trim(), self.model.options.fixed)?;
            Ok((self.list_variables(&tiles), range.parse()?))
        };
        parse().map_err(|error: Error| error.with_cause(Cause::InvalidValue(Parameter::TileCount)))
    }

    fn list_variables(&self, tiles: &Tiles) -> Vec<Variable> {
        let mut variables = Vec::new();
        // A model whose area no tiles can fill omits its placements, however many there are.
        if self.model.graph.items().len() > 0 {
            tiles.visit_placements(self.model.vertex_index, self.model.options.fixed, |vertices| {
                variables.extend(self.item_index.find_items(vertices).iter().copied().map(Variable::Item));
            });
        }
        variables.sort_unstable();
        variables.dedup();
        variables
    }
}
