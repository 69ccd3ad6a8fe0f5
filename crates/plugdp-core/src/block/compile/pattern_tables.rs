//! Interns link patterns, and converts pattern updates into maps between their indices.
//!
//! Patterns are not enumerated in advance: each is interned when an update first produces it. So the tables are
//! correct for any graph, and contain only non-crossing patterns if the plan is planar. Tables are append-only, so a
//! block that was stored earlier is a prefix of the current block, whose remaining values are zero.

use foldhash::HashMap;
use plugdp_kernel::{IndexMap, MapId};

use super::map_task::MapTask;
use super::pattern_table::PatternTable;
use crate::backend::SweepContext;
use crate::block::parameters::CompilerParameters;
use crate::error::Result;
use crate::rule::Fate;
use crate::runtime::{Reservation, Runtime};
use crate::state::bits::Bits;
use crate::state::packing::Packing;
use crate::state::pattern_update::PatternUpdate;

/// Marks with the same number of endpoints and the same counters share one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableKey {
    pub endpoint_count: u32,
    pub counters: u32,
}

impl TableKey {
    pub fn new<const W: usize>(packing: Packing, marks: Bits<W>, endpoint_count: u32) -> Self {
        Self { endpoint_count, counters: if packing.shape.linked { packing.counters(marks) } else { 0 } }
    }
}

pub type TableId = u32;

/// Defines an index map, which has a pair for each source pattern that `update` accepts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct MapKey {
    source: TableId,
    target: TableId,
    update: Option<PatternUpdate>,
}

struct MapMetadata {
    key: MapKey,
    /// The number of source patterns that have been mapped.
    source_len: usize,
    /// The maximum number of pairs with the same target.
    max_fan_in: u32,
}

/// The part of a round of [`PatternTables::extend_maps`] that reads no table, and so can overlap with one that writes.
enum Job<'a> {
    Commit(&'a mut PatternTables, &'a mut [MapTask]),
    ComputeImages(&'a mut MapTask),
}

#[derive(Default)]
pub struct PatternTables {
    pub maps: Vec<IndexMap>,
    /// Increases whenever a table or a map grows.
    pub version: u64,
    pub size_bytes: usize,
    class_count: u64,
    tables: Vec<PatternTable>,
    table_ids: HashMap<TableKey, TableId>,
    map_metadata: Vec<MapMetadata>,
    map_ids: HashMap<MapKey, MapId>,
    /// The maps that have grown since [`Self::finish_maps`], with duplicates.
    extended_ids: Vec<MapId>,
}

impl PatternTables {
    pub fn allocate_class_id(&mut self) -> u64 {
        self.class_count += 1;
        self.class_count
    }

    pub fn intern_table(&mut self, key: TableKey) -> TableId {
        *self.table_ids.entry(key).or_insert_with(|| {
            self.tables.push(PatternTable::new(key.endpoint_count as usize));
            self.tables.len() as TableId - 1
        })
    }

    /// The offsets of consecutive blocks of `block_types`, followed by their total length. `table_ids` has the table
    /// of each block type. The offsets saturate at `u32::MAX`.
    pub fn compute_offsets(&self, block_types: &[u32], table_ids: &[TableId]) -> Vec<u32> {
        let mut end = 0_u32;
        let ends = block_types.iter().map(|&block_type| {
            end = end.saturating_add(self.tables[table_ids[block_type as usize] as usize].len() as u32);
            end
        });
        [0].into_iter().chain(ends).collect()
    }

    /// The key and the concatenated patterns of each table, in ascending order of key.
    pub fn export_tables(&self) -> Vec<(TableKey, &[u8])> {
        let mut tables =
            Vec::from_iter(self.table_ids.iter().map(|(&key, &id)| {
                (key, self.tables[id as usize].get_bytes(0..self.tables[id as usize].len()))
            }));
        tables.sort_unstable_by_key(|&(key, _)| key);
        tables
    }

    /// Interns one result of [`Self::export_tables`]. The table must be empty, so that the indices are preserved.
    pub fn import_table(&mut self, key: TableKey, patterns: &[u8]) {
        let id = self.intern_table(key);
        let table = &mut self.tables[id as usize];
        for pattern in patterns.chunks_exact(table.pattern_len.max(1)) {
            table.intern_bytes(pattern);
        }
        self.size_bytes += table.size_bytes();
        self.version += 1;
    }

    pub fn find_pattern(&self, key: TableKey, pattern: &[u8]) -> Option<u32> {
        self.tables[*self.table_ids.get(&key)? as usize].find_bytes(pattern)
    }

    /// The map for `update`, whose positions are ranks. It is empty until [`Self::extend_maps`] fills it.
    pub fn intern_map(&mut self, source: TableId, target: TableId, update: Option<PatternUpdate>) -> MapId {
        let key = MapKey { source, target, update };
        *self.map_ids.entry(key).or_insert_with(|| {
            self.maps.push(IndexMap::new());
            self.map_metadata.push(MapMetadata { key, source_len: 0, max_fan_in: 0 });
            self.size_bytes += 3 * size_of::<(IndexMap, MapMetadata)>();
            self.maps.len() as MapId - 1
        })
    }

    #[inline]
    pub fn get_max_fan_in(&self, map_id: MapId) -> u32 {
        self.map_metadata[map_id as usize].max_fan_in
    }

    /// Extends the maps of one step to all source patterns that exist before that step. `reservation` follows the size
    /// of `self`. Call [`Self::finish_maps`] before using the maps.
    ///
    /// New patterns are interned in the order of the maps and their sources, whatever the thread count.
    pub fn extend_maps(
        &mut self,
        map_id_lists: &mut dyn Iterator<Item = &[MapId]>,
        parameters: &CompilerParameters,
        context: SweepContext,
        reservation: &Reservation,
    ) -> Result<()> {
        let runtime = context.runtime;
        let task_len = parameters.patterns_per_task;
        let mut ranges = Vec::new();
        let mut pattern_count = 0;
        for map_ids in map_id_lists {
            for &map_id in map_ids {
                let metadata = &mut self.map_metadata[map_id as usize];
                let end = self.tables[metadata.key.source as usize].len();
                let new_indices = std::mem::replace(&mut metadata.source_len, end)..end;
                if new_indices.is_empty() || metadata.key.update.is_some_and(is_always_nested) {
                    continue;
                }
                pattern_count += new_indices.len();
                self.extended_ids.push(map_id);
                ranges.extend(
                    new_indices.step_by(task_len).map(|start| (map_id, start..end.min(start + task_len))),
                );
            }
        }
        if ranges.is_empty() {
            return Ok(());
        }
        self.version += 1;
        let task_count = pattern_count / task_len;
        let workers =
            &mut vec![(); runtime.select_thread_count(task_count / (2 * parameters.tasks_per_thread))];
        let round_len = if workers.len() == 1 { 1 } else { workers.len() * parameters.tasks_per_thread };
        // The tasks of two rounds exist at once.
        runtime.check_memory(pattern_count.min(2 * round_len * task_len) * MapTask::BYTES_PER_PATTERN)?;
        // A tape sums products in the order of the pairs, which therefore must not depend on the thread count.
        let sorts_pairs = runtime.select_thread_count(task_count) > 1 && !context.is_reversible;
        let [mut tasks, mut finished_tasks] = [Vec::new(), Vec::new()];
        for round in ranges.chunks(round_len) {
            tasks.resize_with(round.len(), MapTask::default);
            for (task, (map_id, indices)) in tasks.iter_mut().zip(round) {
                let MapKey { source, update, .. } = self.map_metadata[*map_id as usize].key;
                task.load(*map_id, update, &self.tables[source as usize], indices.clone());
            }
            let commit = Job::Commit(self, &mut finished_tasks);
            let jobs = [commit].into_iter().chain(tasks.iter_mut().map(Job::ComputeImages));
            runtime.for_each_parallel(workers, jobs, |(), job| match job {
                Job::Commit(tables, tasks) => tables.commit_tasks(tasks, reservation),
                Job::ComputeImages(task) => {
                    task.compute_images();
                    Ok(())
                }
            })?;
            runtime.for_each_parallel(workers, tasks.iter_mut(), |(), task| {
                let target = &self.tables[self.map_metadata[task.map_id as usize].key.target as usize];
                task.find_images(target);
                if sorts_pairs {
                    task.sort_pairs(target);
                }
                Ok(())
            })?;
            std::mem::swap(&mut tasks, &mut finished_tasks);
        }
        self.commit_tasks(&mut finished_tasks, reservation)
    }

    /// Interns the new images of `tasks`, and appends their pairs to the maps.
    fn commit_tasks(&mut self, tasks: &mut [MapTask], reservation: &Reservation) -> Result<()> {
        for task in tasks {
            let metadata = &self.map_metadata[task.map_id as usize];
            let map = &mut self.maps[task.map_id as usize];
            let target = &mut self.tables[metadata.key.target as usize];
            let old_table_bytes = target.size_bytes();
            let pairs = task.intern_images(target);
            self.size_bytes += size_of_val(pairs) + target.size_bytes() - old_table_bytes;
            reservation.resize(self.size_bytes)?;
            map.extend_from_slice(pairs);
        }
        Ok(())
    }

    /// Computes the fan-in of the maps that have grown, and frees their spare capacity.
    pub fn finish_maps(&mut self, parameters: &CompilerParameters, runtime: &Runtime) -> Result<()> {
        let mut map_ids = std::mem::take(&mut self.extended_ids);
        map_ids.sort_unstable();
        map_ids.dedup();
        let pair_count: usize = map_ids.iter().map(|&id| self.maps[id as usize].len()).sum();
        let thread_count = runtime
            .select_thread_count(pair_count / (parameters.patterns_per_task * parameters.tasks_per_thread));
        let mut max_fan_ins = vec![0; map_ids.len()];
        let tasks = map_ids.iter().zip(&mut max_fan_ins);
        runtime.for_each_parallel(
            &mut vec![Vec::new(); thread_count],
            tasks,
            |fan_ins, (&id, max_fan_in)| {
                fan_ins.clear();
                fan_ins.resize(self.tables[self.map_metadata[id as usize].key.target as usize].len(), 0_u32);
                for &[_, to] in &self.maps[id as usize] {
                    fan_ins[to as usize] += 1;
                }
                *max_fan_in = fan_ins.iter().copied().fold(0, u32::max);
                Ok(())
            },
        )?;
        for (id, max_fan_in) in map_ids.into_iter().zip(max_fan_ins) {
            self.map_metadata[id as usize].max_fan_in = max_fan_in;
            self.maps[id as usize].shrink_to_fit();
        }
        Ok(())
    }
}

/// A component with an odd number of endpoints before it is enclosed by another, in every pattern.
fn is_always_nested(update: PatternUpdate) -> bool {
    update.fate == Fate::Outermost && update.joins.trailing_zeros() % 2 == 1
}
