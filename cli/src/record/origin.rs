//! What machine and what build made a run. Times from different ones cannot be compared.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

/// The kind of machine. It has no name, so that records can be published, and like machines count as one.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Machine {
    processor: String,
    cores: usize,
    memory_gib: u64,
    system: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Build {
    /// `release`, or `debug` with the checks of a debug build.
    profile: String,
    /// A hash of the start of the program's file, where the linker has put its layout and its own id.
    program: String,
}

impl Machine {
    pub fn this() -> &'static Self {
        static THIS: LazyLock<Machine> = LazyLock::new(|| {
            let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
            let system = System::new_with_specifics(
                wanted.with_memory(MemoryRefreshKind::nothing().with_ram()),
            );
            Machine {
                processor: system.cpus().first().map_or("", |cpu| cpu.brand()).trim().into(),
                cores: system.cpus().len(),
                memory_gib: system.total_memory().div_ceil(1 << 30),
                system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            }
        });
        &THIS
    }
}

impl Build {
    pub fn this() -> &'static Self {
        static THIS: LazyLock<Build> = LazyLock::new(|| {
            let (file, mut opening) = (std::env::current_exe().and_then(File::open), Vec::new());
            _ = file.and_then(|file| file.take(1 << 16).read_to_end(&mut opening));
            Build {
                profile: if cfg!(debug_assertions) { "debug" } else { "release" }.into(),
                program: format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&opening)),
            }
        });
        &THIS
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{} ({} cores, {} GiB, {})",
            self.processor, self.cores, self.memory_gib, self.system
        )
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {:.8}", self.profile, self.program)
    }
}
