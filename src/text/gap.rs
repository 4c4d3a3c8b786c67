//! What the layout of a file says about a gap.

/// What is known about the gap after a character, beyond the marks that stand in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gap {
    /// The model decides.
    #[default]
    Free,
    /// The layout shows a pause (the end of a verse line, a stanza break), so a stop belongs here.
    Pause,
    /// Decided already: the gap keeps the marks it has, if any, and gains none.
    Settled,
}
