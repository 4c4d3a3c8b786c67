//! The cross-entropy of the factored softmax, with its gradients.

use crate::kernel::{Rows, math};
use crate::model::lm::Token;
use crate::model::lm::groups::{Groups, MEMBER_SCALE, member_probabilities};
use crate::train::leaves::Members;

/// The summed loss, and its gradients by `heads` and by `outputs`.
/// `targets` pairs rows of `heads` with the tokens that they should predict.
pub fn cross_entropy(
    heads: &Rows,
    targets: &mut [(usize, Token)],
    groups: &Groups,
    outputs: &Rows,
) -> (f64, Rows, Members) {
    let (mut sum, mut d_heads) = (0.0, Rows::zeros(heads.values.len() / heads.width, heads.width));
    let mut used = Members { rows: Vec::new(), gradients: Rows::zeros(0, outputs.width) };
    // A group at a time, so that its rows stay in cache and each gets one gradient.
    targets.sort_by_key(|(_, token)| token.index());
    for same_group in targets.chunk_by(|a, b| groups.of(a.1) == groups.of(b.1)) {
        let (group, members) = groups.of(same_group[0].1);
        let mut d_members = Rows::zeros(members.len(), outputs.width);
        for &(row, token) in same_group {
            let (logits, query) = heads.row(row).split_at(groups.count());
            let (d_logits, d_query) = d_heads.row_mut(row).split_at_mut(groups.count());
            d_logits.copy_from_slice(logits);
            math::softmax(d_logits);
            let mut d_within = member_probabilities(outputs, members.clone(), query);
            for right in [&mut d_logits[group], &mut d_within[token.index() - members.start]] {
                sum -= f64::from(right.ln());
                *right -= 1.0;
            }
            for (place, d_logit) in d_within.into_iter().enumerate() {
                add_scaled(d_query, MEMBER_SCALE * d_logit, outputs.row(members.start + place));
                add_scaled(d_members.row_mut(place), MEMBER_SCALE * d_logit, query);
            }
        }
        used.rows.extend(members.map(|member| member as u32));
        used.gradients.values.extend(d_members.values);
    }
    (sum, d_heads, used)
}

fn add_scaled(sums: &mut [f32], scale: f32, values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{Stop, Vocabulary};

    #[test]
    fn gradients_match_finite_differences() {
        let chars: Vec<char> = "天地玄黄宇宙洪荒日月盈昃辰宿列张寒来暑往".chars().collect();
        let mut vocabulary = Vocabulary::default();
        vocabulary.extend(&chars, 1);
        let groups = Groups::new(&vec![1; Token::count(&vocabulary)], 12);
        let waves = |rows: usize, width: usize| Rows {
            values: (0..rows * width).map(|i| 2.0 * (i as f32 * 1.7).sin()).collect(),
            width,
        };
        let (heads, outputs) = (waves(3, 12 + 4), waves(Token::count(&vocabulary), 4));
        let character = Token::of_char(&vocabulary, '月');
        let targets = [(0, character), (1, Token::of_stop(Stop::Period)), (2, character)];
        let run = |heads: &Rows, outputs: &Rows| cross_entropy(heads, &mut targets.clone(), &groups, outputs);
        let nudged = |rows: &Rows, index: usize| {
            let mut rows = rows.clone();
            rows.values[index] += 0.01;
            rows
        };
        let (sum, d_heads, members) = run(&heads, &outputs);
        let check = |after: (f64, Rows, Members), gradient: f32| {
            assert!(((after.0 - sum) as f32 / 0.01 - gradient).abs() < 5e-3)
        };
        for (index, &gradient) in d_heads.values.iter().enumerate() {
            check(run(&nudged(&heads, index), &outputs), gradient);
        }
        assert!(members.gradients.values.iter().any(|gradient| gradient.abs() > 0.05));
        for (index, &gradient) in members.gradients.values.iter().enumerate() {
            check(run(&heads, &nudged(&outputs, members.rows[index / 4] as usize * 4 + index % 4)), gradient);
        }
    }
}
