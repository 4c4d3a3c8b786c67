//! The CRF baseline: a linear chain over neighbouring characters, run by the crfs crate.

use bytes::Bytes;
use crfs::Attribute;
use sha2::{Digest, Sha256};

use crate::model::checkpoint::{Checkpoint, Writer};
use crate::model::{Error, Info, Model, Scores};
use crate::text::{Stop, Text, Vocabulary};

pub const KIND: &str = "crf";
const WEIGHTS: &str = "crfsuite";
const DIGEST: &str = "crfsuite.sha256";
/// How many characters on each side of a character are its features.
pub(crate) const REACH: usize = 2;

pub struct Crf {
    name: String,
    /// A model in CRFsuite's format, whose labels are the numbers of [`Stop::class`].
    weights: Bytes,
    vocabulary: Vocabulary,
    info: Info,
}

impl Crf {
    pub fn open(checkpoint: &Checkpoint) -> Result<Self, Error> {
        let weights = checkpoint.bytes::<u8>(WEIGHTS, None)?;
        // crfs trusts the offsets in its format, and panics on a damaged one.
        if checkpoint.bytes::<u8>(DIGEST, None)?[..] != Sha256::digest(&weights)[..] {
            return Err(checkpoint.damaged("the weights do not match their checksum"));
        }
        let (name, info) = (checkpoint.name.clone(), checkpoint.info.clone());
        Ok(Self { name, weights, vocabulary: checkpoint.vocabulary()?, info })
    }

    fn tag(&self, texts: &[&Text]) -> std::io::Result<Vec<Vec<Scores>>> {
        let model = crfs::Model::new(&self.weights)?;
        let tagger = model.tagger()?;
        let certain = |label: &str| {
            crate::model::certain(Stop::ALL.into_iter().find(|&stop| label.parse() == Ok(stop as usize)))
        };
        let tag = |text: &&Text| {
            Ok(tagger.tag(&features(&self.vocabulary, &text.chars))?.into_iter().map(certain).collect())
        };
        texts.iter().map(tag).collect()
    }
}

impl Model for Crf {
    /// crfs gives the best path alone, so every probability is 0 or 1.
    fn score(&self, texts: &[&Text]) -> Result<Vec<Vec<Scores>>, Error> {
        self.tag(texts).map_err(|error| Error::Damaged { name: self.name.clone(), reason: error.to_string() })
    }

    fn info(&self) -> &Info {
        &self.info
    }
}

/// For each character, the characters and the pairs of characters within [`REACH`] of it.
pub(crate) fn features(vocabulary: &Vocabulary, chars: &[char]) -> Vec<Vec<Attribute>> {
    let edge = [Vocabulary::EDGE; REACH];
    let ids: Vec<u16> = edge.into_iter().chain(chars.iter().map(|&c| vocabulary.id(c))).chain(edge).collect();
    let around = |window: &[u16]| {
        let singles = window.iter().enumerate().map(|(place, id)| format!("{place}:{id}"));
        let pairs =
            window.windows(2).enumerate().map(|(place, ids)| format!("{place}:{}:{}", ids[0], ids[1]));
        singles.chain(pairs).map(Attribute::from).collect()
    };
    ids.windows(2 * REACH + 1).map(around).collect()
}

/// The tensors of a checkpoint that holds a trained CRFsuite model.
pub(crate) fn tensors(vocabulary: &Vocabulary, weights: &[u8]) -> Writer {
    let mut writer = Writer::default();
    let digest = Sha256::digest(weights);
    writer.add_vocabulary(vocabulary);
    writer.add(WEIGHTS, &[weights.len()], weights);
    writer.add(DIGEST, &[digest.len()], &digest[..]);
    writer
}

/// The number of weights in a CRFsuite model: the third word of the chunk whose place is the eighth of the file.
pub(crate) fn count_weights(weights: &[u8]) -> usize {
    let word = |place: usize| bytemuck::pod_read_unaligned::<u32>(&weights[place..][..4]).to_le() as usize;
    word(word(28) + 8)
}
