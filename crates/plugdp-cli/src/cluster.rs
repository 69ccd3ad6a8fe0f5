//! Detects a launcher such as `mpirun` or `srun`.

use crate::commands::Subcommand;
use crate::error::CliError;
use crate::output::Output;
use crate::slurm::query_slurm_memory_limit;

/// The environment variables in which launchers give the number of ranks.
const RANK_COUNT_VARIABLES: [&str; 2] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE"];

/// Runs `subcommand`, as one rank of a cluster if a launcher started this process.
pub fn run_subcommand(subcommand: &Subcommand, output: &mut Output) -> Result<(), CliError> {
    let has_other_ranks =
        RANK_COUNT_VARIABLES.into_iter().filter_map(std::env::var_os).any(|size| size != "1");
    #[cfg(feature = "mpi")]
    if has_other_ranks || std::env::var_os("PMIX_RANK").is_some() {
        return crate::mpi::run_as_rank(subcommand, output, run_within_allocation);
    }
    if has_other_ranks {
        output.print_warning(
            "this build has no MPI, so each process runs independently; build with --features mpi",
        );
    }
    run_within_allocation(subcommand, output)
}

/// Without `--memory`, the ranks on a host divide Slurm's allocation for that host equally.
fn run_within_allocation(subcommand: &Subcommand, output: &mut Output) -> Result<(), CliError> {
    let settings = &mut output.settings;
    let rank_count = settings.cluster.as_ref().map_or(1, |cluster| cluster.ranks_on_host());
    settings.memory = settings.memory.or_else(|| Some(query_slurm_memory_limit()? / rank_count as u64));
    subcommand.run(output)
}
