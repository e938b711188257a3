// States from 2 up stay, or take turns in pairs, whatever is around them.
const NEXT = [0, 1, 2, 3, 4, 5, 7, 6, 8, 9, 11, 10, 13, 12, 14, 15, 16, 17, 18, 20, 19];
// For a dead cell and for a live one, whether a neighbour in each state counts as alive.
const COUNTS = [
    [0, 1, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 1, 0, 1, 0],
    [0, 1, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 0, 1, 0, 1],
];

fn next(s) {
    if s > 1 { return NEXT[s]; }
    let around = states_around();
    if s == 1 && meet(around, set([2, 3, 6, 7, 14, 16])) { return 0; }
    if s == 0 && meet(around, set([8, 9, 12, 13, 14])) { return 1; }
    if s == 0 && meet(around, set([15, 16])) && !meet(around, set([1])) { return 0; }
    let index = s;
    for state in neighbours() { index = index * 2 + COUNTS[s][state]; }
    LIVES[index]
}

#{
    name: NAME,
    about: "Fixed cells that count as dead or alive, or that force births and deaths beside them.",
    max_state: 20,
    neighbourhood: NEIGHBOURHOOD,
    brush: 1,
    state_names: ["off", "on"],
    colours: [
        "#000000", "#00ec5b", "#00c0fe", "#fe0000", "#fefefe", "#4b4b4b", "#ef29fe", "#400080", "#fee600", "#968000",
        "#82c800", "#007828", "#fe8c00", "#8c4600", "#0000fe", "#c0c0c0", "#808080", "#fe708c", "#ae00a8", "#00987f",
        "#00493b",
    ],
    conditions: [|n, s| next(s)],
}
