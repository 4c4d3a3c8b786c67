//! Checking a text, and applying the findings.

use serde::Serialize;

use super::error::Error;
use super::fault::Subject;
use super::finding::{Finding, Remedy};
use super::slips::{self, Slip};
use super::{pairs, stops};
use crate::document::{Document, splice};
use crate::proofread::written::Written;
use crate::punctuator::{self, Punctuator};
use crate::text::Text;

/// Findings are listed when they are more likely faults than not.
pub const DEFAULT_THRESHOLD: f32 = 0.5;

/// A text with its findings applied, from [`Checker::fix`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fixed {
    pub text: String,
    /// Their places are those of the text as it was.
    pub findings: Vec<Finding>,
}

/// Proofreads punctuated texts. Cheap to clone, and safe to share between threads.
#[derive(Clone)]
pub struct Checker {
    pub(super) punctuator: Punctuator,
    pub(super) threshold: Option<f32>,
}

impl Checker {
    /// The model, the house style and the way to read a string are those of `punctuator`.
    ///
    /// ```
    /// let checker = judou::check::Checker::new(judou::Punctuator::builtin()?.with_never("！")?);
    /// assert_eq!(checker.fix("白日依山盡，黃河入海流！")?.text, "白日依山盡，黃河入海流。");
    /// # Ok::<(), judou::check::Error>(())
    /// ```
    pub fn new(punctuator: Punctuator) -> Self {
        Self { punctuator, threshold: None }
    }

    /// Lists and applies the findings whose confidence is at least `threshold`.
    ///
    /// ```
    /// let certain = judou::check::Checker::new(judou::Punctuator::builtin()?).with_threshold(1.0)?;
    /// assert_eq!(certain.check("白日依山盡，，黃河入海，流。")?.len(), 1);
    /// # Ok::<(), judou::check::Error>(())
    /// ```
    pub fn with_threshold(self, threshold: f32) -> Result<Self, Error> {
        if (0.0..=1.0).contains(&threshold) {
            Ok(Self { threshold: Some(threshold), ..self })
        } else {
            Err(Error::Threshold(threshold))
        }
    }

    /// The findings in `text`, surest first.
    ///
    /// ```
    /// let checker = judou::check::Checker::new(judou::Punctuator::builtin()?);
    /// let unclosed = &checker.check("客問曰：「山中何有？")?[0];
    /// assert_eq!((unclosed.column, &*unclosed.suggested), (5, "「山中何有？」"));
    /// # Ok::<(), judou::check::Error>(())
    /// ```
    pub fn check(&self, text: &str) -> Result<Vec<Finding>, Error> {
        self.check_document(&self.punctuator.document(text)?)
    }

    /// The findings in each text. Much faster than a loop over short ones.
    ///
    /// ```
    /// let checker = judou::check::Checker::new(judou::Punctuator::builtin()?);
    /// let findings = checker.check_batch(&["白日依山盡，黃河入海流。", "白日依山盡，，黃河入海流。"])?;
    /// assert_eq!((findings[0].len(), findings[1][0].kind), (0, judou::check::Kind::Doubled));
    /// # Ok::<(), judou::check::Error>(())
    /// ```
    pub fn check_batch(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vec<Finding>>, Error> {
        let documents = texts.iter().map(|text| self.punctuator.document(text.as_ref()));
        let documents = documents.collect::<Result<Vec<_>, _>>()?;
        let reviews = self.review(&documents.iter().collect::<Vec<_>>())?;
        Ok(reviews.iter().map(Review::findings).collect())
    }

    /// The findings in a file that has been read, surest first.
    ///
    /// ```
    /// use judou::document::{Document, Form, ReadOptions};
    ///
    /// let xml = "<text><p>白日依山盡，<lb/>黃河入海，流。</p></text>".to_owned();
    /// let document = Document::parse(xml, Form::Xml, &ReadOptions::default())?;
    /// let checker = judou::check::Checker::new(judou::Punctuator::builtin()?);
    /// assert_eq!(checker.check_document(&document)?[0].column, 25);
    /// assert!(checker.fix_document(&document)?.text.contains("<lb/>黃河入海流。"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn check_document(&self, document: &Document) -> Result<Vec<Finding>, Error> {
        Ok(self.review(&[document])?[0].findings())
    }

    /// `text` with its findings applied. Nothing but marks changes.
    ///
    /// ```
    /// let checker = judou::check::Checker::new(judou::Punctuator::builtin()?);
    /// assert_eq!(checker.fix("客問曰：「山中何有？”")?.text, "客問曰：「山中何有？」");
    /// # Ok::<(), judou::check::Error>(())
    /// ```
    pub fn fix(&self, text: &str) -> Result<Fixed, Error> {
        self.fix_document(&self.punctuator.document(text)?)
    }

    /// The source of `document` with its findings applied. [`check_document`](Self::check_document) has an example.
    pub fn fix_document(&self, document: &Document) -> Result<Fixed, Error> {
        let review = &self.review(&[document])?[0];
        Ok(Fixed { text: review.fixed_source(), findings: review.findings() })
    }

    /// The stops that the model faults in each text of one edition, in reading order.
    pub(crate) fn slips(&self, texts: &[&Text]) -> Result<Vec<Vec<Slip>>, punctuator::Error> {
        slips::find(&self.punctuator, &Subject::of_edition(&self.punctuator, texts), self.bar())
    }

    fn bar(&self) -> f32 {
        self.threshold.unwrap_or(DEFAULT_THRESHOLD)
    }

    /// Finds every kind of fault. The model is asked about all the documents together.
    pub(crate) fn review<'a>(&self, documents: &[&'a Document]) -> Result<Vec<Review<'a>>, Error> {
        let editions: Vec<Vec<Written>> =
            documents.iter().map(|document| document.passages().iter().map(Written::new).collect()).collect();
        let stops = stops::remedies(&self.punctuator, &editions, self.bar())?;
        let pairs = pairs::remedies(&self.punctuator, &editions)?;
        let mut remedies = stops.into_iter().zip(pairs).map(|(stops, pairs)| [stops, pairs].concat());
        let review = |(&document, passages): (&&'a Document, Vec<Written<'a>>)| Review {
            document,
            passages: passages.into_iter().zip(&mut remedies).collect(),
        };
        Ok(documents.iter().zip(editions).map(review).collect())
    }
}

/// What is to be mended in each passage of a document.
pub(crate) struct Review<'a> {
    document: &'a Document,
    passages: Vec<(Written<'a>, Vec<Remedy>)>,
}

impl Review<'_> {
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (written, remedies) in &self.passages {
            findings.extend(remedies.iter().map(|remedy| remedy.finding(self.document, written)));
        }
        findings.sort_by(Finding::by_rank);
        findings
    }

    /// How many of the findings have a remedy.
    #[cfg(feature = "cli")]
    pub fn mendable(&self) -> usize {
        self.remedies().filter(|remedy| !remedy.edits.is_empty()).count()
    }

    fn remedies(&self) -> impl Iterator<Item = &Remedy> {
        self.passages.iter().flat_map(|(_, remedies)| remedies)
    }

    pub fn fixed_source(&self) -> String {
        splice(self.document.source(), 0, self.remedies().flat_map(|remedy| remedy.edits.clone()).collect())
    }
}
