//! A rule before it is constructed, with its cache key.

use std::any::TypeId;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use plugdp_core::constraint::{CountRange, RangeCounter};
use plugdp_core::rule::{ComponentCount, DistanceLowerBound, Rule};

/// Whether a rule's choices must report exactly which vertices a solution uses. Its items are always exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VertexTracking {
    /// The vertices may be inexact where that saves states.
    Approximate,
    Exact,
}

/// A rule's constructor, bound to all the parameters that the rule's moves depend on.
pub struct RuleSpec {
    /// The bytes of the constructor's type ID and of the parameters. Rules with equal keys have equal moves. A
    /// custom rule may have none.
    pub key: Option<Vec<u8>>,
    /// The distances only prune states, so they are not part of the key.
    pub build: Box<dyn FnOnce(DistanceLowerBound) -> Arc<dyn Rule>>,
}

impl RuleSpec {
    pub fn new<P, R, F>(parameters: P, constructor: F) -> Self
    where
        P: Hash + 'static,
        R: Rule + 'static,
        F: FnOnce(P, DistanceLowerBound) -> R + 'static,
    {
        const { assert!(size_of::<F>() == 0, "a value that `constructor` captures would be missing from the key") };
        let key = Some(append_key(Vec::new(), &(TypeId::of::<F>(), &parameters)));
        Self { key, build: Box::new(|distances| Arc::new(constructor(parameters, distances))) }
    }

    pub fn from_custom(rule: Arc<dyn Rule>) -> Self {
        let key = rule.key().map(|key| append_key(Vec::new(), &(TypeId::of::<dyn Rule>(), key)));
        Self { key, build: Box::new(|_| rule) }
    }

    /// The rule that also reports where components close, and keeps the solutions with a number of them in `range`.
    pub fn count_components(self, range: &CountRange, plural_noun: &'static str) -> Self {
        let key = self.key.map(|key| append_key(key, range));
        let counter = RangeCounter::new(range.clone());
        let build = move |distances| -> Arc<dyn Rule> {
            Arc::new(ComponentCount { inner: (self.build)(distances), counter, plural_noun })
        };
        Self { key, build: Box::new(build) }
    }
}

fn append_key(key: Vec<u8>, value: &impl Hash) -> Vec<u8> {
    let mut recorder = ByteRecorder(key);
    value.hash(&mut recorder);
    recorder.0
}

/// Stores its input instead of hashing it, so that different parameters cannot collide.
struct ByteRecorder(Vec<u8>);

impl Hasher for ByteRecorder {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("`ByteRecorder` computes no hash")
    }
}

#[cfg(test)]
mod tests {
    use plugdp_core::rule::VertexSets;

    use super::*;

    #[test]
    fn key_depends_on_the_constructor_and_the_parameters() {
        let get_key = |count: Option<u32>| RuleSpec::new(count, |_, _| VertexSets).key;
        assert_eq!(get_key(Some(0)), get_key(Some(0)));
        assert_ne!(get_key(Some(0)), get_key(None));
        assert_ne!(get_key(None), RuleSpec::new(None::<u32>, |_, _| VertexSets).key);
    }
}
