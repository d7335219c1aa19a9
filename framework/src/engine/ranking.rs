//! Sorting and selecting by guide. It works on the numbers alone, so it is compiled only once.

/// The places of the `most` greatest of `guides`, the greatest first and of equals the earliest.
pub fn best_first(guides: &[f64], most: usize) -> Vec<u32> {
    let mut keys = Vec::from_iter((0..).zip(guides).map(|(place, &guide)| sort_key(guide, place)));
    keys.sort_unstable();
    keys.iter().take(most).map(|&key| key as u32).collect()
}

/// Lower for a greater guide, with the place in the low half.
#[inline]
pub fn sort_key(guide: f64, place: u32) -> u128 {
    let bits = guide.to_bits();
    let falling = if guide.is_sign_negative() { bits } else { bits ^ u64::MAX >> 1 };
    u128::from(falling) << 64 | u128::from(place)
}

/// The least of the `most` greatest of `guides`, and how many of those have just that value.
pub fn cut_off(mut guides: Vec<f64>, most: usize) -> (f64, usize) {
    let (greater, &mut least, _) = guides.select_nth_unstable_by(most - 1, |a, b| b.total_cmp(a));
    (least, 1 + greater.iter().filter(|guide| guide.total_cmp(&least).is_eq()).count())
}
