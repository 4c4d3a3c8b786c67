//! Entering a tensor that was computed outside candle into its graph.

use std::sync::Mutex;

use candle_core::backend::BackendStorage;
use candle_core::{CpuStorage, CudaStorage, CustomOp2, Layout, Result, Shape, Storage, Tensor, bail};

type Gradients = Result<(Tensor, Option<Tensor>)>;
type Backward = Box<dyn FnOnce(&Tensor, &Tensor, &Tensor) -> Gradients + Send>;

/// Enters `out`, a fresh contiguous tensor, into the graph as a function of `a` and `b`.
/// `backward` gets those two and the gradient of `out`.
pub fn attach(
    a: &Tensor,
    b: &Tensor,
    out: Tensor,
    backward: impl FnOnce(&Tensor, &Tensor, &Tensor) -> Gradients + Send + 'static,
) -> Result<Tensor> {
    a.apply_op2(b, Computed { out, backward: Mutex::new(Some(Box::new(backward))) })
}

struct Computed {
    out: Tensor,
    /// Runs once, since it overwrites the activations that it holds.
    backward: Mutex<Option<Backward>>,
}

macro_rules! copy_of_out {
    ($method:ident, $storage:ty, $variant:path) => {
        fn $method(&self, _: &$storage, _: &Layout, _: &$storage, _: &Layout) -> Result<($storage, Shape)> {
            let (storage, layout) = self.out.storage_and_layout();
            let $variant(storage) = &*storage else { bail!("a layer's output is on another device") };
            Ok((storage.try_clone(layout)?, self.out.shape().clone()))
        }
    };
}

impl CustomOp2 for Computed {
    fn name(&self) -> &'static str {
        "fused layer"
    }

    copy_of_out!(cpu_fwd, CpuStorage, Storage::Cpu);
    copy_of_out!(cuda_fwd, CudaStorage, Storage::Cuda);

    fn bwd(
        &self,
        a: &Tensor,
        b: &Tensor,
        _: &Tensor,
        d_out: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let Some(backward) = self.backward.lock().ok().and_then(|mut backward| backward.take()) else {
            bail!("a fused layer's backward pass can run only once")
        };
        let (d_a, d_b) = backward(&a.detach(), &b.detach(), &d_out.contiguous()?)?;
        Ok((Some(d_a), d_b))
    }
}
