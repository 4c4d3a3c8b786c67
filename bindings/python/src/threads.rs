//! Running work without the GIL, on threads that a forked child gets anew.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How long Ctrl-C may go unnoticed.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// How many threads to use, where `None` is one for each core.
pub type Threads = Option<NonZeroUsize>;

/// Waits for `work`. If a signal's handler raises, so does this, at once, and `work`'s flag is set.
pub fn run<T: Send + 'static>(
    py: Python,
    threads: Threads,
    work: impl FnOnce(Arc<AtomicBool>) -> T + Send + 'static,
) -> PyResult<T> {
    let is_cancelled = Arc::new(AtomicBool::new(false));
    let (reply, answer) = mpsc::sync_channel(1);
    let flag = is_cancelled.clone();
    pool(py, threads)?.spawn(move || drop(reply.send(catch_unwind(AssertUnwindSafe(|| work(flag))))));
    py.detach(move || {
        loop {
            if let Ok(outcome) = answer.recv_timeout(SIGNAL_INTERVAL) {
                return Ok(outcome.unwrap_or_else(|panic| resume_unwind(panic)));
            }
            if let Some(Err(interruption)) = Python::try_attach(|py| py.check_signals()) {
                is_cancelled.store(true, Ordering::Relaxed);
                return Err(interruption);
            }
        }
    })
}

/// This process's pool of that size.
///
/// A forked child has none of its parent's threads, so it would wait for ever on rayon's global pool.
/// The caller holds the GIL, as does whoever forks, so no child inherits the lock while it is held.
fn pool(_: Python, threads: Threads) -> PyResult<Arc<ThreadPool>> {
    static POOLS: Mutex<BTreeMap<(u32, Threads), Arc<ThreadPool>>> = Mutex::new(BTreeMap::new());
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (std::process::id(), threads);
    if let Some(pool) = pools.get(&key) {
        return Ok(pool.clone());
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get)).build();
    let pool = Arc::new(pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?);
    pools.insert(key, pool.clone());
    Ok(pool)
}
