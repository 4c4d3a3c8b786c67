//! A model whose answers are known, and ways to run the program.
#![allow(dead_code, reason = "each suite uses its own share")]

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use assert_cmd::Command;
use judou::document::{Document, Form, ReadOptions};
use judou::model::{self, Info, Model, Scores};
use judou::punctuator::{InsertedMark, Punctuator};
use judou::text::{Gap, Mark, QuoteStyle, Stop, Text};
use proptest::test_runner::{Config, RngSeed};

/// Writes ，after 兮, 。after 也, ：「 after 曰, ？」 after 乎, and 《》 around 論語.
#[derive(Default)]
pub struct Rules {
    info: Info,
    /// The number of calls, and the most characters in one.
    pub calls: AtomicUsize,
    pub largest_call: AtomicUsize,
}

impl Model for Rules {
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, model::Error> {
        self.calls.fetch_add(1, Ordering::Relaxed);
        self.largest_call.fetch_max(texts.iter().map(|text| text.len()).sum(), Ordering::Relaxed);
        Ok(texts.iter().map(|text| (0..text.len()).map(|i| scores_at(&text.chars, i)).collect()).collect())
    }

    fn info(&self) -> &Info {
        &self.info
    }
}

fn scores_at(chars: &[char], i: usize) -> Scores {
    let stop = match chars[i] {
        '兮' => Some(Stop::Comma),
        '也' => Some(Stop::Period),
        '曰' => Some(Stop::Colon),
        '乎' => Some(Stop::Question),
        _ => None,
    };
    // Elsewhere it is so sure that no hint of the layout makes a stop.
    let doubt = if stop.is_some() { 1.0 } else { 0.01 };
    let mut scores = Scores::of_stops([0.2, 0.06, 0.04, 0.0, 0.0, 0.0, 0.0, 0.0].map(|p| p * doubt));
    scores.stop[Stop::class(stop)] += 1.0 - 0.3 * doubt;
    let likely = |is_so: bool| if is_so { 0.9 } else { 0.0 };
    scores.open_quote = likely(i > 0 && chars[i - 1] == '曰');
    scores.closing = [1.0 - likely(chars[i] == '乎'), likely(chars[i] == '乎'), 0.0, 0.0];
    scores.open_title = likely(chars[i..].starts_with(&['論', '語']));
    scores.close_title = likely(chars[..=i].ends_with(&['論', '語']));
    scores
}

pub fn rules() -> Punctuator {
    Punctuator::new(Arc::new(Rules::default()))
}

pub fn in_form(form: Form) -> ReadOptions {
    ReadOptions { form: Some(form), ..ReadOptions::default() }
}

/// `source` punctuated by [`Rules`].
pub fn by_rules(source: &str, form: Form) -> String {
    rules().with_options(in_form(form)).punctuate(source).unwrap()
}

/// The passages as the model sees them: `/` is a pause, `¦` the likely end of a paragraph, `_` a settled gap,
/// and `注:` begins a note.
pub fn outline(source: &str, options: &ReadOptions) -> Vec<String> {
    let document = Document::read(source.as_bytes(), None, options).unwrap();
    let outlines = document.passages().iter().map(|passage| {
        let text = &passage.text;
        let mut line = String::from(if passage.is_note { "注:" } else { "" });
        let mut depth = 0;
        for i in 0..text.len() {
            line.extend(text.marks[i].before().map(|mark| mark.glyph(QuoteStyle::Corner, &mut depth)));
            line.push(text.chars[i]);
            line.extend(text.marks[i].after().map(|mark| mark.glyph(QuoteStyle::Corner, &mut depth)));
            match text.gaps[i] {
                Gap::Pause if i + 1 < text.len() => line.push('/'),
                Gap::Settled => line.push('_'),
                gap if gap.suggests_paragraph() && i + 1 < text.len() => line.push('¦'),
                _ => {}
            }
        }
        line
    });
    outlines.collect()
}

pub fn read(source: &str) -> Vec<String> {
    outline(source, &ReadOptions::default())
}

pub fn without_marks(text: &str) -> String {
    text.chars().filter(|&c| Mark::from_char(c).is_none()).collect()
}

/// `input` with the marks written in, by their byte offsets and by their character offsets alike.
pub fn apply(input: &str, marks: &[InsertedMark]) -> String {
    let (mut output, mut from, mut chars, mut line) = (String::new(), 0, 0, 1);
    for mark in marks {
        let between = &input[from..mark.byte];
        chars += between.chars().count();
        line += between.replace("\r\n", "\n").matches(['\n', '\r']).count();
        assert_eq!((mark.char, mark.line), (chars, line));
        output.push_str(between);
        output.push(mark.mark);
        from = mark.byte;
    }
    output + &input[from..]
}

pub fn judou() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_judou"));
    command.arg("tag");
    command
}

/// What the program prints for `input` on standard input.
pub fn tag(args: &[&str], input: impl Into<Vec<u8>>) -> String {
    let run = judou().args(args).write_stdin(input).assert().success();
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

/// The one line that the program prints as it fails with `code`.
pub fn complaint(command: &mut Command, code: i32) -> String {
    let message = String::from_utf8(command.assert().code(code).get_output().stderr.clone()).unwrap();
    assert_eq!(message.lines().count(), 1, "{message}");
    message
}

/// The opening of 桃花源記.
pub const PROSE: [&str; 3] = [
    "晉太元中武陵人捕魚為業緣溪行忘路之遠近忽逢桃花林夾岸數百步中無雜樹芳草鮮美落英繽紛漁人甚異之復前行欲窮其林",
    "林盡水源便得一山山有小口彷彿若有光便捨船從口入初極狹纔通人復行數十步豁然開朗土地平曠屋舍儼然有良田美池桑竹之屬",
    "見漁人乃大驚問所從來具答之便要還家設酒殺雞作食村中聞有此人咸來問訊自云先世避秦時亂率妻子邑人來此絕境不復出焉遂與外人間隔",
];

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
