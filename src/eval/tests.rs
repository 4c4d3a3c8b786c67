//! Scoring a model, with one whose every answer is known. The rest is tested through the program.

use std::sync::Arc;

use super::mistakes::Kind;
use super::{Bootstrap, Evaluation, Gold, Rules, System};
use crate::Punctuator;
use crate::document::{Lines, ReadOptions, find_files};
use crate::model::{Error, Info, Model, Scores};
use crate::text::{Marks, Text};

/// Goes by each character alone.
struct Particles(Info);

impl Model for Particles {
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        assert!(texts.iter().flat_map(|text| &text.marks).all(|&marks| marks == Marks::default()), "a leak");
        let scores = |c: &char| {
            Scores::of_stops(match c {
                '也' => [0.05, 0.0, 0.95, 0.0, 0.0, 0.0, 0.0, 0.0],
                '之' => [0.25, 0.75, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
                '乎' => [0.125, 0.0, 0.25, 0.0, 0.0, 0.0, 0.625, 0.0],
                _ => [0.99, 0.0, 0.01, 0.0, 0.0, 0.0, 0.0, 0.0],
            })
        };
        Ok(texts.iter().map(|text| text.chars.iter().map(scores).collect()).collect())
    }

    fn info(&self) -> &Info {
        &self.0
    }
}

fn read(text: &str, lines: Lines) -> Gold {
    let folder = tempfile::tempdir().unwrap();
    let paths = [folder.path().join("gold.txt")];
    std::fs::write(&paths[0], text).unwrap();
    Gold::read(find_files(&paths), &paths, &ReadOptions { lines, ..ReadOptions::default() }).0
}

fn evaluate(gold: &Gold) -> Evaluation<'_> {
    let mut done = 0;
    let system =
        System::from_model("toy", &Punctuator::new(Arc::new(Particles(Info::default()))), gold, |n| {
            done += n
        })
        .unwrap();
    assert_eq!(done, gold.characters());
    Evaluation::new(gold, vec![system], Bootstrap::default())
}

#[test]
fn calibration_compares_confidence_with_the_share_right() {
    let gold = read("甲之，乙之，丙之，丁之戊也。己也庚。", Lines::Paragraph);
    let figures = &evaluate(&gold).metrics.overall.systems[0];
    let bins: Vec<_> = figures.reliability.iter().map(|bin| (bin.from, bin.marks, bin.right)).collect();
    assert_eq!(bins, [(0.7, 4, 0.75), (0.9, 2, 0.5)]);
    // Four marks are off by nothing, and two by 0.45.
    assert!((figures.expected_calibration_error.unwrap() - 0.15).abs() < 1e-6);
}

#[test]
fn verse_pools_the_confidence_of_sentence_ends() {
    let mut gold = read("甲乎。乙。", Lines::Paragraph);
    let bin = |gold: &Gold| {
        let bin = &evaluate(gold).metrics.overall.systems[0].reliability[0];
        (bin.confidence, bin.right)
    };
    assert_eq!(bin(&gold), (0.625, 0.0));
    gold.rules = Rules { verse: true, ..Rules::default() };
    assert_eq!(bin(&gold), (0.875, 1.0));
}

#[test]
fn the_surest_mistakes_come_first_with_their_lines() {
    let gold = read("甲之乙丙丁，\n戊己也庚辛。\n壬乎。癸子丑。", Lines::Wrapped);
    let evaluation = evaluate(&gold);
    let mistakes: Vec<_> = evaluation.mistakes(0).collect();
    let found: Vec<_> = mistakes.iter().map(|m| (m.kind, m.line, m.position)).collect();
    let (missing, extra) = (Kind::Missing, Kind::Extra);
    assert_eq!(
        found,
        [(missing, 1, 5), (missing, 2, 10), (extra, 2, 8), (extra, 1, 2), (Kind::Confused, 3, 12)]
    );
    let first = &mistakes[0];
    assert_eq!([&first.before, &first.gold, &first.predicted], ["甲之乙丙丁", "，", ""]);
    assert_eq!(first.after, "戊己也庚辛。壬乎。癸子丑。");
}

#[cfg(feature = "train")]
#[test]
fn a_tally_of_marks_in_memory_agrees_with_one_of_a_file() {
    let line = "甲曰：「乙之，丙也。」丁之戊乎？己、《庚》也。";
    let (gold, text) = (read(line, Lines::Paragraph), Text::parse(line));
    let reading = &Punctuator::new(Arc::new(Particles(Info::default()))).read(&[&text.bare()]).unwrap()[0];
    let mut tally = super::Tally::default();
    tally.add(&text.marks, &reading.marks, Rules::default());
    let figures = &evaluate(&gold).metrics.overall.systems[0];
    assert_eq!(tally.scores().map(|(name, _)| (name, figures.scores[name].value)), tally.scores());
    assert_eq!(tally.break_f1(), 200.0 / 3.0);
}
