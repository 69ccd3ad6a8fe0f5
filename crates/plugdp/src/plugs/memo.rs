//! Calls a plug function once for each combination of plugs and of the attributes that the call reads.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use plugdp_core::error::Result;

use super::cell::CellAttributes;
use super::function::{PlugFunction, PlugIds, Reply};

pub struct MemoizedFunction {
    pub function: Box<dyn PlugFunction>,
    memo: Mutex<Memo>,
}

/// A call that reads only a set of attributes has the same reply for every cell that agrees in those.
#[derive(Default)]
struct Memo {
    /// The distinct sets that calls have read.
    attribute_sets: Vec<u16>,
    replies: HashMap<(PlugIds, u16, CellAttributes), Arc<Reply>>,
}

impl Memo {
    fn find(&self, cell: &CellAttributes, input: PlugIds) -> Option<Arc<Reply>> {
        self.attribute_sets
            .iter()
            .find_map(|&set| self.replies.get(&(input, set, cell.project(set))))
            .cloned()
    }

    fn insert(&mut self, cell: &CellAttributes, input: PlugIds, reply: Reply) {
        let set = reply.read_attributes;
        if !self.attribute_sets.contains(&set) {
            self.attribute_sets.push(set);
        }
        self.replies.insert((input, set, cell.project(set)), Arc::new(reply));
    }
}

impl MemoizedFunction {
    pub fn new(function: Box<dyn PlugFunction>) -> Self {
        Self { function, memo: Mutex::default() }
    }

    /// The reply for `inputs[0]`. The function may also be called for the other inputs, whose replies are needed next.
    pub fn get_reply(
        &self,
        cell: &CellAttributes,
        arity: usize,
        inputs: &[PlugIds],
        is_speculative: bool,
    ) -> Result<Arc<Reply>> {
        loop {
            let memo = self.lock_memo();
            if let Some(reply) = memo.find(cell, inputs[0]) {
                return Ok(reply);
            }
            let batch = inputs.iter().copied().take(self.function.max_batch_len());
            let batch = Vec::from_iter(batch.filter(|&input| memo.find(cell, input).is_none()));
            // A call may wait for a thread that is running another query of the same problem.
            drop(memo);
            let replies = self.function.call(cell, arity, &batch, is_speculative)?;
            let mut memo = self.lock_memo();
            for (input, reply) in batch.into_iter().zip(replies) {
                memo.insert(cell, input, reply);
            }
        }
    }

    fn lock_memo(&self) -> MutexGuard<'_, Memo> {
        self.memo.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
