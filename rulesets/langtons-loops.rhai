// The transitions that change a cell: its state, those to the north, east, south and west, and its next state.
const TRANSITIONS = `
    000012 000063 000071 000112 000122 000132 000212 000262 000272 000525 000622 000722 001022 002125 002322 005222
    012321 012421 012525 012621 012721 012751 014221 014321 014421 014721 016251 017221 017255 017521 017621 017721
    025271 100077 100244 100277 101244 101277 102026 102244 102263 102277 102327 102424 102626 102644 102677 102710
    102727 105427 111244 111277 111522 112244 112277 112424 112727 122244 122277 122434 122547 123244 123277 124255
    124267 125275 200071 200250 200326 200423 200517 200575 202073 202321 202520 203216 203226 205521 205725 211261
    300022 300041 300076 300421 300622 301021 301220 302511 401120 401220 401250 402120 402221 402326 402520 403221
    500022 500232 500272 500520 502022 502122 502152 502220 502244 502722 512122 512220 512422 512722 600011 600021
    602120 612125 612131 612225 701120 701220 701250 702120 702221 702251 702321 702525 702720
`;

// A place in the table for each five states, read as one number in base 8.
fn place(cell, north, east, south, west) { (((cell * 8 + north) * 8 + east) * 8 + south) * 8 + west }

// Each transition holds in all four turnings.
const TABLE = {
    let table = [];
    for cell in 0..8 { table.pad(place(cell + 1, 0, 0, 0, 0), cell); }
    for word in TRANSITIONS.split() {
        let d = word.to_chars().map(|digit| digit.to_int() - '0'.to_int());
        for turn in 0..4 {
            table[place(d[0], d[1 + turn], d[1 + (turn + 1) % 4], d[1 + (turn + 2) % 4], d[1 + (turn + 3) % 4])] = d[5];
        }
    }
    table
};

#{
    name: "Langton's loops",
    about: "A loop carries its own genes, and builds a copy of itself in 151 generations. By Christopher Langton, 1984.",
    max_state: 7,
    neighbourhood: "von_neumann",
    state_names: ["empty", "core", "sheath", "", "turn left", "", "", "extend"],
    colours: ["#0e1220", "#27508c", "#c8553d", "#7bd88f", "#ffd166", "#e07be0", "#ffffff", "#7fe7ff"],
    size: [240, 160],
    speed: 3,
    pattern: ".8B$BAG.AD.ADB$B.6B.B$BGB4.BAB$BAB4.BAB$B.B4.BAB$BGB4.BAB$BA6BA5B$B.GA.GA.G5AB$.13B!",
    conditions: [|n, s| TABLE[place(s, at(0, -1), at(1, 0), at(0, 1), at(-1, 0))]],
}
