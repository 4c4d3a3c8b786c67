//! The library's records as tuples, in the order of the fields in `judou/_records.py`.

use judou::check::{self, Edition};
use judou::punctuator::Punctuated;

pub type Annotated = (String, Vec<Mark>, Vec<RemovedMark>);
type Mark = (char, usize, usize, usize, f64, Option<char>, f64);
type RemovedMark = (String, usize, usize);
pub type Finding = (&'static str, usize, usize, usize, f64, String, String, String, String);
pub type Difference = (Finding, &'static str, usize, usize);

pub fn annotated(record: Punctuated) -> Annotated {
    let (mut last_byte, mut output_char) = (0, 0);
    let marks = record.placed(0).map(|(byte, new)| {
        output_char += record.text[last_byte..byte].chars().count();
        last_byte = byte;
        let (confidence, second) = (widen(new.confidence), widen(new.runner_up_confidence));
        (new.mark, new.char, output_char, new.line, confidence, new.runner_up, second)
    });
    let marks = marks.collect();
    (record.text, marks, record.removed.into_iter().map(|old| (old.mark, old.char, old.line)).collect())
}

pub fn finding(finding: check::Finding) -> Finding {
    let check::Finding { kind, char, line, column, confidence, before, found, suggested, after, .. } =
        finding;
    (kind.name(), char, line, column, widen(confidence), before, found, suggested, after)
}

pub fn difference(difference: check::Difference) -> Difference {
    let prefers = match difference.prefers {
        Edition::This => "this",
        Edition::Other => "other",
    };
    (finding(difference.finding), prefers, difference.other_line, difference.other_column)
}

/// Keeps 0.9 from printing as 0.8999999761581421.
fn widen(probability: f32) -> f64 {
    probability.to_string().parse().expect("a float reads back")
}
