//! The CRFs of judou 0.1, which hold a model in CRFsuite's format. The crfs crate runs them.

use bytes::Bytes;
use crfs::Attribute;
use sha2::{Digest, Sha256};

use crate::model::checkpoint::Checkpoint;
use crate::model::{Error, Scores};
use crate::text::{Stop, Vocabulary};

const WEIGHTS: &str = "crfsuite";
const DIGEST: &str = "crfsuite.sha256";
/// How many characters on each side of a character are its features.
const REACH: usize = 2;

pub struct Suite {
    name: String,
    /// Its labels are the numbers of [`Stop::class`].
    weights: Bytes,
}

impl Suite {
    /// The model in `checkpoint`, if that is of this kind.
    pub fn read(checkpoint: &Checkpoint) -> Result<Option<Self>, Error> {
        if !checkpoint.has(WEIGHTS) {
            return Ok(None);
        }
        let weights = checkpoint.bytes::<u8>(WEIGHTS, None)?;
        // crfs trusts the offsets in its format, and panics on a damaged one.
        if checkpoint.bytes::<u8>(DIGEST, None)?[..] != Sha256::digest(&weights)[..] {
            return Err(checkpoint.damaged("the weights do not match their checksum"));
        }
        Ok(Some(Self { name: checkpoint.name.clone(), weights }))
    }

    /// crfs gives the best path alone, so every probability is 0 or 1.
    pub fn score(&self, texts: impl Iterator<Item = Vec<u16>>) -> Result<Vec<Vec<Scores>>, Error> {
        let damaged =
            |error: std::io::Error| Error::Damaged { name: self.name.clone(), reason: error.to_string() };
        let model = crfs::Model::new(&self.weights).map_err(damaged)?;
        let tagger = model.tagger().map_err(damaged)?;
        let certain = |label: &str| {
            crate::model::certain(Stop::ALL.into_iter().find(|&stop| label.parse() == Ok(stop as usize)))
        };
        let tag = |ids: Vec<u16>| Ok(tagger.tag(&features(&ids))?.into_iter().map(certain).collect());
        texts.map(tag).collect::<Result<_, _>>().map_err(damaged)
    }
}

/// For each character, the characters and the pairs of characters within [`REACH`] of it.
fn features(ids: &[u16]) -> Vec<Vec<Attribute>> {
    let edge = [Vocabulary::EDGE; REACH];
    let around = |window: &[u16]| {
        let singles = window.iter().enumerate().map(|(place, id)| format!("{place}:{id}"));
        let pairs =
            window.windows(2).enumerate().map(|(place, ids)| format!("{place}:{}:{}", ids[0], ids[1]));
        singles.chain(pairs).map(Attribute::from).collect()
    };
    [&edge, ids, &edge].concat().windows(2 * REACH + 1).map(around).collect()
}
