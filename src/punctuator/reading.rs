//! The one path from texts to marks: cut, score, decode.

use std::borrow::Cow;
use std::sync::atomic::Ordering;

use super::words::Words;
use super::{Error, Punctuator, Quotes, batch};
use crate::decode::{self, Palette};
use crate::document::Passage;
use crate::model::Scores;
use crate::text::pieces::{self, Piece};
use crate::text::{Gap, Mark, Marks, QuoteStyle, Text};

/// What a model makes of one [`Text`], for each of its characters.
#[derive(Clone, Debug)]
pub struct Reading {
    pub scores: Vec<Scores>,
    /// The new marks, and those of the text that stay.
    pub marks: Vec<Marks>,
}

impl Punctuator {
    /// Scores and decodes texts that are parsed already, on every core if there is enough to share.
    ///
    /// ```
    /// use judou::text::{Stop, Text};
    ///
    /// let readings = judou::Punctuator::builtin()?.read(&[&Text::parse("白日依山盡黃河入海流")])?;
    /// assert_eq!(readings[0].marks[4].stop, Some(Stop::Comma));
    /// assert!(readings[0].scores[4].pause() > 0.9);
    /// # Ok::<(), judou::punctuator::Error>(())
    /// ```
    pub fn read(&self, texts: &[&Text]) -> Result<Vec<Reading>, Error> {
        let join = |pieces: &[Piece], readings: Vec<Reading>| {
            let (scores, marks): (Vec<_>, Vec<_>) =
                readings.into_iter().map(|reading| (reading.scores, reading.marks)).unzip();
            Reading { scores: pieces::join(pieces, scores), marks: pieces::join(pieces, marks) }
        };
        in_pieces(texts, |batch| self.read_here(batch), join)
    }

    /// The model's scores for the texts as they stand, with the layout's hints weighed in.
    pub(crate) fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        in_pieces(texts, |batch| self.score_here(batch), pieces::join)
    }

    /// Reads pieces in one call of the model, on this thread.
    pub(super) fn read_here(&self, pieces: &[&Text]) -> Result<Vec<Reading>, Error> {
        let prepared: Vec<_> = pieces.iter().map(|piece| self.prepare(piece)).collect();
        let scores = self.score_here(&prepared.iter().map(AsRef::as_ref).collect::<Vec<_>>())?;
        let read = |((piece, prepared), scores): ((&&Text, Cow<Text>), Vec<Scores>)| Reading {
            marks: self.decode_piece(piece, &prepared, &scores),
            scores,
        };
        Ok(pieces.iter().zip(prepared).zip(scores).map(read).collect())
    }

    fn score_here(&self, pieces: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        if self.cancel.as_ref().is_some_and(|cancel| cancel.load(Ordering::Relaxed)) {
            return Err(Error::Cancelled);
        }
        Ok(decode::score(&*self.model, pieces)?)
    }

    /// The text as the model is to see it: without the marks that go, and with its words closed.
    pub(crate) fn prepare<'a>(&self, text: &'a Text) -> Cow<'a, Text> {
        let mut text = self.existing.apply(text);
        if !self.words.is_empty() {
            for (i, _) in self.words.inside(&text).into_iter().enumerate().filter(|(_, inside)| *inside) {
                if text.marks[i].stop.is_none() {
                    text.to_mut().gaps[i] = Gap::Settled;
                }
            }
        }
        text
    }

    fn decode_piece(&self, piece: &Text, prepared: &Text, scores: &[Scores]) -> Vec<Marks> {
        let mut thresholds = self.model.info().thresholds.clone();
        if self.existing.fixes_pauses(piece) {
            thresholds.pause = f32::INFINITY;
        }
        decode::decode_with(prepared, scores, &thresholds, self.palette())
    }

    pub(super) fn palette(&self) -> Palette {
        Palette::new(self.marks, self.forbidden, &self.model.info().marks)
    }

    /// Whether the options and the model's training let it write `mark`.
    pub(crate) fn allows(&self, mark: Mark) -> bool {
        self.palette().has(mark)
    }

    /// Whether house style forbids `mark`.
    pub(crate) fn forbids(&self, mark: Mark) -> bool {
        self.forbidden.has(mark)
    }

    pub(crate) fn words(&self) -> &Words {
        &self.words
    }

    /// The glyphs that the options ask for, if they do.
    pub(crate) fn quotes(&self) -> Option<QuoteStyle> {
        match self.quotes {
            Quotes::Auto => None,
            Quotes::Corner => Some(QuoteStyle::Corner),
            Quotes::Curly => Some(QuoteStyle::Curly),
        }
    }

    pub(crate) fn quote_style(&self, passage: &Passage) -> QuoteStyle {
        self.quotes().unwrap_or(passage.quote_style())
    }
}

/// Runs `work` on batches of the pieces of `texts`, and has `join` make one result for each text.
fn in_pieces<T: Send>(
    texts: &[&Text],
    work: impl Fn(&[&Text]) -> Result<Vec<T>, Error> + Sync,
    join: impl Fn(&[Piece], Vec<T>) -> T,
) -> Result<Vec<T>, Error> {
    let by_text: Vec<_> = texts.iter().map(|text| pieces::cut(text)).collect();
    let all: Vec<&Text> = by_text.iter().flatten().map(|piece| &*piece.text).collect();
    let mut results = batch::map(&all, |piece| piece.len(), work)?.into_iter();
    Ok(by_text.iter().map(|pieces| join(pieces, results.by_ref().take(pieces.len()).collect())).collect())
}
