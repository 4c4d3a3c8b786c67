//! Two taggers as one model: a small one for regular verse that it is sure of, and a large one for the rest.
//!
//! In prose nearly every sentence has a doubtful gap, so reading it with both would save nothing.

use super::checkpoint::Checkpoint;
use super::tagger::Tagger;
use super::{Effort, Error, Info, Model, Scores};
use crate::text::{Gap, Mark, Text};

/// The lengths of a couplet in the usual metres. A poem's length is a multiple of one.
const COUPLETS: [usize; 3] = [8, 10, 14];
/// A text with one of these in every so many characters has such a length by chance.
const PROSE_WORDS: [char; 8] = ['曰', '也', '矣', '焉', '之', '而', '其', '者'];
const PROSE_SPACING: usize = 16;
/// The most doubt that a poem may have for each character.
const TOLERATED_DOUBT: f32 = 0.015;
/// A toss-up between two kinds of stop, and one about a quotation or title mark, against one about
/// whether there is a stop at all.
const KIND_DOUBT: f32 = 0.1;
const PAIR_DOUBT: f32 = 0.2;

pub struct Cascade {
    small: Tagger,
    large: Tagger,
}

impl Cascade {
    pub fn open(small: &Checkpoint, large: &Checkpoint) -> Result<Self, Error> {
        Ok(Self { small: Tagger::open(small)?, large: Tagger::open(large)? })
    }
}

impl Model for Cascade {
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        let poems: Vec<_> = texts.iter().copied().filter(|text| may_be_poem(text)).collect();
        let mut readings = self.small.score(&poems)?.into_iter();
        let settle = |text: &&Text| {
            let scores = may_be_poem(text).then(|| readings.next())??;
            (has_one_metre(text, &scores) && is_sure(text, &scores)).then_some(scores)
        };
        let settled: Vec<_> = texts.iter().map(settle).collect();

        let rest = texts.iter().zip(&settled).filter(|(_, scores)| scores.is_none()).map(|(text, _)| *text);
        let mut rest = self.large.score(&rest.collect::<Vec<_>>())?.into_iter();
        Ok(settled.into_iter().filter_map(|scores| scores.or_else(|| rest.next())).collect())
    }

    fn score_with(&self, texts: &[&Text], effort: Effort) -> Result<Vec<Vec<Scores>>, Error> {
        match effort {
            Effort::Skim => self.small.score(texts),
            Effort::Usual => self.score(texts),
            Effort::Thorough => self.large.score(texts),
        }
    }

    fn info(&self) -> &Info {
        self.large.info()
    }
}

fn may_be_poem(text: &Text) -> bool {
    text.context == (0, 0)
        && COUPLETS.iter().any(|&couplet| text.len().is_multiple_of(couplet))
        && text.chars.iter().filter(|c| PROSE_WORDS.contains(c)).count() * PROSE_SPACING < text.len()
}

/// The probability of a stop after character `i`, given what is known of the gap.
fn pause(text: &Text, i: usize, scores: &Scores) -> f32 {
    match text.gaps[i] {
        _ if text.marks[i].stop.is_some() => 1.0,
        Gap::Pause => 1.0,
        Gap::Settled => 0.0,
        Gap::Free | Gap::Hint(_) => scores.pause(),
    }
}

fn has_one_metre(text: &Text, scores: &[Scores]) -> bool {
    let ends_line = |i: usize| pause(text, i, &scores[i]) > 0.5;
    let lines = COUPLETS.map(|couplet| couplet / 2);
    lines.iter().any(|&line| (0..text.len()).all(|i| ends_line(i) == (i + 1).is_multiple_of(line)))
}

fn is_sure(text: &Text, scores: &[Scores]) -> bool {
    let doubts = scores.iter().enumerate().map(|(i, scores)| doubt(text, i, scores));
    doubts.sum::<f32>() <= TOLERATED_DOUBT * text.len() as f32
}

/// How likely a second reading is to change the marks of character `i`.
fn doubt(text: &Text, i: usize, scores: &Scores) -> f32 {
    // 1 for even odds. It falls steeply, since only near-even odds are often overturned.
    let evenness = |probability: f32| (4.0 * probability * (1.0 - probability)).powi(4);
    let pairs = [Mark::OpenQuote, Mark::CloseQuote, Mark::OpenTitle, Mark::CloseTitle];
    let of_pairs = PAIR_DOUBT * pairs.map(|mark| evenness(scores.confidence(mark))).iter().sum::<f32>();
    if text.marks[i].stop.is_some() {
        return of_pairs;
    }
    let two_likeliest = |[first, second]: [f32; 2], &p: &f32| [first.max(p), second.max(first.min(p))];
    let [first, second] = scores.stop[1..].iter().fold([f32::MIN_POSITIVE, 0.0], two_likeliest);
    let pause = pause(text, i, scores);
    of_pairs + evenness(pause) + KIND_DOUBT * pause * evenness(first / (first + second))
}
