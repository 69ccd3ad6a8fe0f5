//! A sweep that exposes every state, for small boards.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::request::SweepRequest;
use crate::backend::State;
use crate::error::Result;
use crate::graph::Vertex;
use crate::plan::BitField;
use crate::state::bits::iter_set_bits;
use crate::state::packing::Packing;
use crate::state::pattern_update::find_component;
use crate::state::transitions::Positions;
use crate::value::BigCount;

/// A state, in terms of vertices instead of slots.
pub struct UnpackedState {
    pub counters: u32,
    /// The auxiliary bits, which hold the states of the constraints.
    pub auxiliary_bits: Vec<bool>,
    /// The marks that are not 0.
    pub marks: BTreeMap<Vertex, u32>,
    /// For each endpoint, all endpoints of its component, and the component's tag.
    pub components: BTreeMap<Vertex, (Vec<Vertex>, u8)>,
    /// The number of partial solutions that reach it.
    pub count: BigUint,
}

/// Calls `visit` after each step, with the eliminated vertex and the resulting layer.
pub fn for_each_layer(
    request: SweepRequest,
    mut visit: impl FnMut(Vertex, Vec<UnpackedState>) -> Result<()>,
) -> Result<()> {
    request.with_context(&BigCount, |context| {
        let plan = context.plan;
        let mut layer = BTreeMap::from([(State::ZERO, BigUint::from(1_u8))]);
        let mut slot_vertices = vec![0; plan.slot_count];
        for position in 0..plan.sequence.len() {
            let mut transitions = context.new_transition_cache(plan.step(position), Positions::Slots);
            for (state, count) in std::mem::take(&mut layer) {
                transitions.for_each_successor(state, |_, _, next| *layer.entry(next).or_default() += &count);
            }
            plan.update_slot_vertices(position, &mut slot_vertices);
            let states = layer
                .iter()
                .map(|(&state, count)| unpack_state(context.packing, &slot_vertices, state, count));
            visit(plan.vertices(position)[0], states.collect())?;
        }
        Ok(())
    })
}

fn unpack_state(
    packing: Packing,
    slot_vertices: &[Vertex],
    mut state: State,
    count: &BigUint,
) -> UnpackedState {
    let mut marks = BTreeMap::new();
    let mut components = BTreeMap::new();
    for (slot, &vertex) in slot_vertices.iter().enumerate() {
        let mark = packing.mark(state, slot);
        if mark != 0 {
            marks.insert(vertex, mark);
        }
        if packing.shape.linked && mark % 2 == 1 {
            let (slots, tag) = find_component(&state.bytes_mut()[packing.mark_bytes()..], slot);
            components.insert(vertex, (iter_set_bits(slots).map(|slot| slot_vertices[slot]).collect(), tag));
        }
    }
    let get_bit = |start| packing.get_auxiliary(state, BitField { start, len: 1 }) == 1;
    let auxiliary_bits = (0..packing.auxiliary_bits.count).map(get_bit).collect();
    UnpackedState {
        counters: packing.counters(state),
        auxiliary_bits,
        marks,
        components,
        count: count.clone(),
    }
}
