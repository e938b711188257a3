//! `--kernel gpu`, on whichever adapter there is.

use crate::support::{Folder, PROGRAM, assert_has, project};
use serde_json::Value;

/// Its counts, and the figures of its layers.
fn numbers(run: &Value) -> Vec<f64> {
    let layers =
        run["layers"].as_object().into_iter().flat_map(|layers| layers.values().map(|figures| &figures["mean"]));
    run["states"].as_array().unwrap().iter().chain(layers).map(|number| number.as_f64().unwrap_or(-1.0)).collect()
}

#[test]
#[ignore = "needs a GPU"]
fn each_built_in_ruleset_steps_as_the_reference_does_or_is_refused_by_name() {
    let folder = Folder::new();
    let mut taken = 0;
    for file in std::fs::read_dir(project("rulesets")).unwrap() {
        let name = file.unwrap().path().file_stem().unwrap().to_string_lossy().into_owned();
        let words = format!("-r {name} --size 96x64 --seed 3 -n 4");
        let tried = folder.output(&format!("run {words} --json --kernel gpu -o gpu.csv --show cells"));
        if !tried.status.success() {
            let message = String::from_utf8_lossy(&tried.stderr);
            assert!(["turns", "infinite", "map"].iter().any(|cause| message.contains(cause)), "{name}: {message}");
            continue;
        }
        taken += 1;
        let ours: Value = serde_json::from_slice(&tried.stdout).unwrap();
        let theirs = folder.json(&format!("{words} --kernel reference -o reference.csv --show cells"));
        assert!(ours["kernel"] == "gpu" && ours["adapter"].is_string() && theirs["adapter"].is_null());
        assert!(folder.read("gpu.csv") == folder.read("reference.csv"), "{name}");
        let is_near = |(a, b): (f64, f64)| (a - b).abs() <= 1e-4 * b.abs().max(1.0);
        assert!(numbers(&ours).into_iter().zip(numbers(&theirs)).all(is_near), "{name}: {ours}\n{theirs}");
    }
    assert!(taken >= 35, "only {taken} were taken");
}

#[test]
#[ignore = "needs a GPU"]
fn the_config_chooses_it_for_runs_and_sweeps_and_what_is_saved_goes_on_without_it() {
    let folder = Folder::new();
    let sweep = "sweep -r lava --size 40x30 --vary spark=100,200 --seeds 2 -n 9";
    let on_the_processor = folder.ok(sweep);
    folder.ok("run -r lava --size 40x30 -n 9 --stats plain.csv");
    folder.write("config.toml", "kernel = 'gpu'\nruleset = 'lava'");
    assert_eq!(folder.json("--size 40x30 -n 9 -o saved.weave --stats gpu.csv")["kernel"], "gpu");
    assert_eq!(folder.read("gpu.csv"), folder.read("plain.csv"));
    assert_eq!(folder.ok(sweep).replace("config.toml", ""), on_the_processor);
    assert_eq!(folder.values("saved.weave --no-config -n 5"), folder.values("--no-config -r lava --size 40x30 -n 14"));
    assert_has(&folder.refused("run --example organisms --kernel gpu"), &["organisms", "--kernel"]);
}

#[test]
fn without_an_adapter_it_says_so() {
    let output = Folder::new().command(PROGRAM, "run --kernel gpu").env("WGPU_BACKEND", "noop").output().unwrap();
    assert!(!output.status.success());
    assert_has(&String::from_utf8_lossy(&output.stderr), &["there is no GPU", "driver"]);
}
