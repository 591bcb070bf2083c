use std::{error::Error, time::Duration};

use hearsay_client::{
    Client, Config, Trust, Update,
    protocol::{Order, Position},
};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, address, pin] = &arguments[..] else { return Err("give ADDRESS and PIN".into()) };
    println!("{}", scout(address, pin)?);
    Ok(())
}

/// Takes a hero and walks east, until a goblin comes into sight.
pub fn scout(address: &str, pin: &str) -> Result<String, Box<dyn Error>> {
    let mut client = Client::connect(Config::new(address, Trust::Pin(pin.parse()?)))?;
    loop {
        for update in client.poll() {
            match update {
                Update::Joined => {
                    client.order(Order::Take { role: "hero".into() })?;
                    client.order(Order::GoTo(Position::from_metres(60.0, 30.0)))?;
                }
                Update::Interrupted(cause) => eprintln!("trying again: {cause}"),
                Update::Closed(cause) => return Err(cause.text.into()),
                _ => {}
            }
        }
        let view = client.view();
        let goblin = view.setting().and_then(|setting| setting.catalogue.kind("goblin"));
        if let Some(seen) = view.actors().iter().find(|actor| Some(actor.look.kind) == goblin) {
            return Ok(format!("a goblin at {:.0?}", seen.position_at(view.tick()).metres()));
        }
        std::thread::sleep(Duration::from_millis(16));
    }
}
