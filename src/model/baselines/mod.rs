//! Other people's kinds of model, to compare ours with.

#[cfg(feature = "hub")]
pub mod bert;
#[cfg(feature = "train")]
pub mod crf;
#[cfg(feature = "hub")]
pub mod hub;
