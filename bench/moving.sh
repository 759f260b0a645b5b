# shellcheck shell=bash
# The sections of scripts/bench for moving mirrors and for the scenes that 1.0.0 was slowest at.
# No peer has either. The targets, and the times of 1.0.0, are those of an AMD EPYC with AVX-512.

# bounce_cost LABEL MOST_NS ARGUMENT...
bounce_cost() {
    measure_best carom "${@:3}" --threads 1 --json || return 0
    goal "$1" "1e9 * $CPU / $(field .bounces)" '<=' "$2"
}

# moving_octagon LABEL RUN_NS ENSEMBLE_NS ROOM_KEYS [SCENE_KEYS]
moving_octagon() {
    scene "stiffness: hard, room: {regular: 8$4}, ${5:-}
        balls: [{position: [0.1, 0.05], velocity: [0.8, 0.6]}]"
    bounce_cost "$1, run" "$2" run scene.yaml --time 1e9 --bounces 500000
    bounce_cost "$1, ensemble" "$3" ensemble scene.yaml --count 2048 --time 1000
}

section_moving() {
    heading 'Moving mirrors: ns a bounce in the octagon, one thread'
    moving_octagon gravity 90 20 '' 'gravity: [0, -1],'
    moving_octagon 'shrink: 1e-6' 90 20 ', shrink: 1e-6'
    moving_octagon 'spin: 0.5' 400 70 ', spin: 0.5'
    moving_octagon 'angle: 0.3*sin(t)' 500 100 ', angle: 0.3*sin(t)'
    moving_octagon 'scale: 1 + 0.05*sin(t)' 400 80 ', scale: 1 + 0.05*sin(t)'
    scene 'time: 6e5, stiffness: hard, restitution: 0.5, gravity: [0, -1],
        walls: [[[0, 1.2*sin(t + 0.51)], [1, 1.2*sin(t + 0.51)]]],
        balls: [{position: [0, 0.5858126972594889], velocity: [0, 3.1447342462433827]}]'
    bounce_cost 'a vibrating table, run' 700 run scene.yaml
}

# slow_path LABEL OLD_SECONDS ARGUMENT...: each should take a tenth of its time in 1.0.0.
slow_path() {
    measure_best carom "${@:3}" --threads 1 || return 0
    goal "$1" "$CPU" '<=' "$(calc %g "$2 / 10")"
}

section_slow() {
    heading 'Lasting contact and other slow paths: CPU seconds, one thread'
    scene 'restitution: 0.5, room: {regular: 6, spin: 2}, balls: [{count: 3, radius: 0.04, speed: 1}]'
    slow_path 'discs in the corners of a centrifuge' 2.0 run scene.yaml
    scene 'time: 20, gravity: [0, -10], restitution: 0.5, room: {box: [6, 8], center: [0, 2]},
        obstacles: [{circle: 0.501, center: [-2.5, 0], repeat: {columns: 6, rows: 1, step: [1, 0]}}],
        balls: [{count: 20, speed: 0, region: [[-3, 1], [3, 3]]}]'
    slow_path 'points that settle between overlapping pegs' 1.3 run scene.yaml
    scene 'room: {box: [4, 2], shrink: 0.01},
        balls: [{position: [0, 0], velocity: [1, 1], radius: 0.1}]'
    slow_path 'a box that shrinks onto a disc' 1.8 run scene.yaml
    scene 'time: 20, restitution: 0, room: {box: [4, 2], center: [0, 0.02*sin(20*t)]},
        balls: [{count: 2, radius: 0.04, speed: 1}]'
    slow_path 'two inelastic discs in a shaken box' 2.3 run scene.yaml
    slow_path 'explore, in rooms of 30 sides' 3.6 explore --sides 30
    slow_path '  in a round room' 8 explore --set 'room={circle: 1}'
}
