//! Where two editions of a text differ in their marks, and which the model prefers.

use serde::Serialize;

use super::checker::Checker;
use super::dispute::{Dispute, Side};
use super::error::Error;
use super::fault::is_punctuated;
use super::finding::Finding;
use super::probe::{self, Probe, View};
use crate::document::Document;
use crate::model::Effort;
use crate::proofread::align;

/// Editions share at least this much of the shorter one.
const RELATED: f32 = 0.1;

/// One of two editions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Edition {
    /// The one that is being checked.
    This,
    /// The one that it is compared with.
    Other,
}

/// A place where two editions have the same words and different marks.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// It suggests the other edition's marks, and its confidence is that those are the right ones.
    #[serde(flatten)]
    pub finding: Finding,
    pub prefers: Edition,
    /// The same place in the other edition.
    pub other_line: usize,
    pub other_column: usize,
    pub other_byte: usize,
}

/// What two editions share, and where they differ.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The length of each edition, marks apart.
    pub characters: usize,
    pub other_characters: usize,
    /// How many of those stand side by side, variant readings included.
    pub shared: usize,
    /// Those where the other edition is likeliest to be right come first.
    pub differences: Vec<Difference>,
}

impl Checker {
    /// Compares `text` with another edition, whatever their paragraphs, script and variant readings.
    /// Every difference is listed, unless a threshold has been set.
    ///
    /// ```
    /// use judou::check::{Checker, Edition};
    ///
    /// let checker = Checker::new(judou::Punctuator::builtin()?);
    /// let comparison = checker.compare("欲窮千里，目更上一層樓。", "欲穷千里目，更上一层楼。")?;
    /// let difference = &comparison.differences[0];
    /// assert_eq!((&*difference.finding.suggested, difference.prefers), ("目，", Edition::Other));
    /// # Ok::<(), judou::check::Error>(())
    /// ```
    pub fn compare(&self, text: &str, other: &str) -> Result<Comparison, Error> {
        self.compare_documents(&self.punctuator.document(text)?, &self.punctuator.document(other)?)
    }

    /// The same for two files that have been read, in any forms.
    ///
    /// ```
    /// use judou::document::{Document, Form, ReadOptions};
    ///
    /// let read = |source: &str, form| Document::parse(source.into(), form, &ReadOptions::default());
    /// let this = read("白日依山盡，黃河入海流。", Form::Plain)?;
    /// let other = read(r#"{"text": "白日依山盡，黃河入海，流。"}"#, Form::Json)?;
    /// let checker = judou::check::Checker::new(judou::Punctuator::builtin()?);
    /// let comparison = checker.compare_documents(&this, &other)?;
    /// assert_eq!((comparison.shared, comparison.differences[0].other_column), (10, 21));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn compare_documents(&self, document: &Document, other: &Document) -> Result<Comparison, Error> {
        Ok(self.compare_volumes(&[document], other)?.remove(0))
    }

    /// Compares an edition that comes in several files, with a result for each.
    pub(crate) fn compare_volumes(
        &self,
        volumes: &[&Document],
        other: &Document,
    ) -> Result<Vec<Comparison>, Error> {
        let (this, that) = (Side::new(&self.punctuator, volumes), Side::new(&self.punctuator, &[other]));
        let twins = align::twins(&this.chain.chars, &that.chain.chars);
        let other_characters = that.chain.chars.len();
        let nothing = Comparison { characters: 0, other_characters, shared: 0, differences: Vec::new() };
        let mut comparisons = vec![nothing; volumes.len()];
        for (at, twin) in twins.iter().enumerate() {
            let comparison = &mut comparisons[this.volumes[this.chain.locate(at).0]];
            comparison.characters += 1;
            comparison.shared += usize::from(twin.is_some());
        }
        if twins.iter().flatten().count() as f32 <= RELATED * twins.len().min(other_characters) as f32 {
            return Err(Error::Unrelated);
        }
        if [&this, &that].iter().any(|side| !side.subjects.iter().any(|subject| is_punctuated(subject.text)))
        {
            return Err(Error::Unpunctuated);
        }

        let disputes = Dispute::all(&self.punctuator, [&this, &that], &twins);
        let texts: Vec<_> = this.subjects.iter().map(|subject| subject.text).collect();
        let probes: Vec<Probe> = disputes.iter().map(Dispute::probe).collect();
        let scores = probe::ask(&self.punctuator, &texts, &probes, View::Bare, Effort::Usual)?;
        for ((dispute, probe), scores) in disputes.iter().zip(&probes).zip(scores) {
            let remedy = dispute.remedy(&self.punctuator, &scores);
            if self.threshold.is_some_and(|threshold| remedy.confidence < threshold) {
                continue;
            }
            let (volume, position) = (this.volumes[probe.text], other.position(dispute.other_byte()));
            comparisons[volume].differences.push(Difference {
                finding: remedy.finding(volumes[volume], &this.passages[probe.text]),
                prefers: if remedy.confidence > 0.5 { Edition::Other } else { Edition::This },
                other_line: position.line,
                other_column: position.column,
                other_byte: position.byte,
            });
        }
        for comparison in &mut comparisons {
            comparison.differences.sort_by(|a, b| a.finding.by_rank(&b.finding));
        }
        Ok(comparisons)
    }
}
