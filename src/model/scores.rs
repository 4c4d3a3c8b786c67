//! What a model says about one character.

use crate::text::{Mark, Marks, Stop};

/// The ways in which quotations can end after a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closing {
    None,
    /// 。」
    AfterStop,
    /// 」， or 」 alone
    BeforeStop,
    /// 。』」
    Double,
}

impl Closing {
    pub const ALL: [Self; 4] = [Self::None, Self::AfterStop, Self::BeforeStop, Self::Double];

    pub fn of(marks: Marks) -> Self {
        match marks.close_quotes {
            0 => Self::None,
            1 if marks.stop.is_some() && !marks.stop_outside => Self::AfterStop,
            1 => Self::BeforeStop,
            _ => Self::Double,
        }
    }

    pub fn quotes(self) -> u8 {
        [0, 1, 1, 2][self as usize]
    }
}

/// The probabilities of the marks around one character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scores {
    /// By [`Stop::class`], for the gap after the character. Sums to 1.
    pub stop: [f32; Stop::CLASSES],
    /// By [`Closing`]. Sums to 1.
    pub closing: [f32; 4],
    pub open_quote: f32,
    pub open_title: f32,
    pub close_title: f32,
}

impl Scores {
    /// The scores of a model that knows no paired marks.
    pub fn of_stops(stop: [f32; Stop::CLASSES]) -> Self {
        Self { stop, closing: [1.0, 0.0, 0.0, 0.0], open_quote: 0.0, open_title: 0.0, close_title: 0.0 }
    }

    /// The probability of a stop of any kind.
    pub fn pause(&self) -> f32 {
        1.0 - self.stop[0]
    }

    /// The probability that `mark` stands at this character.
    pub fn confidence(&self, mark: Mark) -> f32 {
        match mark {
            Mark::Stop(stop) => self.stop[stop as usize],
            Mark::OpenQuote => self.open_quote,
            Mark::CloseQuote => 1.0 - self.closing[Closing::None as usize],
            Mark::OpenTitle => self.open_title,
            Mark::CloseTitle => self.close_title,
        }
    }

    /// The likeliest class other than `chosen`, with its probability.
    pub fn runner_up(&self, chosen: Option<Stop>) -> (Option<Stop>, f32) {
        let others = (0..Stop::CLASSES).filter(|&class| class != Stop::class(chosen));
        let best = others.max_by(|&a, &b| self.stop[a].total_cmp(&self.stop[b])).unwrap_or(0);
        (Stop::from_class(best), self.stop[best])
    }
}
