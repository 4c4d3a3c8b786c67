//! Weighing what the layout suggests against what the model says.

use crate::model::Scores;
use crate::text::{Cue, Gap, Stop, Text};

/// What a cue adds to the log-odds of a pause, and to those of a pause being the end of a sentence.
fn weights(cue: Cue) -> (f32, f32) {
    match cue {
        Cue::Space => (3.0, 0.0),
        Cue::Honorific => (0.0, 0.0),
        Cue::Note => (1.0, 0.0),
        Cue::Circle => (5.0, 2.0),
        Cue::ShortLine => (5.0, 2.0),
        Cue::RaggedLine => (1.0, 0.0),
        Cue::FirstLine => (3.0, 2.0),
        Cue::Respect => (2.0, 1.0),
        Cue::Raised => (0.0, 0.0),
    }
}

/// Moves the probabilities of the stops at each gap of `text` that has a hint.
pub(crate) fn weigh(text: &Text, scores: &mut [Scores]) {
    for (gap, scores) in text.gaps.iter().zip(scores) {
        if let Gap::Hint(cue) = *gap {
            let (pause, sentence) = weights(cue);
            favour(&mut scores.stop[1..], sentence, |index| Stop::ALL[index].ends_sentence());
            favour(&mut scores.stop, pause, |class| class > 0);
        }
    }
}

/// Adds `weight` to the log-odds of the chosen probabilities against the others, and keeps their sum.
fn favour(probabilities: &mut [f32], weight: f32, is_chosen: impl Fn(usize) -> bool) {
    let before: f32 = probabilities.iter().sum();
    let chosen = probabilities.iter_mut().enumerate().filter(|(index, _)| is_chosen(*index));
    chosen.for_each(|(_, probability)| *probability *= weight.exp());
    let after: f32 = probabilities.iter().sum();
    if after > 0.0 {
        probabilities.iter_mut().for_each(|probability| *probability *= before / after);
    }
}
