//! Writing a model file.

use std::collections::HashMap;

use bytes::Bytes;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use super::{
    CHECKSUM, Checkpoint, Element, FORMAT_VERSION, Header, Loan, METADATA_KEY, NARROWING, VOCABULARY,
    crc_around,
};
use crate::model::Info;
use crate::text::Vocabulary;

#[derive(PartialEq)]
struct Tensor {
    name: String,
    dtype: Dtype,
    shape: Vec<usize>,
    bytes: Bytes,
}

/// Collects the tensors of a new checkpoint.
#[derive(Default)]
pub struct Writer {
    tensors: Vec<Tensor>,
    loan: Option<Loan>,
}

impl Writer {
    /// Starts with the tensors of `checkpoint`.
    pub fn copy_of(checkpoint: &Checkpoint) -> Self {
        let tensors = checkpoint.index.tensors().into_iter().filter(|(name, _)| name != CHECKSUM);
        let data = checkpoint.file.slice(checkpoint.start..);
        let tensors = tensors.map(|(name, tensor)| Tensor {
            name,
            dtype: tensor.dtype,
            shape: tensor.shape.clone(),
            bytes: data.slice(tensor.data_offsets.0..tensor.data_offsets.1),
        });
        Self { tensors: tensors.collect(), loan: checkpoint.loan.clone() }
    }

    /// Starts with the tensors of `checkpoint` and those that it borrows, so that it needs no other file.
    pub fn standalone(checkpoint: &Checkpoint) -> Self {
        let mut tensors = Self::copy_of(checkpoint).tensors;
        let lent = checkpoint.lender().into_iter().flat_map(|lender| Self::copy_of(lender).tensors);
        tensors.extend(lent.filter(|tensor| checkpoint.index.info(&tensor.name).is_none()));
        Self { tensors, loan: None }
    }

    /// Leaves out the tensors that `lender` has too. It must be saved beside this one as `file`.
    pub fn borrow_from(&mut self, lender: &Checkpoint, file: &str) {
        let (_, checksum) = lender.checksum().expect("the lender was saved by this judou");
        let lent = Self::copy_of(lender).tensors;
        self.tensors.retain(|tensor| !lent.contains(tensor));
        self.loan = Some(Loan { file: file.into(), checksum });
    }

    pub fn add<T: Element>(&mut self, name: &str, shape: &[usize], values: &[T]) {
        assert_eq!(shape.iter().product::<usize>(), values.len(), "the shape of {name}");
        let bytes = Bytes::copy_from_slice(bytemuck::cast_slice(values));
        self.tensors.push(Tensor { name: name.into(), dtype: T::DTYPE, shape: shape.into(), bytes });
    }

    pub fn add_vocabulary(&mut self, vocabulary: &Vocabulary) {
        let table = vocabulary.to_table();
        self.add(VOCABULARY, &[table.len() / 2, 2], &table);
    }

    /// The bytes of the file.
    pub fn finish(&self, info: &Info) -> Bytes {
        // Earlier releases can open a file that has no factored map.
        let is_factored = self.tensors.iter().any(|tensor| tensor.name.contains(NARROWING));
        let format_version = if is_factored { FORMAT_VERSION } else { 2 };
        let header = Header { format_version, info: info.clone(), borrows: self.loan.clone() };
        let json = serde_json::to_string(&header).expect("an Info has only string keys");
        let blank =
            Tensor { name: CHECKSUM.into(), dtype: Dtype::U8, shape: vec![4], bytes: vec![0; 4].into() };
        let views = self.tensors.iter().chain([&blank]).map(|Tensor { name, dtype, shape, bytes }| {
            (name, TensorView::new(*dtype, shape.clone(), bytes).expect("the shape was checked"))
        });
        let mut file = safetensors::serialize(views, Some(HashMap::from([(METADATA_KEY.into(), json)])))
            .expect("the header is far below the format's limit");

        let (header_len, index) = SafeTensors::read_metadata(&file).expect("the file was just made");
        let offset = index.info(CHECKSUM).expect("the checksum was just added").data_offsets.0;
        let first = size_of::<u64>() + header_len + offset;
        let checksum = crc_around(&file, first..first + blank.bytes.len());
        file[first..][..blank.bytes.len()].copy_from_slice(&checksum.to_le_bytes());
        file.into()
    }
}
