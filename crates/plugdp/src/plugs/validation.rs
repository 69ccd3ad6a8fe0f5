//! Rejects the plug rules that do not suit a board, or whose count would probably not be the intended one.

use foldhash::HashSet;
use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::message;

use super::cell::CellAttributes;
use super::function::{PlugFunction, PlugOptions};
use crate::board::{Board, Side, VertexIndex, Wrap};
use crate::parse::Format;

pub fn validate_board(function: &dyn PlugFunction, options: &PlugOptions, board: &Board) -> Result<()> {
    let sides =
        board.lattice_kind().list_sides().filter(|_| board.graph().is_none() && board.sides()[2] == 1);
    let Some(arity) = sides.map(|sides| sides.len() / 2) else {
        return Err(Error::input("plugs need one layer of square or hex cells; give such a size or map"));
    };
    if let Some(actual) = function.find_arity().filter(|&actual| actual != arity) {
        return Err(Error::input(format!(
            "the function takes {actual} plugs, but {arity} enter a cell of this lattice; change one of them"
        )));
    }
    if board.has_edge_weights() {
        return Err(Error::input(
            "plugs cannot read the weights of edges; give weights to the moves instead",
        ));
    }
    if options.values.is_some() && board.wrap_mode() == Wrap::None {
        let message = message![Parameter::Values, " applies only to a wrapped board; remove it"];
        return Err(Error::input(message).with_cause(Cause::InapplicableOption(Parameter::Values)));
    }
    let mut names = HashSet::default();
    match options.counters.iter().find(|(name, _)| !names.insert(name)) {
        Some((name, _)) => {
            Err(Error::input(format!("`{name}` is given twice; remove one")).in_option(Parameter::Counters))
        }
        None => Ok(()),
    }
}

/// A symbol that the function never reads would be an open cell, whatever its author meant.
pub fn check_symbols(board: &Board, read_attributes: u16) -> Result<()> {
    let reads_only_symbols =
        read_attributes & (CellAttributes::SYMBOL | CellAttributes::WEIGHT) == CellAttributes::SYMBOL;
    if reads_only_symbols && board.has_cell_weights() && board.symbols.is_empty() {
        return Err(Error::input(message![
            "the function reads symbols, but this board is a grid of weights; read the weight of a cell, or add ",
            Format::Map.to_argument()
        ]));
    }
    let unknown_symbol = board.symbols.iter().find(|(_, symbol)| !symbol.has_meaning);
    let Some((cell, symbol)) = unknown_symbol.filter(|_| read_attributes & CellAttributes::SYMBOL == 0)
    else {
        return Ok(());
    };
    let symbol = symbol.character.escape_debug();
    Err(Error::input(message![
        format!("cell {cell} is `{symbol}`, but the function reads no symbol; read it, or name it with "),
        Parameter::Open,
        ", ",
        Parameter::Blocked,
        " or ",
        Parameter::Required
    ]))
}

/// If no move starts a plug in a direction that wraps, the function probably conserves plugs that were never tried.
pub fn check_discovery(
    vertex_index: &VertexIndex,
    mut empty_sides: impl Iterator<Item = Side>,
) -> Result<()> {
    let Some(side) = empty_sides.find(|&side| vertex_index.wraps_through(side)) else { return Ok(()) };
    let message = message![
        format!(
            "no move starts a plug through the side {side:?}, so none that circles the wrapped board can be discovered; \
             list the plugs in "
        ),
        Parameter::Values,
        ", which may be empty"
    ];
    Err(Error::input(message).with_cause(Cause::InvalidValue(Parameter::Function)))
}
