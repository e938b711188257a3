//! `cellweave search`, against Catagolue's census and against `run`.

use crate::support::{Folder, assert_has};
use serde_json::{Value, json};

fn search(folder: &Folder, words: &str) -> Value {
    serde_json::from_str(&folder.ok(&format!("search --json {words}"))).unwrap()
}

fn objects(census: &Value) -> &[Value] {
    census["objects"].as_array().unwrap()
}

#[test]
fn life_has_catagolues_census() {
    let census = search(&Folder::new(), "-r life --soups 3000");
    let total: f64 = objects(&census).iter().flat_map(|object| object["count"].as_f64()).sum();
    let published = [
        ("xs4_33", 0.309),
        ("xp2_7", 0.286),
        ("xs6_696", 0.164),
        ("xq4_153", 0.088),
        ("xs7_2596", 0.048),
        ("xs5_253", 0.045),
    ];
    for (object, (apgcode, share)) in objects(&census).iter().zip(published) {
        assert_eq!(object["apgcode"], apgcode);
        assert!((object["count"].as_f64().unwrap() / total - share).abs() < 0.006, "{object}");
    }
    assert!(census["unsettled"].as_u64().unwrap() <= 3);
}

#[test]
fn a_seed_gives_the_same_on_any_threads_and_its_soups_can_be_run() {
    let folder = Folder::new();
    let census = |words| search(&folder, &format!("-r highlife --soups 80 {words}"))["objects"].take();
    assert_eq!(census("--threads 1 --seed 3"), census("--threads 3 --seed 3"));
    assert_ne!(census("--seed 3"), census("--seed 4"));
    let one = search(&folder, "-r life --soups 40 --part 7/40");
    let cells = |object: &Value| object["count"].as_u64().unwrap() * object["population"].as_u64().unwrap();
    let seed = &objects(&one)[0]["soup_seed"];
    let run = folder.json(&format!("-r life --edges infinite --size 16x16 --random 0.5 --seed {seed} -n 30000"));
    assert_eq!((&one["soups"], &run["population"]), (&json!(1), &json!(objects(&one).iter().map(cells).sum::<u64>())));
}

#[test]
fn run_confirms_each_find_from_its_rle_alone() {
    let folder = Folder::new();
    let by_turns =
        "#{ conditions: [|n, s| if generation() % 2 == 0 { n == 3 || (s == 1 && n == 2) } else { at(-1, 0) }] }";
    let five_states = "#{ max_state: 4, weight: |state| state == 1,
        conditions: [|n, s| if s == 0 { n == 2 } else if s == 1 && n in 3..=5 { 1 } else { (s + 1) % 5 }] }";
    folder.write("turns.rhai", by_turns).write("five.rhai", five_states);
    for (ruleset, soups) in [("five.rhai", 20), ("turns.rhai", 4), ("billiard-balls", 2), ("bosco", 6)] {
        let census = search(&folder, &format!("-r {ruleset} --soups {soups}"));
        assert!(objects(&census).iter().any(|object| object["kind"] == "spaceship"), "{ruleset}");
        for object in objects(&census).iter().take(5) {
            let run = folder.write("find.rle", object["rle"].as_str().unwrap()).json("find.rle --until-stable -n 999");
            let stable = json!({ "died": false, "since": 0, "period": object["period"], "displacement": object["displacement"] });
            assert_eq!((&run["stable"], &run["apgcode"]), (&stable, &object["apgcode"]), "{object}");
        }
    }
}

#[test]
fn rules_with_no_objects_are_refused_or_given_up() {
    let folder = Folder::new();
    for (ruleset, why) in [("forest-fire", "empty space"), ("epidemic", "chance"), ("gray-scott", "layers")] {
        assert_has(&folder.refused(&format!("search -r {ruleset}")), &[why, "-r"]);
    }
    assert_eq!(search(&folder, "-r seeds --soups 1e9")["unsettled"], 1_000_000_000);
}

#[test]
fn until_stable_names_a_glider_on_a_torus_too() {
    let printed = Folder::new().ok("run -r life --edges torus --size 10x10 --place glider@2,2 --until-stable");
    assert_has(&printed, &["period 40", "glider: c/4 diagonal spaceship, period 4 (xq4_153)"]);
}
