//! `judou check`, the library behind it, and the JSON API.

mod api;
mod by_heart;
mod check;
mod command;
mod compare;
mod rules;
mod server;
mod support;
