//! Where requests are worked on, so that small ones are fast together and never wait for a large one.
//!
//! Small requests queue for one worker a core, which takes its share of the texts into one call of
//! the model. Each large request gets threads of its own, and the system shares the cores out.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use super::refusal::{Answer, Refusal, json};
use super::request::TagRequest;
use crate::Punctuator;

/// The most bytes in a small request, and about the most in one call of the model.
pub const SMALL: usize = 32 << 10;
/// Large requests share this many turns, and take one for each started MiB. That bounds their memory,
/// and leaves room beside one of the largest.
const TURNS: u32 = 12;
const FEWEST_TURNS: u32 = 2;
const MOST_TURNS: u32 = 8;

/// How long a worker waits for the next text of its share. Clients that have just been answered are
/// about to ask again, and four short texts cost the model little more than one.
const LINGER: Duration = Duration::from_micros(500);

/// The seconds to wait for a large answer to be sent: to a quick client, and then to a slow one.
const RELEASE_AFTER: [u64; 2] = [1, 30];

type Reply = oneshot::Sender<Answer>;

enum Job {
    Tag(TagRequest, Reply),
    Other(Box<dyn FnOnce() -> Answer + Send>, Reply),
}

/// The workers' end of the queue of small requests.
struct Queue {
    /// Locked while a worker gathers, so that two do not split one batch between them.
    waiting: Mutex<Receiver<Job>>,
    /// The most small requests that were open at once since a worker last gathered.
    busiest: AtomicUsize,
    workers: usize,
}

pub struct Workers {
    punctuator: Punctuator,
    small: Sender<Job>,
    queue: Arc<Queue>,
    /// Each open small request holds a clone, which counts it for just as long as it lives.
    tickets: Arc<()>,
    large: Arc<Semaphore>,
    /// Each has one thread, so that the parallel code inside a small job stays on its worker.
    _pools: Vec<ThreadPool>,
}

impl Workers {
    pub fn start(punctuator: Punctuator) -> Result<Self, ThreadPoolBuildError> {
        let threads = rayon::current_num_threads();
        let (small, waiting) = crossbeam_channel::unbounded();
        let queue = Arc::new(Queue { waiting: Mutex::new(waiting), busiest: 0.into(), workers: threads });
        let start_worker = |_| {
            let (worker, punctuator, queue) = (pool(1)?, punctuator.clone(), queue.clone());
            worker.spawn(move || {
                while let Some(jobs) = queue.gather() {
                    // A panic drops the replies of its jobs, which is answered as an error.
                    catch_unwind(AssertUnwindSafe(|| work(jobs, &punctuator))).ok();
                }
            });
            Ok(worker)
        };
        let _pools = (0..threads).map(start_worker).collect::<Result<_, _>>()?;
        Ok(Self {
            small,
            queue,
            tickets: Arc::new(()),
            large: Arc::new(Semaphore::new(TURNS as usize)),
            _pools,
            punctuator,
        })
    }

    /// Punctuates a small text, together with any others that are waiting.
    pub async fn tag(&self, request: TagRequest) -> Answer {
        self.enqueue(|reply| Job::Tag(request, reply)).await
    }

    pub async fn run_small(&self, job: impl FnOnce(Punctuator) -> Answer + Send + 'static) -> Answer {
        let (punctuator, _client) = self.for_client();
        self.enqueue(|reply| Job::Other(Box::new(move || job(punctuator)), reply)).await
    }

    /// Waits until there is room for a large request of so many bytes.
    pub async fn turn(&self, bytes: usize) -> Result<OwnedSemaphorePermit, Refusal> {
        let turns = (bytes.div_ceil(1 << 20) as u32).clamp(FEWEST_TURNS, MOST_TURNS);
        self.large.clone().acquire_many_owned(turns).await.map_err(Refusal::our_fault)
    }

    pub async fn run_large(
        &self,
        turn: OwnedSemaphorePermit,
        job: impl FnOnce(Punctuator) -> Answer + Send + 'static,
    ) -> Answer {
        let (punctuator, _client) = self.for_client();
        let pool = pool(self.queue.workers).map_err(Refusal::our_fault)?;
        let running = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            let answer = pool.install(move || job(punctuator));
            tokio::spawn(release_memory());
            answer
        });
        running.await.map_err(Refusal::our_fault)?
    }

    /// A punctuator that stops when the [`Client`] is dropped.
    fn for_client(&self) -> (Punctuator, Client) {
        let has_gone = Arc::new(AtomicBool::new(false));
        (self.punctuator.clone().with_cancel(has_gone.clone()), Client { has_gone })
    }

    async fn enqueue(&self, job: impl FnOnce(Reply) -> Job) -> Answer {
        let (reply, answer) = oneshot::channel();
        let ticket = self.tickets.clone();
        self.queue.busiest.fetch_max(Arc::strong_count(&ticket) - 1, Relaxed);
        self.small.send(job(reply)).ok();
        answer.await.map_err(|_| Refusal::our_fault("judou failed on this request; please report it"))?
    }
}

/// Lives as long as a request's handler, which is dropped when the client hangs up.
struct Client {
    has_gone: Arc<AtomicBool>,
}

impl Drop for Client {
    fn drop(&mut self) {
        self.has_gone.store(true, Relaxed);
    }
}

/// The allocator gives freed memory back only when it is next busy, which an idle server never makes it.
async fn release_memory() {
    for seconds in RELEASE_AFTER {
        tokio::time::sleep(Duration::from_secs(seconds)).await;
        mimalloc::collect(true);
    }
}

fn pool(threads: usize) -> Result<ThreadPool, ThreadPoolBuildError> {
    ThreadPoolBuilder::new().num_threads(threads).build()
}

impl Queue {
    /// Waits for a job, and takes with it this worker's share of the texts that clients are sending.
    fn gather(&self) -> Option<Vec<Job>> {
        let waiting = self.waiting.lock().ok()?;
        let mut jobs = vec![waiting.recv().ok()?];
        let share = self.busiest.swap(0, Relaxed).max(waiting.len() + 1).div_ceil(self.workers);
        let mut bytes = 0;
        while let Some(Job::Tag(request, _)) = jobs.last() {
            bytes += request.text.len();
            let has_room = jobs.len() < share && bytes < SMALL;
            let Some(job) = has_room.then(|| waiting.recv_timeout(LINGER).ok()).flatten() else { break };
            jobs.push(job);
        }
        Some(jobs)
    }
}

fn work(jobs: Vec<Job>, punctuator: &Punctuator) {
    let (mut texts, mut others) = (Vec::new(), Vec::new());
    for job in jobs {
        match job {
            Job::Tag(_, reply) | Job::Other(_, reply) if reply.is_closed() => {}
            Job::Tag(request, reply) => texts.push((request, reply)),
            Job::Other(job, reply) => others.push((job, reply)),
        }
    }
    while let Some((leader, _)) = texts.first() {
        let options = leader.options.clone();
        tag_together(texts.extract_if(.., |(request, _)| request.options == options).collect(), punctuator);
    }
    for (job, reply) in others {
        reply.send(job()).ok();
    }
}

/// Answers requests that have the same options.
fn tag_together(jobs: Vec<(TagRequest, Reply)>, punctuator: &Punctuator) {
    let annotate = |texts: &[&str]| {
        Ok::<_, Refusal>(jobs[0].0.options.apply(punctuator.clone())?.annotate_batch(texts)?)
    };
    let texts: Vec<&str> = jobs.iter().map(|(request, _)| request.text.as_str()).collect();
    let answers: Vec<Answer> = match annotate(&texts) {
        Ok(records) => records.iter().map(json).collect(),
        // One text may be malformed. Each is read again alone, so that it alone is refused.
        Err(_) => texts.chunks(1).map(|text| json(&annotate(text)?[0])).collect(),
    };
    for ((_, reply), answer) in jobs.into_iter().zip(answers) {
        reply.send(answer).ok();
    }
}
