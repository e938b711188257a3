//! Which of the flags, the file and the config wins.

use super::*;

const NO_RULE: &str = "x = 1, y = 1\no!";
const RULE: &str = "x = 1, y = 1, rule = b\no!";
const SUFFIX: &str = "x = 1, y = 1, rule = b:T7,8\no!";
const TUBE: &str = "x = 1, y = 1, rule = b:T0,8\no!";
const BOARD: &str = "010\n000\n";
const CONFIG: &str = "ruleset = 'a'\nenv_width = 5\nenv_height = 6\nedges = 'klein'\nseed = 9\nparams.p = 4";

fn summary(description: &Description) -> String {
    let Description { ruleset, world, seed, params, .. } = description;
    let cellweave_formats::suffix::Bounds { size, edges } = world.unwrap_or(DEFAULT_BOUNDS);
    let params: String = params.iter().map(|(name, value)| format!(" {name}={value}")).collect();
    format!("{} {}x{} {} seed={seed}{params}", ruleset.name, size.width, size.height, edges.name())
}

#[test]
fn flags_beat_the_file_which_beats_the_config() {
    let (saved, _) = written(&build("ruleset=b size=4x2 edges=globe seed=1 q=7", "", "").unwrap(), "saved.rle");
    let edited = saved.replace("rule = b:P4,2", "rule = life:P4,2");
    #[rustfmt::skip]
    let cases = [
        ("", "", "", "a 160x100 dead seed=0"),
        ("", "", CONFIG, "a 5x6 klein seed=9 p=4"),
        ("size=2x3 edges=rim seed=1 p=5", "", CONFIG, "a 2x3 rim seed=1 p=5"),
        // The config's params are for its own ruleset, however that is chosen, or for any if it names none.
        ("ruleset=b", "", CONFIG, "b 5x6 klein seed=9"),
        ("ruleset=A", "", CONFIG, "a 5x6 klein seed=9 p=4"),
        ("", RULE, CONFIG, "b 5x6 infinite seed=9"),
        ("ruleset=b", "", "params.p = 4", "b 160x100 dead seed=0 p=4"),
        // A suffix has the rank of whatever names the ruleset.
        ("", "", "ruleset = 'b:S9'\nenv_width = 5", "b 9x9 sphere seed=0"),
        ("ruleset=a", "", "ruleset = 'b:S9'\nenv_width = 5", "a 5x100 dead seed=0"),
        ("", BOARD, "ruleset = 'b:T9,9'", "b 3x2 torus seed=0"),
        ("ruleset=a:P2,2", SUFFIX, "", "a 2x2 dead seed=0"),
        ("ruleset=a:P2,2 edges=torus", "", "", "a 2x2 torus seed=0"),
        // A file's world.
        ("", SUFFIX, CONFIG, "b 7x8 torus seed=9"),
        ("size=2x3", SUFFIX, CONFIG, "b 2x3 torus seed=9"),
        ("edges=dead", SUFFIX, CONFIG, "b 7x8 dead seed=9"),
        ("size=2x3", RULE, CONFIG, "b 2x3 klein seed=9"),
        ("edges=dead", RULE, CONFIG, "b 5x6 dead seed=9"),
        ("map=m.tif", RULE, CONFIG, "b 5x6 klein seed=9"),
        ("size=2x3 edges=dead", TUBE, "", "b 2x3 dead seed=0"),
        ("", BOARD, CONFIG, "a 3x2 klein seed=9 p=4"),
        ("", NO_RULE, "", "life 160x100 dead seed=0"),
        // A saved run, until its header is edited.
        ("", &saved, CONFIG, "b 4x2 globe seed=1 p=3 q=7"),
        ("seed=2 p=1", &saved, CONFIG, "b 4x2 globe seed=2 p=1 q=7"),
        ("ruleset=life", &saved, CONFIG, "life 4x2 globe seed=1"),
        ("", &edited, CONFIG, "life 4x2 dead seed=9"),
    ];
    for (flags, file, config, expected) in cases {
        assert_eq!(summary(&describe(flags, file, config).unwrap()), expected, "{flags:?} {file:?} {config:?}");
    }
}

#[test]
fn what_cannot_be_resolved_is_refused_where_it_was_written() {
    for (flags, file, config, message) in [
        ("", TUBE, "", "file: the suffix"),
        ("", "x = 1, y = 1, rule = nobody-knows\no!", "", "file: its rule `nobody-knows` is not in the file"),
        ("", "", "\nruleset = 'nobody-knows'", "line 2: there is no ruleset"),
        ("", "", "[params]\nr = 1", "line 2: the ruleset has no param `r`"),
        ("r=1", "", "", "a: the ruleset has no param `r`"),
        ("size=2x2", "", "map.file = 'm.tif'", "a size cannot stand beside a map"),
        ("sea_level=0", "", "", "there is no map"),
        ("organisms.count=1.5", "", "", "organisms.count cannot be 1.5"),
        ("organisms.count=1 size=100000x100000", "", "", "organisms need a bounded world"),
    ] {
        let error = build(flags, file, config).err().expect(message);
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn a_flag_replaces_the_whole_start_and_a_map_with_its_crop() {
    let config = "start = { scatter = 3, invert = true }\nmap = { file = 'm.tif', sea_level = 5 }";
    let configured = describe("", "", config).unwrap();
    let flagged = describe("random=0.5 map=other.tif", "", config).unwrap();
    assert_eq!(configured.start, Start { scatter: Some(3), invert: true, ..Start::default() });
    assert_eq!(flagged.start, Start { random: Some(0.5), ..Start::default() });
    assert_eq!(flagged.map, MapChoice::Raster(MapSource::of_file("other.tif")));
}

#[test]
fn a_reload_is_what_differs_and_no_flag_covers() {
    let difference = |flags: &str, new: &str| {
        // Each description has its own copies of the rulesets, so they are told apart by name alone.
        Difference::between(&describe(flags, "", CONFIG).unwrap(), &describe(flags, "", new).unwrap())
    };
    assert_eq!(difference("", &format!("# a comment\n{CONFIG}")), Difference::default());
    let changed = "ruleset = 'b'\nenv_width = 7\nenv_height = 6\nedges = 'klein'\nseed = 1\nparams.q = 2";
    let all = difference("", changed);
    assert_eq!(all.ruleset.map(|source| source.name).as_deref(), Some("b"));
    assert_eq!((all.size.flatten().map(|size| size.width), all.edges, all.seed), (Some(7), None, Some(1)));
    assert_eq!(all.params, [("p".into(), None), ("q".into(), Some(2.0))]);
    assert_eq!(difference("ruleset=life size=2x2 seed=0", changed), Difference::default());
    assert!(difference("", &format!("{CONFIG}\nstart.fill = true")).begins_again);
}
