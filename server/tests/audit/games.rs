//! Leaks planted in a game's own rules, and the same rules written honestly.

use hearsay_server::{
    Game, Handle, World,
    protocol::{Custom, Done, Reason, Refusal, Tick},
    realm::Honest,
    sim::{
        Audience, PlayerId,
        chance::{Dice, Purpose},
        twin::AuditPlan,
    },
};
use serde::{Deserialize, Serialize};

use super::{assert_caught, audit, camps};

fn report<G: Game>() -> hearsay_server::audit::Report {
    audit::<G>(&camps::<G>(), 50, &Honest)
}

#[track_caller]
fn assert_passes<G: Game>() {
    let report = report::<G>();
    assert_eq!(report.failure(), None, "{report}");
}

/// Rain heals or hurts every brute a little, by one stream for all or by each brute's own dice.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Rain<const IS_SHARED: bool, const IS_ADMITTED: bool = false> {
    draws: u64,
}

impl<const IS_SHARED: bool, const IS_ADMITTED: bool> Game for Rain<IS_SHARED, IS_ADMITTED> {
    fn tick(&mut self, world: &mut World) {
        let names = &world.rules().names;
        let (brute, health) = (names.kind("brute").unwrap(), names.pool("health").unwrap());
        let mut brutes: Vec<_> =
            world.bodies().filter(|body| body.kind == brute).map(|body| body.handle).collect();
        brutes.sort();
        for brute in brutes {
            self.draws += 1;
            let mut dice = match IS_SHARED {
                true => Dice::new(self.draws, Tick(0), Purpose::named("rain")),
                false => world.dice(brute, Purpose::named("rain")),
            };
            world.change_pool(brute, health, dice.within(-2..=3), None);
        }
    }

    fn audit(plan: &mut AuditPlan) {
        if IS_ADMITTED {
            plan.reaches(f64::INFINITY);
        }
    }
}

#[test]
fn a_shared_random_stream_is_caught() {
    assert_caught(&report::<Rain<true>>(), "hidden draws", "nothing within reach differed");
}

#[test]
fn the_same_rule_passes_on_each_actors_own_dice_or_if_it_is_meant_to_act_from_afar() {
    let report = report::<Rain<false>>();
    assert_eq!(report.failure(), None, "{report}");
    assert!(report.changes.iter().any(|kind| kind.distant_ticks > 100), "{report}");
    assert_passes::<Rain<true, true>>();
}

/// A vault whose code nobody is meant to know.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Vault<const FLAW: u8> {
    code: u32,
}

const SOUND: u8 = 0;
const HINTS: u8 = 1;
const PUBLISHES: u8 = 2;
const HAS_NO_CODE: u8 = 3;
const PUBLISHES_A_DIGIT: u8 = 4;

impl<const FLAW: u8> Game for Vault<FLAW> {
    fn tick(&mut self, world: &mut World) {
        if FLAW == PUBLISHES_A_DIGIT {
            world.declare(Audience::Everyone, Custom::new("score").with("digit", self.code % 10));
        }
        if FLAW == PUBLISHES {
            world.declare(Audience::Everyone, Custom::new("vault").with("code", self.code));
        }
    }

    fn order(
        &mut self,
        _: &mut World,
        _: PlayerId,
        order: &Custom<Handle>,
    ) -> Result<Done<Handle>, Refusal> {
        let is_low = order.number("code").is_some_and(|guess| guess < self.code.into());
        Err(Reason::Invalid.because(if FLAW == HINTS && is_low { "too low" } else { "wrong" }))
    }

    fn audit(plan: &mut AuditPlan) {
        plan.order(|_, dice| Custom::new("open").with("code", dice.below(1000)));
        plan.restrict("vault", |_, _| false);
        plan.change("another code", |world, _, dice| {
            world.game_mut::<Self>().filter(|_| FLAW != HAS_NO_CODE)?.code = dice.below(1000);
            Some("the vault has another code".into())
        });
    }
}

#[test]
fn a_games_own_secret_is_compared_under_its_own_name() {
    let report = report::<Vault<SOUND>>();
    assert_eq!(report.failure(), None, "{report}");
    assert!(report.changes.iter().any(|kind| kind.change == "another code" && kind.bytes > 0));
}

#[test]
fn a_refusal_that_hints_at_a_secret_is_caught() {
    assert_caught(&report::<Vault<HINTS>>(), "another code", "too low");
}

#[test]
fn a_note_for_the_wrong_audience_is_caught() {
    assert_caught(&report::<Vault<PUBLISHES>>(), "another code", "vault");
}

#[test]
fn a_secret_in_a_note_that_nobody_restricted_is_caught() {
    assert_caught(&report::<Vault<PUBLISHES_A_DIGIT>>(), "another code", "digit");
}

#[test]
fn a_games_change_that_is_never_made_fails_the_audit() {
    assert!(
        report::<Vault<HAS_NO_CODE>>()
            .failure()
            .unwrap()
            .contains("nothing was compared after `another code`")
    );
}

#[test]
fn the_seed_in_a_report_repeats_the_leak() {
    let (test, game) =
        (camps::<Vault<HINTS>>(), hearsay_server::sim::GameBox::of::<Vault<HINTS>>());
    let run = |pairs, seed| {
        hearsay_server::audit::Audit::new(pairs, seed).run(test.world().rules(), &game)
    };
    let later = run(100, 1).examples.into_iter().find(|leak| leak.seed == 2).unwrap();
    let again = run(50, 2).examples.remove(0);
    assert_eq!((later.tick, later.field), (again.tick, again.field));
}
