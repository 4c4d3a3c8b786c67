//! The bidirectional LSTM layer on CUDA: one product and one kernel a step, where the composed
//! layer launches dozens.

use std::sync::LazyLock;

use candle_core::cuda::WrapErr;
use candle_core::cuda::cudarc::driver::{DevicePtr, LaunchConfig, PushKernelArg};
use candle_core::cuda::cudarc::nvrtc;
use candle_core::{DType, Device, Error, Result, Storage, Tensor, bail};

use super::attach::attach;
use super::composed::live_rows;
use super::precision::Precision;
use crate::kernel::{Lanes, LayerShape};

static PTX: LazyLock<std::result::Result<String, String>> = LazyLock::new(|| {
    nvrtc::compile_ptx(include_str!("lstm.cu")).map(|ptx| ptx.to_src()).map_err(|error| error.to_string())
});

/// Opens the first GPU. All the workers share its one stream.
pub fn device() -> Result<Device> {
    candle_core::cuda::set_gemm_reduced_precision_f32(true);
    let device = Device::new_cuda_with_stream(0)?;
    // SAFETY: no tensor leaves the device's one stream, which orders all work on it.
    unsafe { device.as_cuda_device()?.disable_event_tracking() };
    Ok(device)
}

fn address(tensor: &Tensor) -> Result<u64> {
    let (storage, layout) = tensor.storage_and_layout();
    let (Storage::Cuda(storage), true) = (&*storage, layout.is_contiguous()) else {
        bail!("the LSTM kernels take contiguous CUDA tensors")
    };
    let slice = storage.as_cuda_slice::<f32>()?;
    Ok(slice.device_ptr(slice.stream()).0 + (layout.start_offset() * size_of::<f32>()) as u64)
}

/// The kernels of `lstm.cu`.
#[derive(Clone, Copy)]
enum Pass {
    Forward,
    Backward,
}

impl Pass {
    /// The kernel's name, and how many numbers it indexes in each of its tensors.
    fn signature(self, [_, steps, lanes, hidden]: [usize; 4]) -> (&'static str, [usize; 8]) {
        let (rows, state) = (steps * lanes, 2 * lanes * hidden);
        let (gates, outputs) = (rows * 4 * hidden, rows * 2 * hidden);
        match self {
            Self::Forward => {
                ("forward", [gates, gates, rows, outputs, 4 * state, 8 * hidden, state, outputs])
            }
            Self::Backward => ("backward", [gates, gates, rows, outputs, state, outputs, state, 4 * state]),
        }
    }
}

/// `sizes` are the turn, steps, lanes and hidden size.
fn launch(pass: Pass, tensors: [&Tensor; 8], sizes: [usize; 4]) -> Result<()> {
    let (kernel, lengths) = pass.signature(sizes);
    let fits = |(tensor, len): (&&Tensor, usize)| {
        tensor.elem_count() == len
            && i32::try_from(len).is_ok()
            && tensor.device().same_device(tensors[0].device())
    };
    if sizes[0] >= sizes[1] || !tensors.iter().zip(lengths).all(fits) {
        bail!("the LSTM's {kernel} kernel cannot take tensors of {:?}", tensors.map(Tensor::shape))
    }
    let device = tensors[0].device().as_cuda_device()?;
    let function = device.get_or_load_custom_func(kernel, "judou-lstm", PTX.as_ref().map_err(Error::msg)?)?;
    let addresses = tensors.into_iter().map(address).collect::<Result<Vec<_>>>()?;
    let threads = (2 * sizes[2] * sizes[3]) as u32;
    let sizes = sizes.map(|size| size as i32);
    let mut call = function.builder();
    for address in &addresses {
        call.arg(address);
    }
    for size in &sizes {
        call.arg(size);
    }
    let config =
        LaunchConfig { grid_dim: (threads.div_ceil(256), 1, 1), block_dim: (256, 1, 1), shared_mem_bytes: 0 };
    // SAFETY: each tensor is as long as the kernel expects, and `bilstm` shares none that it writes.
    unsafe { call.launch(config) }.w().map(drop)
}

/// `precision` is that of the products over all rows. Those of a step are too small to repay rounding.
pub fn bilstm(
    lanes: &Lanes,
    x: &Tensor,
    weights: &Tensor,
    shape: &LayerShape,
    precision: Precision,
) -> Result<Tensor> {
    let (steps, count, rows) = (lanes.steps, lanes.count, lanes.rows());
    let (inputs, hidden, device) = (shape.inputs[0], shape.inputs[1], x.device().clone());
    let zeros = move |shape: &[usize]| Tensor::zeros(shape, DType::F32, &device);
    let stacked = weights.detach().reshape((2, (), 4 * hidden))?;
    let part = |first, len| stacked.narrow(1, first, len)?.contiguous();
    let (input_maps, state_maps) = (precision.operand(&part(0, inputs)?)?, part(inputs + 1, hidden)?);
    let bias = (part(inputs, 1)? + part(inputs + 1 + hidden, 1)?)?;

    let live = live_rows(lanes, x.device())?;
    let rounded_x = precision.operand(&x.detach())?;
    let from_input = |direction| precision.product(&rounded_x, &input_maps.get(direction)?);
    let gates = [from_input(0)?, from_input(1)?];
    let (memory, out, state) =
        (zeros(&[rows, 2 * hidden])?, zeros(&[rows, 2 * hidden])?, zeros(&[2, count, hidden])?);
    for turn in 0..steps {
        let from_state = state.matmul(&state_maps)?;
        let tensors = [&gates[0], &gates[1], &live, &memory, &from_state, &bias, &state, &out];
        launch(Pass::Forward, tensors, [turn, steps, count, hidden])?;
    }

    attach(x, weights, out.clone(), move |x, _, d_out| {
        let (d_memory, d_step) = (zeros(&[2, count, hidden])?, zeros(&[2, count, 4 * hidden])?);
        let back_maps = state_maps.t()?;
        for turn in (0..steps).rev() {
            let d_state = d_step.matmul(&back_maps)?;
            let tensors = [&gates[0], &gates[1], &live, &memory, &d_state, d_out, &d_memory, &d_step];
            launch(Pass::Backward, tensors, [turn, steps, count, hidden])?;
        }
        let ones = Tensor::ones((1, rows), DType::F32, x.device())?;
        let (mut d_x, mut d_weights) = (Vec::new(), Vec::new());
        for (direction, d_gates) in gates.iter().enumerate() {
            let earlier = out
                .narrow(0, direction * count, rows - count)?
                .narrow(1, direction * hidden, hidden)?
                .contiguous()?;
            let (d_bias, d_gates) = (ones.matmul(d_gates)?, precision.operand(d_gates)?);
            let later = d_gates.narrow(0, (1 - direction) * count, rows - count)?;
            let d_input_map = precision.product(&rounded_x.t()?, &d_gates)?;
            let d_state_map = precision.product(&precision.operand(&earlier)?.t()?, &later)?;
            d_weights.extend([d_input_map, d_bias.clone(), d_state_map, d_bias]);
            d_x.push(precision.product(&d_gates, &input_maps.get(direction)?.t()?)?);
        }
        Ok(((&d_x[0] + &d_x[1])?, Some(Tensor::cat(&d_weights, 0)?)))
    })
}
