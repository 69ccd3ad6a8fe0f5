//! Counts on the first Vulkan adapter, which may be a software driver.

use std::fs;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use plugdp::{
    BigUint, Board, Cause, Checkpoint, Combined, Device, ErrorKind, Lattice, Problem, Settings, Sweep, Wrap,
    combine, connected, cycle, forest, independent, links, loops, matching, path, region, tiling, tree,
};
use plugdp_gpu::{Gpu, GpuParameters};

use crate::checkpoints::{cancel_at_fraction, with_checkpoint};
use crate::{corner_paths, fresh_temp_path, naive, random_cases, settings_for_sweep};

static DEFAULT_GPU: LazyLock<Arc<Gpu>> = LazyLock::new(|| open_gpu(256 << 20, GpuParameters::default()));

/// Its arenas have 32 KiB, so that small problems take several buffers, batches, rounds, stages and dispatches.
static TINY_GPU: LazyLock<Arc<Gpu>> = LazyLock::new(|| {
    let parameters = GpuParameters {
        arenas_per_limit: 8192,
        caches_per_limit: 4096,
        max_tile_bytes: 2048,
        thread_count: 64,
        words_per_thread: 2,
        operands_per_team: 8,
        max_workgroup_count: 50,
        ..GpuParameters::default()
    };
    open_gpu(256 << 20, parameters)
});

fn open_gpu(memory: u64, parameters: GpuParameters) -> Arc<Gpu> {
    Arc::new(Gpu::open(0, Some(memory), parameters).unwrap())
}

/// Fails on the warning that a count runs on the CPU, unless a GPU never runs that part.
fn require_gpu(gpu: &Arc<Gpu>) -> Settings {
    let remark = Arc::new(|warning: &str| {
        let is_expected = ["resuming from", "to find the sizes", "recurrence", "software", "with fewer"]
            .iter()
            .any(|text| warning.contains(text));
        assert!(is_expected, "{warning}");
    });
    Settings { device: Some(gpu.clone()), remark: Some(remark), ..settings_for_sweep(Sweep::Block) }
}

/// The count with `settings`, and its warnings.
fn count_with_warnings(problem: Problem, settings: Settings) -> (BigUint, String) {
    let warnings = Arc::new(Mutex::new(String::new()));
    let recorder = warnings.clone();
    let remark = Arc::new(move |warning: &str| recorder.lock().unwrap().push_str(warning));
    let count = problem.settings(Settings { remark: Some(remark), ..settings }).count().unwrap();
    (count, warnings.lock().unwrap().clone())
}

#[test]
fn gpu_matches_the_naive_count_for_every_family_and_lattice() {
    for (index, case) in random_cases(2).enumerate() {
        let gpu = if index % 2 == 0 { &TINY_GPU } else { &DEFAULT_GPU };
        let problem = case.to_problem().settings(require_gpu(gpu));
        let expected = naive::count_by_size(&case);
        let total: u64 = expected.values().sum();
        let expected = expected.into_iter().map(|(size, count)| (size, count.into())).collect();
        assert_eq!(problem.count_by_size(), Ok(expected), "{case:?}");
        assert_eq!(problem.count_mod(7), Ok(total % 7), "{case:?}");
    }
}

#[test]
fn gpu_matches_the_cpu_on_layers_that_span_several_buffers() {
    let problems = [
        corner_paths(11),
        path(Board::new(8, 9)),
        cycle(Board::new(11, 12).block((4, 4)).block((7, 2))).cover(),
        cycle(Board::new(7, 7).lattice(Lattice::King)),
        cycle(Board::new(5, 6).wrap(Wrap::Both)),
        cycle(Board::new(8, 8)).max_size(20),
        loops(Board::new(14, 14)).cover(),
        loops(Board::new(8, 9).lattice(Lattice::Hex)).loops(2),
        links(Board::new(8, 8)).pair((0, 0), (6, 3)).pair((2, 5), (7, 7)),
        tiling(Board::new(16, 16)),
        tiling(Board::new(9, 9)).tiles("tromino".parse().unwrap()),
        matching(Board::new(12, 12)).min_size(70),
        independent(Board::new(18, 18)),
        region(Board::new(9, 9)),
        tree(Board::new(8, 8)),
        forest(Board::cuboid(2, 3, 5)),
        connected(Board::new(7, 7).lattice(Lattice::Triangular)),
    ];
    for (index, problem) in problems.into_iter().enumerate() {
        let expected = problem.count();
        for gpu in [&TINY_GPU, &DEFAULT_GPU] {
            assert_eq!(problem.clone().settings(require_gpu(gpu)).count(), expected, "index = {index}");
        }
    }
}

#[test]
fn gpu_counts_modulo_any_number() {
    let moduli =
        [1, 2, (1 << 31) + 1, (1 << 32) - 1, 1 << 32, (1 << 32) + 1, 10_u64.pow(18), (1 << 63) - 1, 1 << 63];
    for problem in [corner_paths(10), tiling(Board::new(14, 14)), matching(Board::new(9, 9)).max_size(35)] {
        let count = problem.count().unwrap();
        assert!(count.bits() > 64);
        let problem = problem.settings(require_gpu(&TINY_GPU));
        for modulus in moduli {
            assert_eq!(
                problem.count_mod(modulus).map(BigUint::from),
                Ok(&count % modulus),
                "modulus = {modulus}"
            );
        }
    }
    let problem = cycle(Board::new(5, 5));
    assert_eq!(
        problem.clone().settings(require_gpu(&TINY_GPU)).count_by_size_mod(2),
        problem.count_by_size_mod(2)
    );
}

#[test]
fn gpu_parts_equal_those_of_the_cpu() {
    let problem = corner_paths(10);
    let on_gpu = problem.clone().settings(require_gpu(&DEFAULT_GPU));
    for residue_bits in [32, 63] {
        let [first, second] =
            ["1/2", "2/2"].map(|text| plugdp::Share { residue_bits, ..text.parse().unwrap() });
        assert_eq!(on_gpu.count_part(first), problem.count_part(first));
        let parts = [on_gpu.count_part(first).unwrap(), problem.count_part(second).unwrap()];
        assert_eq!(combine(&parts), problem.count().map(Combined::Count));
    }
}

#[test]
fn gpu_and_cpu_resume_the_checkpoints_of_each_other() {
    let cases = [
        (corner_paths(11), None),
        (corner_paths(11), Some(1 << 62)),
        (tiling(Board::new(14, 14)), Some(1_000_003)),
        (cycle(Board::new(8, 9)).max_size(30), None),
    ];
    for (problem, modulus) in cases {
        let count = |settings| match modulus {
            None => problem.clone().settings(settings).count(),
            Some(modulus) => problem.clone().settings(settings).count_mod(modulus).map(BigUint::from),
        };
        let path = fresh_temp_path("gpu.checkpoint");
        let processors = [require_gpu(&TINY_GPU), settings_for_sweep(Sweep::Block)];
        let mut cancellation_count = 0;
        for (fraction, settings) in [0.05, 0.3, 0.4, 0.8].into_iter().zip(processors.iter().cycle()) {
            let settings = with_checkpoint(&path, cancel_at_fraction(fraction, settings.clone()));
            cancellation_count +=
                usize::from(count(settings).is_err_and(|error| error.kind() == ErrorKind::Cancelled));
        }
        assert!(cancellation_count >= 3, "{cancellation_count} cancellations");
        assert_eq!(count(with_checkpoint(&path, require_gpu(&TINY_GPU))), count(Settings::default()));
    }
}

#[test]
fn gpu_leaves_to_the_cpu_what_it_cannot_run_and_says_so() {
    let settings = Settings { device: Some(DEFAULT_GPU.clone()), ..Settings::default() };
    let checkpoint_path = fresh_temp_path("gpu-whole-numbers.checkpoint");
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/block.checkpoint"), &checkpoint_path)
        .unwrap();
    let cases = [
        (cycle(Board::new(5, 5)), settings.clone(), "too few states"),
        (cycle(Board::new(4, 1000)), settings.clone(), "recurrence"),
        (
            cycle(Board::new(9, 9)),
            Settings { sweep: Some(Sweep::Hashed), ..settings.clone() },
            "hashed sweep",
        ),
        (
            cycle(Board::new(18, 18)).max_size(6).require((9, 9)).require((9, 10)),
            settings.clone(),
            "prunes most states",
        ),
        (corner_paths(7), with_checkpoint(&checkpoint_path, require_gpu(&DEFAULT_GPU)), "whole numbers"),
    ];
    for (problem, settings, expected_reason) in cases {
        let (count, warnings) = count_with_warnings(problem.clone(), settings);
        assert_eq!(Ok(count), problem.count());
        assert!(warnings.contains(expected_reason) && warnings.contains(DEFAULT_GPU.name()), "{warnings}");
    }
    assert!(!count_with_warnings(corner_paths(10), settings).1.contains("runs on the CPU"));
}

#[test]
fn gpu_counts_fewer_residues_at_a_time_until_one_does_not_fit() {
    let problem = corner_paths(13);
    let gpu = open_gpu(2 << 20, GpuParameters::default());
    let on_gpu = problem.clone().settings(require_gpu(&gpu));
    let forecast = on_gpu.plan(None, false).unwrap();
    assert!(forecast.fits && forecast.residues_per_sweep < forecast.passes, "{forecast}");
    assert_eq!(on_gpu.count(), problem.count());

    // The first is rejected by its forecast, and the second when it runs out of memory.
    for problem in [corner_paths(30), cycle(Board::new(11, 11).lattice(Lattice::King))] {
        let problem = problem.settings(require_gpu(&gpu));
        let error = problem.count().unwrap_err();
        assert!(
            matches!(error.cause(), Cause::MemoryLimit { limit_bytes, .. } if limit_bytes == 2 << 20),
            "{error}"
        );
        assert!(error.to_string().contains(gpu.name()), "{error}");
    }
    assert!(!corner_paths(30).settings(require_gpu(&gpu)).plan(Some(7), false).unwrap().fits);
}

#[test]
fn gpu_forecast_includes_the_index_maps() {
    let problem = tree(Board::new(9, 9));
    let forecast = problem.clone().settings(require_gpu(&DEFAULT_GPU)).plan(Some(7), false).unwrap();
    assert!(forecast.fits);
    // The arenas shrink with the limit, so the forecast is repeated under the one that it suggests.
    let mut limit_bytes = forecast.device_memory_bytes.unwrap();
    for _ in 0..2 {
        let settings = require_gpu(&open_gpu(limit_bytes as u64, GpuParameters::default()));
        limit_bytes =
            problem.clone().settings(settings).plan(Some(7), false).unwrap().device_memory_bytes.unwrap();
    }
    let count_within = |factor: f64| {
        let gpu = open_gpu((factor * limit_bytes) as u64, GpuParameters::default());
        problem.clone().settings(require_gpu(&gpu)).count_mod(7)
    };
    assert_eq!(count_within(1.25), problem.count_mod(7));
    assert!(count_within(0.25).is_err());
}

#[test]
fn lost_gpu_is_an_error_that_keeps_the_checkpoint() {
    let problem = corner_paths(12);
    let path = fresh_temp_path("gpu-lost.checkpoint");
    let mut checkpoint = Checkpoint::new(&path);
    checkpoint.every = Some(Duration::ZERO);
    for checkpoint in [None, Some(checkpoint)] {
        let gpu = open_gpu(256 << 20, GpuParameters::default());
        let destroyed_gpu = gpu.clone();
        let progress = Arc::new(move |fraction| {
            if fraction > 0.1 {
                destroyed_gpu.destroy();
            }
        });
        let settings = Settings { checkpoint, progress: Some(progress), ..require_gpu(&gpu) };
        let error = problem.clone().settings(settings).count_mod(1_000_003).unwrap_err();
        assert!(error.kind() == ErrorKind::Fault && error.to_string().contains(gpu.name()), "{error}");
        assert!(gpu.is_lost());
        assert!(problem.clone().settings(require_gpu(&gpu)).count().is_err());
    }
    assert!(fs::metadata(&path).unwrap().len() > 10_000, "the checkpoint has no layer");
    let resumed = problem.clone().settings(with_checkpoint(&path, Settings::default()));
    assert_eq!(resumed.count_mod(1_000_003), problem.count_mod(1_000_003));
}

#[test]
fn gpu_progress_increases_to_the_end_and_cancellation_stops_it() {
    let fractions = Arc::new(Mutex::new(Vec::new()));
    let recorder = fractions.clone();
    let progress = Arc::new(move |fraction| recorder.lock().unwrap().push(fraction));
    let problem = cycle(Board::new(10, 10)).min_size(6);
    problem
        .clone()
        .settings(Settings { progress: Some(progress), ..require_gpu(&TINY_GPU) })
        .count()
        .unwrap();
    let fractions = fractions.lock().unwrap();
    assert!(
        fractions.len() > 3 && fractions.is_sorted() && fractions[fractions.len() - 1] > 0.99,
        "{fractions:?}"
    );

    let error = problem.settings(cancel_at_fraction(0.2, require_gpu(&TINY_GPU))).count().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
}
