//! Weighing what the layout suggests against what the model says.
//!
//! A model that reads on past the end of a paragraph loses track of quotations. So it first looks at
//! a few characters around each suggested end, and then reads the paragraphs that this gives.

use std::borrow::Cow;
use std::ops::Range;

use crate::model::{Error, Model, Scores};
use crate::text::{Cue, Gap, Stop, Text};

/// The characters on each side of a gap by which the end of a paragraph is judged.
const REACH: usize = 7;
/// Spaces that come at least this often, and at most of which the model pauses, were typed for pauses.
const LONGEST_SPACED_CLAUSE: usize = 12;
/// What that adds to the log-odds of a stop at each of them.
const TYPED_FOR_PAUSES: f32 = 8.0;

/// What a cue adds to the log-odds, against no stop, of a stop within a sentence and of one that ends it.
///
/// `eval/layout.py fit` gives these.
fn weights(cue: Cue) -> (f32, f32) {
    match cue {
        Cue::Space => (1.7, 3.3),
        Cue::Honorific => (1.1, 2.4),
        Cue::Note => (1.5, 3.8),
        Cue::Circle => (4.0, 3.7),
        Cue::ShortLine => (0.0, 4.7),
        Cue::RaggedLine => (1.1, 3.0),
        Cue::FirstLine => (0.5, 3.8),
        Cue::Respect => (1.1, 2.7),
        Cue::Raised => (0.0, 1.4),
    }
}

/// The end of a paragraph inside a text.
struct End {
    last: usize,
    /// The probability that there is no stop after all.
    doubt: f32,
}

/// The model's scores for each text, with the hints of its layout weighed in.
pub(crate) fn score(model: &dyn Model, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
    let ends = paragraph_ends(model, texts)?;
    let parts: Vec<_> = texts.iter().zip(&ends).flat_map(|(text, ends)| paragraphs(text, ends)).collect();
    let mut scores = score_all(model, &parts)?;
    parts.iter().zip(&mut scores).for_each(|(part, scores)| weigh_all(part, scores));
    let mut parts = scores.into_iter();
    let join = |ends: Vec<End>| {
        let mut scores = parts.next().unwrap_or_default();
        scores.extend(parts.by_ref().take(ends.len()).flatten());
        ends.iter().for_each(|end| close(&mut scores[end.last], end.doubt));
        scores
    };
    Ok(ends.into_iter().map(join).collect())
}

fn score_all(model: &dyn Model, texts: &[Cow<Text>]) -> Result<Vec<Vec<Scores>>, Error> {
    if texts.is_empty() {
        return Ok(Vec::new());
    }
    model.score(&texts.iter().map(AsRef::as_ref).collect::<Vec<_>>())
}

/// For each text, those suggested ends of paragraphs at which a sentence ends, or probably does.
fn paragraph_ends(model: &dyn Model, texts: &[&Text]) -> Result<Vec<Vec<End>>, Error> {
    fn suggested(text: &Text) -> impl Iterator<Item = usize> {
        (0..text.len().saturating_sub(1)).filter(|&i| text.gaps[i].suggests_paragraph())
    }
    let probes = texts.iter().flat_map(|text| {
        let around = |i: usize| (i + 1).saturating_sub(REACH)..text.len().min(i + 1 + REACH);
        let unmarked = suggested(text).filter(|&i| text.marks[i].stop.is_none());
        unmarked.map(move |i| Cow::Owned(text.excerpt(around(i), i..i + 1)))
    });
    let mut answers = score_all(model, &probes.collect::<Vec<_>>())?.into_iter();
    let mut judge = |text: &Text, last: usize| {
        if let Some(stop) = text.marks[last].stop {
            return stop.ends_sentence().then_some(End { last, doubt: 0.0 });
        }
        let mut scores = answers.next()?[last.min(REACH - 1)];
        weigh(text.gaps[last], &mut scores);
        (sentence_end(&scores) > 0.5).then_some(End { last, doubt: scores.stop[0] })
    };
    Ok(texts.iter().map(|text| suggested(text).filter_map(|last| judge(text, last)).collect()).collect())
}

fn paragraphs<'a>(text: &'a Text, ends: &[End]) -> Vec<Cow<'a, Text>> {
    if ends.is_empty() {
        return vec![Cow::Borrowed(text)];
    }
    let paragraph = |whole: Range<usize>| {
        let body = text.body().start.max(whole.start)..text.body().end.min(whole.end);
        let fragment = text.fragment && whole.end == text.len();
        Cow::Owned(Text {
            fragment,
            ..text.excerpt(whole.clone(), if body.is_empty() { whole } else { body })
        })
    };
    let limits = || ends.iter().map(|end| end.last + 1);
    let (starts, limits) = ([0].into_iter().chain(limits()), limits().chain([text.len()]));
    starts.zip(limits).map(|(start, limit)| paragraph(start..limit)).collect()
}

fn sentence_end(scores: &Scores) -> f32 {
    Stop::ALL.iter().filter(|stop| stop.ends_sentence()).map(|&stop| scores.stop[stop as usize]).sum()
}

fn weigh_all(paragraph: &Text, scores: &mut [Scores]) {
    let spaces = paragraph.gaps.iter().zip(&*scores).filter(|(gap, _)| gap.is_space());
    let (count, pauses) = spaces.fold((0, 0.0), |sum, (_, scores)| (sum.0 + 1, sum.1 + scores.pause()));
    let are_typed_for_pauses =
        count >= 3 && (count + 1) * LONGEST_SPACED_CLAUSE >= paragraph.len() && pauses * 2.0 > count as f32;
    for (gap, scores) in paragraph.gaps.iter().zip(scores) {
        if are_typed_for_pauses && gap.is_space() {
            favour(scores, (TYPED_FOR_PAUSES, TYPED_FOR_PAUSES));
        } else {
            weigh(*gap, scores);
        }
    }
}

fn weigh(gap: Gap, scores: &mut Scores) {
    if let Gap::Hint(cue) = gap {
        favour(scores, weights(cue));
    }
}

fn favour(scores: &mut Scores, (within, end): (f32, f32)) {
    for stop in Stop::ALL {
        scores.stop[stop as usize] *= if stop.ends_sentence() { end.exp() } else { within.exp() };
    }
    let total: f32 = scores.stop.iter().sum();
    scores.stop.iter_mut().for_each(|probability| *probability /= total);
}

/// Leaves only the stops that can end a paragraph, and the `doubt` that one ends here.
fn close(scores: &mut Scores, doubt: f32) {
    // A model may have ruled them all out.
    scores.stop[Stop::Period as usize] += f32::EPSILON;
    let scale = (1.0 - doubt) / sentence_end(scores);
    for stop in Stop::ALL {
        scores.stop[stop as usize] *= if stop.ends_sentence() { scale } else { 0.0 };
    }
    scores.stop[0] = doubt;
}
