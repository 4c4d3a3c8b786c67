//! The kernels against plain arithmetic. These need no feature, so they run on every target.

use super::product::{self, Inputs, Map};
use super::rounding::NARROW;
use super::{Cell, Heads, Lanes, Lstm, Quantised, Remembered, Rows, State, attention, round_columns};

/// Segments of many lengths, with idle rows between them and an idle lane.
pub fn lanes() -> Lanes {
    let mut lanes = Lanes::new(41, 7);
    for (lane, lengths) in [&[41][..], &[1, 39], &[7, 7, 7], &[], &[35], &[20, 20], &[2]].iter().enumerate() {
        for &len in *lengths {
            lanes.push(lane, len);
        }
    }
    lanes
}

/// Repeatable numbers within ±`bound`.
pub fn noise(len: usize, bound: f32, seed: u64) -> Vec<f32> {
    let next =
        |state: &u64| Some(state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f));
    let states = std::iter::successors(Some(seed), next).skip(2).take(len);
    states.map(|state| bound * (state >> 32) as i32 as f32 / i32::MAX as f32).collect()
}

#[track_caller]
pub fn assert_close(found: &[f32], expected: &[f32], tolerance: f32, what: impl std::fmt::Debug) {
    assert_eq!(found.len(), expected.len(), "{what:?}");
    let size = expected.iter().fold(0.0f32, |top, value| top.max(value.abs()));
    assert!(size > 0.0, "{what:?} is all zeros");
    for (found, expected) in found.iter().zip(expected) {
        assert!(
            (found - expected).abs() <= tolerance * size,
            "{what:?}: {found} for {expected}, among sizes to {size}"
        );
    }
}

#[test]
fn every_kernel_multiplies_exactly() {
    for round in 0..192 {
        let sizes = noise(3, 1.0, round);
        let [rows, inputs, outputs] =
            [(0, 70.0), (1, 140.0), (2, 200.0)].map(|(at, most)| 1 + (sizes[at].abs() * most) as usize);
        // Two rounds in three have nothing but the largest values, where a sum would overflow. Later
        // rounds have smaller ones, on both sides of what AVX2 can add up in 16 bits.
        let draw = |count: usize, limit: i8, seed: u64| -> Vec<i8> {
            let limit = if round < 96 { limit } else { [12, 29, 31, 32, 33][round as usize / 6 % 5] };
            let extreme = |value: f32| match round % 3 {
                0 => value as i8,
                1 => limit * value.signum() as i8,
                _ => limit * [1, -1][(seed * round / 12 % 2) as usize],
            };
            noise(count, limit.into(), seed + round).into_iter().map(extreme).collect()
        };
        let weights = draw(inputs * outputs, [NARROW, i8::MAX][round as usize % 2], 1);
        let (bias, accumulate) = (Vec::from_iter((0..outputs).map(|column| column as f32)), round % 4 < 2);
        let map = Map { weights: &weights, units: &vec![2.0; outputs], bias: &bias };
        let mut tried = 0;
        for (index, packed) in product::kernels().iter().filter_map(|kernel| kernel.pack(map)).enumerate() {
            let mut x = draw(rows * inputs, packed.form().rounding.limit, 2);
            // This makes each row's unit 1.
            x.iter_mut().step_by(inputs).for_each(|first| *first = packed.form().rounding.limit);
            let chosen: Vec<usize> = (0..rows).rev().filter(|row| row % 5 != 3).collect();
            let product = |row: usize, column: usize| {
                let terms = x[row * inputs..][..inputs].iter().zip(weights[column..].iter().step_by(outputs));
                let sum: i32 = terms.map(|(&a, &b)| i32::from(a) * i32::from(b)).sum();
                2.0 * sum as f32 + bias[column] + f32::from(accumulate)
            };
            let expected =
                chosen.iter().flat_map(|&row| (0..outputs).map(move |column| product(row, column)));

            let floats: Vec<f32> = x.iter().copied().map(f32::from).collect();
            let mut found = vec![1.0; chosen.len() * outputs];
            let mut rounded = Inputs::new(packed.form());
            packed.round(&floats, &mut rounded);
            packed.multiply(&rounded, &chosen, &mut found, accumulate, &mut Default::default());
            assert!(found.into_iter().eq(expected), "kernel {index} on {rows}×{inputs}×{outputs}");
            tried += 1;
        }
        assert!(tried > 0);
    }
}

fn random_map(inputs: usize, outputs: usize, seed: u64) -> Quantised {
    let (weights, units) = round_columns(&noise(inputs * outputs, 1.0, seed), outputs, NARROW);
    Quantised::new(bytemuck::cast_vec::<i8, u8>(weights).into(), units, noise(outputs, 3.0, seed + 1))
}

fn applied(map: &Quantised, x: &[f32]) -> Vec<f32> {
    let mut out = vec![0.0; x.len() / map.inputs() * map.outputs()];
    map.apply(x, &mut out, false);
    out
}

#[test]
fn a_factored_map_is_the_product_of_its_factors() {
    let (map, x) = (random_map(9, 50, 1).after(random_map(30, 9, 3)), noise(101 * 30, 1.0, 5));
    let in_turn = applied(&random_map(9, 50, 1), &applied(&random_map(30, 9, 3), &x));
    assert_eq!(applied(&map, &x), in_turn);
    assert!(map.split(20).is_none());

    let whole = map.to_floats();
    let mapped = |row: &[f32], column: usize| -> f32 {
        row.iter().chain([&1.0]).zip(whole[column..].iter().step_by(50)).map(|(x, weight)| x * weight).sum()
    };
    let expected = x.chunks(30).flat_map(|row| (0..50).map(move |column| mapped(row, column)));
    assert_close(&in_turn, &expected.collect::<Vec<_>>(), 2e-2, "multiplied out");
}

#[test]
fn an_embedding_has_one_share_whether_it_is_kept_or_not() {
    let (remembered, ids) = (Remembered::new(random_map(20, 70, 1)), [7, 60_000, 7, 0, 2559, 2560, 60_000]);
    let embedding = |id: u16| noise(20, 1.0, id.into());
    let shares = |ids: &[u16]| {
        let mut out = Rows::zeros(ids.len(), 70);
        let shares = remembered.shares(ids, &|id, out| out.copy_from_slice(&embedding(id)));
        shares.iter().enumerate().for_each(|(row, share)| share.write(out.row_mut(row)));
        out.values
    };
    let first = shares(&ids);
    assert_close(&first, &applied(&random_map(20, 70, 1), &ids.map(embedding).concat()), 1e-4, "shares");
    assert_eq!(first, ids.map(|id| shares(&[id])).concat());
}

#[test]
fn the_lstm_step_follows_its_formula() {
    let sigmoid = |x: f32| (1.0 + (-x).exp()).recip();
    for hidden in [19, 32] {
        let (mut gates, from_state) = (noise(4 * hidden, 12.0, 1), noise(4 * hidden, 2.0, 2));
        let (mut memory, mut output) = (noise(hidden, 2.0, 3), noise(hidden, 1.0, 4));
        let unit = |unit: usize| {
            let [input, forget, candidate, out] =
                [0, 1, 2, 3].map(|gate| gates[gate * hidden + unit] + from_state[gate * hidden + unit]);
            let memory = sigmoid(forget) * memory[unit] + sigmoid(input) * candidate.tanh();
            (memory, sigmoid(out) * memory.tanh())
        };
        let expected: (Vec<f32>, Vec<f32>) = (0..hidden).map(unit).unzip();
        Lstm::step(&mut gates, &from_state, State { output: &mut output, memory: &mut memory });
        assert_close(&memory, &expected.0, 4e-4, hidden);
        assert_close(&output, &expected.1, 4e-4, hidden);
    }
}

#[test]
fn attention_follows_its_formula() {
    for local in [true, false] {
        let (lanes, heads) = (lanes(), Heads { count: 2, width: 7, radius: 5, local });
        let qkv = Rows { values: noise(lanes.rows() * 42, 2.0, 1), width: 42 };
        let (positions, mut expected) = (noise(2 * heads.span(), 2.0, 2), Rows::zeros(lanes.rows(), 14));
        for (&segment, head) in lanes.segments().iter().flat_map(|segment| [(segment, 0), (segment, 1)]) {
            let rows: Vec<usize> = lanes.rows_of(segment).collect();
            let part = |at: usize, part: usize| &qkv.row(rows[at])[(2 * part + head) * 7..][..7];
            for query in 0..segment.len {
                let keys = || (0..segment.len).filter(|key| !local || key.abs_diff(query) <= heads.radius);
                let weight = |key: usize| {
                    let score: f32 = part(query, 0).iter().zip(part(key, 1)).map(|(a, b)| a * b).sum();
                    (score * heads.scale() + positions[head * heads.span() + heads.position(query, key)])
                        .exp()
                };
                let total: f32 = keys().map(weight).sum();
                for (at, out) in expected.row_mut(rows[query])[7 * head..][..7].iter_mut().enumerate() {
                    *out = keys().map(|key| weight(key) * part(key, 2)[at]).sum::<f32>() / total;
                }
            }
        }
        assert_close(
            &attention::forward(&lanes, &qkv, &positions, heads, 0..2).values,
            &expected.values,
            1e-4,
            local,
        );
    }
}
