//! Reads on the calling thread, scores on every core, and writes in order on one more.

use std::io::Read;
use std::path::Path;
use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::batch::{LARGEST, SMALLEST};
use super::record::Marking;
use super::{Error, Punctuator};
use crate::document::{self, Event, ReadOptions, Section};

/// A batch also ends at this much source, or this many sections, however little of it is text.
const BATCH_BYTES: usize = 256 << 10;
const BATCH_ITEMS: usize = 512;

/// What the writer is given, in the order of the input.
pub(super) enum Item {
    Section(Section, Marking),
    /// An input has ended, well or badly.
    End(Result<(), document::Error>),
    /// Nothing more is ready, so what has been written should be seen.
    Idle,
}

type Batch = Vec<Item>;
type Reply = Result<Batch, Error>;

/// The reader's end of the pipeline.
pub(super) struct Feed<'a> {
    options: &'a ReadOptions,
    batch: Batch,
    characters: usize,
    bytes: usize,
    dispatch: &'a mut dyn FnMut(Batch) -> bool,
    /// False once the writer has given up.
    pub is_wanted: bool,
}

impl Feed<'_> {
    /// Feeds one input. A `live` one may wait for its answers, so no batch is held back for it.
    pub fn input(&mut self, input: impl Read, name: Option<&Path>, live: bool) {
        let result = document::stream(input, name, self.options, &mut |event| {
            match event {
                Event::Section(section) => self.section(section),
                Event::Waiting if live => self.share_out(),
                Event::Waiting => {}
            }
            self.is_wanted
        });
        self.end(result);
    }

    pub fn end(&mut self, result: Result<(), document::Error>) {
        self.batch.push(Item::End(result));
        if self.batch.len() >= BATCH_ITEMS {
            self.share_out();
        }
    }

    fn section(&mut self, section: Section) {
        self.characters += section.characters();
        self.bytes += section.source.len();
        self.batch.push(Item::Section(section, Marking::default()));
        // One batch is held back, to be shared out if the input ends.
        if self.characters >= 2 * LARGEST {
            self.send_first(LARGEST);
        }
        if self.bytes >= BATCH_BYTES {
            self.share_out();
        }
    }

    /// Sends what is in hand, a batch for each core.
    fn share_out(&mut self) {
        let whole = self.characters;
        while self.characters >= 2 * SMALLEST {
            self.send_first(whole.div_ceil(rayon::current_num_threads()).max(SMALLEST));
        }
        self.send_first(usize::MAX);
    }

    /// Sends what is left in ever smaller batches, so that the cores finish together.
    fn finish(&mut self) {
        while self.characters >= 2 * SMALLEST {
            self.send_first((self.characters / (2 * rayon::current_num_threads())).max(SMALLEST));
        }
        self.send_first(usize::MAX);
    }

    /// Sends the items that hold the first so many `characters`.
    fn send_first(&mut self, characters: usize) {
        let (mut taken, mut count) = (0, 0);
        while taken < characters && count < self.batch.len() {
            if let Item::Section(section, _) = &self.batch[count] {
                taken += section.characters();
                self.characters -= section.characters();
                self.bytes -= section.source.len();
            }
            count += 1;
        }
        let batch: Batch = self.batch.drain(..count).collect();
        if !batch.is_empty() && self.is_wanted {
            self.is_wanted = (self.dispatch)(batch);
        }
    }
}

impl Punctuator {
    /// Passes what `read` feeds in through the model to `write`, whose first error stops both.
    pub(super) fn pipeline(
        &self,
        read: impl FnOnce(&mut Feed),
        write: impl FnMut(Item) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        // Threads of its own: the reader blocks, which would stall a pool that the caller is part of.
        thread::scope(|scope| {
            let (jobs, queue) = unbounded::<(Batch, Sender<Reply>)>();
            let (order, replies) = unbounded();
            let (written, receipts) = unbounded();
            let writer = scope.spawn(move || write_in_order(&replies, &written, write));
            let (mut workers, mut in_flight) = (0, 0);
            let mut dispatch = |batch| {
                // One poem needs one worker, and not the start of rayon's pool.
                let threads = if workers == 0 { 1 } else { rayon::current_num_threads() };
                if workers < threads {
                    workers += 1;
                    let queue = queue.clone();
                    scope.spawn(move || {
                        queue.iter().for_each(|(batch, reply)| drop(reply.send(self.mark_batch(batch))))
                    });
                }
                let (reply, answer) = bounded(1);
                in_flight += 1;
                if in_flight > 3 * threads && receipts.recv().is_ok() {
                    in_flight -= 1;
                }
                order.send(answer).is_ok() && jobs.send((batch, reply)).is_ok()
            };
            let options = &self.options;
            let mut feed = Feed {
                options,
                batch: Vec::new(),
                characters: 0,
                bytes: 0,
                dispatch: &mut dispatch,
                is_wanted: true,
            };
            read(&mut feed);
            feed.finish();
            drop((jobs, order));
            writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn mark_batch(&self, mut batch: Batch) -> Reply {
        let sections = batch
            .iter()
            .filter_map(|item| if let Item::Section(section, _) = item { Some(section) } else { None });
        let mut marks = self.mark_sections(sections)?.into_iter();
        for item in &mut batch {
            if let Item::Section(_, slot) = item {
                *slot = marks.next().unwrap_or_default();
            }
        }
        Ok(batch)
    }
}

fn write_in_order(
    replies: &Receiver<Receiver<Reply>>,
    written: &Sender<()>,
    mut write: impl FnMut(Item) -> Result<(), Error>,
) -> Result<(), Error> {
    // A reply is only missing if its worker panicked, which the scope passes on.
    for batch in replies.iter().map_while(|reply| reply.recv().ok()) {
        batch?.into_iter().chain([Item::Idle]).try_for_each(&mut write)?;
        written.send(()).ok();
    }
    Ok(())
}
