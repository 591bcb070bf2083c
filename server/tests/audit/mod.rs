//! The audit passes honest worlds, and catches each leak that is planted here.

mod games;
mod planted;
mod shipped;

use hearsay_server::{
    Game, Harness,
    audit::{Audit, Report},
    realm::Teller,
    sim::GameBox,
};

/// The ambush, with creatures about and two camps of players far apart.
fn camps<G: Game>() -> Harness {
    let more = r#"
        [[kinds.brute.whims]]
        every = 1
        does = [{ roam = { rest = 0.8 } }]

        [[kinds.archer.whims]]
        every = 1
        does = [{ rumour = { places = 12 } }, { spawn = "spark" }]

        [kinds.spark]
        lifespan = 1

        [[spawns]]
        kind = "brute"
        at = [26, 20]
        side = "gang"

        [[spawns]]
        kind = "brute"
        area = [200, 0, 200, 40]
        sites = 10

        [roles.picket]
        kinds = ["archer"]
        gives = "new"
        at = [380, 20]
    "#;
    Harness::from_toml::<G>(&format!("{}{more}", crate::visibility::AMBUSH), 1)
}

fn audit<G: Game>(test: &Harness, pairs: usize, teller: &impl Teller) -> Report {
    Audit::new(pairs, 1).run_with(test.world().rules(), &GameBox::of::<G>(), teller)
}

/// Asserts that the audit failed, and describes a leak after this change in this field.
#[track_caller]
fn assert_caught(report: &Report, change: &str, field: &str) {
    let is_it =
        |leak: &hearsay_server::audit::Leak| leak.change == change && leak.field.contains(field);
    assert!(report.failure().is_some() && report.examples.iter().any(is_it), "{report}");
}
