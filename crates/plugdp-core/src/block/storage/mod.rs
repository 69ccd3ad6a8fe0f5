//! Stores the layers of the block sweep: in pages of memory, on a device, in checkpoints, and across the ranks of a cluster.

mod checkpoint;
mod extents;
mod layer;
mod pages;
mod redistribute;
mod writer;

pub use checkpoint::{read_layer, write_layer};
pub use extents::{ExtentWriter, download_groups};
pub use layer::{Group, GroupSource, GroupVisitor, Layer, LayerLayout, LayerStorage, NewGroup, Partition};
pub use pages::{PageAllocator, PagePool};
pub use redistribute::{Destination, redistribute};
pub use writer::{GroupAddress, PartitionWriter};
