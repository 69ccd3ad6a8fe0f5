//! Lists of `u32` in compressed sparse row form, which takes two allocations in total.

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CsrLists {
    elements: Vec<u32>,
    end_offsets: Vec<u32>,
}

impl CsrLists {
    /// Builds `list_count` lists from `[list_index, element]` pairs, by a stable counting sort.
    pub fn from_pairs(list_count: usize, pairs: impl Iterator<Item = [u32; 2]> + Clone) -> Self {
        // `for_each` is much faster than a loop on the flattened iterators that callers pass.
        let mut offsets = vec![0; list_count];
        pairs.clone().for_each(|[list_index, _]| offsets[list_index as usize] += 1);
        let mut element_count = 0;
        for offset in &mut offsets {
            let length = std::mem::replace(offset, element_count);
            element_count += length;
        }
        // Filling a list advances its offset from its start to its end.
        let mut elements = vec![0; element_count as usize];
        pairs.for_each(|[list_index, element]| {
            elements[offsets[list_index as usize] as usize] = element;
            offsets[list_index as usize] += 1;
        });
        Self { elements, end_offsets: offsets }
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.elements.extend(list);
        self.end_offsets.push(self.elements.len() as u32);
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u32] {
        &self.elements[self.get_offset(index)..self.end_offsets[index] as usize]
    }

    /// The number of elements in the lists before `index`.
    #[inline]
    pub fn get_offset(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |previous| self.end_offsets[previous] as usize)
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.end_offsets.len()
    }

    pub fn is_empty(&self) -> bool {
        self.end_offsets.is_empty()
    }

    /// The number of elements in all lists.
    pub fn element_count(&self) -> usize {
        self.elements.len()
    }

    /// A copy in which each list is sorted and has no duplicates.
    pub fn to_deduplicated(&self) -> Self {
        let mut lists = Self::default();
        for mut list in self.iter().map(<[_]>::to_vec) {
            list.sort_unstable();
            list.dedup();
            lists.push(list);
        }
        lists
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }
}
