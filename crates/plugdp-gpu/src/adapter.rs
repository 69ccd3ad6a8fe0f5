//! Opens an adapter, and turns its failures into errors that name it.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use ash::vk;
use foldhash::HashMap;
use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::message;
use plugdp_core::runtime::memory::format_bytes;
use wgpu::Features;

use crate::parameters::GpuParameters;

/// The length of the array of buffers that holds a layer.
pub const MAX_ARENA_COUNT: usize = 256;

/// The percentage of the free device memory that a sweep may use. The driver needs some for itself.
const USABLE_MEMORY_PERCENT: u64 = 97;

const REQUIRED_FEATURES: Features = Features::BUFFER_BINDING_ARRAY
    .union(Features::STORAGE_RESOURCE_BINDING_ARRAY)
    .union(Features::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING)
    .union(Features::PARTIALLY_BOUND_BINDING_ARRAY)
    .union(Features::IMMEDIATES);

/// An open adapter.
pub struct Gpu {
    pub(crate) name: String,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) parameters: GpuParameters,
    /// Keyed by the source of the kernel.
    pub(crate) pipelines: Mutex<HashMap<String, wgpu::ComputePipeline>>,
    adapter: wgpu::Adapter,
    max_memory_bytes: u64,
    /// The first failure, after which no result of the device is used.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the adapter at `index`, where discrete GPUs come first and software drivers last. A sweep uses at most
    /// `memory` bytes of it.
    pub fn open(index: usize, memory: Option<u64>, parameters: GpuParameters) -> Result<Self> {
        let adapter = select_adapter(index)?;
        let name = adapter.get_info().name;
        let limits = adapter.limits();
        check_capabilities(&name, adapter.features(), &limits)?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: REQUIRED_FEATURES,
            required_limits: limits.clone(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::fault(format!("cannot open the GPU {name}: {error}")))?;

        let failure = Arc::new(OnceLock::new());
        let failure_by_error = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            failure_by_error.get_or_init(|| error.to_string());
        }));
        let failure_by_loss = failure.clone();
        device.set_device_lost_callback(move |_, _| {
            failure_by_loss.get_or_init(|| "the device was lost".into());
        });

        let max_thread_count =
            limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        let parameters = GpuParameters {
            max_tile_bytes: parameters.max_tile_bytes.min(limits.max_compute_workgroup_storage_size as usize),
            thread_count: parameters.thread_count.min(1 << max_thread_count.ilog2()),
            ..parameters
        };
        let max_memory_bytes = memory.unwrap_or(u64::MAX);
        Ok(Self {
            name,
            device,
            queue,
            parameters,
            pipelines: Mutex::default(),
            adapter,
            max_memory_bytes,
            failure,
        })
    }

    pub(crate) fn has_software_driver(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Loses the device, as a reset of the driver would.
    pub fn destroy(&self) {
        self.device.destroy();
    }

    /// The size of the largest buffer that a kernel can bind.
    pub(crate) fn max_buffer_bytes(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) & !15
    }

    pub(crate) fn query_usable_bytes(&self) -> u64 {
        // This frees the buffers of earlier sweeps. A failure is recorded for the next check.
        let _ = self.poll(Duration::ZERO);
        (query_free_bytes(&self.adapter) / 100 * USABLE_MEMORY_PERCENT).min(self.max_memory_bytes)
    }

    /// Waits up to `timeout` for all submissions, and runs the callbacks of those that are complete.
    pub(crate) fn poll(&self, timeout: Duration) -> Result<()> {
        // `wgpu::Device::poll` would panic on a lost device.
        let device = self.device.as_core().expect("a Vulkan device is a core device");
        if let Err(error) =
            device.poll(wgpu::wgt::PollType::Wait { submission_index: None, timeout: Some(timeout) })
            && error.to_poll_error().is_none()
        {
            self.failure.get_or_init(|| error.to_string());
        }
        self.check_failure()
    }

    pub(crate) fn check_failure(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |failure| Err(self.format_failure(failure)))
    }

    pub(crate) fn format_failure(&self, failure: &str) -> Error {
        let failure = Vec::from_iter(failure.split_whitespace()).join(" ");
        let text = format!("the GPU {} failed: {failure}; count again, or use ", self.name);
        Error::fault(message![text, Parameter::Device.with_text("cpu")])
    }

    /// Fails with [`ErrorKind::TooLarge`](plugdp_core::error::ErrorKind::TooLarge) if the driver has no memory for it.
    pub(crate) fn create_buffer(&self, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        let too_large = |cause: String| {
            let text =
                format!("the GPU {} cannot allocate a buffer of {}: {cause}", self.name, format_bytes(size));
            Error::too_large(message![
                text,
                "; reduce the frontier width, or use ",
                Parameter::Device.with_text("cpu")
            ])
        };
        if size > self.max_buffer_bytes() {
            return Err(too_large(format!("its limit is {}", format_bytes(self.max_buffer_bytes()))));
        }
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        if pollster::block_on(scope.pop()).is_some() {
            return Err(too_large("it is out of memory".into()));
        }
        self.check_failure().map(|()| buffer)
    }
}

fn select_adapter(index: usize) -> Result<wgpu::Adapter> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::VULKAN,
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::VULKAN));
    adapters.sort_by_cached_key(|adapter| {
        let info = adapter.get_info();
        let is_software = info.device_type == wgpu::DeviceType::Cpu;
        (is_software, info.device_type != wgpu::DeviceType::DiscreteGpu, info.device_pci_bus_id)
    });
    if index < adapters.len() {
        return Ok(adapters.swap_remove(index));
    }
    let message = if adapters.is_empty() {
        let text = "no GPU adapter was found; install a Vulkan driver and the Vulkan loader, or use ";
        message![text, Parameter::Device.with_text("cpu")]
    } else {
        let names = adapters
            .iter()
            .enumerate()
            .map(|(index, adapter)| format!("gpu:{index} ({})", adapter.get_info().name));
        message![format!("there is no adapter gpu:{index}; use one of {}", Vec::from_iter(names).join(", "))]
    };
    Err(Error::input(message).with_cause(Cause::InvalidValue(Parameter::Device)))
}

fn check_capabilities(name: &str, features: Features, limits: &wgpu::Limits) -> Result<()> {
    let mut missing =
        Vec::from_iter((REQUIRED_FEATURES - features).iter_names().map(|(name, _)| name.to_string()));
    if missing.is_empty() && (limits.max_binding_array_elements_per_shader_stage as usize) < MAX_ARENA_COUNT {
        missing.push(format!("arrays of {MAX_ARENA_COUNT} buffers"));
    }
    if missing.is_empty() {
        return Ok(());
    }
    let text = format!("the GPU {name} does not support {}; update its driver, or use ", missing.join(", "));
    Err(Error::input(message![text, Parameter::Device.with_text("cpu")])
        .with_cause(Cause::InvalidValue(Parameter::Device)))
}

/// The unused budget of the largest device-local heap, or its size if the driver reports no budget.
#[expect(unsafe_code, reason = "wgpu does not report the memory of an adapter")]
fn query_free_bytes(adapter: &wgpu::Adapter) -> u64 {
    // SAFETY: the handle is only queried, and not destroyed.
    let adapter =
        unsafe { adapter.as_hal::<wgpu::hal::api::Vulkan>() }.expect("the instance has only Vulkan");
    let instance = adapter.shared_instance();
    let has_budget = instance.instance_api_version() >= vk::API_VERSION_1_1
        && adapter.physical_device_capabilities().supports_extension(ash::ext::memory_budget::NAME);
    let physical_device = adapter.raw_physical_device();
    let mut budget = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
    // SAFETY: `physical_device` belongs to `instance`, and the second query is made only where it is supported.
    let properties = unsafe {
        if has_budget {
            let mut properties = vk::PhysicalDeviceMemoryProperties2::default().push_next(&mut budget);
            instance.raw_instance().get_physical_device_memory_properties2(physical_device, &mut properties);
        }
        instance.raw_instance().get_physical_device_memory_properties(physical_device)
    };
    let heaps = properties.memory_heaps_as_slice().iter().enumerate();
    let local_heaps = heaps.filter(|(_, heap)| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
    local_heaps.max_by_key(|(_, heap)| heap.size).map_or(0, |(index, heap)| {
        if has_budget {
            budget.heap_budget[index].saturating_sub(budget.heap_usage[index])
        } else {
            heap.size
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn check_capabilities_names_the_adapter_and_what_it_lacks() {
        let limits = wgpu::Limits { max_binding_array_elements_per_shader_stage: 256, ..Default::default() };
        assert_eq!(check_capabilities("Model 1", REQUIRED_FEATURES, &limits), Ok(()));
        let features = REQUIRED_FEATURES - Features::BUFFER_BINDING_ARRAY;
        let error = check_capabilities("Model 1", features, &limits).unwrap_err().to_string();
        assert!(error.starts_with("the GPU Model 1 does not support BUFFER_BINDING_ARRAY;"), "{error}");
        let error = check_capabilities("Model 1", REQUIRED_FEATURES, &wgpu::Limits::default()).unwrap_err();
        assert!(error.to_string().contains("arrays of 256 buffers"), "{error}");
    }
}
