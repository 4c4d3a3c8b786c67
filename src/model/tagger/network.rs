//! The network, defined once for every backend.

use super::Config;
use super::outputs::LOGITS;
use crate::kernel::{Backend, Heads, LayerShape, Lstm};

pub const OUTPUT_LAYER: &str = "output";

pub struct Network<W> {
    encoder: Vec<W>,
    attention: Option<AttentionLayer<W>>,
    decoder: Vec<W>,
    output: W,
}

struct AttentionLayer<W> {
    heads: Heads,
    qkv: W,
    positions: W,
    merge: W,
}

impl<W> Network<W> {
    /// `layer` supplies the weights of each name and shape.
    pub fn new<E>(
        config: &Config,
        mut layer: impl FnMut(&str, LayerShape) -> Result<W, E>,
    ) -> Result<Self, E> {
        let width = 2 * config.hidden;
        let bilstm = |inputs| LayerShape::recurrent::<Lstm>(inputs, config.hidden, 2);
        let encoder = (0..config.layers)
            .map(|index| {
                layer(
                    &format!("encoder{index}"),
                    bilstm(if index == 0 { config.input_width() } else { width }),
                )
            })
            .collect::<Result<_, _>>()?;
        let attention = config.attention_heads().map(|heads| {
            let inner = heads.count * heads.width;
            Ok(AttentionLayer {
                heads,
                qkv: layer("attention.qkv", LayerShape::linear(width, 3 * inner))?,
                positions: layer("attention.positions", heads.positions())?,
                merge: layer("attention.merge", LayerShape::linear(inner, width))?,
            })
        });
        let attention = attention.transpose()?;
        let decoder = (0..config.decoder_layers)
            .map(|index| layer(&format!("decoder{index}"), bilstm(width)))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            encoder,
            attention,
            decoder,
            output: layer(OUTPUT_LAYER, LayerShape::linear(width, LOGITS))?,
        })
    }

    pub fn first_layer(&mut self) -> &mut W {
        &mut self.encoder[0]
    }

    /// From a row of inputs for each character to a row of logits.
    pub fn forward<B: Backend<Weights = W>>(
        &self,
        backend: &B,
        inputs: B::Value,
    ) -> Result<B::Value, B::Error> {
        self.logits(backend, &self.features(backend, inputs)?)
    }

    /// All but the output layer.
    pub fn features<B: Backend<Weights = W>>(
        &self,
        backend: &B,
        inputs: B::Value,
    ) -> Result<B::Value, B::Error> {
        let residual = |x, weights| backend.add_recurrent::<Lstm>(x, weights);

        let mut x =
            backend.dropout(backend.recurrent::<Lstm>(&backend.dropout(inputs)?, &self.encoder[0])?)?;
        x = self.encoder[1..].iter().try_fold(x, residual)?;
        if let Some(AttentionLayer { heads, qkv, positions, merge }) = &self.attention {
            let mixed = backend.attention(&backend.linear(&x, qkv)?, positions, *heads)?;
            x = backend.add_linear(x, &mixed, merge)?;
        }
        self.decoder.iter().try_fold(x, residual)
    }

    pub fn logits<B: Backend<Weights = W>>(
        &self,
        backend: &B,
        features: &B::Value,
    ) -> Result<B::Value, B::Error> {
        backend.linear(features, &self.output)
    }
}
