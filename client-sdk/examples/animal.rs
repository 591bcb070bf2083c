//! Plays an animal that walks to the nearest food it remembers.
//!
//! Start a server, then: `cargo run -p hearsay-client --example animal -- ADDRESS PIN [ROLE]`

use std::{
    error::Error,
    time::{Duration, Instant},
};

use hearsay_client::{
    Client, Config, Fate, Trust, Update,
    protocol::{Order, PlaceCategory},
};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [address, pin, role @ ..] = &arguments[..] else {
        return Err("usage: animal ADDRESS PIN [ROLE]".into());
    };
    let mut client = Client::connect(Config::new(address, Trust::Pin(pin.parse()?)))?;

    for frame in 0u64.. {
        for update in client.poll() {
            match update {
                Update::Joined if client.view().seat().is_none() => {
                    let roles = &client.view().setting().ok_or("no map")?.catalogue.roles;
                    let role = role.first().or(roles.first().map(|role| &role.name));
                    client.order(Order::Take { role: role.ok_or("no roles")?.clone() })?;
                }
                Update::Order(_, Fate::Refused(refusal)) => println!("refused: {refusal}"),
                Update::Interrupted(cause) => println!("reconnecting: {cause}"),
                Update::Closed(cause) => return Err(cause.text.into()),
                _ => {}
            }
        }

        let now = Instant::now();
        if let Some([x, y]) = client.own_position(now).filter(|_| frame % 60 == 0) {
            println!("at ({x:.1}, {y:.1}), seeing {} actors", client.view().actors().len());
            let food = client.arrows(PlaceCategory::Food, 1, now).pop();
            // This fails only while reconnecting, and is tried again in a second.
            client.order(food.map_or(Order::Auto, |arrow| Order::GoTo(arrow.place.at))).ok();
        }
        std::thread::sleep(Duration::from_secs(1) / 60);
    }
    Ok(())
}
