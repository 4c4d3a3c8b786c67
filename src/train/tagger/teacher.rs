//! Learning from another model's probabilities.

use super::hints::Hints;
use crate::model::tagger::outputs::{self, CLOSING, LOGITS, STOP, YES_OR_NO};
use crate::model::{self, Model, Scores};
use crate::text::{Gap, Marks, Stop, Text};
use crate::train::corpus::{ALL_MARKS, Corpus};
use crate::train::sampler::Piece;

/// Characters that the teacher sees beyond each end of a piece, where the passage goes on.
const CONTEXT: usize = 16;

pub struct Teacher<'a> {
    model: &'a dyn Model,
    /// The marks that it can write. What it says about the others means nothing.
    pub marks: String,
    /// It has one stop for every pause, so the kind of stop is not learnt from it.
    finds_only_pauses: bool,
    knows_quotes: bool,
    knows_titles: bool,
}

impl<'a> Teacher<'a> {
    pub fn new(model: &'a dyn Model) -> Self {
        let marks = Some(&*model.info().marks).filter(|marks| !marks.is_empty()).unwrap_or(ALL_MARKS);
        Self {
            model,
            marks: marks.into(),
            finds_only_pauses: Stop::ALL.iter().filter(|stop| marks.contains(stop.glyph())).count() == 1,
            knows_quotes: marks.contains('「'),
            knows_titles: marks.contains('《'),
        }
    }

    /// What it says about each character of each piece, given the same hints as the student.
    pub fn ask<'b>(
        &self,
        corpus: &Corpus,
        pieces: impl Iterator<Item = (&'b Piece, &'b Hints)>,
    ) -> Result<Vec<Vec<Scores>>, model::Error> {
        let text = |(piece, hints): (&Piece, &Hints)| {
            let (passage, range) = (&corpus.passages[piece.passage].range, &piece.range);
            let context = (CONTEXT.min(range.start - passage.start), CONTEXT.min(passage.end - range.end));
            let chars = corpus.chars[range.start - context.0..range.end + context.1].to_vec();
            let (marks, gaps) = (vec![Marks::default(); chars.len()], vec![Gap::Free; chars.len()]);
            let mut text = Text { chars, marks, gaps, context, fragment: false };
            let body = text.body();
            text.marks[body.clone()].copy_from_slice(&hints.marks);
            text.gaps[body].copy_from_slice(&hints.gaps);
            text
        };
        let texts: Vec<_> = pieces.map(text).collect();
        let scores = self.model.score(&texts.iter().collect::<Vec<_>>())?;
        Ok(texts.iter().zip(scores).map(|(text, scores)| scores[text.body()].to_vec()).collect())
    }

    /// The cross-entropy of the student's `logits` with what the teacher `said`, and its gradient.
    /// Marks that were `shown` are not asked for.
    pub fn loss(&self, said: &Scores, shown: Marks, logits: &[f32]) -> (f32, [f32; LOGITS]) {
        let own = outputs::probabilities(logits);
        let (mut loss, mut gradient) = (0.0, [0.0; LOGITS]);
        let surprise = |wanted: f32, given: f32| -wanted * given.max(1e-9).ln();
        let either = |wanted: f32, given: f32| surprise(wanted, given) + surprise(1.0 - wanted, 1.0 - given);
        let mut choice = |first: usize, wanted: &[f32]| {
            for (index, &wanted) in (first..).zip(wanted) {
                loss += surprise(wanted, own[index]);
                gradient[index] = own[index] - wanted;
            }
        };
        if shown.stop.is_none() {
            let mut wanted = said.stop;
            if self.finds_only_pauses {
                let stops = &own[STOP][1..];
                let scale = said.pause() / stops.iter().sum::<f32>();
                wanted[1..].iter_mut().zip(stops).for_each(|(wanted, own)| *wanted = own * scale);
            }
            choice(STOP.start, &wanted);
        }
        if self.knows_quotes && shown.close_quotes == 0 {
            choice(CLOSING.start, &said.closing);
        }
        let questions = [
            (self.knows_quotes && shown.open_quotes == 0, said.open_quote),
            (self.knows_titles && !shown.open_title, said.open_title),
            (self.knows_titles && !shown.close_title, said.close_title),
        ];
        for (index, (_, wanted)) in YES_OR_NO.zip(questions).filter(|(_, (is_asked, _))| *is_asked) {
            loss += either(wanted, own[index]);
            gradient[index] = own[index] - wanted;
        }
        (loss, gradient)
    }
}
