//! Two taggers as one model. The small one answers for regular verse that it is sure of, both for other
//! verse, and the large one for prose.
//!
//! In prose nearly every sentence has a doubtful gap, so the small one could settle little of it.

use super::checkpoint::Checkpoint;
use super::tagger::Tagger;
use super::{Effort, Error, Info, Model, Scores};
use crate::text::{Gap, Mark, Text};

/// The lengths of a couplet in the usual metres. A poem's length is a multiple of one.
const COUPLETS: [usize; 3] = [8, 10, 14];
/// A text with one of these in every so many characters is not verse.
const PROSE_WORDS: [char; 8] = ['曰', '也', '矣', '焉', '之', '而', '其', '者'];
const PROSE_SPACING: usize = 16;
/// The most doubt that a poem may have for each character.
const TOLERATED_DOUBT: f32 = 0.03;
/// A toss-up between two kinds of stop, and one about a quotation or title mark, against one about
/// whether there is a stop at all.
const KIND_DOUBT: f32 = 0.1;
const PAIR_DOUBT: f32 = 0.2;
/// The small tagger's say in the stops of verse that both read.
const SMALL_SAY: f32 = 0.3;

pub struct Cascade {
    small: Tagger,
    large: Tagger,
}

impl Cascade {
    pub fn open(small: &Checkpoint, large: &Checkpoint) -> Result<Self, Error> {
        Ok(Self { small: Tagger::open(small)?, large: Tagger::open(large)? })
    }
}

/// For each text, the scores of `tagger` if it is `wanted`.
fn score_some(
    tagger: &Tagger,
    texts: &[&Text],
    wanted: impl Fn(usize) -> bool,
) -> Result<Vec<Option<Vec<Scores>>>, Error> {
    let chosen: Vec<usize> = (0..texts.len()).filter(|&index| wanted(index)).collect();
    let scores = tagger.score(&chosen.iter().map(|&index| texts[index]).collect::<Vec<_>>())?;
    let mut by_text = vec![None; texts.len()];
    chosen.into_iter().zip(scores).for_each(|(index, scores)| by_text[index] = Some(scores));
    Ok(by_text)
}

impl Model for Cascade {
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        let first = score_some(&self.small, texts, |i| may_be_regular(texts[i]))?;
        let is_settled = |i: usize| {
            first[i]
                .as_ref()
                .is_some_and(|scores| has_one_metre(texts[i], scores) && is_sure(texts[i], scores))
        };
        let large = score_some(&self.large, texts, |i| !is_settled(i))?;
        let is_verse = |(text, scores): (&&Text, &Option<Vec<Scores>>)| {
            scores.as_ref().is_some_and(|scores| may_be_verse(text) && self.large.is_rhymed(text, scores))
        };
        let verse: Vec<bool> = texts.iter().zip(&large).map(is_verse).collect();
        let later = score_some(&self.small, texts, |i| verse[i] && first[i].is_none())?;
        let small = first.into_iter().zip(later).map(|(first, later)| first.or(later));
        let answers = large.into_iter().zip(small).zip(verse).map(|readings| match readings {
            ((Some(large), Some(small)), true) => blend(large, &small),
            ((large, small), _) => large.or(small).expect("one of them has read each text"),
        });
        Ok(answers.collect())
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

fn may_be_verse(text: &Text) -> bool {
    text.chars.iter().filter(|c| PROSE_WORDS.contains(c)).count() * PROSE_SPACING < text.len()
}

fn may_be_regular(text: &Text) -> bool {
    text.context == (0, 0)
        && COUPLETS.iter().any(|&couplet| text.len().is_multiple_of(couplet))
        && may_be_verse(text)
}

fn blend(mut large: Vec<Scores>, small: &[Scores]) -> Vec<Scores> {
    for (large, small) in large.iter_mut().zip(small) {
        large.stop.iter_mut().zip(small.stop).for_each(|(own, other)| *own += SMALL_SAY * (other - *own));
    }
    large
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
