# shellcheck shell=bash
# The section of scripts/bench for the targets that have no peer.

# mirror_growth LABEL SCENE: the cost of a bounce where @ is 10,000, over that where it is 10.
mirror_growth() {
    local size costs=()
    for size in 10 10000; do
        scene "$ENDLESS, stiffness: hard, ${2//@/$size}"
        measure_best "${API[@]}" || return 0
        costs+=("$(field '.seconds / .bounce')")
    done
    goal "$1" "${costs[1]} / ${costs[0]}" '<=' 5
}

# force_cost LABEL COUNT MOST_NS SCENE: the cost of each of the summary's COUNT.
force_cost() {
    scene "time: 2e5, $4"
    measure_best "${RUN[@]}" --json || return 0
    goal "$1" "1e9 * $CPU / $(field ".$2")" '<=' "$3"
}

# The targets are shares of what heyoka and DynamicalBilliards.jl were recorded at, with AVX-512.
force_costs() {
    local octagon='stiffness: 100, room: {regular: 8}'
    octagon+=', balls: [{position: [0.1, 0.05], velocity: [0.8, 0.6]}]'
    force_cost 'ns a crossing of the soft octagon, with magnetic: 0.7' crossings 775 \
        "magnetic: 0.7, $octagon"
    force_cost '  with exponent: 2' crossings 950 "exponent: 2, $octagon"
    force_cost '  with a quartic potential' crossings 2700 "potential: x^4/8 + 0.15*y^2, $octagon"
    force_cost 'ns a bounce in the Sinai billiard, with magnetic: 2' bounces 93 "magnetic: 2, $SINAI"
}

two_thread_speedup() {
    local one_thread ensemble=(carom ensemble scene.yaml --count 100000 --threads)
    scene "time: 1000, $SINAI"
    measure_best "${ensemble[@]}" 1 || return 0
    one_thread=$ELAPSED
    measure_best "${ensemble[@]}" 2 || return 0
    goal 'speed-up of an ensemble on two threads' "$one_thread / $ELAPSED" '>=' 1.9
}

section_goals() {
    heading 'Other targets; those in wall time need an idle machine'
    measure_best carom map sinai --time 5 --x balls.0.position.0=-0.49:-0.26:1000 \
        --y balls.0.position.1=-0.49:0.49:1000 --measure bounces --threads 1 &&
        goal 'wall seconds for a map of a million short runs' "$ELAPSED" '<' 2
    measure_best carom run triangle -o picture.png &&
        goal 'wall seconds for a picture of the triangle' "$ELAPSED" '<' 0.3
    installed ffmpeg && measure_best carom run rotating-octagon --length 10 -o picture.mp4 &&
        goal 'wall seconds for a 10-second film of the octagon' "$ELAPSED" '<' 3
    measure carom run triangle --bounces 10000000 &&
        goal 'MB for 10 million bounces' "$PEAK" '<' 20
    scene "time: 1, $(gas 1000000)"
    measure "${RUN[@]}" && goal 'bytes for each of a million discs' "$PEAK * 1.048576" '<=' 500
    measure_best carom run triangle --time 1e4 --every 0.01 -o rows.csv &&
        goal 'million rows of CSV a CPU second' "1 / $CPU" '>=' 1
    rm -f rows.csv
    mirror_growth 'cost of a bounce among 10,000 edges, over that among 10' 'room: {regular: @}'
    mirror_growth '  in a random room' 'room: {random: @}'
    mirror_growth '  among obstacles' "$(lattice 'circle: 0.3')"
    force_costs
    two_thread_speedup
}
