//! The calls behind the page. The page itself is tested in `tests/browser`.

mod page;
#[path = "../proofread/support.rs"]
mod support;
