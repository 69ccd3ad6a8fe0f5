//! Keeps the schedules and the index maps of recent windows on the device.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};
use plugdp_core::error::Result;
use plugdp_core::runtime::device::{DeviceClass, ParallelFor};
use plugdp_kernel::{BoundProgram, KernelContext, MapId, Op, Program};

use crate::layout::Layout;
use crate::maps::encode_map;
use crate::memory::{Memory, Table};
use crate::schedule::{Schedule, SumGraph, build_schedule};

/// The cached graphs and their keys may take this much host memory.
const MAX_HOST_BYTES: usize = 64 << 20;

/// A class of the current window.
pub struct LoadedClass {
    pub schedule: Arc<LoadedSchedule>,
    pub lane_count: usize,
    /// The index of its first map in [`WindowTables::map_starts`].
    pub first_map: u32,
}

/// A [`Schedule`] whose records are on the device.
pub struct LoadedSchedule {
    pub first_record: u32,
    pub stages: Vec<Range<u32>>,
    pub scratch_len: usize,
}

/// Classes that differ only in their maps share a schedule.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ScheduleKey {
    graph_id: usize,
    offsets: Vec<u32>,
    lane_count: usize,
}

/// Maps and their targets only grow, so their lengths identify a version.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct MapKey {
    id: MapId,
    pair_count: usize,
    target_len: u32,
}

/// What the device tables contain.
#[derive(Default)]
struct Cache {
    graph_ids: HashMap<Arc<SumGraph>, usize>,
    graphs: Vec<Arc<SumGraph>>,
    schedules: HashMap<ScheduleKey, Arc<LoadedSchedule>>,
    map_starts: HashMap<MapKey, u32>,
    host_bytes: usize,
}

pub struct WindowTables {
    pub classes: Vec<LoadedClass>,
    pub records: Table,
    pub maps: Table,
    pub map_starts: Table,
    cache: Cache,
}

impl WindowTables {
    pub fn new(memory: &mut Memory) -> Result<Self> {
        Ok(Self {
            classes: Vec::new(),
            records: memory.create_table()?,
            maps: memory.create_table()?,
            map_starts: memory.create_table()?,
            cache: Cache::default(),
        })
    }

    pub fn load(
        &mut self,
        classes: &[DeviceClass],
        kernel: &KernelContext,
        layout: &Layout,
        memory: &mut Memory,
        parallel_for: ParallelFor,
    ) -> Result<()> {
        self.evict_if_full(memory);
        let schedule_keys = self.intern_graphs(classes, kernel, layout);
        let map_keys = Vec::from_iter(classes.iter().map(|class| list_map_keys(&class.program, kernel)));

        let new_schedule_keys = list_missing(schedule_keys.iter(), &self.cache.schedules);
        let new_map_keys = list_missing(map_keys.iter().flatten().flatten(), &self.cache.map_starts);
        let schedules = Vec::from_iter(new_schedule_keys.iter().map(|_| OnceLock::new()));
        let maps = Vec::from_iter(new_map_keys.iter().map(|_| OnceLock::new()));
        let operands_per_team = memory.gpu.parameters.operands_per_team;
        parallel_for(schedules.len() + maps.len(), &|index| {
            if let Some(key) = new_schedule_keys.get(index) {
                let graph = &self.cache.graphs[key.graph_id];
                schedules[index].get_or_init(|| {
                    build_schedule(graph, &key.offsets, key.lane_count, layout, operands_per_team)
                });
            } else {
                let index = index - schedules.len();
                let key = new_map_keys[index];
                maps[index].get_or_init(|| {
                    encode_map(&kernel.maps[key.id as usize], key.target_len as usize, layout.slice_len())
                });
            }
        })?;

        let mut words = Vec::new();
        for (key, schedule) in
            new_schedule_keys.into_iter().zip(schedules.into_iter().filter_map(OnceLock::into_inner))
        {
            let Schedule { records, stages, scratch_len } = schedule;
            let first_record = ((self.records.len + words.len()) / 4) as u32;
            words.extend_from_slice(records.as_flattened());
            self.cache.host_bytes += size_of_val(&key.offsets[..]);
            self.cache
                .schedules
                .insert(key.clone(), Arc::new(LoadedSchedule { first_record, stages, scratch_len }));
        }
        memory.append(&mut self.records, &words)?;
        words.clear();
        for (&key, map) in new_map_keys.into_iter().zip(maps.into_iter().filter_map(OnceLock::into_inner)) {
            self.cache.map_starts.insert(key, (self.maps.len + words.len()) as u32);
            words.extend(map);
        }
        memory.append(&mut self.maps, &words)?;

        words.clear();
        self.classes.clear();
        for (schedule_key, map_keys) in schedule_keys.iter().zip(map_keys) {
            self.classes.push(LoadedClass {
                schedule: self.cache.schedules[schedule_key].clone(),
                lane_count: schedule_key.lane_count,
                first_map: words.len() as u32,
            });
            words.extend(map_keys.iter().map(|key| key.map_or(0, |key| self.cache.map_starts[&key])));
        }
        memory.overwrite(&mut self.map_starts, &words)
    }

    fn evict_if_full(&mut self, memory: &Memory) {
        let device_bytes = ((self.records.len + self.maps.len) * size_of::<u32>()) as u64;
        // Half of a buffer stays free for the additions of one window.
        let max_device_bytes = (memory.limit_bytes / memory.gpu.parameters.caches_per_limit)
            .min(memory.gpu.max_buffer_bytes() / 2);
        if device_bytes > max_device_bytes || self.cache.host_bytes > MAX_HOST_BYTES {
            self.cache = Cache::default();
            self.records.len = 0;
            self.maps.len = 0;
        }
    }

    /// Returns the key of the schedule of each of `classes`.
    fn intern_graphs(
        &mut self,
        classes: &[DeviceClass],
        kernel: &KernelContext,
        layout: &Layout,
    ) -> Vec<ScheduleKey> {
        let cache = &mut self.cache;
        let mut program_graph_ids = HashMap::<*const Program, usize>::default();
        let get_key = |class: &DeviceClass| {
            let graph_id = *program_graph_ids.entry(class.program.program).or_insert_with(|| {
                let graph = Arc::new(SumGraph::new(class.program.program, &kernel.weights));
                *cache.graph_ids.entry(graph).or_insert_with_key(|graph| {
                    cache.host_bytes += graph.size_bytes();
                    cache.graphs.push(graph.clone());
                    cache.graphs.len() - 1
                })
            });
            ScheduleKey {
                graph_id,
                offsets: class.program.offsets.to_vec(),
                lane_count: select_lane_count(class, layout),
            }
        };
        classes.iter().map(get_key).collect()
    }
}

/// Enough lanes to fill the slices of a typical block, or more if the whole group still fits a tile.
fn select_lane_count(class: &DeviceClass, layout: &Layout) -> usize {
    let lens = class.program.offsets.array_windows().map(|[start, end]| u64::from(end - start));
    let group_len = class.program.scratch_len().max(1);
    // The mean length of the block that holds a random value.
    let block_len = (lens.map(|len| len * len).sum::<u64>() as usize / group_len).max(1);
    let filling_count = layout.slice_len() / (block_len * layout.coefficient_count);
    let fitting_count = layout.tile_len / (2 * group_len * layout.coefficient_count);
    let available_count = (class.max_group_count * layout.plane_count).next_power_of_two();
    1 << filling_count.max(fitting_count).min(available_count).clamp(1, layout.team_size).ilog2()
}

/// The key of each map of `program`, or `None` if no operation uses it.
fn list_map_keys(program: &BoundProgram, kernel: &KernelContext) -> Vec<Option<MapKey>> {
    let mut keys = vec![None; program.map_ids.len()];
    if keys.is_empty() {
        return keys;
    }
    for &op in &program.program.ops {
        if let Op::Scatter { to, args, .. } = op
            && let Some(map) = program.program.scatter_args[args as usize].map
        {
            let id = program.map_ids[map as usize];
            let target_len = program.offsets[to as usize + 1] - program.offsets[to as usize];
            keys[map as usize] = Some(MapKey { id, pair_count: kernel.maps[id as usize].len(), target_len });
        }
    }
    keys
}

/// The distinct `keys` that are not in `cache`.
fn list_missing<'a, K: Eq + std::hash::Hash, V>(
    keys: impl Iterator<Item = &'a K>,
    cache: &HashMap<K, V>,
) -> Vec<&'a K> {
    let mut seen_keys = HashSet::default();
    keys.filter(|&key| !cache.contains_key(key) && seen_keys.insert(key)).collect()
}
