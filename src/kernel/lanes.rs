//! How texts are laid side by side in a batch.

/// A run of rows that belong to one text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub lane: usize,
    pub start: usize,
    pub len: usize,
}

/// A batch of `count` lanes that advance together for `steps` steps. Rows go step by step.
///
/// A lane holds segments end to end, each followed by an idle row, at which the state is reset.
/// So short texts need no padding, and no text can affect another.
#[derive(Clone, Debug)]
pub struct Lanes {
    pub steps: usize,
    pub count: usize,
    segments: Vec<Segment>,
    live: Vec<bool>,
    used: Vec<usize>,
}

impl Lanes {
    pub fn new(steps: usize, count: usize) -> Self {
        Self { steps, count, segments: Vec::new(), live: vec![false; steps * count], used: vec![0; count] }
    }

    /// The length of the longest segment that `lane` can still take.
    pub fn room(&self, lane: usize) -> usize {
        self.steps.saturating_sub(self.used[lane])
    }

    pub fn push(&mut self, lane: usize, len: usize) -> Segment {
        assert!(len <= self.room(lane), "the segment fits its lane");
        let segment = Segment { lane, start: self.used[lane], len };
        self.used[lane] += len + 1;
        for row in self.rows_of(segment) {
            self.live[row] = true;
        }
        self.segments.push(segment);
        segment
    }

    pub fn rows(&self) -> usize {
        self.live.len()
    }

    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    pub fn rows_of(&self, segment: Segment) -> impl ExactSizeIterator<Item = usize> + use<> {
        let count = self.count;
        (segment.start..segment.start + segment.len).map(move |step| step * count + segment.lane)
    }

    pub fn is_live(&self, row: usize) -> bool {
        self.live[row]
    }

    /// The steps in the order in which `direction` takes them.
    pub fn order(&self, direction: usize) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let steps = self.steps;
        (0..steps).map(move |turn| if direction == 0 { turn } else { steps - 1 - turn })
    }
}
