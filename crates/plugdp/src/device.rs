//! Opens the GPU that `Settings::device` selects.

use std::str::FromStr;
use std::sync::Arc;

use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::runtime::device::Device;

/// A processor to count on. It parses from `cpu`, `gpu`, or `gpu:INDEX`.
///
/// ```
/// # use plugdp::*;
/// assert_eq!("gpu".parse(), Ok(DeviceSpec::Gpu(0)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DeviceSpec {
    /// The threads of this process.
    #[default]
    Cpu,
    /// The Vulkan adapter with this index. Discrete GPUs come first, and software drivers last.
    Gpu(usize),
}

impl DeviceSpec {
    /// The value for [`Settings::device`](crate::Settings::device). A count uses at most `memory` bytes of a GPU, and
    /// by default nearly all that is free. Opening a GPU takes a fraction of a second, so keep it for many counts.
    ///
    /// ```no_run
    /// # use plugdp::*;
    /// let settings = Settings { device: DeviceSpec::Gpu(0).open(None)?, ..Settings::default() };
    /// assert_eq!(cycle(Board::new(10, 10)).cover().settings(settings).count()?, 467_260_456_608_u64.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the crate was built without its `gpu` feature, if there is no such adapter, or if it lacks a feature.
    pub fn open(self, memory: Option<u64>) -> Result<Option<Arc<dyn Device>>> {
        match self {
            Self::Cpu if memory.is_some() => {
                let message = plugdp_core::message![
                    Parameter::DeviceMemory,
                    " needs ",
                    Parameter::Device.with_text("gpu")
                ];
                Err(Error::input(message).with_cause(Cause::InapplicableOption(Parameter::DeviceMemory)))
            }
            Self::Cpu => Ok(None),
            Self::Gpu(index) => open_gpu(index, memory).map(Some),
        }
    }
}

#[cfg(feature = "gpu")]
fn open_gpu(index: usize, memory: Option<u64>) -> Result<Arc<dyn Device>> {
    Ok(Arc::new(plugdp_gpu::Gpu::open(index, memory, plugdp_gpu::GpuParameters::default())?))
}

#[cfg(not(feature = "gpu"))]
fn open_gpu(_: usize, _: Option<u64>) -> Result<Arc<dyn Device>> {
    let text = "this build of plugdp has no GPU support; build it with `--features gpu`, or use ";
    let message = plugdp_core::message![text, Parameter::Device.with_text("cpu")];
    Err(Error::input(message).with_cause(Cause::InvalidValue(Parameter::Device)))
}

impl FromStr for DeviceSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_ascii_lowercase();
        let device = match name.as_str() {
            "cpu" => Some(Self::Cpu),
            "gpu" => Some(Self::Gpu(0)),
            _ => name.strip_prefix("gpu:").and_then(|index| index.parse().ok()).map(Self::Gpu),
        };
        device.ok_or_else(|| {
            Error::input(format!(
                "unknown device `{text}`; use cpu, gpu, or gpu:INDEX for one of several GPUs"
            ))
            .with_cause(Cause::InvalidValue(Parameter::Device))
        })
    }
}
