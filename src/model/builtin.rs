//! The two models built into the program, read in place.

use bytes::Bytes;

use super::Error;
use super::checkpoint::Checkpoint;

pub fn fast() -> Result<Checkpoint, Error> {
    static FILE: &[u8] = include_bytes!("../../checkpoints/fast.safetensors");
    Checkpoint::unverified("the built-in model fast", Bytes::from_static(FILE))
}

pub fn best() -> Result<Checkpoint, Error> {
    static FILE: &[u8] = include_bytes!("../../checkpoints/best.safetensors");
    Checkpoint::unverified("the built-in model best", Bytes::from_static(FILE))?.borrowing_from(fast()?)
}
