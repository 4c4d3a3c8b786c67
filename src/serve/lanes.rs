//! Where requests are worked on, so that small ones are fast together and never wait for a large one.
//!
//! Small requests queue for one worker a core, which takes its share of the texts into one call of
//! the model. Each large request gets threads of its own, and the system shares the cores out.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use tokio::sync::{Semaphore, oneshot};

use super::api::TagRequest;
use super::refusal::{Answer, Refusal, json};
use crate::model::Model;

/// The most bytes in a small request, and about the most in one call of the model.
pub const SMALL: usize = 32 << 10;
/// How many large requests run at once, which bounds their memory. The others wait their turn.
const LARGE_AT_ONCE: usize = 4;

/// How long a worker waits for the next text of its share. Clients that have just been answered are
/// about to ask again, and four short texts cost the model little more than one.
const LINGER: Duration = Duration::from_micros(500);

type Reply = oneshot::Sender<Answer>;

enum Job {
    Tag(TagRequest, Reply),
    Other(Box<dyn FnOnce() -> Answer + Send>, Reply),
}

/// The workers' end of the small lane.
struct Queue {
    /// Locked while a worker gathers, so that two do not split one batch between them.
    waiting: Mutex<Receiver<Job>>,
    /// The most small requests that were open at once since a worker last gathered.
    busiest: AtomicUsize,
    workers: usize,
}

pub struct Lanes {
    small: Sender<Job>,
    queue: Arc<Queue>,
    /// Each open small request holds a clone, which counts it for just as long as it lives.
    tickets: Arc<()>,
    large: Arc<Semaphore>,
    /// Each has one thread, so that the parallel code inside a small job stays on its worker.
    _workers: Vec<ThreadPool>,
}

impl Lanes {
    pub fn start(model: &Arc<dyn Model>) -> Result<Self, ThreadPoolBuildError> {
        let threads = rayon::current_num_threads();
        let (small, waiting) = crossbeam_channel::unbounded();
        let queue = Arc::new(Queue { waiting: Mutex::new(waiting), busiest: 0.into(), workers: threads });
        let start_worker = |_| {
            let (worker, model, queue) = (pool(1)?, model.clone(), queue.clone());
            worker.spawn(move || {
                while let Some(jobs) = queue.gather() {
                    // A panic drops the replies of its jobs, which is answered as an error.
                    catch_unwind(AssertUnwindSafe(|| work(jobs, &model))).ok();
                }
            });
            Ok(worker)
        };
        let _workers = (0..threads).map(start_worker).collect::<Result<_, _>>()?;
        Ok(Self {
            small,
            queue,
            tickets: Arc::new(()),
            large: Arc::new(Semaphore::new(LARGE_AT_ONCE)),
            _workers,
        })
    }

    /// Punctuates a small text, together with any others that are waiting.
    pub async fn tag(&self, request: TagRequest) -> Answer {
        self.enqueue(|reply| Job::Tag(request, reply)).await
    }

    /// Runs `job` on `body`, in the lane that suits its size.
    pub async fn run(&self, body: Vec<u8>, job: impl FnOnce(&[u8]) -> Answer + Send + 'static) -> Answer {
        if body.len() <= SMALL {
            return self.enqueue(|reply| Job::Other(Box::new(move || job(&body)), reply)).await;
        }
        let turn = self.large.clone().acquire_owned().await.map_err(Refusal::our_fault)?;
        let pool = pool(self.queue.workers).map_err(Refusal::our_fault)?;
        let running = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            pool.install(move || job(&body))
        });
        running.await.map_err(Refusal::our_fault)?
    }

    async fn enqueue(&self, job: impl FnOnce(Reply) -> Job) -> Answer {
        let (reply, answer) = oneshot::channel();
        let ticket = self.tickets.clone();
        self.queue.busiest.fetch_max(Arc::strong_count(&ticket) - 1, Relaxed);
        self.small.send(job(reply)).ok();
        answer.await.map_err(|_| Refusal::our_fault("judou failed on this request; please report it"))?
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

fn work(jobs: Vec<Job>, model: &Arc<dyn Model>) {
    let (mut texts, mut others) = (Vec::new(), Vec::new());
    for job in jobs {
        match job {
            Job::Tag(request, reply) => texts.push((request, reply)),
            Job::Other(job, reply) => others.push((job, reply)),
        }
    }
    while let Some((leader, _)) = texts.first() {
        let settings = leader.settings();
        tag_together(texts.extract_if(.., |(request, _)| request.settings() == settings).collect(), model);
    }
    for (job, reply) in others {
        reply.send(job()).ok();
    }
}

/// Answers requests that have the same settings.
fn tag_together(jobs: Vec<(TagRequest, Reply)>, model: &Arc<dyn Model>) {
    let punctuator = jobs[0].0.punctuator(model);
    let texts: Vec<&str> = jobs.iter().map(|(request, _)| request.text.as_str()).collect();
    // If one text is malformed, each is read again alone, so that it alone is refused.
    let mut records = punctuator.annotate_batch(&texts).unwrap_or_default().into_iter();
    for (request, reply) in jobs {
        let record = records.next().map_or_else(|| punctuator.annotate(&request.text), Ok);
        reply.send(record.map_err(Refusal::from).and_then(|record| json(&record))).ok();
    }
}
