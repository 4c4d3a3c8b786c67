//! Leaving alone what an editor has finished.
//!
//! An editor who finished a text left out almost no pause, and one who marked it in patches left
//! out many. Each stop of theirs speaks for the first case, and each likely pause without one for
//! the second.

use std::ops::Range;

use crate::model::Scores;
use crate::text::{Gap, Marks, Stop, Text};

/// The share of the model's pauses that have no stop in a finished text, and in a patchy one.
const LEFT_OUT_IF_FINISHED: f32 = 0.01;
const LEFT_OUT_IF_PATCHY: f32 = 0.3;
/// A clause with these log-odds is a patch even in a finished text. One gap cannot reach them.
const PATCH: f32 = 4.0;
/// Each character of a clause beyond the usual longest adds these log-odds.
const LONGEST_CLAUSE: usize = 12;
const PER_CHARACTER: f32 = 0.4;
/// Old punctuation has a circle for every so many characters or fewer, and no clause beyond the second number.
const CIRCLED_CLAUSES: (usize, usize) = (9, 40);

/// Whether `text` is punctuated in the old way, with only 。 or 、 at every pause.
pub fn has_only_circles(text: &Text) -> bool {
    let circles =
        [Stop::Period, Stop::Enumeration].map(|stop| Marks { stop: Some(stop), ..Marks::default() });
    let mut marked = text.marks.iter().filter(|marks| **marks != Marks::default());
    let count = marked.clone().count();
    count >= 3 && count * CIRCLED_CLAUSES.0 >= text.len() && marked.all(|marks| circles.contains(marks))
}

/// The runs of characters that end at a stop of the text's own. A settled stop is one decision, and
/// says nothing of the gaps before it.
fn clauses(text: &Text) -> impl Iterator<Item = Range<usize>> {
    let ends = text.body().filter(|&i| text.marks[i].stop.is_some() && text.gaps[i] != Gap::Settled);
    ends.scan(text.body().start, |start, last| Some(std::mem::replace(start, last + 1)..last + 1))
}

/// The clauses that are to gain no stop.
pub fn finished_clauses(text: &Text, scores: &[Scores]) -> Vec<Range<usize>> {
    // The model has seen few such texts, and would read each circle as the end of a sentence.
    if has_only_circles(text) {
        return clauses(text).filter(|clause| clause.len() <= CIRCLED_CLAUSES.1).collect();
    }
    let patchiness = |clause: &Range<usize>| {
        let open = (clause.start..clause.end - 1).filter(|&i| text.gaps[i].is_open());
        let unmarked = |pause: f32, left_out: f32| 1.0 - pause + pause * left_out;
        let ratios = open
            .map(|i| scores[i].pause())
            .map(|pause| unmarked(pause, LEFT_OUT_IF_PATCHY) / unmarked(pause, LEFT_OUT_IF_FINISHED));
        ratios.map(f32::ln).sum::<f32>() + PER_CHARACTER * clause.len().saturating_sub(LONGEST_CLAUSE) as f32
    };
    let weighed: Vec<_> = clauses(text).map(|clause| (patchiness(&clause), clause)).collect();
    let per_stop = ((1.0 - LEFT_OUT_IF_PATCHY) / (1.0 - LEFT_OUT_IF_FINISHED)).ln();
    let is_patchy = weighed.iter().map(|(odds, _)| odds.min(PATCH) + per_stop).sum::<f32>() > 0.0;
    weighed.into_iter().filter(|(odds, _)| !is_patchy && *odds < PATCH).map(|(_, clause)| clause).collect()
}

/// Takes back each new pair that lies wholly in clauses which had their stops already.
pub fn withdraw_pairs(text: &Text, marks: &mut [Marks]) {
    let own = &text.marks;
    // For each character, how many before it stand in a clause that was not whole.
    let mut unfinished = vec![1; text.len()];
    let had_its_stops = |clause: &Range<usize>| clause.clone().all(|i| marks[i].stop == own[i].stop);
    clauses(text).filter(had_its_stops).for_each(|clause| unfinished[clause].fill(0));
    let before: Vec<u32> = (0..=text.len())
        .scan(0, |sum, i| Some(std::mem::replace(sum, *sum + unfinished.get(i).unwrap_or(&0))))
        .collect();
    let is_finished = |first: usize, last: usize| before[first] == before[last + 1];

    let (mut quotes, mut title) = (Vec::new(), None);
    for i in text.body() {
        quotes.extend((marks[i].open_quotes > own[i].open_quotes).then_some(i));
        title = title.or((marks[i].open_title && !own[i].open_title).then_some(i));
        if let Some(first) = title.take_if(|_| marks[i].close_title)
            && is_finished(first, i)
        {
            (marks[first].open_title, marks[i].close_title) = (false, false);
        }
        for _ in own[i].close_quotes..marks[i].close_quotes {
            if let Some(first) = quotes.pop().filter(|&first| is_finished(first, i)) {
                marks[first].open_quotes -= 1;
                marks[i].close_quotes -= 1;
                marks[i].stop_outside &= marks[i].close_quotes > 0;
            }
        }
    }
}
