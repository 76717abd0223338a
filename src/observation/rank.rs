//! One stable sort for the whole content script. Each use of the standard library's would add 4 KB to its wasm.

use std::collections::BinaryHeap;

/// Lower ranks come first.
pub fn sort_by_rank<T>(items: &mut [T], rank: impl Fn(&T) -> (isize, isize)) {
    let mut ranks = Vec::with_capacity(items.len());
    for item in &*items {
        ranks.push((rank(item), ranks.len()));
    }
    for (one, other) in swaps(ranks) {
        items.swap(one, other);
    }
}

/// The swaps that put the items in the order of their ranks.
fn swaps(ranks: Vec<((isize, isize), usize)>) -> Vec<(usize, usize)> {
    let mut sorted = BinaryHeap::from(ranks).into_sorted_vec();
    let mut swaps = Vec::new();
    for start in 0..sorted.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sorted[place].1, place);
            if source == start || source == place {
                break;
            }
            swaps.push((place, source));
            place = source;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::observation::hash;

    #[test]
    fn agrees_with_the_standard_stable_sort() {
        for seed in 0..200usize {
            let mut items: Vec<(isize, usize)> =
                (0..seed % 40).map(|at| ((hash((seed, at)) % 7) as isize - 3, at)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            sort_by_rank(&mut items, |item| (item.0, 0));
            assert_eq!(items, expected);
        }
    }
}
