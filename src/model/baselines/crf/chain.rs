//! The linear chain. A character's label is its place in its clause, with the stop after it if any.

/// Places in a clause that are told apart. The last stands for all later ones too.
pub const PLACES: usize = 16;
/// Keeps every product of the recursions within an `f32`.
const MAX_LOGIT: f32 = 20.0;

pub type ByPlace = [f32; PLACES];

/// The forward-backward algorithm.
///
/// `logits` has, for each character, a score for each kind of stop after it; no stop scores 0. `endings`
/// adds, for each kind, a score for the place at which it ends a clause. `visit` gets each index into
/// `logits`, with the probability of that stop there, divided among the places.
pub fn marginals(logits: &[f32], endings: &[ByPlace], mut visit: impl FnMut(usize, ByPlace)) {
    let odds = |logit: f32| logit.clamp(-MAX_LOGIT, MAX_LOGIT).exp();
    let stops: Vec<f32> = logits.iter().copied().map(odds).collect();
    let endings: Vec<ByPlace> = endings.iter().map(|scores| scores.map(odds)).collect();
    let any_stop = |stops: &[f32]| -> ByPlace {
        let add = |sum: ByPlace, (stop, ending): (&f32, &ByPlace)| each(|at| sum[at] + stop * ending[at]);
        stops.iter().zip(&endings).fold([0.0; PLACES], add)
    };

    let mut forward = Vec::with_capacity(stops.len() / endings.len());
    let mut before = each(|at| f32::from(at == 0));
    for stops in stops.chunks_exact(endings.len()) {
        forward.push(before);
        let mut next = each(|at| if at == 0 { dot(&before, &any_stop(stops)) } else { before[at - 1] });
        next[PLACES - 1] += before[PLACES - 1];
        before = normalised(next);
    }

    let mut after = [1.0; PLACES];
    for (gap, (before, stops)) in forward.iter().zip(stops.chunks_exact(endings.len())).enumerate().rev() {
        let ends = any_stop(stops);
        let here = each(|at| ends[at] * after[0] + after[(at + 1).min(PLACES - 1)]);
        let scale = after[0] / dot(before, &here);
        for (kind, (stop, ending)) in stops.iter().zip(&endings).enumerate() {
            visit(gap * endings.len() + kind, each(|at| before[at] * ending[at] * stop * scale));
        }
        after = normalised(here);
    }
}

fn each(value: impl FnMut(usize) -> f32) -> ByPlace {
    std::array::from_fn(value)
}

fn dot(a: &ByPlace, b: &ByPlace) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn normalised(values: ByPlace) -> ByPlace {
    let scale = values.iter().sum::<f32>().recip();
    values.map(|value| value * scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marginals_are_the_sums_over_every_labelling() {
        // One kind of stop in a text longer than the places, and two kinds in a short one.
        for (kinds, gaps) in [(1usize, PLACES as u32 + 2), (2, 7)] {
            let logits: Vec<f32> = (0..kinds as u32 * gaps).map(|i| 2.0 * (i as f32).sin() - 2.0).collect();
            let endings: Vec<_> = (0..kinds).map(|kind| each(|at| ((at + 5 * kind) as f32).cos())).collect();
            let (mut expected, mut total) = (vec![[0.0f64; PLACES]; logits.len()], 0.0);
            for labelling in 0..(kinds + 1).pow(gaps) {
                let (mut place, mut score, mut stops) = (0, 0.0, Vec::new());
                for gap in 0..gaps {
                    match (labelling / (kinds + 1).pow(gap) % (kinds + 1)).checked_sub(1) {
                        Some(kind) => {
                            let index = gap as usize * kinds + kind;
                            score += f64::from(logits[index] + endings[kind][place]);
                            stops.push((index, std::mem::take(&mut place)));
                        }
                        None => place = (place + 1).min(PLACES - 1),
                    }
                }
                total += score.exp();
                stops.into_iter().for_each(|(index, place)| expected[index][place] += score.exp());
            }
            let mut found = vec![[f32::NAN; PLACES]; logits.len()];
            marginals(&logits, &endings, |index, by_place| found[index] = by_place);
            for (found, expected) in found.as_flattened().iter().zip(expected.as_flattened()) {
                assert!((f64::from(*found) - expected / total).abs() < 1e-5);
            }
        }
    }
}
