//! The document module.
