//! A hint that memory is about to be read.

/// Starts loading `value` into the processor's cache, and returns at once.
///
/// Past a few thousand players their records no longer stay in cache from tick to tick, and
/// waiting for each in turn would cost more than the work itself.
#[inline]
pub fn prefetch<T: ?Sized>(value: &T) {
    const LINE_BYTES: usize = 64;
    const MOST_BYTES: usize = 512;
    let start = std::ptr::from_ref(value).cast::<i8>();
    for offset in (0..size_of_val(value).min(MOST_BYTES) + LINE_BYTES - 1).step_by(LINE_BYTES) {
        prefetch_line(start.wrapping_add(offset));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
#[allow(unsafe_code)]
fn prefetch_line(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults, whatever the address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch_line(_: *const i8) {}
