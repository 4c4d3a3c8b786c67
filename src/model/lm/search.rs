//! Beam search over the ways to put stops into a text.

use super::network::{Network, States};
use super::tokens::{History, Token};
use crate::model::Error;
use crate::text::Stop;

/// Bits that one gap's class takes in [`Path::recent`].
const CLASS_BITS: usize = 3;

/// The log weight of each [`Stop::class`] at a gap, apart from the language model's own score.
pub type Choices = [f32; Stop::CLASSES];
pub const FORBIDDEN: f32 = f32::NEG_INFINITY;

/// One text to search.
pub struct Lattice {
    /// The characters, and then the edge if the text ends there.
    pub tokens: Vec<Token>,
    /// One for the gap after each character, each allowing at least one class.
    pub choices: Vec<Choices>,
}

#[derive(Clone, Copy)]
pub struct Beam {
    pub width: usize,
    /// Paths this far below the best are dropped.
    pub margin: f32,
    /// Paths that agree on this many latest gaps (at most 21) are merged.
    pub lag: usize,
    /// Multiplies the language model's log probabilities.
    pub weight: f32,
}

pub struct Outcome {
    /// The stop at each gap on the best path.
    pub best: Vec<Option<Stop>>,
    /// The share of the beam's probability that had a stop at each gap, [`Beam::lag`] characters later.
    pub pause: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Path {
    text: usize,
    score: f32,
    history: History,
    /// The row of [`States`] that has read the path.
    row: usize,
    /// The classes of the latest gaps, the newest in the low bits.
    recent: u64,
    /// The path's place in the trail as of the previous gap.
    link: usize,
}

impl Path {
    fn class(&self, gaps_ago: usize) -> usize {
        (self.recent >> (CLASS_BITS * gaps_ago)) as usize % Stop::CLASSES
    }

    fn then(&self, token: Token, score: f32) -> Self {
        Self { score: self.score + score, history: self.history.then(token), ..*self }
    }
}

impl Beam {
    /// Searches all the texts in step, so that each product of the network has many rows.
    pub fn search(&self, network: &Network, lattices: &[Lattice]) -> Result<Vec<Outcome>, Error> {
        let blank = |len| Outcome { best: vec![None; len], pause: vec![0.0; len] };
        let mut outcomes: Vec<_> = lattices.iter().map(|lattice| blank(lattice.choices.len())).collect();
        let start = |text| Path { text, score: 0.0, history: History::default(), row: 0, recent: 0, link: 0 };
        let mut paths: Vec<_> =
            (0..lattices.len()).filter(|&t| !outcomes[t].best.is_empty()).map(start).collect();
        let mut states = network.start()?;
        for path in &mut paths {
            *path = path.then(lattices[path.text].tokens[0], 0.0);
        }
        // For each surviving path at each gap: the entry before it, and the gap's class.
        let mut trail: Vec<(usize, usize)> = Vec::new();
        for gap in 0.. {
            if paths.is_empty() {
                break;
            }
            states = read(network, &states, &mut paths, 0)?;
            let candidates = self.extend(network, lattices, gap, &paths, &mut states)?;
            paths.clear();
            for rivals in candidates.chunk_by(|a, b| a.text == b.text) {
                let (outcome, first) = (&mut outcomes[rivals[0].text], paths.len());
                let is_last = gap + 1 == outcome.best.len();
                for age in (0..=gap.min(self.lag)).filter(|&age| age == self.lag || is_last) {
                    outcome.pause[gap - age] = share_with_stop(rivals, age);
                }
                for mut path in self.survivors(rivals) {
                    trail.push((path.link, path.class(0)));
                    path.link = trail.len() - 1;
                    paths.push(path);
                }
                if is_last {
                    let mut link = paths[first].link;
                    for stop in outcome.best.iter_mut().rev() {
                        *stop = Stop::from_class(trail[link].1);
                        link = trail[link].0;
                    }
                    paths.truncate(first);
                }
            }
        }
        Ok(outcomes)
    }

    /// Every way to fill `gap` and go on to the next token, by text and then best first.
    fn extend(
        &self,
        network: &Network,
        lattices: &[Lattice],
        gap: usize,
        paths: &[Path],
        states: &mut States,
    ) -> Result<Vec<Path>, Error> {
        let follow = |path: &Path, token: Token, states: &States| {
            path.then(token, self.weight * network.log_probability(states, path.row, token))
        };
        let go_on = |path: &Path, states: &States| {
            lattices[path.text].tokens.get(gap + 1).map_or(*path, |&next| follow(path, next, states))
        };
        let (mut done, mut stopped) = (Vec::new(), Vec::new());
        for rivals in paths.chunk_by(|a, b| a.text == b.text) {
            let (mut best, mut with_stop) = (FORBIDDEN, Vec::new());
            let choices = lattices[rivals[0].text].choices[gap];
            for (class, prior) in choices.into_iter().enumerate().filter(|&(_, prior)| prior != FORBIDDEN) {
                for path in rivals {
                    let recent = path.recent << CLASS_BITS | class as u64;
                    let path = Path { score: path.score + prior, recent, ..*path };
                    if let Some(stop) = Stop::from_class(class) {
                        with_stop.push(follow(&path, Token::of_stop(stop), states));
                    } else {
                        let path = go_on(&path, states);
                        best = best.max(path.score);
                        done.push(path);
                    }
                }
            }
            // The next character can only lower a score, so these need not go through the network.
            with_stop.sort_by(|a, b| b.score.total_cmp(&a.score));
            let hopeless = |path: &Path| path.score < best - self.margin;
            stopped.extend(with_stop.into_iter().filter(|path| !hopeless(path)).take(self.width));
        }
        if !stopped.is_empty() {
            states.append(read(network, states, &mut stopped, states.len())?);
            done.extend(stopped.iter().map(|path| go_on(path, states)));
        }
        done.sort_by(|a, b| a.text.cmp(&b.text).then(b.score.total_cmp(&a.score)));
        Ok(done)
    }

    /// The paths to carry on, from those of one text, with the best at score 0.
    fn survivors(&self, rivals: &[Path]) -> Vec<Path> {
        let mask = (1 << (CLASS_BITS * self.lag)) - 1;
        let mut kept: Vec<Path> = Vec::with_capacity(self.width);
        for path in rivals {
            let score = path.score - rivals[0].score;
            if kept.len() == self.width || score < -self.margin {
                break;
            }
            if kept.iter().all(|other| (other.recent ^ path.recent) & mask != 0) {
                kept.push(Path { score, ..*path });
            }
        }
        kept
    }
}

/// Feeds each path its latest token. The paths then name the new states, counted from `first_row`.
fn read(network: &Network, states: &States, paths: &mut [Path], first_row: usize) -> Result<States, Error> {
    let inputs: Vec<_> = paths.iter().map(|path| (path.row, path.history)).collect();
    paths.iter_mut().zip(first_row..).for_each(|(path, row)| path.row = row);
    network.advance(states, &inputs)
}

fn share_with_stop(rivals: &[Path], gaps_ago: usize) -> f32 {
    let (mut with_stop, mut all) = (0.0, 0.0);
    for path in rivals {
        let mass = (path.score - rivals[0].score).exp();
        all += mass;
        with_stop += if path.class(gaps_ago) == 0 { 0.0 } else { mass };
    }
    with_stop / all
}
