//! judou's engine as a WebAssembly module. It holds one model and nothing else between calls.

mod exports;

use std::cell::RefCell;
use std::error::Error;
use std::sync::Arc;

use judou::Punctuator;
use judou::model::checkpoint::Checkpoint;
use judou::model::tagger::Tagger;

thread_local! {
    static PUNCTUATOR: RefCell<Option<Punctuator>> = const { RefCell::new(None) };
}

fn call(arguments: Vec<Vec<u8>>) -> Result<String, String> {
    answer(arguments).map_err(|error| error.to_string())
}

fn answer(mut arguments: Vec<Vec<u8>>) -> Result<String, Box<dyn Error>> {
    let last = arguments.pop().ok_or("a call needs a name")?;
    if arguments[0] == b"load" {
        let model = Tagger::open(&Checkpoint::from_bytes("the model", last.into())?)?;
        PUNCTUATOR.set(Some(Punctuator::new(Arc::new(model))));
        return Ok("null".into());
    }
    let punctuator = PUNCTUATOR.with_borrow(Clone::clone).ok_or("no model is loaded")?;
    Ok(serde_json::to_string(&punctuator.annotate(str::from_utf8(&last)?)?)?)
}
