//! The punctuator module.
