//! Compiles the kernel for a layout, and defines the constants that the host shares with it.

use std::num::NonZeroU32;

use plugdp_core::error::Result;

use crate::adapter::{Gpu, MAX_ARENA_COUNT};
use crate::layout::Layout;

/// The absence of a map, or of a source in a map.
pub const NONE: u32 = u32::MAX;

pub const IS_LAST_OPERAND: u32 = 1 << 31;

/// A reference has its space above this many bits of offset. A buffer has fewer than 2^30 values.
const SPACE_SHIFT: u32 = 30;

/// The number of tables in the second bind group.
const TABLE_COUNT: u32 = 5;

/// Where a block is.
#[derive(Clone, Copy)]
pub enum Space {
    /// In workgroup memory.
    Tile,
    /// In an old group. The offset is the index of an input of the program.
    Input,
    /// In the new group.
    Output,
    /// In device memory, between two stages.
    Scratch,
}

impl Space {
    pub fn refer_to(self, offset: u32) -> u32 {
        (self as u32) << SPACE_SHIFT | offset
    }

    /// The offset of `reference`, if it is in this space.
    pub fn find_offset(self, reference: u32) -> Option<u32> {
        (reference >> SPACE_SHIFT == self as u32).then_some(reference & ((1 << SPACE_SHIFT) - 1))
    }
}

/// The immediate data of a dispatch.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
pub struct Dispatch {
    pub first_workgroup: u32,
    /// The index in the batch table of the first launch.
    pub launches_start: u32,
    pub launch_count: u32,
    pub scratch_arena: u32,
    pub plane_count: u32,
    pub coefficient_count: u32,
}

/// Compiles the kernel for `layout`, unless `gpu` already has it.
pub fn get_pipeline(gpu: &Gpu, layout: &Layout) -> Result<wgpu::ComputePipeline> {
    let mut pipelines = gpu.pipelines.lock().expect("compiling a kernel does not panic");
    let pipeline =
        pipelines.entry(format_source(layout)).or_insert_with_key(|source| compile(&gpu.device, source));
    gpu.check_failure().map(|()| pipeline.clone())
}

fn format_source(layout: &Layout) -> String {
    let constants = [
        ("ARENA_COUNT", MAX_ARENA_COUNT),
        ("TEAM_SIZE", layout.team_size),
        ("TEAM_COUNT", layout.team_count),
        ("ELEMENTS_PER_THREAD", layout.elements_per_thread),
        ("SLICE_LEN", layout.slice_len()),
        ("TILE_LEN", layout.tile_len),
        ("NONE", NONE as usize),
        ("IS_LAST_OPERAND", IS_LAST_OPERAND as usize),
        ("SPACE_SHIFT", SPACE_SHIFT as usize),
        ("TILE_SPACE", Space::Tile as usize),
        ("INPUT_SPACE", Space::Input as usize),
        ("OUTPUT_SPACE", Space::Output as usize),
    ];
    let element = match layout.element_words {
        1 => "u32".into(),
        word_count => format!("vec{word_count}u"),
    };
    let mut source = format!("enable wgpu_binding_array;\nalias Element = {element};\n");
    let flags = [("HAS_MAPS", layout.is_linked), ("IS_POLYNOMIAL", layout.coefficient_count > 1)];
    source.extend(flags.map(|(name, value)| format!("const {name} = {value};\n")));
    source.extend(constants.map(|(name, value)| format!("const {name} = {value}u;\n")));
    source += if layout.residue_words == 1 {
        include_str!("residue32.wgsl")
    } else {
        include_str!("residue64.wgsl")
    };
    source + include_str!("kernel.wgsl")
}

fn compile(device: &wgpu::Device, source: &str) -> wgpu::ComputePipeline {
    let describe_buffer = |binding, read_only, count| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only },
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        count,
    };
    let create_layout = |entries: &[_]| {
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
    };
    let arenas = create_layout(&[describe_buffer(0, false, NonZeroU32::new(MAX_ARENA_COUNT as u32))]);
    let tables =
        create_layout(&Vec::from_iter((0..TABLE_COUNT).map(|binding| describe_buffer(binding, true, None))));
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &[Some(&arenas), Some(&tables)],
        immediate_size: size_of::<Dispatch>() as u32,
    });
    let descriptor =
        wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source.into()) };
    let module = device.create_shader_module(descriptor);
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&layout),
        module: &module,
        entry_point: None,
        // A tile writes each slot before it reads it.
        compilation_options: wgpu::PipelineCompilationOptions {
            zero_initialize_workgroup_memory: false,
            ..Default::default()
        },
        cache: None,
    })
}
