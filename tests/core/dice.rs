//! Seeded chance, for the property tests.

use std::ops::Range;

/// SplitMix64: the schedules must not change with a dependency's version.
pub struct Dice(pub u64);

impl Dice {
    pub fn roll(&mut self, range: Range<u32>) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        range.start + ((mixed ^ (mixed >> 31)) % u64::from(range.end - range.start)) as u32
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.roll(0..odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.roll(0..choices.len() as u32) as usize].clone()
    }
}
