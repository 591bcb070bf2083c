//! Chat: an order from the speaker, and an event for whoever sees them.

use hearsay_server::prelude::*;

const LONGEST_LINE_BYTES: usize = 200;

pub fn say(world: &mut World, player: PlayerId, order: &Custom<Handle>) -> Result<(), Refusal> {
    let speaker = world.active_actor(player)?;
    let text = order.text("text").filter(|text| (1..=LONGEST_LINE_BYTES).contains(&text.len()));
    let text = text.ok_or_else(|| {
        Reason::Invalid.because(format!("give a `text` of 1 to {LONGEST_LINE_BYTES} bytes"))
    })?;
    world.emit(Audience::Witnesses(speaker), Custom::new("chat").with("text", text));
    Ok(())
}
