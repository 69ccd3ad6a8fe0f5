//! Turns the replies of a plug function into the moves of a cell, within the limits on their size.

use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::interner::Interner;
use plugdp_core::message;

use super::cell::CellAttributes;
use super::function::{PlugIds, PlugMove, PlugOptions, PlugValue, Reply};
use super::memo::MemoizedFunction;
use super::table::{Effect, Plugs, TableMove};
use crate::board::Side;

/// The limit on distinct plugs.
const MAX_PLUG_COUNT: usize = 1024;

/// The limit on the inputs and the moves of all situations, over all passes.
const MAX_WORK: usize = 1 << 22;

pub struct MoveCollector<'a> {
    function: &'a MemoizedFunction,
    options: &'a PlugOptions,
    periodic_axis: Option<usize>,
    pub input_sides: &'static [Side],
    pub output_sides: &'static [Side],
    /// The function's ID of each plug. Its IDs depend on earlier queries, and these numbers do not.
    plug_ids: Interner<u32>,
    pub plugs: Vec<PlugValue>,
    pub effects: Interner<Effect>,
    pub labels: Interner<String>,
    /// The set of the attributes that any call has read.
    pub read_attributes: u16,
    work: usize,
}

impl<'a> MoveCollector<'a> {
    /// The first plugs are 0 and the `values` of `options`.
    pub fn new(
        function: &'a MemoizedFunction,
        options: &'a PlugOptions,
        sides: &'static [Side],
        periodic_axis: Option<usize>,
    ) -> Result<Self> {
        let (input_sides, output_sides) = sides.split_at(sides.len() / 2);
        let plug_ids = Interner::from_iter([0].iter().chain(options.values.iter().flatten()).copied());
        let plugs = Vec::from_iter(plug_ids.values().iter().map(|&id| function.function.describe_plug(id)));
        if plugs.len() > MAX_PLUG_COUNT {
            let excess = format!(" has {} plugs, and the limit is {MAX_PLUG_COUNT}; list fewer", plugs.len());
            return Err(Error::too_large(message!["too large: ", Parameter::Values, excess]));
        }
        Ok(Self {
            function,
            options,
            periodic_axis,
            input_sides,
            output_sides,
            plug_ids,
            plugs,
            effects: Interner::from_iter([Effect::default()]),
            labels: Interner::default(),
            read_attributes: 0,
            work: 0,
        })
    }

    /// The moves of `cell` from every combination of `input_plugs`, including those that cross a border.
    pub fn list_moves(&mut self, cell: &CellAttributes, input_plugs: [&[u16]; 3]) -> Result<Vec<TableMove>> {
        self.add_work(cell, input_plugs.iter().map(|plugs| plugs.len()).product())?;
        let [first, second, third] = input_plugs;
        let inputs = first
            .iter()
            .flat_map(|&a| second.iter().flat_map(move |&b| third.iter().map(move |&c| [a, b, c])));
        let input_ids: Vec<PlugIds> =
            inputs.clone().map(|input| input.map(|plug| self.plug_ids[plug.into()])).collect();
        let mut moves = Vec::new();
        for (index, input) in inputs.enumerate() {
            let reply = self.function.get_reply(
                cell,
                self.input_sides.len(),
                &input_ids[index..],
                self.periodic_axis.is_some(),
            )?;
            self.record_reads(reply.read_attributes)?;
            for plug_move in &reply.moves {
                moves.push(self.convert_move(cell, input, plug_move)?);
            }
            if reply.moves.len() > Reply::MAX_MOVES {
                let texts = input[..self.input_sides.len()]
                    .iter()
                    .map(|&plug| &self.plugs[usize::from(plug)].text[..]);
                return Err(Error::too_large(format!(
                    "too large: at cell {} with the plugs ({}), the function has more than {} moves; make it finish",
                    cell.to_cell(),
                    Vec::from_iter(texts).join(", "),
                    Reply::MAX_MOVES,
                )));
            }
            self.add_work(cell, reply.moves.len())?;
        }
        Ok(moves)
    }

    fn record_reads(&mut self, attributes: u16) -> Result<()> {
        self.read_attributes |= attributes;
        let coordinates = [(CellAttributes::ROW, "row"), (CellAttributes::COL, "column")];
        match self.periodic_axis.map(|axis| coordinates[axis]) {
            Some((coordinate, name)) if attributes & coordinate != 0 => Err(Error::too_large(format!(
                "too large: no recurrence is computed for a function that reads the {name} of a cell, along which the \
                 board grows; test whether the cell has a neighbour instead, or pass the position on in a plug"
            ))),
            _ => Ok(()),
        }
    }

    fn convert_move(
        &mut self,
        cell: &CellAttributes,
        input: [u16; 3],
        plug_move: &PlugMove<u32, 3>,
    ) -> Result<TableMove> {
        let mut plugs = Plugs::default();
        for (index, (&input_side, &output_side)) in self.input_sides.iter().zip(self.output_sides).enumerate()
        {
            let output = self.intern_plug(cell, plug_move.plugs[index])?;
            plugs = plugs.with(input_side as u8, input[index]).with(output_side as u8, output);
        }
        let color = plug_move.label.as_ref().map(|label| self.intern_label(cell, label)).transpose()?;
        let has_edge = Side::ALL.iter().any(|&side| self.plugs[usize::from(plugs.get(side as u8))].is_edge);
        let increments = self.resolve_increments(cell, &plug_move.increments)?;
        let effect =
            self.effects.intern(Effect { weight: plug_move.weight, color: color.unwrap_or(0), increments });
        Ok(TableMove { plugs, effect, is_used: has_edge || color.is_some() })
    }

    fn resolve_increments(
        &self,
        cell: &CellAttributes,
        increments: &[(String, u32)],
    ) -> Result<Vec<(usize, u32)>> {
        let mut resolved = Vec::new();
        for (name, amount) in increments {
            let Some(index) = self.options.counters.iter().position(|(other, _)| other == name) else {
                let cause = format!(
                    "at cell {}, a move increments `{}`, which is not in ",
                    cell.to_cell(),
                    name.escape_debug()
                );
                let message = message![cause, Parameter::Counters, "; add it there with its range"];
                return Err(Error::input(message).with_cause(Cause::InvalidValue(Parameter::Function)));
            };
            resolved.extend((*amount > 0).then_some((index, *amount)));
        }
        Ok(resolved)
    }

    fn intern_plug(&mut self, cell: &CellAttributes, id: u32) -> Result<u16> {
        let plug = self.plug_ids.intern(id) as usize;
        if plug == self.plugs.len() {
            self.plugs.push(self.function.function.describe_plug(id));
        }
        if plug >= MAX_PLUG_COUNT {
            return Err(self.too_many_plugs_error(cell, format!("more than {MAX_PLUG_COUNT} distinct plugs")));
        }
        Ok(plug as u16)
    }

    fn intern_label(&mut self, cell: &CellAttributes, label: &str) -> Result<u32> {
        if label.contains(char::is_control) {
            let message =
                format!("at cell {}, the label {label:?} has a control character; remove it", cell.to_cell());
            return Err(Error::input(message).with_cause(Cause::InvalidValue(Parameter::Function)));
        }
        Ok(self.labels.intern(label.into()) + 1)
    }

    fn add_work(&mut self, cell: &CellAttributes, work: usize) -> Result<()> {
        self.work += work;
        if self.work > MAX_WORK {
            let excess =
                format!("more than {MAX_WORK} calls and moves, with {} distinct plugs", self.plugs.len());
            return Err(self.too_many_plugs_error(cell, excess));
        }
        Ok(())
    }

    fn too_many_plugs_error(&self, cell: &CellAttributes, excess: String) -> Error {
        let position_hint = match self.read_attributes & (CellAttributes::ROW | CellAttributes::COL) {
            0 => "",
            _ => ", and read the row and the column in fewer calls",
        };
        Error::too_large(format!(
            "too large: at cell {}, the function has {excess}, of which the newest is {}; keep the plugs within a \
             small set, put totals in counters or weights{position_hint}",
            cell.to_cell(),
            self.plugs[self.plugs.len() - 1].text,
        ))
    }
}
