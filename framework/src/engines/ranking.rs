//! Sorting and selecting by guide. It works on the numbers alone, so it is compiled only once.

/// The places of the `most` greatest of `guides`, the greatest first and of equals the earliest.
pub(super) fn best_first(guides: &[f64], most: usize) -> Vec<u32> {
    let mut places = Vec::from_iter(0..guides.len() as u32);
    places.sort_by(|&a, &b| guides[b as usize].total_cmp(&guides[a as usize]));
    places.truncate(most);
    places
}

/// The least of the `most` greatest of `guides`, and how many of those have just that value.
pub(super) fn cut_off(mut guides: Vec<f64>, most: usize) -> (f64, usize) {
    let (greater, &mut least, _) = guides.select_nth_unstable_by(most - 1, |a, b| b.total_cmp(a));
    (least, 1 + greater.iter().filter(|guide| guide.total_cmp(&least).is_eq()).count())
}
