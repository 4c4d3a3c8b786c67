//! The engine behind the page. The page itself is tested in `tests/browser`.

mod marking;
#[path = "../support/mod.rs"]
mod models;
mod opening;
mod saving;
mod support;

use judou::proofread::editor::Refusal;
use serde_json::Value;
use support::Page;

/// Runs `calls` on a file, with the model of fixed rules and the usual settings.
fn with_page<T>(name: &str, file: impl AsRef<[u8]>, calls: impl FnOnce(&Page) -> T) -> T {
    calls(&Page { punctuator: &models::rules(), name, file: file.as_ref(), settings: &Default::default() })
}

fn open(name: &str, file: impl AsRef<[u8]>) -> Result<Value, Refusal> {
    with_page(name, file, |page| page.open())
}
