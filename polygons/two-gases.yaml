# A cold gas of light discs and a hot one of heavy discs mix, and come to one temperature.
# They start at the same speed, and the light ones end twice as fast.
title: Two gases
time: 150
room: {box: [80, 80]}
balls:
  - {label: light, count: 500, radius: 0.4, mass: 1, speed: 1, region: [[-40, -40], [0, 40]]}
  - {label: heavy, count: 500, radius: 0.6, mass: 4, speed: 1, region: [[0, -40], [40, 40]]}
