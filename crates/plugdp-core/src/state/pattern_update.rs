//! Link patterns, and the one operation on them.
//!
//! A pattern has a byte for each position along the frontier. The endpoints of one component form a cyclic list in
//! ascending order, each holding the position of the next. Any other position holds 0, so equal patterns have equal
//! bytes. For paths this is the usual mate array, in which an unpaired endpoint is its own mate:
//!
//! ```text
//!     ( ( ) ) |
//!     3 2 1 0 4
//! ```
//!
//! Tag 1 sets bit 6 in each byte of a component. A higher tag requires a single endpoint, and takes its whole byte.

use std::hash::{Hash, Hasher};

use super::bits::iter_set_bits;
use crate::rule::{Fate, Link};

const TAG_ONE_BIT: u8 = 64;

/// The byte for tag 2. Higher tags follow.
const FIRST_HIGH_TAG_BYTE: u8 = 128;

/// The position of the next endpoint and the tag, from the byte at `position`.
#[inline(always)]
fn decode(byte: u8, position: usize) -> (usize, u8) {
    if byte < FIRST_HIGH_TAG_BYTE {
        (usize::from(byte % TAG_ONE_BIT), byte / TAG_ONE_BIT)
    } else {
        (position, byte - FIRST_HIGH_TAG_BYTE + 2)
    }
}

#[inline(always)]
fn encode(next_position: usize, tag: u8) -> u8 {
    if tag < 2 { next_position as u8 + tag * TAG_ONE_BIT } else { tag - 2 + FIRST_HIGH_TAG_BYTE }
}

/// Links the positions in the non-empty set `component`.
#[inline(always)]
pub(super) fn write_cyclic_list(pattern: &mut [u8], component: u64, tag: u8) {
    let mut previous = component.ilog2() as usize;
    for position in iter_set_bits(component) {
        pattern[previous] = encode(position, tag);
        previous = position;
    }
}

/// The tag of the component with an endpoint at `position`, or 0 if there is none.
#[inline]
pub fn get_tag(pattern: &[u8], position: usize) -> u8 {
    decode(pattern[position], position).1
}

/// The endpoints and the tag of the component with an endpoint at `position`.
#[inline]
pub fn find_component(pattern: &[u8], mut position: usize) -> (u64, u8) {
    let tag = get_tag(pattern, position);
    let mut component = 0;
    while component >> position & 1 == 0 {
        component |= 1 << position;
        (position, _) = decode(pattern[position], position);
    }
    (component, tag)
}

/// The endpoints of each component that has one of `positions`.
#[inline]
pub(super) fn iter_components(pattern: &[u8], mut positions: u64) -> impl Iterator<Item = u64> + Clone {
    std::iter::from_fn(move || {
        let (component, _) = find_component(pattern, positions.lowest_one()? as usize);
        positions &= !component;
        Some(component)
    })
}

/// Writes `pattern` to `output` with its endpoints moved. `moves` has the old and the new position of each endpoint.
pub fn move_endpoints(
    pattern: &[u8],
    moves: impl Iterator<Item = (usize, usize)> + Clone,
    output: &mut [u8],
) {
    let mut new_positions = [0; 64];
    for (old_position, new_position) in moves.clone() {
        new_positions[old_position] = new_position;
    }
    let mut visited = 0_u64;
    for (old_position, _) in moves {
        if visited >> old_position & 1 == 0 {
            let (component, tag) = find_component(pattern, old_position);
            write_cyclic_list(
                output,
                iter_set_bits(component).map(|position| 1 << new_positions[position]).sum(),
                tag,
            );
            visited |= component;
        }
    }
}

/// For eight bytes of a pattern, a word with 1 in each byte that holds a position of at least `position`, which is at
/// most 64. Adding or subtracting it moves those positions by one.
#[inline(always)]
pub fn flag_links_from(bytes: u64, position: usize) -> u64 {
    const ONES: u64 = u64::MAX / 0xff;
    let limit = u64::from(TAG_ONE_BIT);
    // A sum reaches bit 6 exactly if the position in its byte is high enough. Bit 7 indicates a high tag.
    let sums = (bytes & (ONES * (limit - 1))) + ONES * (limit - position as u64);
    sums >> TAG_ONE_BIT.ilog2() & !(bytes >> FIRST_HIGH_TAG_BYTE.ilog2()) & ONES
}

/// The endpoints of the root: all components with tag 1.
#[inline]
fn find_root_endpoints(pattern: &[u8]) -> u64 {
    (0..pattern.len()).map(|position| u64::from(get_tag(pattern, position)) << position).sum()
}

/// Whether [`unite_tagged_components`] can change the union of `pattern` and another.
pub fn has_unitable_tag(pattern: &[u8], has_root: bool) -> bool {
    pattern.iter().any(|&byte| byte >= if has_root { TAG_ONE_BIT } else { FIRST_HIGH_TAG_BYTE })
}

/// In the union of two patterns, unites the components that are connected behind the frontier: those with tag 1 if the
/// rule `has_root`, and otherwise those with equal higher tags.
pub fn unite_tagged_components(pattern: &mut [u8], has_root: bool) {
    if has_root {
        if let root @ 1.. = find_root_endpoints(pattern) {
            write_cyclic_list(pattern, root, 1);
        }
        return;
    }
    for second in 0..pattern.len() {
        if pattern[second] >= FIRST_HIGH_TAG_BYTE
            && let Some(first) = pattern[..second].iter().position(|&byte| byte == pattern[second])
        {
            write_cyclic_list(pattern, 1 << first | 1 << second, 1);
        }
    }
}

/// A [`Link`] resolved against the marks. Each `u64` is a set of positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PatternUpdate {
    /// The endpoints whose components merge.
    pub joins: u64,
    /// Those among them that stop being endpoints.
    pub closes: u64,
    /// The new endpoints of the merged component. One may reuse the position of an endpoint that closes.
    pub opens: u64,
    /// The new endpoints that each form a new component.
    singletons: u64,
    pub fate: Fate,
    is_acyclic: bool,
    tag: u8,
}

/// The sets mostly use their low bits, so one word retains enough of all four.
impl Hash for PatternUpdate {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let sets = [self.joins, self.closes, self.opens, self.singletons];
        hasher.write_u64(sets.into_iter().fold(self.fate as u64, |word, set| word.rotate_left(15) ^ set));
    }
}

impl PatternUpdate {
    /// Resolves `link`, given the sites that are endpoints before and after the move. Positions are site indices.
    pub fn new(link: Link, old_endpoints: u64, new_endpoints: u64) -> Self {
        let Link { sites, fate, acyclic: is_acyclic, tag } = link;
        let closes = old_endpoints & !new_endpoints;
        let added = new_endpoints & !old_endpoints;
        assert!(
            closes & !sites == 0,
            "Rule::moves made the marks of sites {closes:#b} even, but Link::sites = {sites:#b} does not contain them"
        );
        Self {
            joins: sites & old_endpoints,
            closes,
            opens: added & sites,
            singletons: added & !sites,
            fate,
            is_acyclic,
            tag,
        }
    }

    /// The same update with each position `p` replaced by `map_position(p)`.
    #[inline(always)]
    pub fn map_positions(self, map_position: impl Fn(usize) -> usize) -> Self {
        let map_set = |set| iter_set_bits(set).map(|position| 1 << map_position(position)).sum();
        let [joins, closes, opens, singletons] =
            [self.joins, self.closes, self.opens, self.singletons].map(map_set);
        Self { joins, closes, opens, singletons, ..self }
    }

    /// All endpoints that the update adds.
    pub fn added_endpoints(self) -> u64 {
        self.opens | self.singletons
    }

    /// Whether the positions alone show that the merged component violates `fate`.
    pub fn always_fails(self) -> bool {
        let has_endpoint = self.opens | self.joins & !self.closes != 0;
        if has_endpoint {
            !self.fate.allows_open()
        } else {
            self.joins == 0 && !self.fate.allows_closed(self.tag > 0)
        }
    }

    /// Whether it accepts every pattern unchanged, provided that it does not [always fail](Self::always_fails).
    pub fn is_identity(self) -> bool {
        self.joins | self.added_endpoints() == 0
            && !matches!(self.fate, Fate::Last | Fate::Early | Fate::Forgotten)
    }

    /// Whether any pattern can satisfy `fate`, given whether the resulting state has an endpoint.
    #[inline(always)]
    pub fn is_possible(self, has_endpoint: bool) -> bool {
        match self.fate {
            Fate::Open | Fate::Early => has_endpoint,
            Fate::Last => !has_endpoint,
            _ => true,
        }
    }

    /// If it closes one endpoint and adds one at an adjacent position, the update in which the two share a position.
    pub fn to_in_place(self) -> Option<Self> {
        let closed = self.closes;
        let added = self.added_endpoints();
        if !closed.is_power_of_two()
            || !added.is_power_of_two()
            || closed.ilog2().abs_diff(added.ilog2()) != 1
        {
            return None;
        }
        let shared_position = closed.min(added).ilog2() as usize;
        Some(self.map_positions(|position| position - usize::from(position > shared_position)))
    }

    /// Whether it only moves one endpoint to a new position.
    pub fn moves_one_endpoint(self) -> bool {
        self.joins.is_power_of_two()
            && self.opens.is_power_of_two()
            && self.closes == self.joins
            && self.singletons == 0
            && self.tag == 0
    }

    /// Updates `pattern`, and returns whether it satisfies the conditions. If not, its contents are unspecified.
    ///
    /// The caller checks the conditions on other components: [`Self::is_possible`], and the parity for `Outermost`.
    #[inline(always)]
    pub fn apply(&self, pattern: &mut [u8]) -> bool {
        if self.fate == Fate::Forgotten {
            pattern.fill(0);
            return true;
        }
        // Early exit: a component can only close if the successor of its first joined endpoint closes too.
        let first = self.joins.trailing_zeros() as usize;
        if !self.fate.allows_open()
            && self.joins != 0
            && self.closes >> decode(pattern[first], first).0 & 1 == 0
        {
            return false;
        }
        let mut component = 0_u64;
        let mut tag = self.tag;
        // The root is an input that has the tag already.
        let mut has_tagged_input = self.fate == Fate::Rooted;
        for mut position in iter_set_bits(self.joins) {
            if component >> position & 1 == 1 {
                if self.is_acyclic {
                    return false;
                }
                continue;
            }
            if let (_, input_tag @ 1..) = decode(pattern[position], position) {
                if (tag != 0 && tag != input_tag)
                    || (has_tagged_input && matches!(self.fate, Fate::Paired | Fate::Rooted))
                {
                    return false;
                }
                tag = input_tag;
                has_tagged_input = true;
            }
            component |= 1 << position;
            // A high tag has one endpoint. Testing that once leaves a single operation between two loads.
            if pattern[position] < FIRST_HIGH_TAG_BYTE {
                position = usize::from(pattern[position] % TAG_ONE_BIT);
                while component >> position & 1 == 0 {
                    component |= 1 << position;
                    position = usize::from(pattern[position] % TAG_ONE_BIT);
                }
            }
        }
        for position in iter_set_bits(self.closes) {
            pattern[position] = 0;
        }
        for position in iter_set_bits(self.singletons) {
            pattern[position] = encode(position, 0);
        }
        component = component & !self.closes | self.opens;
        if component == 0 {
            if self.fate == Fate::Early {
                pattern.fill(0);
            }
            return self.fate.allows_closed(tag > 0);
        }
        if !self.fate.allows_open() {
            return false;
        }
        if self.fate == Fate::Rooted {
            component |= find_root_endpoints(pattern);
        }
        if self.tag > 1
            && let Some(partner) = pattern.iter().position(|&byte| byte == encode(0, self.tag))
        {
            component |= 1 << partner;
            tag = 1;
        }
        write_cyclic_list(pattern, component, tag);
        true
    }
}

#[cfg(test)]
mod tests;
