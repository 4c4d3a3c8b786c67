//! Whether a model's confidence can be taken at its word.

use serde::Serialize;

const BINS: usize = 10;

/// Inserted marks, by tenths of confidence.
#[derive(Clone, Debug, Default)]
pub struct Calibration {
    bins: [Bin; BINS],
}

#[derive(Clone, Copy, Debug, Default)]
struct Bin {
    marks: u64,
    right: u64,
    confidence_sum: f64,
}

/// One row of a reliability table. All but `marks` run from 0 to 1.
#[derive(Clone, Debug, Serialize)]
pub struct Reliability {
    pub from: f64,
    pub to: f64,
    pub marks: u64,
    /// The mean confidence of those marks.
    pub confidence: f64,
    /// The share of them that the gold text has.
    pub right: f64,
}

impl Calibration {
    pub fn add(&mut self, confidence: f32, is_right: bool) {
        let bin = &mut self.bins[((confidence * BINS as f32) as usize).min(BINS - 1)];
        bin.marks += 1;
        bin.right += u64::from(is_right);
        bin.confidence_sum += f64::from(confidence);
    }

    /// The bins that hold any mark.
    pub fn table(&self) -> Vec<Reliability> {
        let filled = self.bins.iter().enumerate().filter(|(_, bin)| bin.marks > 0);
        filled
            .map(|(i, bin)| Reliability {
                from: i as f64 / BINS as f64,
                to: (i + 1) as f64 / BINS as f64,
                marks: bin.marks,
                confidence: bin.confidence_sum / bin.marks as f64,
                right: bin.right as f64 / bin.marks as f64,
            })
            .collect()
    }

    /// How far a bin's confidence is from its share of right marks, averaged over marks.
    /// `None` if there is no mark.
    pub fn expected_error(&self) -> Option<f64> {
        let marks: u64 = self.bins.iter().map(|bin| bin.marks).sum();
        let error: f64 = self.bins.iter().map(|bin| (bin.confidence_sum - bin.right as f64).abs()).sum();
        (marks > 0).then(|| error / marks as f64)
    }
}
