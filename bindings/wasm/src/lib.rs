//! judou's engine as a WebAssembly module. It holds one model and nothing else between calls.

mod exports;

use std::cell::OnceCell;
use std::mem::take;

use judou::proofread::editor::{self, Refusal};
use judou::{Punctuator, model};

thread_local! {
    static PUNCTUATOR: OnceCell<Punctuator> = const { OnceCell::new() };
}

/// The first call brings a model's file, and the one that it borrows from if it does. Every later
/// call brings a name and a body: those of [`editor::call`], or `punctuate` and a plain text.
fn call(mut arguments: Vec<Vec<u8>>) -> Result<Vec<u8>, Refusal> {
    PUNCTUATOR.with(|punctuator| match (punctuator.get(), &mut arguments[..]) {
        (Some(punctuator), [name, body]) => match &*String::from_utf8_lossy(name) {
            "punctuate" => Ok(punctuator.punctuate(&String::from_utf8_lossy(body))?.into_bytes()),
            name => editor::call(punctuator, name, body),
        },
        (None, [file, lenders @ ..]) => {
            let model = match lenders {
                [lender] => model::from_parts(take(file), take(lender)),
                _ => model::from_bytes(take(file)),
            };
            let model = model.map_err(judou::punctuator::Error::from)?;
            punctuator.get_or_init(|| Punctuator::new(model));
            Ok(Vec::new())
        }
        _ => unreachable!("web/wasm/worker.js makes no other call"),
    })
}
