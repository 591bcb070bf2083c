//! The real binary beside a mock of the Agones sidecar. With `AGONES_SOURCE` set to a checkout of
//! Agones, every call and the mock's own reply are also checked against its OpenAPI files.

use std::{
    process::{Command, Stdio},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use axum::{
    Json, Router,
    http::{Method, Uri},
};
use hearsay_client::{Client, Config, Trust};
use serde_json::{Value, json};

#[derive(Default)]
struct Sidecar {
    calls: Vec<(String, Value)>,
    is_allocated: bool,
}

impl Sidecar {
    fn latest(&self, call: &str) -> Option<&Value> {
        self.calls.iter().rev().find(|(made, _)| made == call).map(|(_, body)| body)
    }

    fn count(&self) -> Value {
        self.latest("patch /v1beta1/counters/players")
            .map_or(json!("0"), |body| body["count"].clone())
    }

    fn game_server(&self) -> Value {
        json!({ "status": {
            "state": if self.is_allocated { "Allocated" } else { "Ready" },
            "address": "127.0.0.1",
            "ports": [{ "name": "game", "port": 7777 }],
            "counters": { "players": { "count": self.count(), "capacity": "10" } },
        }})
    }
}

fn start_sidecar(runtime: &tokio::runtime::Runtime) -> (u16, Arc<Mutex<Sidecar>>) {
    let sidecar = Arc::<Mutex<Sidecar>>::default();
    let shared = sidecar.clone();
    let router = Router::new().fallback(async move |method: Method, uri: Uri, body: String| {
        let mut sidecar = shared.lock().unwrap();
        sidecar.calls.push((
            format!("{} {uri}", method.as_str().to_lowercase()),
            serde_json::from_str(&body).unwrap_or_default(),
        ));
        Json(sidecar.game_server())
    });
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let port = listener.local_addr().unwrap().port();
    runtime.spawn(axum::serve(listener, router).into_future());
    (port, sidecar)
}

fn wait_for(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "it did not happen in a minute");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_server_reports_ready_health_and_players_and_shuts_down_when_left_empty() {
    let (runtime, data) = (tokio::runtime::Runtime::new().unwrap(), tempfile::tempdir().unwrap());
    let (port, sidecar) = start_sidecar(&runtime);
    let address = std::net::UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let server = Command::new(env!("CARGO_BIN_EXE_hearsay"))
        .args([
            "crowd",
            "--agones",
            "--agones-empty-seconds=0",
            "--http=127.0.0.1:0",
            "--log-format=json",
        ])
        .args([format!("--listen={address}"), format!("--data={}", data.path().display())])
        .env("AGONES_SDK_HTTP_PORT", port.to_string())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let sidecar = || sidecar.lock().unwrap();
    wait_for(|| sidecar().latest("post /ready").is_some());
    let pin = sidecar().calls.iter().find(|(_, body)| body["key"] == "pin").unwrap().1["value"]
        .as_str()
        .unwrap()
        .parse()
        .unwrap();
    let mut client = Client::connect(Config::new(address, Trust::Pin(pin))).unwrap();
    wait_for(|| {
        client.poll();
        sidecar().count() == "1"
    });
    sidecar().is_allocated = true;
    drop(client);
    wait_for(|| sidecar().latest("post /shutdown").is_some());

    let output = server.wait_with_output().unwrap();
    assert!(output.status.success() && sidecar().latest("post /health").is_some());
    assert_eq!(sidecar().count(), "0");
    assert_eq!(
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["address"],
        "127.0.0.1:7777"
    );
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(
        log.lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
            .filter(|line| line["message"] == "serving")
            .count()
            == 1
    );
    if let Ok(source) = std::env::var("AGONES_SOURCE") {
        check_against_api(&source, &sidecar());
    }
}

fn check_against_api(source: &str, sidecar: &Sidecar) {
    let read = |name| {
        serde_json::from_slice::<Value>(
            &std::fs::read(format!("{source}/sdks/swagger/{name}.swagger.json")).unwrap(),
        )
        .unwrap()
    };
    let (stable, beta) = (read("sdk"), read("beta"));
    for (call, body) in &sidecar.calls {
        let (method, path) = call.split_once(' ').unwrap();
        let api = if path.starts_with("/v1beta1") { &beta } else { &stable };
        let operation =
            &api["paths"][path.replace("players", "{counterUpdateRequest.name}")][method];
        assert!(operation.is_object(), "the API has no {call}");
        match operation["parameters"]
            .as_array()
            .into_iter()
            .flatten()
            .find(|parameter| parameter["in"] == "body")
        {
            Some(parameter) => assert_fits(body, &parameter["schema"], api),
            None => {
                assert_fits(&sidecar.game_server(), &operation["responses"]["200"]["schema"], api)
            }
        }
    }
}

/// Every field is one that the schema has, and of its type.
fn assert_fits(value: &Value, schema: &Value, api: &Value) {
    let schema = schema["$ref"].as_str().map_or(schema, |name| api.pointer(&name[1..]).unwrap());
    match (value, schema["type"].as_str()) {
        (Value::Object(fields), Some("object")) => fields.iter().for_each(|(name, field)| {
            assert_fits(
                field,
                schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]),
                api,
            );
        }),
        (Value::Array(items), Some("array")) => {
            items.iter().for_each(|item| assert_fits(item, &schema["items"], api))
        }
        (Value::String(_), Some("string")) | (Value::Number(_), Some("integer")) => {}
        _ => panic!("{value} does not fit {schema}"),
    }
}
