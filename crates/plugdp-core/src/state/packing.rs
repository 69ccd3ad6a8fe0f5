//! The bit layout of a packed state.
//!
//! ```text
//!     | counters | slot 0 | slot 1 | ... | auxiliary bits | links of slot 0 | links of slot 1 | ... | component data
//!     0          marks_offset                             one byte each, in the hashed sweep only
//! ```
//!
//! The component data is the districts of a partition, the relation of a rule with `Shape::separates_components`, and
//! the sums of the measures, as far as they apply.

use std::ops::Range;

use super::bits::Bits;
use super::pattern_update::{find_component, iter_components, move_endpoints};
use super::slot_relation::SlotRelation;
use crate::graph::Measure;
use crate::plan::{AuxiliaryBits, BitField, Plan, Step};
use crate::rule::{Marks, Shape};

/// The sums of one measure: an entry for each slot, and one more.
#[derive(Clone, Copy, Debug, Default)]
pub struct MeasureField {
    offset: u16,
    entry_bits: u16,
}

impl MeasureField {
    #[inline]
    pub fn get<const W: usize>(self, state: &Bits<W>, index: usize) -> u32 {
        state.field(self.get_entry_offset(index), self.entry_bits.into())
    }

    /// Sets the entry at `index`, which must be 0.
    #[inline]
    pub fn insert<const W: usize>(self, state: &mut Bits<W>, index: usize, sum: u32) {
        *state = state.with(self.get_entry_offset(index), sum);
    }

    /// The bits of the entries at `indices`.
    pub fn mask<const W: usize>(self, indices: impl Iterator<Item = usize>) -> Bits<W> {
        let entry_mask = u32::MAX >> (32 - self.entry_bits);
        indices.fold(Bits::ZERO, |mask, index| mask.with(self.get_entry_offset(index), entry_mask))
    }

    #[inline]
    fn get_entry_offset(self, index: usize) -> u32 {
        u32::from(self.offset) + index as u32 * u32::from(self.entry_bits)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Packing {
    pub shape: Shape,
    pub slot_count: usize,
    pub auxiliary_bits: AuxiliaryBits,
    mark_bits: u32,
    marks_offset: u32,
    has_districts: bool,
    /// The unused ones have no bits.
    measure_fields: [MeasureField; Measure::MAX_COUNT],
}

impl Packing {
    /// The maximum number of words in the counters and marks of a state.
    pub const MAX_MARK_WORDS: usize = 4;

    /// The maximum number of words in a state, including its link pattern.
    pub const MAX_STATE_WORDS: usize = Self::MAX_MARK_WORDS + 8;

    pub fn new(shape: Shape, slot_count: usize) -> Self {
        let mark_bits = shape.mark_bits();
        let marks_offset = shape.counter_bits.next_multiple_of(mark_bits);
        Self {
            shape,
            slot_count,
            auxiliary_bits: AuxiliaryBits::default(),
            mark_bits,
            marks_offset,
            has_districts: false,
            measure_fields: Default::default(),
        }
    }

    pub fn for_plan(shape: Shape, plan: &Plan) -> Self {
        let mut packing = Self { auxiliary_bits: plan.auxiliary_bits, ..Self::new(shape, plan.slot_count) };
        packing.has_districts = plan.steps.first().is_some_and(|step| step.partition.is_some());
        for (index, measure) in plan.steps.iter().take(1).flat_map(|step| &step.measures).enumerate() {
            let entry_bits = measure.bound.bit_count();
            let offset = packing.count_state_bits().next_multiple_of(entry_bits);
            packing.measure_fields[index] =
                MeasureField { offset: offset as u16, entry_bits: entry_bits as u16 };
        }
        packing
    }

    #[inline]
    pub(super) fn list_measure_fields(&self) -> impl Iterator<Item = MeasureField> {
        self.measure_fields.iter().copied().take_while(|field| field.entry_bits > 0)
    }

    /// Whether the components carry data, which only the hashed sweep supports.
    pub fn has_component_data(&self) -> bool {
        self.has_districts || self.shape.separates_components || self.list_measure_fields().next().is_some()
    }

    fn count_state_bits(self) -> u32 {
        let last_field = self.list_measure_fields().last();
        last_field
            .map_or(8 * self.relation_range().end as u32, |field| field.get_entry_offset(self.slot_count + 1))
    }

    /// The maximum number of live vertices at one step.
    pub fn max_live_vertices(shape: Shape) -> usize {
        let packing = Self::new(shape, 0);
        let slots = (Self::MAX_MARK_WORDS as u32 * 64 - packing.marks_offset) / packing.mark_bits;
        if shape.separates_components {
            return SlotRelation::MAX_SLOTS.min(slots as usize);
        }
        // A slot index is one byte, and a set of endpoints is one word.
        slots.min(if shape.linked { 64 } else { 255 }) as usize
    }

    /// Whether the marks of all sites of `step` fit one [`Marks`].
    pub fn fits_step(self, step: &Step) -> bool {
        step.sites.len() as u32 * self.mark_bits <= Marks::CAPACITY_BITS
    }

    pub fn mark_bytes(self) -> usize {
        (self.bit_offset(self.slot_count) as usize + self.auxiliary_bits.count).div_ceil(8)
    }

    pub fn mark_words(self) -> usize {
        self.mark_bytes().div_ceil(8)
    }

    /// The number of words in a state, including its link pattern.
    pub fn state_words(self) -> usize {
        self.count_state_bits().div_ceil(64) as usize
    }

    /// The bytes of the link pattern.
    #[inline]
    pub fn pattern_range(self) -> Range<usize> {
        self.mark_bytes()..self.mark_bytes() + if self.shape.linked { self.slot_count } else { 0 }
    }

    /// The bytes of the pattern whose components have sums: that of the districts, or else the link pattern.
    #[inline]
    pub(super) fn component_range(&self) -> Range<usize> {
        let Range { start, end } = self.pattern_range();
        if self.has_districts { end..end + self.slot_count } else { start..end }
    }

    /// A key for how the districts of `state` group the set of `slots`. Only a step that accesses one can change it.
    #[inline]
    pub fn project_districts<const W: usize>(&self, state: &Bits<W>, slots: u64) -> u64 {
        let districts = iter_components(&state.bytes()[self.component_range()], slots);
        districts.fold(0, |key, district| key.rotate_left(11) ^ district & slots)
    }

    /// The bytes of the [`SlotRelation`].
    #[inline]
    pub(super) fn relation_range(self) -> Range<usize> {
        let start = self.component_range().end;
        start
            ..start
                + if self.shape.separates_components { SlotRelation::count_bytes(self.slot_count) } else { 0 }
    }

    /// Whether a state is within the maximum sizes.
    pub fn fits_state(self) -> bool {
        self.mark_words() <= Self::MAX_MARK_WORDS && self.state_words() <= Self::MAX_STATE_WORDS
    }

    /// `state` without its link pattern.
    pub fn marks_of<const W: usize>(self, state: Bits<W>) -> Bits<{ Self::MAX_MARK_WORDS }> {
        let mut marks = state.resized();
        marks.bytes_mut()[self.mark_bytes()..].fill(0);
        marks
    }

    fn bit_offset(self, slot: usize) -> u32 {
        self.marks_offset + slot as u32 * self.mark_bits
    }

    pub fn counters<const W: usize>(self, state: Bits<W>) -> u32 {
        state.field(0, self.marks_offset)
    }

    /// The bits of the marks in `slots`.
    pub fn mask<const W: usize>(self, slots: impl Iterator<Item = usize>) -> Bits<W> {
        slots.fold(Bits::ZERO, |mask, slot| {
            mask.with(self.bit_offset(slot), u32::MAX >> (32 - self.mark_bits))
        })
    }

    /// The bits that a rule reads or writes at `step`: those of its slots, and the counters.
    pub fn rule_mask<const W: usize>(self, step: &Step) -> Bits<W> {
        self.mask(step.slots()) | self.counter_mask()
    }

    pub fn counter_mask<const W: usize>(self) -> Bits<W> {
        Bits::ZERO.with(0, u32::MAX.unbounded_shr(32 - self.marks_offset))
    }

    /// The bits that `step` reads or writes: those of the rule and of the checks.
    pub fn access_mask<const W: usize>(self, step: &Step) -> Bits<W> {
        let fields = step.checks.iter().flat_map(|check| [check.input, check.output]);
        fields.fold(self.rule_mask(step), |mask, field| self.with_auxiliary(mask, field, u32::MAX))
    }

    /// The bits of all slots, and the auxiliary bits.
    pub fn frontier_mask<const W: usize>(self) -> Bits<W> {
        let fields = (0..self.auxiliary_bits.count).map(|start| BitField { start, len: 1 });
        fields.fold(self.mask(0..self.slot_count), |mask, field| self.with_auxiliary(mask, field, 1))
    }

    pub fn get_auxiliary<const W: usize>(self, state: Bits<W>, field: BitField) -> u32 {
        let offset = self.bit_offset(self.slot_count);
        field.bits().rfold(0, |high, bit| high << 1 | state.field(offset + bit as u32, 1))
    }

    /// `state`, with the low bits of `value` or-ed into `field`.
    pub fn with_auxiliary<const W: usize>(self, state: Bits<W>, field: BitField, value: u32) -> Bits<W> {
        let offset = self.bit_offset(self.slot_count);
        field
            .bits()
            .zip(0..)
            .fold(state, |state, (bit, shift)| state.with(offset + bit as u32, value >> shift & 1))
    }

    /// The bits that are set where one of `slots` is an endpoint.
    pub fn endpoint_mask<const W: usize>(self, slots: impl Iterator<Item = usize>) -> Bits<W> {
        self.odd_mask(slots.filter(|_| self.shape.linked))
    }

    /// The bits that are set where one of `slots` has an odd mark.
    pub fn odd_mask<const W: usize>(self, slots: impl Iterator<Item = usize>) -> Bits<W> {
        slots.fold(Bits::ZERO, |mask, slot| mask.with(self.bit_offset(slot), 1))
    }

    /// The number of components in the link pattern of `state`.
    pub fn count_components<const W: usize>(self, state: Bits<W>) -> usize {
        let endpoints =
            (0..self.pattern_range().len()).map(|slot| u64::from(self.is_odd(state, slot)) << slot);
        iter_components(&state.bytes()[self.pattern_range()], endpoints.sum()).count()
    }

    /// The slot of each bit that is set, all of which must be in marks.
    #[inline]
    pub fn slots_of<const W: usize>(self, bits: Bits<W>) -> impl Iterator<Item = usize> {
        bits.iter_ones()
            .map(move |position| (position - self.marks_offset as usize) >> self.mark_bits.ilog2())
    }

    pub fn mark<const W: usize>(self, state: Bits<W>, slot: usize) -> u32 {
        state.field(self.bit_offset(slot), self.mark_bits)
    }

    /// `state`, with `mark` or-ed into `slot`.
    pub fn with_mark<const W: usize>(self, state: Bits<W>, slot: usize, mark: u32) -> Bits<W> {
        state.with(self.bit_offset(slot), mark)
    }

    pub fn is_odd<const W: usize>(self, state: Bits<W>, slot: usize) -> bool {
        state.field(self.bit_offset(slot), 1) == 1
    }

    /// `state` with the mark, the auxiliary bits, the links and the sums of each slot `s` moved to slot `map_slot(s)`.
    pub fn permute_slots<const W: usize>(self, state: Bits<W>, map_slot: impl Fn(usize) -> usize) -> Bits<W> {
        let moves = (0..self.slot_count).map(|slot| (slot, map_slot(slot)));
        let mut permuted = Bits::ZERO.with(0, self.counters(state));
        for (from, to) in moves.clone() {
            permuted = self.with_mark(permuted, to, self.mark(state, from));
            let len = self.auxiliary_bits.count_per_slot;
            for bit in 0..len {
                let [from, to] = [from, to].map(|slot| BitField { start: slot * len + bit, len: 1 });
                permuted = self.with_auxiliary(permuted, to, self.get_auxiliary(state, from));
            }
        }
        if self.shape.linked {
            let endpoint_moves = moves.filter(|&(from, _)| self.is_odd(state, from));
            for range in
                [self.pattern_range()].into_iter().chain(self.has_districts.then(|| self.component_range()))
            {
                move_endpoints(
                    &state.bytes()[range.clone()],
                    endpoint_moves.clone(),
                    &mut permuted.bytes_mut()[range],
                );
            }
        }
        if self.shape.separates_components {
            let relation = SlotRelation::read(&state.bytes()[self.relation_range()]);
            relation.map_slots(&map_slot).write(&mut permuted.bytes_mut()[self.relation_range()]);
        }
        for field in self.list_measure_fields() {
            for slot in (0..self.slot_count).filter(|&slot| field.get(&state, slot) > 0) {
                let (component, _) =
                    find_component(&permuted.bytes()[self.component_range()], map_slot(slot));
                field.insert(&mut permuted, component.trailing_zeros() as usize, field.get(&state, slot));
            }
            field.insert(&mut permuted, self.slot_count, field.get(&state, self.slot_count));
        }
        permuted
    }

    /// The marks of the sites of `step`, from `state` before that step.
    pub fn unpack<const W: usize>(self, step: &Step, state: Bits<W>) -> Marks {
        step.input_sites().fold(Marks::new(self.mark_bits, self.counters(state)), |marks, (index, site)| {
            marks.with(index, self.mark(state, site.slot.into()))
        })
    }

    /// The bits that `step` accesses, from the `marks` after it.
    pub fn pack<const W: usize>(self, step: &Step, marks: Marks) -> Bits<W> {
        step.output_sites().fold(Bits::ZERO.with(0, marks.counters), |state, (index, site)| {
            state.with(self.bit_offset(site.slot.into()), marks.get(index))
        })
    }
}
