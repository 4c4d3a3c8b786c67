//! The extension module `judou._engine`.
