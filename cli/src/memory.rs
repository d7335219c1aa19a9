//! Keeping the process's real memory near what the search holds, and within what the system allows.

/// Once glibc has freed a large block, it serves such blocks from heaps that seldom shrink, and each
/// thread may then keep 64 MB that nothing uses. Fixed thresholds switch that off. Where addresses
/// are scarce, the threads share one heap.
pub fn tune_allocator() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "no safe interface exists")]
    // SAFETY: `mallopt` takes plain numbers, and all options are in range.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
        if address_limit().is_some() {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}

/// The most that searches on so many `threads` can hold, if the process or its container has a limit.
pub fn allowed(threads: usize) -> Option<usize> {
    const PROGRAM: u64 = 24 << 20;
    const STACK: u64 = 8 << 20;
    // A list that has just grown takes twice the addresses that it uses.
    let of_addresses = |limit: u64| limit.saturating_sub(PROGRAM + STACK * threads as u64) / 2;
    let of_pages = |limit: u64| limit.saturating_sub(PROGRAM) / 4 * 3;
    let bytes =
        address_limit().map(of_addresses).into_iter().chain(container_limit().map(of_pages));
    bytes.min()?.max(1 << 20).try_into().ok()
}

#[cfg(target_os = "linux")]
fn address_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|kind| getrlimit(kind).current).min()
}

#[cfg(not(target_os = "linux"))]
fn address_limit() -> Option<u64> {
    None
}

/// The least limit of this process's control group and those above it, in version 2 or 1.
fn container_limit() -> Option<u64> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    let files =
        groups.lines().filter_map(|line| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => Some(("", group, "memory.max")),
            [_, "memory", group] => Some(("/memory", group, "memory.limit_in_bytes")),
            _ => None,
        });
    let limits = files.flat_map(|(tree, group, file)| {
        std::path::Path::new(group).ancestors().filter_map(move |group| {
            let path = format!("/sys/fs/cgroup{tree}{}/{file}", group.display());
            std::fs::read_to_string(path).ok()?.trim().parse().ok()
        })
    });
    limits.min()
}
