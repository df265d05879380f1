set: {gold: 0.5}
draws: [[range_float, 0.0, 4.0, 1.25], [range_float, 0.0, 4.0, 3.5]]
