//! Which marks an editor used, judged from a file and the book around it.

use std::ops::AddAssign;

use super::sample::{Cell, Sample};
use super::{Genre, Habits};
use crate::text::Stop::{self, Colon, Comma, Enumeration, Exclamation, Period, Question, Semicolon};

/// A file's own counts outweigh its book's once it has this many stops.
const BOOK_WORTH: f64 = 500.0;

/// How often a mark stood where the words call for it.
#[derive(Clone, Copy, Debug, Default)]
struct Cues {
    seen: usize,
    marked: usize,
}

impl Cues {
    fn add(&mut self, marked: bool) {
        self.seen += 1;
        self.marked += usize::from(marked);
    }

    /// The share marked, as if `worth` more cues had been marked at the rate `prior`.
    fn share(self, prior: f64, worth: f64) -> f64 {
        (self.marked as f64 + prior * worth) / (self.seen as f64 + worth)
    }
}

/// Counts of marks in a file or a book.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    stops: [usize; Stop::CLASSES],
    quotes: usize,
    titles: usize,
    /// Speech after 曰： and the like, and whether it is quoted.
    speeches: Cues,
    /// The names of the most cited classics, and whether they have title marks.
    classics: Cues,
    /// Sentences that end in 乎 and the like, and whether they have ？ or ！.
    questions: Cues,
    /// 矣, which ends a clause, and whether a stop follows it.
    endings: Cues,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.stops = std::array::from_fn(|class| self.stops[class] + other.stops[class]);
        self.quotes += other.quotes;
        self.titles += other.titles;
        for (own, more) in [
            (&mut self.speeches, other.speeches),
            (&mut self.classics, other.classics),
            (&mut self.questions, other.questions),
            (&mut self.endings, other.endings),
        ] {
            own.seen += more.seen;
            own.marked += more.marked;
        }
    }
}

impl Usage {
    pub fn of(sample: &Sample) -> Self {
        let mut usage = Self::default();
        let mut in_title = false;
        for (at, cell) in sample.cells.iter().enumerate() {
            let (marks, next) = (cell.marks(), sample.cells.get(at + 1));
            in_title |= marks.open_title;
            usage.quotes += usize::from(marks.open_quotes);
            usage.titles += usize::from(marks.open_title);
            match (cell.char(), marks.stop, next) {
                ('曰' | '云' | '道', Some(Colon), Some(next)) => {
                    usage.speeches.add(next.marks().open_quotes > 0)
                }
                ('乎' | '耶' | '欤' | '哉', Some(stop), _) if stop.ends_sentence() => {
                    usage.questions.add(stop != Period)
                }
                ('矣', stop, Some(next)) if !matches!(next.char(), '乎' | '哉' | '夫') => {
                    usage.endings.add(stop.is_some() || marks.close_quotes > 0)
                }
                (c, None, Some(next)) if names_a_classic(c, *next, &sample.cells[..at]) => {
                    usage.classics.add(in_title)
                }
                _ => {}
            }
            if let Some(stop) = marks.stop {
                usage.stops[stop as usize] += 1;
            }
            in_title &= !marks.close_title;
        }
        usage
    }

    fn total(&self) -> f64 {
        self.stops.iter().sum::<usize>() as f64
    }

    fn per_stop(&self, count: usize) -> f64 {
        count as f64 / self.total().max(1.0)
    }

    /// Whether the editor often left out a stop that the words demand.
    pub fn misses_stops(&self) -> bool {
        self.endings.share(1.0, 30.0) < 0.96
    }

    /// The habits of this file of `book`.
    pub fn habits(&self, book: &Self, genre: Genre) -> Habits {
        let share = |stop: Stop| {
            let own = Cues { seen: self.total() as usize, marked: self.stops[stop as usize] };
            own.share(book.per_stop(book.stops[stop as usize]), BOOK_WORTH)
        };
        let asks = self.questions.share(book.questions.share(1.0, 2.0), 3.0) >= 0.4;
        let mut habits = Habits::EXACT;
        let omits_questions = match genre {
            Genre::Prose => share(Question) < 0.002 || !asks,
            // Editors of verse who mark every question write ？ for 2% to 6% of their stops.
            _ => share(Question) < 0.015,
        };
        if omits_questions {
            habits.widen(&[Period], &[Question]);
        }
        if share(Exclamation) < 0.0015 {
            habits.widen(&[Period], &[Exclamation]);
        }
        if share(Comma) < 0.15 {
            habits.widen(&[Period], &Stop::ALL);
            if share(Enumeration) > 0.25 {
                habits.widen(&[Enumeration], &Stop::ALL);
            }
        }
        // Verse keeps its conventions: its editors have no use for the other pauses.
        if genre == Genre::Prose {
            let lacks =
                [(Semicolon, 0.003), (Colon, 0.005)].into_iter().filter(|&(stop, least)| share(stop) < least);
            lacks.for_each(|(stop, _)| habits.widen(&[Comma, Period], &[stop]));
            if share(Enumeration) < 0.004 {
                habits.widen(&[Comma], &[Enumeration]);
            }
            if share(Period) + share(Question) + share(Exclamation) < 0.14 {
                habits.widen(&[Comma], &[Period, Semicolon, Question, Exclamation]);
            }
        }
        let used = |count: usize, least: f64| f64::from(u8::from(book.per_stop(count) >= least));
        let (quotes, titles) = (used(book.quotes, 0.003), used(book.titles, 0.001));
        habits.quotes = quotes * self.speeches.share(book.speeches.share(quotes, 2.0), 2.0) >= 0.6;
        habits.titles = titles * self.classics.share(book.classics.share(titles, 2.0), 1.0) >= 0.72;
        // A chapter with none of the many titles that its length promises was not marked up.
        habits.titles &= self.titles > 0 || book.per_stop(book.titles) * self.total() < 6.0;
        habits
    }

    /// Narrows a file's habits for this one paragraph, which may have slipped past its editor.
    pub fn adjust(&self, mut habits: Habits) -> Habits {
        habits.quotes &= self.quotes > 0 || self.speeches.seen < 2;
        habits.titles &= self.titles > 0 || self.classics.seen == 0;
        if self.total() >= 8.0 && self.per_stop(self.stops[Period as usize]) > 0.9 {
            habits.widen(&[Period], &Stop::ALL);
        }
        habits
    }
}

fn names_a_classic(first: char, second: Cell, before: &[Cell]) -> bool {
    match (first, second.char()) {
        ('论', '语')
        | ('左' | '毛', '传')
        | ('史' | '礼', '记')
        | ('汉', '书')
        | ('尔', '雅')
        | ('孝', '经') => true,
        ('毛', '诗') | ('说', '文') | ('楚', '辞') | ('周', '易') => true,
        // After 有 or a name, 诗曰 brings in any poem; at the start of a sentence 书 and 易 are the classics.
        ('书' | '易', '曰' | '云') => {
            before.last().is_some_and(|cell| cell.stop().is_some_and(Stop::ends_sentence))
        }
        _ => false,
    }
}

impl Habits {
    /// Every mark means itself, and none is missing.
    pub const EXACT: Self = Self { readings: [1, 2, 4, 8, 16, 32, 64, 128], quotes: true, titles: true };

    fn widen(&mut self, written: &[Stop], meant: &[Stop]) {
        let bits = meant.iter().fold(0, |bits, &stop| bits | 1 << stop as usize);
        written.iter().for_each(|&stop| self.readings[stop as usize] |= bits);
    }

    /// Whether `written` may stand for `meant`.
    pub fn allows(&self, written: Stop, meant: Stop) -> bool {
        self.readings[written as usize] >> meant as usize & 1 == 1
    }

    /// Grows with the number of distinctions that the editor drew.
    pub(super) fn richness(&self) -> usize {
        let certain: u32 = self.readings.iter().map(|bits| bits.count_zeros()).sum();
        certain as usize + 4 * usize::from(self.quotes) + 3 * usize::from(self.titles)
    }
}
