//! Response [`Curve`]s, which turn an input into a factor of an action's score.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Maps an input from 0 to 1 onto a factor from 0 to 1. Results outside that range are clamped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Curve {
    /// The input itself.
    #[default]
    Rising,
    /// One minus the input.
    Falling,
    /// `slope * input + intercept`.
    Linear {
        /// The rise from input 0 to input 1.
        slope: f32,
        /// The factor at input 0.
        #[serde(default)]
        intercept: f32,
    },
    /// `slope * input ^ exponent + intercept`.
    Polynomial {
        /// Above 1 the curve starts flat, and below 1 it starts steep.
        exponent: f32,
        /// The rise from input 0 to input 1.
        #[serde(default = "one")]
        slope: f32,
        /// The factor at input 0.
        #[serde(default)]
        intercept: f32,
    },
    /// An S-shaped curve.
    Logistic {
        /// The input at which the factor is a half.
        midpoint: f32,
        /// How sharply it turns. 10 is gentle, and a negative number makes it fall.
        steepness: f32,
    },
    /// One factor under a threshold and another from there on.
    Step {
        /// The threshold.
        at: f32,
        /// The factor under it.
        #[serde(default)]
        below: f32,
        /// The factor at and over it.
        #[serde(default = "one")]
        above: f32,
    },
    /// Straight lines through `[input, factor]` points in rising order of input, level beyond the ends.
    Points(Vec<[f32; 2]>),
}

fn one() -> f32 {
    1.0
}

impl Curve {
    /// The factor for an input.
    #[inline]
    pub fn at(&self, input: f32) -> f32 {
        unit(match *self {
            Curve::Rising => input,
            Curve::Falling => 1.0 - input,
            Curve::Linear { slope, intercept } => slope * input + intercept,
            Curve::Polynomial { exponent, slope, intercept } => {
                slope * libm::powf(input, exponent) + intercept
            }
            Curve::Logistic { midpoint, steepness } => {
                1.0 / (1.0 + libm::expf(steepness * (midpoint - input)))
            }
            Curve::Step { at, below, above } => {
                if input < at {
                    below
                } else {
                    above
                }
            }
            Curve::Points(ref points) => through(points, input),
        })
    }

    /// What is wrong with this curve, if anything.
    pub fn fault(&self) -> Option<&'static str> {
        let is_unit = |value: &f32| (0.0..=1.0).contains(value);
        match self {
            Curve::Polynomial { exponent, .. } if *exponent <= 0.0 => {
                Some("the exponent must be above 0")
            }
            Curve::Step { at, below, above } if ![at, below, above].into_iter().all(is_unit) => {
                Some("a step's numbers must lie from 0 to 1")
            }
            Curve::Points(points) if points.is_empty() => Some("a curve needs at least one point"),
            Curve::Points(points) if !points.as_flattened().iter().all(is_unit) => {
                Some("inputs and factors must lie from 0 to 1")
            }
            Curve::Points(points) if !points.is_sorted_by(|a, b| a[0] < b[0]) => {
                Some("the points' inputs must rise from each to the next")
            }
            _ => None,
        }
    }
}

/// Clamps to the range from 0 to 1. Not-a-number becomes 0.
#[inline]
pub(super) fn unit(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

fn through(points: &[[f32; 2]], input: f32) -> f32 {
    let (before, after) = points.split_at(points.partition_point(|point| point[0] <= input));
    match (before.last(), after.first()) {
        (Some([x0, y0]), Some([x1, y1])) => y0 + (y1 - y0) * (input - x0) / (x1 - x0),
        (Some([_, level]), None) | (None, Some([_, level])) => *level,
        (None, None) => 0.0,
    }
}
