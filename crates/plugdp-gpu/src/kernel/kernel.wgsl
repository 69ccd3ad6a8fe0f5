// Runs one stage of a batch. Each workgroup runs one tile, in up to TEAM_SIZE lanes.
//
// The host prepends the constants, `Element`, and its arithmetic. A sum is kept with a bias of minus the modulus m,
// so a 32-bit one is in [2^32 - m, 2^32), and overflows exactly when it must be reduced.

struct Arena { elements: array<Element> }

// The layers and the scratch memory.
@group(0) @binding(0) var<storage, read_write> arenas: binding_array<Arena, ARENA_COUNT>;

// The bias of each plane.
@group(1) @binding(0) var<storage> biases: array<Element>;

// Schedules, which consist of these records:
//     tile      first level, end of the levels
//     level     first slice, end of the slices
//     slice     reference to the target, its length, first element, first operand
//     operand   reference to the source, its length, map or NONE, degree shift | IS_LAST_OPERAND
@group(1) @binding(1) var<storage> records: array<vec4u>;

// Index maps, as maps.rs describes them.
@group(1) @binding(2) var<storage> maps: array<u32>;

// For each class, the start of each of its maps.
@group(1) @binding(3) var<storage> map_starts: array<u32>;

// The addresses, gather tables, jobs and launches of the batch, as batch.rs describes them.
@group(1) @binding(4) var<storage> batch: array<u32>;

struct Dispatch {
    first_workgroup: u32,
    launches_start: u32,
    launch_count: u32,
    scratch_arena: u32,
    plane_count: u32,
    coefficient_count: u32,
}
var<immediate> dispatch: Dispatch;

// Element i of lane l is at i * lane count + l.
var<workgroup> tile: array<Element, TILE_LEN>;

// What a thread knows about its job and its lane.
struct Lane {
    shift: u32,
    index: u32,
    plane: u32,
    is_active: bool,
    records_start: u32,
    first_map: u32,
    inputs_start: u32,
    block_starts: u32,
    old_groups_start: u32,
    new_group: vec2u,
    scratch: u32,
}

// The elements of a block in one lane. In the tile, `arena` is NONE and they are a lane count apart.
struct Block { arena: u32, start: u32, len: u32 }

alias Indices = array<u32, ELEMENTS_PER_THREAD>;
alias Sums = array<Element, ELEMENTS_PER_THREAD>;

fn coefficient_count() -> u32 {
    return select(1u, dispatch.coefficient_count, IS_POLYNOMIAL);
}

fn load_address(index: u32) -> vec2u {
    return vec2u(batch[index], batch[index + 1u]);
}

fn locate_block(lane: Lane, reference: u32, register_len: u32) -> Block {
    let space = reference >> SPACE_SHIFT;
    var offset = reference & ((1u << SPACE_SHIFT) - 1u);
    var len = register_len;
    if space == TILE_SPACE {
        return Block(NONE, ((offset * coefficient_count()) << lane.shift) + lane.index, len * coefficient_count());
    }
    var address = vec2u(dispatch.scratch_arena, lane.scratch);
    if space == OUTPUT_SPACE {
        address = lane.new_group;
    } else if space == INPUT_SPACE {
        let input = lane.inputs_start + 3u * offset;
        address = load_address(lane.old_groups_start + 2u * batch[input]);
        offset = batch[lane.block_starts + batch[input + 1u]];
        // The block may have grown since the old group was stored.
        len = batch[input + 2u];
    }
    let start = (address.y + offset) * dispatch.plane_count + lane.plane * len;
    return Block(address.x, start * coefficient_count(), len * coefficient_count());
}

// An index beyond the block adds nothing. All loads are issued before the first addition waits for one.
fn add_elements(sums: ptr<function, Sums>, lane: Lane, bias: Element, source: Block, indices: Indices) {
    var terms = Sums();
    if source.arena == NONE {
        for (var k = 0u; k < ELEMENTS_PER_THREAD; k++) {
            if indices[k] < source.len { terms[k] = tile[source.start + (indices[k] << lane.shift)]; }
        }
    } else {
        for (var k = 0u; k < ELEMENTS_PER_THREAD; k++) {
            if indices[k] < source.len { terms[k] = arenas[source.arena].elements[source.start + indices[k]]; }
        }
    }
    for (var k = 0u; k < ELEMENTS_PER_THREAD; k++) {
        (*sums)[k] = add_biased((*sums)[k], terms[k], bias);
    }
}

// The index of the element of `source_value` that contributes to `element` of the target, or NONE.
fn shift_degree(source_value: u32, element: u32, degree_shift: u32) -> u32 {
    let degree = element % coefficient_count();
    let is_valid = degree >= degree_shift && (!IS_POLYNOMIAL || source_value != NONE);
    return select(NONE, source_value * coefficient_count() + degree - degree_shift, is_valid);
}

// The thread computes the elements `first`, `first + stride` and so on.
fn run_slice(lane: Lane, bias: Element, slice: vec4u, team_thread: u32) {
    let first = slice.z + (team_thread >> lane.shift);
    let stride = TEAM_SIZE >> lane.shift;
    let target_len = slice.y * coefficient_count();
    var sums: Sums;
    for (var k = 0u; k < ELEMENTS_PER_THREAD; k++) { sums[k] = bias; }

    for (var record = lane.records_start + slice.w;; record++) {
        let operand = records[record];
        let source = locate_block(lane, operand.x, operand.y);
        // With one coefficient, any shift drops the operand.
        let degree_shift = operand.w & ~IS_LAST_OPERAND;
        let shift = select(0u, degree_shift, IS_POLYNOMIAL);
        var indices: Indices;
        if degree_shift >= coefficient_count() {
        } else if !HAS_MAPS || operand.z == NONE {
            for (var k = 0u; k < ELEMENTS_PER_THREAD; k++) {
                let element = first + k * stride;
                indices[k] = shift_degree(element / coefficient_count(), element, shift);
            }
            add_elements(&sums, lane, bias, source, indices);
        } else {
            let map = map_starts[lane.first_map + operand.z];
            let map_slice = slice.z / (SLICE_LEN * coefficient_count());
            let first_value = map_slice * SLICE_LEN;
            let row_len = min(SLICE_LEN, slice.y - first_value);
            var row = map + maps[map + 2u * map_slice] - first_value;
            for (var row_count = maps[map + 2u * map_slice + 1u]; row_count > 0u; row_count--) {
                for (var k = 0u; k < ELEMENTS_PER_THREAD; k++) {
                    let element = first + k * stride;
                    indices[k] = NONE;
                    if element < target_len {
                        indices[k] = shift_degree(maps[row + element / coefficient_count()], element, shift);
                    }
                }
                add_elements(&sums, lane, bias, source, indices);
                row += row_len;
            }
        }
        if operand.w >= IS_LAST_OPERAND { break; }
    }

    let block = locate_block(lane, slice.x, slice.y);
    if block.arena == NONE {
        for (var k = 0u; k < ELEMENTS_PER_THREAD; k++) {
            let element = first + k * stride;
            if element < target_len { tile[block.start + (element << lane.shift)] = remove_bias(sums[k], bias); }
        }
    } else {
        for (var k = 0u; k < ELEMENTS_PER_THREAD; k++) {
            let element = first + k * stride;
            if element < target_len { arenas[block.arena].elements[block.start + element] = remove_bias(sums[k], bias); }
        }
    }
}

// The last launch that starts at or before `workgroup`.
fn find_launch(workgroup: u32) -> u32 {
    var launch = dispatch.launches_start;
    for (var count = dispatch.launch_count; count > 1u; count -= count / 2u) {
        let middle = launch + 4u * (count / 2u);
        if batch[middle] <= workgroup { launch = middle; }
    }
    return launch;
}

fn load_lane(job: u32, first_lane_index: u32, thread: u32) -> Lane {
    var lane: Lane;
    lane.shift = batch[job];
    lane.index = thread & ((1u << lane.shift) - 1u);
    let job_lane = (first_lane_index << lane.shift) + lane.index;
    let group_count = batch[job + 1u];
    lane.is_active = job_lane / dispatch.plane_count < group_count;
    let group = min(job_lane / dispatch.plane_count, group_count - 1u);
    lane.plane = job_lane % dispatch.plane_count;
    lane.records_start = batch[job + 2u];
    lane.first_map = batch[job + 3u];
    lane.inputs_start = batch[job + 4u];
    lane.block_starts = batch[job + 5u] + group * batch[job + 6u];
    lane.old_groups_start = batch[job + 7u];
    lane.new_group = load_address(batch[job + 8u] + 2u * group);
    lane.scratch = batch[job + 9u] + group * batch[job + 10u];
    return lane;
}

@compute @workgroup_size(TEAM_SIZE * TEAM_COUNT)
fn run_stage(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let workgroup = dispatch.first_workgroup + id.x;
    let launch = find_launch(workgroup);
    let job = batch[launch + 1u];
    let tile_count = batch[launch + 3u];
    // Consecutive workgroups run the tiles of the same lanes, which share their sources in the cache.
    let index = workgroup - batch[launch];
    let lane = load_lane(job, index / tile_count, thread);
    let bias = biases[lane.plane];

    // These do not depend on the thread, as the barrier requires.
    let schedule = batch[job + 2u];
    let levels = records[schedule + batch[launch + 2u] + index % tile_count];
    for (var level = levels.x; level < levels.y; level++) {
        let slices = records[schedule + level];
        if lane.is_active {
            for (var slice = slices.x + thread / TEAM_SIZE; slice < slices.y; slice += TEAM_COUNT) {
                run_slice(lane, bias, records[schedule + slice], thread % TEAM_SIZE);
            }
        }
        workgroupBarrier();
    }
}
