//! Which parts of a text are worth a second reading. The numbers were chosen on development books.

use std::ops::Range;

use crate::model::Scores;
use crate::model::tagger::batches::Cut;
use crate::text::{Gap, Mark, Stop, Text};

/// A toss-up between two kinds of stop, and one about a quotation or title mark, against one about
/// whether there is a stop at all.
const KIND_DOUBT: f32 = 0.1;
const PAIR_DOUBT: f32 = 0.2;

/// Only near-even odds are often overturned, so doubt is their evenness to this power.
const SHARPNESS: i32 = 4;

/// The doubt a character that repays rereading prose, verse, and verse whose lines are of one length.
const PROSE_PRICE: f32 = 0.027;
const VERSE_PRICE: f32 = 0.001;
const METRE_PRICE: f32 = 0.015;

/// What it costs to cut prose: anywhere, inside a clause, inside a sentence, and near a doubt.
const ANY_CUT: f32 = 0.2;
const CLAUSE_CUT: f32 = 8.5;
const SENTENCE_CUT: f32 = 1.0;
const CUT_NEAR_DOUBT: f32 = 0.2;
const NEAR: usize = 3;

/// The spans of a window to reread, counted from its start. `scores` are those of the whole text.
pub fn spans(text: &Text, scores: &[Scores], cut: &Cut, is_verse: bool) -> Vec<Range<usize>> {
    let counts = |i: usize| cut.kept.contains(&i) && text.body().contains(&i);
    let doubts: Vec<f32> =
        cut.read.clone().map(|i| if counts(i) { doubt(text, i, &scores[i]) } else { 0.0 }).collect();
    let scores = &scores[cut.read.clone()];
    if !is_verse {
        return dearest_spans(&doubts, &cut_costs(scores));
    }
    // The lines of a poem explain each other, so it is reread whole or not at all.
    let price = if has_one_metre(scores) { METRE_PRICE } else { VERSE_PRICE };
    Vec::from_iter((doubts.iter().sum::<f32>() > price * doubts.len() as f32).then_some(0..doubts.len()))
}

/// 1 for even odds, and 0 for a certainty.
fn evenness(probability: f32) -> f32 {
    4.0 * probability * (1.0 - probability)
}

/// How likely a second reading is to change the marks of character `i`.
fn doubt(text: &Text, i: usize, scores: &Scores) -> f32 {
    let pairs = [Mark::OpenQuote, Mark::CloseQuote, Mark::OpenTitle, Mark::CloseTitle];
    let of_pairs =
        PAIR_DOUBT * pairs.map(|mark| evenness(scores.confidence(mark)).powi(SHARPNESS)).iter().sum::<f32>();
    if text.marks[i].stop.is_some() || text.gaps[i] == Gap::Settled {
        return of_pairs;
    }
    let pause = if text.gaps[i] == Gap::Pause { 1.0 } else { scores.pause() };
    let two_likeliest = |[first, second]: [f32; 2], &p: &f32| [first.max(p), second.max(first.min(p))];
    let [first, second] = scores.stop[1..].iter().fold([f32::MIN_POSITIVE, 0.0], two_likeliest);
    of_pairs
        + evenness(pause).powi(SHARPNESS)
        + KIND_DOUBT * pause * evenness(first / (first + second)).powi(SHARPNESS)
}

fn has_one_metre(scores: &[Scores]) -> bool {
    let mut lengths = scores.split_inclusive(|scores| scores.pause() > 0.5).map(<[_]>::len);
    lengths.next().is_some_and(|first| lengths.all(|len| len == first))
}

/// For each gap, what a span loses by starting or ending there.
fn cut_costs(scores: &[Scores]) -> Vec<f32> {
    let cost = |(i, own): (usize, &Scores)| {
        let ends = Stop::ALL.iter().filter(|stop| stop.ends_sentence());
        let end: f32 = ends.map(|&stop| own.stop[stop as usize]).sum();
        let nearby = scores[i.saturating_sub(NEAR)..i].iter().chain(scores[i + 1..].iter().take(NEAR));
        let near_doubt: f32 = nearby.map(|scores| evenness(scores.pause())).sum();
        ANY_CUT + CLAUSE_CUT * own.stop[0] + SENTENCE_CUT * (1.0 - end) + CUT_NEAR_DOUBT * near_doubt
    };
    let mut costs: Vec<f32> = scores.iter().enumerate().map(cost).collect();
    costs.last_mut().into_iter().for_each(|last| *last = 0.0);
    costs
}

/// The spans whose doubts most exceed their price and the cost of their cuts, by Viterbi search.
fn dearest_spans(doubts: &[f32], cut_costs: &[f32]) -> Vec<Range<usize>> {
    // How much better the best choice so far is if it ends inside a span than if it ends outside one.
    let mut lead = 0.0;
    let lead_at = |(doubt, &cost): (&f32, &f32)| {
        let before_cut = lead + doubt - PROSE_PRICE;
        lead = f32::clamp(before_cut, -cost, cost);
        before_cut
    };
    let leads: Vec<f32> = doubts.iter().zip(cut_costs).map(lead_at).collect();

    let (mut spans, mut end) = (Vec::new(), None);
    for (i, (&lead, &cost)) in leads.iter().zip(cut_costs).enumerate().rev() {
        if lead > cost {
            end.get_or_insert(i + 1);
        } else if lead < -cost {
            spans.extend(end.take().map(|end| i + 1..end));
        }
    }
    spans.extend(end.map(|end| 0..end));
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sentences of ten characters, each with one gap of the given odds of a comma.
    fn spans_of(commas: &[f32], is_verse: bool) -> Vec<(usize, usize)> {
        let gap = |comma: f32, period: f32| {
            Scores::of_stops([1.0 - comma - period, comma, period, 0.0, 0.0, 0.0, 0.0, 0.0])
        };
        let mut scores = vec![gap(0.0, 0.0); 10 * commas.len()];
        for (sentence, &comma) in scores.chunks_mut(10).zip(commas) {
            (sentence[4], sentence[9]) = (gap(comma, 0.0), gap(0.0, 1.0));
        }
        let text = Text::parse(&"之".repeat(scores.len()));
        let cut = Cut { text: 0, read: 0..text.len(), kept: 0..text.len() };
        spans(&text, &scores, &cut, is_verse).iter().map(|span| (span.start, span.end)).collect()
    }

    #[test]
    fn prose_is_reread_by_the_sentence() {
        assert_eq!(spans_of(&[1.0, 0.0, 1.0], false), []);
        assert_eq!(spans_of(&[0.5, 0.0, 0.0, 0.5, 0.4, 0.0], false), [(30, 50), (0, 10)]);
    }

    #[test]
    fn a_poem_is_reread_whole_or_not_at_all() {
        assert_eq!(spans_of(&[1.0, 1.0, 0.8, 1.0], true), []);
        assert_eq!(spans_of(&[1.0, 0.0, 0.8, 1.0], true), [(0, 40)]);
    }
}
