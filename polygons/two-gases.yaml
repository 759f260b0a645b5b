# A cold gas of light discs and a hot one of heavy discs come to one temperature.
# They start at the same speed, and the light ones end twice as fast.
title: Two gases
time: 40
room: {box: [80, 80]}
balls:
  - {label: light, count: 500, radius: 0.4, mass: 1, speed: 1}
  - {label: heavy, count: 500, radius: 0.6, mass: 4, speed: 1}
