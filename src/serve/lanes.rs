//! Where requests are worked on, so that small ones are fast together and never wait for a large one.
//!
//! Small requests queue for one worker a core, which takes all the waiting texts into one call of
//! the model. Each large request gets threads of its own, and the system shares the cores out.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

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

type Reply = oneshot::Sender<Answer>;

enum Job {
    Tag(TagRequest, Reply),
    Other(Box<dyn FnOnce() -> Answer + Send>, Reply),
}

pub struct Lanes {
    small: Sender<Job>,
    large: Arc<Semaphore>,
    threads: usize,
    /// Each has one thread, so that the parallel code inside a small job stays on its worker.
    _workers: Vec<ThreadPool>,
}

impl Lanes {
    pub fn start(model: &Arc<dyn Model>) -> Result<Self, ThreadPoolBuildError> {
        let threads = rayon::current_num_threads();
        let (small, queue) = crossbeam_channel::unbounded();
        let start_worker = |_| {
            let (worker, model, queue) = (pool(1)?, model.clone(), queue.clone());
            worker.spawn(move || {
                while let Ok(job) = queue.recv() {
                    // A panic drops the replies of its jobs, which is answered as an error.
                    catch_unwind(AssertUnwindSafe(|| work(job, &queue, &model))).ok();
                }
            });
            Ok(worker)
        };
        let _workers = (0..threads).map(start_worker).collect::<Result<_, _>>()?;
        Ok(Self { small, large: Arc::new(Semaphore::new(LARGE_AT_ONCE)), threads, _workers })
    }

    /// Punctuates a small text, together with any others that are waiting.
    pub async fn tag(&self, request: TagRequest) -> Answer {
        self.queue(|reply| Job::Tag(request, reply)).await
    }

    /// Runs `job` on `body`, in the lane that suits its size.
    pub async fn run(&self, body: Vec<u8>, job: impl FnOnce(&[u8]) -> Answer + Send + 'static) -> Answer {
        if body.len() <= SMALL {
            return self.queue(|reply| Job::Other(Box::new(move || job(&body)), reply)).await;
        }
        let turn = self.large.clone().acquire_owned().await.map_err(Refusal::our_fault)?;
        let pool = pool(self.threads).map_err(Refusal::our_fault)?;
        let running = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            pool.install(move || job(&body))
        });
        running.await.map_err(Refusal::our_fault)?
    }

    async fn queue(&self, job: impl FnOnce(Reply) -> Job) -> Answer {
        let (reply, answer) = oneshot::channel();
        self.small.send(job(reply)).ok();
        answer.await.map_err(|_| Refusal::our_fault("judou failed on this request; please report it"))?
    }
}

fn pool(threads: usize) -> Result<ThreadPool, ThreadPoolBuildError> {
    ThreadPoolBuilder::new().num_threads(threads).build()
}

/// Does `first`, and with it the texts that wait behind it, up to the next job of another kind.
fn work(first: Job, queue: &Receiver<Job>, model: &Arc<dyn Model>) {
    let (mut texts, mut bytes, mut other) = (Vec::new(), 0, None);
    for job in std::iter::once(first).chain(queue.try_iter()) {
        match job {
            Job::Tag(request, reply) => {
                bytes += request.text.len();
                texts.push((request, reply));
            }
            Job::Other(job, reply) => other = Some((job, reply)),
        }
        if other.is_some() || bytes >= SMALL {
            break;
        }
    }
    while let Some((leader, _)) = texts.first() {
        let settings = leader.settings();
        tag_together(texts.extract_if(.., |(request, _)| request.settings() == settings).collect(), model);
    }
    if let Some((job, reply)) = other {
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
