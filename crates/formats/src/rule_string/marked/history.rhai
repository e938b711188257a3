const BOUNDARY = 6;
const BORN = [1, 1, 1, 3, 3, 5, 6];
const DEAD = [0, 2, 2, 4, 4, 4, 6];

#{
    name: NAME,
    about: "Cells that have been alive leave a trace, marks stay where they are, and a boundary kills what touches it.",
    max_state: 6,
    neighbourhood: NEIGHBOURHOOD,
    brush: 1,
    state_names: ["off", "on", "history", "marked on", "marked off", "start on", "boundary"],
    colours: ["#303030", "#00ff00", "#000080", "#d8ffd8", "#ff0000", "#ffff00", "#606060"],
    conditions: [|n, s| {
        let is_killed = (s & 1) == 1 && count(BOUNDARY) > 0;
        if !is_killed && lives(s & 1) { BORN[s] } else { DEAD[s] }
    }],
}
