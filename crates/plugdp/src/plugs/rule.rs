//! The [`Rule`] that follows the move tables.

use std::sync::Arc;

use plugdp_core::constraint::RangeCounter;
use plugdp_core::rule::{Choice, Marks, Move, Role, Rule, Shape, Step};

use super::table::{Effect, MoveList, MoveTable, Plugs, TableMove, Tabulation};

/// If an edge has more plugs than this, few combinations of them usually occur along a frontier.
const MAX_DENSE_PLUG_COUNT: usize = 8;

/// The label of a site is the index of its table. The counters have a bit field for each named counter.
pub struct TableRule {
    tabulation: Arc<Tabulation>,
    /// The table of a vertex in the middle of an edge, which passes each plug from its port 0 to its port 1. Its index
    /// follows those of the cells, and its marks are the plugs.
    midpoint_table: Option<MoveTable>,
    counters: Vec<NamedCounter>,
    shape: Shape,
}

struct NamedCounter {
    name: String,
    counter: RangeCounter,
    shift: u32,
}

impl NamedCounter {
    fn get(&self, counters: u32) -> u32 {
        counters.unbounded_shr(self.shift) & u32::MAX.unbounded_shr(u32::BITS - self.counter.bit_count())
    }

    /// Returns `None` if the sum exceeds the range.
    fn add(&self, counters: u32, amount: u32) -> Option<u32> {
        let count = self.get(counters);
        let sum = self.counter.reduce(count as usize + amount as usize)? as u32;
        Some(counters ^ (count ^ sum).unbounded_shl(self.shift))
    }
}

impl TableRule {
    pub fn new(
        tabulation: Arc<Tabulation>,
        counters: impl Iterator<Item = (String, RangeCounter)>,
        has_midpoints: bool,
    ) -> Self {
        let pass_plug = |plug: u16| TableMove {
            plugs: Plugs::default().with(0, plug).with(1, plug),
            effect: 0,
            is_used: tabulation.plugs[usize::from(plug)].is_edge,
        };
        let midpoint_table = has_midpoints.then(|| {
            MoveTable::new(MoveList {
                ports: 0b11,
                moves: (0..tabulation.plugs.len() as u16).map(pass_plug).collect(),
            })
        });
        let tables = tabulation.tables.iter().chain(&midpoint_table);
        let [first_touch_marks, growth, mark_count] = [1, 2, u8::BITS]
            .map(|port_count| tables.clone().map(|table| table.count_marks(port_count)).fold(1, usize::max));
        let mut shape = Shape::marks(mark_count as u32);
        shape.growth = growth as f64;
        shape.first_touch_marks = first_touch_marks as f64;
        shape.sparse = first_touch_marks > MAX_DENSE_PLUG_COUNT;
        let mut named_counters = Vec::new();
        for (name, counter) in counters {
            let shift = shape.counter_bits;
            shape.counter_bits += counter.bit_count();
            named_counters.push(NamedCounter { name, counter, shift });
        }
        Self { tabulation, midpoint_table, counters: named_counters, shape }
    }

    fn get_table(&self, label: u32) -> &MoveTable {
        let table = self.tabulation.tables.get(label as usize).or(self.midpoint_table.as_ref());
        table.unwrap_or_else(|| panic!("label = {label} is not the index of a table"))
    }

    /// Returns `None` if a neighbour has no move with the plug that it gets, or a counter exceeds its range.
    fn apply_move(&self, step: &Step, mut marks: Marks, table_move: TableMove) -> Option<Move> {
        let get_plug = |edge: usize| table_move.plugs.get(step.ports[edge][0]);
        for (edge, &[_, far_port]) in step.ports.iter().enumerate() {
            let index = step.far_end(edge);
            let site = &step.sites[index];
            let mark = self.get_table(site.label).add_plug(
                site.decided_ports,
                marks.get(index),
                far_port,
                get_plug(edge),
            )?;
            marks = marks.with(index, mark);
        }
        let Effect { increments, .. } = &self.tabulation.effects[table_move.effect as usize];
        for &(index, amount) in increments {
            marks.counters = self.counters[index].add(marks.counters, amount)?;
        }
        let edges =
            (0..step.ports.len()).filter(|&edge| self.tabulation.plugs[usize::from(get_plug(edge))].is_edge);
        Some(Move {
            choice: Choice::new(table_move.is_used, edges).with_label(table_move.effect),
            marks,
            link: None,
        })
    }
}

impl Rule for TableRule {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn key(&self) -> Option<String> {
        let ranges = Vec::from_iter(self.counters.iter().map(|named| named.counter.range.to_string()));
        Some(format!("plugs {:x} {}", self.tabulation.hash, ranges.join(" ")))
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let site = &step.sites[0];
        let table_moves = self.get_table(site.label).list_moves(site.decided_ports, marks.get(0));
        let table_moves = table_moves.filter(|table_move| table_move.is_used || site.role != Role::Required);
        table_moves.filter_map(|table_move| self.apply_move(step, marks, table_move)).for_each(emit);
    }

    fn accepts(&self, counters: u32) -> bool {
        self.counters.iter().all(|named| named.counter.range.contains(named.get(counters) as usize))
    }

    fn describe(&self, counters: u32) -> String {
        let counts = self.counters.iter().filter(|named| named.get(counters) > 0);
        Vec::from_iter(counts.map(|named| format!("{}: {}", named.name, named.get(counters)))).join(" ")
    }
}
