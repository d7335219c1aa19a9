//! What machine and what build made a run. Times from different ones cannot be compared.

use std::fmt;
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
    /// See [`gridseek::build_id`].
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
    /// `None` if it cannot be told from others.
    pub fn this() -> Option<Self> {
        let profile = if cfg!(debug_assertions) { "debug" } else { "release" };
        Some(Build { profile: profile.into(), program: format!("{:016x}", gridseek::build_id()?) })
    }

    /// The start of its hash, for people.
    pub fn short_name(&self) -> String {
        format!("{:.8}", self.program)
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
        write!(f, "{} {}", self.profile, self.short_name())
    }
}
