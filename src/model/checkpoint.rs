//! The model file: one safetensors file whose metadata holds a format version and an [`Info`].

use std::collections::HashMap;
use std::path::Path;

use bytes::Bytes;
use safetensors::tensor::{Metadata, TensorView};
use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::{Deserialize, Serialize};

use super::{Error, Info};
use crate::text::Vocabulary;

pub const FORMAT_VERSION: u32 = 1;
/// The name of the finished model in a training folder or a Hugging Face repository.
pub const FILE_NAME: &str = "model.safetensors";
// One key only: safetensors writes several in no fixed order, and a run must be repeatable.
const METADATA_KEY: &str = "judou";
const VOCABULARY: &str = "vocabulary";

#[derive(Serialize, Deserialize)]
struct Header<I> {
    format_version: u32,
    info: I,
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
    index: Metadata,
    data: Bytes,
}

impl Checkpoint {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let bytes = std::fs::read(path).map_err(|cause| Error::Io { path: path.into(), cause })?;
        Self::from_bytes(&path.display().to_string(), bytes.into())
    }

    /// `name` is what error messages call the model.
    pub fn from_bytes(name: &str, bytes: Bytes) -> Result<Self, Error> {
        let damaged = |reason: String| Error::Damaged { name: name.into(), reason };
        let foreign = || Error::Foreign { name: name.into() };
        let (header_len, index) = SafeTensors::read_metadata(&bytes).map_err(|error| match error {
            SafeTensorError::MetadataIncompleteBuffer | SafeTensorError::InvalidHeaderLength => {
                damaged("its size does not match its header".into())
            }
            _ => foreign(),
        })?;
        let json = index.metadata().as_ref().and_then(|entries| entries.get(METADATA_KEY));
        let header: Header<serde_json::Value> =
            serde_json::from_str(json.ok_or_else(foreign)?).map_err(|e| damaged(e.to_string()))?;
        if header.format_version > FORMAT_VERSION {
            let what = format!("format version {}", header.format_version);
            return Err(Error::Newer { name: name.into(), what });
        }
        let info = serde_json::from_value(header.info).map_err(|e| damaged(e.to_string()))?;
        let data = bytes.slice(size_of::<u64>() + header_len..);
        Ok(Self { name: name.into(), info, index, data })
    }

    pub fn damaged(&self, reason: impl ToString) -> Error {
        Error::Damaged { name: self.name.clone(), reason: reason.to_string() }
    }

    pub fn config<C: serde::de::DeserializeOwned>(&self) -> Result<C, Error> {
        C::deserialize(&self.info.config).map_err(|error| self.damaged(error))
    }

    pub fn has(&self, tensor: &str) -> bool {
        self.index.info(tensor).is_some()
    }

    /// A tensor's bytes, uncopied. With `shape`, the tensor must have that shape.
    pub fn bytes<T: Element>(&self, name: &str, shape: Option<&[usize]>) -> Result<Bytes, Error> {
        let found = self
            .index
            .info(name)
            .filter(|tensor| tensor.dtype == T::DTYPE && shape.is_none_or(|shape| tensor.shape == shape));
        let tensor = found.ok_or_else(|| self.damaged(format!("tensor {name} is missing or misshapen")))?;
        Ok(self.data.slice(tensor.data_offsets.0..tensor.data_offsets.1))
    }

    pub fn values<T: Element>(&self, name: &str, shape: Option<&[usize]>) -> Result<Vec<T>, Error> {
        Ok(bytemuck::pod_collect_to_vec(&self.bytes::<T>(name, shape)?))
    }

    pub fn vocabulary(&self) -> Result<Vocabulary, Error> {
        Vocabulary::from_table(&self.values(VOCABULARY, None)?)
            .ok_or_else(|| self.damaged("the vocabulary holds a non-character"))
    }
}

/// Collects the tensors of a new checkpoint.
#[derive(Default)]
pub struct Writer {
    tensors: Vec<(String, Dtype, Vec<usize>, Vec<u8>)>,
}

impl Writer {
    pub fn add<T: Element>(&mut self, name: &str, shape: &[usize], values: &[T]) {
        assert_eq!(shape.iter().product::<usize>(), values.len(), "the shape of {name}");
        let bytes = bytemuck::cast_slice(values).to_vec();
        self.tensors.push((name.into(), T::DTYPE, shape.into(), bytes));
    }

    pub fn add_vocabulary(&mut self, vocabulary: &Vocabulary) {
        let table = vocabulary.to_table();
        self.add(VOCABULARY, &[table.len() / 2, 2], &table);
    }

    /// The bytes of the file.
    pub fn finish(&self, info: &Info) -> Bytes {
        let header = Header { format_version: FORMAT_VERSION, info };
        let json = serde_json::to_string(&header).expect("an Info has only string keys");
        let views = self.tensors.iter().map(|(name, dtype, shape, bytes)| {
            (name, TensorView::new(*dtype, shape.clone(), bytes).expect("add checked the shape"))
        });
        safetensors::serialize(views, Some(HashMap::from([(METADATA_KEY.into(), json)])))
            .expect("the header is far below the format's limit")
            .into()
    }
}
