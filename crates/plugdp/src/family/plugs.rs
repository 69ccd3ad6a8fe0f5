//! The solutions of a plug function.

use plugdp_core::error::Parameter;

use super::custom;
use super::descriptor::Descriptor;

pub const DESCRIPTOR: Descriptor = Descriptor { options: &[Parameter::Components], ..custom::DESCRIPTOR };
