//! Assigns offsets to blocks. They have few distinct lengths, so a slot is reused only for a block of its own length.

#[derive(Default)]
pub struct SlotAllocator {
    /// The end of the last slot.
    pub len: usize,
    /// Each length with the offsets of its free slots.
    free_lists: Vec<(u32, Vec<u32>)>,
}

impl SlotAllocator {
    pub fn allocate(&mut self, len: u32) -> u32 {
        self.get_free_list(len).pop().unwrap_or_else(|| {
            self.len += len as usize;
            (self.len - len as usize) as u32
        })
    }

    pub fn release(&mut self, offset: u32, len: u32) {
        self.get_free_list(len).push(offset);
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.free_lists.iter_mut().for_each(|(_, offsets)| offsets.clear());
    }

    fn get_free_list(&mut self, len: u32) -> &mut Vec<u32> {
        let index = self.free_lists.iter().position(|&(list_len, _)| list_len == len).unwrap_or_else(|| {
            self.free_lists.push((len, Vec::new()));
            self.free_lists.len() - 1
        });
        &mut self.free_lists[index].1
    }
}
