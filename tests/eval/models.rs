//! Scoring a model, with one whose every answer is known.

use std::sync::Arc;

use judou::document::{Lines, ReadOptions};
use judou::eval::{Bootstrap, Evaluation, Gold, Kind, Rules, System};
use judou::model::{Error, Info, Model, Scores};
use judou::text::{Marks, Text};

use crate::Folder;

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
    let folder = Folder::with(text, "");
    Gold::read(&[folder.path().join("gold.txt")], &ReadOptions { lines, ..ReadOptions::default() }).0
}

fn evaluate(gold: &Gold) -> Evaluation<'_> {
    let mut done = 0;
    let system =
        System::from_model("toy", Arc::new(Particles(Info::default())), gold, |n| done += n).unwrap();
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
    let gold = read("甲之乙丙丁，\n戊己也庚辛。\n壬乎。癸子丑。", Lines::Verse);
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

#[test]
fn answers_stay_with_their_passages_across_batches_and_pieces() {
    let lines = (1..900).map(|n| format!("{}之，乙也。\n", "甲".repeat(n)));
    let gold = read(&(lines.collect::<String>() + &"甲之，乙丙也。".repeat(5000)), Lines::Paragraph);
    let evaluation = evaluate(&gold);
    assert_eq!(evaluation.metrics.overall.passages, 900);
    assert_eq!(evaluation.metrics.overall.systems[0].scores["mark"].value, 100.0);
}

#[test]
fn the_builtin_model_scores_as_its_tagged_output_does() {
    let bare = |line| Text::parse(line).chars.into_iter().chain(['\n']);
    let folder = Folder::with(crate::GOLD, "");
    folder.write("bare.txt", crate::GOLD.lines().flat_map(bare).collect::<String>());
    folder.write("predicted.txt", crate::stdout(&folder.judou("tag bare.txt --lines paragraph").success()));
    let systems =
        &folder.json("eval gold.txt --model builtin --predicted predicted.txt")["overall"]["systems"];
    assert_eq!(systems[0]["scores"], systems[1]["scores"]);
    assert!(crate::score(&systems[0], "break") > 60.0);
    assert_eq!(systems[0]["malformed"], 0);
}
