//! Counts that are cancelled, and resume from a checkpoint.

mod fixtures;

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use plugdp::{
    Board, Checkpoint, Combined, ErrorKind, Lattice, Part, Problem, Result, Settings, Sweep, combine, cycle,
    independent, tiling, tree,
};

use self::fixtures::{Query, build_partitioned_problem, list_fixtures};
use crate::{corner_paths, fresh_temp_path, naive, random_cases, settings_for_sweep};

pub fn with_checkpoint(path: &Path, settings: Settings) -> Settings {
    Settings { checkpoint: Some(Checkpoint::new(path)), ..settings }
}

/// Cancels once `cancel_fraction` of the work is done.
pub fn cancel_at_fraction(cancel_fraction: f64, settings: Settings) -> Settings {
    let cancel = Arc::new(AtomicBool::new(false));
    let flag = cancel.clone();
    let progress = Arc::new(move |fraction| _ = flag.fetch_or(fraction >= cancel_fraction, Relaxed));
    Settings { cancel: Some(cancel), progress: Some(progress), ..settings }
}

/// Cancels at several fractions in turn, and resumes with another thread count. Also returns the number of
/// cancellations.
pub fn run_with_cancellations<T>(
    name: &str,
    problem: &Problem,
    settings: &Settings,
    run_query: impl Fn(Problem) -> Result<T>,
) -> (T, usize) {
    let path = fresh_temp_path(name);
    for (cancellation_count, fraction) in [0.0, 0.2, 0.21, 0.5, 0.9, 2.0].into_iter().enumerate() {
        let settings = Settings { threads: (1 + cancellation_count % 3).try_into().ok(), ..settings.clone() };
        match run_query(
            problem.clone().settings(with_checkpoint(&path, cancel_at_fraction(fraction, settings))),
        ) {
            Ok(answer) => return (answer, cancellation_count),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Cancelled, "{error}"),
        }
    }
    unreachable!("the last stage is never cancelled")
}

#[test]
fn every_family_resumes_to_the_naive_count() {
    let mut cancellation_count = 0;
    for (case, sweep) in
        random_cases(2).flat_map(|case| [(case.clone(), Sweep::Block), (case, Sweep::Hashed)])
    {
        let expected =
            naive::count_by_size(&case).into_iter().map(|(size, count)| (size, count.into())).collect();
        let (counts, case_cancellation_count) = run_with_cancellations(
            "families.checkpoint",
            &case.to_problem(),
            &settings_for_sweep(sweep),
            |problem| problem.count_by_size(),
        );
        assert_eq!(counts, expected, "{sweep:?} on {case:?}");
        cancellation_count += case_cancellation_count;
    }
    assert!(cancellation_count > 100, "only {cancellation_count} cancellations");
}

#[test]
fn large_layers_resume_in_every_representation() {
    let problems = [
        corner_paths(11),
        cycle(Board::new(9, 12).block((4, 4))).min_size(8),
        cycle(Board::new(7, 8).lattice(Lattice::King)).max_size(20),
        tree(Board::new(7, 9)),
        tiling(Board::new(8, 9)).tiles("tromino".parse().unwrap()),
        independent(Board::new(14, 14)),
    ];
    for (problem, settings) in problems.iter().flat_map(|problem| {
        [settings_for_sweep(Sweep::Block), settings_for_sweep(Sweep::Hashed), Settings::default()]
            .map(|settings| (problem, settings))
    }) {
        let expected = problem.count().unwrap();
        let (count, cancellation_count) =
            run_with_cancellations("layers.checkpoint", problem, &settings, |problem| problem.count());
        assert!(
            count == expected && cancellation_count >= 3,
            "{count} after {cancellation_count} cancellations"
        );
        let (residue, _) = run_with_cancellations("layers.checkpoint", problem, &settings, |problem| {
            problem.count_mod(1_000_003)
        });
        assert_eq!(expected % 1_000_003_u32, residue.into());
    }
    let count_part = |problem: Problem| problem.count_part("1/1".parse()?);
    assert_eq!(
        Ok(run_with_cancellations(
            "layers.checkpoint",
            &problems[0],
            &settings_for_sweep(Sweep::Block),
            count_part
        )
        .0),
        count_part(corner_paths(11))
    );
}

/// Resumes from a copy of the file `name` in `tests/data`, and compares with a fresh run.
fn assert_resumes_from_fixture(name: &str, problem: &Problem, sweep: Sweep, query: Query) {
    let run_with_checkpoint = |path: &Path| {
        let first_progress = Arc::new(OnceLock::new());
        let recorder = first_progress.clone();
        let progress = Arc::new(move |fraction| _ = recorder.set(fraction));
        let settings =
            with_checkpoint(path, Settings { progress: Some(progress), ..settings_for_sweep(sweep) });
        (query.run(&problem.clone().settings(settings)), first_progress.get().copied())
    };
    let directory = tempfile::tempdir().unwrap();
    let copy_path = directory.path().join("copy.checkpoint");
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name), &copy_path).unwrap();

    let (expected, fresh_progress) = run_with_checkpoint(&directory.path().join("fresh.checkpoint"));
    let (answer, resumed_progress) = run_with_checkpoint(&copy_path);
    assert_eq!(answer, Ok(expected.unwrap()), "{name}");
    // The checkpoint of a finished count would report no progress.
    assert!(
        resumed_progress > fresh_progress && resumed_progress > Some(0.3),
        "{name} starts at {resumed_progress:?}, and a fresh run at {fresh_progress:?}"
    );
}

#[test]
fn version_1_checkpoints_resume_mid_sweep() {
    for (sweep_name, sweep) in [("block", Sweep::Block), ("hashed", Sweep::Hashed)] {
        assert_resumes_from_fixture(
            &format!("{sweep_name}.checkpoint"),
            &corner_paths(7),
            sweep,
            Query::Count,
        );
        for (name, problem, query) in list_fixtures() {
            assert_resumes_from_fixture(
                &format!("version-1/{name}.{sweep_name}.checkpoint"),
                &problem,
                sweep,
                query,
            );
        }
    }
}

#[test]
fn version_1_parts_combine_with_new_parts() {
    let problem = build_partitioned_problem();
    let expected = Ok(Combined::BySize(problem.count_by_size().unwrap()));
    let mut parts = Part::read_all(include_bytes!("../data/version-1/loops.parts")).unwrap();
    assert_eq!(combine(&parts), expected);
    parts[1] = Query::Part(2).run(&problem).unwrap().parse().unwrap();
    assert_eq!(combine(&parts), expected);
}

#[test]
fn count_rejects_invalid_checkpoints_without_modifying_them() {
    let path = fresh_temp_path("rejected.checkpoint");
    let valid_bytes = include_bytes!("../data/block.checkpoint");
    let assert_rejected = |problem: Problem, bytes: &[u8], expected_message: &str| {
        fs::write(&path, bytes).unwrap();
        let mut checkpoint = Checkpoint::new(&path);
        checkpoint.every = Some(Duration::ZERO);
        let error = problem
            .settings(Settings { checkpoint: Some(checkpoint), ..Settings::default() })
            .count()
            .unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(expected_message), "{error}");
        assert_eq!(fs::read(&path).unwrap(), bytes);
    };
    assert_rejected(corner_paths(7), b"", "not a checkpoint");
    assert_rejected(corner_paths(7), b"my thesis", "not a checkpoint");
    assert_rejected(corner_paths(8), valid_bytes, "another count: its fingerprint is");
    assert_rejected(corner_paths(7).require((3, 3)), valid_bytes, "another count");
    assert_rejected(corner_paths(7).min_size(14), valid_bytes, "another count");
    for offset in (8..valid_bytes.len()).step_by(valid_bytes.len() / 50) {
        let mut flipped = valid_bytes.to_vec();
        flipped[offset] ^= 4;
        assert_rejected(corner_paths(7), &flipped, "damaged or truncated: its checksum is");
        assert_rejected(corner_paths(7), &valid_bytes[..offset], "damaged");
    }
    let unusable_settings = with_checkpoint(&path.join("inside"), Settings::default());
    assert_eq!(corner_paths(7).settings(unusable_settings).count().unwrap_err().kind(), ErrorKind::Input);
}

#[test]
#[cfg(unix)]
fn save_preserves_the_file_mode() {
    use std::os::unix::fs::PermissionsExt;

    let directory = tempfile::tempdir().unwrap();
    for mode in [0o600, 0o666, 0o440] {
        let path = directory.path().join(mode.to_string());
        let original = include_bytes!("../data/block.checkpoint");
        fs::write(&path, original).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
        corner_paths(7).settings(with_checkpoint(&path, settings_for_sweep(Sweep::Block))).count().unwrap();
        assert_ne!(fs::read(&path).unwrap(), original);
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o7777, mode);
    }
}

#[test]
#[cfg(unix)]
fn save_creates_the_target_of_dangling_symlinks() {
    let directory = tempfile::tempdir().unwrap();
    let [first, second, target] = ["first", "second", "target"].map(|name| directory.path().join(name));
    std::os::unix::fs::symlink("second", &first).unwrap();
    std::os::unix::fs::symlink("target", &second).unwrap();
    let count = corner_paths(7).settings(with_checkpoint(&first, Settings::default())).count();
    assert_eq!(count, Ok(575_780_564_u32.into()));
    assert!(first.is_symlink() && second.is_symlink());
    assert!(fs::read(target).unwrap().starts_with(b"PLUGDPCK"));
}
