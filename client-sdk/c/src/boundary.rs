//! The edge between C and Rust: null pointers, text, errors and panics all stop here.

use std::{
    cell::RefCell,
    ffi::{CStr, CString, c_char},
    panic::{AssertUnwindSafe, catch_unwind},
};

use crate::HearsayClient;

pub type Failure = Box<dyn std::error::Error>;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why the latest failed call on this thread failed. A failed call returns null, 0 or false. The
/// text is lent until the next failure on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn hearsay_last_error() -> *const c_char {
    LAST_ERROR.with_borrow(|error| error.as_ptr())
}

/// Runs a call. On an error or a panic it keeps the cause, and returns null, 0 or false.
pub fn guard<T: Default>(call: impl FnOnce() -> Result<T, Failure>) -> T {
    let outcome = catch_unwind(AssertUnwindSafe(call))
        .unwrap_or_else(|_| Err("the SDK panicked: free this client".into()));
    outcome.unwrap_or_else(|error| {
        LAST_ERROR.set(CString::new(error.to_string().replace('\0', "")).unwrap_or_default());
        T::default()
    })
}

/// [`guard`] for a call that needs a client.
pub fn with<T: Default>(
    client: Option<&mut HearsayClient>,
    call: impl FnOnce(&mut HearsayClient) -> Result<T, Failure>,
) -> T {
    guard(|| call(client.ok_or("the client is null")?))
}

pub unsafe fn optional_text<'a>(text: *const c_char) -> Result<Option<&'a str>, Failure> {
    // SAFETY: the caller's text ends in a zero byte.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
    Ok(text.map(CStr::to_str).transpose().map_err(|_| "a text argument is not UTF-8")?)
}

pub unsafe fn text<'a>(text: *const c_char, what: &str) -> Result<&'a str, Failure> {
    // SAFETY: passed on from the caller.
    Ok(unsafe { optional_text(text) }?.ok_or_else(|| format!("{what} is null"))?)
}

/// Writes as many items as fit, and returns how many there are in all.
pub unsafe fn fill<T>(out: *mut T, capacity: usize, items: impl Iterator<Item = T>) -> usize {
    let room = if out.is_null() { 0 } else { capacity };
    items.fold(0, |index, item| {
        if index < room {
            // SAFETY: the caller's array has room for `capacity` items.
            unsafe { out.add(index).write(item) };
        }
        index + 1
    })
}
