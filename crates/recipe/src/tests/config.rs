//! Reading config.toml, and writing the window's settings into it.

use super::*;
use cellweave_engine::{Edges, Size};
use std::path::Path;

#[test]
fn every_key_is_read_with_paths_from_the_file() {
    let text = "behavior = 'b'\nenv_width = 0x10\nenv_height = 1_0\nedges = 'Torus'\nwin_width = 300\nwin_height = 200\n\
        cell_gap = 3\nbg_color = 'red'\ndead_colour = [0, 0, 9]\nalive_colour = '#010203'\nupdate_ms = 2.5\npaused = true\n\
        seed = 18446744073709551615\n[params]\np = -1e3\n[colors]\nb = ['black', 'white']\n[keys]\nplay = 'p'\nstep = []\n\
        [start]\nfile = 'p.rle'\ncells = [[1, -2], [3, 4, 5]]\n[map]\nfile = 'earth'\ncrop = [1, 2, 3, 4.5]\n\
        [organisms]\ncount = 7\nmerging = false";
    let config = Config::parse(text, Some(Path::new("folder/config.toml"))).unwrap();
    assert_eq!(
        (config.world.size, config.world.edges, config.seed),
        (Some(Size::new(16, 10)), Some(Edges::Torus), u64::MAX)
    );
    assert_eq!((config.ruleset.unwrap().value, config.params["p"].value), ("b".into(), -1000.0));
    let style = config.style;
    assert_eq!(
        (style.gap, style.background, style.dead, style.alive),
        (3, [255, 0, 0], Some([0, 0, 9]), Some([1, 2, 3]))
    );
    assert_eq!(style.palettes["b"], [[0; 3], [255; 3]]);
    let window = config.window;
    assert_eq!((window.size, window.update_ms, window.paused), (Size::new(300, 200), 2.5, true));
    assert_eq!((&window.keys["play"].value, window.keys["step"].value.len()), (&vec!["p".into()], 0));
    assert_eq!(
        (config.start.file.unwrap(), config.start.cells),
        ("folder/p.rle".into(), vec![((1, -2), 1), ((3, 4), 5)])
    );
    assert_eq!((config.map.path().unwrap().to_str(), config.map.crop.unwrap().north), (Some("earth"), 4.5));
    assert!(config.organisms.is_some_and(|settings| settings.count == 7 && !settings.merging));
}

#[test]
fn a_mistake_is_shown_at_its_line_with_its_cure() {
    for (line, message) in [
        ("env_widht = 3", "`env_width`?"),
        ("env_width = '3'", "a whole number from 1 to"),
        ("env_width = 0", "`env_width` cannot be 0"),
        ("edges = 'tours'", "`torus`?"),
        ("bg_colour = [1, 2, 300]", "a colour"),
        ("behaviour = 'b'", "the same key"),
        ("paused = yes", "straight quotes"),
        ("start.random = 35", "from 0 to 1"),
        ("start.cells = [[1]]", "[x, y]"),
        ("start.diagnal = true", "`diagonal`?"),
        ("map.sea_level = nan", "a number"),
        ("organisms.cuont = 1", "`count`?"),
        ("organisms = { count = 9, max_count = 2 }", "from 0 to 2"),
        ("params = 3", "[params]"),
    ] {
        let error =
            Config::parse(&format!("ruleset = 'a'\n{line}"), Some(Path::new("c.toml"))).unwrap_err().to_string();
        assert!(error.starts_with("c.toml, line 2: ") && error.contains(message), "{error}");
    }
}

fn written_back(old: &str, scene: &Scene) -> String {
    let storage = Storage::new(Memory::default());
    let path = Path::new("config.toml");
    storage.write(path, old.as_bytes()).unwrap();
    write_config(&storage, path, "", scene).unwrap();
    storage.text(path).unwrap()
}

#[test]
fn keys_that_no_longer_apply_become_comments_whatever_their_shape() {
    let scene = build("ruleset=b p=5", "", "").unwrap();
    for old in [
        "# about it\ndead_color = [\n  1, # red\n  2,\n  3,\n] # after it\nalive_colour = \"\"\"\nred\"\"\"\n",
        "# about it\n[params] # after it\n'r=' = 1\n",
        "[params]\np = 1 # after it\n# about it\nr = 1\n\n[keys]\nr = 'x'\n",
        "# about it\nparams = { r = 1, p = 2 } # after it\n",
        "# about it\nparams.r = 1 # after it\n",
    ] {
        let new = written_back(old, &scene);
        let again = build("", "", &new).unwrap_or_else(|error| panic!("{error}\n{new}"));
        assert_eq!((again.ruleset.values(), &again.look.style), (scene.ruleset.values(), &scene.look.style), "{new}");
        assert!(new.contains("# about it\n") && new.contains("# after it\n"), "{new}");
        assert_eq!(written_back(&new, &scene), new);
    }
}

#[test]
fn gollys_edges_and_a_palette_are_written_back() {
    for suffix in [":S30", ":T8+2,6", ":K8,6*", ":C8,6", ":T8,6"] {
        let mut scene = build(&format!("ruleset=b{suffix}"), "", "").unwrap();
        let mut style = scene.look.style.clone();
        style.palettes.insert("b".into(), vec![[1, 2, 3], [4, 5, 6], [7, 8, 9]]);
        scene.restyle(style);
        let new = written_back("edges = 'rim'", &scene);
        let again = build("", "", &new).unwrap();
        assert_eq!((again.bounds(), &again.look.states), (scene.bounds(), &scene.look.states), "{new}");
        assert_ne!(build("ruleset=a", "", &new).unwrap().look.states, scene.look.states);
    }
}
