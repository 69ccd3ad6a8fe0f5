//! How values lie in device memory, and how the threads of a workgroup divide them.
//!
//! An *element* is one to four 32-bit words: a residue of up to 63 bits, or a vector of 32-bit residues. A *plane* has
//! one element of each number, so planes are independent of each other. A block stores one plane after another:
//!
//! ```text
//!     element index = (block start * plane count + plane * block length + value) * coefficient count + coefficient
//! ```

use plugdp_core::runtime::device::DeviceFormat;

use crate::parameters::GpuParameters;

/// The threads of a team on long blocks, which is a warp on most GPUs.
const WARP_SIZE: usize = 32;

/// A polynomial with fewer coefficients than this is treated as a scalar.
const MIN_LONG_BLOCK_LEN: usize = 8;

#[derive(Clone, Debug)]
pub struct Layout {
    pub moduli: Vec<u64>,
    pub coefficient_count: usize,
    pub is_linked: bool,
    /// 1, or 2 for moduli above 2^32.
    pub residue_words: usize,
    pub element_words: usize,
    pub plane_count: usize,
    /// A *team* is the threads that compute one slice of a sum: a subgroup, or a part of one.
    pub team_size: usize,
    pub team_count: usize,
    pub elements_per_thread: usize,
    /// The capacity of workgroup memory, in elements.
    pub tile_len: usize,
}

impl Layout {
    pub fn new(format: DeviceFormat, parameters: &GpuParameters) -> Self {
        let DeviceFormat { moduli, coefficient_count, is_linked } = format;
        let has_long_blocks = is_linked || coefficient_count >= MIN_LONG_BLOCK_LEN;
        let residue_words = if moduli[0] > 1 << 32 { 2 } else { 1 };
        let max_element_words =
            if has_long_blocks { parameters.max_element_words } else { parameters.max_scalar_element_words };
        let element_words =
            if residue_words == 2 { 2 } else { moduli.len().next_power_of_two().min(max_element_words) };
        let element_bytes = element_words * size_of::<u32>();
        let (team_size, elements_per_thread) = if has_long_blocks {
            (WARP_SIZE, (parameters.words_per_thread / element_words).max(1))
        } else {
            ((parameters.scalar_lane_bytes / element_bytes).max(1), 1)
        };
        Self {
            moduli: moduli.to_vec(),
            coefficient_count,
            is_linked,
            residue_words,
            element_words,
            plane_count: (moduli.len() * residue_words).div_ceil(element_words),
            team_size,
            team_count: parameters.thread_count / team_size,
            elements_per_thread,
            tile_len: parameters.max_tile_bytes / element_bytes,
        }
    }

    /// The number of elements that a team computes at a time, in all lanes together.
    pub fn slice_len(&self) -> usize {
        self.team_size * self.elements_per_thread
    }

    pub fn value_bytes(&self) -> u64 {
        (self.plane_count * self.coefficient_count * self.element_words * size_of::<u32>()) as u64
    }

    /// The negated moduli, as the elements of each plane. The unused words of the last plane count modulo 2^32.
    pub fn encode_biases(&self) -> Vec<u32> {
        let mut words = vec![0; self.plane_count * self.element_words];
        for (residue, modulus) in words.chunks_mut(self.residue_words).zip(&self.moduli) {
            split_residue(modulus.wrapping_neg(), residue);
        }
        words
    }

    /// The device form of `host_words`, which are the values of blocks with `block_lens`.
    pub fn encode_blocks(&self, block_lens: &[u32], host_words: &[u64]) -> Vec<u32> {
        let value_count = host_words.len() / (self.moduli.len() * self.coefficient_count);
        let mut device_words = vec![0; value_count * self.value_bytes() as usize / size_of::<u32>()];
        let mut host_words = host_words.iter();
        self.for_each_residue(block_lens, |start| {
            let residue = host_words.next().expect("`host_words` has all values of `block_lens`");
            split_residue(*residue, &mut device_words[start..][..self.residue_words]);
        });
        device_words
    }

    /// The inverse of [`Self::encode_blocks`].
    pub fn decode_blocks(&self, block_lens: &[u32], device_words: &[u32]) -> Vec<u64> {
        let mut host_words = Vec::with_capacity(device_words.len() / self.residue_words);
        self.for_each_residue(block_lens, |start| {
            let words = device_words[start..][..self.residue_words].iter();
            host_words.push(words.rfold(0, |high, &word| high << 32 | u64::from(word)));
        });
        host_words
    }

    /// Calls `visit` with the index of the first device word of each residue, in the order of the host.
    fn for_each_residue(&self, block_lens: &[u32], mut visit: impl FnMut(usize)) {
        let words = (0..self.moduli.len()).map(|index| index * self.residue_words);
        let positions =
            Vec::from_iter(words.map(|word| (word / self.element_words, word % self.element_words)));
        let mut block_start = 0;
        for len in block_lens.iter().map(|&len| len as usize) {
            for value in 0..len {
                for &(plane, word) in &positions {
                    let first_element =
                        (block_start * self.plane_count + plane * len + value) * self.coefficient_count;
                    for element in first_element..first_element + self.coefficient_count {
                        visit(element * self.element_words + word);
                    }
                }
            }
            block_start += len;
        }
    }
}

/// Stores the low words of `residue`, least significant first.
fn split_residue(residue: u64, words: &mut [u32]) {
    for (index, word) in words.iter_mut().enumerate() {
        *word = (residue >> (32 * index)) as u32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encode_blocks_stores_each_block_plane_by_plane() {
        let parameters = GpuParameters { max_element_words: 2, ..GpuParameters::default() };
        let format = DeviceFormat { moduli: &[101, 103, 107], coefficient_count: 1, is_linked: true };
        let layout = Layout::new(format, &parameters);
        let host_words = [11, 12, 13, 21, 22, 23, 31, 32, 33];
        let device_words = layout.encode_blocks(&[2, 0, 1], &host_words);
        assert_eq!(device_words, [11, 12, 21, 22, 13, 0, 23, 0, 31, 32, 33, 0]);
        assert_eq!(layout.decode_blocks(&[2, 0, 1], &device_words), host_words);

        let layout =
            Layout::new(DeviceFormat { moduli: &[1 << 63], coefficient_count: 2, ..format }, &parameters);
        assert_eq!(layout.encode_blocks(&[1], &[5 << 32 | 7, 9]), [7, 5, 9, 0]);
        assert_eq!(layout.decode_blocks(&[1], &[7, 5, 9, 0]), [5 << 32 | 7, 9]);
    }
}
