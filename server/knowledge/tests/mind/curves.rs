//! The shape of each response curve.

use hearsay_knowledge::mind::Curve;

#[test]
fn each_curve_has_its_shape() {
    let points = vec![[0.25, 1.0], [0.75, 0.0]];
    for (curve, factors) in [
        (Curve::Rising, [0.0, 0.25, 0.5, 1.0]),
        (Curve::Falling, [1.0, 0.75, 0.5, 0.0]),
        (Curve::Linear { slope: 2.0, intercept: -0.25 }, [0.0, 0.25, 0.75, 1.0]),
        (
            Curve::Polynomial { exponent: 2.0, slope: -1.0, intercept: 1.0 },
            [1.0, 0.9375, 0.75, 0.0],
        ),
        (Curve::Logistic { midpoint: 0.5, steepness: 10.0 }, [0.0067, 0.0759, 0.5, 0.9933]),
        (Curve::Step { at: 0.5, below: 0.1, above: 0.9 }, [0.1, 0.1, 0.9, 0.9]),
        (Curve::Points(points), [1.0, 1.0, 0.5, 0.0]),
    ] {
        assert_eq!(curve.fault(), None);
        for (input, factor) in [0.0, 0.25, 0.5, 1.0].into_iter().zip(factors) {
            assert!((curve.at(input) - factor).abs() < 1e-4, "{curve:?} at {input}");
        }
    }
}

#[test]
fn extreme_numbers_still_give_a_factor_from_0_to_1() {
    for huge in [f32::MAX, f32::MIN, f32::INFINITY, f32::NAN] {
        for curve in [
            Curve::Linear { slope: huge, intercept: -huge },
            Curve::Polynomial { exponent: huge, slope: huge, intercept: 0.0 },
            Curve::Logistic { midpoint: huge, steepness: huge },
        ] {
            assert!([0.0, 0.5, 1.0].iter().all(|&input| (0.0..=1.0).contains(&curve.at(input))));
        }
    }
}

#[test]
fn a_curve_that_cannot_be_meant_has_a_fault() {
    for curve in [
        Curve::Polynomial { exponent: 0.0, slope: 1.0, intercept: 0.0 },
        Curve::Step { at: 5.0, below: 0.0, above: 1.0 },
        Curve::Points(vec![]),
        Curve::Points(vec![[0.0, 2.0]]),
        Curve::Points(vec![[0.5, 0.0], [0.5, 1.0]]),
    ] {
        assert!(curve.fault().is_some(), "{curve:?}");
    }
}
