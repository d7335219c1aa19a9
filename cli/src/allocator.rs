//! Keeping the process's real memory near what the search holds.

/// Once glibc has freed a large block, it serves such blocks from heaps that seldom shrink, and each
/// thread may then keep 64 MB that nothing uses. Fixed thresholds switch that off.
pub fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "no safe interface exists")]
    // SAFETY: `mallopt` takes plain numbers, and both options are in range.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
    }
}
