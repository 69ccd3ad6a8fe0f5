//! A symmetric relation on the slots of a state, as a triangular bit matrix. Each `u64` is a set of slots.

use super::bits::{Bits, iter_set_bits};

const MAX_PAIR_COUNT: usize = count_pairs(SlotRelation::MAX_SLOTS);

/// Bit [`find_pair_index`] is set for each pair of related slots.
type Matrix = Bits<{ MAX_PAIR_COUNT.div_ceil(64) }>;

const fn count_pairs(slot_count: usize) -> usize {
    slot_count * slot_count.saturating_sub(1) / 2
}

/// The pairs of the first `n` slots precede all others, so a matrix can be truncated to any slot count.
const fn find_pair_index(low_slot: usize, high_slot: usize) -> usize {
    count_pairs(high_slot) + low_slot
}

struct PairTables {
    /// The two slots of each bit of a matrix.
    slots_by_pair: [u32; MAX_PAIR_COUNT],
    /// The words of the matrix of all pairs that contain each slot.
    pairs_by_slot: [[u64; MAX_PAIR_COUNT.div_ceil(64)]; SlotRelation::MAX_SLOTS],
}

static TABLES: PairTables = {
    let mut tables = PairTables { slots_by_pair: [0; _], pairs_by_slot: [[0; _]; _] };
    let mut high_slot = 1;
    while high_slot < SlotRelation::MAX_SLOTS {
        let mut low_slot = 0;
        while low_slot < high_slot {
            let index = find_pair_index(low_slot, high_slot);
            let bit = (1_u64 << (index % 64)).to_le();
            tables.slots_by_pair[index] = 1 << low_slot | 1 << high_slot;
            tables.pairs_by_slot[low_slot][index / 64] |= bit;
            tables.pairs_by_slot[high_slot][index / 64] |= bit;
            low_slot += 1;
        }
        high_slot += 1;
    }
    tables
};

/// The matrix of all pairs that contain one of `slots`.
#[inline]
fn select_pairs(slots: u64) -> Matrix {
    iter_set_bits(slots)
        .fold(Matrix::ZERO, |pairs, slot| pairs | Matrix::from_words(&TABLES.pairs_by_slot[slot]))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SlotRelation(Matrix);

impl SlotRelation {
    /// With this many slots, the relation, the link pattern and the marks of a path fill the widest state.
    pub const MAX_SLOTS: usize = 29;

    pub fn count_bytes(slot_count: usize) -> usize {
        count_pairs(slot_count).div_ceil(8)
    }

    #[inline]
    pub fn read(bytes: &[u8]) -> Self {
        let mut matrix = Matrix::ZERO;
        matrix.bytes_mut()[..bytes.len()].copy_from_slice(bytes);
        Self(matrix)
    }

    #[inline]
    pub fn write(&self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.0.bytes()[..bytes.len()]);
    }

    /// The slots that are related to one of `slots`. That includes any two of `slots` that are related to each other.
    #[inline]
    pub fn find_related(&self, slots: u64) -> u64 {
        let pairs =
            (self.0 & select_pairs(slots)).iter_ones().map(|index| u64::from(TABLES.slots_by_pair[index]));
        pairs.fold(0, |related, pair| related | if pair & !slots == 0 { pair } else { pair & !slots })
    }

    /// Removes all pairs that contain one of `slots`, and returns what [`Self::find_related`] did before.
    #[inline]
    pub fn take_related(&mut self, slots: u64) -> u64 {
        let related = self.find_related(slots);
        self.0 = self.0 & !select_pairs(slots);
        related
    }

    /// Relates each of `slots` to each of `other_slots`. The two sets must be disjoint.
    #[inline]
    pub fn insert(&mut self, slots: u64, other_slots: u64) {
        self.0 = self.0 | select_pairs(slots) & select_pairs(other_slots);
    }

    /// The relation with each slot `s` replaced by `map_slot(s)`, which must be injective.
    pub fn map_slots(&self, map_slot: impl Fn(usize) -> usize) -> Self {
        let mut mapped = Self::default();
        for pair in self.0.iter_ones().map(|index| TABLES.slots_by_pair[index]) {
            let [a, b] = [pair.trailing_zeros(), pair.ilog2()].map(|slot| 1 << map_slot(slot as usize));
            mapped.insert(a, b);
        }
        mapped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_survives_the_smallest_encoding_that_has_its_slots() {
        for high_slot in 1..SlotRelation::MAX_SLOTS {
            for [low, high] in (0..high_slot).map(|low_slot| [1 << low_slot, 1 << high_slot]) {
                let mut relation = SlotRelation::default();
                relation.insert(high, low);
                let mut bytes = vec![0; SlotRelation::count_bytes(high_slot + 1)];
                relation.write(&mut bytes);
                let mut relation = SlotRelation::read(&bytes);
                assert_eq!([low, high].map(|slot| relation.find_related(slot)), [high, low]);
                assert_eq!(relation.take_related(low | high), low | high);
                assert_eq!(relation, SlotRelation::default());
            }
        }
    }
}
