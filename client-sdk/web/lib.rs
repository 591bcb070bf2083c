//! The JavaScript SDK as text, so that a server can serve it without reaching outside its crate.

macro_rules! modules {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("src/", $name)))),*]
    };
}

/// Each ES module's file name and source. `index.js` is the one to import.
pub const MODULES: &[(&str, &str)] = modules![
    "bincode.js",
    "bits.js",
    "client.js",
    "index.js",
    "motion.js",
    "prediction.js",
    "session.js",
    "sight.js",
    "variant.js",
    "view.js",
    "wire.js"
];
