//! Runs what the manual prints.
//!
//! A `rhai` or `toml` block is checked, and saved under the name in its first comment if that is a path. An `sh` block
//! runs in the same folder, with the window's commands run as `cellweave run`. A `console` block needs a toolchain, a
//! cluster or minutes of time, and is left alone.

use crate::support::{Folder, assert_has, project};
use cellweave_recipe::{Config, RULESET_GROUPS};

fn pages() -> Vec<std::path::PathBuf> {
    let docs = std::fs::read_dir(project("docs")).unwrap().flatten().map(|entry| entry.path());
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain(["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(project))
        .collect()
}

#[test]
#[cfg(unix)]
#[ignore = "needs Golly, GDAL, ffmpeg and GNU parallel"]
fn scripts_configs_and_commands_work() {
    use crate::support::{PROGRAM, text};
    use std::os::unix::fs::PermissionsExt;
    let wrapper = format!(
        "#!/bin/sh\ncase \"$1\" in run|check|new|rulesets|patterns|sweep|search|join|completions|--version) ;; *) set -- run \"$@\";; esac\nexec '{PROGRAM}' \"$@\""
    );
    let mut blocks = 0;
    for page in pages() {
        let folder = Folder::new();
        let content = std::fs::read_to_string(&page).unwrap();
        folder.write("bin/cellweave", &wrapper).write("heights.tif", include_bytes!("../../data/earth.tif"));
        std::fs::set_permissions(folder.path("bin/cellweave"), PermissionsExt::from_mode(0o755)).unwrap();
        let mut printed = String::new();
        for (language, code) in content.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
            let named = code
                .lines()
                .next()
                .and_then(|line| line.split(' ').nth(1))
                .filter(|name| name.ends_with(&format!(".{language}")));
            let name = named.map_or(format!("block.{language}"), String::from);
            match language {
                "rhai" => _ = folder.write(&name, code).ok(&format!("check {name}")),
                "toml" => _ = folder.write(&name, code).ok(&format!("run --config {name} -n 1")),
                "sh" => {
                    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
                    let output = folder.command("sh", "-e -c").arg(code).env("PATH", path).output().unwrap();
                    assert!(output.status.success(), "{}:\n{code}\n{}", page.display(), text(&output.stderr));
                    printed = text(&output.stdout);
                }
                "output" => assert_has(&printed, &[code.trim_end()]),
                _ => continue,
            }
            blocks += 1;
        }
    }
    assert!(blocks > 20);
}

/// As GitHub makes them of a page's headings.
fn anchors_of(content: &str) -> Vec<String> {
    let prose = content.split("```").step_by(2);
    let headings = prose.flat_map(str::lines).filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    headings.map(anchor).collect()
}

#[test]
fn links_lead_to_files_and_headings() {
    for page in pages() {
        let content = std::fs::read_to_string(&page).unwrap();
        let links = content.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_the_anchor = || anchors_of(&std::fs::read_to_string(&target).unwrap()).contains(&anchor.into());
            assert!(target.exists() && (anchor.is_empty() || has_the_anchor()), "{}: {link}", page.display());
        }
    }
}

fn page(name: &str) -> String {
    std::fs::read_to_string(project("docs").join(name)).unwrap()
}

#[test]
#[cfg(feature = "window")]
fn the_manual_lists_every_command() {
    use cellweave_protocol::{Keymap, Platform};
    let keymap = Keymap::new(Platform::Desktop, &Default::default());
    for (action, keys) in keymap.list() {
        assert_has(
            &page("window.md"),
            &[&format!("| `{}` | {} | `{}` |", keys.replace("  ", "` `"), action.label, action.name)],
        );
    }
}

#[test]
fn the_manual_lists_every_ruleset_and_setting() {
    for line in Folder::new().ok("rulesets").lines() {
        assert_has(&page("gallery.md"), &[line.split_once(' ').unwrap().1.trim()]);
    }
    for (name, value) in serde_json::to_value(cellweave_organisms::Settings::default()).unwrap().as_object().unwrap() {
        assert_has(&page("organisms.md"), &[&format!("| `{name}` | {value} |")]);
    }
}

#[test]
fn the_shipped_config_says_what_the_defaults_are() {
    let folder = Folder::new();
    let built_in = folder.ok("run -n 3 -o -");
    let shipped = include_str!("../../config.toml");
    assert_eq!(folder.write("config.toml", shipped).ok("run -n 3 -o -"), built_in);
    let but_for_the_ruleset = Config { ruleset: None, has_keys: false, ..Config::parse(shipped, None).unwrap() };
    assert_eq!(but_for_the_ruleset, Config::default());
}

#[test]
fn each_built_in_ruleset_has_its_group_in_the_library() {
    let listed = Folder::new().ok("rulesets");
    let mut built_in: Vec<&str> = listed.lines().flat_map(|line| line.split(' ').next()).collect();
    let mut grouped: Vec<&str> = RULESET_GROUPS.iter().flat_map(|(_, names)| names.split_whitespace()).collect();
    built_in.sort_unstable();
    grouped.sort_unstable();
    assert_eq!(built_in, grouped);
}
