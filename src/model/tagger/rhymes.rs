//! Rhyme: a line of verse is likelier to end on a character that sounds like the line ends near it.
//!
//! The network does not learn this by itself. Here its opinions say where the other lines end, and
//! their sound corrects each gap. Where the likely ends do not rhyme, as in prose, nothing changes.

use super::patterns::known;
use crate::kernel::{Rows, math};
use crate::model::checkpoint::{Checkpoint, Writer};
use crate::model::weights::{Embeddings, Table};
use crate::model::{Error, Scores};
use crate::text::{Stop, Text, Vocabulary};

/// The length of a character's sound. The product of two sounds is how many times more often than
/// by chance their characters rhyme.
pub const SOUNDS: usize = 32;
/// What a gap can hold: no stop, a pause, or the end of a sentence.
pub const KINDS: usize = 3;
pub const CLUES: usize = 5;
/// For a pause and for an end, what each clue adds to its log-odds against no stop.
pub type Weights = [[f32; CLUES]; KINDS - 1];

/// A line end counts for less the farther off it is, and for nothing at this distance.
const REACH: usize = 128;
/// How much of a line end a pause is, since some of those rhyme too.
const PAUSE_WORTH: f32 = 0.3;
/// Less of a line end than this is not listened to, and a less likely stop is not corrected.
const FAINT_END: f32 = 0.03;
const FAINT_STOP: f32 = 0.002;
/// The mean log-odds of rhyme among nearby line ends at which a text starts to count as verse, and
/// at which it fully does.
const RHYMED: [f32; 2] = [0.06, 0.2];

const TABLE: &str = "rhymes";
const WEIGHTS: &str = "rhymes.clues";

pub fn kind_of(class: usize) -> usize {
    Stop::from_class(class).map_or(0, |stop| 1 + usize::from(stop.ends_sentence()))
}

fn by_kind(stop: &[f32; Stop::CLASSES]) -> [f32; KINDS] {
    let mut kinds = [1e-7; KINDS];
    stop.iter().enumerate().for_each(|(class, p)| kinds[kind_of(class)] += p);
    kinds
}

/// What is known about one open gap in rhymed text.
pub struct Hearing {
    pub gap: usize,
    pub clues: [f32; CLUES],
}

impl Hearing {
    pub fn correct(&self, weights: &Weights, stop: &[f32; Stop::CLASSES]) -> [f32; Stop::CLASSES] {
        let gain =
            |weights: [f32; CLUES]| weights.iter().zip(self.clues).map(|(w, clue)| w * clue).sum::<f32>();
        let [pause, end] = weights.map(|weights| gain(weights).clamp(-20.0, 20.0).exp());
        let weighed: [f32; Stop::CLASSES] =
            std::array::from_fn(|class| stop[class] * [1.0, pause, end][kind_of(class)]);
        let total: f32 = weighed.iter().sum();
        weighed.map(|p| p / total)
    }
}

/// A character after which a line may end.
struct Candidate {
    gap: usize,
    id: u16,
    sound: [f32; SOUNDS],
    /// How much of a line end it is.
    worth: f32,
}

impl Candidate {
    /// The mean of `value` over the line ends nearby, with one more that has the value `usual`.
    /// The same character is no rhyme, or prose would rhyme on its particles.
    fn mean_over(&self, ends: &[&Self], usual: f32, value: impl Fn(usize, &Self) -> f32) -> f32 {
        let first = ends.partition_point(|end| end.gap + REACH <= self.gap);
        let nearby = ends.iter().enumerate().skip(first).take_while(|(_, end)| end.gap < self.gap + REACH);
        let (mut sum, mut total) = (usual, 1.0);
        for (index, end) in nearby.filter(|(_, end)| end.id != self.id && end.gap.abs_diff(self.gap) > 1) {
            let nearness = 1.0 - end.gap.abs_diff(self.gap) as f32 / REACH as f32;
            let weight = end.worth * nearness * nearness;
            (sum, total) = (sum + weight * value(index, end), total + weight);
        }
        sum / total
    }

    /// The log-odds that it rhymes with the line ends nearby.
    fn rhyme(&self, ends: &[&Self]) -> f32 {
        self.mean_over(ends, 1.0, |_, end| math::dot(&self.sound, &end.sound)).ln()
    }
}

pub struct Rhymes {
    /// A row for each id of the vocabulary.
    pub sounds: Table,
    pub weights: Weights,
}

impl Rhymes {
    pub fn write(writer: &mut Writer, sounds: &Rows, weights: &Weights) {
        Table::write(writer, TABLE, sounds);
        writer.add(WEIGHTS, &[KINDS - 1, CLUES], weights.as_flattened());
    }

    /// A model that saw too little verse has no such tensors.
    pub fn read(checkpoint: &Checkpoint, vocabulary: &Vocabulary) -> Result<Option<Self>, Error> {
        let read = || {
            let weights = checkpoint.values::<f32>(WEIGHTS, Some(&[KINDS - 1, CLUES]))?;
            let sounds = Table::read(checkpoint, TABLE, vocabulary.size(), SOUNDS)?;
            Ok(Self { sounds, weights: std::array::from_fn(|kind| weights.as_chunks().0[kind]) })
        };
        checkpoint.has(WEIGHTS).then(read).transpose()
    }

    /// The gaps of `text` that rhyme has something to say about.
    pub fn listen(&self, vocabulary: &Vocabulary, text: &Text, scores: &[Scores]) -> Vec<Hearing> {
        let candidate = |(gap, scores): (usize, &Scores)| {
            let [_, pause, end] = by_kind(&known(text, gap).unwrap_or(scores.stop));
            (pause + end >= FAINT_STOP).then(|| {
                let (id, mut sound) = (vocabulary.id(text.chars[gap]), [0.0; SOUNDS]);
                self.sounds.copy_row(id.into(), &mut sound);
                Candidate { gap, id, sound, worth: end + PAUSE_WORTH * pause }
            })
        };
        let candidates: Vec<Candidate> = scores.iter().enumerate().filter_map(candidate).collect();
        let ends: Vec<&Candidate> =
            candidates.iter().filter(|candidate| candidate.worth >= FAINT_END).collect();
        let rhymes: Vec<f32> = ends.iter().map(|end| end.rhyme(&ends)).collect();
        let hear = |candidate: &Candidate| {
            let rhymed = candidate.mean_over(&ends, 0.0, |index, _| rhymes[index]);
            let trust = ((rhymed - RHYMED[0]) / (RHYMED[1] - RHYMED[0])).min(1.0);
            (trust > 0.0).then(|| {
                let (rhyme, [none, pause, end]) =
                    (candidate.rhyme(&ends), by_kind(&scores[candidate.gap].stop));
                // The network's own log-odds are clues too: it is too sure of itself on verse.
                let clues = [1.0, rhyme, rhyme.max(0.0), ((pause + end) / none).ln(), (end / pause).ln()];
                Hearing { gap: candidate.gap, clues: clues.map(|clue| trust * clue) }
            })
        };
        candidates.iter().filter(|candidate| known(text, candidate.gap).is_none()).filter_map(hear).collect()
    }

    /// Whether most of the line ends of `text` rhyme.
    pub fn is_rhymed(&self, vocabulary: &Vocabulary, text: &Text, scores: &[Scores]) -> bool {
        let hearings = self.listen(vocabulary, text, scores);
        let rhymed = hearings.iter().map(|hearing| hearing.clues[0] * scores[hearing.gap].pause());
        2.0 * rhymed.sum::<f32>() > scores.iter().map(Scores::pause).sum()
    }

    pub fn refine(&self, vocabulary: &Vocabulary, text: &Text, scores: &mut [Scores]) {
        for hearing in self.listen(vocabulary, text, scores) {
            let own = &mut scores[hearing.gap];
            own.stop = hearing.correct(&self.weights, &own.stop);
        }
    }
}
