//! Choosing: scores, ties, loyalty, the input cache, and explanations.

use std::{cell::RefCell, collections::BTreeSet};

use hearsay_knowledge::mind::{Action, Choice, Consideration, Curve, Deliberation, Mind, Senses};
use proptest::{collection::vec, option, prelude::*, test_runner::RngSeed};

const INPUTS: usize = 4;

/// Row 0 of `values` is for no target, and row `n` for target `n`.
#[derive(Debug)]
struct Scene {
    values: Vec<[f32; INPUTS]>,
    lists: Vec<Vec<usize>>,
    asked: RefCell<Vec<(usize, Option<usize>)>>,
}

impl Scene {
    fn new(values: &[[f32; INPUTS]], lists: &[Vec<usize>]) -> Scene {
        Scene { values: values.to_vec(), lists: lists.to_vec(), asked: RefCell::default() }
    }

    fn choice(
        &self,
        mind: &Mind,
        current: Option<Choice<usize>>,
    ) -> Option<(usize, Option<usize>)> {
        let choice = mind.decide(self, current, &mut Deliberation::default());
        choice.map(|choice| (choice.action, choice.target))
    }
}

impl Senses<usize> for Scene {
    fn input_count(&self) -> usize {
        INPUTS
    }

    fn input(&self, input: usize, target: Option<usize>) -> f32 {
        self.asked.borrow_mut().push((input, target));
        self.values[target.unwrap_or(0)][input]
    }

    fn targets(&self, list: usize, targets: &mut Vec<usize>) {
        targets.extend(&self.lists[list]);
    }
}

fn rising(inputs: &[usize]) -> Vec<Consideration> {
    inputs.iter().map(|&input| Consideration { input, curve: Curve::Rising }).collect()
}

fn plain(weight: f32, inputs: &[usize]) -> Action {
    Action { weight, targets: None, general: rising(inputs), targeted: Vec::new() }
}

fn aimed(list: usize, inputs: &[usize]) -> Action {
    Action { weight: 1.0, targets: Some(list), general: Vec::new(), targeted: rising(inputs) }
}

fn mind(actions: &[Action]) -> Mind {
    Mind { actions: actions.to_vec(), loyalty: 0.25 }
}

#[test]
fn the_best_product_of_weight_and_factors_wins() {
    let scene = Scene::new(&[[0.5, 0.5, 0.4, 0.0]], &[]);
    assert_eq!(
        scene.choice(&mind(&[plain(1.0, &[0, 1]), plain(1.0, &[2])]), None),
        Some((1, None))
    );
    assert_eq!(
        scene.choice(&mind(&[plain(2.0, &[0, 1]), plain(1.0, &[2])]), None),
        Some((0, None))
    );
}

#[test]
fn nothing_is_chosen_with_a_score_of_0_or_without_a_target() {
    let scene = Scene::new(&[[0.0, f32::NAN, -3.0, 0.0]], &[vec![]]);
    let actions = [plain(9.0, &[0]), plain(9.0, &[1]), plain(9.0, &[2, 2]), aimed(0, &[])];
    assert_eq!(scene.choice(&mind(&actions), None), None);
}

#[test]
fn ties_go_to_the_earlier_action_and_then_the_earlier_target() {
    let scene = Scene::new(&[[0.5; 4], [0.5; 4], [0.25; 4], [0.5; 4]], &[vec![2, 3, 1]]);
    assert_eq!(scene.choice(&mind(&[aimed(0, &[0]), plain(1.0, &[0])]), None), Some((0, Some(3))));
    assert_eq!(scene.choice(&mind(&[plain(1.0, &[0]), aimed(0, &[0])]), None), Some((0, None)));
}

#[test]
fn loyalty_keeps_the_current_action_until_another_is_clearly_better() {
    let mind = mind(&[plain(1.0, &[0]), plain(1.0, &[1])]);
    let current = Some(Choice { action: 1, target: None });
    assert_eq!(Scene::new(&[[0.6, 0.5, 0.0, 0.0]], &[]).choice(&mind, current), Some((1, None)));
    assert_eq!(Scene::new(&[[0.7, 0.5, 0.0, 0.0]], &[]).choice(&mind, current), Some((0, None)));
}

#[test]
fn an_input_is_computed_on_first_use_and_afresh_in_the_next_decision() {
    let mind = mind(&[plain(1.0, &[0, 0]), plain(1.0, &[0, 1, 2])]);
    let (scene, work) = (Scene::new(&[[0.5, 0.0, 1.0, 1.0]], &[]), &mut Deliberation::default());
    for _ in 0..2 {
        mind.decide(&scene, None, work);
        assert_eq!(scene.asked.take(), [(0, None), (1, None)]);
    }
}

#[test]
fn deciding_allocates_nothing_once_warm() {
    let mind = mind(&[aimed(0, &[0, 1]), plain(1.0, &[2])]);
    let (scene, work) = (Scene::new(&[[0.5; 4]; 3], &[vec![1, 2]]), &mut Deliberation::default());
    mind.decide(&scene, None, work);
    scene.asked.borrow_mut().clear();
    assert_eq!(allocation_counter::measure(|| _ = mind.decide(&scene, None, work)).count_total, 0);
}

/// Mostly quarters, so that ties are common.
fn any_unit() -> impl Strategy<Value = f32> + Clone {
    prop_oneof![3 => (0..=4u8).prop_map(|quarters| f32::from(quarters) / 4.0), 1 => 0f32..=1.0]
}

fn any_considerations() -> impl Strategy<Value = Vec<Consideration>> {
    let curve = prop_oneof![
        Just(Curve::Rising),
        Just(Curve::Falling),
        any_unit().prop_map(|at| Curve::Step { at, below: 0.25, above: 1.0 }),
        any_unit().prop_map(|midpoint| Curve::Logistic { midpoint, steepness: -8.0 }),
    ];
    vec((0..INPUTS, curve).prop_map(|(input, curve)| Consideration { input, curve }), 0..3)
}

fn any_mind() -> impl Strategy<Value = Mind> {
    let action =
        (any_unit(), option::of(0..2usize), any_considerations(), any_considerations()).prop_map(
            |(weight, targets, general, targeted)| Action { weight, targets, general, targeted },
        );
    (vec(action, 1..6), any_unit()).prop_map(|(actions, loyalty)| Mind { actions, loyalty })
}

/// Two lists of targets, which may overlap.
fn any_scene() -> impl Strategy<Value = Scene> {
    let list = proptest::sample::subsequence(vec![1, 2, 3], 0..=3);
    (vec(proptest::array::uniform4(any_unit()), 4), vec(list, 2))
        .prop_map(|(values, lists)| Scene::new(&values, &lists))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_decision_is_the_first_best_line_of_its_explanation(
        mind in any_mind(),
        scenes in vec(any_scene(), 1..4),
    ) {
        let (mut current, work) = (None, &mut Deliberation::default());
        for scene in &scenes {
            let lines = mind.explain(scene, current);
            let best = lines.iter().map(|line| line.score).fold(0.0, f32::max);
            let first_best = lines.iter().find(|line| line.score == best && best > 0.0);
            current = mind.decide(scene, current, work);
            prop_assert_eq!(current, first_best.map(|line| line.choice));
        }
    }

    #[test]
    fn no_input_is_computed_twice_in_a_decision(mind in any_mind(), scene in any_scene()) {
        scene.choice(&mind, None);
        let asked = scene.asked.take();
        prop_assert_eq!(BTreeSet::from_iter(&asked).len(), asked.len());
    }
}
