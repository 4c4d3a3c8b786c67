//! What JavaScript sees: byte strings in, one byte string out. `web/wasm/instance.js` is the other half.
//!
//! Rust owns every buffer and is never handed a pointer, so the module needs no generated glue.

#![expect(unsafe_code, reason = "exports have fixed names")]

use std::cell::RefCell;

thread_local! {
    static ARGUMENTS: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
    static ANSWER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Adds an argument to the next call, and says where to write it.
#[unsafe(no_mangle)]
extern "C" fn argument(length: usize) -> *mut u8 {
    ARGUMENTS.with_borrow_mut(|arguments| {
        arguments.push(vec![0; length]);
        arguments.last_mut().expect("one was just added").as_mut_ptr()
    })
}

/// Runs a call on the arguments. If it is false, the answer is a refusal, as JSON.
#[unsafe(no_mangle)]
extern "C" fn call() -> bool {
    let outcome = crate::call(ARGUMENTS.take());
    let is_done = outcome.is_ok();
    ANSWER.set(outcome.unwrap_or_else(|refusal| serde_json::json!(refusal).to_string().into_bytes()));
    is_done
}

/// Where the last call's answer is.
#[unsafe(no_mangle)]
extern "C" fn answer() -> *const u8 {
    ANSWER.with_borrow(|answer| answer.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn answer_length() -> usize {
    ANSWER.with_borrow(Vec::len)
}
