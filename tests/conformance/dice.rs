//! Seeded choices that can be replayed, which lets one shrinker serve every generator.

/// A case is a function of its rolls, so a shrunk case is still one that its generator could make.
pub struct Dice {
    /// `None` while replaying, when every roll past the given ones is 0.
    random: Option<fastrand::Rng>,
    rolls: Vec<usize>,
    used: usize,
}

impl Dice {
    pub fn seeded(seed: u64) -> Self {
        Self { random: Some(fastrand::Rng::with_seed(seed)), rolls: Vec::new(), used: 0 }
    }

    pub fn replaying(rolls: Vec<usize>) -> Self {
        Self { random: None, rolls, used: 0 }
    }

    pub fn into_rolls(mut self) -> Vec<usize> {
        self.rolls.truncate(self.used);
        self.rolls
    }

    /// A number in `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        if self.used == self.rolls.len() {
            self.rolls.push(self.random.as_mut().map_or(0, |random| random.usize(..bound)));
        }
        self.used += 1;
        self.rolls[self.used - 1] % bound
    }

    /// Shrinks to `false`.
    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// From `least` to `most` items, usually few.
    pub fn several<T>(
        &mut self,
        least: usize,
        most: usize,
        mut item: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        let mut items = Vec::new();
        // One roll an item, rather than one for the count, so that cutting rolls cuts an item.
        while items.len() < least || (items.len() < most && self.below(3) > 0) {
            items.push(item(self));
        }
        items
    }
}

/// The rolls with one stretch cut out or set to 0.
pub fn simplify(rolls: &[usize], random: &mut fastrand::Rng) -> Vec<usize> {
    let mut rolls = rolls.to_vec();
    let start = random.usize(..rolls.len().max(1));
    let longest = 1 << random.u32(..=rolls.len().max(1).ilog2());
    let stretch = start..rolls.len().min(start + random.usize(1..=longest));
    if random.bool() {
        rolls.drain(stretch);
    } else {
        rolls[stretch].fill(0);
    }
    rolls
}
