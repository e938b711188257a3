#{
    name: "HighLife",
    about: "Life, with birth on 6 too; its replicator copies itself every 12 generations. By Nathan Thompson, 1994.",
    colours: ["#101a24", "#7fe7ff"],
    pattern: "2b3o$bo2bo$o3bo$o2bo$3o!",
    conditions: [|n, s| if s == 1 { n in [2, 3] } else { n in [3, 6] }],
}
