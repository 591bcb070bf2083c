//! Which changes in sight go first when they do not all fit in a frame.

/// A change that has waited this share of a second goes ahead of nearer ones.
const PATIENCE_PER_SECOND: u32 = 4;

/// A change that wants room in the frame.
#[derive(Debug)]
pub struct Bid {
    /// Which change it is. The order of these must follow from what the player may know.
    pub index: usize,
    pub bits: usize,
    pub is_own: bool,
    pub waited_ticks: u64,
    pub distance_squared: i64,
}

/// Leaves in `bids` those that must wait, given the bits that `overhead` adds for a count of changes.
///
/// The player's own actor goes first, then whatever is overdue, longest first, then the nearest.
/// One change is always let through, so that none is too large ever to be sent.
pub fn keep_losers(
    bids: &mut Vec<Bid>,
    room_bits: usize,
    tick_rate: u32,
    overhead: impl Fn(usize) -> usize,
) {
    let patience = u64::from(tick_rate.div_ceil(PATIENCE_PER_SECOND));
    bids.sort_unstable_by_key(|bid| {
        let overdue = if bid.waited_ticks >= patience { bid.waited_ticks } else { 0 };
        (!bid.is_own, std::cmp::Reverse(overdue), bid.distance_squared, bid.index)
    });
    let mut spent = 0;
    let fitting = bids.iter().enumerate().take_while(|(before, bid)| {
        spent += bid.bits;
        *before == 0 || spent + overhead(before + 1) <= room_bits
    });
    let winners = fitting.count();
    bids.drain(..winners);
}
