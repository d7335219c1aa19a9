use std::sync::{Mutex, MutexGuard, PoisonError};

/// The stack of each thread that runs plugin code: as much as a main thread usually has.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// Locks a mutex. A thread's panic reaches the caller anyway, so poison adds nothing.
#[inline]
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The same for a mutex that no other thread can reach, which takes no lock.
#[inline]
pub(crate) fn unlocked<T>(mutex: &mut Mutex<T>) -> &mut T {
    mutex.get_mut().unwrap_or_else(PoisonError::into_inner)
}
