//! The factored softmax: a token's probability is its group's, times its own within the group.

use std::ops::Range;

use super::Token;
use crate::kernel::{Rows, math};
use crate::model::Error;
use crate::model::checkpoint::Checkpoint;

const ENDS: &str = "groups";
/// Scales the members' logits, so that the output table can learn at the rate of the other tables.
pub const MEMBER_SCALE: f32 = 0.125;

/// Runs of tokens, by where each ends. The edge and each stop are groups of their own.
#[derive(Clone)]
pub struct Groups(Vec<u32>);

impl Groups {
    /// Gives each group an equal share of the square roots of the tokens' `counts`, so that
    /// common characters sit in small groups and cost little.
    #[cfg(feature = "train")]
    pub fn new(counts: &[u64], groups: usize) -> Self {
        use crate::text::Stop;

        let roots = || counts.iter().skip(Stop::CLASSES).map(|&count| (count as f64).sqrt());
        let share = roots().sum::<f64>() / (groups - Stop::CLASSES) as f64;
        let (mut ends, mut sum): (Vec<u32>, f64) = ((1..=Stop::CLASSES as u32).collect(), 0.0);
        for (end, root) in (Stop::CLASSES as u32 + 1..).zip(roots()) {
            sum += root;
            if sum >= share * (ends.len() + 1 - Stop::CLASSES) as f64 && ends.len() + 1 < groups {
                ends.push(end);
            }
        }
        ends.resize(groups, counts.len() as u32);
        Self(ends)
    }

    pub fn read(checkpoint: &Checkpoint, groups: usize, tokens: usize) -> Result<Self, Error> {
        let ends: Vec<u32> = checkpoint.values(ENDS, Some(&[groups]))?;
        let is_sound = ends.is_sorted() && ends.last() == Some(&(tokens as u32));
        is_sound.then_some(Self(ends)).ok_or_else(|| checkpoint.damaged("its groups do not cover its tokens"))
    }

    #[cfg(feature = "train")]
    pub fn write(&self, writer: &mut crate::model::checkpoint::Writer) {
        writer.add(ENDS, &[self.0.len()], &self.0);
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The token's group, and all of its members.
    pub fn of(&self, token: Token) -> (usize, Range<usize>) {
        let group = self.0.partition_point(|&end| end as usize <= token.index());
        (group, group.checked_sub(1).map_or(0, |before| self.0[before] as usize)..self.0[group] as usize)
    }
}

/// The probability of each of `members` within their group.
pub fn member_probabilities(outputs: &Rows, members: Range<usize>, query: &[f32]) -> Vec<f32> {
    let mut logits: Vec<f32> =
        members.map(|member| MEMBER_SCALE * math::dot(outputs.row(member), query)).collect();
    math::softmax(&mut logits);
    logits
}
