//! `judou check`, `judou serve` and the calls behind the page. The page itself is tested in `tests/browser`.

mod api;
mod check;
mod command;
mod support;
