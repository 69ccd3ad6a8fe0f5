//! The memory that Slurm grants a job. Many clusters enforce it by polling, so no cgroup or rlimit shows it.

use plugdp::Settings;

/// The default memory limit in bytes, or `None` outside a Slurm job that has a memory allocation.
pub fn query_slurm_memory_limit() -> Option<u64> {
    // A value of 0 requests all the memory of the node.
    let read_variable = |name| std::env::var(name).ok()?.parse::<u64>().ok().filter(|&value| value > 0);
    let mebibytes = read_variable("SLURM_MEM_PER_NODE").or_else(|| {
        let cpu_count = read_variable("SLURM_CPUS_ON_NODE").or_else(|| read_variable("SLURM_CPUS_PER_TASK"));
        Some(read_variable("SLURM_MEM_PER_CPU")?.saturating_mul(cpu_count.unwrap_or(1)))
    })?;
    Some(Settings::query_default_memory(mebibytes.saturating_mul(1 << 20)))
}
