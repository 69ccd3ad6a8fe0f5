//! The memory that the operating system lets this process use: available memory, cgroup limits and rlimits.

use std::fs;
use std::path::{Path, PathBuf};

use super::units::format_bytes;

/// Under an rlimit below this, even the usage that is normally assumed to fit may be unavailable.
const SMALL_RLIMIT_BYTES: u64 = 256 << 20;

/// Lowers `limit`, where `None` is the default, to what the rlimits allow.
pub fn cap_limit(mut limit: Option<u64>) -> Option<u64> {
    for rlimit in ResourceLimit::query_all() {
        limit = match limit {
            // A limit that fits is kept whatever the present usage, so that all passes of a count get the same.
            Some(bytes) if bytes > rlimit.usable_bytes() => Some(rlimit.query_available_bytes()),
            None if rlimit.bytes < SMALL_RLIMIT_BYTES => Some(query_default_limit(u64::MAX)),
            unchanged => unchanged,
        };
    }
    limit
}

/// Lowers `thread_count` to what the rlimits allow.
pub fn cap_thread_count(thread_count: usize) -> usize {
    ResourceLimit::query_all().into_iter().map(ResourceLimit::max_thread_count).fold(thread_count, usize::min)
}

/// A parenthetical note on each rlimit that is set, for an error message.
pub fn format_rlimits() -> String {
    let format_note = |rlimit: ResourceLimit| {
        format!(" (`{}` limits the process to {})", rlimit.command, format_bytes(rlimit.bytes))
    };
    ResourceLimit::query_all().into_iter().map(format_note).collect()
}

/// A soft resource limit on the virtual memory of the process.
#[derive(Clone, Copy)]
struct ResourceLimit {
    bytes: u64,
    /// The shell command that sets it.
    command: &'static str,
    /// The field of `/proc/self/status` that the kernel compares with it.
    usage_field: &'static str,
    /// What each additional thread adds to that usage.
    thread_bytes: u64,
}

impl ResourceLimit {
    /// `RLIMIT_AS` and `RLIMIT_DATA`, where they are set.
    fn query_all() -> Vec<Self> {
        cfg_select! {
            target_os = "linux" => {
                use rustix::process::{Resource, getrlimit};
                let query = |resource, command, usage_field, thread_bytes| {
                    Some(Self { bytes: getrlimit(resource).current?, command, usage_field, thread_bytes })
                };
                // A thread has a stack of 2 MiB, and glibc reserves 64 MiB of addresses for its arena.
                let address_space = query(Resource::As, "ulimit -v", "VmSize:", 66 << 20);
                let data = query(Resource::Data, "ulimit -d", "VmData:", 2 << 20);
                address_space.into_iter().chain(data).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The bytes that a process with no mappings could fill.
    fn usable_bytes(self) -> u64 {
        to_usable_bytes(self.bytes)
    }

    /// The most threads whose stacks and arenas fit in the part of the limit that is not usable for data.
    fn max_thread_count(self) -> usize {
        let additional_count = (self.bytes - self.usable_bytes()) / self.thread_bytes;
        usize::try_from(1 + additional_count).unwrap_or(usize::MAX)
    }

    /// The bytes that this process can still fill.
    fn query_available_bytes(self) -> u64 {
        to_usable_bytes(self.bytes.saturating_sub(query_status_bytes(self.usage_field)))
    }
}

/// Thread stacks and the spare capacity of vectors count towards an rlimit, but are never filled.
fn to_usable_bytes(virtual_bytes: u64) -> u64 {
    virtual_bytes / 4 * 3
}

/// 90% of the bytes that this process can still allocate, within the machine, its cgroups, its rlimits, and a
/// quota of `quota_bytes` on its resident memory.
pub fn query_default_limit(quota_bytes: u64) -> u64 {
    let machine_bytes = sysinfo::System::new().map_or(u64::MAX, |mut system| {
        system.refresh_memory();
        system.available_memory()
    });
    let available_bytes = ResourceLimit::query_all()
        .into_iter()
        .map(ResourceLimit::query_available_bytes)
        .chain(query_cgroup_available_bytes(Path::new("/")))
        .chain([quota_bytes.saturating_sub(query_status_bytes("VmRSS:"))])
        .fold(machine_bytes, u64::min);
    available_bytes / 10 * 9
}

fn query_status_bytes(field: &str) -> u64 {
    let kibibytes = find_value(&read_text(Path::new("/proc/self/status")), field);
    kibibytes.unwrap_or(0).saturating_mul(1024)
}

/// The names that differ between the two versions of the cgroup memory controller.
struct CgroupInterface {
    file_system: &'static str,
    /// The name in `/proc/self/cgroup` and in the mount options. Version 2 has none.
    controller: &'static str,
    limit_files: &'static [&'static str],
    usage_file: &'static str,
    /// The fields of `memory.stat` for memory that the kernel reclaims before it kills a process.
    reclaimable_fields: &'static [&'static str],
}

const CGROUP_INTERFACES: [CgroupInterface; 2] = [
    CgroupInterface {
        file_system: "cgroup",
        controller: "memory",
        limit_files: &["memory.limit_in_bytes"],
        usage_file: "memory.usage_in_bytes",
        reclaimable_fields: &["total_active_file", "total_inactive_file"],
    },
    CgroupInterface {
        file_system: "cgroup2",
        controller: "",
        // Above `memory.high` the kernel throttles the process almost to a halt.
        limit_files: &["memory.max", "memory.high"],
        usage_file: "memory.current",
        reclaimable_fields: &["active_file", "inactive_file", "slab_reclaimable"],
    },
];

impl CgroupInterface {
    /// The directories of the process's cgroup and of all its ancestors that are mounted under `root`.
    fn find_directories(&self, root: &Path) -> Vec<PathBuf> {
        let has_controller = |list: &str| list.split(',').any(|name| name == self.controller);
        let memberships = read_text(&root.join("proc/self/cgroup"));
        let cgroup = memberships.lines().find_map(|line| {
            let (controllers, cgroup) = line.split_once(':')?.1.split_once(':')?;
            has_controller(controllers).then_some(Path::new(cgroup))
        });
        let Some(cgroup) = cgroup else { return Vec::new() };

        let mut directories = Vec::new();
        // proc_pid_mountinfo(5): ID PARENT DEVICE ROOT MOUNT_POINT ... - FILE_SYSTEM SOURCE OPTIONS
        for line in read_text(&root.join("proc/self/mountinfo")).lines() {
            let fields = Vec::from_iter(line.split(' '));
            if let [_, _, _, mount_root, mount_point, .., "-", file_system, _, options] = fields[..]
                && file_system == self.file_system
                && (self.controller.is_empty() || has_controller(options))
                && let Ok(relative_path) = cgroup.strip_prefix(unescape_mount_path(mount_root))
            {
                let mount_point = root.join(unescape_mount_path(mount_point).trim_start_matches('/'));
                directories.extend(relative_path.ancestors().map(|ancestor| mount_point.join(ancestor)));
            }
        }
        directories
    }

    /// The limit of the cgroup at `directory` minus its non-reclaimable usage, or `None` if it has no limit.
    fn query_available_bytes(&self, directory: &Path) -> Option<u64> {
        let read_number = |name: &str| read_text(&directory.join(name)).trim().parse::<u64>().ok();
        let statistics = read_text(&directory.join("memory.stat"));
        // Version 1 also reports the limit of ancestors that a container cannot see.
        let inherited_limit = find_value(&statistics, "hierarchical_memory_limit");
        let limit =
            self.limit_files.iter().filter_map(|name| read_number(name)).chain(inherited_limit).min()?;
        let reclaimable = self.reclaimable_fields.iter().filter_map(|field| find_value(&statistics, field));
        let usage = reclaimable.fold(read_number(self.usage_file).unwrap_or(0), u64::saturating_sub);
        Some(limit.saturating_sub(usage))
    }
}

/// The minimum over the process's cgroup and its ancestors. `root` is the directory that contains `proc`.
fn query_cgroup_available_bytes(root: &Path) -> Option<u64> {
    let available_bytes = CGROUP_INTERFACES.iter().flat_map(|interface| {
        let directories = interface.find_directories(root).into_iter();
        directories.filter_map(|directory| interface.query_available_bytes(&directory))
    });
    available_bytes.min()
}

fn unescape_mount_path(path: &str) -> String {
    path.replace(r"\040", " ").replace(r"\011", "\t").replace(r"\012", "\n").replace(r"\134", r"\")
}

/// The number after `field`, in `text` with one field on each line.
fn find_value(text: &str, field: &str) -> Option<u64> {
    text.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        if words.next()? == field { words.next()?.parse().ok() } else { None }
    })
}

/// A file that is missing or unreadable is treated as empty, so it imposes no limit.
fn read_text(path: &Path) -> String {
    String::from_utf8_lossy_owned(fs::read(path).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    const V2_MOUNT: &str = "30 24 0:26 / /cg rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

    /// Runs the query on a mock file system that contains `files`, as pairs of a path and its contents.
    fn query_mock(memberships: &str, mounts: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let proc_files = [("proc/self/cgroup", memberships), ("proc/self/mountinfo", mounts)];
        for (name, contents) in proc_files.iter().chain(files) {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, contents).unwrap();
        }
        query_cgroup_available_bytes(root.path())
    }

    #[test]
    fn cgroup_v2_ancestor_limit_is_reduced_by_its_non_reclaimable_usage() {
        for own_limit in ["max\n", "900\n"] {
            let files = [
                ("cg/job/memory.max", "1000\n"),
                ("cg/job/memory.current", "800\n"),
                ("cg/job/memory.stat", "file 250\ninactive_file 120\nactive_file 60\nslab_reclaimable 20\n"),
                ("cg/job/step/task/memory.max", own_limit),
                ("cg/job/step/task/memory.current", "50\n"),
            ];
            assert_eq!(query_mock("0::/job/step/task\n", V2_MOUNT, &files), Some(400));
        }
    }

    #[test]
    fn cgroup_v2_high_limit_applies_and_saturates() {
        for (usage, expected) in [("100", 200), ("350", 0)] {
            let files = [("cg/memory.max", "1000"), ("cg/memory.high", "300"), ("cg/memory.current", usage)];
            assert_eq!(query_mock("0::/\n", V2_MOUNT, &files), Some(expected));
        }
    }

    #[test]
    fn cgroup_v1_ancestor_limit_applies_in_a_hybrid_hierarchy() {
        let mounts = format!(
            "37 36 0:33 / /cpu rw - cgroup cgroup rw,cpu\n40 36 0:36 / /mem rw - cgroup cgroup rw,memory\n{V2_MOUNT}"
        );
        let files = [
            ("cpu/job/memory.limit_in_bytes", "1\n"),
            ("mem/other/memory.limit_in_bytes", "2\n"),
            ("mem/job/memory.limit_in_bytes", "1000\n"),
            ("mem/job/memory.usage_in_bytes", "700\n"),
            ("mem/job/memory.stat", "inactive_file 1\ntotal_inactive_file 150\ntotal_active_file 50\n"),
            ("mem/job/task/memory.limit_in_bytes", "9223372036854771712\n"),
        ];
        assert_eq!(query_mock("5:cpu:/other\n4:memory:/job/task\n0::/\n", &mounts, &files), Some(500));
    }

    #[test]
    fn cgroup_v1_container_inherits_the_limit_of_unmounted_ancestors() {
        let mounts = r"40 36 0:36 /pod/a\134x2db /my\040mem rw - cgroup cgroup rw,cpu,memory";
        let files = [
            ("my mem/memory.limit_in_bytes", "9223372036854771712\n"),
            ("my mem/memory.usage_in_bytes", "100\n"),
            ("my mem/memory.stat", "hierarchical_memory_limit 600\n"),
        ];
        assert_eq!(query_mock(r"4:cpu,memory:/pod/a\x2db", mounts, &files), Some(500));
    }

    #[test]
    fn missing_or_malformed_cgroup_files_impose_no_limit() {
        assert_eq!(query_mock("", "", &[]), None);
        assert_eq!(query_mock("0::/job\n", "30 24 - cgroup2", &[("cg/job/memory.max", "5")]), None);
        assert_eq!(query_mock("0::/job\n", V2_MOUNT, &[("cg/job/memory.max", "max\n")]), None);
    }
}
