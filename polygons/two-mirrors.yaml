# Two mirrors at 60 degrees show five images of a candle, all on one circle round the corner.
# Each ray reaches the eye as if it came straight from an image.
title: Two mirrors, five images
time: 6
obstacles:
  - {vertices: [[3.6, 0], [0, 0], [3.6*cos(60deg), 3.6*sin(60deg)]], open: true}
  - {circle: 0.07, center: [2.944, 1.700], surface: absorb}
balls:
  - {position: [1.817, 0.556], direction: -63.44deg, color: '#2874d0'}
  - {position: [1.817, 0.556], direction: 122.57deg, color: '#f08c1a'}
  - {position: [1.817, 0.556], direction: 166.48deg, color: '#2ba35c'}
  - {position: [1.817, 0.556], direction: -114.67deg, color: '#dc3c50'}
  - {position: [1.817, 0.556], direction: -154.65deg, color: '#8c5cd0'}
picture:
  window: [[-2.2, -2.3], [3.9, 3.6]]
  subtitle: Dashed lines trace each ray back to its image
  axes: false
  arrowheads: true
  notes:
    - {point: [1.817, 0.556]}
    - {at: [1.84, 0.76], text: candle}
    - {at: [3.24, 1.70], text: eye}
    - {line: [[1.817, -0.556], [2.095, 0.000]], color: '#2874d0'}
    - {point: [1.817, -0.556], color: '#2874d0'}
    - {at: [1.82, -0.78], text: 1 bounce}
    - {line: [[-0.427, 1.851], [1.031, 1.786]], color: '#f08c1a'}
    - {point: [-0.427, 1.851], color: '#f08c1a'}
    - {at: [-0.43, 2.07], text: 1 bounce}
    - {line: [[-0.427, -1.851], [1.330, 0.000]], color: '#2ba35c'}
    - {point: [-0.427, -1.851], color: '#2ba35c'}
    - {at: [-0.43, -2.07], text: 2 bounces}
    - {line: [[-1.390, 1.296], [0.870, 1.507]], color: '#dc3c50'}
    - {point: [-1.390, 1.296], color: '#dc3c50'}
    - {at: [-1.39, 1.52], text: 2 bounces}
    - {line: [[-1.390, -1.296], [0.485, 0.000]], color: '#8c5cd0'}
    - {point: [-1.390, -1.296], color: '#8c5cd0'}
    - {at: [-1.39, -1.52], text: 3 bounces}
