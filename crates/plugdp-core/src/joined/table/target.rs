//! The states that a partial solution has yet to produce.

use crate::backend::{Node, State};

/// A state of the layer after an operation, at one degree.
#[derive(Clone, Copy)]
pub struct Target {
    pub index: u32,
    pub degree: usize,
}

/// A [`Node`]: the target of the current operation, above those of the left sides of the open joins.
#[derive(Clone, Copy)]
pub struct TargetStack {
    pub top: Target,
    /// The next target, until the node is extended. Few extensions are, so most never enter `TreeTable::stacks`.
    pub second: Option<Target>,
    /// The index of the rest in `TreeTable::stacks`.
    pub rest: usize,
}

impl TargetStack {
    pub fn encode(self) -> Node {
        let second = self.second.map_or([0; 2], |second| [u64::from(second.index) + 1, second.degree as u64]);
        let words = [self.top.index.into(), self.rest as u64, second[0], second[1]];
        Node { state: State::from_words(&words), degree: self.top.degree }
    }

    pub fn decode(node: &Node) -> Self {
        let words = node.state.words();
        let second =
            words[2].checked_sub(1).map(|index| Target { index: index as u32, degree: words[3] as usize });
        Self { top: Target { index: words[0] as u32, degree: node.degree }, second, rest: words[1] as usize }
    }
}
