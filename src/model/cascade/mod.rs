//! Two taggers as one model: a small one reads everything, and a large one rereads what is in doubt.

mod doubts;

use std::ops::Range;

use super::checkpoint::Checkpoint;
use super::tagger::outputs::{self, Logits};
use super::tagger::{Tagger, batches};
use super::{Effort, Error, Info, Model, Scores};
use crate::text::Text;

/// The large network's share in the logits where both have read. It is more accurate than either alone.
const LARGE_SHARE: f32 = 0.75;
/// At a cut the large network lacks context, so its share grows over this many characters.
const RAMP: f32 = 5.0;

pub struct Cascade {
    small: Tagger,
    large: Tagger,
}

impl Cascade {
    /// `large` borrows its vocabulary and word memory from `small`, so the two take the same inputs.
    pub fn open(small: &Checkpoint, large: &Checkpoint) -> Result<Self, Error> {
        let cascade = Self { small: Tagger::open(small)?, large: Tagger::open(large)? };
        let rows = |tagger: &Tagger| (tagger.vocabulary.size(), tagger.memory.pairs.count());
        if rows(&cascade.small) != rows(&cascade.large) {
            return Err(large.damaged("its embeddings do not fit those of the model that it borrows from"));
        }
        Ok(cascade)
    }
}

impl Model for Cascade {
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        self.score_with(texts, Effort::Usual)
    }

    fn score_with(&self, texts: &[&Text], effort: Effort) -> Result<Vec<Vec<Scores>>, Error> {
        let (cuts, inputs) = self.small.windows(texts);
        let mut logits = self.small.logits(&inputs);
        let mut scores = batches::join(texts.len(), &cuts, &logits, |row| outputs::scores(row));
        let is_verse: Vec<bool> =
            texts.iter().zip(&mut scores).map(|(text, scores)| self.small.refine(text, scores)).collect();

        let mut spans: Vec<(usize, Range<usize>)> = Vec::new();
        for (window, cut) in cuts.iter().enumerate() {
            let doubtful = match effort {
                Effort::Skim => return Ok(scores),
                Effort::Usual => doubts::spans(texts[cut.text], &scores[cut.text], cut, is_verse[cut.text]),
                Effort::Thorough => Vec::from_iter(Some(0..cut.read.len())),
            };
            spans.extend(doubtful.into_iter().map(|span| (window, span)));
        }
        let reread: Vec<_> = spans.iter().map(|(window, span)| &inputs[*window][span.clone()]).collect();
        let mut is_reread = vec![false; texts.len()];
        for ((window, span), second) in spans.iter().zip(self.large.logits(&reread)) {
            blend(&mut logits[*window], span, &second);
            is_reread[cuts[*window].text] = true;
        }

        for (text, blended) in batches::join(texts.len(), &cuts, &logits, |row| *row).iter().enumerate() {
            if is_reread[text] {
                scores[text] = blended.iter().map(|row| outputs::scores(row)).collect();
                self.large.refine(texts[text], &mut scores[text]);
            }
        }
        Ok(scores)
    }

    fn info(&self) -> &Info {
        self.large.info()
    }
}

/// Mixes the large network's logits for `span` into the small one's for the whole window.
fn blend(window: &mut [Logits], span: &Range<usize>, second: &[Logits]) {
    let len = window.len();
    for ((i, first), second) in span.clone().zip(&mut window[span.clone()]).zip(second) {
        let after_cut = if span.start == 0 { usize::MAX } else { i + 1 - span.start };
        let before_cut = if span.end == len { usize::MAX } else { span.end - 1 - i };
        let share = LARGE_SHARE * (after_cut.min(before_cut) as f32 / RAMP).min(1.0);
        first.iter_mut().zip(second).for_each(|(first, second)| *first += share * (second - *first));
    }
}
