const GROWTH = param("growth", 0.01, 0.0, 0.1);
const LIGHTNING = param("lightning", 0.00003, 0.0, 0.001);
const TREE = 1;
const FIRE = 2;

#{
    name: "Forest fire",
    about: "Trees grow, lightning strikes, fire spreads. By Barbara Drossel and Franz Schwabl, 1992.",
    max_state: 2,
    neighbourhood: "von_neumann",
    state_names: ["ash", "tree", "fire"],
    colours: ["#1a1512", "#2f8f4e", "#ffb02e"],
    start_rule: |x, y| chance(0.6),
    conditions: [
        |n, s| if s == TREE {
            if count(FIRE) > 0 || chance(LIGHTNING) { FIRE } else { TREE }
        } else {
            s == 0 && chance(GROWTH)
        },
    ],
}
