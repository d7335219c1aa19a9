//! Ctrl-C, SIGTERM and SIGHUP: the first cancels the search, and a repeat ends the process a second later.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use gridseek::Cancel;
#[cfg(unix)]
use signal_hook::consts::SIGHUP;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

use crate::exit::{Exit, Failure, Result};

static CAUGHT: OnceLock<Cancel> = OnceLock::new();
static RECEIVED: AtomicI32 = AtomicI32::new(0);

/// From now on, the signals cancel searches and not the process. Call it once the input is read,
/// so that they still end a wait for it.
pub fn catch() -> Result<Cancel> {
    if let Some(cancel) = CAUGHT.get() {
        return Ok(cancel.clone());
    }
    let flag = Arc::new(AtomicBool::new(false));
    register(&flag).map_err(|error| Failure::at("signal handler", error))?;
    Ok(CAUGHT.get_or_init(|| flag.into()).clone())
}

#[expect(unsafe_code, reason = "a thread that waits for signals would slow every short run")]
fn register(flag: &Arc<AtomicBool>) -> io::Result<()> {
    static IS_REPEATED: AtomicBool = AtomicBool::new(false);
    // SAFETY: the handlers use only atomics, and calls that a signal handler may make.
    unsafe {
        let signals = [
            SIGINT,
            SIGTERM,
            #[cfg(unix)]
            SIGHUP,
        ];
        for signal in signals.into_iter().filter(|&signal| !is_ignored(signal)) {
            let flag = flag.clone();
            low_level::register(signal, move || {
                flag.store(true, Relaxed);
                // A terminal and a wrapper may both pass on one Ctrl-C, so there is a moment's grace.
                if RECEIVED.swap(signal, Relaxed) != 0 && !IS_REPEATED.swap(true, Relaxed) {
                    #[cfg(unix)]
                    libc::alarm(1);
                    #[cfg(not(unix))]
                    give_up();
                }
            })?;
        }
        #[cfg(unix)]
        low_level::register(libc::SIGALRM, give_up)?;
    }
    Ok(())
}

/// The switch that signals throw, once they are caught.
pub fn caught() -> Option<&'static Cancel> {
    CAUGHT.get()
}

/// Whether the caller has asked that `signal` be ignored, as `nohup` does, or a shell for a background job.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe interface exists")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: i32) -> bool {
    false
}

/// Makes a write beyond `ulimit -f` fail like any other, where it would end the process.
pub fn survive_large_writes() {
    #[cfg(unix)]
    #[expect(unsafe_code, reason = "no safe interface exists")]
    // SAFETY: this installs no handler.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

fn give_up() {
    die_at_terminal();
    low_level::exit(Exit::Interrupted as i32)
}

/// A shell leaves a loop only if its child dies of the Ctrl-C. Scripts elsewhere rely on status 130.
pub fn die_at_terminal() {
    let is_terminal =
        || io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
    if RECEIVED.load(Relaxed) == SIGINT && is_terminal() {
        _ = low_level::emulate_default_handler(SIGINT);
    }
}
