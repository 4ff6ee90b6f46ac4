//! How much more memory this process can get.
//!
//! Past a limit, allocation aborts or the process is killed, so every limit is asked beforehand. Those of
//! Linux are read from its files, which other systems simply lack.

use std::fs;
use std::path::Path;

use sysinfo::System;

/// The files of one version of control groups.
struct Hierarchy {
    /// Its name among the controllers of `/proc/self/cgroup`.
    controller: &'static str,
    mount: &'static str,
    limit: &'static str,
    /// The line of `memory.stat` for what cannot be reclaimed.
    in_use: &'static str,
}

const HIERARCHIES: [Hierarchy; 2] = [
    Hierarchy { controller: "", mount: "sys/fs/cgroup", limit: "memory.max", in_use: "anon " },
    Hierarchy {
        controller: "memory",
        mount: "sys/fs/cgroup/memory",
        limit: "memory.limit_in_bytes",
        in_use: "total_rss ",
    },
];

/// The limits of `ulimit -v` and `ulimit -d`, each with the line of the status that counts against it.
const RESOURCE_LIMITS: [(&str, &str); 2] = [("Max address space", "VmSize:"), ("Max data size", "VmData:")];

/// The bytes that tables may take: most of what is free under the tightest limit.
pub(super) fn available() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let in_system = Some(system.available_memory()).filter(|&free| free > 0);
    let root = Path::new("/");
    let resident = in_system.into_iter().chain(left_in_groups(root)).min().map(|free| free / 10 * 9);
    // These limits also count the room that growing buffers reserve and never touch.
    let reserved = left_under_ulimit(root).map(|free| free / 2);
    resident.into_iter().chain(reserved).min().unwrap_or(u64::MAX)
}

/// The least that is left in any control group around this process.
fn left_in_groups(root: &Path) -> Option<u64> {
    let memberships = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let left_in = |hierarchy: &Hierarchy| {
        let own_group = memberships.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
            controllers.split(',').any(|name| name == hierarchy.controller).then_some(Path::new(group))
        })?;
        let left = |group: &Path| {
            let folder = root.join(hierarchy.mount).join(group);
            let in_use = number_after(&folder.join("memory.stat"), hierarchy.in_use).unwrap_or(0);
            Some(number_after(&folder.join(hierarchy.limit), "")?.saturating_sub(in_use))
        };
        own_group.ancestors().filter_map(left).min()
    };
    HIERARCHIES.iter().filter_map(left_in).min()
}

fn left_under_ulimit(root: &Path) -> Option<u64> {
    let left = |(limit, in_use)| {
        let limit = number_after(&root.join("proc/self/limits"), limit)?;
        let kibibytes_in_use = number_after(&root.join("proc/self/status"), in_use).unwrap_or(0);
        Some(limit.saturating_sub(1024 * kibibytes_in_use))
    };
    RESOURCE_LIMITS.into_iter().filter_map(left).min()
}

/// The number after `key` on the first line of `file` that starts so. "max" and "unlimited" are none.
fn number_after(file: &Path, key: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn system_with(files: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (name, content) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        root
    }

    #[test]
    fn the_tightest_of_nested_groups_counts() {
        let second_version = system_with(&[
            ("proc/self/cgroup", "0::/job/step\n"),
            ("sys/fs/cgroup/job/step/memory.max", "max\n"),
            ("sys/fs/cgroup/job/memory.max", "1000\n"),
            ("sys/fs/cgroup/job/memory.stat", "anon_thp 7\nanon 300\nfile 600\n"),
            ("sys/fs/cgroup/memory.max", "5000\n"),
        ]);
        assert_eq!(left_in_groups(second_version.path()), Some(700));
        let first_version = system_with(&[
            ("proc/self/cgroup", "5:cpu:/other\n4:hugetlb,memory:/job/step\n0::/\n"),
            ("sys/fs/cgroup/memory/job/step/memory.limit_in_bytes", "400\n"),
            ("sys/fs/cgroup/memory/job/step/memory.stat", "rss 1\ntotal_rss 150\n"),
            ("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "9223372036854771712\n"),
        ]);
        assert_eq!(left_in_groups(first_version.path()), Some(250));
        assert_eq!(left_in_groups(system_with(&[]).path()), None);
    }

    #[test]
    fn the_soft_limit_counts_less_what_is_mapped() {
        let root = system_with(&[
            (
                "proc/self/limits",
                "Max data size  unlimited  unlimited  bytes\nMax address space  5000  9000  bytes\n",
            ),
            ("proc/self/status", "VmSize:\t  2 kB\nVmData:\t 1 kB\n"),
        ]);
        assert_eq!(left_under_ulimit(root.path()), Some(5000 - 2048));
    }
}
