//! Lists, maps and sorting, in the forms that cost the page least.

use std::cmp::Ordering;

use foldhash::fast::RandomState;

/// Keeps the order of insertion. Yew already brings it, and each type of `BTreeMap` is 4 KB more.
pub type Map<K, V> = indexmap::IndexMap<K, V, RandomState>;
pub type Set<T> = indexmap::IndexSet<T, RandomState>;

/// Whether `word` is in `list`, whose entries are separated by spaces. Tables are written this way
/// because a slice of strings costs the page eight more bytes an entry.
pub fn listed(list: &str, word: &str) -> bool {
    let (list, word) = (list.as_bytes(), word.as_bytes());
    let Some(&first) = word.first() else { return false };
    let is_entry = |at: usize| {
        (at == 0 || list[at - 1] == b' ')
            && list.get(at + word.len()).is_none_or(|&after| after == b' ')
            && list[at..].starts_with(word)
    };
    memchr::memchr_iter(first, list).any(is_entry) && !word.contains(&b' ')
}

/// A stable sort. The standard one is compiled again, at 3 KB, for each comparison, so this sorts
/// positions and then moves the items.
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let swaps = swaps(items.len(), &|a, b| compare(&items[a], &items[b]));
    for (position, other) in swaps.into_iter().enumerate() {
        items.swap(position, other);
    }
}

pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

/// For each position in turn, the one to swap it with.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&a, &b| compare(a, b));
    for position in 0..count {
        // An item that was at an earlier position has been swapped away from there.
        while order[position] < position {
            order[position] = order[order[position]];
        }
    }
    order
}
