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
    /// Whether a merged path has the probability of all its parts, or only that of the best.
    pub sums: bool,
    /// Multiplies the language model's log probabilities.
    pub weight: f32,
}

/// The probability of each [`Stop::class`] at each gap of a text. Without [`Beam::sums`], each is 0 or 1.
pub type Outcome = Vec<[f32; Stop::CLASSES]>;

#[derive(Clone, Copy)]
struct Path {
    text: usize,
    score: f32,
    history: History,
    /// The row of [`States`] that has read the path.
    row: usize,
    /// The classes of the latest gaps, the newest in the low bits.
    recent: u64,
    /// The number that the path got when it last survived a gap.
    node: usize,
}

impl Path {
    fn then(&self, token: Token, score: f32) -> Self {
        Self { score: self.score + score, history: self.history.then(token), ..*self }
    }
}

/// One way across a gap, from a path that survived the gap before to one that survived this.
struct Step {
    text: usize,
    gap: usize,
    class: usize,
    from: usize,
    to: usize,
    /// Its share of the probability of `to`.
    share: f32,
}

/// What the search leaves behind it.
struct Trail {
    steps: Vec<Step>,
    /// For each node, the probability that the text's punctuation passes through it.
    nodes: Vec<f32>,
}

impl Trail {
    /// Sends the probability of each text's last node back along the steps.
    fn outcomes(mut self, lattices: &[Lattice]) -> Vec<Outcome> {
        let blank = |lattice: &Lattice| vec![[0.0; Stop::CLASSES]; lattice.choices.len()];
        let mut outcomes: Vec<Outcome> = lattices.iter().map(blank).collect();
        for step in self.steps.iter().rev() {
            let flow = self.nodes[step.to] * step.share;
            self.nodes[step.from] += flow;
            outcomes[step.text][step.gap][step.class] += flow;
        }
        for classes in outcomes.iter_mut().flatten() {
            let rounded_total: f32 = classes.iter().sum();
            *classes = classes.map(|probability| probability / rounded_total);
        }
        outcomes
    }
}

impl Beam {
    /// Searches all the texts in step, so that each product of the network has many rows.
    pub fn search(&self, network: &Network, lattices: &[Lattice]) -> Result<Vec<Outcome>, Error> {
        let start = |(text, lattice): (usize, &Lattice)| {
            let history = History::default().then(*lattice.choices.first().and(lattice.tokens.first())?);
            Some(Path { text, score: 0.0, history, row: 0, recent: 0, node: 0 })
        };
        let mut paths: Vec<_> = lattices.iter().enumerate().filter_map(start).collect();
        let (mut states, mut trail) = (network.start()?, Trail { steps: Vec::new(), nodes: vec![0.0] });
        for gap in 0..lattices.iter().map(|lattice| lattice.choices.len()).max().unwrap_or(0) {
            states = read(network, &states, &mut paths, 0)?;
            let candidates = self.extend(network, lattices, gap, &paths, &mut states)?;
            paths.clear();
            for rivals in candidates.chunk_by(|a, b| a.text == b.text) {
                if gap + 1 < lattices[rivals[0].text].choices.len() {
                    paths.extend(self.survivors(rivals, gap, &mut trail));
                } else {
                    // At the end of a text, all its paths merge.
                    let end = Self { lag: 0, ..*self }.survivors(rivals, gap, &mut trail)[0];
                    trail.nodes[end.node] = 1.0;
                }
            }
        }
        Ok(trail.outcomes(lattices))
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

    /// The paths to carry on, from those of one text. A merged path keeps the state of its best part.
    fn survivors(&self, rivals: &[Path], gap: usize, trail: &mut Trail) -> Vec<Path> {
        let mask = (1 << (CLASS_BITS * self.lag)) - 1;
        let (first_node, first_step) = (trail.nodes.len(), trail.steps.len());
        // Each with its probability, relative to the best rival's.
        let mut kept: Vec<(Path, f32)> = Vec::with_capacity(self.width);
        for path in rivals.iter().take_while(|path| path.score >= rivals[0].score - self.margin) {
            let place = match kept.iter().position(|(other, _)| (other.recent ^ path.recent) & mask == 0) {
                Some(place) if self.sums => place,
                None if kept.len() < self.width => {
                    kept.push((Path { node: first_node + kept.len(), ..*path }, 0.0));
                    kept.len() - 1
                }
                _ => continue,
            };
            let (share, class) = ((path.score - rivals[0].score).exp(), path.recent as usize % Stop::CLASSES);
            kept[place].1 += share;
            trail.steps.push(Step {
                text: path.text,
                gap,
                class,
                from: path.node,
                to: first_node + place,
                share,
            });
        }
        trail.steps[first_step..].iter_mut().for_each(|step| step.share /= kept[step.to - first_node].1);
        trail.nodes.resize(first_node + kept.len(), 0.0);
        kept.into_iter().map(|(path, probability)| Path { score: probability.ln(), ..path }).collect()
    }
}

/// Feeds each path its latest token. The paths then name the new states, counted from `first_row`.
fn read(network: &Network, states: &States, paths: &mut [Path], first_row: usize) -> Result<States, Error> {
    let inputs: Vec<_> = paths.iter().map(|path| (path.row, path.history)).collect();
    paths.iter_mut().zip(first_row..).for_each(|(path, row)| path.row = row);
    network.advance(states, &inputs)
}
