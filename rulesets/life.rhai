#{
    name: "Conway's Life",
    about: "Born with 3 neighbours, surviving with 2 or 3. By John Conway, 1970.",
    start_rule: |x, y| chance(0.3),
    conditions: [
        |n, s| if n < 2 || n > 3 { 0 } else { s },
        |n, s| if n == 3 { 1 } else { s },
    ],
}
