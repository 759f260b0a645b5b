time: 100
room: {box: [1, 1], temperature: 2}
