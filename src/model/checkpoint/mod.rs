//! The model file: one safetensors file whose metadata holds a format version and an [`Info`].

mod writer;

use std::ops::Range;
use std::path::Path;

use bytes::Bytes;
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::{Deserialize, Serialize};
pub use writer::Writer;

use super::{Error, Info};
use crate::text::Vocabulary;

/// Format 2 adds the checksum and the loan to format 1, and format 3 adds factored maps.
const FORMAT_VERSION: u32 = 3;
/// Added to the name of a factored map, this names the map that comes before it.
pub const NARROWING: &str = ".narrowing";
/// The name of the finished model in a training folder or a Hugging Face repository.
pub const FILE_NAME: &str = "model.safetensors";
// One key only: safetensors writes several in no fixed order, and a run must be repeatable.
const METADATA_KEY: &str = "judou";
const VOCABULARY: &str = "vocabulary";
/// The CRC-32 of every other byte of the file.
const CHECKSUM: &str = "checksum";

#[derive(Deserialize)]
struct Version {
    format_version: u32,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format_version: u32,
    info: Info,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    borrows: Option<Loan>,
}

/// The file, in the same folder, that holds the tensors which this one lacks.
#[derive(Clone, Serialize, Deserialize)]
struct Loan {
    file: String,
    checksum: u32,
}

/// A number type that a checkpoint can hold.
pub trait Element: bytemuck::Pod {
    const DTYPE: Dtype;
}

impl Element for f32 {
    const DTYPE: Dtype = Dtype::F32;
}

impl Element for u32 {
    const DTYPE: Dtype = Dtype::U32;
}

impl Element for i8 {
    const DTYPE: Dtype = Dtype::I8;
}

impl Element for u8 {
    const DTYPE: Dtype = Dtype::U8;
}

/// An opened model file. Tensors are views of its bytes.
pub struct Checkpoint {
    pub name: String,
    pub info: Info,
    file: Bytes,
    index: Metadata,
    /// Where the tensors begin in `file`.
    start: usize,
    loan: Option<Loan>,
    lender: Option<Box<Checkpoint>>,
}

impl Checkpoint {
    /// Opens a file, and the one beside it that it borrows from.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let read = |path: &Path| {
            let bytes = std::fs::read(path).map_err(|cause| Error::Io { path: path.into(), cause })?;
            Self::from_bytes(&path.display().to_string(), bytes.into())
        };
        let checkpoint = read(path)?;
        match checkpoint.loan.as_ref().and_then(|loan| Path::new(&loan.file).file_name()) {
            Some(file) if path.with_file_name(file).is_file() => {
                let lender = read(&path.with_file_name(file))?;
                checkpoint.borrowing_from(lender)
            }
            _ => Ok(checkpoint),
        }
    }

    /// `name` is what error messages call the model.
    pub fn from_bytes(name: &str, bytes: Bytes) -> Result<Self, Error> {
        let checkpoint = Self::unverified(name, bytes)?;
        match checkpoint.checksum() {
            Some((place, stored)) if stored != crc_around(&checkpoint.file, place.clone()) => {
                Err(checkpoint.damaged("its checksum does not match"))
            }
            _ => Ok(checkpoint),
        }
    }

    /// For bytes that are part of the program, so that only the pages in use are ever read.
    pub fn unverified(name: &str, file: Bytes) -> Result<Self, Error> {
        let damaged =
            |reason: &dyn ToString| Error::Damaged { name: name.into(), reason: reason.to_string() };
        let foreign = || Error::Foreign { name: name.into() };
        let (header_len, index) = SafeTensors::read_metadata(&file).map_err(|error| match error {
            SafeTensorError::MetadataIncompleteBuffer | SafeTensorError::InvalidHeaderLength => {
                damaged(&"its size does not match its header")
            }
            _ if memchr::memmem::find(&file[..file.len().min(64)], METADATA_KEY.as_bytes()).is_some() => {
                damaged(&"its header cannot be read")
            }
            _ => foreign(),
        })?;
        let json = index.metadata().as_ref().and_then(|entries| entries.get(METADATA_KEY));
        let json = json.ok_or_else(foreign)?;
        let Version { format_version } = serde_json::from_str(json).map_err(|error| damaged(&error))?;
        if format_version > FORMAT_VERSION {
            return Err(Error::Newer { name: name.into(), what: format!("format version {format_version}") });
        }
        let Header { info, borrows, .. } = serde_json::from_str(json).map_err(|error| damaged(&error))?;
        let start = size_of::<u64>() + header_len;
        let checkpoint = Self { name: name.into(), info, file, index, start, loan: borrows, lender: None };
        if format_version != 1 && checkpoint.checksum().is_none() {
            return Err(damaged(&"it has no checksum"));
        }
        Ok(checkpoint)
    }

    /// Joins the file to the one that it borrows from.
    pub fn borrowing_from(self, lender: Self) -> Result<Self, Error> {
        match (&self.loan, lender.checksum()) {
            (Some(loan), Some((_, checksum))) if loan.checksum == checksum => {
                Ok(Self { lender: Some(lender.into()), ..self })
            }
            _ => Err(self.unsuitable(format!("it was not saved together with {}", lender.name))),
        }
    }

    /// The model that this one borrows from.
    pub fn lender(&self) -> Option<&Self> {
        self.lender.as_deref()
    }

    /// Where the checksum stands in the file, and its value.
    fn checksum(&self) -> Option<(Range<usize>, u32)> {
        let (first, end) = self.index.info(CHECKSUM)?.data_offsets;
        let place = self.start + first..self.start + end;
        Some((place.clone(), u32::from_le_bytes(self.file[place].try_into().ok()?)))
    }

    pub fn damaged(&self, reason: impl ToString) -> Error {
        Error::Damaged { name: self.name.clone(), reason: reason.to_string() }
    }

    fn unsuitable(&self, reason: String) -> Error {
        Error::Unsuitable { name: self.name.clone(), reason }
    }

    /// The stored configuration. A setting or a choice that this judou does not know is from a later one.
    pub fn config<C: serde::de::DeserializeOwned>(&self) -> Result<C, Error> {
        C::deserialize(&self.info.config).map_err(|error| match error.to_string().split(',').next() {
            Some(what) if what.starts_with("unknown ") => {
                Error::Newer { name: self.name.clone(), what: what.into() }
            }
            _ => self.damaged(error),
        })
    }

    pub fn has(&self, tensor: &str) -> bool {
        self.index.info(tensor).is_some() || self.lender().is_some_and(|lender| lender.has(tensor))
    }

    /// A tensor's bytes, uncopied. With `shape`, the tensor must have that shape.
    pub fn bytes<T: Element>(&self, name: &str, shape: Option<&[usize]>) -> Result<Bytes, Error> {
        match (self.index.info(name), self.lender(), &self.loan) {
            (Some(tensor), ..) if tensor.dtype == T::DTYPE && shape.is_none_or(|own| tensor.shape == own) => {
                Ok(self.file.slice(self.start + tensor.data_offsets.0..self.start + tensor.data_offsets.1))
            }
            (None, Some(lender), _) => lender.bytes::<T>(name, shape),
            (None, None, Some(loan)) => {
                Err(self.unsuitable(format!("it needs the {:?} that was saved with it", loan.file)))
            }
            _ => Err(self.damaged(format!("tensor {name} is missing or misshapen"))),
        }
    }

    pub fn values<T: Element>(&self, name: &str, shape: Option<&[usize]>) -> Result<Vec<T>, Error> {
        Ok(bytemuck::pod_collect_to_vec(&self.bytes::<T>(name, shape)?))
    }

    pub fn vocabulary(&self) -> Result<Vocabulary, Error> {
        Vocabulary::from_table(&self.values(VOCABULARY, None)?)
            .ok_or_else(|| self.damaged("the vocabulary holds a non-character"))
    }
}

fn crc_around(file: &[u8], hole: Range<usize>) -> u32 {
    let mut crc = crc32fast::Hasher::new();
    crc.update(&file[..hole.start]);
    crc.update(&file[hole.end..]);
    crc.finalize()
}
