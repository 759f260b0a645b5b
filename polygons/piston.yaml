# A piston slowly halves the area of a gas, and its work doubles the temperature.
# The pressure rises fourfold, and stays close to that of an ideal gas.
title: A piston compresses a gas
time: 1000
room:
  vertices: [[0, 0], [100 - t/20, 0], [100 - t/20, 40], [0, 40]]
balls:
  - {count: 400, radius: 0.22, mass: 1, speed: 1}
picture: {charts: [pressure_area, temperature, speeds]}
