//! Which world `hearsay serve` starts with: the stored one if there is one, under any edited rules.

use std::path::Path;

use hearsay_sim::{Format, GameBox, Reload, Source, World};

use super::{BadInput, WorldArgs};
use crate::{
    realm::Realm,
    store::{Folder, Settings},
    worlds::Written,
};

/// Nothing stored is changed.
pub(super) fn open(
    data: &Path,
    wanted: &WorldArgs,
    settings: &Settings,
    game: GameBox,
) -> anyhow::Result<(Realm, Folder)> {
    let folder = Folder::lock(data)?;
    let (world, edit) = match folder.resume(&game, settings)? {
        Some(world) => {
            let edit = edit_to(&world, wanted, data, &game)?;
            tracing::info!(
                tick = world.tick().0,
                edited = edit.is_some(),
                "resuming the stored world"
            );
            if wanted.seed.is_some_and(|seed| seed != world.seed()) {
                tracing::warn!("--seed is only for a new world, and the stored one keeps its own");
            }
            (world, edit)
        }
        None => (wanted.create(game)?, None),
    };
    let mut realm = Realm::new(world);
    edit.into_iter().for_each(|edit| realm.reload(edit));
    Ok((realm, folder))
}

/// The rules on the command line, unless the stored world has them. With no world named, a stored
/// world keeps its own, or gets this release's if it is the game's own world.
fn edit_to(
    world: &World,
    wanted: &WorldArgs,
    data: &Path,
    game: &GameBox,
) -> anyhow::Result<Option<Reload>> {
    let stored = &world.rules().file;
    let is_given = wanted.world.is_some() || game.own_world().is_some();
    let written = match (is_given.then(|| wanted.open(game)).transpose()?, &wanted.world) {
        (Some(written), _) if written.file.name == stored.name => written,
        (Some(written), Some(source)) => {
            return Err(BadInput(format!(
                "{} holds the world {:?}, and {source} is the world {:?}; name no world to resume \
                 the stored one, or choose another folder with --data",
                data.display(),
                stored.name,
                written.file.name
            ))
            .into());
        }
        _ if wanted.settings.is_empty() => return Ok(None),
        _ => Written::parse(Source::new(
            "the stored rules",
            &stored.to_json(),
            Format::Json,
            &wanted.settings,
        ))?,
    };
    written.reload(world.rules(), game).map_err(|faults| {
        let data = data.display();
        BadInput(format!("the rules do not fit the world in {data}; mend them, or start a new world with another --data\n\n{faults}")).into()
    })
}
